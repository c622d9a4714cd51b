# results/NAME/adapters/ is trained on the corpus, and on NAME's training split.


rule train_one_pass:
    """Train the one-pass model's adapter, and fit its confidence to held-out answers."""
    input:
        corpus=from_run(lambda run: CORPUS),
        instances=only_if(lambda run: not run.dataset.table, made_by("instances")),
        texts=given_file(lambda run: run.dataset.table and run.table.path),
        wordnet=made_by("wordnet"),
        models=pinned(*ONE_PASS_ROLES),
    output:
        findings=cached("train_one_pass", "json"),
        adapter=cached("train_one_pass", "safetensors"),
    params:
        stage=stage("adapters.train_one_pass"),
        limit=from_run("limit"),
        precision=setting("precision"),
        rank=setting("adapters.rank"),
        epochs=setting("adapters.epochs"),
        learning_rate=setting("adapters.learning_rate"),
        tuning_share=setting("adapters.tuning_share"),
        seed=setting("seed"),
    log:
        cached("train_one_pass", "log"),
    benchmark:
        cached("train_one_pass", "benchmark.tsv")
    threads: gpu_threads
    resources:
        **MODEL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule adapters:
    """Store the adapter with its record."""
    input:
        findings=made_by("train_one_pass", Run.for_adapters),
        adapter=made_by("train_one_pass", Run.for_adapters, output="adapter"),
    output:
        record=result("adapters/record.json"),
        one_pass=result("adapters/one_pass.safetensors"),
    params:
        stage=stage("adapters.adapters"),
        dataset=from_run("name"),
        split=from_run("dataset.training_split"),
        credit=from_run("dataset.credit"),
        settings=from_run(lambda run: run.config.adapter_settings()),
    log:
        result_log("adapters"),
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
