# results/NAME/ranker.json is trained on NAME's training split.


rule train_pruner:
    """Learn to prune the wide pool, and prune the training items out of fold."""
    input:
        planned_inputs(f"{CACHE}/train_pruner/{PRUNER_FILES[0]}"),
    output:
        [f"{CACHE}/train_pruner/{name}" for name in PRUNER_FILES],
    params:
        command=command,
    log:
        f"{CACHE}/train_pruner/{{key}}/1-of-1.log",
    benchmark:
        f"{CACHE}/train_pruner/{{key}}/1-of-1.benchmark.tsv"
    threads: PLAN.config.threads
    resources:
        **needs(mem_mb=8000, minutes=60),
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule train_ranker:
    """Learn the final score, and store it with the pruner."""
    input:
        planned_inputs(f"{RESULTS}/{{dataset}}/{RANKER_FILE}"),
    output:
        f"{RESULTS}/{{dataset}}/{RANKER_FILE}",
    params:
        command=command,
    log:
        f"{CACHE}/logs/{{dataset}}/train_ranker.log",
    benchmark:
        f"{CACHE}/logs/{{dataset}}/train_ranker.benchmark.tsv"
    threads: PLAN.config.threads
    resources:
        **needs(mem_mb=8000, minutes=60),
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
