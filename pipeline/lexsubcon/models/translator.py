"""Machine translation by MarianMT (OPUS-MT), or by prompting a T5 model."""

from collections.abc import Sequence
from pathlib import Path

import torch
from transformers import AutoModelForSeq2SeqLM, MarianMTModel

from lexsubcon.models.batching import TOKENS_PER_BATCH, by_length
from lexsubcon.models.loading import load_model, load_tokenizer

LANGUAGE_NAMES = {"en": "English", "fr": "French", "es": "Spanish"}
MAX_SOURCE_TOKENS = 200


class Translator:
    def __init__(self, folder: Path, device: str) -> None:
        self._device = device
        self._tokenizer = load_tokenizer(folder)
        self._model = load_model(AutoModelForSeq2SeqLM, folder, device)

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
        usable = [index for index, ids in enumerate(encoded) if len(ids) <= MAX_SOURCE_TOKENS]
        beams = self._model.generation_config.num_beams or 1
        translations: list[str | None] = [None] * len(sentences)
        lengths = [len(encoded[index]) for index in usable]
        for places in by_length(lengths, TOKENS_PER_BATCH[self._device] // beams):
            batch = [usable[place] for place in places]
            caps = [2 * len(encoded[index]) + 4 for index in batch]
            rows = {"input_ids": [encoded[index] for index in batch]}
            inputs = self._tokenizer.pad(rows, return_tensors="pt").to(self._device)
            # Past the longest cap, since Marian forces an end token into the last place.
            outputs = self._model.generate(**inputs, max_length=max(caps) + 1, do_sample=False)
            for index, cap, ids in zip(batch, caps, outputs.tolist(), strict=True):
                if self._tokenizer.eos_token_id in ids[1:cap]:
                    translations[index] = self._tokenizer.decode(ids, skip_special_tokens=True)
        return translations
