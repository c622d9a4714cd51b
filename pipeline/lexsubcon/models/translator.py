"""Machine translation by MarianMT (OPUS-MT), or by prompting a T5 model."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from transformers import AutoModelForSeq2SeqLM, MarianMTModel

from lexsubcon.models.batching import TOKENS_PER_BATCH, Batcher
from lexsubcon.models.loading import load_model, load_tokenizer

LANGUAGE_NAMES = {"en": "English", "fr": "French", "es": "Spanish"}
MAX_SOURCE_TOKENS = 200


class Translator:
    def __init__(self, folder: Path, device: str) -> None:
        self._device = device
        self._tokenizer = load_tokenizer(folder, split_special_tokens=False)
        self._model = load_model(AutoModelForSeq2SeqLM, folder, device)
        beams = self._model.generation_config.num_beams or 1
        self._batcher = Batcher(TOKENS_PER_BATCH[device] // beams)

    def prompt(self, sentence: str, source: str, target: str) -> str:
        if not isinstance(self._model, MarianMTModel):
            return f"translate {LANGUAGE_NAMES[source]} to {LANGUAGE_NAMES[target]}: {sentence}"
        # Only a model with several target languages, like en-ROMANCE, has and needs the code.
        code = f">>{target}<<"
        return (
            f"{code} {sentence}" if code in self._tokenizer.supported_language_codes else sentence
        )

    @torch.inference_mode()
    def translate(self, sentences: Sequence[str], source: str, target: str) -> list[str | None]:
        """Each sentence's translation, or None where it or its source passes the length cap."""
        encoded = [
            self._tokenizer(self.prompt(sentence, source, target), verbose=False)["input_ids"]
            for sentence in sentences
        ]
        usable = [ids for ids in encoded if len(ids) <= MAX_SOURCE_TOKENS]
        translated = iter(
            self._batcher.map(
                list(map(len, usable)), lambda batch: self._generate([usable[i] for i in batch])
            )
        )
        return [next(translated) if len(ids) <= MAX_SOURCE_TOKENS else None for ids in encoded]

    def _generate(self, rows: list[list[int]]) -> Iterator[str | None]:
        caps = [2 * len(ids) + 4 for ids in rows]
        inputs = self._tokenizer.pad({"input_ids": rows}, return_tensors="pt").to(self._device)
        # Past the longest cap, since Marian forces an end token into the last place.
        outputs = self._model.generate(**inputs, max_length=max(caps) + 1, do_sample=False)
        for cap, ids in zip(caps, outputs.tolist(), strict=True):
            ended = self._tokenizer.eos_token_id in ids[1:cap]
            yield self._tokenizer.decode(ids, skip_special_tokens=True) if ended else None
