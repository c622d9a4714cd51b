"""Sharing GPUs, and running out of their memory. The tests raise that error on the CPU."""

import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import numpy as np
import polars as pl
import pytest
import torch
from transformers import AutoModel, PreTrainedModel

from lexsubcon.config import load_config
from lexsubcon.core.errors import LexSubConError
from lexsubcon.models import device
from lexsubcon.models.adapters import merge_adapter
from lexsubcon.models.batching import Batcher
from lexsubcon.models.floating import TorchRunner
from lexsubcon.models.gpus import VISIBLE, own_gpu
from lexsubcon.models.loading import load_model, load_sentence_transformer
from lexsubcon.models.masked_lm import MaskedLM
from lexsubcon.models.pair_classifier import PairClassifier
from lexsubcon.models.sentence_encoder import SentenceEncoder
from lexsubcon.models.sequences import TokenSequence
from lexsubcon.models.translator import Translator
from lexsubcon.substitution.training.finetuning import finetune
from lexsubcon.substitution.training.loop import Schedule
from support import PROJECT, marked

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


@pytest.mark.parametrize(
    "error",
    [
        torch.AcceleratorError("CUDA error: out of memory"),
        RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`"),
        RuntimeError("cuDNN error: CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED"),
    ],
)
def test_cudas_own_errors_for_full_memory_halve_a_batch_and_no_other_error_does(error):
    def run(batch, error):
        if len(batch) > 1:
            raise error
        return batch

    assert Batcher(8).map([1] * 4, lambda batch: run(batch, error)) == [0, 1, 2, 3]
    other = torch.AcceleratorError("CUDA error: an illegal memory access")
    with pytest.raises(torch.AcceleratorError):
        Batcher(8).map([1] * 4, lambda batch: run(batch, other))


def test_a_lack_of_memory_for_an_adapter_is_not_blamed_on_its_file(tiny, monkeypatch):
    def fail(*arguments):
        raise torch.OutOfMemoryError

    monkeypatch.setattr(torch.Tensor, "new_tensor", fail)
    encoder = AutoModel.from_pretrained(tiny.encoder)
    encoder.encoder.layer.extend([encoder.encoder.layer[0]] * 20)
    with pytest.raises(LexSubConError, match="too little free memory for the adapter"):
        merge_adapter(load_config({}).adapter_file("one_pass"), encoder)


def test_no_model_may_fetch_kernels_from_the_hub(tiny, monkeypatch):
    asked, real = [], PreTrainedModel.set_use_kernels

    def note(model, wanted, *arguments, **options):
        asked.append(wanted)
        real(model, wanted, *arguments, **options)

    monkeypatch.setenv("USE_HUB_KERNELS", "YES")
    monkeypatch.setattr(PreTrainedModel, "set_use_kernels", note)
    load_sentence_transformer(tiny.encoder, "cpu").train()
    load_model(AutoModel, tiny.encoder, "cpu").train()
    assert asked == [False, False]


def test_on_cuda_attention_is_not_left_to_cudnn(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(device, "_has_kernels", lambda: True)
    torch.backends.cuda.enable_cudnn_sdp(True)
    assert device.select_device("auto", 1) == "cuda"
    assert not torch.backends.cuda.cudnn_sdp_enabled()


def test_a_slurm_job_that_holds_a_gpu_never_runs_on_the_cpu(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(device, "_has_driver", lambda: True)
    assert device.select_device("auto", 1) == "cpu"
    monkeypatch.setenv("SLURM_JOB_GPUS", "0")
    with pytest.raises(LexSubConError, match="install its CUDA build"):
        device.select_device("auto", 1)


def test_the_check_for_a_gpu_passes_on_a_cpu_without_a_network():
    command = [sys.executable, PROJECT / "tests/system/check_gpu.py", "cpu"]
    offline = {**os.environ, "HF_HUB_OFFLINE": "1"}
    done = subprocess.run(command, env=offline, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "ok     the default's one_pass in int8" in done.stdout
