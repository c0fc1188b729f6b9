"""A table for people, and its forms for spreadsheets and papers."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass, field

from weir.analysis import wording
from weir.analysis.cells import Cell
from weir.analysis.estimates import Estimate, Ratio
from weir.analysis.measures import Measure
from weir.spreadsheets import inert


@dataclass(frozen=True)
class Figure:
    """A number: rounded for the page and LaTeX, exact and in base units for CSV."""

    text: str
    interval: str
    values: tuple[float | None, float | None, float | None]
    unit: str = ""


@dataclass(frozen=True)
class Tags:
    words: Sequence[str]


Entry = str | int | Figure | Tags | None


def figure(estimate: Estimate | None, measure: Measure) -> Figure | None:
    if estimate is None:
        return None
    values = (estimate.median, estimate.low, estimate.high)
    interval = wording.interval(estimate, measure.show)
    return Figure(measure.show(estimate.median), interval, values, measure.unit)


def ratio_figure(ratio: Ratio | None) -> Figure | None:
    if ratio is None:
        return None
    values = (ratio.value, ratio.low, ratio.high) if ratio.bounded else (ratio.value, None, None)
    return Figure(wording.factor(ratio.value), wording.interval(ratio, wording.number), values)


@dataclass
class Table:
    """`cells` says, for each row, which cells the page's filters should look at."""

    name: str
    title: str
    caption: str = ""
    folded: bool = False
    prose: bool = False  # its text wraps, and it shows all its rows at once
    rows: list[dict[str, Entry]] = field(default_factory=list)
    cells: list[Sequence[Cell]] = field(default_factory=list)

    def add(self, cells: Sequence[Cell], row: dict[str, Entry]) -> None:
        self.rows.append(row)
        self.cells.append(cells)

    def columns(self) -> dict[str, Entry]:
        """The columns that are not empty throughout, each with one of its entries."""
        samples = {
            name: next((row[name] for row in self.rows if row[name] not in _EMPTY), None)
            for name in self.rows[0]
        }
        return {name: sample for name, sample in samples.items() if sample is not None}

    def as_csv(self) -> str:
        columns = self.columns()
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(inert(part) for each in columns.items() for part in _csv_header(*each))
        for row in self.rows:
            fields: list[object] = []
            for name, sample in columns.items():
                entry = row.get(name)
                if isinstance(sample, Figure):
                    fields += entry.values if isinstance(entry, Figure) else [None] * 3
                else:
                    fields.append(inert(_plain(entry)))
            writer.writerow(fields)
        return text.getvalue()

    def as_latex(self) -> str:
        columns = self.columns()
        alignment = "".join("r" if isinstance(s, Figure | int) else "l" for s in columns.values())

        def line(entries: Sequence[Entry]) -> str:
            return " & ".join(_plain(entry).translate(_LATEX) for entry in entries) + r" \\"

        body = [line([row.get(name) for name in columns]) for row in self.rows]
        head = [r"% Needs \usepackage{booktabs}", rf"\begin{{tabular}}{{{alignment}}}", r"\toprule"]
        foot = [r"\bottomrule", r"\end{tabular}", ""]
        return "\n".join([*head, line(list(columns)), r"\midrule", *body, *foot])


_EMPTY = (None, "", Tags([]))

_LATEX = str.maketrans(
    {
        **{special: "\\" + special for special in "&%$#_{}"},
        # At the start of a row, these would be read as arguments of the line break before it.
        **{special: "{" + special + "}" for special in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "µ": r"$\mu$",
        "·": r"$\cdot$",
        "∞": r"$\infty$",
        "≈": r"$\approx$",
        "δ": r"$\delta$",
        "⌈": r"$\lceil$",
        "⌉": r"$\rceil$",
        "₂": r"$_2$",
        wording.TIMES: r"$\times$",
        wording.DASH: "--",
    }
)


def _plain(entry: Entry) -> str:
    if isinstance(entry, Figure):
        return f"{entry.text} ({entry.interval})" if entry.interval else entry.text
    if isinstance(entry, Tags):
        return ", ".join(entry.words)
    return "" if entry is None else str(entry)


def _csv_header(name: str, sample: Entry) -> list[str]:
    if not isinstance(sample, Figure):
        return [name]
    unit = f" ({sample.unit})" if sample.unit else ""
    return [f"{name}{part}{unit}" for part in ("", " low", " high")]
