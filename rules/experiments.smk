# The paper's tables, weight tuning and the report. The model rules make what these read.


rule paper_table:
    """Rank and score each of a table's systems."""
    input:
        planned_inputs(result_files(table_files("{paper_table}"))[0]),
    output:
        result_files(table_files("{paper_table}")),
    params:
        job=job_description,
    log:
        f"{CACHE}/logs/{{dataset}}/{{paper_table}}_table.log",
    localrule: True
    wildcard_constraints:
        paper_table="|".join([*GENERATIVE_TABLES, *GAP_TABLES, COSTS_TABLE]),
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
        job=job_description,
    log:
        f"{CACHE}/fold/{{key}}/{{shard}}.log",
    localrule: True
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
        job=job_description,
    log:
        f"{CACHE}/learned_out_of_fold/{{key}}/{{shard}}.log",
    threads: MODEL_THREADS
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
        job=job_description,
    log:
        f"{CACHE}/logs/{{dataset}}/tune.log",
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
        job=job_description,
    log:
        f"{CACHE}/logs/{{dataset}}/report.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
