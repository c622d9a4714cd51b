"""Writes all that it takes to run a model in int8, once for each model and adapter."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification

from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.vectors import as_array
from lexsubcon.io.prepared import write_arrays
from lexsubcon.models.floating import load_encoder, prediction_head
from lexsubcon.models.int8 import architectures, graphs
from lexsubcon.models.int8.kinds import ARCHITECTURES, can_run
from lexsubcon.models.loading import load_model, load_sentence_transformer, load_tokenizer
from lexsubcon.models.sequences import Collator, max_tokens
from lexsubcon.models.wordpieces import whole_words

PROBE = "After a long search, they bought an old boat on the lake. She said it was quite good!"
SPECIAL_TOKENS = ("cls_token_id", "sep_token_id", "mask_token_id", "unk_token_id")


def encoder(draft: Path, folder: Path, adapter: Path | None, skip_layers: int) -> None:
    model, head = load_encoder(folder, "cpu", False, adapter, skip_layers)
    _write_encoder(draft, model, load_tokenizer(folder), head, every_layer=True)


def masked_lm(draft: Path, folder: Path, adapter: Path | None, skip_layers: int) -> None:
    model, head = load_encoder(folder, "cpu", True, adapter, skip_layers)
    tokenizer = load_tokenizer(folder)
    outliers = _write_encoder(draft, model, tokenizer, head)
    architectures.write_decoder(draft / "decoder.onnx", prediction_head(model), outliers)
    (draft / "words.json").write_text(json.dumps(whole_words(tokenizer)), encoding="utf-8")


def sentence_encoder(draft: Path, folder: Path, *_: object) -> None:
    model = load_sentence_transformer(folder, "cpu")
    steps = [getattr(module, "pooling_mode", type(module).__name__) for module in model]
    if steps[1:] not in (["mean"], ["mean", "Normalize"]) or model.default_prompt_name:
        raise LexSubConError(
            f"int8 is for sentence encoders that only average their tokens, unlike the one in "
            f"{folder}: set the config key 'precision' to full"
        )
    _write_encoder(draft, model.transformers_model, model.tokenizer, {}, model.max_seq_length)


def classifier(draft: Path, folder: Path, *_: object) -> None:
    model = load_model(AutoModelForSequenceClassification, folder, "cpu")
    tokenizer, inside = load_tokenizer(folder), set(model.base_model.encoder.modules())
    # In each of these architectures the head is two linear layers, with tanh between them.
    inner, outer = (
        m for m in model.modules() if isinstance(m, torch.nn.Linear) and m not in inside
    )
    tensors = {"inner": inner.weight, "inner_bias": inner.bias}
    tensors |= {"outer": outer.weight, "outer_bias": outer.bias}
    head = {name: as_array(each) for name, each in tensors.items()}
    longest = min(max_tokens(model), tokenizer.model_max_length)
    _write_encoder(draft, model, tokenizer, head, longest)


KINDS: Mapping[str, Callable[[Path, Path, Path | None, int], None]] = {
    each.__name__: each for each in (encoder, masked_lm, sentence_encoder, classifier)
}


def _write_encoder(
    draft: Path,
    model: Any,
    tokenizer: Any,
    head: Mapping[str, Any],
    longest: int | None = None,
    every_layer: bool = False,
) -> graphs.Outliers:
    base = model.base_model
    if not can_run(base.config.to_dict()):
        raise LexSubConError(
            f"int8 is for {', '.join(ARCHITECTURES)} models with GELU, which "
            f"{base.config.name_or_path} is not: set the config key 'precision' to full"
        )
    outliers = graphs.find_outliers(model, tokenizer(PROBE)["input_ids"])
    architectures.write_encoder(draft / "model.onnx", base, outliers, every_layer)
    collator, embeddings = Collator.of(base), base.embeddings
    places = getattr(embeddings, "position_embeddings", None)
    segments = getattr(embeddings, "token_type_embeddings", None)
    arrays = {
        "words": collator.words.astype(np.float16),  # far finer than int8, at half the size
        "positions": places and as_array(places.weight),
        "segments": segments and as_array(segments.weight),
        "offset_bias": collator.offset_bias,
    }
    write_arrays(draft, {name: each for name, each in arrays.items() if each is not None})
    write_arrays(draft / "head", head)
    layout = {"first_position": collator.first_position, "last_segment": collator.last_segment}
    _write_facts(draft, model, tokenizer, longest, layout=layout)
    return outliers


def _write_facts(draft: Path, model: Any, tokenizer: Any, longest: int | None, **more: Any) -> None:
    """With the tokenizer, which cuts every text to the `longest`, if there is one."""
    if backend := getattr(tokenizer, "backend_tokenizer", None):
        backend.no_padding()
        backend.enable_truncation(longest) if longest else backend.no_truncation()
        backend.save(str(draft / "tokenizer.json"), pretty=False)
    facts = {
        "heads": model.config.num_attention_heads,
        "max_tokens": max_tokens(model),
        "longest": longest,
        "labels": {name.lower(): number for number, name in model.config.id2label.items()},
        "special_tokens": {name: getattr(tokenizer, name) for name in SPECIAL_TOKENS},
        "tokenizer_outputs": tokenizer.model_input_names,
    }
    (draft / "facts.json").write_text(json.dumps(facts | more), encoding="utf-8")
