# For a user's table, named under the config key `datasets`.


rule tagging:
    """Read the table, and work out each target's lemma, part of speech and form."""
    input:
        texts=given_file(lambda run: run.table.path),
        wordnet=made_by("wordnet"),
        models=pinned(*ONE_PASS_ROLES),
        adapters=one_pass_adapter(),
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


rule wording:
    """Choose each candidate's form, screen it, and give it its confidence."""
    input:
        instances=made_by("instances"),
        candidates=made_by("candidates"),
        wordnet=made_by("wordnet"),
        opposites=given_file(lambda run: OPPOSITES),
        marked_words=given_file(lambda run: MARKED_WORDS),
        models=pinned(*ONE_PASS_ROLES),
        adapters=one_pass_adapter(),
    output:
        table=sharded("wording"),
    params:
        stage=stage("own_tables.wording"),
        precision=setting("precision"),
    log:
        sharded("wording", "log"),
    benchmark:
        sharded("wording", "benchmark.tsv")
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
        wordings=made_by("wording"),
    output:
        csv=result("substitutes.csv"),
        jsonl=result("substitutes.jsonl"),
    params:
        stage=stage("own_tables.substitutes"),
        weights=setting("weights"),
    log:
        result_log("substitutes"),
    localrule: True
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
