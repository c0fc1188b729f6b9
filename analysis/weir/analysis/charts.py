"""What all charts share: a grid of panels, one look, and export."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import altair as alt
import vl_convert

from weir.analysis.cells import Cell
from weir.analysis.studies import Study

Row = dict[str, Any]

# A larger sweep shows this many panels at a time; the page's filters reach the others.
MOST_PANELS = 12
PANEL_WIDTH = 270

INK, MUTED, GREY, FAINT = "#1c2430", "#5b6675", "#b4bcc6", "#e3e7ec"
FONT = "Helvetica, Arial, 'Liberation Sans', 'DejaVu Sans', sans-serif"

# Okabe and Ito's colours. Shapes and direct labels carry the same facts in grey print.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#3b3b3b")
SHAPES = ("circle", "square", "triangle-up", "diamond", "triangle-down", "cross")

_CONFIG = {
    "font": FONT,
    "background": "white",
    "view": {"stroke": None},
    "axis": {
        "labelColor": MUTED,
        "labelFontSize": 11,
        "titleColor": MUTED,
        "titleFontSize": 11,
        "titleFontWeight": "normal",
        "gridColor": FAINT,
        "domainColor": FAINT,
        "tickColor": FAINT,
    },
    "legend": {"orient": "top", "labelFontSize": 12, "labelColor": INK, "labelLimit": 0},
    "text": {"color": INK, "fontSize": 11.5},
    "title": {"anchor": "start", "color": INK, "subtitleColor": MUTED, "offset": 14},
}


class Looks:
    """A colour for each choice and a shape for each series, the same in every chart of a study."""

    def __init__(self, study: Study) -> None:
        self._study = study
        ordered = sorted(study.cells, key=lambda cell: (cell.borrows_all_engines, cell.index))
        self._colours = dict(zip(dict.fromkeys(map(study.choice, ordered)), cycle(COLOURS)))
        self._shapes = dict(zip(dict.fromkeys(map(study.series, ordered)), cycle(SHAPES)))

    def colour(self, cell: Cell) -> str:
        return self._colours[self._study.choice(cell)]

    def shape(self, cell: Cell) -> str:
        return self._shapes[self._study.series(cell)]


@dataclass(frozen=True)
class Chart:
    """A Vega-Lite `spec` without data. Each of `rows` names its `panel` and its `cells`."""

    name: str
    title: str
    caption: str
    context: str
    spec: dict[str, Any]
    rows: list[Row]
    margin: int  # the width that a panel's axis takes

    @property
    def panels(self) -> int:
        return int(self.rows[-1]["order"]) + 1

    def as_svg(self) -> str:
        """The chart as it stands alone, with its title and what it assumes."""
        panels = self.panels
        notes = [self.context, self.caption]
        if panels > MOST_PANELS:
            notes.append(f"The first {MOST_PANELS} of {panels} panels.")
        columns = 2 if panels == 4 else min(panels, 3)
        subtitle = [line for note in notes for line in textwrap.wrap(note, max(55 * columns, 70))]
        standalone = self.spec | {
            "title": {"text": self.title, "subtitle": subtitle},
            "columns": columns,
            "data": {"values": [row for row in self.rows if row["order"] < MOST_PANELS]},
        }
        if panels == 1:
            standalone["spec"] = self.spec["spec"] | {"width": 1.5 * self.spec["spec"]["width"]}
        return vl_convert.vegalite_to_svg(standalone, allowed_base_urls=[])


def _heading(setting: str) -> str:
    """Breaks a long heading into lines, between keys where it can."""
    lines = [""]
    for part in setting.split(" · "):
        if lines[-1] and len(lines[-1]) + len(part) <= 38:
            lines[-1] += f" · {part}"
        else:
            lines += textwrap.wrap(part, 42)
    return "\n".join(lines[1:])


def grid(
    context: str,
    panels: Mapping[str, Iterable[Row]],
    layers: Sequence[alt.Chart],
    *,
    name: str,
    title: str,
    caption: str,
    height: int | alt.Step,
    margin: int = 0,
) -> Chart | None:
    """Draws the layers once for each panel. There is no chart when there are no rows."""
    filled = {setting: rows for setting, each in panels.items() if (rows := list(each))}
    rows = []
    for order, (setting, members) in enumerate(filled.items()):
        place = {"panel": _heading(setting), "order": order}
        rows += [row | place for row in members]
    if not rows:
        return None
    header = alt.Header(
        labelExpr="split(datum.value, '\\n')",
        labelAnchor="start",
        labelFontWeight="bold",
        labelFontSize=12,
        labelColor=INK,
        labelPadding=4,
        labelLimit=0,
    )
    order_of_panels = alt.EncodingSortField("order", op="min")
    faceted = (
        alt.layer(*layers, data=alt.NamedData("rows"))
        .properties(width=PANEL_WIDTH - margin, height=height)
        .facet(alt.Facet("panel:N", title=None, sort=order_of_panels, header=header), spacing=24)
        .resolve_axis(x="independent", y="independent")
    )
    spec = faceted.to_dict(validate=False) | {"config": _CONFIG}
    return Chart(name, title, caption, context, spec, rows, margin)
