# results/NAME/ shows the last run asked for. These rules run no model.


rule merge:
    """Join a stage's shards into one table."""
    input:
        planned_inputs(f"{RESULTS}/{{dataset}}/{{table}}.parquet"),
    output:
        f"{RESULTS}/{{dataset}}/{{table}}.parquet",
    params:
        command=command,
    log:
        f"{CACHE}/logs/{{dataset}}/{{table}}.log",
    localrule: True
    wildcard_constraints:
        table=f"(?:{GAP_FOLDER}/)?(?:instances|pool|candidates|features/(?:{'|'.join(PLAN.config.features)}))",
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule rank:
    """Weigh the features, and write the official prediction files."""
    input:
        planned_inputs(result_files(rank_files(GENERATIVE_KINDS))[0]),
    output:
        result_files(rank_files(GENERATIVE_KINDS)),
    params:
        command=command,
    log:
        f"{CACHE}/logs/{{dataset}}/rank.log",
    localrule: True
    wildcard_constraints:
        dataset=datasets_pattern(swords=False),
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


use rule rank as rank_swords with:
    output:
        result_files(rank_files(SWORDS_KINDS)),
    wildcard_constraints:
        dataset=datasets_pattern(swords=True),


use rule rank as rank_given with:
    input:
        planned_inputs(result_files(rank_files(GAP_KINDS))[0]),
    output:
        result_files(rank_files(GAP_KINDS)),
    log:
        f"{CACHE}/logs/{{dataset}}/rank_given.log",


rule metrics:
    """Score the prediction files."""
    input:
        planned_inputs(result_files(METRICS_FILES)[0]),
    output:
        result_files(METRICS_FILES),
    params:
        command=command,
    log:
        f"{CACHE}/logs/{{dataset}}/metrics.log",
    localrule: True
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


use rule metrics as gap with:
    input:
        planned_inputs(result_files(GAP_FILES)[0]),
    output:
        result_files(GAP_FILES),
    log:
        f"{CACHE}/logs/{{dataset}}/gap.log",
