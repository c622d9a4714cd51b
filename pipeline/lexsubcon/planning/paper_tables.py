"""The targets in results/NAME/tables/: the paper's tables, for any dataset."""

from typing import Any

from lexsubcon.config import EXECUTION_KEYS, Config
from lexsubcon.experiments import designs
from lexsubcon.experiments.designs import BASELINE, FULL, Design
from lexsubcon.experiments.published import published
from lexsubcon.planning.flow import Flow
from lexsubcon.planning.plan import GAP_FILES, METRICS_FILES, Plan
from lexsubcon.planning.step import Step

TABLES_FOLDER = "tables"
GENERATIVE_TABLES = ("main", "ablation", "strategies")
GAP_TABLES = ("gap", "gap_ablation")
COSTS_TABLE = "costs"


def table_files(table: str) -> tuple[str, ...]:
    return tuple(f"{TABLES_FOLDER}/{table}.{suffix}" for suffix in ("json", "md", "tex"))


def plan_tables(plan: Plan) -> None:
    config = plan.config
    ablation = designs.ablation(config)
    tables = {
        "main": designs.seeds(config).with_baseline(config),
        "ablation": ablation,
        "strategies": designs.strategies(config),
        "gap": ablation.with_baseline(config),
        "gap_ablation": ablation,
    }
    for name, dataset in plan.datasets.items():
        _plan_costs(plan, name)
        for table, design in tables.items():
            first = str(plan.results / name / table_files(table)[0])
            if not dataset.has_gold:
                plan.refusals[first] = f"{name} has no gold answers to score against"
            elif dataset.is_swords and table in GAP_TABLES:
                plan.refusals[first] = "SWORDS has no GAP: ask for its table main or ablation"
            else:
                _plan_comparison(plan, name, table, design)


def _plan_comparison(plan: Plan, name: str, table: str, design: Design) -> None:
    given = table in GAP_TABLES
    scope = _scope(plan, name, (GAP_FILES if given else METRICS_FILES)[0])
    inputs: dict[str, Step] = {}
    systems = []
    for system, config in design.systems.items():
        known = _scoring(plan, name, config, given)
        inputs |= {f"{system}/{t}": known[t] for t in ("instances", "candidates", *config.features)}
        systems.append({"name": system, "config": config.model_dump(exclude=EXECUTION_KEYS)})
    settings = {
        **scope,
        "table": table,
        "systems": systems,
        "averaged": design.averaged,
        "notes": design.notes,
        "published": published("paper", name, scope["split"]),
    }
    wide = any(config.pool.mode == "wide" for config in design.systems.values())
    plan.steps.add(
        "paper_table",
        settings,
        inputs,
        folder=plan.results / name,
        outputs=table_files(table),
        ranker=plan.config.ranker_file if wide else None,
    )


def _plan_costs(plan: Plan, name: str) -> None:
    config, scope = plan.config, _scope(plan, name, METRICS_FILES[0])
    known = _scoring(plan, name, config)
    computed = config.computed()
    rows = {each: [known[each]] for each in config.declared_features() if each in computed}
    finding = [known["pool"], known["candidates"]]
    if "proposal" in rows:  # its model runs in the pool stage
        rows["proposal"] += finding
    else:
        rows = {"finding candidates": finding, **rows}
    rows[FULL] = [step for steps in rows.values() for step in steps]
    if "sentence" in rows:
        encoder = known["finetuned_encoder"]
        pairs = encoder.inputs["pairs"]
        rows["training the encoder"] = [pairs.inputs["back_translation"], pairs, encoder]
    if config.experiments.baseline:
        theirs = _scoring(plan, name, designs.baseline(config))
        rows[BASELINE] = [theirs[t] for t in ("pool", "candidates", "proposal", "validation")]
    inputs = {"instances": known["instances"]}
    for row, steps in rows.items():
        for step in steps:
            inputs[f"{row}/stage/{step.name}"] = step
            inputs |= {f"{row}/model/{role}": pins for role, pins in step.models.items()}
    settings = {
        **{key: scope[key] for key in ("dataset", "split")},
        **config.model_dump(include={"preset", "limit"}),
        "rows": list(rows),
        "published": published("costs", name, scope["split"]),
    }
    folder, outputs = plan.results / name, table_files(COSTS_TABLE)
    plan.steps.add("costs_table", settings, inputs, folder=folder, outputs=outputs)


def _scoring(plan: Plan, name: str, config: Config, given: bool = False) -> dict[str, Step]:
    """Steps that agree with the main run's get its keys, and so its cached tables."""
    flow = Flow(config, plan.datasets, plan.steps)
    choose = flow.ranking_instances if given else flow.generative_instances
    instances, size = choose(name, plan.datasets[name].split_name(config.split))
    return flow.scoring(instances, size, plan.encoder_dataset(name))


def _scope(plan: Plan, name: str, result: str) -> dict[str, Any]:
    """What the task's own metrics are scored on."""
    return {
        key: each for key, each in plan.target(name, result).settings.items() if key != "config"
    }
