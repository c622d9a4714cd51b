"""Slot scoring against one masked pass per candidate, and int8 against fp32."""

from copy import deepcopy

import numpy as np
import pytest
import torch
from transformers import (
    AutoModel,
    AutoTokenizer,
    BertForMaskedLM,
    DistilBertConfig,
    DistilBertForMaskedLM,
    ModernBertConfig,
    ModernBertForMaskedLM,
)

from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.vectors import dots, unit
from lexsubcon.models.floating import TorchRunner
from lexsubcon.models.hub import find_model
from lexsubcon.models.int8.session import OpenGraph
from lexsubcon.models.proposal_lm import ProposalLM
from lexsubcon.models.sentence_encoder import SentenceEncoder
from lexsubcon.models.sequences import FILLER_TOKENS_PER_SEQUENCE, TokenSequence
from lexsubcon.models.slot_encoder import SlotEncoder
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.substitution.features import slot
from lexsubcon.substitution.features.items import Item
from support import BERT, MINILM, MPNET, marked

TARGET = marked("After the long walk, she *unbuttoned* her coat and sat down.", "unbutton.v")
WORDS = ["opened", "took off", "unfastened", "zzxq"]


@pytest.fixture(scope="module", params=[MINILM, MPNET], ids=["bert", "mpnet"])
def folder(request):
    return find_model(request.param).folder()


@pytest.fixture(scope="module")
def full(folder):
    return Toolkit({"slot_encoder": folder}, "cpu", None)


@pytest.fixture(scope="module")
def int8(folder):
    return SlotEncoder(folder, "cpu", "int8")


@pytest.fixture
def passes(monkeypatch):
    """How many tokens each int8 pass has read."""
    sizes, run = [], OpenGraph._run

    def counted(graph, outputs, memory, inputs):
        sizes.append(len(inputs["embeddings"]))
        return run(graph, outputs, memory, inputs)

    monkeypatch.setattr(OpenGraph, "_run", counted)
    return sizes


@torch.no_grad()
def one_masked_pass(model, tokenizer, word):
    """The target's and the word's mean states in each layer, from transformers alone."""
    sentence, pieces = tokenizer(TARGET.text), tokenizer(word, add_special_tokens=False).input_ids
    first, last = (sentence.char_to_token(i) for i in (TARGET.start, TARGET.end - 1))
    length, total = len(sentence.input_ids), len(sentence.input_ids) + len(pieces)
    positions = torch.tensor([[*range(length), *range(first, first + len(pieces))]])
    mask = torch.zeros(1, 1, total, total)
    mask[..., :length, length:] = mask[..., length:, first : last + 1] = -torch.inf
    offset = 0
    if model.config.model_type == "mpnet":
        bias = type(model.encoder).compute_position_bias(model.encoder, torch.empty(1, total))
        model.encoder.compute_position_bias = lambda _: bias[:, :, positions[0]][..., positions[0]]
        offset = 2  # MPNet counts positions from just past its padding id
    ids = torch.tensor([sentence.input_ids + pieces])
    output = model(
        ids, attention_mask=mask, position_ids=positions + offset, output_hidden_states=True
    )
    states = torch.cat(output.hidden_states)
    return states[:, first : last + 1].mean(1), states[:, length:].mean(1)


def test_slot_scoring_equals_one_masked_pass_per_candidate(folder, full):
    model, tokenizer = AutoModel.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
    passes = [one_masked_pass(model, tokenizer, word) for word in WORDS]
    cosines = torch.stack([torch.cosine_similarity(*states, dim=-1) for states in passes])
    item = Item(TARGET, [TARGET.substituted(w, w) for w in WORDS], {"candidates": [{}] * 4})
    table = slot.score([item], full)
    scored, last_group = {12: (slice(4, 12), 10), 6: (slice(2, 6), 5)}[cosines.shape[1] - 1]
    assert table["score"].to_list() == pytest.approx(cosines[:, scored].mean(1).tolist(), abs=1e-4)
    last = cosines[:, last_group:].mean(1)
    assert table["raw_4"].to_list() == pytest.approx(last.tolist(), abs=1e-4)
    z_scores = (last - last.mean()) / last.std(correction=0)
    assert table["raw_4_z"].to_list() == pytest.approx(z_scores.tolist(), abs=1e-3)

    mean = torch.stack([own for _, own in passes]).mean(0)
    centred = [torch.cosine_similarity(a - mean, b - mean)[last_group:].mean() for a, b in passes]
    assert table["centred_4"].to_list() == pytest.approx(list(map(float, centred)), abs=1e-4)
    assert slot.score([], full).schema == table.schema


def test_int8_states_are_close_to_fp32(full, int8):
    (exact,) = full.fast_model("slot_encoder", SlotEncoder).states([(TARGET, WORDS)])
    (rounded,) = int8.states([(TARGET, WORDS)])
    assert 0.99 < dots(unit(exact), unit(rounded)).min() < 0.99999


def test_in_int8_a_word_has_the_very_same_states_in_any_company(int8):
    crowd = [f"word{number}" for number in range(FILLER_TOKENS_PER_SEQUENCE)]
    other = marked("*Run*", "run.v")
    alone, _, among = int8.states([(TARGET, WORDS), (other, WORDS), (TARGET, crowd + WORDS[::-1])])
    np.testing.assert_array_equal(alone[:, :2], among[:, :2])
    np.testing.assert_array_equal(alone[:, 2:], among[:, : -len(WORDS) - 1 : -1])


