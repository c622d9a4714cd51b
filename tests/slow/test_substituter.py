"""The library, `suggest` and `augment`, on the real models."""

import csv
import json
import math
import multiprocessing
import os
import pickle
import re
import select
import shlex
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest

from lexsubcon import Example, LexSubConError, Query, Substitute, Substituter, Suggestion
from lexsubcon.augmentation.closeness import close_ones
from lexsubcon.cli import augment, suggest
from lexsubcon.cli import main as cli
from lexsubcon.models.hub import find_model
from support import MINILM, PROJECT

BRIGHT = "She is a *bright* student."
CANCELLED = "They *cancelled* the match."
TEXTS = [BRIGHT, CANCELLED, "The *leaves* turned red.", "Go *quickly*!"]


def words(suggestion):
    return [each.word for each in suggestion.substitutes]


@pytest.fixture
def command(substituter, monkeypatch, capsys, tmp_path):
    """Runs the command in this process, on the models that are loaded already."""
    monkeypatch.chdir(tmp_path)
    for module in (suggest, augment):
        monkeypatch.setattr(module, "make_substituter", lambda options: substituter)
    return lambda *arguments: (cli.main(arguments), *capsys.readouterr())


@pytest.mark.parametrize(
    "text",
    [
        "Dr. O'Neil (U.K.) didn't *buy*  v2.1.",
        "🦊🦊 The café in 東京 was *quiet*.",
        "Type [MASK] or [SEP] to *start*.",
        "*happy*",
        "Replies should be *quick*",
        "She *unbuttoned* her coat.",
        "He *yeeted* the ball.",
        "It rained. " * 300 + "The road was *slick*.",
    ],
    ids=lambda text: text[-20:],
)
def test_awkward_texts_get_ten_whole_distinct_words_and_stay_as_they_are(substituter, text):
    left, target, right = text.split("*")
    found = substituter.suggest(text)
    assert (found.text, found.start, found.target) == (left + target + right, len(left), target)
    assert len({target, found.lemma, *words(found)} - {target, found.lemma}) == 10
    for each in found.substitutes:
        assert re.fullmatch(r"[A-Za-z][A-Za-z' -]*", each.word)
        assert each.text == left + each.word + right
        assert math.isfinite(each.score)
    confidences = [each.confidence for each in found.substitutes]
    assert 1 > confidences[0] > confidences[-1] > 0


@pytest.mark.parametrize(
    ("text", "reading", "expected"),
    [
        ("The *leaves* turned red in October.", "leaf.n", {"flowers", "trees", "branches"}),
        ("The train *leaves* at noon.", "leave.v", {"departs"}),
        ("I *saw* her at the station.", "see.v", {"met", "spotted"}),
        ("He cut the plank with a *saw*.", "saw.n", {"knife", "blade", "chainsaw", "hacksaw"}),
        ("She has *bought* a car.", "buy.v", {"gotten", "got", "purchased"}),
        ("*Big* dogs bark.", "big.a", {"Large"}),
        ("a *BIG* deal", "big.a", {"HUGE"}),
        ("They *called off* the wedding.", "call off.v", {"canceled", "cancelled"}),
        ("🦊🦊 The café in 東京 was *quiet*.", "quiet.a", {"silent"}),
    ],
)
def test_the_context_gives_the_lemma_part_of_speech_and_form(substituter, text, reading, expected):
    found = substituter.suggest(text)
    assert f"{found.lemma}.{found.pos}" == reading
    assert expected & set(words(found))


@pytest.mark.parametrize(
    ("text", "candidate", "expected"),
    [
        ("The children *seemed* tired.", "be", "were"),
        ("The child *seemed* tired.", "be", "was"),
        ("They *seem* tired.", "be", "are"),
        ("The letter was *sent* last week.", "write", "written"),
        ("She *sent* a letter.", "write", "wrote"),
        ("The *sheep* are grazing.", "cow", "cows"),
        ("The *agency* said so.", "NASA", "NASA"),
    ],
)
def test_a_form_that_the_word_alone_leaves_open_is_settled(substituter, text, candidate, expected):
    assert words(substituter.suggest(text, candidates=[candidate])) == [expected]


@pytest.mark.parametrize("pos", ["v", "VERB", "VBD"])
def test_any_name_for_a_part_of_speech_gives_past_forms(substituter, pos):
    assert words(substituter.suggest("She *bought* it.", pos=pos))[0] == "purchased"


def test_a_given_part_of_speech_and_lemma_overrule_the_context(substituter):
    found = substituter.suggest("The train *leaves* at noon.", pos="n", lemma="Leaf")
    assert (found.lemma, found.pos) == ("leaf", "n")


