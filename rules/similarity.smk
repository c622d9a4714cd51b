# Word similarity in context: rated pairs -> measures -> each method's scores -> metrics.


rule pair_lookup:
    """Measure the pairs by word counts, or by a file of word vectors."""
    input:
        planned_inputs(shard_file("pair_lookup")),
    output:
        shard_file("pair_lookup"),
    params:
        command=command,
    log:
        shard_file("pair_lookup", ".log"),
    benchmark:
        shard_file("pair_lookup", ".benchmark.tsv")
    resources:
        **needs(mem_mb=8000, minutes=30),
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule pair_encoding:
    """Measure the pairs by a transformer, or by ELMo."""
    input:
        planned_inputs(shard_file("pair_encoding")),
    output:
        shard_file("pair_encoding"),
    params:
        command=command,
    log:
        shard_file("pair_encoding", ".log"),
    benchmark:
        shard_file("pair_encoding", ".benchmark.tsv")
    threads: gpu_threads
    resources:
        **MODEL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule pair_targets:
    """Make each English word a target, for the substitution rules."""
    input:
        planned_inputs(shard_file("pair_targets")),
    output:
        shard_file("pair_targets"),
    params:
        command=command,
    log:
        shard_file("pair_targets", ".log"),
    benchmark:
        shard_file("pair_targets", ".benchmark.tsv")
    threads: gpu_threads
    resources:
        **MODEL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule overlaps:
    """Compare the two words' substitutes, and their senses."""
    input:
        planned_inputs(shard_file("overlaps")),
    output:
        shard_file("overlaps"),
    params:
        command=command,
    log:
        shard_file("overlaps", ".log"),
    benchmark:
        shard_file("overlaps", ".benchmark.tsv")
    threads: gpu_threads
    resources:
        **MODEL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule similarity_method:
    """Join measures into one method's scores."""
    input:
        planned_inputs(shard_file("similarity_method")),
    output:
        shard_file("similarity_method"),
    params:
        command=command,
    log:
        shard_file("similarity_method", ".log"),
    localrule: True
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule similarity_metrics:
    """Score every method, and write the submission files."""
    input:
        planned_inputs(similarity_files(SIMILARITY_FILES)[0]),
    output:
        similarity_files(SIMILARITY_FILES),
    params:
        command=command,
    log:
        f"{CACHE}/logs/{{rated}}/similarity_metrics.log",
    localrule: True
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule similarity_report:
    """Show predicted against human ratings, as one HTML page."""
    input:
        planned_inputs(similarity_files([REPORT_FILE])[0]),
    output:
        similarity_files([REPORT_FILE]),
    params:
        command=command,
    log:
        f"{CACHE}/logs/{{rated}}/similarity_report.log",
    localrule: True
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
