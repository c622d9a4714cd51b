rule back_translation:
    """Translate the training sentences there and back."""
    input:
        planned_inputs(shard_file("back_translation")),
    output:
        shard_file("back_translation"),
    params:
        command=command,
    log:
        shard_file("back_translation", ".log"),
    benchmark:
        shard_file("back_translation", ".benchmark.tsv")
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
        planned_inputs(shard_file("pairs")),
    output:
        shard_file("pairs"),
    params:
        command=command,
    log:
        shard_file("pairs", ".log"),
    benchmark:
        shard_file("pairs", ".benchmark.tsv")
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
        planned_inputs(f"{CACHE}/finetune/{ENCODER_FILE}"),
    output:
        f"{CACHE}/finetune/{ENCODER_FILE}",
    params:
        command=command,
    log:
        f"{CACHE}/finetune/{{key}}/1-of-1.log",
    benchmark:
        f"{CACHE}/finetune/{{key}}/1-of-1.benchmark.tsv"
    threads: gpu_threads
    resources:
        **needs(mem_mb=12000, minutes=120, gpu=True),
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
