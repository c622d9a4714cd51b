from snakemake.utils import min_version

min_version("9.27")


include: "rules/common.smk"
include: "rules/fetch.smk"
include: "rules/tables.smk"
include: "rules/candidates.smk"
include: "rules/training.smk"
include: "rules/features.smk"
include: "rules/ranker.smk"
include: "rules/results.smk"
include: "rules/own_tables.smk"
include: "rules/augment.smk"
include: "rules/experiments.smk"
include: "rules/similarity.smk"


onstart:
    prepare_run()


rule all:
    default_target: True
    input:
        f"{RESULTS}/sample/metrics.json",
        f"{RESULTS}/sample/similarity/metrics.json",
