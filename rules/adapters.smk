# results/NAME/adapters/ is trained on NAME's training split. Each adapter is trained twice: on all
# of it, and without one fold of lemmas, on which it is then measured.


rule train_slot_encoder:
    """Teach the slot encoder to order an item's candidates by their gold votes."""
    input:
        instances=made_by("instances"),
        candidates=made_by("candidates"),
        learned=made_by("learned"),
        back_translation=from_run(Run.translations_for_adapters),
        models=pinned("trained_slot"),
    output:
        table=cached("train_slot_encoder"),
        adapter=cached("train_slot_encoder", "safetensors"),
    params:
        stage=stage("adapters.train_slot_encoder"),
        held_out=detail("held_out"),
        window=setting("window"),
        precision=setting("precision"),
        rank=setting("adapters.rank"),
        epochs=setting("adapters.epochs"),
        learning_rate=setting("adapters.learning_rate"),
        seed=setting("seed"),
    log:
        cached("train_slot_encoder", "log"),
    benchmark:
        cached("train_slot_encoder", "benchmark.tsv")
    threads: gpu_threads
    resources:
        **MODEL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule train_proposer:
    """Teach a masked LM to propose an item's gold substitutes."""
    input:
        instances=made_by("instances"),
        candidates=made_by("candidates"),
        learned=made_by("learned"),
        back_translation=from_run(Run.translations_for_adapters),
        wordnet=made_by("wordnet"),
        word_table=made_by("word_table"),
        opposites=given_file(lambda run: OPPOSITES),
        models=pinned("trained_proposal", "masked_lm", "senses"),
    output:
        table=cached("train_proposer"),
        adapter=cached("train_proposer", "safetensors"),
    params:
        stage=stage("adapters.train_proposer"),
        held_out=detail("held_out"),
        swaps=setting("adapters.swaps"),
        window=setting("window"),
        precision=setting("precision"),
        rank=setting("adapters.rank"),
        epochs=setting("adapters.epochs"),
        learning_rate=setting("adapters.learning_rate"),
        seed=setting("seed"),
    log:
        cached("train_proposer", "log"),
    benchmark:
        cached("train_proposer", "benchmark.tsv")
    threads: gpu_threads
    resources:
        **MODEL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule adapters:
    """Fit the confidence to the held-out fold, and store the adapters with their record."""
    input:
        instances=made_by("instances", Run.for_adapters),
        candidates=made_by("candidates", Run.for_adapters),
        learned=made_by("learned", Run.for_adapters),
        held_out=from_run(lambda run: run.for_adapters().trainings(held_out=0)),
        trainings=from_run(lambda run: run.for_adapters().trainings()),
        adapters=from_run(lambda run: run.for_adapters().trainings(output="adapter")),
    output:
        record=result("adapters/record.json"),
        trained_slot=result("adapters/trained_slot.safetensors"),
        trained_proposal=result("adapters/trained_proposal.safetensors"),
    params:
        stage=stage("adapters.adapters"),
        dataset=from_run("name"),
        split=from_run("dataset.training_split"),
        credit=from_run("dataset.credit"),
        weights=from_run(lambda run: run.config.blend_weights()),
        settings=from_run(lambda run: run.config.adapter_settings()),
    log:
        result_log("adapters"),
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