def test_opposites_and_obscenities_are_left_out(substituter):
    soup = substituter.suggest("The soup was too *hot* to eat.", top=40)
    assert not {"cold", "cool", "chilly", "icy"} & set(words(soup))
    football = words(substituter.suggest("I *love* football.", top=40))
    assert "adore" in football
    assert not {"fuck", "screw", "bang", "bonk", "hump", "shag"} & set(football)


def test_given_candidates_all_come_back_and_score_alike_in_any_company(substituter):
    def scores(*candidates):
        found = substituter.suggest(CANCELLED, candidates=candidates)
        return {each.word: each.score for each in found.substitutes}

    three = scores("call off", "scrap", "zzxq")
    assert list(three)[-1] == "zzxqed"
    assert scores("called off") == pytest.approx({"called off": three["called off"]})
    assert len(scores(*(f"word{number}" for number in range(30)))) == 30
    huge = substituter.suggest("It was a *huge* error.", candidates=["enormous"])
    assert huge.substitutes[0].text == "It was an enormous error."


def test_streams_and_threads_give_what_single_calls_do(substituter):
    alone = [substituter.suggest(text) for text in TEXTS]
    for batched, single in zip(substituter.suggest_many(TEXTS), alone, strict=True):
        scores = [{s.text: s.score for s in each.substitutes} for each in (batched, single)]
        assert scores[0] == pytest.approx(scores[1], abs=1e-9)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(substituter.suggest, TEXTS)) == alone


def test_a_stream_is_lazy_and_a_bad_query_fails_at_its_turn(substituter):
    endless = (BRIGHT if number == 1 else "no mark" for number in count())
    first, second = islice(substituter.suggest_many(endless, return_errors=True), 2)
    assert (type(first), second.lemma) == (LexSubConError, "bright")
    results = substituter.suggest_many([Query("a big dog", target="big"), "no mark"])
    assert next(results).lemma == "big"
    with pytest.raises(LexSubConError, match="no target"):
        next(results)


def test_a_worker_process_loads_its_own_models(substituter):
    assert len(pickle.dumps(substituter)) < 10_000
    with multiprocessing.get_context("spawn").Pool(1) as workers:
        assert workers.apply(substituter.suggest, [BRIGHT]) == substituter.suggest(BRIGHT)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_fork_after_loading_is_an_error_and_not_a_hang(substituter):
    with multiprocessing.get_context("fork").Pool(1) as workers:
        result = workers.apply_async(substituter.suggest, [BRIGHT])
        with pytest.raises(LexSubConError, match="spawn"):
            result.get(timeout=60)


def test_augmenting_uses_only_confident_substitutes_and_keeps_the_labels(substituter):
    text = "Alice did not buy an awful car."
    example = Example(text, spans=[(27, 30)])
    (each, *_) = found = substituter.augment(example, variants=9, rate=1, min_score=0.8)
    assert (each.text[slice(*each.spans[0])], each.tokens) == ("car", None)
    assert "Alice did not purchase a terrible car." in [each.text for each in found]
    sure = {
        (word, each.word)
        for word in ("buy", "awful")
        for each in substituter.suggest(text, target=word).substitutes
        if each.confidence >= 0.8
    }
    changes = {(c.old, c.new) for each in found for c in each.changes}
    assert changes >= {("buy", "purchase"), ("awful", "terrible")}
    assert changes - sure == {("an", "a")}
    by_default = substituter.augment(example, variants=9, rate=1)
    assert by_default == substituter.augment(example, variants=9, rate=1, min_score=0.67)
    tagged = Example(["an", "awful", "film"], tags=["O", "O", "B-WORK"])
    assert ["a", "terrible", "film"] in [each.tokens for each in substituter.augment(tagged)]
    assert substituter.augment(text, protected=["bought", "awful", "cars"]) == []


def test_augmenting_changes_no_amount_or_date(substituter):
    text = "They rented the house yesterday for six months, at 40 cents an hour."
    found = substituter.augment(text, variants=50, min_score=0.3)
    changed = {change.old for each in found for change in each.changes}
    assert changed == {"rented", "house"}


@pytest.mark.parametrize(
    ("word", "kept", "dropped"),
    [
        ("awful", "terrible", "fine"),
        ("problem", "trouble", "issue"),  # near, but of another valence
        ("visit", "stay", "month"),  # as neutral, but a measure
    ],
)
def test_a_substitute_must_be_no_measure_and_of_the_words_valence(wordnet, word, kept, dropped):
    offered = [Substitute(each, each, 0, 1, each, {}) for each in (dropped, kept)]
    found = Suggestion(word, 0, len(word), word, "n", offered)
    assert [each.word for each in close_ones(found, offered, wordnet)] == [kept]


