import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexsubcon import LexSubConError, Query
from lexsubcon.core.queries import locate

CONTEXT = st.text(st.characters(exclude_characters="*", exclude_categories=["Cs"]), max_size=30)
WORDS = st.from_regex(r"[a-zA-Zé]{1,9}([ -][a-z]{1,5})?", fullmatch=True)


@given(CONTEXT, WORDS, CONTEXT)
def test_stars_and_offsets_give_the_same_span_and_text(left, word, right):
    starred = locate(f"{left} *{word}* {right}")
    assert (starred.text, starred.start) == (f"{left} {word} {right}", len(left) + 1)
    assert starred.text[starred.start : starred.end] == word
    assert locate(Query(starred.text, start=starred.start, end=starred.end)) == starred


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("a **big** dog", "a [big] dog"),
        ("2*3 * 4 is *small*", "2*3 * 4 is [small]"),
        ("Go *quickly!* now", "Go [quickly]! now"),
        ("the *dog's* bone", "the [dog]'s bone"),
        ("the *U.S.* economy", "the [U.S.] economy"),
        ("the *dog*'s bone", "the [dog]'s bone"),
        ("a *cafe\u0301* here", "a [cafe\u0301] here"),
        (Query("The party sold art.", target="art"), "The party sold [art]."),
        (Query("Big dogs", target=" big "), "[Big] dogs"),
        (Query("a *big* big dog", target="big"), "a [big] big dog"),
        (Query("a *very* big dog", target="big"), "a *very* [big] dog"),
        (Query("They called\noff it", target="called off"), "They [called\noff] it"),
        (Query("a big dog", start=1, end=6), "a [big] dog"),
    ],
)
def test_the_target_is_found(query, expected):
    found = locate(query)
    text, start, end = found.text, found.start, found.end
    assert f"{text[:start]}[{text[start:end]}]{text[end:]}" == expected


@pytest.mark.parametrize(
    ("query", "message"),
    [
        (Query("The party sold art, and more art.", target="art"), "occurs twice: put stars.*15"),
        (Query("The party", target="art"), "not a whole word"),
        ("no marks", "no target: put stars"),
        ("a *big dog", "no target"),
        ("a *big* *dog*", "2 words are in stars"),
        ("we had *3* of them", "'3' is not a word"),
        ("We *don't* agree", "two words in one"),
        (" ", "the text is empty"),
        (None, "the text is empty"),
        (7, "must be a string, not int"),
        ("a *big* \ud83d", "not valid Unicode"),
        (Query("a party", start=3, end=6), "'art', which is not a whole word"),
        (Query("a big dog", start=2, end=5, target="dog"), "'big', which is not 'dog'"),
        (Query("a big dog", start=5, end=2), "no span of a text of 9"),
        (Query("a big dog", start=2), "both start and end"),
        (Query("a big dog", start="two", end=5), "whole numbers"),
        (Query("She *bought* it.", pos="VBX"), "unknown part of speech 'VBX'"),
        (Query("*a*", candidates=[]), "candidates is empty"),
        (Query("*a*", candidates=["b", " "]), "a candidate is empty"),
        (Query("*a*", candidates=iter(int, 1)), "limit of 1,000"),
        (Query("*a*", candidates=["b" * 101]), "limit of 100"),
        (f"*{'a' * 101}*", "limit of 100"),
        ("*a* " + "b" * 100_000, "limit of 100,000"),
    ],
    ids=lambda value: str(value)[:30].encode(errors="replace").decode(),
)
def test_a_bad_query_names_its_fault(query, message):
    with pytest.raises(LexSubConError, match=message):
        locate(query)


def test_markdowns_stars_stay_where_the_target_is_named():
    found = locate(Query("A huge, **huge** error.", target="huge"))
    assert (found.text, found.start, found.end) == ("A huge, **huge** error.", 10, 14)
    assert locate("A **huge** error.").text == "A huge error."
