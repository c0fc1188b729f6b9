"""Sets five papers' published figures beside our runs. docs/papers.md describes the method."""

from collections.abc import Sequence
from pathlib import Path

from weir.analysis import run_tables
from weir.analysis.cells import Cell, group, pool
from weir.analysis.papers import covert_spdz, multipars, rlwe_ole, rlwe_triples, scalable_bmr
from weir.analysis.papers.readings import Ours
from weir.analysis.papers.reproduction import Reproduction
from weir.analysis.results import Folder, ResultsError, load
from weir.analysis.tables import Table
from weir.files import write_atomically

# A scenario asks for a reproduction by its name.
_PREFIX = "paper-"
_PAPERS = {
    _PREFIX + module.NAME: module
    for module in (rlwe_triples, rlwe_ole, multipars, covert_spdz, scalable_bmr)
}


def reproductions(cells: Sequence[Cell]) -> list[Reproduction]:
    """One for each paper and machine: no ratio spans two machines."""
    found = []
    groups = group(cells, lambda cell: (cell.first["scenario"], cell.keys["machine"]))
    for (scenario, _), members in groups.items():
        if module := _PAPERS.get(scenario):
            ours = Ours(members)
            claims, parts = list(module.claims(ours)), list(module.exhibits(ours))
            found.append(Reproduction(module.NAME, module.PAPER, members, claims, parts))
    return found


def store_tables(destination: Path, folder: Folder, *more: Folder) -> list[Path]:
    """Writes each reproduction's tables as CSV into `destination`/PAPER. Returns the folders."""
    found = reproductions(pool(load(folder, *more)))
    if not found:
        raise ResultsError(f"{folder} has no run of a scenario named {', '.join(_PAPERS)}")
    if len({each.name for each in found}) < len(found):
        raise ResultsError("these runs of one paper are from several machines; store one's alone")
    for each in found:
        runs = [run for cell in each.cells for run in cell.attempts]
        exhibits = (exhibit for section in each.sections().values() for exhibit in section)
        for table in (*exhibits, run_tables.machines(runs), run_tables.software(runs)):
            if isinstance(table, Table):
                # An empty table is written too, so that none of an earlier run is left behind.
                text = table.as_csv() if table.rows else ""
                write_atomically(destination / each.name / f"{table.name}.csv", text.encode())
    return [destination / each.name for each in found]
