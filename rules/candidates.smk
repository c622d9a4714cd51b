rule pool:
    """Gather proposals from the masked LM and WordNet, and choose the target's sense."""
    input:
        planned_inputs(shard_file("pool")),
    output:
        shard_file("pool"),
    params:
        command=command,
    log:
        shard_file("pool", ".log"),
    benchmark:
        shard_file("pool", ".benchmark.tsv")
    threads: gpu_threads
    resources:
        **MODEL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule candidates:
    """Choose the candidates from the pool, and inflect them."""
    input:
        planned_inputs(shard_file("candidates")),
    output:
        shard_file("candidates"),
    params:
        command=command,
    log:
        shard_file("candidates", ".log"),
    benchmark:
        shard_file("candidates", ".benchmark.tsv")
    localrule: True
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


# The stages that bring candidates or scores from elsewhere, and run no model.
for stage in ("gold_candidates", "outside_candidates", "outside_feature"):

    rule:
        name:
            stage
        input:
            planned_inputs(shard_file(stage)),
        output:
            shard_file(stage),
        params:
            command=command,
        log:
            shard_file(stage, ".log"),
        localrule: True
        resources:
            **SMALL_JOB,
        conda:
            ENVIRONMENT
        shell:
            RUN_STAGE
