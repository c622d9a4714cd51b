"""Each of the paper's equations against a direct calculation on plain, unbatched models."""

import math
from dataclasses import replace

import polars as pl
import pytest
import torch
from sentence_transformers import SentenceTransformer
from torch.nn.functional import cosine_similarity
from transformers import AutoTokenizer, BertForMaskedLM, BertForSequenceClassification

from lexsubcon.core.errors import LexSubConError
from lexsubcon.lexicon.inflection import inflect
from lexsubcon.models.masked_lm import MaskedLM
from lexsubcon.models.toolkit import Toolkit
from lexsubcon.substitution.candidates.mixup import predict_at_target
from lexsubcon.substitution.candidates.mixup_pool import build_pool
from lexsubcon.substitution.candidates.mixup_selection import choose_candidates
from lexsubcon.substitution.features import gloss, proposal, sentence, validation
from lexsubcon.substitution.features.items import Item
from lexsubcon.substitution.senses import rank_senses
from support import marked

BRIGHT = marked("She is a *bright* student.", "bright.a")
BOUGHT = marked("After a long search, they *bought* an old boat on the lake.", "buy.v")
UNBUTTONED = marked("She *unbuttoned* her coat.", "unbutton.v")
YEETED = marked("*Yeeted*", "yeet.v")
CANDIDATES = {
    BRIGHT: ["clever", "smart", "quick-witted", "zzxq"],
    BOUGHT: ["purchase", "pick up", "acquire"],
    UNBUTTONED: ["open", "unfasten"],
    YEETED: ["throw"],
}
READING = {"strategy": "mixup", "target_share": 0.25, "noise": 0.01, "dropout": 0.3}
POOL_OPTIONS = {"proposals": 60, "relatives": True, "sense_method": "embedding", **READING}
SCORERS = {
    proposal: {"scale": "probability"},
    gloss: {"sense_method": "embedding", "context": "substituted"},
    sentence: {},
    validation: {"layers": 4},
}


@pytest.fixture(autouse=True)
def no_gradients():
    with torch.no_grad():
        yield


@pytest.fixture(scope="module")
def tokenizer(toolkit):
    return AutoTokenizer.from_pretrained(toolkit.folders["masked_lm"])


@pytest.fixture(scope="module")
def bert(toolkit):
    return BertForMaskedLM.from_pretrained(
        toolkit.folders["masked_lm"], attn_implementation="eager"
    )


@pytest.fixture(scope="module")
def cosine(toolkit):
    model = SentenceTransformer(str(toolkit.folders["senses"]), device="cpu")
    return lambda a, b: float(model.similarity(model.encode(a), model.encode(b)))


@pytest.fixture(scope="module")
def pool(toolkit):
    return build_pool(list(CANDIDATES), toolkit, **POOL_OPTIONS)


@pytest.fixture(scope="module")
def items(pool):
    return [
        Item(each, [each.substituted(w, inflect(w, each.tag)) for w in words], {"pool": [row]})
        for (each, words), row in zip(CANDIDATES.items(), pool.to_dicts(), strict=True)
    ]


def tokenise(tokenizer, instance):
    """The whole text's ids, and which of them are the target's."""
    encoded = tokenizer(instance.text, return_offsets_mapping=True)
    spans = enumerate(encoded["offset_mapping"])
    inside = [i for i, (start, end) in spans if instance.start <= start < end <= instance.end]
    return torch.tensor([encoded["input_ids"]]), inside


def predict_directly(bert, tokenizer, instance, change):
    ids, (first, *_) = tokenise(tokenizer, instance)
    inputs = bert.bert.embeddings.word_embeddings(ids)
    inputs[0, first] = change(inputs[0, first])
    return bert(inputs_embeds=inputs).logits[0, first].log_softmax(0)


def mixed_directly(bert, tokenizer, wordnet, instance):
    senses = wordnet.senses(instance.lemma, instance.pos)
    synonyms = {word for synset in senses for word in synset.lemmas} - {instance.lemma}
    ids = [tokenizer.vocab[word] for word in synonyms if tokenizer.tokenize(word) == [word]]
    mean = sum(bert.bert.embeddings.word_embeddings.weight[i] for i in ids) / len(ids)
    return predict_directly(bert, tokenizer, instance, lambda own: 0.25 * own + 0.75 * mean)


