# Built once for a set of models, and shared by every dataset.


rule word_table:
    """Describe and embed the common words, which the wide pool searches."""
    input:
        planned_inputs(shard_file("word_table")),
    output:
        shard_file("word_table"),
    params:
        command=command,
    log:
        shard_file("word_table", ".log"),
    benchmark:
        shard_file("word_table", ".benchmark.tsv")
    threads: gpu_threads
    resources:
        **MODEL_JOB,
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
        command=command,
    log:
        shard_file("gloss_table", ".log"),
    benchmark:
        shard_file("gloss_table", ".benchmark.tsv")
    threads: gpu_threads
    resources:
        **MODEL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
