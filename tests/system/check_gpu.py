"""Runs every kind of model and both trainings on a GPU, and compares the results with the CPU's.

python tests/system/check_gpu.py [DEVICE]

It needs no network: the models are tiny and random, and WordNet is a few made-up senses.
With `cpu` as the device, it checks only itself, and measures the speed of smaller shapes.
"""

import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1]))

import numpy as np
import polars as pl
import torch
from transformers import AutoModel, BertConfig, BertForSequenceClassification, BertTokenizer
from transformers.utils.logging import disable_progress_bar

from lexsubcon import LexSubConError
from lexsubcon.config import load_config
from lexsubcon.io import tables
from lexsubcon.lexicon import wordnet
from lexsubcon.models.device import select_device, select_precision
from lexsubcon.models.floating import TorchRunner
from lexsubcon.models.loading import load_sentence_transformer
from lexsubcon.models.sequences import TokenSequence
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.models.translator import Translator
from lexsubcon.models.word_encoder import WordEncoder
from lexsubcon.substitution.candidates import word_table
from lexsubcon.substitution.method import compute_tables
from lexsubcon.substitution.one_pass.corpus import parse_lesson
from lexsubcon.substitution.one_pass.training import Course, train_adapter
from lexsubcon.substitution.training.finetuning import finetune
from lexsubcon.substitution.training.loop import Schedule
from support import PROJECT, marked
from support.tiny_models import build_all

SENSES = [
    *("bright clever smart brilliant sharp", "bright shiny vivid sunny brilliant"),
    *("hard difficult tough tricky", "hard firm solid tough"),
    *("big large huge man-sized", "happy glad"),
]
TEXTS = ["the *bright* boy", "a very *hard* question came last", "a *big* boy came"]
INSTANCES = [marked(text, f"{text.split('*')[1]}.a") for text in TEXTS]
CORPUS = [
    parse_lesson(f"the {{{word}|{','.join(w for w in sense.split() if w != word)}|last}} boy came")
    for sense in SENSES
    for word in sense.split()
]
METHODS = {
    "the paper's": {"preset": "paper"},
    "the default's": {},
    "the wide pool's": {"features": ["learned", "entailment"]},
}
# The largest difference from the CPU, as a share of the CPU's range, for all but a few values.
TOLERANCE, COMPARED_SHARE = {"fp32": 0.01, "fp16": 0.1, "int8": 0.5}, 0.9
SHAPES = {"cuda": {"base": (12, 768), "large": (24, 1024)}, "cpu": {"small": (1, 64)}}


class Parts:
    """The tiny models and WordNet, in one folder."""

    def __init__(self, root):
        self.root = root
        words = sorted({w.strip("*") for text in [*TEXTS, *SENSES] for w in text.split()})
        letters = [form for c in "abcdefghijklmnopqrstuvwxyz" for form in (c, f"##{c}")]
        tokens = dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, *letters])
        vocabulary = {token: number for number, token in enumerate(tokens)}
        BertTokenizer(vocabulary, model_max_length=512).save_pretrained(root / "tokenizer")
        self.models = build_all(root, root / "tokenizer")
        judge = BertForSequenceClassification.from_pretrained(self.models.glossbert)
        judge.config.id2label = {0: "contradiction", 1: "entailment"}
        judge.save_pretrained(self.models.glossbert)
        self.files = {
            "wordnet": root / "wordnet.parquet",
            "word_table": root / "words.parquet",
            "ranker": PROJECT / "resources" / "ranker.json",
            "adapters/one_pass": root / "one_pass.safetensors",
        }
        senses = pl.DataFrame(list(map(_synset, SENSES)), schema=wordnet.SCHEMA)
        tables.write(senses, self.files["wordnet"], {})
        toolkit = self.toolkit("cpu")
        described = word_table.describe(toolkit.wordnet.entries(), toolkit)
        tables.write(described, self.files["word_table"], {})

    def toolkit(self, device, precision="fp32", has_glossbert=False):
        encoders = (
            "senses",
            "gloss_encoder",
            "finetuned_encoder",
            "slot_encoder",
            "one_pass_words",
        )
        folders = dict.fromkeys(encoders, self.models.encoder)
        folders |= dict.fromkeys(("masked_lm", "one_pass"), self.models.masked_lm)
        folders |= dict.fromkeys(["entailment", *["senses"] * has_glossbert], self.models.glossbert)
        opened = wordnet.WordNet(self.files["wordnet"])
        return Toolkit(folders, device, lambda: opened, precision, self.files)


