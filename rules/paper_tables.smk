# Each system of a table is a run with a config of its own: see benchmark/experiments/designs.py.


rule paper_table:
    """Rank and score each of a table's systems."""
    input:
        systems=from_run(experiments.system_tables),
    output:
        json=result("tables/{comparison}.json"),
        markdown=result("tables/{comparison}.md"),
        latex=result("tables/{comparison}.tex"),
    params:
        stage=stage("paper_tables.paper_table"),
        table="{comparison}",
        scope=from_run("scope"),
        given_candidates=from_run(experiments.ranks_given_candidates),
        configs=from_run(experiments.system_configs),
        averaged=from_run(lambda run: experiments.design(run).averaged),
        notes=from_run(lambda run: experiments.design(run).notes),
        published=from_run(lambda run: published("paper", run.name, run.split)),
    log:
        result_log("{comparison}_table"),
    localrule: True
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
