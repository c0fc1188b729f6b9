"""Splits a task's keys into the setting, which a user is given, and the choice made within it."""

from collections.abc import Iterable, Sequence
from typing import Any

from weir.analysis import wording
from weir.analysis.cells import CONDITIONS, Cell, group, security_level, varying
from weir.analysis.measures import ONLINE, SECONDS_IN, TIME, TRAFFIC, Measure

NETWORK_KEYS = ("network", "testbed", "source")

_ALWAYS_CHOSEN = ("protocol", "backend", "preset", "build")
_ALWAYS_GIVEN = ("level", "network", "parties", "bits", "count", "threads")


class Study:
    """The cells of one task that have figures, with names for their settings and choices."""

    def __init__(self, task: str, cells: Sequence[Cell]) -> None:
        self.task = task
        self.item = "triple" if "triple" in task.lower() else "item"
        for cell in cells:
            cell.keys["level"] = security_level(cell.first)
        own = [key for key in _own_keys(cells) if not _repeats_adversary(cells, key)]
        protocols = group(cells, lambda cell: cell.keys["protocol"]).values()
        # A key that some protocol lacks tunes the others. One that all have describes the job.
        common = [key for key in own if all(_is_set(each, key) for each in protocols)]
        self.setting_keys = [*_ALWAYS_GIVEN, *common, *CONDITIONS]
        self.varied = varying(cells, self.setting_keys)
        self._tuning_keys = [key for key in own if key not in common]
        self.cells = sorted(cells, key=self._order)
        self._choices = self._name_choices()
        self.redundant = self._find_redundant()
        self.fixed = {
            key: cells[0].keys[key] for key in self.setting_keys if key not in self.varied
        }
        self.measures = [each for each in (TIME, TRAFFIC) if any(cell.get(each) for cell in cells)]
        if any(_has_both_phases(cell) for cell in cells):
            self.measures.append(ONLINE)

    def title(self, measure: Measure) -> str:
        return measure.title.format(item=self.item)

    def choice(self, cell: Cell) -> str:
        """Protocol, backend and whatever else tells this cell from its rivals."""
        return self._choices[cell]

    def series(self, cell: Cell) -> str:
        """The choice with its caveats, for charts and sentences."""
        return self.choice(cell) + (f" ({', '.join(cell.caveats)})" if cell.caveats else "")

    def variant(self, cell: Cell) -> tuple[Any, ...]:
        """The choice, but for its backend."""
        return tuple(cell.keys[key] for key in ("protocol", "preset", *self._tuning_keys))

    def setting(self, cell: Cell, without: Iterable[str] = ()) -> tuple[Any, ...]:
        return tuple(cell.keys[key] for key in self.varied if key not in without)

    def where(self, cell: Cell, without: Iterable[str] = ()) -> str:
        """The setting in words, leaving out what the whole study has in common."""
        keys = {key: cell.keys[key] for key in self.varied if key not in without}
        if keys.get("testbed") == keys.get("source"):
            keys.pop("testbed", None)
        return wording.phrases(keys)

    def _order(self, cell: Cell) -> list[tuple[bool, Any]]:
        # Networks go from the fastest to the slowest, rather than by name.
        bandwidth, rtt = link_of(cell) or (float("inf"), 0.0)
        keys = cell.keys | {"network": (-bandwidth, rtt, cell.keys["network"])}
        return [(keys[key] is None, keys[key]) for key in self.varied]

    def _find_redundant(self) -> set[Cell]:
        """Cells that only run another backend's engines again. They are shown, but not ranked."""
        twins = group(self.cells, lambda cell: (self.variant(cell), self.setting(cell))).values()
        mixed = (cells for cells in twins if not all(cell.borrows_all_engines for cell in cells))
        return {cell for cells in mixed for cell in cells if cell.borrows_all_engines}

    def _name_choices(self) -> dict[Cell, str]:
        names = {}
        backends = group(self.cells, lambda cell: (cell.keys["backend"], cell.keys["machine"]))
        rebuilt = {cell for each in backends.values() if varying(each, ["build"]) for cell in each}
        for cells in group(self.cells, lambda cell: cell.keys["protocol"]).values():
            shown = ["protocol", "backend", *varying(cells, self._tuning_keys)]
            for cell in cells:
                keys = {key: cell.keys[key] for key in shown}
                if cell.keys["preset"] != "default":
                    keys["preset"] = cell.keys["preset"]
                if cell in rebuilt:
                    keys["build"] = (cell.keys["build"] or "unknown")[:8]
                names[cell] = wording.phrases(keys)
        return names


def _own_keys(cells: Sequence[Cell]) -> list[str]:
    known = (*_ALWAYS_CHOSEN, *_ALWAYS_GIVEN, *CONDITIONS)
    return [key for key in cells[0].keys if key not in known and _is_set(cells, key)]


def _is_set(cells: Sequence[Cell], key: str) -> bool:
    return any(cell.keys[key] is not None for cell in cells)


def _repeats_adversary(cells: Sequence[Cell], key: str) -> bool:
    return all(cell.keys[key] in (None, cell.first["adversary"]) for cell in cells)


def _has_both_phases(cell: Cell) -> bool:
    times = (cell.get(SECONDS_IN[phase]) for phase in ("offline", "online"))
    return all(time and time.median for time in times)


def link_of(cell: Cell) -> tuple[float, float] | None:
    """The bandwidth in Mbit/s and the round trip in ms that the scenario asked for."""
    bandwidth, rtt = cell.first["bandwidth_mbit_s"], cell.first["rtt_ms"]
    return None if bandwidth is None or rtt is None else (bandwidth, rtt)


def studies_of(cells: Iterable[Cell]) -> list[Study]:
    tasks = group((cell for cell in cells if cell.runs), lambda cell: str(cell.first["task"]))
    return [Study(task, members) for task, members in tasks.items()]
