# For a user's table, named under the config key `datasets`.


rule tagging:
    """Read the table, and work out each target's lemma, part of speech and form."""
    input:
        texts=given_file(lambda run: run.table.path),
        wordnet=made_by("wordnet"),
        models=pinned("masked_lm"),
    output:
        table=cached("tagging"),
    params:
        stage=stage("own_tables.tagging"),
        precision=setting("precision"),
        only_labelled=from_run(lambda run: run.training and run.table.labelled < run.table.rows),
        limit=from_run("limit"),
    log:
        cached("tagging", "log"),
    benchmark:
        cached("tagging", "benchmark.tsv")
    threads: gpu_threads
    resources:
        **MODEL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule check_fit:
    """Choose each candidate's form, and correct its confidence by how well it fits the sentence."""
    input:
        instances=made_by("instances"),
        candidates=made_by("candidates"),
        features=from_run(lambda run: {n: run.made_by(n) for n in run.config.checking_features()}),
        wordnet=made_by("wordnet"),
        opposites=given_file(lambda run: OPPOSITES),
        models=pinned("causal_lm"),
    output:
        table=sharded("check_fit"),
    params:
        stage=stage("own_tables.check_fit"),
        blend=from_run(lambda run: run.config.blend()),
        precision=setting("precision"),
    log:
        sharded("check_fit", "log"),
    benchmark:
        sharded("check_fit", "benchmark.tsv")
    threads: gpu_threads
    resources:
        **MODEL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule substitutes:
    """Write the table again, with substitutes that fit each text."""
    input:
        texts=given_file(lambda run: run.table.path),
        instances=merged("instances"),
        ranking=made_by("rank"),
        checks=made_by("check_fit"),
    output:
        csv=result("substitutes.csv"),
        jsonl=result("substitutes.jsonl"),
    params:
        stage=stage("own_tables.substitutes"),
        weights=setting("weights"),
        standardise=setting("standardise"),
    log:
        result_log("substitutes"),
    localrule: True
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
