"""What makes a substitute usable, short of the models: its lemma, its wording, and screening."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexsubcon.lexicon.articles import article_for
from lexsubcon.lexicon.forms import possible_forms
from lexsubcon.lexicon.readings import Reading, candidate_lemma, readings
from lexsubcon.lexicon.varieties import is_british
from lexsubcon.substitution.wording.fitting import Slot
from lexsubcon.substitution.wording.screening import Screen
from support import marked


@pytest.mark.parametrize(
    ("text", "key", "lemma", "expected"),
    [
        ("*Big* dogs bark.", "big.a", "large", "Large dogs bark."),
        ("a *BIG* deal", "big.a", "enormous", "an ENORMOUS deal"),
        ("A *BIG* DEAL", "big.a", "enormous", "AN ENORMOUS DEAL"),
        ("It was a *huge* error.", "huge.a", "enormous", "It was an enormous error."),
        ("A *huge* error.", "huge.a", "enormous", "An enormous error."),
        ('An  "*old*" pal', "old.a", "former", 'A  "former" pal'),
        ("an *odd* one", "odd.a", "unique", "a unique one"),
        ("a *frank* one", "frank.a", "honest", "an honest one"),
        ("Plan A *failed*.", "fail.v", "end", "Plan A ended."),
        ("Vitamin a *helps*.", "help.v", "aid", "Vitamin a aids."),
        ("Santa *left*.", "leave.v", "exit", "Santa exited."),
        ("*Cancel* it.", "cancel.v", "call off", "Call off it."),
        ("How To *Cancel* Plans", "cancel.v", "call off", "How To Call Off Plans"),
        ("the *bigger* one", "big.a", "enormous", "the more enormous one"),
        ("A *CEO* spoke.", "ceo.n", "executive", "An executive spoke."),
        ("*CEO* pay rose.", "ceo.n", "executive", "Executive pay rose."),
        ("THE *CEO* LEFT", "ceo.n", "boss", "THE BOSS LEFT"),
        ("two *kids*", "kid.n", "child", "two children"),
        ("a *local* firm", "local.a", "american", "an American firm"),
        ("an <em>*awful*</em> car", "awful.a", "terrible", "a <em>terrible</em> car"),
        ("The *ladies*' coats.", "lady.n", "woman", "The women's coats."),
        ("The *men*\u2019s coats.", "man.n", "guy", "The guys\u2019 coats."),
        ("The *chief*'s coat.", "chief.n", "boss", "The boss's coat."),
        ("Say 'the *ladies*' now.", "lady.n", "woman", "Say 'the women' now."),
        ("two *animals*", "animal.n", "ox", "two oxen"),
        ("two *kids*", "kid.n", "passer-by", "two passers-by"),
        ("two *kids*", "kid.n", "attorney general", "two attorneys general"),
        ("two *kids*", "kid.n", "fire chief", "two fire chiefs"),
        ("They *filmed* it.", "film.v", "reshoot", "They reshot it."),
        ("They *filmed* it.", "film.v", "double check", "They double checked it."),
        ("They *filmed* it.", "film.v", "cancel", "They canceled it."),
    ],
)
def test_a_substitute_takes_the_targets_form_and_capitals(wordnet, text, key, lemma, expected):
    slot = Slot(marked(text, key))
    assert (
        slot.rewrite(
            slot.spelt(possible_forms(lemma, slot.instance.tag, wordnet)[0], lemma, wordnet)
        )
        == expected
    )


@pytest.mark.parametrize(
    ("article", "words"),
    [
        ("a", "URL,unary,eulogy,one-off,NASA probe,100,180,U-turn,useful,hotel,\u6771"),
        ("an", "SOS,18-year-old,80,11000,heir,unusual,unalarmed,X-ray,HTML page,\u00e9lite,MRI"),
    ],
)
def test_the_article_goes_by_the_first_sound(article, words):
    assert [word for word in words.split(",") if article_for(word) != article] == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Check the story in my favourite *book*.", ["colour", "travelled", "analyses", "check"]),
        ("The dialogue of a *book*.", ["color", "traveled", "analyses", "check"]),
    ],
)
def test_a_substitute_has_the_texts_own_spelling(wordnet, text, expected):
    asked = [("color", "n", "NN"), ("travel", "v", "VBD"), ("analysis", "n", "NNS")]
    found = []
    for lemma, pos, tag in [*asked, ("check", "n", "NN")]:
        slot = Slot(replace(marked(text, "book.n"), pos=pos, tag=tag), british=is_british(text))
        found.append(slot.spelt(possible_forms(lemma, tag, wordnet)[0], lemma, wordnet))
    assert found == expected


@given(*[st.text(st.characters(exclude_characters="*aA"), max_size=30)] * 2)
def test_nothing_outside_the_target_changes(left, right):
    assert Slot(marked(f"{left}*big*{right}", "big.a")).rewrite("odd") == f"{left}odd{right}"


@pytest.mark.parametrize(
    ("word", "tag", "lemma"),
    [
        ("hoped", "VBD", "hope"),
        ("rated", "VBD", "rate"),
        ("uses", "VBD", "use"),
        ("boss", "VBD", "boss"),
        ("found", "VBD", "find"),
        ("found", "VB", "found"),
        ("called off", "VBD", "call off"),
        ("yeeted", "VBD", "yeet"),
        ("zzxq", "VBD", "zzxq"),
    ],
)
def test_a_given_word_gets_its_lemma(wordnet, word, tag, lemma):
    assert candidate_lemma(word, "v", tag, wordnet) == lemma


@pytest.mark.parametrize(
    ("word", "reading"),
    [
        ("leaves", ("leaf", "n", "NNS")),
        ("leaves", ("leave", "v", "VBZ")),
        ("are", ("be", "v", "VB")),
        ("looked up", ("look up", "v", "VBD")),
        ("interest rates", ("interest rate", "n", "NNS")),
        ("more quickly", ("quickly", "r", "RBR")),
        ("vlogging", ("vlog", "v", "VBG")),
        ("u.s.", ("u.s.", "n", "NN")),
        ("hashtags", ("hashtag", "n", "NNS")),
    ],
)
def test_a_word_has_its_readings(wordnet, word, reading):
    assert Reading(*reading) in readings(word, wordnet)


@pytest.mark.parametrize(
    ("text", "key", "kept", "dropped"),
    [
        ("I *love* it", "love.v", "adore,enjoy", "fuck,screw,bang,bonk,hate,dislike,loved"),
        ("*called off*", "call off.v", "cancel", "call"),
        ("a *hit*", "hit.v", "bang,kill,strike", "fuck up"),
        (
            "a *man*",
            "man.n",
            "boy,fellow,escort",
            "kike,prick,coolie,redskin,asshole,son of a bitch",
        ),
        ("too *hot*", "hot.a", "warm,scalding", "cold,chilly,icy"),
        ("they *cancelled*", "cancel.v", "scrap", "cancel,canceled"),
        ("*tighten* it", "tighten.v", "fasten,secure", "loosen"),
        ("a *well-known* café", "well-known.a", "famous", "well known"),
        ("a *café*", "café.n", "bistro", "cafe"),
        ("my *spouse*", "spouse.n", "partner", "wife,husband"),
        ("my *wife*", "wife.n", "spouse,missus", "husband,old man"),
        ("a *mosque*", "mosque.n", "temple,masjid", "church"),
        ("*foreign* food", "foreign.a", "exotic", "french"),
        ("*disabled* people", "disabled.a", "impaired", "handicapped"),
        ("they *staff* it", "staff.v", "man", "staffed"),
    ],
)
def test_the_screen_drops_offence_opposites_and_the_target(wordnet, text, key, kept, dropped):
    words = f"{kept},{dropped}".split(",")
    passing = [word for word in words if Screen(wordnet).passes(word, marked(text, key), word)]
    assert passing == kept.split(",")


def test_a_comparative_is_read_as_one_though_wordnet_lists_it(wordnet):
    assert {reading.tag for reading in readings("better", wordnet, "a")} == {"JJR"}


def test_users_block_and_allow_words(wordnet):
    screen = Screen(wordnet, ["Guys", "old  boy"], allow_offensive=True)
    words = ["guy", "wise guy", "old boy", "boy", "asshole"]
    assert [w for w in words if screen.passes(w, marked("*man*", "man.n"), w)] == ["boy", "asshole"]
