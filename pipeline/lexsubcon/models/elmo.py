"""ELMo (Peters et al. 2018), from its published options.json and weights.hdf5.

Every sentence starts from a zero state. AllenNLP carries one over from the batch before.
"""

import json
from collections.abc import Sequence
from pathlib import Path

import h5py
import torch
from torch import Tensor
from torch.nn.functional import conv1d
from torch.nn.utils.rnn import pad_sequence

from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.vectors import Floats, as_array
from lexsubcon.models.batching import TOKENS_PER_BATCH, Batcher

SENTENCE_START, SENTENCE_END, WORD_START, WORD_END, PADDING = range(256, 261)
ACTIVATIONS = {"relu": torch.relu, "tanh": torch.tanh}
FORWARD, BACKWARD = 0, 1


class Elmo:
    def __init__(self, options: Path, weights: Path, device: str) -> None:
        self._batcher = Batcher(TOKENS_PER_BATCH[device])
        self._weights = _read_weights(weights, device)
        try:
            settings = json.loads(options.read_bytes())
            self._cnn, self._lstm = settings["char_cnn"], settings["lstm"]
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise LexSubConError(f"{options} is not ELMo's options.json: {error!r}") from error
        try:
            self.layers([["a"]])
        except (KeyError, TypeError, RuntimeError) as error:
            raise LexSubConError(f"{weights} does not fit {options}: {error!r}") from error

    @torch.inference_mode()
    def layers(self, sentences: Sequence[Sequence[str]]) -> list[Floats]:
        """For each sentence's tokens: [layer, token, width]. Layer 0 ignores the context."""
        return self._batcher.map(
            list(map(len, sentences)), lambda batch: self._layers([sentences[i] for i in batch])
        )

    def _layers(self, sentences: Sequence[Sequence[str]]) -> list[Floats]:
        tokens = [self._embed(sentence) for sentence in sentences]
        ahead = self._stack(tokens, FORWARD)
        behind = self._stack([each.flip(0) for each in tokens], BACKWARD)
        return [
            as_array(torch.cat([forward, backward.flip(1)], dim=2)[:, 1:-1])
            for forward, backward in zip(ahead, behind, strict=True)
        ]

    def _embed(self, sentence: Sequence[str]) -> Tensor:
        weights, length = self._weights, self._cnn["max_characters_per_token"]
        spelt = [[SENTENCE_START], *(word.encode() for word in sentence), [SENTENCE_END]]
        ids = [[WORD_START, *word[: length - 2], WORD_END, *[PADDING] * length] for word in spelt]
        characters = weights["char_embed"][torch.tensor([row[:length] for row in ids])].mT
        found = [
            conv1d(characters, weights[f"CNN/W_cnn_{i}"][0].permute(2, 1, 0)).amax(2)
            + weights[f"CNN/b_cnn_{i}"]
            for i in range(len(self._cnn["filters"]))
        ]
        x = ACTIVATIONS[self._cnn["activation"]](torch.cat(found, dim=1))
        for number in range(self._cnn["n_highway"]):
            gate = self._linear(x, f"CNN_high_{number}", "carry").sigmoid()
            x = gate * self._linear(x, f"CNN_high_{number}", "transform").relu() + (1 - gate) * x
        return self._linear(x, "CNN_proj", "proj")

    def _linear(self, x: Tensor, group: str, name: str) -> Tensor:
        return x @ self._weights[f"{group}/W_{name}"] + self._weights[f"{group}/b_{name}"]

    def _stack(self, sentences: list[Tensor], direction: int) -> list[Tensor]:
        layers = [pad_sequence(sentences)]  # the padding comes last, so no token sees it
        for depth in range(self._lstm["n_layers"]):
            output = self._run_lstm(layers[-1], f"RNN_{direction}/RNN/MultiRNNCell/Cell{depth}")
            skips = depth > 0 and self._lstm["use_skip_connections"]
            layers.append(output + layers[-1] if skips else output)
        stacked = torch.stack(layers)
        return [stacked[:, : len(each), row] for row, each in enumerate(sentences)]

    def _run_lstm(self, steps: Tensor, name: str) -> Tensor:
        matrix, bias, projection = (
            self._weights[f"{name}/LSTMCell/{part}"] for part in ("W_0", "B", "W_P_0")
        )
        cell_clip, output_clip = self._lstm["cell_clip"], self._lstm["proj_clip"]
        cell = steps.new_zeros(steps.shape[1], self._lstm["dim"])
        outputs = [steps.new_zeros(steps.shape[1], self._lstm["projection_dim"])]
        for x in steps:
            admit, new, keep, show = (torch.cat([x, outputs[-1]], 1) @ matrix + bias).chunk(4, 1)
            cell = (keep + 1).sigmoid() * cell + admit.sigmoid() * new.tanh()
            cell = cell.clamp(-cell_clip, cell_clip)
            output = (show.sigmoid() * cell.tanh()) @ projection
            outputs.append(output.clamp(-output_clip, output_clip))
        return torch.stack(outputs[1:])


def _read_weights(path: Path, device: str) -> dict[str, Tensor]:
    weights: dict[str, Tensor] = {}

    def keep(name: str, item: object) -> None:
        if isinstance(item, h5py.Dataset):
            weights[name] = torch.tensor(item[()], dtype=torch.float32, device=device)

    try:
        with h5py.File(path, "r") as file:
            file.visititems(keep)
    except (OSError, TypeError, ValueError, RuntimeError) as error:
        raise LexSubConError(f"{path} is not ELMo's weights.hdf5, or is cut short") from error
    return weights
