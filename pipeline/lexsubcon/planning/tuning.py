"""The target results/NAME/tuned.yaml. What was trained on the split is scored out of fold."""

from lexsubcon.errors import LexSubConError
from lexsubcon.learning.ranker_file import RankerFile
from lexsubcon.planning.plan import Plan
from lexsubcon.planning.step import Step

TUNING_FILES = ("tuned.yaml", "tuning.json")
SCOPE_KEYS = ("split", "limit")  # they say what is scored, so a tuned config leaves them open


def plan_tuning(plan: Plan) -> None:
    ranker_data = _ranker_dataset(plan)
    for name, dataset in plan.datasets.items():
        if dataset.training_split and dataset.has_gold:
            _plan(plan, name, dataset.training_split, ranker_data == name)
        else:
            reason = f"{name} has no training split with gold answers: tune on ls07 or coinco"
            plan.refusals[str(plan.results / name / TUNING_FILES[0])] = reason


def _plan(plan: Plan, name: str, split: str, ranker_saw_it: bool) -> None:
    config, flow = plan.config, plan.flow
    instances, size = flow.generative_instances(name, split, training=True)
    known = flow.scoring(instances, size, plan.encoder_dataset(name))
    out_of_fold = []
    if ranker_saw_it:
        read = {table: known[table] for table in ("instances", "candidates", "validation")}
        known["learned"] = plan.steps.add("learned_out_of_fold", {}, read)
        known["entailment"] = flow.feature("entailment", known, known["pool"].shards)
        out_of_fold += ["learned"] * ("learned" in config.features)
    inputs = {table: known[table] for table in ("instances", "candidates", *config.features)}
    if "sentence" in inputs and plan.encoder_dataset(name) == name:
        del inputs["sentence"]
        folds = range(config.experiments.folds)
        inputs |= {f"sentence/{fold}": _held_out_sentence(plan, known, fold) for fold in folds}
        out_of_fold.append("sentence")
    settings = {
        **config.model_dump(include={"features", "weights", "standardise"}),
        "dataset": name,
        "split": split,
        "folds": config.experiments.folds,
        "out_of_fold": out_of_fold,
        "config": {k: v for k, v in config.beyond_preset().items() if k not in SCOPE_KEYS},
    }
    plan.steps.add("tune", settings, inputs, folder=plan.results / name, outputs=TUNING_FILES)


def _held_out_sentence(plan: Plan, known: dict[str, Step], fold: int) -> Step:
    """One fold's sentence scores, by an encoder that is fine-tuned on the other folds."""
    pairs = known["finetuned_encoder"].inputs["pairs"]

    def part(rows: Step, inside: bool) -> Step:
        settings = {"fold": fold, "folds": plan.config.experiments.folds, "inside": inside}
        inputs = {"rows": rows, "instances": pairs.inputs["instances"]}
        return plan.steps.add("fold", settings, inputs)

    own = {
        "finetuned_encoder": plan.flow.encoder(part(pairs, inside=False)),
        "instances": part(known["instances"], inside=True),
    }
    return plan.flow.feature("sentence", known | own, shards=1)


def _ranker_dataset(plan: Plan) -> str | None:
    if not plan.config.learns:
        return None
    try:
        return str(RankerFile.read(plan.config.ranker_file).trained_on["dataset"])
    except LexSubConError:  # it may be the very target; else the check before a run names the fault
        return None
