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
            job=job_description,
        log:
            f"{CACHE}/{feature_name}/{{key}}/{{shard}}.log",
        benchmark:
            f"{CACHE}/{feature_name}/{{key}}/{{shard}}.benchmark.tsv"
        threads: MODEL_THREADS if feature.models else 1
        resources:
            **({"gpu": 1} if feature.models else {}),
        conda:
            ENVIRONMENT
        shell:
            RUN_STAGE
