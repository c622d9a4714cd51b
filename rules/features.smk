# One rule for each feature in lexsubcon.features.registry, under the feature's name.
for feature_name, feature in PLAN.config.declared_features().items():

    rule:
        name:
            feature_name
        input:
            planned_inputs(shard_file(feature_name)),
        output:
            shard_file(feature_name),
        params:
            command=command,
        log:
            shard_file(feature_name, ".log"),
        benchmark:
            shard_file(feature_name, ".benchmark.tsv")
        threads: gpu_threads if feature.models else 1
        resources:
            **(MODEL_JOB if feature.models else SMALL_JOB),
        conda:
            ENVIRONMENT
        shell:
            RUN_STAGE
