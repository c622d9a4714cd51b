"""The target results/NAME/report.html."""

from lexsubcon.experiments.published import published
from lexsubcon.files import sha256
from lexsubcon.locations import RESOURCES
from lexsubcon.planning.paper_tables import table_files
from lexsubcon.planning.plan import METRICS_FILES, Plan

REPORT_FILE = "report.html"


def asset_checksums() -> dict[str, str]:
    """The code hash follows Python only."""
    return {path.name: sha256(path) for path in (RESOURCES / "report").glob("*.*")}


def plan_reports(plan: Plan) -> None:
    assets = asset_checksums()
    for name, dataset in plan.datasets.items():
        metrics = plan.target(name, METRICS_FILES[0])
        inputs = {"metrics": metrics, **{t: metrics.inputs[t] for t in ("instances", "rank")}}
        if dataset.has_gold:
            inputs["ablation"] = plan.target(name, table_files("ablation")[0])
        settings = {
            "assets": assets,
            "swords": metrics.settings["swords"],
            "published": published("systems", name, metrics.settings["split"]),
            "config": plan.config.beyond_preset(),
            "results_dir": str(plan.results),
        }
        folder = plan.results / name
        plan.steps.add("report", settings, inputs, folder=folder, outputs=(REPORT_FILE,))
