# For a labelled table, named under the config key `augment`.


rule augment:
    """Score one shard's words, and draw each row's variants."""
    input:
        labelled=given_file("augmentation.table"),
        wordnet=made_by("wordnet"),
        word_table=only_if(lambda run: run.pool_kind == "wide", made_by("word_table")),
        opposites=given_file(lambda run: OPPOSITES),
        marked_words=given_file(lambda run: MARKED_WORDS),
        ranker=given_file("ranker_file"),
        adapters=from_run(lambda run: run.adapter_files | run.one_pass_files),
        models=from_run(lambda run: models_of(run, *run.config.hub_roles())),
    output:
        table=sharded("augment"),
    params:
        stage=stage("augment.augment"),
        precision=setting("precision"),
        layout=from_run("augmentation.layout"),
        variation=from_run("augmentation.variation"),
        method=from_run(lambda run: run.config.model_dump(include={*METHOD_KEYS, "models"})),
        modules=from_run(lambda run: list(map(Code, run.config.method_modules()))),
    log:
        sharded("augment", "log"),
    benchmark:
        sharded("augment", "benchmark.tsv")
    threads: gpu_threads
    resources:
        **MODEL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule augmented:
    """Write a row for each variant, with its labels realigned."""
    input:
        labelled=given_file("augmentation.table"),
        draws=made_by("augment"),
    output:
        variants=f"{RESULTS}/{{augmented}}/augmented.{{suffix}}",
    params:
        stage=stage("augment.augmented"),
        layout=from_run("augmentation.layout"),
        variants=from_run("augmentation.variants"),
    log:
        f"{CACHE}/logs/{{augmented}}/augmented.{{suffix}}.log",
    localrule: True
    wildcard_constraints:
        augmented=r"\w[\w-]*",
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
