"""Fits one protocol's profile against parties and count."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple, dataclass, fields
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import nnls

from weir.analysis.costs.profile import Demand, Profile, Reach, timings, total_seconds

# An interval's half-width, as a logarithm: this, plus the worst error on a size left out...
_LEAST_DOUBT = 0.15
# ...or this where no size can be left out, and so much more for each doubling past the samples.
_UNCHECKED_DOUBT = 0.4
_DOUBT_PER_DOUBLING = 0.03

Vector = NDArray[np.float64]
# A term of a fit: the power of the number of peers, and of the number of items.
Term = tuple[float, int]
# The power that stands for (n - 1)/n: each party's mean share where one collects for all.
_STAR = 0.5
# In order of preference, where the samples cannot tell terms apart.
_PAIRWISE: list[Term] = [(1, 1), (1, 0), (0, 0), (0, 1)]
_OF_ONE_COUNT: list[Term] = [(1, 1), (0, 1), (1, 0), (0, 0)]
_FEW_TRIPS: list[Term] = [(0, 0), (0, 1), (1, 0), (1, 1)]
_MANY_TRIPS: list[Term] = [(0, 1), (0, 0), (1, 0), (1, 1)]
_STARS: list[Term] = [(_STAR, 1), (_STAR, 0)]
_SQUARES: list[Term] = [(2, 1), (2, 0)]
_SUMMED = ("bytes", "cpu_seconds")


@dataclass(frozen=True)
class Sample:
    parties: int
    count: int
    produced: int
    profile: Profile


@dataclass(frozen=True)
class Check:
    """A sample's seconds, and those predicted without the largest samples."""

    parties: int
    count: int
    predicted: float
    actual: float


