"""Fine-tunes the sentence encoder on sentence pairs, and measures it."""

import gc
import tempfile
from collections.abc import Mapping
from typing import Any

import polars as pl
from datasets import Dataset
from sentence_transformers import (
    SentenceTransformer,
    SentenceTransformerTrainer,
    SentenceTransformerTrainingArguments,
)
from sentence_transformers.sentence_transformer.losses import CosineSimilarityLoss
from transformers import PrinterCallback, TrainerCallback

from lexsubcon.core.progress import Progress
from lexsubcon.models.batching import Batcher, halved
from lexsubcon.models.device import is_out_of_memory
from lexsubcon.models.sentence_encoder import encode_batch

WEIGHT_DECAY = 0.01  # the default of the sentence-transformers release that the paper used
CHARACTERS_PER_BATCH = 6000


class ProgressCallback(TrainerCallback):
    def on_train_begin(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self._progress = Progress("fine-tuning steps", state.max_steps)

    def on_step_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self._progress.advance()


def label_pairs(pairs: pl.DataFrame, labels: Mapping[str, float | None]) -> pl.DataFrame:
    """The training examples. Pairs of a kind whose label is None are left out."""
    label = pl.col("kind").replace_strict(labels, return_dtype=pl.Float32)
    if (rarest := labels.get("rarest_gold")) is not None:
        label = (label - (label - rarest) * (1 - pl.col("grade"))).cast(pl.Float32)
    return pairs.select("original", "substituted", label=label).drop_nulls()


def finetune(
    model: SentenceTransformer,
    examples: pl.DataFrame,
    *,
    epochs: int,
    batch_size: int,
    learning_rate: float,
    warmup: float,
    seed: int,
) -> None:
    """Out of GPU memory, it starts again with each batch in parts, whose gradients add up."""
    start = {name: weight.cpu().clone() for name, weight in model.state_dict().items()}
    options = {
        "num_train_epochs": epochs,
        "learning_rate": learning_rate,
        "warmup_steps": warmup,  # a share of all steps, as it is below 1
        "seed": seed,
    }
    part = batch_size
    while True:
        try:
            return _train(model, examples, part, batch_size // part, options)
        except RuntimeError as error:
            if not is_out_of_memory(error):
                raise
            part = next(size for size in range(halved(part), 0, -1) if batch_size % size == 0)
        model.zero_grad()
        model.load_state_dict(start)
        gc.collect()  # the trainer is in a cycle, and holds the optimiser's state


def _train(
    model: SentenceTransformer,
    examples: pl.DataFrame,
    part: int,
    parts: int,
    options: Mapping[str, Any],
) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        trainer = SentenceTransformerTrainer(
            model=model,
            args=SentenceTransformerTrainingArguments(
                output_dir=scratch,
                per_device_train_batch_size=part,
                gradient_accumulation_steps=parts,
                weight_decay=WEIGHT_DECAY,
                use_cpu=model.device.type == "cpu",
                dataloader_pin_memory=False,
                save_strategy="no",
                logging_strategy="no",
                report_to="none",
                disable_tqdm=True,
                **options,
            ),
            train_dataset=Dataset.from_dict(examples.to_dict(as_series=False)),
            loss=CosineSimilarityLoss(model),
            callbacks=[ProgressCallback()],
        )
        trainer.remove_callback(PrinterCallback)
        trainer.train()


def measure(model: SentenceTransformer, pairs: pl.DataFrame) -> dict[str, float | None]:
    """Mean cosines by kind, and how often a gold pair beats an other-sense pair of its sentence.

    Training without negatives pushes every cosine towards 1, so the second figure matters more.
    """
    pairs = pairs.filter(~pl.col("back_translated"))
    texts = list(dict.fromkeys([*pairs["original"], *pairs["substituted"]]))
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
