"""Our figures for one entry of a paper: one under each preset, or none where no run gave it."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from weir.analysis.cells import Cell, group
from weir.analysis.estimates import Estimate, ratio
from weir.analysis.measures import Measure, Run

PRESETS = {"paper": "paper preset", "default": "default"}


@dataclass(frozen=True)
class Reading:
    estimate: Estimate
    cells: tuple[Cell, ...] = ()

    @classmethod
    def exact(cls, value: float, cells: Sequence[Cell] = ()) -> "Reading":
        return cls(Estimate(value, value, value, 1, 0.0), tuple(cells))

    @property
    def value(self) -> float:
        return self.estimate.median

    @property
    def is_lone_timing(self) -> bool:
        """It rests on one repetition, so its noise is unknown."""
        return self.estimate.log_variance is None

    def over(self, other: "Reading") -> "Reading":
        top, bottom = self.estimate, other.estimate
        quotient, cells = ratio(top, bottom), self.cells + other.cells
        if top.log_variance is None or bottom.log_variance is None:
            value = quotient.value
            return Reading(Estimate(value, value, value, 1, None), cells)
        repetitions = sum(each.repetitions - 1 for each in (top, bottom)) + 1
        variance = top.log_variance + bottom.log_variance
        figures = quotient.value, quotient.low, quotient.high
        return Reading(Estimate(*figures, repetitions, variance), cells)

    def times(self, factor: float) -> "Reading":
        old = self.estimate
        new = replace(old, median=old.median * factor, low=old.low * factor, high=old.high * factor)
        return Reading(new, self.cells)


class Readings(dict[str, Reading]):
    """By preset. Arithmetic keeps the presets that both sides have."""

    def __truediv__(self, other: "Readings") -> "Readings":
        return Readings({key: self[key].over(other[key]) for key in self if key in other})

    def __rtruediv__(self, number: float) -> "Readings":
        return Readings({key: Reading.exact(number).over(each) for key, each in self.items()})

    def __mul__(self, factor: float) -> "Readings":
        return Readings({key: each.times(factor) for key, each in self.items()})

    def relative_to(self, base: "Readings") -> "Readings":
        """As division, but a figure over itself is exactly 1."""
        same = (key for key in self if key in base and self[key] == base[key])
        return Readings(self / base | {key: Reading.exact(1, self[key].cells) for key in same})

    @property
    def cells(self) -> list[Cell]:
        return [cell for reading in self.values() for cell in reading.cells]


def derived(formula: Callable[..., float], *terms: Readings) -> Readings:
    """The formula of the terms' medians. It has no interval."""
    found = Readings()
    for preset in PRESETS:
        if all(preset in term for term in terms):
            value = formula(*(term[preset].value for term in terms))
            cells = tuple(cell for term in terms for cell in term[preset].cells)
            found[preset] = Reading(Estimate(value, value, value, 1, None), cells)
    return found


def parameter_of(run: Run, name: str) -> float | None:
    found = re.search(rf"(?:^|, ){name}: ([\d.e+-]+)(?:,|$)", run["parameters"] or "")
    return float(found[1]) if found else None


class Ours:
    """One machine's finished cells.

    A lookup gives any column a value, a range of values, or a dict of a value for each preset.
    """

    def __init__(self, cells: Sequence[Cell]) -> None:
        usable = (cell for cell in cells if cell.runs and cell.keys["preset"] in PRESETS)
        ranked = sorted(usable, key=_fitness, reverse=True)
        self._by_protocol = group(ranked, lambda cell: cell.keys["protocol"])

    def read(self, measure: Measure, protocol: str, **keys: Any) -> Readings:
        found = Readings()
        for preset, cell in self._matches(protocol, keys):
            if preset not in found and (figure := cell.get(measure)) and figure.median:
                found[preset] = Reading(figure, (cell,))
        return found

    def parameter(self, name: str, protocol: str, **keys: Any) -> Readings:
        found = Readings()
        for preset, cell in self._matches(protocol, keys):
            if preset not in found and (value := parameter_of(cell.first, name)) is not None:
                found[preset] = Reading.exact(value, [cell])
        return found

    def values(self, key: str, protocol: str, **keys: Any) -> list[Any]:
        """Those that `key` takes, in order."""
        return sorted({cell.keys.get(key) for _, cell in self._matches(protocol, keys)} - {None})

    def _matches(self, protocol: str, keys: Mapping[str, Any]) -> Iterator[tuple[str, Cell]]:
        for cell in self._by_protocol.get(protocol, []):
            run, preset = cell.first, cell.keys["preset"]
            if all(_fits(run.get(key), wanted, preset) for key, wanted in keys.items()):
                yield preset, cell


def _fits(value: Any, wanted: Any, preset: str) -> bool:
    if isinstance(wanted, dict):
        return preset in wanted and bool(value == wanted[preset])
    if isinstance(wanted, range):
        return isinstance(value, int) and value in wanted
    return bool(value == wanted)


def _fitness(cell: Cell) -> tuple[bool, int, bool, bool, bool]:
    """Of several matches: Weir's own engines, the largest job, then the truest timing."""
    return (
        cell.keys["backend"] == "rust",
        cell.first["produced"] or 0,
        not cell.oversubscribed,
        len(cell.runs) > 1,
        cell.keys["source"] == "measured",
    )
