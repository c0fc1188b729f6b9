"""Medians and ratios, each with an interval. docs/reports.md gives the method."""

import functools
import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace

from scipy.special import bdtr, stdtrit

CONFIDENCE = 0.95
# However steady the runs are, a smaller difference is not called a win.
SMALLEST_WIN = 1.01


@dataclass(frozen=True)
class Estimate:
    """The median of some repetitions, within `low` and `high`."""

    median: float
    low: float
    high: float
    repetitions: int
    log_variance: float | None  # of the median's logarithm; None where the runs cannot tell


@dataclass(frozen=True)
class Ratio:
    """A ratio of medians. Where the noise is unknown, its interval is everything."""

    value: float
    low: float = 0.0
    high: float = math.inf

    @property
    def bounded(self) -> bool:
        return math.isfinite(self.high)

    @property
    def clearly_above_one(self) -> bool:
        return self.low > SMALLEST_WIN


@functools.cache
def _outer_values_dropped(repetitions: int) -> int:
    dropped = 0
    while 2 * bdtr(dropped + 1, repetitions, 0.5) <= 1 - CONFIDENCE:
        dropped += 1
    return dropped


def estimate(samples: Sequence[float], *, counted: bool = False) -> Estimate:
    """The interval lies between order statistics. One `counted` sample is exact, unlike a time."""
    ordered, size = sorted(samples), len(samples)
    log_variance = None
    if ordered[0] > 0 and (size > 1 or counted):
        logs = [math.log(sample) for sample in ordered]
        mean = sum(logs) / size
        variance = sum((log - mean) ** 2 for log in logs) / max(size - 1, 1)
        log_variance = math.pi / 2 * variance / size
    dropped = _outer_values_dropped(size)
    median = statistics.median(ordered)
    return Estimate(median, ordered[dropped], ordered[-1 - dropped], size, log_variance)


def widened(found: Estimate, factor: float) -> Estimate:
    """With a model's own doubt, which is taken as two standard deviations of the logarithm."""
    if factor == 1:
        return found
    variance = (found.log_variance or 0) + (math.log(factor) / 2) ** 2
    return replace(found, low=found.low / factor, high=found.high * factor, log_variance=variance)


def ratio(top: Estimate, bottom: Estimate, confidence: float = CONFIDENCE) -> Ratio:
    """`top` over `bottom`, with Welch's interval on logarithms."""
    if bottom.median == 0:
        return Ratio(math.inf if top.median else 1.0)
    value = top.median / bottom.median
    if top.log_variance is None or bottom.log_variance is None:
        return Ratio(value)
    variance = top.log_variance + bottom.log_variance
    if variance < 1e-24:
        return Ratio(value, value, value)
    freedom = variance**2 / (
        top.log_variance**2 / max(top.repetitions - 1, 1)
        + bottom.log_variance**2 / max(bottom.repetitions - 1, 1)
    )
    reach = float(stdtrit(freedom, (1 + confidence) / 2)) * math.sqrt(variance)
    factor = math.exp(min(reach, 50))
    return Ratio(value, value / factor, value * factor)
