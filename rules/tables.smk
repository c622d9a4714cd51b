# Built once for a set of models, and shared by every dataset.


rule word_table:
    """Describe and embed the common words, which the wide pool searches."""
    input:
        planned_inputs(shard_file("word_table")),
    output:
        shard_file("word_table"),
    params:
        job=job_description,
    log:
        f"{CACHE}/word_table/{{key}}/{{shard}}.log",
    benchmark:
        f"{CACHE}/word_table/{{key}}/{{shard}}.benchmark.tsv"
    threads: MODEL_THREADS
    resources:
        gpu=1,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule gloss_table:
    """Embed the commonest glosses, which saves time on a large dataset."""
    input:
        planned_inputs(shard_file("gloss_table")),
    output:
        shard_file("gloss_table"),
    params:
        job=job_description,
    log:
        f"{CACHE}/gloss_table/{{key}}/{{shard}}.log",
    benchmark:
        f"{CACHE}/gloss_table/{{key}}/{{shard}}.benchmark.tsv"
    threads: MODEL_THREADS
    resources:
        gpu=1,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
