"""The check of the fit, on CoInCo dev without labels: `python benchmarks/fit.py [ITEMS]`.

A real sentence's own word is grammatical, and its other forms mostly are not. Nor is a verb that
needs another preposition. T5, which was trained on CoLA and which lexsubcon never uses, then judges
whole sentences. The check is timed against the rest of the same calls.
"""

import random
import sys
import time
from statistics import fmean

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from fit_weights import as_written, training_rows
from lexsubcon.api.user_cache import open_toolkit
from lexsubcon.config.library import library_config
from lexsubcon.core.instances import Instance
from lexsubcon.core.queries import Ask
from lexsubcon.lexicon.inflection import TAGS, inflect
from lexsubcon.substitution.engine import Engine
from lexsubcon.substitution.wording.checking import Checker
from lexsubcon.substitution.wording.fitting import Form, Slot
from lexsubcon.substitution.wording.judging import choose_forms

JUDGE = "google-t5/t5-base"
NEEDS = {"rely": "on", "consist": "of", "belong": "to", "cope": "with", "abstain": "from"}
PREPOSITIONS = {*NEEDS.values(), "for", "in", "into", "at", "about"}


def real_slot(row: dict) -> Slot:
    own = as_written(row)
    return Slot(Instance("", own.text, own.start, own.end, row["lemma"], row["pos"], row["tag"]))


def made_cases(rows: list[dict], engine: Engine) -> None:
    chosen, chance, caught, alarms = [], [], [], []
    for row in (each for each in rows if each["pos"] in "nv" and each["start"]):
        slot = real_slot(row)
        own, tag = slot.instance, row["tag"]
        words = dict.fromkeys(inflect(own.lemma, each) for each in TAGS[own.pos])
        forms = {"own": [Form(word, tag) for word in words]}
        following = own.right.split()[:1]
        if own.pos == "v" and PREPOSITIONS.intersection(following):
            verbs = [verb for verb, needed in NEEDS.items() if [needed] != following]
            verbs += [each["substitute"] for each in row["gold"] if each["count"] > 1]
            forms |= {verb: [Form(inflect(verb, tag), tag)] for verb in verbs}
        if own.target in words and len(words) > 1:
            judged = choose_forms(slot, forms, engine.toolkit)
            chosen.append(judged.pop("own").word == own.target)
            chance.append(1 / len(words))
            for verb, each in judged.items():
                (caught if verb in NEEDS else alarms).append(each.excess("sequel") > 1)
    print(f"the real form is chosen for {fmean(chosen):.1%} of {len(chosen)}", end=" ")
    print(f"nouns and verbs (by chance, {fmean(chance):.1%})")
    print(f"the next words lose over 2 after {fmean(caught):.1%} of {len(caught)} verbs", end=" ")
    print(f"that need another preposition, and {fmean(alarms):.1%} of {len(alarms)} gold verbs")


def first_answers(rows: list[dict], engine: Engine) -> list[tuple[str, str, str]]:
    """Each sentence, then with the unchecked first word, then with the checked first word."""
    checking, check = [], Checker.check

    def timed(*arguments):
        started = time.process_time()
        found = check(*arguments)
        checking.append(time.process_time() - started)
        return found

    Checker.check, started = timed, time.process_time()
    answers = [engine.suggest([Ask(as_written(row), 40)])[0] for row in rows]
    rest = time.process_time() - started - sum(checking)
    print(f"the check adds {sum(checking) / rest:.0%} to {rest / len(rows):.3f} s a target")
    return [
        (each.text, max(words, key=lambda one: one.score - one.features["fit"]).text, words[0].text)
        for each in answers
        if (words := each.substitutes)
    ]


@torch.inference_mode()
def judge_grammar(triples: list[tuple[str, str, str]]) -> None:
    tokenizer = AutoTokenizer.from_pretrained(JUDGE)
    model = AutoModelForSeq2SeqLM.from_pretrained(JUDGE).eval()
    yes, no = (tokenizer(word)["input_ids"][0] for word in ("acceptable", "unacceptable"))

    def is_acceptable(text: str) -> bool:
        inputs = tokenizer(f"cola sentence: {text}", return_tensors="pt")
        logits = model(**inputs, decoder_input_ids=torch.tensor([[0]])).logits[0, 0]
        return bool(logits[yes] > logits[no])

    changed = [each for each in triples if each[1] != each[2] and is_acceptable(each[0])]
    before, after = (sum(is_acceptable(each[place]) for each in changed) for place in (1, 2))
    print(f"of {len(changed)} acceptable sentences whose first word the check changes,", end=" ")
    print(f"{before} stay acceptable without it, and {after} with it")


def main(count: int = 400) -> None:
    config, rows = library_config("default", {}, {}, has_encoder=False), training_rows("coinco")
    engine = Engine(config, open_toolkit(config))
    engine.warm_up()
    judge_grammar(first_answers(random.Random(1).sample(rows, count), engine))
    made_cases(random.Random(2).sample(rows, min(len(rows), 5 * count)), engine)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
