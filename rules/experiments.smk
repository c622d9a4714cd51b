# The paper's tables, weight tuning and the report. The model rules make what these read.


rule paper_table:
    """Rank and score each of a table's systems."""
    input:
        planned_inputs(result_files(table_files("{paper_table}"))[0]),
    output:
        result_files(table_files("{paper_table}")),
    params:
        command=command,
    log:
        f"{CACHE}/logs/{{dataset}}/{{paper_table}}_table.log",
    localrule: True
    wildcard_constraints:
        paper_table="|".join([*GENERATIVE_TABLES, *GAP_TABLES, COSTS_TABLE]),
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule fold:
    """Take one fold's rows from a table, or leave them out."""
    input:
        planned_inputs(shard_file("fold")),
    output:
        shard_file("fold"),
    params:
        command=command,
    log:
        shard_file("fold", ".log"),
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
        planned_inputs(shard_file("learned_out_of_fold")),
    output:
        shard_file("learned_out_of_fold"),
    params:
        command=command,
    log:
        shard_file("learned_out_of_fold", ".log"),
    threads: PLAN.config.threads
    resources:
        **needs(mem_mb=8000, minutes=60),
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule tune:
    """Search for the best weights on the training split."""
    input:
        planned_inputs(result_files(TUNING_FILES)[0]),
    output:
        result_files(TUNING_FILES),
    params:
        command=command,
    log:
        f"{CACHE}/logs/{{dataset}}/tune.log",
    resources:
        **needs(mem_mb=4000, minutes=30),
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule report:
    """Show a run as one HTML page."""
    input:
        planned_inputs(f"{RESULTS}/{{dataset}}/{REPORT_FILE}"),
    output:
        f"{RESULTS}/{{dataset}}/{REPORT_FILE}",
    params:
        command=command,
    log:
        f"{CACHE}/logs/{{dataset}}/report.log",
    localrule: True
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
