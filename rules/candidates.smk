rule pool:
    """Gather proposals from the masked LM and WordNet, and choose the target's sense."""
    input:
        planned_inputs(shard_file("pool")),
    output:
        shard_file("pool"),
    params:
        job=job_description,
    log:
        f"{CACHE}/pool/{{key}}/{{shard}}.log",
    benchmark:
        f"{CACHE}/pool/{{key}}/{{shard}}.benchmark.tsv"
    threads: MODEL_THREADS
    resources:
        gpu=1,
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
        job=job_description,
    log:
        f"{CACHE}/candidates/{{key}}/{{shard}}.log",
    benchmark:
        f"{CACHE}/candidates/{{key}}/{{shard}}.benchmark.tsv"
    localrule: True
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
            job=job_description,
        log:
            f"{CACHE}/{stage}/{{key}}/{{shard}}.log",
        localrule: True
        conda:
            ENVIRONMENT
        shell:
            RUN_STAGE
