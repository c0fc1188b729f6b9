"""Tables that set a published figure beside ours under both presets."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from weir.analysis import wording
from weir.analysis.cells import Cell
from weir.analysis.papers.readings import PRESETS, Reading, Readings
from weir.analysis.tables import Entry, Figure, Table, Tags

TOLERANCE = 0.05
AGREES, EXPLAINED, UNEXPLAINED = "within 5%", "explained", "unexplained"
NOT_RUN, PUBLISHED_ONLY = "not run", "published only"


def amount(value: float) -> str:
    """A size, with as many digits as the papers print."""
    return f"{value:,.{0 if value >= 1000 else 2}f}".removesuffix(".00")


def rate(value: float) -> str:
    return f"{wording.number(value)}/s"


def marks_of(cells: Iterable[Cell]) -> Tags:
    marks = dict.fromkeys(mark for cell in cells for mark in cell.marks)
    marks.pop("shared engines", None)  # it matters only between backends
    return Tags(list(marks))


def plain_figure(value: float, show: wording.Formatter = wording.factor) -> Figure:
    """A figure that follows from published ones."""
    return Figure(show(value), "", (value, None, None), _UNITS.get(show, ""))


def _figure(reading: Reading | None, show: wording.Formatter) -> Figure | None:
    if reading is None:
        return None
    if reading.is_lone_timing or reading.estimate.low == reading.estimate.high:
        return plain_figure(reading.value, show)
    estimate = reading.estimate
    values = (estimate.median, estimate.low, estimate.high)
    interval = wording.interval(estimate, show)
    return Figure(show(reading.value), interval, values, _UNITS.get(show, ""))


_UNITS: dict[wording.Formatter, str] = {wording.duration: "s", wording.size: "B", rate: "1/s"}


@dataclass(frozen=True)
class Beside:
    """Three columns: the published figure, and ours under each preset."""

    label: str
    published: Entry
    ours: Readings
    show: wording.Formatter = wording.factor
    as_text: bool = False  # for figures such as "never"

    def entries(self) -> dict[str, Entry]:
        entries = {f"{self.label}, published": self.published}
        for preset, name in PRESETS.items():
            figure = _figure(self.ours.get(preset), self.show)
            entries[f"{self.label}, {name}"] = figure.text if figure and self.as_text else figure
        return entries


def add_row(
    table: Table, setting: Mapping[str, Entry], *figures: Beside, noting: Sequence[str] = ()
) -> None:
    """`noting` are keys in which the last figure's runs may differ from the paper's."""
    cells = [cell for figure in figures for cell in figure.ours.cells]
    row = dict(setting)
    for figure in figures:
        row |= figure.entries()
    for key in noting:
        values = sorted({cell.keys[key] for cell in figures[-1].ours.cells})
        shown = (wording.count(value) if key == "count" else str(value) for value in values)
        row[f"Our {key}"] = ", ".join(shown)
    table.add(cells, row | {"Marks": marks_of(cells) if cells else Tags([NOT_RUN])})


@dataclass(frozen=True)
class Why:
    """A known cause of a difference. It explains a figure only in the range that it predicts."""

    text: str
    least: float
    most: float

    @classmethod
    def predicting(cls, value: float, text: str, tolerance: float = TOLERANCE) -> "Why":
        return cls(text, value * (1 - tolerance), value * (1 + tolerance))


@dataclass(frozen=True)
class Size:
    """A parameter or a number of bytes, which does not depend on the hardware.

    `ours` is None for a system that Weir does not run, or a figure that it does not record.
    """

    setting: Mapping[str, Entry]
    quantity: str
    published: Figure
    ours: Readings | None
    why: Why | None = None

    @property
    def difference(self) -> float | None:
        """Of the paper preset, as a share of the published figure."""
        if not self.ours or "paper" not in self.ours or not self.published.values[0]:
            return None
        return self.ours["paper"].value / self.published.values[0] - 1

    @property
    def agreement(self) -> str:
        if self.ours is None:
            return PUBLISHED_ONLY
        if self.difference is None:
            return NOT_RUN
        if abs(self.difference) <= TOLERANCE:
            return AGREES
        predicted = self.why and self.why.least <= self.ours["paper"].value <= self.why.most
        return EXPLAINED if predicted else UNEXPLAINED


@dataclass(frozen=True)
class Sizes:
    """One of a paper's tables, under the 5% rule."""

    name: str
    title: str
    caption: str
    sizes: Sequence[Size]

    def table(self, causes: Sequence[str]) -> Table:
        """An explained row cites its place in `causes`."""
        table = Table(self.name, self.title, self.caption)
        for size in self.sizes:
            ours, difference = size.ours or Readings(), size.difference
            row = {**size.setting, "Figure": size.quantity, "Published": size.published}
            for preset, label in PRESETS.items():
                row[label.capitalize()] = _figure(ours.get(preset), amount)
            row["Difference"] = None if difference is None else plain_figure(difference, _percent)
            row["Agreement"] = Tags([size.agreement])
            explained = size.why and size.agreement == EXPLAINED
            row["Cause"] = causes.index(size.why.text) + 1 if size.why and explained else None
            table.add(ours.cells, row)
        return table


def causes_table(explained: Mapping[str, Sequence[Size]]) -> Table:
    caption = (
        "Each cause predicts our figure under the paper preset. A figure that misses both the"
        " published one and that prediction is marked as unexplained."
    )
    table = Table("differences", "Differences of more than 5%", caption, prose=True)
    for number, (text, sizes) in enumerate(explained.items(), 1):
        spread = wording.span((size.difference or 0 for size in sizes), _percent)
        table.add([], {"Cause": number, "Figures": len(sizes), "Difference": spread, "Why": text})
    return table


def _percent(share: float) -> str:
    return "0%" if math.isclose(share, 0, abs_tol=5e-4) else f"{share:+.1%}"