def test_targets_in_one_sentence_share_its_reading(int8, passes):
    neighbour = marked(TARGET.text.replace("coat", "*coat*"), "coat.n")
    questions = [(TARGET, WORDS), (neighbour, ["jacket"])]
    together = list(int8.states(questions))
    (sentence,) = int8.encode(TARGET, [TARGET.target])
    fillers = 2 + sum(map(len, int8.pieces([*WORDS, "jacket"])))  # with a mask for each
    assert sum(passes) == len(sentence.ids) + fillers
    for question, states in zip(questions, together, strict=True):
        np.testing.assert_array_equal(*int8.states([question]), states)


@pytest.mark.parametrize("precision", ["fp32", "int8"])
@pytest.mark.parametrize(("depth", "layers"), [(0.67, 4), (0.01, 1)])
def test_a_shallower_encoder_gives_the_lowest_layers(precision, depth, layers):
    folder = find_model(MINILM).folder()
    (whole,) = SlotEncoder(folder, "cpu", precision).states([(TARGET, WORDS)])
    (lowest,) = SlotEncoder(folder, "cpu", precision, depth=depth).states([(TARGET, WORDS)])
    np.testing.assert_array_equal(lowest, whole[: 1 + layers])


@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 1e-4), (torch.float16, 0.05)])
def test_padded_batches_as_on_cuda_give_the_same_states(dtype, tolerance):
    model = AutoModel.from_pretrained(MINILM).eval()
    sequences = [TokenSequence([101, *range(2000, 2000 + n), 102], [1, -1]) for n in (2, 9, 5)]
    batched = TorchRunner(deepcopy(model).to(dtype), tokens_per_batch=99).run(sequences)
    np.testing.assert_allclose(batched, TorchRunner(model).run(sequences), atol=tolerance)


def test_int8_predictions_are_close_to_the_masked_lms_own():
    folder = find_model(BERT).folder()
    pair = AutoTokenizer.from_pretrained(folder)("a [MASK] student.", "a bright student.")
    with torch.no_grad():
        inputs = {name: torch.tensor([ids]) for name, ids in pair.items()}
        expected = BertForMaskedLM.from_pretrained(folder)(**inputs).logits[0, 2].log_softmax(0)
    likeliest = expected.topk(30).indices
    sequence = TokenSequence(pair.input_ids, [2], second_segment=pair.token_type_ids.index(1))
    for precision, tolerance in (("fp32", 1e-3), ("int8", 0.6)):
        ((found,),) = ProposalLM(folder, "cpu", precision).predict([[sequence]])
        np.testing.assert_allclose(found[likeliest], expected[likeliest], atol=tolerance)


@pytest.fixture(scope="module")
def modern_bert(tiny, tmp_path_factory):
    """Its second and third layers see two tokens to each side."""
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 48, "num_attention_heads": 2}
    ids = {f"{name}_token_id": 0 for name in ("pad", "bos", "eos", "cls", "sep")}
    config = ModernBertConfig(
        vocab_size=30522, num_hidden_layers=4, local_attention=4, **sizes, **ids
    )
    model, folder = ModernBertForMaskedLM(config).eval(), tmp_path_factory.mktemp("modern")
    for weight in model.parameters():
        if weight.ndim > 1:  # large, so that attention matters
            torch.nn.init.normal_(weight, std=0.2)
    model.save_pretrained(folder)
    AutoTokenizer.from_pretrained(tiny.encoder).save_pretrained(folder)
    return model, folder


@pytest.mark.parametrize(("precision", "tolerance"), [("fp32", 1e-3), ("int8", 0.1)])
def test_modern_bert_keeps_its_rotary_positions_and_its_window(modern_bert, precision, tolerance):
    model, folder = modern_bert
    ids = list(range(2000, 2012))
    with torch.no_grad():
        expected = model(torch.tensor([ids])).logits[0].log_softmax(-1).numpy()
    (found,) = ProposalLM(folder, "cpu", precision).predict([[TokenSequence(ids, slice(None))]])
    assert np.abs(found - expected).mean() < tolerance


def test_in_int8_modern_bert_has_the_very_same_states_in_any_company(modern_bert):
    encoder = SlotEncoder(modern_bert[1], "cpu", "int8")
    questions = [(TARGET, WORDS), (marked("*Run*", "run.v"), WORDS[:1]), (TARGET, WORDS[::-1])] * 2
    for question, together in zip(questions, encoder.states(questions), strict=True):
        np.testing.assert_array_equal(*encoder.states([question]), together)


def test_int8_sentence_vectors_are_close_to_fp32_and_the_same_in_any_batch():
    folder, texts = find_model(MINILM).folder(), ["a bright boy", "a dull girl", "", "word " * 999]
    exact, rounded = (SentenceEncoder(folder, "cpu", each) for each in ("fp32", "int8"))
    together = rounded.embed(texts)
    for text, vector in exact.embed(texts).items():
        assert vector @ together[text] > 0.99
        np.testing.assert_array_equal(rounded.embed([text])[text], together[text])


def test_another_architecture_runs_in_full_precision_and_says_so_in_int8(tiny, tmp_path):
    config = DistilBertConfig(dim=8, n_layers=2, n_heads=2, hidden_dim=8)
    DistilBertForMaskedLM(config).save_pretrained(tmp_path)
    AutoTokenizer.from_pretrained(tiny.encoder).save_pretrained(tmp_path)
    with pytest.raises(LexSubConError, match="set the config key 'precision' to full"):
        SlotEncoder(tmp_path, "cpu", "int8")
    uncut = SlotEncoder(tmp_path, "cpu", "fp32", depth=0.5)
    (states,) = uncut.states([(TARGET, ["unbuttoned", "opened"])])
    assert len(states) == 3
    # At the input layer, the target's own word in the slot is the target: the positions arrived.
    np.testing.assert_allclose(states[0, 2], states[0, 0], atol=1e-6)
