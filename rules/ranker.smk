# results/NAME/ranker.json is trained on NAME's training split.


rule train_pruner:
    """Learn to prune the wide pool, and prune the training items out of fold."""
    input:
        instances=made_by("instances"),
        pool=made_by("pool"),
    output:
        table=cached("train_pruner"),
        pruner=cached("train_pruner", "json"),
    params:
        stage=stage("ranker.train_pruner"),
        window=setting("window"),
        candidate_count=setting("candidates.count"),
    log:
        cached("train_pruner", "log"),
    benchmark:
        cached("train_pruner", "benchmark.tsv")
    threads: CONFIG.threads
    resources:
        **needs(mem_mb=8000, minutes=60),
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule train_ranker:
    """Learn the final score, and store it with the pruner."""
    input:
        instances=made_by("instances", Run.for_ranker),
        candidates=made_by("train_pruner", Run.for_ranker),
        pruner=made_by("train_pruner", Run.for_ranker, output="pruner"),
        validation=made_by("validation", Run.for_ranker),
    output:
        ranker=result("ranker.json"),
    params:
        stage=stage("ranker.train_ranker"),
        dataset=from_run("name"),
        split=from_run("dataset.training_split"),
        credit=from_run("dataset.credit"),
        settings=from_run(lambda run: run.for_ranker().config.ranker_settings()),
    log:
        result_log("train_ranker"),
    benchmark:
        result_log("train_ranker", "benchmark.tsv")
    threads: CONFIG.threads
    resources:
        **needs(mem_mb=8000, minutes=60),
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
