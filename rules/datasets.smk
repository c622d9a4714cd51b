# In some runs another rule stands in for `instances`: see `Run.made_by`.


rule instances:
    """Read a dataset's sentences and gold answers into one table."""
    input:
        files=from_run(downloads.dataset_files),
    output:
        table=cached("instances"),
    params:
        stage=stage("datasets.instances"),
        splits=from_run("splits"),
        encoding=from_run("dataset.encoding"),
        limit=from_run("limit"),
    log:
        cached("instances", "log"),
    localrule: True
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule gold_candidates:
    """Give each instance the candidates that are to be ranked for GAP."""
    input:
        instances=made_by("instances", Run.as_read),
        whole=made_by("instances", Run.all_splits),
    output:
        table=cached("gold_candidates"),
    params:
        stage=stage("datasets.gold_candidates"),
    log:
        cached("gold_candidates", "log"),
    localrule: True
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
