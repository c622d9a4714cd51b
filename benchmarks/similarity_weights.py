"""Ships the default's lines, as fitted to all of CoSimLex by a run with the default config.

python benchmarks/similarity_weights.py results/cosimlex/metrics.json
"""

import sys
from pathlib import Path

from lexsubcon.config import load_config
from lexsubcon.config.similarity_methods import DEFAULT, DEFAULT_ENCODERS
from lexsubcon.io.files import read_json, write_json
from lexsubcon.similarity.data_files import WEIGHTS_FILE


def main(metrics_file: Path) -> None:
    result = read_json(metrics_file)
    encoders = load_config({}).similarity.encoders.model_dump(include=set(DEFAULT_ENCODERS))
    names = sorted({name for each in encoders.values() for name in each.values()})
    shipped = {
        "fitted_to": {"dataset": result["dataset"], "pairs": result["instances"]},
        "precision": result["signature"]["precision"],
        "encoders": encoders,
        "revisions": {name: result["signature"]["models"][name]["revision"] for name in names},
        "lines": result["fitted"][DEFAULT],
    }
    write_json(WEIGHTS_FILE, shipped)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
