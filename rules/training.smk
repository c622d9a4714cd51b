# Fine-tuning the sentence encoder. These rules work on a training split, whatever is scored.


rule back_translation:
    """Translate the training sentences there and back."""
    input:
        instances=made_by("instances"),
        models=from_run(downloads.translator),
    output:
        table=sharded("back_translation"),
    params:
        stage=stage("training.back_translation"),
        window=setting("window"),
    log:
        sharded("back_translation", "log"),
    benchmark:
        sharded("back_translation", "benchmark.tsv")
    threads: gpu_threads
    resources:
        **MODEL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule pairs:
    """Pair each training sentence with its substituted versions."""
    input:
        instances=made_by("instances"),
        back_translation=made_by("back_translation", Run.for_back_translation),
        candidates=only_if(
            lambda run: run.config.finetuning.labels.wrong is not None, made_by("candidates")
        ),
        wordnet=made_by("wordnet"),
        models=pinned("senses"),
    output:
        table=cached("pairs"),
    params:
        stage=stage("training.pairs"),
        window=setting("window"),
        sense_method=setting("sense_method"),
    log:
        cached("pairs", "log"),
    benchmark:
        cached("pairs", "benchmark.tsv")
    threads: gpu_threads
    resources:
        **MODEL_JOB,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE


rule finetune:
    """Fine-tune the sentence encoder on the pairs."""
    input:
        pairs=made_by("pairs"),
        models=pinned("sentence_encoder"),
    output:
        encoder=f"{CACHE}/finetune/{{key}}/encoder/lexsubcon.json",
    params:
        stage=stage("training.finetune"),
        labels=setting("finetuning.labels"),
        epochs=setting("finetuning.epochs"),
        batch_size=setting("finetuning.batch_size"),
        learning_rate=setting("finetuning.learning_rate"),
        warmup=setting("finetuning.warmup"),
        dropout=setting("finetuning.dropout"),
        seed=setting("seed"),
        adapter_rank=setting("finetuning.adapter_rank"),
        bf16=setting("finetuning.bf16"),
    log:
        cached("finetune", "log"),
    benchmark:
        cached("finetune", "benchmark.tsv")
    threads: gpu_threads
    resources:
        **needs(mem_mb=12000, minutes=120, gpu=True),
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
