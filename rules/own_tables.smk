# For a user's table, named under `datasets`.


rule tagging:
    """Read the table, and work out each target's lemma, part of speech and form."""
    input:
        planned_inputs(shard_file("tagging")),
    output:
        shard_file("tagging"),
    params:
        command=command,
    log:
        shard_file("tagging", ".log"),
    benchmark:
        shard_file("tagging", ".benchmark.tsv")
    threads: gpu_threads
    resources:
        **MODEL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule substitutes:
    """Write the table again, with substitutes that fit each text."""
    input:
        planned_inputs(result_files(SUBSTITUTES_FILES)[0]),
    output:
        result_files(SUBSTITUTES_FILES),
    params:
        command=command,
    log:
        f"{CACHE}/logs/{{dataset}}/substitutes.log",
    localrule: True
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