def test_an_interrupted_augment_goes_on_to_the_same_file(
    command, substituter, monkeypatch, tmp_path
):
    texts = ["An awful film.", "A huge error.", "No.", "They bought bread."]
    rows = [{"text": text, "label": 1} for text in texts] + [{"text": "x", "spans": [[0, 9]]}]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    arguments = ["augment", "--input", "in.jsonl", "--variants=1", "--min-score=0.1", "--output"]
    status, _, errors = command(*arguments, "whole.jsonl")
    assert (status, "in.jsonl, line 5: 0 to 9 is no span" in errors) == (1, True)
    assert "variants: 3, from 5 rows; rows with fewer than 1: 2" in errors
    whole = (tmp_path / "whole.jsonl").read_text()
    from_library = [
        v.text for each in substituter.augment_many(texts, variants=1, min_score=0.1) for v in each
    ]
    assert [json.loads(line)["text"] for line in whole.splitlines()] == from_library

    drawn, draw = [], substituter._draw

    def interrupted_once(batch, variation):
        drawn.append(batch[0])
        if len(drawn) == 3:
            raise KeyboardInterrupt
        return draw(batch, variation)

    monkeypatch.setattr(augment, "BATCH_SIZE", 1)
    monkeypatch.setattr(substituter, "_draw", interrupted_once)
    assert command(*arguments, "out.jsonl")[0] == 130
    (journal,) = tmp_path.glob("out.jsonl*")
    journal.write_bytes(journal.read_bytes()[:-4])  # as a kill in the middle of a line leaves it
    assert "going on after row 1" in command(*arguments, "out.jsonl")[2]
    assert len(drawn) == 3 + 4
    assert [path.read_text() for path in tmp_path.glob("out.jsonl*")] == [whole]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--rate", "10"], "rate is 10.0: input should be less than or equal to 1"),
        (["--variants", "0"], "variants is 0"),
        (["--column", "review"], "no column is named review"),
        (["--spans", "marks"], "has no column named marks"),
        (["--output", "in.csv"], "is the input too"),
        (["--output", "out.txt"], "could hold no labels"),
    ],
)
def test_a_mistake_in_augment_gets_one_line_and_leaves_nothing(command, tmp_path, arguments, cause):
    (tmp_path / "in.csv").write_text("text,label\nA big dog.,1\n")
    status, _, errors = command("augment", "--input", "in.csv", "--output", "out.csv", *arguments)
    assert (status, len(errors.splitlines()), cause in errors) == (1, 1, True)
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]


@pytest.mark.parametrize("name", ["suggest", "augment"])
def test_a_pipes_line_is_answered_before_the_next_is_sent(command, monkeypatch, name):
    (their_input, ours), (answers, their_output) = os.pipe(), os.pipe()
    arguments = [name, "--input", "-", "--output", "-", "--format", "jsonl"]
    arguments += ["--variants=1", "--min-score=0.1"] if name == "augment" else ["--target=awful"]
    with (
        ThreadPoolExecutor() as threads,
        os.fdopen(their_input) as stdin,
        os.fdopen(their_output, "w") as stdout,
        os.fdopen(answers) as replies,
        os.fdopen(ours, "w") as requests,
    ):
        monkeypatch.setattr(sys, "stdin", stdin)
        monkeypatch.setattr(sys, "stdout", stdout)
        status = threads.submit(cli.main, arguments)
        for number in range(2):
            print(
                json.dumps({"id": f"r{number}", "text": "An awful film."}),
                file=requests,
                flush=True,
            )
            assert select.select([replies], [], [], 60)[0]
            assert json.loads(replies.readline())["id"] == f"r{number}"
        requests.close()
        assert status.result() == 0


def test_a_text_in_another_language_gets_one_warning(substituter, caplog, monkeypatch):
    monkeypatch.setattr(substituter._loaded(), "_has_warned", False)
    substituter.suggest("Phosphorylated kinases *upregulate* mitochondrial biogenesis.")
    assert "English" not in caplog.text
    list(substituter.suggest_many(["Es una *idea* excelente para el proyecto."] * 40))
    assert caplog.text.count("does not look English") == 1


