"""Lookups for the paper's tables and for tuning, which read several runs at once."""

from functools import cache
from typing import Any

from lexsubcon.benchmark.experiments import designs
from lexsubcon.benchmark.experiments.designs import BASELINE, FULL, Design
from lexsubcon.config import Config
from lexsubcon.workflow.planning.runs import Made, Run

GAP_TABLES = ("gap", "gap_ablation")
COMPARISONS = ("main", "ablation", "strategies", *GAP_TABLES)
SCOPE_KEYS = ("split", "limit")  # they say what is scored, so a tuned config leaves them open


@cache
def design(run: Run) -> Design:
    config = run.config
    match run.details["comparison"]:
        case "main":
            return designs.seeds(config).with_baseline(config)
        case "strategies":
            return designs.strategies(config)
        case "gap":
            return designs.ablation(config).with_baseline(config)
    return designs.ablation(config)


def ranks_given_candidates(run: Run) -> bool:
    return run.details["comparison"] in GAP_TABLES


def system_configs(run: Run) -> list[tuple[str, Config]]:
    return [(name, config.portable) for name, config in design(run).systems.items()]


def system_tables(run: Run) -> dict[str, Any]:
    """A system that agrees with the main run gets its keys, and so its cached tables."""
    task = run.for_gap() if ranks_given_candidates(run) else run.with_gold()
    systems = {name: task.with_config(each) for name, each in design(run).systems.items()}
    return {
        name: {
            "instances": system.made_by("instances"),
            "candidates": system.made_by("candidates"),
            "features": {each: system.feature(each) for each in system.config.features},
            "ranker": system.ranker_file,
            "adapters": system.adapter_files,
        }
        for name, system in systems.items()
    }


def costed_rules(run: Run) -> dict[str, list[Made]]:
    """The rules that each row of the table of costs adds up."""
    config, computed = run.config, run.config.computed()
    rows = {name: [run.made_by(name)] for name in config.declared_features() if name in computed}
    if run.takes_one_pass_proposals:
        rows["one_pass"].append(run.made_by("one_pass_pool"))
    finding = [run.made_by("pool"), run.made_by("candidates")]
    if "proposal" in rows:  # its model runs in the rule `pool`
        rows["proposal"] += finding
    else:
        rows = {"finding candidates": finding, **rows}
    rows[FULL] = [each for row in rows.values() for each in row]
    if "sentence" in rows:
        training = run.for_encoder()
        translating = training.for_back_translation().made_by("back_translation")
        rows["training the encoder"] = [translating, *map(training.made_by, ("pairs", "finetune"))]
    if config.experiments.baseline:
        theirs = run.with_config(designs.baseline(config))
        rows[BASELINE] = list(map(theirs.made_by, ("pool", "candidates", "proposal", "validation")))
    return rows


def costed_models(run: Run) -> dict[str, list[Made]]:
    return {
        name: [Made(each.rule, each.run, its_models=True) for each in row]
        for name, row in costed_rules(run).items()
    }


def out_of_fold(run: Run) -> list[str]:
    """The listed features that were trained on the very split that is tuned on."""
    trained = {"learned": run.ranker_saw_it, "sentence": run.encoder_dataset == run.name}
    return [name for name, here in trained.items() if here and name in run.config.features]


def tuning_features(run: Run) -> dict[str, Made | list[Made]]:
    tuning = run.for_tuning()
    features: dict[str, Made | list[Made]] = {n: tuning.feature(n) for n in run.config.features}
    if "sentence" in out_of_fold(run):
        folds = range(run.config.experiments.folds)
        features["sentence"] = [tuning.in_fold(fold).made_by("sentence") for fold in folds]
    return features


def untuned_config(run: Run) -> dict[str, Any]:
    return {key: each for key, each in run.config.beyond_preset().items() if key not in SCOPE_KEYS}
