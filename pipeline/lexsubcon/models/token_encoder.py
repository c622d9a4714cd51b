"""Each token's states in a whole sentence, in the toolkit's precision."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from torch import Tensor

from lexsubcon.models.batching import Batcher
from lexsubcon.models.int8.encoder import TOKENS_AT_ONCE
from lexsubcon.models.runners import open_encoder
from lexsubcon.models.sequences import TokenSequence
from lexsubcon.models.wordpieces import Encoding


class TokenEncoder:
    def __init__(self, folder: Path, device: str, precision: str, skip_layers: int = 0) -> None:
        self._encoder = open_encoder(folder, device, precision, skip_layers=skip_layers)

    def states(self, encodings: Sequence[Encoding], layers: int) -> Iterator[tuple[int, Tensor]]:
        """Yield, in any order: an index, and each token's last `layers` states, end to end."""

        def run(batch: list[int]) -> Iterator[Tensor]:
            sequences = [TokenSequence(encodings[index].ids, slice(None)) for index in batch]
            for states in self._encoder.run(sequences):
                yield torch.cat(list(torch.from_numpy(states[-layers:])), dim=-1)

        return Batcher(TOKENS_AT_ONCE).each([len(each.ids) for each in encodings], run)
