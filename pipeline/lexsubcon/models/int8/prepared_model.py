"""A model's prepared folder: its graphs, its mapped arrays and its tokenizer."""

import json
import logging
from pathlib import Path
from threading import Lock
from typing import Any

from lexsubcon.io.files import sha256
from lexsubcon.io.prepared import code_version, map_arrays, prepared
from lexsubcon.models.hub import is_snapshot, model_identity
from lexsubcon.models.int8.tokenizer import Tokenizer

MODELS = Path(__file__).parents[1]
WRITERS = (
    *("int8/architectures", "int8/graphs", "int8/preparing"),
    *("adapters", "floating", "sequences", "wordpieces"),
)

logger = logging.getLogger(__name__)
_one_at_a_time = Lock()  # it takes much memory, and threads can't import torch side by side


class PreparedModel:
    """`kind` names a function in `preparing`."""

    def __init__(
        self, kind: str, source: Path, adapter: Path | None = None, skip_layers: int = 0
    ) -> None:
        name = source.parents[1].name.rpartition("--")[2] if is_snapshot(source) else source.name

        def write(draft: Path) -> None:
            logger.info("preparing %s%s, once", name, " with its adapter" * bool(adapter))
            with _one_at_a_time:
                from lexsubcon.models.int8.preparing import KINDS  # loads torch

                KINDS[kind](draft, source, adapter, skip_layers)

        changes = [adapter and adapter.is_file() and sha256(adapter), skip_layers]
        code = code_version(*(MODELS / f"{module}.py" for module in WRITERS))
        identity = [kind, model_identity(source), changes, code]
        self.folder = prepared(name[:40], identity, write, source.resolve())
        self.facts = self.read("facts")
        self.arrays = map_arrays(self.folder)
        if (self.folder / "tokenizer.json").exists():
            self.tokenizer: Any = Tokenizer(self.folder / "tokenizer.json", self.facts)
        else:  # a few tokenizers are written in Python
            from lexsubcon.models.loading import load_tokenizer

            self.tokenizer = load_tokenizer(source)

    def read(self, name: str) -> Any:
        return json.loads((self.folder / f"{name}.json").read_bytes())
