rule report:
    """Show a run as one HTML page."""
    input:
        metrics=made_by("metrics"),
        instances=merged("instances"),
        candidates=merged("candidates"),
        ranking=made_by("rank"),
        ablation=only_if(
            lambda run: run.dataset.has_gold,
            from_run(lambda run: run.made_by("paper_table", comparison="ablation")),
        ),
        assets=from_run(lambda run: REPORT_ASSETS),
    output:
        page=result("report.html"),
    params:
        stage=stage("reports.report"),
        swords=from_run("swords_splits"),
        credit=from_run("dataset.credit"),
        meanings=from_run(lambda run: run.config.feature_meanings()),
        published=from_run(lambda run: published("systems", run.name, run.split)),
        config=from_run(lambda run: run.config.beyond_preset()),
        results_dir=from_run(lambda run: RESULTS),
    log:
        result_log("report"),
    localrule: True
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule similarity_report:
    """Show predicted against gold ratings, as one HTML page."""
    input:
        metrics=made_by("similarity_metrics"),
        scores=made_by("similarity_metrics", output="scores"),
        assets=from_run(lambda run: REPORT_ASSETS),
    output:
        page=f"{RESULTS}/{{rated}}/report.html",
    params:
        stage=stage("reports.similarity_report"),
        published=from_run(lambda run: published("similarity", run.name, "test")),
        with_simlex=from_run(similarity.methods_with_simlex),
        credit=from_run(lambda run: MANIFEST.similarity[run.name].credit),
    log:
        f"{CACHE}/logs/{{rated}}/similarity_report.log",
    localrule: True
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