def test_equation_1_mixes_the_target_with_its_synonyms(toolkit, bert, tokenizer, wordnet):
    several_pieces = marked("They *obliterated* it.", "obliterate.v")
    assert len(tokenise(tokenizer, several_pieces)[1]) > 1
    instances = [BRIGHT, BOUGHT, several_pieces]
    lm = toolkit.model("masked_lm", MaskedLM)
    predictions = predict_at_target(instances, lm, wordnet, **READING)
    for instance, predicted in zip(instances, predictions, strict=True):
        expected = mixed_directly(bert, tokenizer, wordnet, instance)
        assert torch.allclose(predicted, expected, atol=1e-3)


def test_equation_2_adds_noise_seeded_by_the_text(toolkit, bert, tokenizer, wordnet):
    lm = toolkit.model("masked_lm", MaskedLM)
    renamed = replace(YEETED, id="another")
    predicted, again = predict_at_target([YEETED, renamed], lm, wordnet, **READING)
    noise = 0.01 * torch.randn(768, generator=torch.Generator().manual_seed(YEETED.seed))
    expected = predict_directly(bert, tokenizer, YEETED, lambda own: own + noise)
    unchanged = predict_directly(bert, tokenizer, YEETED, lambda own: own)
    assert torch.allclose(predicted, expected, atol=1e-3)
    assert torch.allclose(again, expected, atol=1e-3)
    assert not torch.allclose(predicted, unchanged, atol=1e-3)


@pytest.mark.parametrize("strategy", ["gaussian", "dropout", "mask", "keep"])
def test_the_rivals_of_mixup(strategy, toolkit, bert, tokenizer, wordnet):
    generator = torch.Generator().manual_seed(UNBUTTONED.seed)
    changes = {
        "gaussian": lambda own: own + 0.01 * torch.randn(768, generator=generator),
        "dropout": lambda own: own.masked_fill(torch.rand(768, generator=generator) < 0.3, 0),
    }
    shown = UNBUTTONED.substituted("", "[MASK]") if strategy == "mask" else UNBUTTONED
    expected = predict_directly(bert, tokenizer, shown, changes.get(strategy, lambda own: own))
    lm, reading = toolkit.model("masked_lm", MaskedLM), READING | {"strategy": strategy}
    predicted, _ = predict_at_target([UNBUTTONED, BOUGHT], lm, wordnet, **reading)
    assert torch.allclose(predicted, expected, atol=1e-3)


def test_equation_3_as_a_probability_and_as_a_log(toolkit, bert, tokenizer, wordnet, items):
    direct = mixed_directly(bert, tokenizer, wordnet, BRIGHT)
    forms = (["clever"], ["smart", "smarter"])  # "cleverer" and "smartest" have several pieces
    logs = [max(float(direct[tokenizer.vocab[form]]) for form in each) for each in forms]
    total = sum(map(math.exp, logs))
    scores = proposal.score(items[:1], toolkit, scale="probability")["score"].to_list()
    assert scores == pytest.approx([*(math.exp(log) / total for log in logs), 0, 0], abs=1e-4)
    scores = proposal.score(items[:1], toolkit, scale="log")["score"].to_list()
    assert scores[:2] == pytest.approx(logs, abs=1e-3)
    assert -math.inf < scores[2] == scores[3] < min(logs)


def senses_directly(cosine, wordnet, instance):
    weights = {
        synset.gloss: math.exp(10 * cosine(instance.text, synset.gloss))
        * (synset.count(instance.lemma) + 1)
        for synset in wordnet.senses(instance.lemma, instance.pos)
    }
    return {text: weight / sum(weights.values()) for text, weight in weights.items()}


def test_sense_choice_by_embedding(toolkit, cosine, wordnet):
    river = marked("We sat on the grassy *bank* of the river.", "bank.n")
    money = marked("The *bank* refused to lend him money.", "bank.n")
    rankings = rank_senses([river, YEETED, money], toolkit, "embedding")
    assert rankings[1] == []
    assert [rankings[i][0][0].name for i in (0, 2)] == [
        "bank.n.01",
        "depository_financial_institution.n.01",
    ]
    found = {synset.gloss: probability for synset, probability in rankings[0]}
    assert found == pytest.approx(senses_directly(cosine, wordnet, river), abs=1e-4)


def test_sense_choice_by_glossbert_saved_as_bin(tiny, wordnet, tokenizer):
    assert not list(tiny.glossbert.glob("*.safetensors"))
    model = BertForSequenceClassification.from_pretrained(tiny.glossbert)
    matches = {}
    for synset in wordnet.senses("bright", "a"):
        pair = ('she is a "bright" student.', f"bright : {synset.definition}")
        logits = model(**tokenizer(*pair, return_tensors="pt")).logits
        matches[synset.name] = float(logits.softmax(-1)[0, 1])
    toolkit = Toolkit({"senses": tiny.glossbert}, "cpu", lambda: wordnet)
    _, ranked = rank_senses([BOUGHT, BRIGHT], toolkit, "glossbert")
    expected = {name: match / sum(matches.values()) for name, match in matches.items()}
    assert {synset.name: share for synset, share in ranked} == pytest.approx(expected, abs=1e-4)
    assert ranked[0][0].name == max(matches, key=matches.get)


