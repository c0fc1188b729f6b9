"""Curves of a measure over one numeric key."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

import altair as alt

from weir.analysis.cells import Cell, group
from weir.analysis.charts import Chart, Looks, Row, grid
from weir.analysis.measures import TRAFFIC, Measure
from weir.analysis.studies import Study

_AXIS_TITLES = {"bits": "width in bits", "threads": "threads per party"}
_MOST_TICKS = 6


def curves(study: Study, looks: Looks) -> Iterator[Chart | None]:
    for key in study.varied:
        if all(type(cell.keys[key]) in (int, type(None)) for cell in study.cells):
            for measure in study.measures:
                if (measure, key) != (TRAFFIC, "threads"):
                    yield _curve(study, looks, measure, key)


def _points(study: Study, cells: Sequence[Cell], measure: Measure, key: str) -> Iterator[Row]:
    series = group(cells, study.series)
    step = min(4, 20 / len(series))
    for place, (name, members) in enumerate(sorted(series.items())):
        for cell in members:
            value = cell[measure]
            yield {
                "cells": [cell.index],
                "series": name,
                "shift": round(step * (place - (len(series) - 1) / 2), 1),
                "line": f"{cell.keys['network']} {cell.keys['testbed']}",
                "x": cell.keys[key],
                "median": value.median,
                "low": value.low,
                "high": value.high,
                "hollow": cell.oversubscribed and measure is not TRAFFIC,
                "modelled": cell.keys["source"] != "measured",
                "label": measure.show(value.median),
            }


def _curve(study: Study, looks: Looks, measure: Measure, key: str) -> Chart | None:
    # Bytes hardly depend on the network, so all networks share a panel.
    merged = (key, "testbed", "source", *(["network"] if measure is TRAFFIC else []))
    ranked = (cell for cell in study.cells if cell not in study.redundant)
    drawable = [
        cell for cell in ranked if cell.keys[key] and cell.get(measure) and cell[measure].low
    ]
    panels = {
        where: cells
        for where, cells in group(drawable, lambda cell: study.where(cell, merged)).items()
        if len({cell.keys[key] for cell in cells}) > 1
    }
    drawn = [cell for cells in panels.values() for cell in cells]
    if not drawn:
        return None
    over = _AXIS_TITLES.get(key, key)
    hollow = measure is not TRAFFIC and any(cell.oversubscribed for cell in drawn)
    series = dict(sorted({study.series(cell): cell for cell in drawn}.items()))
    styles = {name: (looks.colour(cell), looks.shape(cell)) for name, cell in series.items()}
    x = log_x((cell.keys[key] for cell in drawn), over)
    y = log_y([end for c in drawn for end in (c[measure].low, c[measure].high)], measure.unit)
    return grid(
        study.context,
        {where: _points(study, cells, measure, key) for where, cells in panels.items()},
        curve_layers(styles, x, y),
        name=f"{measure.name}-by-{key}",
        title=f"{study.title(measure)} by {over}",
        caption="Medians and their intervals, on logarithmic axes."
        + " Hollow points are oversubscribed: more threads than cores." * hollow,
        height=170,
        margin=52,
    )


def log_x(places: Iterable[int], title: str) -> alt.X:
    values = sorted(set(places))
    power = "log(datum.value) / LN2"
    label = (
        f"datum.value >= 1024 && pow(2, round({power})) == datum.value"
        f" ? '2^' + round({power}) : format(datum.value, '~s')"
    )
    ticks = values[:: math.ceil(len(values) / (2 * _MOST_TICKS))]
    axis = alt.Axis(values=ticks, labelExpr=label, title=title, grid=False, labelOverlap="greedy")
    scale = alt.Scale(type="log", domain=[values[0], values[-1]], nice=False, padding=16)
    return alt.X("x:Q", scale=scale, axis=axis)


def log_y(values: Sequence[float], unit: str) -> alt.Y:
    least, most = min(values), max(values)
    decades = range(math.floor(math.log10(least)) - 1, math.ceil(math.log10(most)) + 1)
    reach = most / least
    steps = range(1, 10) if reach < 4 else (1, 2, 5) if reach < 10 ** (_MOST_TICKS / 2) else (1,)
    axis = alt.Axis(
        values=[step * 10.0**decade for decade in decades for step in steps],
        labelExpr=f"replace(format(datum.value, '~s'), /([0-9.]+)/, '$1 ') + '{unit}'",
        labelOverlap="greedy",
        title=None,
        domain=False,
    )
    scale = alt.Scale(type="log", domain=[least / 1.3, most * 1.3], nice=False)
    return alt.Y("median:Q", scale=scale, axis=axis)


def curve_layers(styles: Mapping[str, tuple[str, str]], x: alt.X, y: alt.Y) -> list[alt.Chart]:
    """`styles` has each series' colour and shape."""
    names = list(styles)
    colours = alt.Scale(domain=names, range=[colour for colour, _ in styles.values()])
    shapes = alt.Scale(domain=names, range=[shape for _, shape in styles.values()])
    legend = alt.Legend(title=None, columns=2, symbolType="circle", symbolOpacity=1)
    base = alt.Chart().encode(x=x, y=y, color=alt.Color("series:N", scale=colours, legend=legend))
    points = base.encode(
        shape=alt.Shape("series:N", scale=shapes, title=None),
        tooltip=[alt.Tooltip("series:N", title="Protocol"), alt.Tooltip("label:N", title="Median")],
    )
    # Series with equal figures would hide each other, so each moves aside by a few pixels.
    aside = alt.ExprRef("datum.shift")
    dashed = alt.when("datum.modelled").then(alt.value([4, 3])).otherwise(alt.value([1, 0]))
    return [
        base.mark_line(strokeWidth=1.75, xOffset=aside).encode(detail="line:N", strokeDash=dashed),
        base.mark_rule(xOffset=aside).encode(y="low:Q", y2="high:Q"),
        points.mark_point(filled=True, size=70, opacity=1, xOffset=aside),
        points.transform_filter("datum.hollow")
        .mark_point(filled=True, size=20, opacity=1, xOffset=aside)
        .encode(color=alt.value("white")),
    ]
