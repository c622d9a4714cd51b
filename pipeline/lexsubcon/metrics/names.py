"""Every metric's key, its heading in a paper, and the prediction files that can give it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Metric:
    heading: str
    kinds: tuple[str, ...]

    @property
    def plain_heading(self) -> str:
        return self.heading.replace("$", "").replace("_", "")


METRICS = {
    "best": Metric("best", ("best",)),
    "best_mode": Metric("best-mode", ("best",)),
    "oot": Metric("oot", ("oot",)),
    "oot_mode": Metric("oot-mode", ("oot",)),
    "p_at_1": Metric("P@1", ("best", "oot")),
    "p_at_3": Metric("P@3", ("oot",)),
    "r_at_10": Metric("R@10", ("oot",)),
    "gap": Metric("GAP", ("ranked",)),
    "lenient_a_f_at_10": Metric("lenient $F_a$@10", ("swords",)),
    "lenient_c_f_at_10": Metric("lenient $F_c$@10", ("swords",)),
    "strict_a_f_at_10": Metric("strict $F_a$@10", ("swords",)),
    "strict_c_f_at_10": Metric("strict $F_c$@10", ("swords",)),
}