def test_equation_5_compares_the_chosen_glosses(toolkit, cosine, wordnet, items):
    def chosen(instance):
        senses = senses_directly(cosine, wordnet, instance)
        return max(senses, key=senses.get, default=None)

    expected = []
    for item in (items[0], items[3]):
        target = chosen(item.instance)
        candidates = map(chosen, item.substitutions)
        expected += [cosine(target, each) if target and each else 0 for each in candidates]
    scores = gloss.score([items[0], items[3]], toolkit, **SCORERS[gloss])["score"]
    assert scores.to_list() == pytest.approx(expected, abs=1e-4)
    assert [score > 0 for score in expected] == [True, True, True, False, False]


def test_a_candidates_sense_can_be_chosen_in_the_original_sentence(toolkit, cosine, wordnet, items):
    scores = gloss.score(items[1:2], toolkit, sense_method="embedding", context="original")
    for lemma, name in scores.select("candidate", "sense").iter_rows():
        senses = senses_directly(cosine, wordnet, replace(BOUGHT, lemma=lemma))
        assert wordnet.synset(name).gloss == max(senses, key=senses.get)


def test_the_sentence_score_compares_the_two_sentences(toolkit, cosine, items):
    words = ("purchased", "picked up", "acquired")
    expected = [cosine(BOUGHT.text, BOUGHT.text.replace("bought", word)) for word in words]
    assert sentence.score(items[1:2], toolkit)["score"].to_list() == pytest.approx(
        expected, abs=1e-4
    )


@pytest.mark.parametrize(("skip", "own"), [(0, None), (3, None), (0, 1 / 3)])
def test_the_validation_score_weighs_each_tokens_cosine(toolkit, bert, tokenizer, items, skip, own):
    def encode(instance):
        ids, inside = tokenise(tokenizer, instance)
        output = bert(ids, output_hidden_states=True, output_attentions=True)
        states = torch.cat([layer[0] for layer in output.hidden_states[9 - skip : 13 - skip]], 1)
        before, after = range(inside[0]), range(inside[-1] + 1, ids.shape[1])
        groups = [*([i] for i in before), inside, *([i] for i in after)]
        heads = [head for layer in output.attentions for head in layer[0]]
        attention = sum(head[i] for head in heads for i in inside) / (len(heads) * len(inside))
        if own:
            attention[inside] = 0
            attention *= (1 - own) / attention.sum()
            attention[inside[0]] = own
        return [(states[group].mean(0), attention[group].sum()) for group in groups]

    expected = []
    for item in items:
        original = encode(item.instance)
        for substitution in item.substitutions:
            pairs = zip(original, encode(substitution), strict=True)
            total = sum(w * cosine_similarity(old, new, dim=0) for (old, w), (new, _) in pairs)
            expected.append(float(total))
    scores = validation.score(items, toolkit, layers=4, skip_layers=skip, target_weight=own)
    assert scores["score"].to_list() == pytest.approx(expected, abs=1e-4)


def test_skipping_every_layer_is_refused(toolkit, items):
    with pytest.raises(LexSubConError, match=r"skip_layers is 12.* with 12 layers"):
        validation.score(items, toolkit, layers=4, skip_layers=12)


@pytest.mark.parametrize("feature", SCORERS, ids=lambda module: module.__name__)
def test_batched_scores_equal_unbatched_ones(feature, toolkit, items):
    together = feature.score(items, toolkit, **SCORERS[feature])
    alone = pl.concat(feature.score([item], toolkit, **SCORERS[feature]) for item in items)
    assert together.drop("score").equals(alone.drop("score"))
    assert together["score"].to_list() == pytest.approx(alone["score"].to_list(), abs=1e-4)
    assert feature.score([], toolkit, **SCORERS[feature]).schema == together.schema


def test_a_batched_pool_equals_an_unbatched_one(toolkit, pool):
    alone = pl.concat(build_pool([each], toolkit, **POOL_OPTIONS) for each in CANDIDATES)
    one, other = (table["words"].explode().struct.unnest() for table in (pool, alone))
    assert one["lemma"].equals(other["lemma"])
    assert (one["log_probability"] - other["log_probability"]).abs().max() < 1e-3


