# The only rule that needs a network. It goes first, so that a failed download stops a run early.


rule fetch:
    """Download models and pin their revisions, or get a dataset and read it into a table."""
    input:
        planned_inputs(f"{CACHE}/{{source}}/{{key}}/{{file}}"),
    output:
        f"{CACHE}/{{source}}/{{key}}/{{file}}",
    params:
        command=command,
    log:
        f"{CACHE}/{{source}}/{{key}}/{{file}}.log",
    localrule: True
    priority: 1
    wildcard_constraints:
        source="|".join(FETCHED),
        file=r"pins\.json|1-of-1\.parquet",
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
