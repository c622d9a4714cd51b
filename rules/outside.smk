# For the tables under the config key `outside`.


rule outside_candidates:
    """Add another system's candidates to the instances."""
    input:
        instances=made_by("instances", Run.as_read),
        outside=given_file("config.outside.candidates"),
    output:
        table=cached("outside_candidates"),
    params:
        stage=stage("outside.outside_candidates"),
        keep_own=setting("outside.keep_own"),
    log:
        cached("outside_candidates", "log"),
    localrule: True
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule outside_feature:
    """Take another system's scores as one more feature."""
    input:
        candidates=made_by("candidates"),
        outside=given_file(lambda run: run.config.outside.features[run.details["feature"]]),
    output:
        table=cached("outside_feature"),
    params:
        stage=stage("outside.outside_feature"),
        name=detail("feature"),
        if_missing=setting("outside.missing"),
    log:
        cached("outside_feature", "log"),
    localrule: True
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
