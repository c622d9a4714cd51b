# The only rule that needs a network. It goes first, so that a failed download stops a run early.
# Other rules say what it is to get, as with `pinned("masked_lm")`.


rule fetch:
    """Download a model and pin its revision, or download a data file."""
    input:
        none=from_run(lambda run: None),  # a damaged output is noticed through an input
    output:
        # Without `update`, Snakemake deletes the pins whenever it sees a reason to rerun the rule.
        pins=update(f"{CACHE}/{{kind}}/{{key}}/pins.json"),
    params:
        stage=stage("fetch.fetch"),
        download=detail("download"),
    log:
        f"{CACHE}/{{kind}}/{{key}}/pins.json.log",
    localrule: True
    priority: 1
    wildcard_constraints:
        kind="models|data",
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
