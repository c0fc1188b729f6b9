"""The commands that only look and print."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from weir.builds import Build
from weir.errors import WeirError
from weir.paths import cache
from weir.planning.capacity import format_size, require_disk, require_memory
from weir.planning.plan import Run, into_batches, make_plan, started_cells
from weir.reading.values import one_of
from weir.registry.backends import backends_offering, find_backends, load_tool, protocol_names
from weir.registry.spending import source_key
from weir.results.machine import describe_machine
from weir.testbeds import DELAY_LINE_FOLDER, Finding, diagnose
from weir.toolchain import diagnose_tools

MAX_CELLS_SHOWN = 100
_WIDTH = 100
_USUAL = {"channel": "tls", "source": "measured"}


def print_plan(scenario: Path, full: bool) -> None:
    plan = make_plan(scenario, full)
    cells = started_cells(plan.runs)
    memory, disk = require_memory(cells), require_disk(cells, plan.default_folder, False)
    unasked = make_plan(scenario, full=True) if plan.scenario.has_full_grid and not full else None
    firsts = [run for run in plan.runs if run.repetition == 1]
    by_protocol = defaultdict(list)
    for run in firsts[:MAX_CELLS_SHOWN]:
        by_protocol[run.cell.protocol].append(run)
    for protocol, runs in by_protocol.items():
        _print_cells(protocol, runs)
    if len(firsts) > MAX_CELLS_SHOWN:
        print(f"... and {len(firsts) - MAX_CELLS_SHOWN:,} more")
    most = max(run.repetition for run in plan.runs)
    repetitions = "up to " * (most * len(firsts) > len(plan.runs)) + _counted(most, "repetition")
    print(
        f"\n{plan.scenario.name}: {_counted(len(firsts), 'cell')} x "
        f"{repetitions} = {_counted(len(plan.runs), 'run')}, "
        f"on {_counted(len(into_batches(plan.runs)), 'testbed')}"
    )
    if memory:
        print(f"At a time: about {format_size(memory)} of memory and {format_size(disk)} of disk")
    if unasked:
        print(f"With --full: {_counted(len(unasked.runs), 'run')}")
    if builds := plan.builds_for(plan.runs):
        print(f"To build first: {', '.join(builds)}")
    for reason, number in Counter(run.unsupported for run in firsts if run.unsupported).items():
        print(f"Unsupported ({_counted(number, 'cell')}): {reason}")


def _print_cells(protocol: str, runs: Sequence[Run]) -> None:
    """What the cells share as a heading, and a column for each key in which they differ."""
    cells = [
        {"backend": run.cell.backend_label, "network": run.cell.site.label}
        | run.cell.public
        | {"channel": run.cell.site.channel}
        | {"source": "unsupported" if run.unsupported else run.source}
        for run in runs
    ]
    keys = dict.fromkeys(key for cell in cells for key in cell)
    varying = [key for key in keys if any(cell.get(key) != cells[0].get(key) for cell in cells)]
    shared = (
        f"{key}={value}"
        for key, value in cells[0].items()
        if key not in varying and value not in (None, _USUAL.get(key))
    )
    print(textwrap.fill(f"{protocol}: {' '.join(shared)}", _WIDTH, subsequent_indent=" " * 4))
    if varying:
        print_table(["", *varying], [["", *map(cell.get, varying)] for cell in cells])


def print_backends() -> None:
    backends = find_backends().values()
    states = [[b.name, _state(Build.of(b)), b.manifest.summary] for b in backends]
    print_table(["backend", "state", ""], states)
    print()
    rows = []
    for name in protocol_names(backends):
        offering = backends_offering(name, backends)
        protocol = offering[0].protocols[name]
        adversaries = [protocol.adversary, *(c.adversary for c in protocol.cases if c.adversary)]
        adversary = "its tuples'" if source_key(protocol) else ", ".join(dict.fromkeys(adversaries))
        names = ", ".join(backend.name for backend in offering)
        rows.append([name, adversary, names, protocol.summary])
    print_table(["protocol", "adversary", "backends", ""], rows)
    print("\n'weir list PROTOCOL' shows a protocol's keys; 'weir doctor' what a backend lacks.")


def print_keys(typed: str) -> None:
    backends = find_backends().values()
    try:
        name = one_of(protocol_names(backends))(typed)
    except ValueError as problem:
        raise WeirError(f"protocol {problem}") from None
    offering = backends_offering(name, backends)
    for index, backend in enumerate(offering):
        protocol = backend.protocols[name]
        if any(other.protocols[name] == protocol for other in offering[:index]):
            continue
        alike = ", ".join(other.name for other in offering if other.protocols[name] == protocol)
        print(f"{name} on {alike}: {protocol.summary}")
        rows = [[n, key.default, key.allowed(), key.help] for n, key in protocol.keys.items()]
        print_table(["key", "default", "allowed", ""], rows)
        print()


def print_diagnosis() -> None:
    machine = describe_machine()
    print(f"{machine['cpu']}, {machine['cores']} cores, {machine['memory_bytes'] / 2**30:.0f} GiB")
    print(f"Vector instructions: {machine['simd'] or 'none'}\nCache: {cache()}\n")
    findings = [*diagnose_tools(), *diagnose()]
    for backend in (load_tool(DELAY_LINE_FOLDER), *find_backends().values()):
        build = Build.of(backend)
        cure = "; ".join(backend.lacks(build.is_finished())) or None
        findings.append(Finding(backend.name, cure is None, _state(build), cure))
    for finding in findings:
        print(f"{'ok' if finding.ok else 'MISSING':8}{finding.name}: {finding.detail}")
        if finding.cure:
            print(textwrap.indent(f"cure: {finding.cure}", " " * 8))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Plain columns that are never wrapped or cut, so that they can be searched and piped."""
    lines = [["" if field is None else str(field) for field in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())


def _state(build: Build) -> str:
    if build.lacks():
        return "not available"
    return "ready" if build.is_finished() else "builds on first use"


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