class CostModel:
    """Each figure is a sum of non-negative terms: fixed and per item, for itself and each peer."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        self.samples = samples
        self._peers = np.array([sample.parties - 1.0 for sample in samples])
        self._items = np.array([float(max(sample.produced, 1)) for sample in samples])
        self._profiles: dict[tuple[int, int], Profile] = {}

    def covers(self, parties: int) -> bool:
        """Samples of one number of parties say nothing of another."""
        sampled = {sample.parties for sample in self.samples}
        return parties in sampled or len(sampled) > 1

    def produced(self, count: int) -> int:
        """`count`, rounded up to whole batches."""
        if all(sample.produced == sample.count for sample in self.samples):
            return count
        batch = math.gcd(*(sample.produced for sample in self.samples))
        # Batches that shrink with the count share no large divisor, but the least is still whole.
        smaller = (sample.produced for sample in self.samples if sample.count <= count)
        return max(-(-count // batch) * batch, batch, *smaller)

    def profile(self, parties: int, count: int) -> Profile:
        size = parties, self.produced(count)
        if size not in self._profiles:
            self._profiles[size] = {
                phase: Demand(
                    **{name: self._predict(phase, name, *size) for name in by_figure},
                )
                for phase, by_figure in self._terms.items()
            }
        return self._profiles[size]

    def shaped_like(self, other: "CostModel") -> "CostModel":
        """Adds the sizes that only `other` has, taking the two to differ by constant factors."""
        samples = list(self.samples)
        sizes = {(sample.parties, sample.count) for sample in samples}
        knows_batch = any(sample.produced != sample.count for sample in samples)
        for size in other.samples:
            if (size.parties, size.count) in sizes or size.profile.keys() != samples[
                0
            ].profile.keys():
                continue
            produced = self.produced(size.count) if knows_batch else size.produced
            nearest = self.samples[int(self._distances(size.parties, size.produced).argmin())]
            there = other.profile(size.parties, produced)
            here = other.profile(nearest.parties, nearest.produced)
            profile = {
                phase: Demand(*map(_scaled, *map(astuple, (demand, here[phase], there[phase]))))
                for phase, demand in nearest.profile.items()
            }
            samples.append(Sample(size.parties, size.count, produced, profile))
        return CostModel(samples)

    def seconds(self, parties: int, count: int, reach: Reach, cpu_speed: float = 1) -> float:
        return total_seconds(timings(self.profile(parties, count), parties, reach, cpu_speed))

    def checks(
        self,
        reach: Callable[[int], Reach],
        cpu_speed: float = 1,
        actual: Callable[[Sample], float] | None = None,
    ) -> list[Check]:
        """Leaves out the most parties, then the largest counts. `actual` knows samples' seconds."""

        def by_formula(sample: Sample) -> float:
            parties = sample.parties
            return total_seconds(timings(sample.profile, parties, reach(parties), cpu_speed))

        checks = []
        for left_out in self._largest():
            rest = CostModel([sample for sample in self.samples if sample not in left_out])
            for sample in left_out:
                size = sample.parties, sample.produced
                predicted = rest.seconds(*size, reach(sample.parties), cpu_speed)
                checks.append(Check(*size, predicted, (actual or by_formula)(sample)))
        return checks

    def doubt(self, parties: int, count: int, checks: Sequence[Check]) -> float:
        """The factor by which a prediction may be off, either way."""
        errors = [abs(math.log(check.predicted / check.actual)) for check in checks if check.actual]
        doublings = float(self._distances(parties, self.produced(count)).min())
        checked = _LEAST_DOUBT + max(errors) if errors else _UNCHECKED_DOUBT
        return math.exp(checked + _DOUBT_PER_DOUBLING * doublings)

    def _largest(self) -> Iterator[list[Sample]]:
        parties = sorted({sample.parties for sample in self.samples})
        if len(parties) > 2:
            yield [sample for sample in self.samples if sample.parties == parties[-1]]
        if len(set(self._items)) > 2:
            yield [sample for sample in self.samples if sample.produced == self._items.max()]

    @cached_property
    def _terms(self) -> dict[str, dict[str, list[Term]]]:
        return {phase: self._choose_terms(phase) for phase in self.samples[0].profile}

    def _choose_terms(self, phase: str) -> dict[str, list[Term]]:
        linear = _PAIRWISE if len(set(self._items)) > 1 else _OF_ONE_COUNT
        # Bytes are free of noise, so they alone decide whether work grows with the peers' square.
        plain, squared = (
            self._misfit(phase, self._usable(phase, linear + _STARS + more))
            for more in ([], _SQUARES)
        )
        work = linear + (_SQUARES if plain > 0.03 and squared < plain / 3 else [])
        trips = _MANY_TRIPS if self._values(phase, "trips").min() > 16 else _FEW_TRIPS
        special = {"bytes": work + _STARS, "trips": trips, "exposed_trips": trips}
        return {
            field.name: self._usable(phase, special.get(field.name, work))
            for field in fields(Demand)
        }

    def _usable(self, phase: str, terms: Sequence[Term]) -> list[Term]:
        usable: list[Term] = []
        for term in terms:
            columns = _design([*usable, term], self._peers, self._items / self._items.max())
            is_new = np.linalg.matrix_rank(columns) > len(usable)
            if is_new and not (phase == "setup" and term[1]):
                usable.append(term)
        return usable

    def _misfit(self, phase: str, terms: Sequence[Term]) -> float:
        values = self._values(phase, "bytes")
        design = _design(terms, self._peers, self._items)
        fitted = design @ _fit(design, values, np.ones_like(values))
        return float(np.max(abs(fitted - values) / np.maximum(values, 1)))

    def _predict(self, phase: str, name: str, parties: int, items: int) -> float:
        terms, values = self._terms[phase][name], self._values(phase, name)
        # Nearer samples count for more, so that the fit bends to what the terms leave out.
        weights = 1 / (0.25 + self._distances(parties, items))
        factors = _fit(_design(terms, self._peers, self._items), values, weights)
        (value,) = _design(terms, np.array([parties - 1.0]), np.array([float(items)])) @ factors
        return float(value) * (parties if name in _SUMMED else 1)

    def _values(self, phase: str, name: str) -> Vector:
        values = np.array([getattr(sample.profile[phase], name) for sample in self.samples], float)
        return values / (self._peers + 1) if name in _SUMMED else values

    def _distances(self, parties: int, items: int) -> Vector:
        """In doublings."""
        return np.asarray(
            abs(np.log2(self._peers / (parties - 1))) + abs(np.log2(self._items / items))
        )


def _scaled(value: float, before: float, after: float) -> float:
    return value * after / before if before else value + after


def _design(terms: Sequence[Term], peers: Vector, items: Vector) -> Vector:
    return np.column_stack(
        [
            (peers / (peers + 1) if of_peers == _STAR else peers**of_peers) * items**of_items
            for of_peers, of_items in terms
        ]
    )


def _fit(design: Vector, values: Vector, weights: Vector) -> Vector:
    """Least squares of the relative errors."""
    if not values.any():
        return np.zeros(design.shape[1])
    weights = weights / np.maximum(values, values[values > 0].min())
    weighted = design * weights[:, None]
    scales = np.linalg.norm(weighted, axis=0)
    factors: Vector = nnls(weighted / scales, values * weights, maxiter=1000)[0] / scales
    return factors
