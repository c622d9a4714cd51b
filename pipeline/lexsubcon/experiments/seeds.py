"""One metric over several seeds."""

import statistics
from collections.abc import Sequence

from lexsubcon.metrics.tally import Tally, percent


def mean_tally(tallies: Sequence[Tally]) -> Tally:
    """Averaged item by item, so that the mean gets intervals like any one system."""
    return {
        name: (
            statistics.fmean(tally[name][0] for tally in tallies),
            statistics.fmean(tally[name][1] for tally in tallies),
        )
        for name in tallies[0]
    }


def deviation(tallies: Sequence[Tally]) -> float | None:
    values = [value for tally in tallies if (value := percent(tally)) is not None]
    return round(statistics.stdev(values), 2) if len(values) > 1 else None
