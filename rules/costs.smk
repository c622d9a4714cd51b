rule costs_table:
    """Add up each feature's recorded seconds, and its models' parameters."""
    input:
        instances=made_by("instances"),
        tables=from_run(experiments.costed_rules),
        pins=from_run(experiments.costed_models),
    output:
        json=result("tables/costs.json"),
        markdown=result("tables/costs.md"),
        latex=result("tables/costs.tex"),
    params:
        stage=stage("costs.costs_table"),
        dataset=from_run("name"),
        split=from_run("split"),
        preset=setting("preset"),
        limit=from_run("limit"),
        published=from_run(lambda run: published("costs", run.name, run.split)),
    log:
        result_log("costs_table"),
    localrule: True
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
