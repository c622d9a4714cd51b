# Word similarity in context: rated pairs -> measures -> each method's scores -> metrics.


rule word_pairs:
    """Fetch and read the rated pairs."""
    input:
        planned_inputs(shard_file("word_pairs")),
    output:
        shard_file("word_pairs"),
    params:
        job=job_description,
    log:
        f"{CACHE}/word_pairs/{{key}}/{{shard}}.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule simlex:
    """Fetch one language's SimLex, and look the pairs up in it."""
    input:
        planned_inputs(shard_file("simlex")),
    output:
        shard_file("simlex"),
    params:
        job=job_description,
    log:
        f"{CACHE}/simlex/{{key}}/{{shard}}.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule pair_lookup:
    """Measure the pairs by word counts, or by a file of word vectors."""
    input:
        planned_inputs(shard_file("pair_lookup")),
    output:
        shard_file("pair_lookup"),
    params:
        job=job_description,
    log:
        f"{CACHE}/pair_lookup/{{key}}/{{shard}}.log",
    benchmark:
        f"{CACHE}/pair_lookup/{{key}}/{{shard}}.benchmark.tsv"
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
        job=job_description,
    log:
        f"{CACHE}/pair_encoding/{{key}}/{{shard}}.log",
    benchmark:
        f"{CACHE}/pair_encoding/{{key}}/{{shard}}.benchmark.tsv"
    threads: MODEL_THREADS
    resources:
        gpu=1,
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
        job=job_description,
    log:
        f"{CACHE}/pair_targets/{{key}}/{{shard}}.log",
    benchmark:
        f"{CACHE}/pair_targets/{{key}}/{{shard}}.benchmark.tsv"
    threads: MODEL_THREADS
    resources:
        gpu=1,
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
        job=job_description,
    log:
        f"{CACHE}/overlaps/{{key}}/{{shard}}.log",
    benchmark:
        f"{CACHE}/overlaps/{{key}}/{{shard}}.benchmark.tsv"
    threads: MODEL_THREADS
    resources:
        gpu=1,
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
        job=job_description,
    log:
        f"{CACHE}/similarity_method/{{key}}/{{shard}}.log",
    localrule: True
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
        job=job_description,
    log:
        f"{CACHE}/logs/{{rated}}/similarity_metrics.log",
    localrule: True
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
        job=job_description,
    log:
        f"{CACHE}/logs/{{rated}}/similarity_report.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
