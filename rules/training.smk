rule back_translation:
    """Translate the training sentences there and back."""
    input:
        planned_inputs(shard_file("back_translation")),
    output:
        shard_file("back_translation"),
    params:
        job=job_description,
    log:
        f"{CACHE}/back_translation/{{key}}/{{shard}}.log",
    benchmark:
        f"{CACHE}/back_translation/{{key}}/{{shard}}.benchmark.tsv"
    threads: MODEL_THREADS
    resources:
        gpu=1,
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
        job=job_description,
    log:
        f"{CACHE}/pairs/{{key}}/{{shard}}.log",
    benchmark:
        f"{CACHE}/pairs/{{key}}/{{shard}}.benchmark.tsv"
    threads: MODEL_THREADS
    resources:
        gpu=1,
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
        job=job_description,
    log:
        f"{CACHE}/finetune/{{key}}/1-of-1.log",
    benchmark:
        f"{CACHE}/finetune/{{key}}/1-of-1.benchmark.tsv"
    threads: MODEL_THREADS
    resources:
        gpu=1,
    conda:
        ENVIRONMENT
    shell:
        RUN_STAGE
