"""The CoInCo items that SWORDS test was drawn from, which nothing may be trained on."""

import gzip
import json
from pathlib import Path

from lexsubcon.datasets.download import fetch, local_copy
from lexsubcon.datasets.manifest import Overlap


def overlapping_ids(overlap: Overlap) -> set[str]:
    """From the list in LEXSUBCON_DATA if it is there, else from SWORDS itself."""
    if listed := local_copy(overlap.ids):
        return set(listed.read_text(encoding="ascii").split())
    return coinco_ids(fetch(overlap.swords))


def coinco_ids(swords_file: Path) -> set[str]:
    targets = json.loads(gzip.decompress(swords_file.read_bytes()))["targets"]
    return {name for target in targets.values() for name in target["extra"]["coinco_ids"]}
