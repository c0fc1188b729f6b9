"""Charts with a labelled bar for each choice, and a panel for each setting."""

from collections.abc import Iterator, Sequence

import altair as alt

from weir.analysis import wording
from weir.analysis.cells import Cell, group
from weir.analysis.charts import GREY, INK, MUTED, Chart, Looks, Row, grid
from weir.analysis.estimates import ratio
from weir.analysis.measures import OVER_FLOOR, SECONDS_IN, TRAFFIC, WHOLE_RUN, Measure
from weir.analysis.studies import Study

_PHASE_COLOURS = {"setup": "#f0c05a", "offline": "#3f88c5", "online": "#14284b"}
_ROW_HEIGHT = alt.Step(36)
_BAR_OFFSET = 7
# Bars reach 1; the rest of the width is for their figures.
_SCALE = alt.Scale(domain=[0, 1.7], nice=False)


def _ranked(study: Study, measure: Measure) -> dict[str, list[Cell]]:
    def place(cell: Cell) -> tuple[bool, float]:
        return cell in study.redundant, cell[measure].median

    panels = group((cell for cell in study.cells if cell.get(measure)), study.where)
    return {where: sorted(cells, key=place) for where, cells in panels.items()}


def _named(study: Study, cell: Cell, rank: int, *, timed: bool = True) -> Row:
    signs = " †" * (timed and cell.oversubscribed) + " ‡" * (cell in study.redundant)
    return {"cells": [cell.index], "rank": rank, "series": study.series(cell) + signs}


def _footnotes(study: Study, *, timed: bool = True) -> str:
    crowded = timed and any(cell.oversubscribed for cell in study.cells)
    borrowed = bool(study.redundant)
    return (
        " † Oversubscribed: more threads than cores." * crowded
        + " ‡ Not ranked: the backend's own library did none of the work." * borrowed
    )


def _x(field: str) -> alt.X:
    return alt.X(f"{field}:Q", scale=_SCALE, axis=None)


def _base() -> alt.Chart:
    tooltip = [alt.Tooltip("series:N", title="Protocol"), alt.Tooltip("detail:N", title="Median")]
    return alt.Chart().encode(y=alt.Y("rank:O", axis=None), tooltip=tooltip)


def _labels(base: alt.Chart) -> list[alt.Chart]:
    return [
        base.mark_text(align="left", dy=-7, color=MUTED).encode(x=alt.value(0), text="series:N"),
        base.mark_text(align="left", dx=6, dy=_BAR_OFFSET + 1).encode(x=_x("high"), text="label:N"),
    ]


def _interval_bars() -> list[alt.Chart]:
    base = _base()
    bars = base.mark_bar(size=11, yOffset=_BAR_OFFSET, cornerRadiusEnd=2, opacity=0.85)
    whiskers = base.mark_rule(color=INK, strokeWidth=1.5, yOffset=_BAR_OFFSET, y2Offset=_BAR_OFFSET)
    return [
        bars.encode(x=_x("median").stack(None), color=alt.Color("colour:N", scale=None)),
        whiskers.encode(x=_x("low"), x2="high:Q"),
        *_labels(base),
    ]


def _bar_rows(study: Study, looks: Looks, cells: Sequence[Cell], measure: Measure) -> Iterator[Row]:
    longest = max(cell[measure].high for cell in cells) or 1
    for rank, cell in enumerate(cells):
        value = cell[measure]
        label = measure.show(value.median)
        interval = wording.interval(value, measure.show)
        detail = f"{label} ({interval})" if interval else label
        if rank and measure is not OVER_FLOOR and cell not in study.redundant:
            behind = ratio(value, cells[0][measure])
            label += f" ({'' if behind.clearly_above_one else '≈'}{wording.factor(behind.value)})"
        yield _named(study, cell, rank, timed=measure is not TRAFFIC) | {
            "median": round(value.median / longest, 4),
            "low": round(value.low / longest, 4),
            "high": round(value.high / longest, 4),
            "colour": GREY if cell in study.redundant else looks.colour(cell),
            "label": label,
            "detail": detail,
        }


def ranking(study: Study, looks: Looks, measure: Measure) -> Chart | None:
    ranked = _ranked(study, measure)
    return grid(
        study.context,
        {where: _bar_rows(study, looks, cells, measure) for where, cells in ranked.items()},
        _interval_bars(),
        name=measure.name,
        title=study.title(measure),
        caption="Medians without setup; whiskers are their intervals. Each panel has its own scale."
        " In brackets, the ratio to the best; ≈ where it is not beyond noise."
        + _footnotes(study, timed=measure is not TRAFFIC),
        height=_ROW_HEIGHT,
    )


def link_limit(study: Study, looks: Looks) -> Chart | None:
    panels = {}
    for where, cells in _ranked(study, OVER_FLOOR).items():
        floor = {"floor": round(1 / max(cell[OVER_FLOOR].high for cell in cells), 4)}
        panels[where] = [row | floor for row in _bar_rows(study, looks, cells, OVER_FLOOR)]
    mark = _base().mark_tick(color=INK, thickness=2, size=15, yOffset=_BAR_OFFSET, clip=True)
    return grid(
        study.context,
        panels,
        [*_interval_bars(), mark.encode(x=_x("floor"))],
        name="link-limit",
        title="Distance from the link's limit",
        caption="Time over the floor, which is the busiest party's bytes ÷ bandwidth and is marked"
        " on each bar. Near 1, only fewer bytes or a faster link would help." + _footnotes(study),
        height=_ROW_HEIGHT,
    )


def _phase_rows(study: Study, cells: Sequence[Cell]) -> Iterator[Row]:
    times = [
        {phase: found.median for phase, each in SECONDS_IN.items() if (found := cell.get(each))}
        for cell in cells
    ]
    longest = max(sum(each.values()) for each in times) or 1
    for rank, (cell, phases) in enumerate(zip(cells, times, strict=True)):
        start, total = 0.0, sum(phases.values())
        detail = ", ".join(f"{phase} {wording.duration(time)}" for phase, time in phases.items())
        for phase, seconds in phases.items():
            yield _named(study, cell, rank) | {
                "phase": phase,
                "start": round(start / longest, 4),
                "high": round((start + seconds) / longest, 4),
                "last": phase == list(phases)[-1],
                "label": wording.duration(total),
                "detail": detail,
            }
            start += seconds


def phases(study: Study) -> Chart | None:
    base = _base()
    scale = alt.Scale(domain=list(_PHASE_COLOURS), range=list(_PHASE_COLOURS.values()))
    bars = base.mark_bar(size=11, yOffset=_BAR_OFFSET).encode(
        x=_x("start"), x2="high:Q", color=alt.Color("phase:N", scale=scale, title=None)
    )
    return grid(
        study.context,
        {where: _phase_rows(study, cells) for where, cells in _ranked(study, WHOLE_RUN).items()},
        [bars, *_labels(base.transform_filter("datum.last"))],
        name="phases",
        title="Setup, offline and online time",
        caption="Median time of each phase for the whole count. Each panel has its own scale."
        + _footnotes(study),
        height=_ROW_HEIGHT,
    )
