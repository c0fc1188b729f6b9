"""Splits a task's keys into the setting, which a user is given, and the choice made within it."""

from collections.abc import Iterable, Sequence
from typing import Any

from weir.analysis import wording
from weir.analysis.cells import CONDITIONS, Cell, group, security_level, varying
from weir.analysis.measures import ONLINE, SECONDS_IN, TIME, TRAFFIC, Measure

NETWORK_KEYS = ("network", "testbed", "source")

_ALWAYS_CHOSEN = ("protocol", "backend", "preset", "build")
_ALWAYS_GIVEN = ("level", "network", "parties", "bits", "count", "threads")


# A slow protocol is given a smaller count, and some programs cannot use TLS. Such rivals are
# still ranked together, and their names say how they differ.
_MAY_BE_FORCED = ("count", "channel")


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
        self._tuning_keys = [key for key in own if key not in common]
        given = [*_ALWAYS_GIVEN, *common, *CONDITIONS]
        self._forced_keys = [key for key in _MAY_BE_FORCED if self._is_forced(cells, key, given)]
        given = [key for key in given if key not in self._forced_keys]
        self.varied = varying(cells, given)
        self.cells = sorted(cells, key=self._order)
        self._choices = self._name_choices()
        self.redundant = self._find_redundant()
        levels = [level.split(", ") for level in dict.fromkeys(c.keys["level"] for c in cells)]
        self._shared_level = [part for part in levels[0] if all(part in each for each in levels)]
        self.fixed = {"level": ", ".join(self._shared_level) or None} | {
            key: cells[0].keys[key] for key in given if key not in self.varied
        }
        self.measures = [each for each in (TIME, TRAFFIC) if any(cell.get(each) for cell in cells)]
        if any(_has_both_phases(cell) for cell in cells):
            self.measures.append(ONLINE)

    @property
    def context(self) -> str:
        """What all the cells have in common."""
        return f"{self.task}: {wording.phrases(self.fixed)}"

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
        return wording.phrases(
            {k: v for k, v in self.distinctions(cell).items() if k not in without}
        )

    def distinctions(self, cell: Cell) -> dict[str, Any]:
        """The keys that tell this cell's setting from others; None where it goes unsaid."""
        level = [part for part in cell.keys["level"].split(", ") if part not in self._shared_level]
        keys = cell.keys | {"level": ", ".join(level) or None}
        if keys["source"] in ("measured", keys["testbed"]):
            keys["source"] = None
        return {key: keys[key] for key in self.varied}

    def _is_forced(self, cells: Sequence[Cell], key: str, given: Sequence[str]) -> bool:
        """Whether rivals differ in a key that was swept for none of them."""
        if not varying(cells, [key]):
            return False
        rest = [each for each in given if each not in _MAY_BE_FORCED]
        settings = group(cells, lambda cell: tuple(cell.keys[each] for each in rest)).values()
        choices = (
            members
            for rivals in settings
            for members in group(rivals, lambda c: (self.variant(c), c.keys["backend"])).values()
        )
        swept = any(varying(members, [key]) for members in choices)
        return not swept and any(varying(rivals, [key]) for rivals in settings)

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
            shown = ["protocol", "backend", *varying(cells, self._tuning_keys), *self._forced_keys]
            several_presets = varying(cells, ["preset"])
            for cell in cells:
                keys = {key: cell.keys[key] for key in shown}
                if several_presets or cell.keys["preset"] != "default":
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
