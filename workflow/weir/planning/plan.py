"""The plan: every run of a scenario, in batches that share one raised network."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from weir.builds import Build
from weir.files import digest
from weir.planning.cell import Cell
from weir.planning.experiment import Experiment
from weir.planning.identity import cell_namer
from weir.planning.scenario import MAX_RUNS, Scenario, load_scenario
from weir.planning.sites import require_used
from weir.planning.tracing import basis_of
from weir.registry.backends import load_tool
from weir.remote.fitness import obstacle_on_hosts
from weir.remote.inventory import Inventory
from weir.testbeds import DELAY_LINE_FOLDER, Network


@dataclass(frozen=True, eq=False)
class Run:
    id: str
    cell: Cell
    repetition: int
    builds: tuple[Build, ...]  # one for each of the cell's backends
    unsupported: str | None
    source: str = "measured"
    traces: tuple["Run", ...] = ()  # the real runs behind a simulated or extrapolated one
    is_traced: bool = False


@dataclass(frozen=True)
class Batch:
    name: str
    testbed: str
    network: Network | None
    hosts: int
    runs: list[Run]


@dataclass(frozen=True)
class Plan:
    scenario: Scenario
    runs: list[Run]
    delay_line: Build | None

    @property
    def default_folder(self) -> Path:
        return Path("results", _slug(self.scenario.name)).absolute()

    def builds_for(self, runs: Iterable[Run]) -> dict[str, Build]:
        """What `runs` need and the cache lacks, by name."""
        needed: dict[Build | None, None] = {}
        for run in runs:
            if not run.unsupported:
                needed |= dict.fromkeys(run.builds)
                if run.cell.site.testbed == "emulated":
                    needed[self.delay_line] = None
        return {
            build.backend.name: build
            for build in needed
            if build and not build.is_finished() and not build.lacks()
        }


def make_plan(path: Path, full: bool = False) -> Plan:
    """Raises WeirError for anything wrong with the scenario or a backend's file."""
    scenario = load_scenario(path.absolute(), full)
    cells = _cells(scenario)
    require_used(scenario.inherited, (cell.site for cell, _ in cells))
    name_of, build_of, lacks = cell_namer(), cache(Build.of), cache(Build.lacks)
    planned: dict[tuple[str, bool], list[Run]] = defaultdict(list)

    def runs_of(cell: Cell, repetitions: int, is_traced: bool = False) -> list[Run]:
        name = name_of(cell)
        known = planned[name, is_traced]
        if len(known) >= repetitions:
            return known
        builds, basis = tuple(map(build_of, cell.backends)), basis_of(cell)
        unsupported = cell.unsupported or basis.unsupported or obstacle_on_hosts(cell)
        unsupported = unsupported or next(filter(None, map(lacks, builds)), None)
        traced = [runs_of(each, repetitions, is_traced=True) for each in basis.traced]
        terms = [name, [build.id for build in builds], unsupported, *(r[0].id for r in traced)]
        known += [
            Run(
                digest([*terms, repetition]),
                cell,
                repetition,
                builds,
                unsupported,
                source=basis.source,
                traces=tuple(runs[repetition - 1] for runs in traced),
                is_traced=is_traced,
            )
            for repetition in range(len(known) + 1, repetitions + 1)
        ]
        return known

    runs = list(dict.fromkeys(run for cell, times in cells for run in runs_of(cell, times)))
    emulates = any(cell.site.testbed == "emulated" for cell, _ in cells)
    return Plan(scenario, runs, Build.of(load_tool(DELAY_LINE_FOLDER)) if emulates else None)


def started_cells(runs: Iterable[Run]) -> list[Cell]:
    """The cell of each run that starts processes on behalf of `runs`."""
    started = (real for run in runs if not run.unsupported for real in run.traces or [run])
    return [run.cell for run in dict.fromkeys(started)]


def into_batches(runs: Iterable[Run]) -> dict[str, Batch]:
    """Within a batch, every cell has its turn before any is repeated, so drift hits all alike."""
    groups: dict[tuple[str, Network | None, Inventory | None, int], list[Run]] = defaultdict(list)
    for run in sorted(runs, key=lambda run: run.repetition):
        site = run.cell.site
        groups[site.testbed, site.network, site.inventory, run.cell.processes].append(run)
    batches = {}
    for (testbed, network, inventory, hosts), members in groups.items():
        label = _slug(members[0].cell.site.label)
        name = f"{label}-{hosts}-parties-{digest([testbed, repr((network, inventory))])[:6]}"
        batches[name] = Batch(name, testbed, network, hosts, members)
    return batches


def _cells(scenario: Scenario) -> list[tuple[Cell, int]]:
    """Each with its repetitions."""
    experiments = []
    runs = 0
    for node in scenario.experiments:
        experiments.append(Experiment(node, scenario))
        runs += experiments[-1].size() * experiments[-1].repetitions
        if runs > MAX_RUNS:
            raise node.error(f"this makes {runs:,} runs; the limit is {MAX_RUNS:,} a scenario")
    return [(cell, each.repetitions) for each in experiments for cell in each.cells()]


def _slug(text: str) -> str:
    return re.sub(r"[^\w.]+", "-", text)[:60].strip("-.") or "scenario"
