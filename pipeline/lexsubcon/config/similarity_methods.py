"""Every method, as a weighted sum of measures. A measure is named SOURCE.COLUMN."""

from collections.abc import Mapping
from dataclasses import dataclass

DEFAULT = "default"
DEFAULT_ENCODERS = ("bert", "paraphrase", "labse")
ENCODERS = (*DEFAULT_ENCODERS, "xlmr")
COSINES = ("cosine", "centred", "alone")
SIMLEX = "simlex.score"


@dataclass(frozen=True)
class Method:
    weights: Mapping[str, float]
    fitted: bool = False  # the weights are fitted to the ratings instead, out of fold

    @property
    def sources(self) -> list[str]:
        return list(dict.fromkeys(measure.partition(".")[0] for measure in self.weights))


def _sum(*measures: str) -> Method:
    return Method(dict.fromkeys(measures, 1))


def _difference(measure: str, benchmark: str) -> Method:
    return Method({measure: 1, benchmark: -1})


def _fitted(*measures: str) -> Method:
    return Method(dict.fromkeys(measures, 0), fitted=True)


def _cosines(*encoders: str) -> list[str]:
    return [f"{encoder}.{kind}" for encoder in encoders for kind in COSINES]


METHODS = {
    DEFAULT: _fitted(*_cosines(*DEFAULT_ENCODERS)),
    "default+xlmr": _fitted(*_cosines(*ENCODERS)),
    "default+overlaps": _fitted(
        *_cosines(*DEFAULT_ENCODERS), "overlaps.substitutes", "overlaps.senses"
    ),
    "centred-mean": Method({f"{encoder}.centred": 1 / 3 for encoder in DEFAULT_ENCODERS}),
    **{f"{kind}-{each}": _sum(f"{each}.{kind}") for each in ENCODERS for kind in COSINES},
    "substitutes": _sum("overlaps.substitutes"),
    "senses": _sum("overlaps.senses"),
    "a2": _sum("elmo.top"),
    "a2-layer0": _difference("elmo.top", "elmo.layer0"),
    "a2-word2vec": _difference("elmo.top", "word2vec.static"),
    "a2-bert": _sum("bert.top"),
    "a2-layer0-bert": _difference("bert.top", "bert.layer0"),
    "a2-static-bert": _difference("bert.top", "bert.static"),
    "default+simlex": _fitted(*_cosines(*DEFAULT_ENCODERS), SIMLEX),
    "centred-bert+simlex": _fitted("bert.centred", SIMLEX),
    "simlex": _sum(SIMLEX),
    "a1-1": _sum(SIMLEX, "counts.shift"),
    "a1-2": _sum(SIMLEX, "fasttext.centroid_shift"),
    "a1-3": _sum(SIMLEX, "fasttext.multi_centroid_shift"),
    "a1-2-bert": _sum(SIMLEX, "bert.centroid_shift"),
    "a1-3-bert": _sum(SIMLEX, "bert.multi_centroid_shift"),
}
