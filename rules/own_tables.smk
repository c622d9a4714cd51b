# For a user's table, named under `datasets`.


rule tagging:
    """Read the table, and work out each target's lemma, part of speech and form."""
    input:
        planned_inputs(shard_file("tagging")),
    output:
        shard_file("tagging"),
    params:
        job=job_description,
    log:
        f"{CACHE}/tagging/{{key}}/{{shard}}.log",
    benchmark:
        f"{CACHE}/tagging/{{key}}/{{shard}}.benchmark.tsv"
    threads: MODEL_THREADS
    resources:
        gpu=1,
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
        job=job_description,
    log:
        f"{CACHE}/logs/{{dataset}}/substitutes.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
