"""A paper's claims, and whether our runs bear them out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from weir.analysis import wording
from weir.analysis.papers.readings import PRESETS, Reading, Readings
from weir.analysis.papers.sheets import TOLERANCE, marks_of
from weir.analysis.tables import Entry, Table, Tags

HELD, NOT_HELD, NOT_TESTED = "held", "not held", "not tested"
UNDECIDED = ("within noise", "too few runs")
_MOST_NAMED = 2


@dataclass(frozen=True)
class Case:
    """In one setting, the claim puts a figure between `least` and `most`."""

    where: str
    readings: Readings
    least: float = 0.0
    most: float = math.inf

    def verdict(self, reading: Reading) -> str:
        low, high = reading.estimate.low, reading.estimate.high
        if reading.is_lone_timing:
            return "too few runs"
        if self.least <= low and high <= self.most:
            return HELD
        return NOT_HELD if high < self.least or low > self.most else "within noise"


def above_one(where: str, readings: Readings) -> Case:
    return Case(where, readings, least=math.nextafter(1, 2))


def reaches(where: str, readings: Readings, published: float) -> Case:
    """The published factor, less the tolerance."""
    return Case(where, readings, least=published * (1 - TOLERANCE))


def resembles(where: str, readings: Readings, published: float, factor: float) -> Case:
    return Case(where, readings, published / factor, published * factor)


@dataclass(frozen=True)
class Claim:
    """`test` says what the cases compute. A claim without cases says there why it has none."""

    text: str
    source: str
    test: str
    cases: Sequence[Case] = ()
    show: wording.Formatter = wording.factor

    def verdict(self, preset: str) -> str:
        """One clear counterexample refutes a claim. It holds only if every case that ran does."""
        found = {verdict for verdict, _, _ in self._judged(preset)}
        return next((word for word in (NOT_HELD, *UNDECIDED, HELD) if word in found), NOT_TESTED)

    def tags(self, preset: str) -> Tags:
        verdict = self.verdict(preset)
        partly = verdict == HELD and len(self._judged(preset)) < len(self.cases)
        return Tags([verdict, *(["in part tested"] if partly else [])])

    def evidence(self, preset: str) -> str:
        judged, verdict = self._judged(preset), self.verdict(preset)
        if not judged:
            return ""
        figures = wording.span((reading.value for _, _, reading in judged), self.show)
        if len(self.cases) == 1:
            return figures
        held = sum(found == HELD for found, _, _ in judged)
        text = f"{figures}. Held in {held} of {wording.plural(len(judged), 'case')}"
        if missing := len(self.cases) - len(judged):
            text += f"; {missing} more did not run"
        named = [
            f"{case.where} ({self.show(reading.value)})"
            for found, case, reading in judged
            if found == verdict != HELD
        ]
        if named:
            rest = len(named) - _MOST_NAMED
            text += f". {verdict.capitalize()}: {'; '.join(named[:_MOST_NAMED])}"
            text += f"; {rest} more" * (rest > 0)
        return f"{text}."

    def _judged(self, preset: str) -> list[tuple[str, Case, Reading]]:
        ran = ((case, case.readings[preset]) for case in self.cases if preset in case.readings)
        return [(case.verdict(reading), case, reading) for case, reading in ran]


def claims_table(claims: Sequence[Claim]) -> Table:
    caption = (
        "A claim is held when the whole 95% interval passes its test in every case that ran, and"
        " not held when the whole interval fails it in one. A verdict is about Weir's programs on"
        " this machine, which are not the authors'."
    )
    table = Table("claims", "The paper's claims", caption, prose=True)
    for claim in claims:
        cells = [cell for case in claim.cases for cell in case.readings.cells]
        row: dict[str, Entry] = {"Claim": f"{claim.text} ({claim.source})"}
        row |= {label.capitalize(): claim.tags(preset) for preset, label in PRESETS.items()}
        row["Test"] = claim.test
        row |= {f"Found, {label}": claim.evidence(preset) for preset, label in PRESETS.items()}
        table.add([], row | {"Marks": marks_of(cells)})
    return table