def test_weights_an_encoder_and_blocked_words_work_offline(substituter, monkeypatch, tmp_path):
    (tmp_path / "config.yaml").write_text("weights: {sentence: 0.5, gloss: 0.25}")
    (tmp_path / "words").write_text("\ufeffSmart\r\n")
    arguments = ["suggest", BRIGHT, "--encoder", find_model(MINILM).folder(), "--block", "clever"]
    arguments += ["--configfile", tmp_path / "config.yaml", "--block-file", tmp_path / "words"]
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("a connection was tried"))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: pytest.fail("a host was looked up"))
    options = cli.build_parser().parse_args(map(str, arguments))
    found = suggest.make_substituter(options).suggest(BRIGHT)
    assert {"smart", "clever"} <= set(words(substituter.suggest(BRIGHT))) - set(words(found))
    for each in found.substitutes:
        assert list(each.features) == ["one_pass", "sentence", "gloss"]
        assert sum(each.features.values()) == pytest.approx(each.score)


def test_a_paper_preset_runs_without_its_encoder():
    paper = Substituter("paper-small")
    found = paper.suggest(CANCELLED, candidates=["eat", "call off", "postponed"])
    assert set(words(found)) == {"ate", "called off", "postponed"}
    assert list(found.substitutes[0].features) == ["proposal", "gloss", "validation"]
    sure = {each.word: each.confidence for each in found.substitutes}
    assert sure["called off"] > 0.5 > sure["ate"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"preset": "big"}, "unknown preset 'big'"),
        ({"weights": {"sentence": 1}}, "needs a fine-tuned encoder"),
        ({"weights": {"glos": 1}}, "unknown feature 'glos'"),
        ({"encoder": "nowhere"}, "holds no sentence encoder"),
    ],
)
def test_bad_settings_are_refused_before_anything_loads(arguments, message):
    with pytest.raises(LexSubConError, match=message):
        Substituter(**arguments)


def test_importing_and_help_load_no_torch_and_the_library_no_snakemake():
    script = """
import sys, lexsubcon.cli.main
lexsubcon.Substituter()
lexsubcon.cli.main.build_parser().format_help()
assert "torch" not in sys.modules
import lexsubcon.substitution.engine
assert "snakemake" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_command_prints_json_or_one_line_of_error(command, substituter):
    status, out, _ = command("suggest", BRIGHT, "--json", "--top", "3")
    assert (status, json.loads(out)) == (0, substituter.suggest(BRIGHT, top=3).to_dict())
    assert "\x1b" not in command("suggest", "\x1b[2J a *big* dog")[1]
    for arguments in (["no mark"], [BRIGHT, "--top", "0"], ["--input", "absent.csv"]):
        status, out, err = command("suggest", *arguments)
        assert (status, out, err.count("\n")) == (1, "", 1)


def test_a_file_keeps_its_order_and_its_good_rows(command, tmp_path):
    rows = ["id,text,target", f"007,{BRIGHT},", "2,no mark,", "3,a big dog,big"]
    (tmp_path / "in.csv").write_text("\n".join(rows))
    status, out, err = command("suggest", "--input", "in.csv", "--output", "out.csv")
    assert (status, out) == (1, "")
    assert "in.csv, line 3: no target" in err
    written = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert [(r["id"], bool(r["substitutes"]), bool(r["error"])) for r in written] == [
        ("007", True, False),
        ("2", False, True),
        ("3", True, False),
    ]

    before = (tmp_path / "out.csv").read_bytes()
    (tmp_path / "bad.txt").write_text("no mark")
    assert "no row could be used" in command("suggest", "--input=bad.txt", "--output=out.csv")[2]
    assert (tmp_path / "out.csv").read_bytes() == before


@pytest.mark.parametrize("page", ["README.md", "docs/suggest.md", "docs/augment.md"])
def test_the_manuals_examples_print_what_they_show(command, page, capsys, substituter, monkeypatch):
    text = (PROJECT / page).read_text()
    sessions = re.findall(r"```console\n(.*?)```", text, re.DOTALL)
    programs = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert sessions
    assert programs

    def without_figures(shown):  # their last digits differ between CPUs
        return re.sub(r"-?\d+\.\d+", "#", shown).split()

    for step in "".join(sessions).split("$ ")[1:]:
        line, _, shown = step.partition("\n")
        if line.startswith("lexsubcon "):
            status, out, _ = command(*shlex.split(line)[1:])
        else:
            status, out = 0, subprocess.check_output(line, shell=True, encoding="utf-8")
        assert (status, without_figures(out.lstrip("\ufeff"))) == (0, without_figures(shown))
    monkeypatch.setattr("lexsubcon.Substituter", lambda: substituter)
    exec("".join(programs), {})
    shown = re.findall(r"^# (.*)", "".join(programs), re.MULTILINE)
    assert without_figures(capsys.readouterr().out) == without_figures("\n".join(shown))
