"""Sharing GPUs, and running out of their memory. The tests raise that error on the CPU."""

import os
from contextlib import ExitStack, contextmanager

import numpy as np
import polars as pl
import pytest
import torch
from transformers import AutoModel

from lexsubcon.core.errors import LexSubConError
from lexsubcon.models.batching import Batcher
from lexsubcon.models.floating import TorchRunner
from lexsubcon.models.gpus import VISIBLE, own_gpu
from lexsubcon.models.loading import load_sentence_transformer
from lexsubcon.models.masked_lm import MaskedLM
from lexsubcon.models.pair_classifier import PairClassifier
from lexsubcon.models.sentence_encoder import SentenceEncoder
from lexsubcon.models.sequences import TokenSequence
from lexsubcon.models.translator import Translator
from lexsubcon.substitution.training.finetuning import finetune
from lexsubcon.substitution.training.loop import Schedule
from support import marked

WORDS = ["bright", "clever", "very smart", "dull", "tall", "small", "young", "happy"]
TEXTS = [f"a {word} boy" for word in WORDS]


@pytest.mark.parametrize(
    ("listed", "found", "expected"),
    [
        (None, 2, ["0", "1", "0"]),
        ("6, 2,4", 3, ["6", "2", "4"]),
        ("MIG-ab,MIG-GPU-cd/1/0", 1, ["MIG-ab", "MIG-GPU-cd/1/0", "MIG-ab"]),
        ("0,1,9", 2, ["0", "1", "0"]),
        ("1,0,-1,2", 0, ["1", "0", "1"]),
        ("7", 1, ["7"] * 3),
        ("", 0, [""] * 3),
        (None, 0, [None] * 3),
    ],
)
def test_concurrent_jobs_take_different_visible_gpus(
    monkeypatch, tmp_path, listed, found, expected
):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: found)

    def start(jobs):
        monkeypatch.setattr(os, "environ", {} if listed is None else {VISIBLE: listed})
        jobs.enter_context(own_gpu())
        return os.environ.get(VISIBLE)

    for _ in range(2):  # the second round finds the devices free again
        with ExitStack() as jobs:
            assert [start(jobs) for _ in expected] == expected


def test_a_batch_is_halved_until_it_fits_and_stays_so():
    sizes = []

    def run(batch):
        sizes.append(len(batch))
        yield from batch[:2]
        if len(batch) > 2:
            raise torch.OutOfMemoryError

    batcher = Batcher(80)
    assert [batcher.map([10] * count, run) for count in (9, 3)] == [list(range(9)), [0, 1, 2]]
    assert sizes == [8, 4, 2, 2, 2, 2, 1, 2, 1]


@contextmanager
def memory_for(rows, after=0):
    """Once `after` layers have run, any layer fails on a batch of more rows."""
    calls, failures = [], []

    def check(module, inputs):
        if isinstance(module, torch.nn.LayerNorm):
            calls.append(None)
            if len(calls) > after and len(inputs[0]) > rows:
                failures.append(len(inputs[0]))
                raise torch.OutOfMemoryError

    with torch.nn.modules.module.register_module_forward_pre_hook(check):
        yield
    assert failures


def states(tiny):
    lm = MaskedLM(tiny.masked_lm, "cpu")
    found = lm.states(lm.encode(marked("a *bright* boy", "bright.a"), WORDS), 2)
    return torch.cat([each for _, each in sorted(found, key=lambda row: row[0])])


def embeddings(tiny):
    vectors = SentenceEncoder(tiny.encoder, "cpu").embed(TEXTS)
    return [vectors[text] for text in TEXTS]


def matches(tiny):
    pairs = list(zip(TEXTS, WORDS, strict=True))
    return PairClassifier(tiny.glossbert, "cpu").log_probabilities(pairs, 1)


def layers(tiny):
    runner = TorchRunner(AutoModel.from_pretrained(tiny.encoder), tokens_per_batch=999)
    return runner.run([TokenSequence(list(range(2000, 2003 + n)), [1]) for n in range(8)])


@pytest.mark.parametrize("compute", [states, embeddings, matches, layers])
def test_each_model_gives_the_same_after_running_out_of_memory(tiny, compute):
    with memory_for(rows=3):
        found = compute(tiny)
    np.testing.assert_allclose(found, compute(tiny), atol=1e-4)


def test_so_does_the_translator(tiny):
    translator = Translator(tiny.marian, "cpu")
    expected = translator.translate(TEXTS, "en", "fr")
    with memory_for(rows=4):
        assert translator.translate(TEXTS, "en", "fr") == expected


def test_a_single_text_that_does_not_fit_is_an_error(tiny):
    with memory_for(rows=0), pytest.raises(LexSubConError, match="even one text"):
        embeddings(tiny)


def test_finetuning_goes_on_in_smaller_parts_and_learns_the_same(tiny):
    examples = pl.DataFrame({"original": TEXTS[:6], "substituted": TEXTS[2:], "label": [0.2] * 6})

    def trained(epochs):
        model = load_sentence_transformer(tiny.encoder, "cpu")
        for module in model.modules():
            if isinstance(module, torch.nn.Dropout):
                module.p = 0  # its draws depend on the batch's shape
        if epochs:
            finetune(model, examples, Schedule(epochs, 6, learning_rate=0.003, warmup=0, seed=0))
        return model.encode(TEXTS, batch_size=1)

    with memory_for(rows=2, after=30):  # by then it has taken a step
        in_parts = trained(5)
    np.testing.assert_allclose(in_parts, trained(5), atol=1e-3)
    assert np.abs(in_parts - trained(0)).max() > 0.02


def test_cudas_own_error_for_full_memory_halves_a_batch_and_no_other_error_does():
    def run(batch, cause):
        if len(batch) > 1:
            raise torch.AcceleratorError(f"CUDA error: {cause}")
        return batch

    assert Batcher(8).map([1] * 4, lambda batch: run(batch, "out of memory")) == [0, 1, 2, 3]
    with pytest.raises(torch.AcceleratorError):
        Batcher(8).map([1] * 4, lambda batch: run(batch, "an illegal memory access"))
