"""The papers' figures as they were printed, from figures/NAME.yaml."""

import functools
from dataclasses import dataclass
from importlib import resources

import yaml

from weir.analysis import wording
from weir.analysis.tables import Figure

# For each unit that a paper prints: its size in the base unit, and that unit.
_UNITS = {
    "": (1.0, ""),
    wording.TIMES: (1.0, ""),
    "/s": (1.0, "1/s"),
    "s": (1.0, "s"),
    "ms": (1e-3, "s"),
    "µs": (1e-6, "s"),
}


class Row(dict[str, str]):
    """Entries stay text, so that they keep their printed digits."""

    def number(self, column: str) -> float:
        return float(self[column])

    def whole(self, column: str) -> int:
        return int(self[column])

    def figure(self, column: str, unit: str = "") -> Figure:
        size, base = _UNITS[unit]
        text = self[column] + (f" {unit}" if unit.isalpha() else unit)
        return Figure(text, "", (float(f"{self.number(column) * size:.10g}"), None, None), base)


@dataclass(frozen=True)
class Paper:
    """`lost` names the exhibits whose numbers could not be transcribed."""

    authors: str
    title: str
    venue: str
    hardware: str
    lost: str
    tables: dict[str, list[Row]]

    @property
    def citation(self) -> str:
        return f"{self.authors}, “{self.title}” ({self.venue})"

    def row(self, table: str, **entries: object) -> Row:
        wanted = {column: str(entry) for column, entry in entries.items()}
        return next(row for row in self.tables[table] if wanted.items() <= row.items())


def _rows(text: str) -> list[Row]:
    header, *lines = (line.split() for line in text.splitlines())
    return [Row(zip(header, line, strict=True)) for line in lines]


@functools.cache
def paper(name: str) -> Paper:
    file = resources.files(__package__) / "figures" / f"{name}.yaml"
    fields = yaml.safe_load(file.read_text("utf-8"))
    tables = {number: _rows(text) for number, text in fields.pop("tables").items()}
    return Paper(**fields, tables=tables)
