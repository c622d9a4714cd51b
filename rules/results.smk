# results/NAME/ shows the last run asked for. These rules run no model.


rule merge:
    """Join a stage's shards into one table."""
    input:
        shards=from_run(shards_to_merge),
    output:
        table=result("{table}.parquet"),
    params:
        stage=stage("results.merge"),
    log:
        result_log("{table}"),
    localrule: True
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule rank:
    """Weigh the features, and write the official prediction files."""
    input:
        instances=merged("instances"),
        candidates=merged("candidates"),
        features=merged_features(),
    output:
        table=result("ranking.parquet"),
        best=result("predictions.best"),
        oot=result("predictions.oot"),
    params:
        stage=stage("results.rank"),
        weights=setting("weights"),
        standardise=setting("standardise"),
    log:
        result_log("rank"),
    localrule: True
    wildcard_constraints:
        dataset=in_format("semeval"),
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule rank_swords:
    """The same for SWORDS, which has one more prediction file."""
    input:
        instances=merged("instances"),
        candidates=merged("candidates"),
        features=merged_features(),
    output:
        table=result("ranking.parquet"),
        best=result("predictions.best"),
        oot=result("predictions.oot"),
        swords=result("predictions.lsr.json"),
    params:
        stage=stage("results.rank", rule="rank_swords"),
        weights=setting("weights"),
        standardise=setting("standardise"),
    log:
        result_log("rank_swords"),
    localrule: True
    wildcard_constraints:
        dataset=in_format("swords"),
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule rank_given:
    """The same for given candidates."""
    input:
        instances=merged("gap/instances"),
        candidates=merged("gap/candidates"),
        features=merged_features("gap/"),
    output:
        table=result("gap/ranking.parquet"),
        ranked=result("predictions.ranked"),
    params:
        stage=stage("results.rank", rule="rank_given"),
        weights=setting("weights"),
        standardise=setting("standardise"),
    log:
        result_log("rank_given"),
    localrule: True
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule gold:
    """Write the gold answers as they are scored, in SemEval's format."""
    input:
        instances=merged("instances"),
    output:
        gold=result("gold.txt"),
    params:
        stage=stage("results.gold"),
    log:
        result_log("gold"),
    localrule: True
    wildcard_constraints:
        dataset=one_of(WITH_GOLD_FILE),
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule metrics:
    """Score the prediction files, and record what made them."""
    input:
        instances=merged("instances"),
        pool=merged("pool"),
        ranking=made_by("rank"),
        candidates=only_if(lambda run: run.scores_paper, merged("candidates")),
        features=only_if(lambda run: run.scores_paper, merged_features()),
        predictions=from_run(prediction_files),
        ranker=given_file("ranker_file"),
        adapters=from_run("adapter_files"),
        substitutes=only_if(lambda run: run.dataset.table, made_by("substitutes")),
        gold=only_if(lambda run: run.name in WITH_GOLD_FILE, made_by("gold")),
    output:
        metrics=result("metrics.json"),
        config=result("config.yaml"),
    params:
        stage=stage("results.metrics"),
        scope=from_run("scope"),
        config=from_run("config.portable"),
        paper_weights=only_if(lambda run: run.scores_paper, from_run(lambda run: paper_weights())),
    log:
        result_log("metrics"),
    localrule: True
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule gap:
    """Score the ranking of given candidates."""
    input:
        instances=merged("gap/instances"),
        pool=merged("gap/pool"),
        ranking=made_by("rank_given"),
        candidates=only_if(lambda run: run.scores_paper, merged("gap/candidates")),
        features=only_if(lambda run: run.scores_paper, merged_features("gap/")),
        predictions=from_run(lambda run: {"ranked": run.made_by("rank_given", "ranked")}),
        ranker=given_file("ranker_file"),
        adapters=from_run("adapter_files"),
    output:
        metrics=result("gap.json"),
        config=result("gap/config.yaml"),
    params:
        stage=stage("results.metrics", rule="gap"),
        scope=from_run("scope"),
        config=from_run("config.portable"),
        paper_weights=only_if(lambda run: run.scores_paper, from_run(lambda run: paper_weights())),
    log:
        result_log("gap"),
    localrule: True
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
