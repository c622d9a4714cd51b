"""A prepared encoder, with what the models read beside its states."""

from functools import cached_property
from pathlib import Path

from lexsubcon.core.vectors import Floats
from lexsubcon.io.prepared import map_arrays
from lexsubcon.models.int8.prepared_model import PreparedModel
from lexsubcon.models.int8.runner import Runner
from lexsubcon.models.int8.session import Session

# An encoder may return every layer, which takes 100 kB a token in a large model.
TOKENS_AT_ONCE = 6144


class Int8Encoder(Runner):
    def __init__(self, model: PreparedModel) -> None:
        super().__init__(model)
        self.tokenizer, self.max_tokens = model.tokenizer, int(model.facts["max_tokens"])
        self.embeddings, self.head = model.arrays["words"], map_arrays(model.folder / "head")
        self.prepared: Path | None = model.folder
        self._decode = Session(model.folder / "decoder.onnx")

    @cached_property
    def vocabulary(self) -> dict[str, int]:
        return dict(self._model.read("words"))

    def decode(self, states: Floats) -> Floats:
        return self._decode.opened()(states=states)
