"""A paper's plots, drawn again from our runs beside the points that it printed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import cycle

from weir.analysis import wording
from weir.analysis.cells import group
from weir.analysis.charts import COLOURS, SHAPES, Chart, Row, grid
from weir.analysis.papers.readings import Reading
from weir.analysis.papers.sheets import marks_of
from weir.analysis.scaling_charts import curve_layers, log_x, log_y


@dataclass(frozen=True)
class Point:
    panel: str
    series: str
    x: int
    reading: Reading

    def row(self, show: wording.Formatter) -> Row:
        cells, estimate = self.reading.cells, self.reading.estimate
        return {
            "cells": [cell.index for cell in cells],
            "series": self.series,
            "shift": 0,
            "line": "",
            "x": self.x,
            "median": estimate.median,
            "low": estimate.low,
            "high": estimate.high,
            "hollow": any(cell.oversubscribed for cell in cells),
            "modelled": any(cell.keys["source"] != "measured" for cell in cells),
            "label": show(estimate.median),
        }


def plot(
    points: Iterable[Point],
    *,
    name: str,
    title: str,
    caption: str,
    context: str,
    over: str,
    unit: str = "s",
) -> Chart | None:
    """There is no chart when none of the points is ours."""
    points = list(points)
    cells = [cell for point in points for cell in point.reading.cells]
    if not cells:
        return None
    series = list(dict.fromkeys(point.series for point in points))
    styles = dict(zip(series, zip(cycle(COLOURS), cycle(SHAPES)), strict=False))
    ends = [end for p in points for end in (p.reading.estimate.low, p.reading.estimate.high)]
    layers = curve_layers(styles, log_x((point.x for point in points), over), log_y(ends, unit))
    show = wording.duration if unit == "s" else wording.number
    panels = group(points, lambda point: point.panel)
    return grid(
        context,
        {panel: [point.row(show) for point in members] for panel, members in panels.items()},
        layers,
        name=name,
        title=title,
        caption=caption + _marks(marks_of(cells).words),
        height=190,
        margin=52,
    )


def _marks(marks: Sequence[str]) -> str:
    drawn = {"simulated": "simulated (dashed)", "oversubscribed": "oversubscribed (hollow)"}
    words = [drawn.get(mark, mark) for mark in marks]
    return f" Marks on our runs: {', '.join(words)}." if words else ""
