"""The figures that are derived from one run's row."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from weir.analysis import wording
from weir.analysis.schema import PHASES

Run = Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Measure:
    """`of` gives None for a run that lacks the figure. `{item}` stands for what a task makes."""

    name: str
    title: str
    unit: str
    of: Callable[[Run], float | None]

    def show(self, value: float) -> str:
        formatters = {"s": wording.duration, "B": wording.size, "": wording.factor}
        return formatters[self.unit](value)


def _total(*columns: str) -> Callable[[Run], float | None]:
    def of(run: Run) -> float | None:
        given = [run[column] for column in columns if run[column] is not None]
        return sum(given) if given else None

    return of


def _per_item(*columns: str) -> Callable[[Run], float | None]:
    total = _total(*columns)

    def of(run: Run) -> float | None:
        amount = total(run)
        return None if amount is None else amount / (run["produced"] or run["count"] or 1)

    return of


_work_seconds = _total("offline_seconds", "online_seconds")
_work_bytes = _total("offline_bytes", "online_bytes")


def _link_floor(run: Run) -> float | None:
    # Without per-party figures, the mean is the most that the busiest is known to have sent.
    busiest = run["busiest_party_bytes"] or (_work_bytes(run) or 0) / (run["parties"] or 2)
    mbit_s = run["bandwidth_mbit_s"] or run["measured_mbit_s"]
    return 8 * busiest / (1e6 * mbit_s) if busiest and mbit_s else None


def _over_link_floor(run: Run) -> float | None:
    floor, seconds = _link_floor(run), _work_seconds(run)
    return seconds / floor if floor and seconds else None


TIME = Measure("time", "Time per {item}", "s", _per_item("offline_seconds", "online_seconds"))
TRAFFIC = Measure("traffic", "Bytes per {item}", "B", _per_item("offline_bytes", "online_bytes"))
ONLINE = Measure("online", "Online time per {item}", "s", _per_item("online_seconds"))
CPU = Measure("cpu", "CPU per {item}", "s", _per_item("offline_cpu_seconds", "online_cpu_seconds"))
WHOLE_RUN = Measure("total", "Whole run", "s", _total(*(f"{phase}_seconds" for phase in PHASES)))
MEMORY = Measure("memory", "Peak memory", "B", _total("peak_rss_bytes"))
LINK_FLOOR = Measure("floor", "Link's floor", "s", _link_floor)
OVER_FLOOR = Measure("over_floor", "Time over the floor", "", _over_link_floor)
SECONDS_IN = {
    phase: Measure(f"{phase}_time", f"{phase.title()} time", "s", _total(f"{phase}_seconds"))
    for phase in PHASES
}
BYTES_IN = {
    phase: Measure(f"{phase}_traffic", f"{phase.title()} bytes", "B", _total(f"{phase}_bytes"))
    for phase in PHASES
}
