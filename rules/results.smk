# results/NAME/ shows the last run asked for. These rules run no model.


rule merge:
    """Join a stage's shards into one table."""
    input:
        planned_inputs(f"{RESULTS}/{{dataset}}/{{table}}.parquet"),
    output:
        f"{RESULTS}/{{dataset}}/{{table}}.parquet",
    params:
        job=job_description,
    log:
        f"{CACHE}/logs/{{dataset}}/{{table}}.log",
    localrule: True
    wildcard_constraints:
        table=f"instances|pool|candidates|features/(?:{'|'.join(PLAN.config.features)})",
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule rank:
    """Weigh the features, and write the official prediction files."""
    input:
        planned_inputs(f"{RESULTS}/{{dataset}}/{RANK_FILES[0]}"),
    output:
        [f"{RESULTS}/{{dataset}}/{name}" for name in RANK_FILES],
    params:
        job=job_description,
    log:
        f"{CACHE}/logs/{{dataset}}/rank.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule metrics:
    """Score the prediction files."""
    input:
        planned_inputs(f"{RESULTS}/{{dataset}}/{METRICS_FILES[0]}"),
    output:
        [f"{RESULTS}/{{dataset}}/{name}" for name in METRICS_FILES],
    params:
        job=job_description,
    log:
        f"{CACHE}/logs/{{dataset}}/metrics.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
