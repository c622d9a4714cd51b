# The only rules that need a network. They go first, so that a failed download stops a run early.


rule fetch_model:
    """Download the models of one role and pin their revisions."""
    input:
        planned_inputs(f"{CACHE}/models/{PIN_FILE}"),
    output:
        f"{CACHE}/models/{PIN_FILE}",
    params:
        job=job_description,
    log:
        f"{CACHE}/models/{{key}}/fetch.log",
    localrule: True
    priority: 1
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule wordnet:
    """Fetch WordNet and turn it into a table."""
    input:
        planned_inputs(shard_file("wordnet")),
    output:
        shard_file("wordnet"),
    params:
        job=job_description,
    log:
        f"{CACHE}/wordnet/{{key}}/{{shard}}.log",
    benchmark:
        f"{CACHE}/wordnet/{{key}}/{{shard}}.benchmark.tsv"
    localrule: True
    priority: 1
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule instances:
    """Fetch and read one split of a dataset."""
    input:
        planned_inputs(shard_file("instances")),
    output:
        shard_file("instances"),
    params:
        job=job_description,
    log:
        f"{CACHE}/instances/{{key}}/{{shard}}.log",
    benchmark:
        f"{CACHE}/instances/{{key}}/{{shard}}.benchmark.tsv"
    localrule: True
    priority: 1
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