def _synset(sense):
    lemmas = sense.split()
    each = {"sense_numbers": 1, "counts": 1, "irregular": []}
    return (
        {name: ["glad.a.01"] for name in wordnet.SCHEMA}
        | {"name": f"{lemmas[1]}.a.01", "pos": "a", "definition": sense, "topic": "adj.all"}
        | {"lemmas": lemmas, "spellings": lemmas}
        | {name: [value] * len(lemmas) for name, value in each.items()}
    )


def trained_adapter(parts, device):
    """Its first answers, which the corpus should have taught it."""
    adapter, steps = parts.files["adapters/one_pass"], Schedule(8, 8, 0.003, 0, 0, dropout=False)
    train_adapter(CORPUS, [], parts.toolkit(device), Course(steps, 4, adapter, parts.root / "step"))
    found = compute_tables(INSTANCES, parts.toolkit(device), load_config({}), ["one_pass"])
    firsts = found["one_pass"].sort("score").group_by("instance").last()
    pairs = [{key.partition(".")[0], word} for key, word in firsts["instance", "candidate"].rows()]
    return all(any(pair <= set(sense.split()) for sense in SENSES) for pair in pairs)


def results(parts, device, precision):
    """Each stage's numbers, by a key."""
    for method, keys in METHODS.items():
        config = load_config(keys)
        toolkit = parts.toolkit(device, precision, config.sense_method == "glossbert")
        found = compute_tables(INSTANCES, toolkit, config, config.features)
        for name in config.computed():
            rows = found[name]["instance", "candidate", "score"].rows()
            yield f"{method} {name}", {(item, word): score for item, word, score in rows}
    encoder = WordEncoder(parts.models.encoder, device, precision)
    states = encoder.states([(each.text, [(each.start, each.end)]) for each in INSTANCES])
    yield "similarity", dict(enumerate(np.ravel(states)))
    texts = [each.text for each in INSTANCES]
    translated = Translator(parts.models.marian, device).translate(texts[:2], "en", "fr")
    yield "translation", dict(enumerate(" ".join(map(str, translated)).encode()))
    model = load_sentence_transformer(parts.models.encoder, device)
    pairs = pl.DataFrame({"original": texts, "substituted": SENSES[:3], "label": [0.2] * 3})
    finetune(model, pairs, Schedule(5, 3, 0.003, 0, 0))
    yield "fine-tuning", dict(enumerate(model.encode(texts).ravel()))


def difference(found, expected):
    shared = found.keys() & expected.keys()
    if len(shared) < COMPARED_SHARE * len(expected):
        return np.inf
    gaps = [abs(found[key] - expected[key]) for key in shared]
    return np.quantile(gaps, COMPARED_SHARE) / np.ptp(list(expected.values()))


def print_speeds(device):
    draw = np.random.default_rng(0)
    for name, (layers, width) in SHAPES[device].items():
        sizes = {"intermediate_size": 4 * width, "num_attention_heads": width // 64}
        model = AutoModel.from_config(
            BertConfig(num_hidden_layers=layers, hidden_size=width, **sizes)
        )
        runner = TorchRunner(model.eval().to(device, torch.half if device == "cuda" else None))
        rounds = [
            [TokenSequence([5] * n, [1]) for n in draw.integers(8, 64, 512)] for _ in range(4)
        ]
        runner.run(rounds[0])
        start = time.perf_counter()
        done = sum(len(runner.run(each)) for each in rounds[1:])
        print(
            f"a {name} encoder reads {done / (time.perf_counter() - start):,.0f} sentences a second"
        )


def main(requested="cuda"):
    device = select_device(requested, 1)
    disable_progress_bar()
    with TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch
        parts = Parts(Path(scratch))
        passed = {"training the one-pass adapter": trained_adapter(parts, device)}
        expected = dict(results(parts, "cpu", "fp32"))
        for precision in ("fp32", select_precision("fast", device)):
            for stage, found in results(parts, device, precision):
                gap = difference(found, expected[stage])
                passed[f"{stage} in {precision}, off by {gap:.2%}"] = gap <= TOLERANCE[precision]
    for check, is_sound in passed.items():
        print("ok    " if is_sound else "FAILED", check)
    print_speeds(device)
    return not all(passed.values())


if __name__ == "__main__":
    try:
        sys.exit(main(*sys.argv[1:]))
    except LexSubConError as error:
        sys.exit(f"check-gpu: {error}")
