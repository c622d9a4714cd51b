"""Rebuilds the table of opposites that WordNet lacks: `python benchmarks/opposites.py`.

The masked LM says which words people set against a word, and the entailment model keeps those that
contradict it. No person has checked the pairs. It then prints how the table agrees with WordNet's
antonyms, and with the substitutes that three annotators or more gave.
"""

from statistics import fmean

import numpy as np
from fit_weights import training_rows

from lexsubcon.api.user_cache import open_toolkit
from lexsubcon.config import load_config
from lexsubcon.core.instances import Instance
from lexsubcon.core.vectors import highest
from lexsubcon.lexicon.frequency import zipf
from lexsubcon.lexicon.opposites import TABLE, TABLED_PARTS, tabled
from lexsubcon.lexicon.wordnet import WordNet
from lexsubcon.models.pair_classifier import PairClassifier
from lexsubcon.models.proposal_lm import ProposalLM

BEFORE, AFTER, STATEMENT = "whether {} or ", ", it does not matter.", "It is {}."
RAREST_ZIPF, RIVALS, LEAST_CONTRADICTION = 2.8, 20, 0.95


def build(wordnet: WordNet, lm: ProposalLM, judge: PairClassifier) -> dict[str, list[str]]:
    parts: dict[str, set[str]] = {}
    for lemma, pos in wordnet.entries():
        if pos in TABLED_PARTS and lemma.isalpha():
            parts.setdefault(lemma, set()).add(pos)
    lemmas = [lemma for lemma in parts if zipf(lemma) >= RAREST_ZIPF]
    words, table = {token: word for word, token in lm.vocabulary.items()}, {}
    for chunk in np.array_split(np.array(lemmas, object), len(lemmas) // 256):
        questions = [[lm.masked(_blank(BEFORE.format(lemma)))] for lemma in chunk]
        pairs = [
            (lemma, other)
            for lemma, (scores,) in zip(chunk, lm.predict(questions), strict=True)
            for other in map(words.get, highest(scores, np.isfinite(scores), RIVALS))
            if other != lemma and parts[lemma] & parts.get(other, set())
        ]
        statements = [tuple(map(STATEMENT.format, pair)) for pair in pairs]
        chances = np.exp(judge.log_probabilities(statements, judge.label("contradiction")))
        for (lemma, other), chance in zip(pairs, chances, strict=True):
            if chance > LEAST_CONTRADICTION:
                table.setdefault(lemma, []).append(other)
    return table


def _blank(left: str) -> Instance:
    return Instance("", f"{left}_{AFTER}", len(left), len(left) + 1, "", "", "")


def measure(wordnet: WordNet) -> None:
    antonyms, gold = set(), set()
    for row in training_rows("ls07") + training_rows("coinco"):
        if (pos := row["pos"]) in TABLED_PARTS:
            lemma, synonyms = row["lemma"], wordnet.synonyms(row["lemma"], pos)
            names = (name for sense in wordnet.senses(lemma, pos)[:1] for name in sense.antonyms)
            antonyms |= {(lemma, wordnet.synset(name).lemmas[0]) for name in names}
            voted = (each["substitute"] for each in row["gold"] if each["count"] >= 3)
            gold |= {(lemma, word) for word in voted if word not in synonyms}
    for name, pairs in (("antonyms", antonyms), ("gold words that are no synonyms", gold)):
        print(f"it has {fmean(b in tabled(a) for a, b in pairs):.1%} of {len(pairs)} {name}")


def main() -> None:
    toolkit = open_toolkit(load_config({"features": ["learned", "entailment"]}))
    models = (("masked_lm", ProposalLM), ("entailment", PairClassifier))
    table = build(toolkit.wordnet, *(toolkit.fast_model(*each) for each in models))
    TABLE.write_text("".join(f"{a}\t{' '.join(sorted(b))}\n" for a, b in table.items()), "utf-8")
    measure(toolkit.wordnet)


if __name__ == "__main__":
    main()
