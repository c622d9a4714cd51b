# Word similarity in context. planning/similarity.py says which of these rules gives each measure.


rule word_pairs:
    """Read the rated pairs of every language that is asked for."""
    input:
        files=from_run(similarity.pair_files),
    output:
        table=cached("word_pairs"),
    params:
        stage=stage("similarity_measures.word_pairs"),
        files=from_run(lambda run: [(code, each.pairs) for code, each in run.languages.items()]),
        limit=from_run("limit"),
    log:
        cached("word_pairs", "log"),
    localrule: True
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule simlex:
    """Look up each pair's score out of context."""
    input:
        pairs=made_by("word_pairs"),
        file=from_run(lambda run: downloads.data_files(run, [run.details["file"]])),
    output:
        table=cached("simlex"),
    params:
        stage=stage("similarity_measures.simlex"),
        language=detail("language"),
        file=detail("file"),
        layout=detail("layout"),
    log:
        cached("simlex", "log"),
    localrule: True
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule pair_lookup:
    """Measure the pairs by word counts, or by a file of word vectors."""
    input:
        pairs=made_by("word_pairs"),
        vectors=from_run(similarity.users_model),
    output:
        table=cached("pair_lookup"),
    params:
        stage=stage("similarity_measures.pair_measures", rule="pair_lookup"),
        measure=detail("measure"),
        languages=detail("languages"),
        options=detail("options"),
    log:
        cached("pair_lookup", "log"),
    benchmark:
        cached("pair_lookup", "benchmark.tsv")
    resources:
        **needs(mem_mb=8000, minutes=30),
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule pair_encoding:
    """Measure the pairs by a transformer, or by ELMo."""
    input:
        pairs=made_by("word_pairs"),
        models=from_run(similarity.transformer),
        elmo=from_run(similarity.users_model),
        references=from_run(lambda run: list(map(reference_file, run.details["languages"]))),
    output:
        table=cached("pair_encoding"),
    params:
        stage=stage("similarity_measures.pair_measures", rule="pair_encoding"),
        measure=detail("measure"),
        languages=detail("languages"),
        options=detail("options"),
        precision=only_if(similarity.transformer, setting("precision")),
    log:
        cached("pair_encoding", "log"),
    benchmark:
        cached("pair_encoding", "benchmark.tsv")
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
        pairs=made_by("word_pairs"),
        wordnet=made_by("wordnet"),
        models=pinned(*ONE_PASS_ROLES),
        adapters=one_pass_adapter(),
    output:
        table=cached("pair_targets"),
    params:
        stage=stage("similarity_measures.pair_targets"),
        precision=setting("precision"),
    log:
        cached("pair_targets", "log"),
    benchmark:
        cached("pair_targets", "benchmark.tsv")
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
        pairs=made_by("word_pairs"),
        instances=made_by("pair_targets"),
        wordnet=made_by("wordnet"),
        models=pinned("senses", *ONE_PASS_ROLES),
        adapters=one_pass_adapter(),
    output:
        table=cached("overlaps"),
    params:
        stage=stage("similarity_measures.overlaps"),
        sense_method=setting("sense_method"),
        precision=setting("precision"),
    log:
        cached("overlaps", "log"),
    benchmark:
        cached("overlaps", "benchmark.tsv")
    threads: gpu_threads
    resources:
        **MODEL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
