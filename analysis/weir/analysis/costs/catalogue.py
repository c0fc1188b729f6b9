"""The samples of many protocols, and the table in which Weir ships them."""

import csv
import io
import json
from collections import defaultdict
from dataclasses import asdict, dataclass, fields
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from weir.analysis.costs.model import Sample
from weir.analysis.costs.profile import Demand
from weir.analysis.records import ResultsError

# In a key's value, this stands for the count, as in `circuit: and:{count}`.
COUNT = "{count}"


@dataclass(frozen=True)
class Variant:
    """One way to run one protocol, at any size and width."""

    task: str
    protocol: str
    backend: str
    keys: tuple[tuple[str, str], ...]
    adversary: str
    max_corrupt: str
    dealer: bool
    caveat: str
    machine: str


@dataclass(frozen=True)
class Entry:
    variant: Variant
    bits: int | None
    security_bits: float | None
    statistical_bits: float | None
    sample: Sample


_ENTRY = TypeAdapter(Entry)


def as_table(entries: list[Entry]) -> str:
    """CSV, with a row for each phase of each sample."""
    rows = []
    for entry in entries:
        flat = asdict(entry)
        variant, sample = flat.pop("variant"), flat.pop("sample")
        variant["keys"] = json.dumps(dict(variant["keys"]))
        for phase, demand in sample.pop("profile").items():
            figures = {name: f"{value:.6g}" for name, value in demand.items()}
            rows.append(variant | flat | sample | {"phase": phase} | figures)
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def read_table(path: Path) -> list[Entry]:
    profiles: dict[tuple[tuple[str, str], ...], dict[str, object]] = defaultdict(dict)
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            for row in csv.DictReader(file):
                phase = row.pop("phase")
                demand = {field.name: row.pop(field.name) for field in fields(Demand)}
                profiles[tuple(row.items())][phase] = demand
        return [_entry(dict(row), profile) for row, profile in profiles.items()]
    except OSError as problem:
        raise ResultsError(f"{path}: {problem.strerror}") from None
    except (KeyError, ValueError, ValidationError, csv.Error):
        raise ResultsError(f"{path} is not a table of cost models") from None


def _entry(row: dict[str, str], profile: dict[str, object]) -> Entry:
    variant = {**row, "keys": list(json.loads(row["keys"]).items())}
    given = {name: value or None for name, value in row.items()}
    return _ENTRY.validate_python(
        {**given, "variant": variant, "sample": {**row, "profile": profile}}
    )
