"""The models and tables behind the default preset's LS07 metrics, for use in one process."""

from pathlib import Path

from lexsubcon.config import Config
from lexsubcon.lexicon.wordnet import WordNet
from lexsubcon.models.device import select_precision
from lexsubcon.models.hub import find_model
from lexsubcon.models.pins import read_pins
from lexsubcon.models.toolkit import Toolkit
from workflow_graph import planned

TARGET = "results/ls07/metrics.json"


def load_toolkit(config: Config) -> Toolkit:
    """A new toolkit on the CPU, with empty caches."""
    steps = planned("metrics", "ls07")
    names = ("wordnet", "word_table", "gloss_table")
    files = {step.rule: Path(step.paths()[0]) for step in steps if step.rule in names}
    if not all(path.exists() for path in files.values()):
        raise SystemExit(f"make {TARGET} first")
    pin_files = {
        Path(step.paths()[0])
        for step in steps
        if step.rule == "finetune" or step.wildcards.get("kind") == "models"
    }
    pins = {role: pin for path in pin_files for role, pin in read_pins(path).items()}
    for role in {"entailment", "trained_proposal"} & set(config.features):  # `large` has its own
        pins[role] = find_model(getattr(config.models, role))
    files |= {f"adapters/{name}": path for name, path in config.adapter_files().items()}
    if config.pool.mode != "wide":
        del files["gloss_table"]  # the paper presets have none
    return Toolkit(
        {role: pin.folder() for role, pin in pins.items()},
        "cpu",
        lambda: WordNet(files["wordnet"]),
        select_precision(config.precision, "cpu"),
        {**files, "ranker": config.ranker_file},
    )
