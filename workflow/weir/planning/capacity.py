"""Refusing runs that cannot fit in memory or on disk."""

import shutil
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from weir import circuits
from weir.files import nearest_existing
from weir.planning.cell import Cell
from weir.reading.values import evaluate
from weir.results.machine import memory_bytes

# Where a protocol declares no `needs`, these lower bounds stand in.
_PROCESS_BYTES = 8 << 20
_SHARE_COLUMNS = {"triples": 3, "authenticated-triples": 6, "ole": 2}


def fits_in_memory(cell: Cell) -> bool:
    return _memory(cell) <= memory_bytes()


def require_memory(cells: Iterable[Cell]) -> int:
    """Returns the most that one of them needs on this machine."""
    here = [cell for cell in dict.fromkeys(cells) if not cell.site.inventory]
    for cell in here:
        if not fits_in_memory(cell):
            raise cell.experiment.error(
                f"{cell.describe()} needs about {format_size(_memory(cell))} of memory, "
                f"and this machine has {format_size(memory_bytes())}"
            )
    return max(map(_memory, here), default=0)


def require_disk(cells: Iterable[Cell], place: Path, keep_shares: bool) -> int:
    """Returns the most that is needed at a time. `cells` has an entry for each run."""
    free = shutil.disk_usage(nearest_existing(place)).free
    most = 0
    for cell, repetitions in Counter(cells).items():
        shares = disk_per_party(cell) * cell.processes if cell.site.collect_shares else 0
        most = most + shares * repetitions if keep_shares else max(most, shares)
        if most > free:
            others = ", with the others that are kept" if most > shares else ""
            raise cell.experiment.error(
                f"{cell.describe()} needs about {format_size(most)} of disk for its "
                f"shares{others}, and {place} has {format_size(free)} free"
            )
    return most


def _memory(cell: Cell) -> int:
    return memory_per_party(cell) * cell.processes


def memory_per_party(cell: Cell) -> int:
    return _per_party(cell, cell.declared.needs.memory, _PROCESS_BYTES)


def disk_per_party(cell: Cell) -> int:
    return _per_party(cell, cell.declared.needs.disk, _share_bytes(cell))


def _per_party(cell: Cell, formula: str | None, otherwise: int) -> int:
    if formula is None:
        return otherwise
    integers = {name: value for name, value in cell.values.items() if isinstance(value, int)}
    for name, key in cell.declared.keys.items():
        if key.circuit:
            circuit = circuits.load(str(cell.values[name]))
            integers |= {"gates": circuit.gates, "and_gates": circuit.and_gates}
    try:
        return _evaluated(formula, tuple(integers.items()))
    except ValueError as problem:
        raise cell.experiment.error(f"the 'needs' of {cell.protocol}: {problem}") from None


@lru_cache(maxsize=4096)
def _evaluated(formula: str, integers: tuple[tuple[str, int], ...]) -> int:
    """Extrapolated cells ask about the same few probes again and again."""
    return int(evaluate(formula, dict(integers)))


def _share_bytes(cell: Cell) -> int:
    words = -(-cell.integer("bits") // 64)
    return _SHARE_COLUMNS.get(cell.declared.output, 0) * cell.integer("count") * words * 8


def format_size(size: int) -> str:
    unit, power = ("GiB", 30) if size >> 30 else ("MiB", 20) if size >> 20 else ("KiB", 10)
    return f"{size / 2**power:,.1f} {unit}"
