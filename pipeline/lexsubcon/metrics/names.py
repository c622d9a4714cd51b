"""Every metric's key, its heading in a paper, the prediction files that give it, and its sense."""

from dataclasses import dataclass

from lexsubcon.metrics.tsar import DEPTHS, TOP_GOLD_DEPTHS


@dataclass(frozen=True)
class Metric:
    heading: str
    kinds: tuple[str, ...]
    meaning: str

    @property
    def plain_heading(self) -> str:
        return self.heading.replace("$", "").replace("_", "")


def _f_at_10(mode: str, level: str) -> Metric:
    wanted = {"a": "over half", "c": "at least a tenth"}[level]
    meaning = f"The F-score of the first ten against the words that {wanted} of the raters accept."
    skips = " Answers that nobody rated are skipped." if mode == "lenient" else ""
    return Metric(f"{mode} $F_{level}$@10", ("swords",), meaning + skips)


METRICS = {
    "best": Metric(
        "best", ("best",), "The share of an item's gold votes that the first answer has."
    ),
    "best_mode": Metric(
        "best-mode", ("best",), "How often the first answer is the word with the most votes."
    ),
    "oot": Metric("oot", ("oot",), "Out of ten: the share of the votes that the first ten have."),
    "oot_mode": Metric(
        "oot-mode", ("oot",), "How often the word with the most votes is among the first ten."
    ),
    "p_at_1": Metric("P@1", ("best", "oot"), "How often the first answer is a gold word."),
    "p_at_3": Metric("P@3", ("oot",), "The share of the first three answers that are gold words."),
    "r_at_10": Metric("R@10", ("oot",), "The share of the gold words that are in the first ten."),
    "gap": Metric("GAP", ("ranked",), "How well given candidates are ordered by their votes."),
    **{
        f"{mode}_{level}_f_at_10": _f_at_10(mode, level)
        for mode in ("lenient", "strict")
        for level in "ac"
    },
    "acc_at_1": Metric("ACC@1", ("tsar",), "How often the first answer is a gold word."),
    **{
        f"{name}_at_{k}": Metric(f"{heading}@{k}", ("tsar",), meaning.format(k))
        for name, heading, depths, meaning in (
            ("map", "MAP", DEPTHS, "The mean average precision of the first {} answers."),
            ("potential", "Potential", DEPTHS, "How often the first {} have a gold word."),
            ("top_gold", "top gold", TOP_GOLD_DEPTHS, "How often the first {} have the favourite."),
        )
        for k in depths
    },
}
