# For a labelled table, named under `augment`.


rule augment:
    """Score one shard's words, and draw each row's variants."""
    input:
        planned_inputs(shard_file("augment")),
    output:
        shard_file("augment"),
    params:
        job=job_description,
    log:
        f"{CACHE}/augment/{{key}}/{{shard}}.log",
    benchmark:
        f"{CACHE}/augment/{{key}}/{{shard}}.benchmark.tsv"
    threads: MODEL_THREADS
    resources:
        gpu=1,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule augmented:
    """Write a row for each variant, with its labels realigned."""
    input:
        planned_inputs(f"{RESULTS}/{{name}}/augmented.{{suffix}}"),
    output:
        f"{RESULTS}/{{name}}/augmented.{{suffix}}",
    params:
        job=job_description,
    log:
        f"{CACHE}/logs/{{name}}/augmented.{{suffix}}.log",
    localrule: True
    wildcard_constraints:
        name=r"\w[\w-]*",
        suffix="|".join(FORMATS),
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
