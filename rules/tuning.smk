# Whatever was trained on the split that is tuned on is scored out of fold.


rule fold:
    """Keep one fold's instances, or leave its sentence pairs out."""
    input:
        rows=from_run(lambda run: run.in_fold(None).made_by(run.details["rows"])),
        instances=made_by("instances", lambda run: run.in_fold(None).for_encoder()),
    output:
        table=cached("fold"),
    params:
        stage=stage("tuning.fold"),
        fold=from_run("fold"),
        folds=setting("experiments.folds"),
        inside=from_run(lambda run: run.details["rows"] == "instances"),
    log:
        cached("fold", "log"),
    localrule: True
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule tuning_share:
    """Keep the instances that were left out when the one-pass adapter was trained."""
    input:
        instances=from_run(Run.all_instances),
    output:
        table=cached("tuning_share"),
    params:
        stage=stage("tuning.tuning_share"),
        share=from_run("tuning_share"),
    log:
        cached("tuning_share", "log"),
    localrule: True
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule learned_out_of_fold:
    """Score the ranker's own training items by models that never saw their lemmas."""
    input:
        instances=made_by("instances"),
        candidates=made_by("candidates"),
        validation=made_by("validation"),
    output:
        table=cached("learned_out_of_fold"),
    params:
        stage=stage("tuning.learned_out_of_fold"),
    log:
        cached("learned_out_of_fold", "log"),
    threads: CONFIG.threads
    resources:
        **needs(mem_mb=8000, minutes=60),
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule tune:
    """Search for the best weights on the training split."""
    input:
        instances=made_by("instances", Run.for_tuning),
        candidates=made_by("candidates", Run.for_tuning),
        features=from_run(experiments.tuning_features),
    output:
        config=result("tuned.yaml"),
        record=result("tuning.json"),
    params:
        stage=stage("tuning.tune"),
        dataset=from_run("name"),
        split=from_run("dataset.training_split"),
        weights=setting("weights"),
        standardise=setting("standardise"),
        folds=setting("experiments.folds"),
        out_of_fold=from_run(experiments.out_of_fold),
        config=from_run(experiments.untuned_config),
    log:
        result_log("tune"),
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