def test_candidates_are_all_of_wordnets_filled_up_with_proposals(pool, wordnet):
    few = choose_candidates([BOUGHT], pool, None, count=3)
    relations = (wordnet.synonyms, wordnet.hypernyms, wordnet.hyponyms)
    related = {word for relation in relations for word in relation("buy", "v")}
    assert set(few["candidate"]) == {word for word in related if "buy" not in word} < related
    assert few.filter(candidate="pick up")["word"].item() == "picked up"

    filled = choose_candidates([BRIGHT], pool, None, count=30)
    assert filled["candidate"].n_unique() == len(filled) == 30
    assert not {"bright", "brighter", "brightest"} & set(filled["candidate"])
    assert all(wordnet.has(word, "a") for word in filled["candidate"])
    proposals = pool["words"][0].struct.unnest().filter(source="mixup")
    taken = proposals["lemma"].is_in(filled["candidate"].to_list())
    likelihoods = proposals["log_probability"]
    assert likelihoods.filter(taken).min() > likelihoods.filter(~taken).max()


def test_without_relatives_the_candidates_are_the_best_proposals(toolkit):
    pool = build_pool([BOUGHT], toolkit, **POOL_OPTIONS | {"relatives": False})
    words = pool["words"][0].struct.unnest()
    best = words.top_k(30, by="log_probability")["lemma"]
    assert set(choose_candidates([BOUGHT], pool, toolkit, count=30)["candidate"]) == set(best)
    assert "purchase" in best


def test_of_many_related_words_the_likeliest_stay_and_proposals_join_them(pool):
    words = pool["words"][1].struct.unnest()
    related, proposed = words.filter(pl.col("source") != "mixup"), words.filter(source="mixup")
    likeliest = related.top_k(5, by="log_probability")["lemma"]
    for count, least, added in ((8, 0, 3), (8, 4, 4), (3, 0, 0)):
        options = {"count": count, "most_related": 5, "least_proposed": least}
        chosen = choose_candidates([BOUGHT], pool, None, **options)["candidate"].to_list()
        wanted = {*likeliest, *proposed["lemma"][:added]}
        assert chosen == [word for word in words["lemma"] if word in wanted]


@pytest.mark.parametrize(
    ("text", "key", "kept", "dropped"),
    [
        ("Call me on the *phone*.", "phone.n", "telephone", "pay-phone"),
        ("He scored a *goal*.", "goal.n", "end", "own goal"),
        ("They *give* it to us.", "give.v", "hand", "give out"),
    ],
)
def test_a_phrase_that_holds_the_target_is_dropped_and_a_longer_word_is_not(
    text, key, kept, dropped, toolkit, wordnet
):
    instance = marked(text, key)
    assert dropped in wordnet.hyponyms(instance.lemma, instance.pos)
    words = build_pool([instance], toolkit, **POOL_OPTIONS)["words"][0].struct.field("lemma")
    assert (kept in words, dropped in words) == (True, False)


def test_fast_validation_is_close_to_full_and_the_same_in_any_batch(toolkit, wordnet, items):
    fast = Toolkit(toolkit.folders, "cpu", lambda: wordnet, "int8")
    together = validation.score(items, fast, layers=4)["score"].to_list()
    assert together == [s for i in items for s in validation.score([i], fast, layers=4)["score"]]
    full = validation.score(items, toolkit, layers=4)["score"].to_list()
    assert together == pytest.approx(full, abs=0.03)
    assert together != pytest.approx(full, abs=1e-5)
    assert "int8" in fast.precisions_used


def test_the_sense_method_auto_follows_the_kind_of_model(toolkit, tiny, wordnet):
    classifier = Toolkit({"senses": tiny.glossbert}, "cpu", lambda: wordnet)
    for kit, method in ((toolkit, "embedding"), (classifier, "glossbert")):
        assert rank_senses([BRIGHT], kit, "auto") == rank_senses([BRIGHT], kit, method)


def test_special_tokens_are_text_and_long_text_keeps_its_target(toolkit, tokenizer):
    lm = toolkit.model("masked_lm", MaskedLM)
    (encoding,) = lm.encode(marked("Type [MASK] or [SEP] to *start*.", "start.v"), ["start"])
    assert not set(encoding.ids[1:-1]) & set(tokenizer.all_special_ids)
    (encoding,) = lm.encode(marked("東京🦊 " * 900 + "*slick* " + "!" * 900, "slick.a"), ["slick"])
    assert len(encoding.ids) <= 512
    assert tokenizer.decode(encoding.ids[encoding.start : encoding.end]) == "slick"
