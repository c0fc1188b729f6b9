"""Pools the repetitions of each configuration into a cell."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import pandas as pd

from weir.analysis import wording
from weir.analysis.estimates import Estimate, estimate, widened
from weir.analysis.measures import Measure, Run
from weir.analysis.results import key_columns
from weir.analysis.schema import FULL_SECURITY_BITS, FULL_STATISTICAL_BITS

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)

# Beside the experiment's keys, these say under which conditions a run took place.
CONDITIONS = ("testbed", "channel", "source", "machine")


def group(items: Iterable[Item], by: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    """Groups in order of first appearance."""
    groups = defaultdict(list)
    for item in items:
        groups[by(item)].append(item)
    return dict(groups)


def _shortfalls(run: Run) -> list[str]:
    levels = (
        (run["security_bits"], FULL_SECURITY_BITS, "computational"),
        (run["statistical_bits"], FULL_STATISTICAL_BITS, "statistical"),
    )
    return [
        f"{bits:g}-bit {kind}" for bits, full, kind in levels if bits is not None and bits < full
    ]


def security_level(run: Run) -> str:
    """Runs are ranked together only when this is the same."""
    corrupt = {"minority": "honest majority", "all-but-one": "dishonest majority"}
    parts = [run["adversary"], corrupt.get(run["max_corrupt"], run["max_corrupt"])]
    parts += ["trusted dealer"] if run["dealer"] else []
    parts.append(run["caveat"])
    parts += _shortfalls(run) if run["security_bits"] is not None else ["strength not stated"]
    return ", ".join(part for part in parts if part)


@dataclass(eq=False)
class Cell:
    """One configuration. Only its runs with status `ok` have figures."""

    index: int
    keys: dict[str, Any]
    attempts: list[Run]
    _estimates: dict[Measure, Estimate | None] = field(default_factory=dict)

    @cached_property
    def runs(self) -> list[Run]:
        return [run for run in self.attempts if run["status"] == "ok"]

    @cached_property
    def first(self) -> Run:
        return (self.runs or self.attempts)[0]

    @property
    def borrows_all_engines(self) -> bool:
        """The backend's own library did none of the work."""
        return bool(self.first["library_work"] == "none")

    @cached_property
    def oversubscribed(self) -> bool:
        return any(run["oversubscribed"] for run in self.runs)

    @cached_property
    def caveats(self) -> list[str]:
        """What must be said wherever this cell's figures appear."""
        verified = {run["verified"] or "false" for run in self.runs}
        modelled = self.keys["source"] != "measured"
        applies = {
            self.keys["source"]: modelled,
            "dealer": self.first["dealer"],
            self.first["caveat"]: self.first["caveat"],
            "weak parameters": _shortfalls(self.first),
            "unverified": "false" in verified,
            "sample verified": "sampled" in verified,
        }
        return [caveat for caveat, holds in applies.items() if holds]

    @cached_property
    def marks(self) -> list[str]:
        """The caveats, and what else a table should note."""
        failed = sum(run["status"] == "failed" for run in self.attempts)
        applies = {
            "oversubscribed": self.oversubscribed,
            f"{failed} of {len(self.attempts)} failed": failed,
            "shared engines": self.borrows_all_engines,
        }
        return self.caveats + [mark for mark, holds in applies.items() if holds]

    @cached_property
    def _doubt(self) -> float:
        """The factor by which an extrapolated time may be off, either way."""
        bounded = (run for run in self.runs if run["seconds_low"] and run["seconds_high"])
        return max(
            (math.sqrt(run["seconds_high"] / run["seconds_low"]) for run in bounded), default=1
        )

    def get(self, measure: Measure) -> Estimate | None:
        if measure not in self._estimates:
            samples = [value for run in self.runs if (value := measure.of(run)) is not None]
            counted = measure.unit == "B"
            found = estimate(samples, counted=counted) if samples else None
            self._estimates[measure] = (
                found if counted or not found else widened(found, self._doubt)
            )
        return self._estimates[measure]

    def __getitem__(self, measure: Measure) -> Estimate:
        found = self.get(measure)
        if found is None:
            raise KeyError(measure.name)
        return found


def varying(cells: Sequence[Cell], keys: Iterable[str]) -> list[str]:
    """Those keys in which the cells differ."""
    return [key for key in keys if len({cell.keys.get(key) for cell in cells}) > 1]


def _plain_rows(runs: pd.DataFrame) -> list[Run]:
    runs = runs.assign(
        source=runs["source"].fillna("measured"),
        task=runs["task"].fillna("unnamed task"),
        network=runs["network"].fillna(runs["testbed"].replace("local", "loopback")),
    )
    columns = []
    for _, column in runs.items():
        values = [None if value is pd.NA else value for value in column.tolist()]
        if column.dtype == "string":
            values = [value and wording.printable(value) for value in values]
        columns.append(values)
    names = list(runs.columns)
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]


def pool(runs: pd.DataFrame) -> list[Cell]:
    """The cells of a loaded table. Runs of different machines or builds are never pooled."""
    names = [*key_columns(runs), *CONDITIONS, "build"]
    groups = group(_plain_rows(runs), lambda run: tuple(run[name] for name in names))
    return [
        Cell(index, dict(zip(names, values, strict=True)), attempts)
        for index, (values, attempts) in enumerate(groups.items())
    ]
