"""Several systems' figures on the same items, with intervals and paired differences."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from lexsubcon.metrics.bootstrap import interval, resample
from lexsubcon.metrics.tally import Tally, percent


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0


@dataclass(frozen=True)
class Cell:
    metric: str
    system: str
    score: Estimate
    # The first system that has this metric, and the difference from it. None in its own cell.
    baseline: str | None
    difference: Estimate | None
    deviation: float | None = None  # over seeds, where the score is their mean


def compare(
    systems: Mapping[str, Mapping[str, Tally]], metrics: Sequence[str], lemmas: Mapping[str, str]
) -> list[Cell]:
    """By metric, then by system. A figure that a system's files don't give has no cell."""
    values = {
        (metric, system): value
        for metric in metrics
        for system, tallies in systems.items()
        if (value := percent(tallies.get(metric, {}))) is not None
    }
    drawn = resample([systems[system][metric] for metric, system in values], lemmas)
    resampled = dict(zip(values, drawn, strict=True))
    baselines: dict[str, str] = {}
    cells = []
    for (metric, system), value in values.items():
        score = Estimate(value, *interval(resampled[metric, system]))
        if (baseline := baselines.setdefault(metric, system)) == system:
            cells.append(Cell(metric, system, score, None, None))
            continue
        paired = resampled[metric, system] - resampled[metric, baseline]
        difference = Estimate(round(value - values[metric, baseline], 2), *interval(paired))
        cells.append(Cell(metric, system, score, baseline, difference))
    return cells
