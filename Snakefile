# docs/architecture.md explains how to read a rule, and docs/extending.md how to change one.
from snakemake.utils import min_version

min_version("9.27")


include: "rules/common.smk"
include: "rules/fetch.smk"
include: "rules/datasets.smk"
include: "rules/tables.smk"
include: "rules/candidates.smk"
include: "rules/features.smk"
include: "rules/training.smk"
include: "rules/ranker.smk"
include: "rules/adapters.smk"
include: "rules/outside.smk"
include: "rules/results.smk"
include: "rules/own_tables.smk"
include: "rules/tsar.smk"
include: "rules/augment.smk"
include: "rules/paper_tables.smk"
include: "rules/costs.smk"
include: "rules/tuning.smk"
include: "rules/similarity_measures.smk"
include: "rules/similarity_scores.smk"
include: "rules/reports.smk"


# The cache keys come from the rules above, so any new file of rules goes before this line.
BINDING.read(rules)


onstart:
    BINDING.check()
    NARRATOR.open()


onsuccess:
    NARRATOR.close(log)


rule all:
    default_target: True
    input:
        f"{RESULTS}/sample/metrics.json",
        f"{RESULTS}/sample/similarity/metrics.json",
