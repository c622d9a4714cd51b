# One rule for each feature. Its other params go to its function `score`.


rule proposal:
    """Score each candidate by its probability under the masked LM."""
    input:
        instances=made_by("instances"),
        candidates=made_by("candidates"),
        pool=made_by("pool"),
    output:
        table=sharded("proposal"),
    params:
        stage=stage("features.feature", rule="proposal"),
        score=code("substitution.features.proposal.score"),
        window=setting("window"),
        scale=setting("proposal.scale"),
    log:
        sharded("proposal", "log"),
    benchmark:
        sharded("proposal", "benchmark.tsv")
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule gloss:
    """Compare each candidate's WordNet gloss with the target's."""
    input:
        instances=made_by("instances"),
        candidates=made_by("candidates"),
        pool=made_by("pool"),
        wordnet=made_by("wordnet"),
        gloss_table=only_if(lambda run: run.uses_gloss_table, made_by("gloss_table")),
        models=pinned("senses", "gloss_encoder"),
    output:
        table=sharded("gloss"),
    params:
        stage=stage("features.feature", rule="gloss"),
        score=code("substitution.features.gloss.score"),
        window=setting("window"),
        precision=setting("precision"),
        sense_method=setting("sense_method"),
        context=setting("gloss.context"),
    log:
        sharded("gloss", "log"),
    benchmark:
        sharded("gloss", "benchmark.tsv")
    threads: gpu_threads
    resources:
        **MODEL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule sentence:
    """Compare the sentence's embedding with and without each candidate."""
    input:
        instances=made_by("instances"),
        candidates=made_by("candidates"),
        models=made_by("finetune", Run.for_encoder),
    output:
        table=sharded("sentence"),
    params:
        stage=stage("features.feature", rule="sentence"),
        score=code("substitution.features.sentence.score"),
        window=setting("window"),
        precision=setting("precision"),
    log:
        sharded("sentence", "log"),
    benchmark:
        sharded("sentence", "benchmark.tsv")
    threads: gpu_threads
    resources:
        **MODEL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule validation:
    """Compare the encoder's states with the target in place, and with each candidate."""
    input:
        instances=made_by("instances"),
        candidates=made_by("candidates"),
        models=by_setting(
            "validation.mode", exact=pinned("masked_lm"), slot=pinned("slot_encoder")
        ),
    output:
        table=sharded("validation"),
    params:
        stage=stage("features.feature", rule="validation"),
        score=by_setting(
            "validation.mode",
            exact=code("substitution.features.validation.score"),
            slot=code("substitution.features.slot.score"),
        ),
        window=setting("window"),
        precision=setting("precision"),
        layers=by_setting("validation.mode", exact=setting("validation.layers")),
        skip_layers=by_setting("validation.mode", exact=setting("validation.skip_layers")),
        target_weight=by_setting("validation.mode", exact=setting("validation.target_weight")),
        slot_depth=by_setting("validation.mode", slot=setting("validation.slot_depth")),
    log:
        sharded("validation", "log"),
    benchmark:
        sharded("validation", "benchmark.tsv")
    threads: gpu_threads
    resources:
        **MODEL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule learned:
    """Score each candidate with the ranker's trees."""
    input:
        instances=made_by("instances"),
        candidates=made_by("candidates"),
        validation=made_by("validation"),
        ranker=given_file("ranker_file"),
    output:
        table=sharded("learned"),
    params:
        stage=stage("features.feature", rule="learned"),
        score=code("substitution.features.learned.score"),
        window=setting("window"),
    log:
        sharded("learned", "log"),
    benchmark:
        sharded("learned", "benchmark.tsv")
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule one_pass:
    """Score each candidate with the one-pass model, which reads the target's whole sentence."""
    input:
        instances=made_by("instances"),
        candidates=made_by("candidates"),
        wordnet=made_by("wordnet"),
        models=pinned(*ONE_PASS_ROLES),
        adapters=one_pass_adapter(),
    output:
        table=sharded("one_pass"),
    params:
        stage=stage("features.feature", rule="one_pass"),
        score=code("substitution.one_pass.stages.score"),
        window=from_run(lambda run: None),
        precision=setting("precision"),
    log:
        sharded("one_pass", "log"),
    benchmark:
        sharded("one_pass", "benchmark.tsv")
    threads: gpu_threads
    resources:
        **MODEL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule trained_slot:
    """Score each candidate in the target's slot, with the trained slot encoder."""
    input:
        instances=made_by("instances"),
        candidates=made_by("candidates"),
        pool=made_by("pool"),
        models=pinned("trained_slot"),
        adapters=adapter("trained_slot"),
    output:
        table=sharded("trained_slot"),
    params:
        stage=stage("features.feature", rule="trained_slot"),
        score=code("substitution.features.trained_slot.score"),
        window=setting("window"),
        precision=setting("precision"),
    log:
        sharded("trained_slot", "log"),
    benchmark:
        sharded("trained_slot", "benchmark.tsv")
    threads: gpu_threads
    resources:
        **MODEL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule trained_proposal:
    """Score each candidate by its probability under the trained proposer, which ran in `pool`."""
    input:
        instances=made_by("instances"),
        candidates=made_by("candidates"),
        pool=made_by("pool"),
    output:
        table=sharded("trained_proposal"),
    params:
        stage=stage("features.feature", rule="trained_proposal"),
        score=code("substitution.features.trained_proposal.score"),
        window=setting("window"),
    log:
        sharded("trained_proposal", "log"),
    benchmark:
        sharded("trained_proposal", "benchmark.tsv")
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule entailment:
    """Ask whether the best candidates contradict the original sentence."""
    input:
        instances=made_by("instances"),
        candidates=made_by("candidates"),
        learned=made_by("learned"),
        models=pinned("entailment"),
    output:
        table=sharded("entailment"),
    params:
        stage=stage("features.feature", rule="entailment"),
        score=code("substitution.features.entailment.score"),
        window=setting("window"),
        precision=setting("precision"),
    log:
        sharded("entailment", "log"),
    benchmark:
        sharded("entailment", "benchmark.tsv")
    threads: gpu_threads
    resources:
        **MODEL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
