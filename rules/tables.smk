# Built once for a set of models, and used by every dataset.


rule wordnet:
    """Read WordNet's database files into one table."""
    input:
        files=from_run(downloads.wordnet_files),
    output:
        table=cached("wordnet"),
    params:
        stage=stage("tables.wordnet", shared=True),
        checksums=MANIFEST.wordnet.files,
    log:
        cached("wordnet", "log"),
    localrule: True
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule word_table:
    """Describe and embed the common words, which the wide pool searches."""
    input:
        wordnet=made_by("wordnet"),
        models=pinned("masked_lm", "senses"),
    output:
        table=cached("word_table"),
    params:
        stage=stage("tables.word_table", shared=True),
        precision=setting("precision"),
    log:
        cached("word_table", "log"),
    benchmark:
        cached("word_table", "benchmark.tsv")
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
        wordnet=made_by("wordnet"),
        word_table=made_by("word_table"),
        models=pinned("senses"),
    output:
        table=cached("gloss_table"),
    params:
        stage=stage("tables.gloss_table"),
        precision=setting("precision"),
    log:
        cached("gloss_table", "log"),
    benchmark:
        cached("gloss_table", "benchmark.tsv")
    threads: gpu_threads
    resources:
        **MODEL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
