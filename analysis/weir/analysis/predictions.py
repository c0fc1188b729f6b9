"""Predicted against measured: configurations that were both modelled and run."""

import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import altair as alt

from weir.analysis.cells import Cell, group
from weir.analysis.charts import GREY, Chart, Looks, grid
from weir.analysis.measures import TIME, WHOLE_RUN
from weir.analysis.studies import Study
from weir.analysis.tables import Table

# Each is judged by the first of those before it that the results have.
_SOURCES = ("measured", "simulated", "extrapolated")


@dataclass(frozen=True)
class Prediction:
    model: Cell
    truth: Cell

    @property
    def error(self) -> float:
        """Of the whole run's time, as a share of the truth."""
        return self.model[WHOLE_RUN].median / self.truth[WHOLE_RUN].median - 1

    @property
    def kind(self) -> str:
        return f"{self.model.keys['source']} against {self.truth.keys['source']}"


def predictions_in(study: Study) -> list[Prediction]:
    timed = (cell for cell in study.cells if cell.get(TIME) and cell[WHOLE_RUN].low)
    twins = group(timed, lambda c: (study.choice(c), study.setting(c, ("testbed", "source"))))
    found = []
    for cells in twins.values():
        by_source = group(cells, lambda cell: cell.keys["source"])
        truths, *models = [by_source[name] for name in _SOURCES if name in by_source] or [[]]
        found += [Prediction(model, truths[0]) for alike in models for model in alike]
    return found


def accuracy(studies: Iterable[Study]) -> Table:
    table = Table(
        "accuracy",
        "How far predictions are off",
        "The error of the whole run's time, over all tasks. Where a measured run had more threads"
        " than cores, it may be the slower for that.",
    )
    everything = (each for study in studies for each in predictions_in(study))
    for kind, alike in group(everything, lambda each: each.kind).items():
        errors = [abs(each.error) for each in alike]
        table.add(
            [],
            {
                "Compared": kind,
                "Configurations": len(alike),
                "Median error": f"{statistics.median(errors):.1%}",
                "Worst error": f"{max(errors):.1%}",
            },
        )
    return table


def prediction_chart(study: Study, looks: Looks) -> Chart | None:
    found = predictions_in(study)
    if not found:
        return None
    rows = {
        kind: [
            {
                "cells": [each.model.index],
                "series": study.choice(each.model),
                "truth": each.truth[WHOLE_RUN].median,
                "predicted": each.model[WHOLE_RUN].median,
                "label": f"{study.where(each.truth, ('testbed', 'source'))}: {each.error:+.1%}",
            }
            for each in alike
        ]
        for kind, alike in group(found, lambda each: each.kind).items()
    }
    return grid(
        study.context,
        rows,
        _layers(study, looks, found),
        name="predicted-against-measured",
        title="Predicted against measured",
        caption="The whole run's time, on logarithmic axes. A perfect prediction is on the line.",
        height=220,
        margin=52,
    )


def _layers(study: Study, looks: Looks, found: Sequence[Prediction]) -> list[alt.Chart]:
    times = [cell[WHOLE_RUN].median for each in found for cell in (each.model, each.truth)]
    scale = alt.Scale(type="log", domain=[min(times) / 1.3, max(times) * 1.3], nice=False)
    colours = {study.choice(each.model): looks.colour(each.model) for each in found}
    palette = alt.Scale(domain=list(colours), range=list(colours.values()))

    def axis(title: str) -> alt.Axis:
        return alt.Axis(
            title=f"{title}, in seconds", format="~g", labelOverlap="greedy", grid=False
        )

    base = alt.Chart().encode(x=alt.X("truth:Q", scale=scale, axis=axis("found")))
    diagonal = base.mark_line(color=GREY).encode(
        y=alt.Y("truth:Q", scale=scale, axis=axis("predicted"))
    )
    points = base.mark_point(filled=True, size=70, opacity=1).encode(
        y=alt.Y("predicted:Q", scale=scale, axis=axis("predicted")),
        color=alt.Color("series:N", scale=palette, legend=alt.Legend(title=None, columns=2)),
        tooltip=[alt.Tooltip("series:N", title="Protocol"), alt.Tooltip("label:N", title="Error")],
    )
    return [diagonal, points]
