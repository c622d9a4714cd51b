import polars as pl
import pytest
import torch

from lexsubcon.benchmark.datasets.splits import read_split
from lexsubcon.core.schemas import INSTANCES
from lexsubcon.io import tables
from lexsubcon.io.manifest import read_manifest
from lexsubcon.models.loading import load_sentence_transformer
from lexsubcon.substitution.training import loop
from lexsubcon.substitution.training.back_translation import back_translate
from lexsubcon.substitution.training.finetuning import (
    finetune,
    label_pairs,
    measure,
    warn_of_collapse,
)
from lexsubcon.substitution.training.loop import Schedule
from lexsubcon.substitution.training.pairs import build_pairs, substitutes_by_kind
from lexsubcon.workflow.job import Job
from lexsubcon.workflow.stages.training import pairs
from support import marked

KINDS = {"clever": "gold", "smart": "synonym", "shiny": "other_sense", "vivid": "other_sense"}
PAIRS = build_pairs(marked("a *bright* boy", "bright.a"), None, KINDS, {"clever": 2})
PAPER_LABELS = {"gold": 1.0, "synonym": 0.9, "other_sense": None}
WITH_NEGATIVES = {**PAPER_LABELS, "other_sense": 0.0}


def test_negatives_are_left_out_unless_they_have_a_label():
    assert label_pairs(PAIRS, PAPER_LABELS)["label"].to_list() == pytest.approx([1, 0.9])
    assert label_pairs(PAIRS, WITH_NEGATIVES)["label"].to_list() == pytest.approx([1, 0.9, 0, 0])


def test_gold_is_graded_by_its_count_and_wrong_candidates_are_negatives(wordnet):
    instance, counts = marked("a *bright* boy", "bright.a"), {"clever": 4, "able": 1}
    kinds = substitutes_by_kind(instance, counts, None, wordnet, ["clever", "dull", "tall"])
    labels = {"gold": 1.0, "rarest_gold": 0.8, "other_sense": None, "wrong": 0.5}
    examples = label_pairs(build_pairs(instance, None, kinds, counts), labels)
    assert dict(examples.select("substituted", "label").iter_rows()) == pytest.approx(
        {"a clever boy": 1, "a able boy": 0.85, "a dull boy": 0.5, "a tall boy": 0.5}
    )


def test_training_moves_cosines_to_their_labels_and_repeats_with_its_seed(tiny):
    def trained(seed):
        model = load_sentence_transformer(tiny.encoder, "cpu")
        finetune(model, label_pairs(PAIRS, WITH_NEGATIVES), Schedule(25, 2, 0.003, 0.1, seed))
        return measure(model, PAIRS)

    before = measure(load_sentence_transformer(tiny.encoder, "cpu"), PAIRS)
    after = trained(0)
    assert after["other_sense_cosine"] < before["other_sense_cosine"] - 0.2
    assert after["gold_wins"] == 1
    assert after == trained(0) != trained(1)


@pytest.mark.parametrize("dropout", [True, False])
def test_without_dropout_a_sentence_has_one_vector_in_training(tiny, dropout):
    model, same = load_sentence_transformer(tiny.encoder, "cpu"), []
    model.transformers_model.embeddings.dropout.p = 0.5  # the tiny model has none

    def loss(part):
        one, other = model(model.preprocess(["a bright boy"] * 2))["sentence_embedding"]
        same.append(torch.allclose(one, other))
        return one.sum()

    loop.train(model, [5], loss, Schedule(1, 1, 0.01, 0, seed=0, dropout=dropout))
    assert same == [not dropout]


def test_an_encoder_that_gives_every_sentence_one_vector_gets_a_warning(tiny, caplog):
    model = load_sentence_transformer(tiny.encoder, "cpu")
    before = measure(model, PAIRS)
    warn_of_collapse(before, before)
    assert not caplog.text
    torch.nn.init.ones_(model.transformers_model.embeddings.word_embeddings.weight)
    warn_of_collapse(before, measure(model, PAIRS))
    assert "the same vector" in caplog.text


def weights_after(tiny, epochs=3, **options):
    model = load_sentence_transformer(tiny.encoder, "cpu")
    schedule = Schedule(epochs, batch_size=2, learning_rate=0.01, warmup=0.2, seed=0)
    finetune(model, label_pairs(PAIRS, WITH_NEGATIVES), schedule, **options)
    return model.state_dict()


