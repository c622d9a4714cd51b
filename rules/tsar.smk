# For TSAR-2022, these stand in for `instances` and `rank`: it scores the words that `suggest` gives.


rule tsar_instances:
    """Read the sentences, and work out each target's lemma, part of speech and form."""
    input:
        files=from_run(downloads.dataset_files),
        wordnet=made_by("wordnet"),
        models=pinned(*ONE_PASS_ROLES),
        adapters=one_pass_adapter(),
    output:
        table=cached("tsar_instances"),
    params:
        stage=stage("tsar.tsar_instances"),
        splits=from_run("splits"),
        limit=from_run("limit"),
        precision=setting("precision"),
    log:
        cached("tsar_instances", "log"),
    benchmark:
        cached("tsar_instances", "benchmark.tsv")
    threads: gpu_threads
    resources:
        **MODEL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule rank_tsar:
    """Weigh the features, and write the official prediction file, also for `--prefer simpler`."""
    input:
        instances=merged("instances"),
        candidates=merged("candidates"),
        features=merged_features(),
        wordings=made_by("wording"),
    output:
        table=result("ranking.parquet"),
        tsar=result("predictions.tsv"),
        simpler=result("predictions.simpler.tsv"),
    params:
        stage=stage("tsar.rank_tsar"),
        weights=setting("weights"),
        standardise=setting("standardise"),
    log:
        result_log("rank_tsar"),
    localrule: True
    wildcard_constraints:
        dataset=in_format("tsar"),
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
