CHOOSERS = {
    "mixup": "substitution.candidates.mixup_selection.choose_candidates",
    "wide": "substitution.ranker.applying.choose_candidates",
    "one_pass": "substitution.one_pass.stages.choose_candidates",
}


rule pool:
    """Gather proposals from the masked LM and WordNet, and choose the target's sense."""
    input:
        instances=made_by("instances"),
        wordnet=made_by("wordnet"),
        proposals=only_if(lambda run: run.takes_one_pass_proposals, made_by("one_pass_pool")),
        word_table=by_setting("pool.mode", wide=made_by("word_table")),
        gloss_table=only_if(lambda run: run.uses_gloss_table, made_by("gloss_table")),
        models=from_run(lambda run: models_of(run, *run.pool_roles)),
        adapters=only_if(lambda run: run.proposes, adapter("trained_proposal")),
        opposites=only_if(lambda run: run.proposes, given_file(lambda run: OPPOSITES)),
    output:
        table=sharded("pool"),
    params:
        stage=stage("candidates.pool"),
        build=by_setting(
            "pool.mode",
            mixup=code("substitution.candidates.mixup_pool.build_pool"),
            wide=code("substitution.candidates.wide_pool.build_pool"),
        ),
        window=setting("window"),
        precision=setting("precision"),
        sense_method=setting("sense_method"),
        proposals=setting("pool.proposals"),
        target_share=setting("pool.target_share"),
        noise=setting("pool.noise"),
        mix_window=by_setting("pool.mode", wide=setting("pool.mix_window")),
        trained_proposals=only_if(lambda run: run.proposes, setting("adapters.proposals")),
        strategy=by_setting("pool.mode", mixup=setting("pool.strategy")),
        dropout=by_setting("pool.mode", mixup=setting("pool.dropout")),
        relatives=by_setting("pool.mode", mixup=setting("pool.relatives")),
    log:
        sharded("pool", "log"),
    benchmark:
        sharded("pool", "benchmark.tsv")
    threads: gpu_threads
    resources:
        **MODEL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule one_pass_pool:
    """Take the one-pass model's proposals. With no other feature, this stands in for `pool`."""
    input:
        instances=made_by("instances"),
        wordnet=made_by("wordnet"),
        models=pinned(*ONE_PASS_ROLES),
        adapters=one_pass_adapter(),
    output:
        table=sharded("one_pass_pool"),
    params:
        stage=stage("candidates.one_pass_pool"),
        precision=setting("precision"),
        candidate_count=setting("candidates.count"),
    log:
        sharded("one_pass_pool", "log"),
    benchmark:
        sharded("one_pass_pool", "benchmark.tsv")
    threads: gpu_threads
    resources:
        **MODEL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule candidates:
    """Choose the candidates from the pool, and inflect them."""
    input:
        instances=made_by("instances"),
        pool=made_by("pool"),
        proposals=only_if(lambda run: run.takes_one_pass_proposals, made_by("one_pass_pool")),
        ranker=given_file("ranker_file"),
    output:
        table=sharded("candidates"),
    params:
        stage=stage("candidates.candidates"),
        choose=from_run(lambda run: code(CHOOSERS[run.pool_kind])),
        window=setting("window"),
        candidate_count=setting("candidates.count"),
        most_related=only_if(lambda run: run.pool_kind == "mixup", setting("candidates.most_related")),
        least_proposed=only_if(
            lambda run: run.pool_kind == "mixup", setting("candidates.least_proposed")
        ),
    log:
        sharded("candidates", "log"),
    benchmark:
        sharded("candidates", "benchmark.tsv")
    localrule: True
    resources:
        **SMALL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
