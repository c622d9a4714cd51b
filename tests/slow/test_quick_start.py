"""What a start leaves out, and the shortcuts that must not change an answer."""

import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st
from transformers import AutoModel

from lexsubcon import Substituter
from lexsubcon.config import load_config
from lexsubcon.core.queries import Ask, locate
from lexsubcon.core.threads import CORES
from lexsubcon.models.hub import find_model
from lexsubcon.models.int8.excerpts import Excerpts
from lexsubcon.models.int8.prepared_model import PreparedModel
from lexsubcon.models.loading import load_tokenizer
from lexsubcon.models.slot_encoder import SlotEncoder
from support import marked

TEXTS = [
    "Police have *accused* the man of stealing.",
    "I am *looking* forward to it.",
    "It *consists* of five parts.",
    "A *big* dog slept under the kitchen table.",
    "Pour the *milk* into the bowl.",
]
PROGRAM = """
import sys
from lexsubcon.cli.main import main
status = main()
slow = {"torch", "transformers", "lightgbm", "scipy", "nltk", "onnx", "snakemake"}
sys.exit(status or ", ".join(slow & sys.modules.keys()) or 0)
"""


@pytest.mark.parametrize(
    "arguments",
    [
        ["suggest", TEXTS[0]],
        ["suggest", "--all", "They cancelled the big match."],
        ["augment", "--input=-", "--output=-", "--format=txt"],
        ["similarity", "The *coast* has a rocky *shore*."],
    ],
    ids=lambda arguments: " ".join(arguments)[:13],
)
def test_once_it_has_run_a_command_imports_no_slow_library(arguments, tmp_path):
    (tmp_path / "cpu.yaml").write_text("device: cpu")
    command = [sys.executable, "-c", PROGRAM, *arguments, f"--configfile={tmp_path}/cpu.yaml"]
    for _ in range(2):
        done = subprocess.run(command, input="A big dog.\n", capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout


def test_a_first_answer_on_all_cores_is_the_same_as_any_later_one_on_one(substituter, monkeypatch):
    expected = list(substituter.suggest_many(TEXTS))
    fresh = Substituter()
    fresh._loaded()
    for name, value in vars(CORES).items():
        monkeypatch.setattr(CORES, name, value)
    CORES.use(2)
    assert [fresh.suggest(text) for text in TEXTS] == expected
    assert list(fresh.suggest_many(TEXTS)) == expected


@pytest.mark.parametrize("least", [0.02, 0.15, 0.5])
def test_the_words_that_go_unchecked_change_nothing_for_the_others(substituter, least):
    engine, asks = substituter._loaded(), [Ask(locate(text), 99) for text in TEXTS]
    whole = engine.suggest(asks)
    cut = engine.suggest([replace(ask, top=12, least=least) for ask in asks])
    for every, some in zip(whole, cut, strict=True):
        wanted = [each for each in every.substitutes[:12] if each.confidence >= least]
        assert [each for each in some.substitutes if each.confidence >= least] == wanted
        assert some.target_warning == every.target_warning


@pytest.mark.parametrize(
    ("role", "kind"),
    [("masked_lm", "masked_lm"), ("entailment", "classifier")],
)
def test_a_prepared_tokenizer_reads_as_the_models_own(role, kind):
    folder = find_model(getattr(load_config({}).models, role)).folder()
    model, own = PreparedModel(kind, folder), load_tokenizer(folder)
    texts = ["Type [MASK], <mask> or <|endoftext|>.", " Café 東京 🙂", "", "word " * 600]
    calls = [((texts,), {"add_special_tokens": False})]
    if longest := model.facts["longest"]:
        calls = [((texts, ["A pair."] * 4), {"truncation": True, "max_length": longest})]
    for arguments, options in calls:
        found = model.tokenizer(*arguments, **options)
        assert found == {name: own(*arguments, **options)[name] for name in found}


def test_a_model_that_is_retrained_in_its_folder_is_prepared_again(tiny, tmp_path):
    folder, question = shutil.copytree(tiny.encoder, tmp_path / "model"), marked("*a*", "a.n")
    (before,) = SlotEncoder(folder, "cpu", "int8").states([(question, ["b"])])
    model = AutoModel.from_pretrained(folder)
    with torch.no_grad():
        model.embeddings.LayerNorm.bias += 1
    model.save_pretrained(folder)
    (after,) = SlotEncoder(folder, "cpu", "int8").states([(question, ["b"])])
    np.testing.assert_allclose(after[0], before[0] + 1, atol=1e-5)


@pytest.mark.parametrize("role", ["paraphrase", "labse"])
def test_an_excerpt_of_a_vocabulary_cuts_a_text_as_the_whole_does(role):
    folder = find_model(getattr(load_config({}).similarity.encoders, role).english).folder()
    excerpts = Excerpts(PreparedModel("encoder", folder).folder / "tokenizer.json")
    own = load_tokenizer(folder)

    @given(st.text(max_size=30) | st.text("abcehkostäčšž <>/#[]", max_size=60))
    @example("Naš [MASK] <s> ##ing yö 東京 ☃\U0010fffd\U0010fffd ﬁne " + "a" * 120)
    def check(text):
        expected = own(text, add_special_tokens=False, return_offsets_mapping=True)
        assert excerpts.encode(text) == (expected.input_ids, expected.offset_mapping)

    check()
