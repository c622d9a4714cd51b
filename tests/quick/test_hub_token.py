"""A Hugging Face token that the hub refuses."""

import pytest
from huggingface_hub import constants

from lexsubcon.core.errors import LexSubConError
from lexsubcon.models.hub import find_models
from lexsubcon.models.pins import Pin
from support.server import COMMIT

TOKEN = "hf_madeUpForThisTest"


@pytest.fixture
def hub(server, tmp_path, monkeypatch):
    downloads = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, server.url)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", downloads)
    monkeypatch.setattr(constants, "ENDPOINT", server.url)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_TOKEN", TOKEN)
    return server


@pytest.fixture
def stand_in(tmp_path):
    for name in ("config.json", "vocab.txt", "model.safetensors"):
        (tmp_path / name).touch()
    return str(tmp_path)


def test_a_refused_token_is_named_and_brings_in_no_stand_in(hub, stand_in):
    hub.missing_status = 401
    pin = Pin("lab/bert", COMMIT, hub_files=("config.json",))
    for step in (pin.folder, lambda: find_models({"masked_lm": "lab/bert"}, stand_in)):
        with pytest.raises(LexSubConError, match=r"refused your Hugging Face token.*HF_TOKEN") as e:
            step()
        assert TOKEN not in str(e.value)


@pytest.mark.parametrize(("status", "sends_token"), [(403, True), (404, True), (401, False)])
def test_another_refusal_is_the_models(hub, stand_in, monkeypatch, status, sends_token):
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", not sends_token)
    hub.missing_status = status
    assert find_models({"masked_lm": "lab/bert"}, stand_in)["masked_lm"].stands_in_for == "lab/bert"
