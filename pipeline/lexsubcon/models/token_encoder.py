"""Each token's states in a whole sentence, in the toolkit's precision."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from torch import Tensor
from transformers import AutoModel

from lexsubcon.core.errors import LexSubConError
from lexsubcon.models.batching import Batcher
from lexsubcon.models.int8 import ARCHITECTURES, TOKENS_AT_ONCE, can_run
from lexsubcon.models.loading import load_model, load_tokenizer
from lexsubcon.models.runners import make_runner
from lexsubcon.models.sequences import TokenSequence
from lexsubcon.models.wordpieces import Encoding


class TokenEncoder:
    def __init__(self, folder: Path, device: str, precision: str, skip_layers: int = 0) -> None:
        """The model's last `skip_layers` layers are cut off."""
        model = load_model(AutoModel, folder, device, unused=("pooler.",))
        depth = model.config.num_hidden_layers
        if skip_layers >= depth or not can_run(model.config):
            raise LexSubConError(
                f"validation.skip_layers is {skip_layers}, which needs a deeper model of one of "
                f"the kinds {', '.join(ARCHITECTURES)}; this is {model.config.model_type} with "
                f"{depth} layers"
            )
        del model.encoder.layer[depth - skip_layers :]
        self._runner = make_runner(model, load_tokenizer(folder), precision, side_by_side=True)

    def states(self, encodings: Sequence[Encoding], layers: int) -> Iterator[tuple[int, Tensor]]:
        """Yield, in any order: an index, and each token's last `layers` states, end to end."""

        def run(batch: list[int]) -> Iterator[Tensor]:
            sequences = [TokenSequence(encodings[index].ids, slice(None)) for index in batch]
            for states in self._runner.run(sequences):
                yield torch.cat(list(torch.from_numpy(states[-layers:])), dim=-1)

        return Batcher(TOKENS_AT_ONCE).each([len(each.ids) for each in encodings], run)
