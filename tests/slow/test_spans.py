from hypothesis import given
from hypothesis import strategies as st

from lexsubcon.core.instances import Instance
from lexsubcon.models.batching import Batcher
from support import marked

texts = st.text("ab .\n東🦊", max_size=60)
words = st.text("xyé🦊", min_size=1, max_size=6)


@st.composite
def instances(draw):
    left, target = draw(texts), draw(words)
    return Instance("1", left + target + draw(texts), len(left), len(left + target), "x", "n", "NN")


@given(instances(), st.integers(1, 6))
def test_a_window_is_the_nearest_words_around_the_same_target(instance, size):
    window = instance.window(size)
    assert window.target == instance.target
    assert instance.left.endswith(window.left)
    assert instance.right.startswith(window.right)
    assert window.left.split() == instance.left.split()[-size:]
    assert window.right.split() == instance.right.split()[:size]
    assert window.window(size) == window


@given(instances(), words)
def test_a_substitution_changes_nothing_but_the_target(instance, word):
    new = instance.substituted("lemma", word)
    assert (new.left, new.target, new.right) == (instance.left, word, instance.right)


def test_a_window_is_bounded_in_text_without_spaces():
    window = marked("x" * 10**6 + " *slick* " + "y" * 10**6, "slick.a").window(8)
    assert window.target == "slick"
    assert len(window.text) < 500


@given(st.lists(st.integers(1, 50)), st.integers(1, 200))
def test_batches_cover_everything_once_within_the_budget(lengths, budget):
    batches = []
    found = Batcher(budget).map(lengths, lambda batch: batches.append(batch) or batch)
    assert found == list(range(len(lengths)))
    assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))
    for batch in batches:
        assert len(batch) == 1 or len(batch) * max(lengths[index] for index in batch) <= budget
