"""It runs in a folder that holds results.tar.xz, unpacked."""

import json
import pickle
from pathlib import Path

from lexsubcon import Example, LexSubConError, Query, Substituter, rate_similarity

substituter = Substituter(
    "default",
    weights={"sentence": 0.5},
    encoder="results/sample",
    blocked=["nice"],
    allow_offensive=False,
    config={"device": "cpu", "ranker": "results/sample/ranker.json"},
)
substituter = pickle.loads(pickle.dumps(substituter)).load()

found = substituter.suggest("She has *bought* a car.", top=2, pos="v", candidates=["sell", "get"])
assert (found.target, found.lemma, found.pos, found.start, found.end) == (
    "bought",
    "buy",
    "v",
    8,
    14,
)
assert {each.lemma for each in found.substitutes} == {"sell", "get"}
for each in found.substitutes:
    assert each.text == f"She has {each.word} a car."
    assert {"sentence", "learned"} <= set(each.features)
    assert abs(sum(each.features.values()) - each.score) < 1e-6
    assert 0 <= each.confidence <= 1
assert json.loads(json.dumps(found.to_dict()))["substitutes"][0]["word"]

queries = [Query("Big dogs bark.", target="big"), "no mark"]
first, second = substituter.suggest_many(queries, top=1, return_errors=True)
assert (len(first.substitutes), isinstance(second, LexSubConError)) == (1, True)

example = Example("It was an awful day in Paris.", spans=[(23, 28)])
(variant,) = substituter.augment(example, variants=1, rate=0.1, min_score=0, seed=1)
assert variant.text[slice(*variant.spans[0])] == "Paris"
assert variant.changes[0].old != variant.changes[0].new

(encoder,) = map(str, Path("results/cache/finetune").glob("*/encoder"))
encoders = {role: {"english": encoder} for role in ("bert", "paraphrase", "labse")}
texts = "The *coast* has a *shore*.", "A *coast* is no *shore*."
rated = rate_similarity(*texts, language="en", config={"similarity": {"encoders": encoders}})
assert rated.contexts[0].words == ["coast", "shore"]
assert rated.change == rated.contexts[1].rating - rated.rating
