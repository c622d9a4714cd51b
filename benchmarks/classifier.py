"""What augmenting does for a classifier: `python benchmarks/classifier.py FOLDER [DRAWS]`.

FOLDER has train.csv and test.csv of BANKING77 (Casanueva et al. 2020, CC BY 4.0). Each draw takes
five rows of each class. Their variants are compared with as many copies of them.
"""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import polars as pl
import torch
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from tabulate import tabulate
from transformers import AutoModel, AutoTokenizer

from lexsubcon import Substituter
from lexsubcon.models.device import has_bf16
from lexsubcon.models.hub import find_model

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
ROWS_IN_CLASS, VARIANTS, REWORDED_SHARE = 5, 3, 0.3
EPOCHS, BATCH, ENCODER_RATE, HEAD_RATE = 3, 32, 5e-5, 1e-2
MOST_TOKENS = 28
Predict = Callable[[Sequence[str]], np.ndarray]


def bag_of_words(texts: Sequence[str], labels: np.ndarray, _: int) -> Predict:
    model = make_pipeline(TfidfVectorizer(sublinear_tf=True), LogisticRegression(C=10))
    return model.fit(texts, labels).predict


def fine_tuned(texts: Sequence[str], labels: np.ndarray, seed: int) -> Predict:
    torch.manual_seed(seed)
    folder = find_model(ENCODER).folder()
    tokenizer, encoder = AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder)
    head = torch.nn.Linear(encoder.config.hidden_size, labels.max() + 1)

    @torch.autocast("cpu", torch.bfloat16, enabled=has_bf16("cpu"))
    def logits(some: Sequence[str]) -> torch.Tensor:
        limit = {"truncation": True, "max_length": MOST_TOKENS}
        batch = tokenizer(list(some), padding=True, return_tensors="pt", **limit)
        mask = batch["attention_mask"][..., None]
        return head((encoder(**batch).last_hidden_state * mask).sum(1) / mask.sum(1)).float()

    rates = ((encoder, ENCODER_RATE), (head, HEAD_RATE))
    optimiser = torch.optim.AdamW(
        [{"params": m.parameters(), "lr": lr} for m, lr in rates], fused=True
    )
    batches = [rows for _ in range(EPOCHS) for rows in torch.randperm(len(texts)).split(BATCH)]
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, len(batches))
    for rows in batches:
        found = logits([texts[row] for row in rows])
        torch.nn.functional.cross_entropy(found, torch.tensor(labels)[rows]).backward()
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()

    @torch.inference_mode()
    def predict(some: Sequence[str]) -> np.ndarray:
        order = np.argsort(list(map(len, some)))
        parts = [logits([some[row] for row in rows]) for rows in np.array_split(order, 50)]
        return torch.cat(parts).argmax(1).numpy()[np.argsort(order)]

    return predict


def main(folder: str, draws: str = "3") -> None:
    train, test = (pl.read_csv(Path(folder, f"{name}.csv")) for name in ("train", "test"))
    classes, substituter = np.unique(train["category"]), Substituter()
    answers, asked = np.searchsorted(classes, test["category"]), test["text"].to_list()
    changed = substituter.augment_many(asked, variants=1, rate=REWORDED_SHARE, seed=1)
    reworded = [own[0].text if own else text for text, own in zip(asked, changed, strict=True)]
    rows = []
    for seed in range(int(draws)):
        drawn = train.sample(fraction=1, shuffle=True, seed=seed).group_by("category")
        drawn = drawn.head(ROWS_IN_CLASS).sort("category", "text")
        texts, size = drawn["text"].to_list(), VARIANTS + 1
        labels = np.searchsorted(classes, drawn["category"]).repeat(size)
        varied = zip(texts, substituter.augment_many(texts, variants=VARIANTS), strict=True)
        sets = {
            "copies": [text for text in texts for _ in range(size)],
            # As `augment --keep-original` writes them.
            "variants": [
                e for t, own in varied for e in [*(v.text for v in own), *[t] * size][:size]
            ],
        }
        for fit in (bag_of_words, fine_tuned):
            models = {name: fit(own, labels, seed) for name, own in sets.items()}
            for name, some in {"as it is": asked, "reworded": reworded}.items():
                scores = {n: 100 * np.mean(model(some) == answers) for n, model in models.items()}
                rows.append({"model": fit.__name__, "test set": name, **scores})
    gain = pl.col("variants") - pl.col("copies")
    table = pl.DataFrame(rows).group_by("model", "test set", maintain_order=True)
    table = table.agg(pl.all().mean(), least_gain=gain.min(), most_gain=gain.max())
    print(tabulate(table.to_dicts(), "keys", "github", floatfmt=".1f"))


if __name__ == "__main__":
    main(*sys.argv[1:])
