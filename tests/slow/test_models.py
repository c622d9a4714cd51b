import os
import shutil

import pytest
import torch
from huggingface_hub import constants

from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.threads import usable_cpus
from lexsubcon.models.device import select_device, select_precision
from lexsubcon.models.hub import find_model, find_models, needed_files, shipped_revisions
from lexsubcon.models.masked_lm import MaskedLM
from lexsubcon.models.pair_classifier import PairClassifier
from support import BERT
from support.server import COMMIT


@pytest.fixture
def hub(tiny, server, tmp_path, monkeypatch):
    downloads = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, server.url)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", downloads)
    monkeypatch.setattr(constants, "ENDPOINT", server.url)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    return server


@pytest.mark.parametrize("status", [401, 403, 404])
def test_a_refusal_brings_in_the_stand_in_only_where_one_is_declared(hub, tiny, status):
    hub.missing_status = status
    hub.publish_model("lab/served", tiny.marian)
    names = {"there": "lab/refused", "back": "lab/served"}
    pins = find_models(names, str(tiny.marian))
    assert [(pin.name, pin.stands_in_for) for pin in pins.values()] == [
        (str(tiny.marian), "lab/refused"),
        ("lab/served", None),
    ]
    with pytest.raises(LexSubConError, match=f"the model lab/refused .*{status}"):
        find_models(names)


def test_a_time_out_or_a_server_fault_is_no_reason_for_the_stand_in(hub, tiny):
    hub.missing_status = 503
    with pytest.raises(LexSubConError, match=r"lab/opus \(no answer from the hub: 503"):
        find_models({"there": "lab/opus"}, str(tiny.marian))
    hub.answering.clear()
    with pytest.raises(LexSubConError, match=r"lab/opus \(no answer from the hub: .*Timeout"):
        find_models({"there": "lab/opus"}, str(tiny.marian), timeout=0.2)


def test_a_cached_model_is_found_when_the_hub_is_down(hub, tiny, tmp_path):
    hub.missing_status = 503
    shutil.copytree(tiny.marian, tmp_path / "models--lab--opus/snapshots" / ("cd" * 20))
    pin = find_model("lab/opus")
    assert pin.revision == "cd" * 20
    assert (pin.folder() / "pytorch_model.bin").is_file()


def test_only_one_set_of_weights_and_no_code_is_fetched():
    listed = ["config.json", "model.safetensors", "pytorch_model.bin", "tf_model.h5", "custom.py"]
    listed += ["onnx/config.json", "2_Dense/pytorch_model.bin", "training_args.bin", "vocab.txt"]
    needed = needed_files(listed)
    assert needed == ("config.json", "vocab.txt", "2_Dense/pytorch_model.bin", "model.safetensors")
    assert needed_files(["config.json", "vocab.txt", "tf_model.h5"]) == ()
    assert needed_files(["config.json", "model.safetensors"]) == ()
    assert not any(needed_files(needed[:count]) for count in range(len(needed)))


def test_a_cached_model_that_is_damaged_or_on_another_machine_says_what_to_do(hub, tiny, tmp_path):
    hub.missing_status = 503
    cached = tmp_path / "models--lab--bert"
    shutil.copytree(tiny.masked_lm, cached / "snapshots" / ("cd" * 20))
    pin = find_model("lab/bert")
    os.truncate(pin.cached_folder() / "model.safetensors", 5000)
    with pytest.raises(LexSubConError, match=f"does not load: .*Delete {cached} and run again"):
        MaskedLM(pin.cached_folder(), "cpu")
    shutil.rmtree(cached)
    hub.requests.clear()
    with pytest.raises(LexSubConError, match="set HF_HOME to a folder that all nodes share"):
        pin.cached_folder()
    assert hub.requests == []


def test_a_model_of_another_kind_is_refused(tiny):
    with pytest.raises(LexSubConError, match="is not a BertForMaskedLM"):
        MaskedLM(tiny.encoder, "cpu")


def test_bin_weights_cannot_run_code(tiny, tmp_path):
    class CreatesFolder:
        def __reduce__(self):
            return shutil.copytree, (str(tiny.marian), str(tmp_path / "ran"))

    folder = shutil.copytree(tiny.glossbert, tmp_path / "model")
    torch.save({"weight": CreatesFolder()}, folder / "pytorch_model.bin")
    with pytest.raises(LexSubConError, match="does not load"):
        PairClassifier(folder, "cpu")
    assert not (tmp_path / "ran").exists()


def test_the_device_follows_cuda_and_threads_never_pass_the_cpus(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", lambda size, device: torch.zeros(size))
    assert (select_device("auto", 999), select_device("cpu", 999)) == ("cuda", "cpu")
    assert torch.get_num_threads() == usable_cpus()
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert select_device("auto", 999) == "cpu"
    with pytest.raises(LexSubConError, match="no CUDA device"):
        select_device("cuda", 1)
    assert torch.get_num_threads() == 1


def test_fast_precision_follows_the_device():
    chosen = [select_precision(p, device) for p in ("fast", "full") for device in ("cpu", "cuda")]
    assert chosen == ["int8", "fp16", "fp32", "fp32"]


def test_too_many_requests_are_waited_out_as_the_hub_asks(hub, tiny, monkeypatch):
    monkeypatch.setattr("time.sleep", (waits := []).append)
    hub.publish_model("lab/opus", tiny.marian)
    hub.interruptions = [(429, {"Retry-After": "7"}), (429, {"RateLimit": '"api";r=0;t=40'})]
    pin = find_model("lab/opus")
    hub.interruptions = [(429, {"Retry-After": "20"})] * 2
    assert (pin.folder() / "pytorch_model.bin").is_file()
    assert waits == [41, 8, 21]


def test_a_gated_model_says_what_to_do(hub, tiny):
    hub.publish_model("lab/opus", tiny.marian)
    pin, gate = find_model("lab/opus"), (401, {"X-Error-Code": "GatedRepo"})
    for step in (pin.folder, lambda: find_model("lab/opus")):
        hub.interruptions = [gate] * 3
        with pytest.raises(LexSubConError, match=r"accept its terms at huggingface\.co/lab/opus"):
            step()


def test_the_shipped_rankers_revision_is_taken_unless_another_is_named(hub, tiny):
    hub.publish_model(BERT, tiny.masked_lm)
    newest, trained = hub.pages[f"/api/models/{BERT}"], shipped_revisions()[BERT]
    assert find_model(BERT).revision == COMMIT  # as from a mirror that has no other
    for name, commit in ((trained, trained), ("v2", "cd" * 20)):
        hub.pages[f"/api/models/{BERT}/revision/{name}"] = newest.replace(
            COMMIT.encode(), commit.encode()
        )
    assert find_model(BERT).revision == trained
    assert find_model(f"{BERT}@v2").describe() == {"name": BERT, "revision": "cd" * 20}
    with pytest.raises(LexSubConError, match=f"{BERT}@v3 .*404"):
        find_model(f"{BERT}@v3")


def test_a_gpu_that_torch_has_no_kernels_for_is_passed_over(monkeypatch, caplog):
    def fail(*_, **__):
        raise torch.AcceleratorError("CUDA error: no kernel image is available for execution")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", fail)
    assert select_device("auto", 1) == "cpu"
    assert "has no kernels for this GPU, so the CPU is used" in caplog.text
    with pytest.raises(LexSubConError, match="has no kernels for this GPU"):
        select_device("cuda", 1)