@pytest.mark.parametrize("options", [{}, {"adapter_rank": 2, "bf16": True}])
def test_interrupted_training_goes_on_from_its_checkpoint_to_the_same_weights(
    options, tiny, tmp_path, monkeypatch, caplog
):
    def interrupt(progress):
        progress.done += 1
        if progress.done == 4:
            raise KeyboardInterrupt

    checkpoint = tmp_path / "checkpoint.safetensors"
    with monkeypatch.context() as patch:
        patch.setattr(loop, "SECONDS_BETWEEN_CHECKPOINTS", 0)
        patch.setattr(loop.Progress, "advance", interrupt)
        with pytest.raises(KeyboardInterrupt):
            weights_after(tiny, checkpoint=checkpoint, **options)
    caplog.set_level("INFO", "lexsubcon")
    expected = weights_after(tiny, **options)
    resumed = weights_after(tiny, checkpoint=checkpoint, **options)
    assert "resuming after 3 training steps" in caplog.text
    torch.testing.assert_close(resumed, expected, rtol=0, atol=0)

    checkpoint.write_bytes(checkpoint.read_bytes()[:-9])
    restarted = weights_after(tiny, checkpoint=checkpoint, **options)
    assert "is damaged, so training starts again" in caplog.text
    torch.testing.assert_close(restarted, expected, rtol=0, atol=0)


def test_training_that_goes_on_in_another_precision_names_both(tiny, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    examples, checkpoint = label_pairs(PAIRS, WITH_NEGATIVES), tmp_path / "checkpoint.safetensors"
    for epochs, bf16, expected in ((1, True, ["bf16"]), (2, False, ["bf16", "fp32"])):
        model = load_sentence_transformer(tiny.encoder, "cpu")
        schedule = Schedule(epochs, batch_size=2, learning_rate=0.01, warmup=0, seed=0)
        assert finetune(model, examples, schedule, bf16=bf16, checkpoint=checkpoint) == expected


def test_an_adapter_ends_up_as_a_change_of_low_rank_to_the_exact_weights(tiny):
    before = load_sentence_transformer(tiny.encoder, "cpu").state_dict()
    after = weights_after(tiny, adapter_rank=2, bf16=True)
    assert after.keys() == before.keys()
    changes = {name: after[name] - before[name] for name in before}
    changed = [name for name, change in changes.items() if change.any()]
    assert changed
    assert all("encoder.layer" in name for name in changed)
    assert {int(torch.linalg.matrix_rank(changes[name], atol=1e-6)) for name in changed} <= {1, 2}


def test_an_epoch_sees_each_example_once_and_the_rate_rises_and_falls():
    schedule = Schedule(epochs=2, batch_size=4, learning_rate=1, warmup=0.3, seed=0)
    batches = schedule.batches(10)
    assert list(map(len, batches)) == [4, 4, 2] * 2
    first, second = ([index for batch in batches[at : at + 3] for index in batch] for at in (0, 3))
    assert sorted(first) == sorted(second) == list(range(10))
    assert first != second
    assert [schedule.rate(step, 6) for step in range(6)] == [0.5, 1, 1, 0.75, 0.5, 0.25]


def test_faulty_back_translations_are_counted_and_never_reach_training(toolkit, tmp_path):
    paths = {name: [tmp_path / f"{name}.parquet"] for name in ("instances", "back_translation")}
    rows = read_split(read_manifest().datasets["sample"].splits["trial"], "utf-8")[:3]
    tables.write(pl.DataFrame(rows, schema=INSTANCES), paths["instances"][0], {})
    job = Job("pairs", paths, {"table": tmp_path / "pairs.parquet"}, toolkit)
    sound = "Her bright girl found the answer before supper."
    outputs = {rows[1]["text"]: "a bright lamp lamp lamp over the table", rows[2]["text"]: ""}
    translated = back_translate(
        job.instances(20), lambda sentences, *_: [outputs.get(each, sound) for each in sentences]
    )
    tables.write(translated, paths["back_translation"][0], {})

    pairs(job, window=20, sense_method="embedding")
    assert set(tables.read(job.outputs["table"]).filter("back_translated")["original"]) == {sound}
    counts = tables.read_provenance(job.outputs["table"])["pairs"]["back_translations"]
    assert {status: n for status, n in counts.items() if n} == {"kept": 1, "looping": 1, "empty": 1}
