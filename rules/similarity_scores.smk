rule similarity_method:
    """Join measures into one method's scores."""
    input:
        pairs=made_by("word_pairs"),
        measures=from_run(similarity.measures),
    output:
        table=cached("similarity_method"),
    params:
        stage=stage("similarity_scores.similarity_method"),
        method=detail("method"),
        weights=from_run(lambda run: METHODS[run.details["method"]].weights),
        fitted=from_run(lambda run: METHODS[run.details["method"]].fitted),
    log:
        cached("similarity_method", "log"),
    localrule: True
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule similarity_metrics:
    """Score every method, and write the submission files."""
    input:
        pairs=made_by("word_pairs"),
        scores=from_run(similarity.method_scores),
    output:
        metrics=f"{RESULTS}/{{rated}}/metrics.json",
        scores=f"{RESULTS}/{{rated}}/scores.parquet",
    params:
        stage=stage("similarity_scores.similarity_metrics"),
        dataset=from_run("name"),
        methods=from_run(lambda run: list(similarity.method_scores(run))),
        unavailable=from_run(similarity.unavailable),
        limit=from_run("limit"),
        files=from_run(lambda run: run.config.similarity.model_dump(include=set(WHAT_TO_GET))),
    log:
        f"{CACHE}/logs/{{rated}}/similarity_metrics.log",
    localrule: True
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
