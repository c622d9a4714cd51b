"""Fine-tunes the sentence encoder on sentence pairs, and measures it."""

import logging
import math
from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import polars as pl
import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.losses import CosineSimilarityLoss
from sentence_transformers.util import batch_to_device

from lexsubcon.models.adapters import merged_adapter
from lexsubcon.models.batching import Batcher
from lexsubcon.models.sentence_encoder import encode_batch
from lexsubcon.substitution.training.loop import Schedule, train

CHARACTERS_PER_BATCH = 6000
INSTANCES_MEASURED = 60  # evenly spread; all of them would take half as long as an epoch

logger = logging.getLogger(__name__)


def label_pairs(pairs: pl.DataFrame, labels: Mapping[str, float | None]) -> pl.DataFrame:
    """The training examples. Pairs of a kind whose label is None are left out."""
    label = pl.col("kind").replace_strict(labels, return_dtype=pl.Float32)
    if (rarest := labels.get("rarest_gold")) is not None:
        label = (label - (label - rarest) * (1 - pl.col("grade"))).cast(pl.Float32)
    return pairs.select("original", "substituted", label=label).drop_nulls()


def finetune(
    model: SentenceTransformer,
    examples: pl.DataFrame,
    schedule: Schedule,
    *,
    adapter_rank: int | None = None,
    bf16: bool = False,
    checkpoint: Path | None = None,
) -> list[str]:
    """Returns the precisions that it trained in."""
    originals, substituted, labels = (column.to_list() for column in examples)
    cosine_loss = CosineSimilarityLoss(model, torch.nn.MSELoss(reduction="sum"))

    def summed_loss(part: list[int]) -> torch.Tensor:
        texts = [side[index] for side in (originals, substituted) for index in part]
        vectors = model(batch_to_device(model.preprocess(texts), model.device))
        with torch.autocast(model.device.type, enabled=False):  # the cosines are all close to 1
            return cosine_loss.compute_loss_from_embeddings(
                list(vectors["sentence_embedding"].float().chunk(2)),
                torch.tensor([labels[index] for index in part], device=model.device),
            )

    encoded = model.tokenizer(substituted, truncation=True, max_length=model.max_seq_length)
    lengths = [2 * len(ids) for ids in encoded["input_ids"]]
    torch.manual_seed(schedule.seed)  # for the adapter's first weights
    with merged_adapter(model.transformers_model, adapter_rank) if adapter_rank else nullcontext():
        return train(model, lengths, summed_loss, schedule, bf16=bf16, checkpoint=checkpoint)


def measure(
    model: SentenceTransformer, pairs: pl.DataFrame, bf16: bool = False
) -> dict[str, float | None]:
    """Mean cosines by kind, and how often a gold pair beats an other-sense pair of its sentence.

    Training without negatives pushes every cosine towards 1, so the second figure matters more.
    """
    names = pairs["instance"].unique(maintain_order=True)
    measured = names.gather_every(math.ceil(len(names) / INSTANCES_MEASURED) or 1).to_list()
    pairs = pairs.filter(~pl.col("back_translated"), pl.col("instance").is_in(measured))
    texts = list(dict.fromkeys([*pairs["original"], *pairs["substituted"]]))
    with torch.autocast(model.device.type, torch.bfloat16, enabled=bf16):
        embedded = Batcher(CHARACTERS_PER_BATCH).map(
            list(map(len, texts)), lambda batch: encode_batch(model, [texts[i] for i in batch])
        )
    vectors = dict(zip(texts, embedded, strict=True))
    cosines = [
        float(vectors[old] @ vectors[new])
        for old, new in pairs.select("original", "substituted").iter_rows()
    ]
    scored = pairs.with_columns(cosine=pl.Series(cosines, dtype=pl.Float64))
    gold, other = (scored.filter(kind=kind) for kind in ("gold", "other_sense"))
    rivals = gold.join(other, on="instance")
    means: dict[str, Any] = {
        "gold_cosine": gold["cosine"].mean(),
        "other_sense_cosine": other["cosine"].mean(),
        "gold_wins": (rivals["cosine"] > rivals["cosine_right"]).mean(),
    }
    return {name: None if mean is None else round(mean, 4) for name, mean in means.items()}


def warn_of_collapse(before: Mapping[str, float | None], after: Mapping[str, float | None]) -> None:
    if after["other_sense_cosine"] == 1 != before["other_sense_cosine"]:
        logger.warning(
            "lexsubcon: warning: the fine-tuned encoder gives every sentence the same vector, so "
            "`sentence` ranks nothing. Set finetuning.dropout to false, or lower its learning_rate"
        )
