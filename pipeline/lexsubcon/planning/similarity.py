"""The targets of word similarity: results/cosimlex/, and the sample's."""

from lexsubcon.datasets.manifest import SimilarityDataset, read_manifest
from lexsubcon.experiments.published import published
from lexsubcon.planning.pair_sources import Sources
from lexsubcon.planning.plan import Plan
from lexsubcon.planning.report import REPORT_FILE, asset_checksums
from lexsubcon.planning.step import Step
from lexsubcon.similarity.given_files import WHAT_TO_GET
from lexsubcon.similarity.methods import METHODS

SIMILARITY_FILES = ("metrics.json", "scores.parquet")


def plan_similarity(plan: Plan) -> None:
    for name, dataset in read_manifest().similarity.items():
        if refusal := _plan_dataset(plan, name, dataset):
            for file in (*SIMILARITY_FILES, REPORT_FILE):
                plan.refusals[str(plan.results / dataset.folder / file)] = refusal


def _plan_dataset(plan: Plan, name: str, dataset: SimilarityDataset) -> str | None:
    """Returns why it can't be run, if so."""
    config, folder = plan.config.similarity, plan.results / dataset.folder
    data = {code: each for code, each in dataset.languages.items() if code in config.languages}
    if not data:
        return f"{name} has none of the languages in the config key 'similarity.languages'"
    sources = Sources(plan, data)
    methods, unavailable = {}, {}
    for method in config.methods or dataset.methods or METHODS:
        reasons = {code: why for code in data if (why := _lacking(sources, method, code))}
        if reasons:
            unavailable[method] = reasons
        if languages := [code for code in data if code not in reasons]:
            methods[method] = _method(plan, sources, method, languages)
    if not methods:
        why = next(reason for reasons in unavailable.values() for reason in reasons.values())
        return f"none of the config key 'similarity.methods' can run: {why}"
    settings = {
        "dataset": name,
        "methods": list(methods),
        "unavailable": unavailable,
        "limit": plan.config.limit,
        "files": config.model_dump(include=set(WHAT_TO_GET)),
    }
    inputs = {"pairs": sources.pairs, **methods}
    metrics = plan.steps.add(
        "similarity_metrics", settings, inputs, folder=folder, outputs=SIMILARITY_FILES
    )
    shown = {
        "assets": asset_checksums(),
        "credit": dataset.credit,
        "published": published("similarity", name, "test"),
        "with_simlex": [method for method in methods if "simlex" in METHODS[method].sources],
    }
    plan.steps.add(
        "similarity_report", shown, {"metrics": metrics}, folder=folder, outputs=(REPORT_FILE,)
    )
    return None


def _lacking(sources: Sources, method: str, language: str) -> str:
    found = (sources.found[source][language] for source in METHODS[method].sources)
    return "; ".join(each for each in found if isinstance(each, str))


def _method(plan: Plan, sources: Sources, name: str, languages: list[str]) -> Step:
    method, inputs = METHODS[name], {"pairs": sources.pairs}
    for source in method.sources:
        steps = {sources.found[source][language]: language for language in languages}
        inputs |= {f"{source} {code}": s for s, code in steps.items() if isinstance(s, Step)}
    settings = {"method": name, "weights": dict(method.weights), "fitted": method.fitted}
    return plan.steps.add("similarity_method", settings, inputs)
