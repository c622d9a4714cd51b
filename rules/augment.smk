# For a labelled table, named under `augment`.


rule augment:
    """Score one shard's words, and draw each row's variants."""
    input:
        planned_inputs(shard_file("augment")),
    output:
        shard_file("augment"),
    params:
        command=command,
    log:
        shard_file("augment", ".log"),
    benchmark:
        shard_file("augment", ".benchmark.tsv")
    threads: gpu_threads
    resources:
        **MODEL_JOB,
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
        command=command,
    log:
        f"{CACHE}/logs/{{name}}/augmented.{{suffix}}.log",
    localrule: True
    wildcard_constraints:
        name=r"\w[\w-]*",
        suffix="|".join(FORMATS),
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
