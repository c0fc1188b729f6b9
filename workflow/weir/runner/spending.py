"""What a party that spends tuples needs in its job, beyond the scenario's values."""

from pathlib import Path
from typing import Any

from weir import arithmetic
from weir.errors import WeirError
from weir.inputs import stage_column
from weir.planning.cell import Cell
from weir.registry import spending
from weir.tuples.runs import is_on_hosts, read_record


def spending_keys(cell: Cell, party: int, folder: Path) -> dict[str, Any]:
    """The stored run's description, the compiled circuit, and a clean copy of the inputs."""
    try:
        return _stored_keys(cell, party) | _workload_keys(cell, party, folder)
    except WeirError as problem:
        raise ValueError(problem) from None


def _stored_keys(cell: Cell, party: int) -> dict[str, Any]:
    if not (run := spending.stored_run(cell.declared, cell.values)):
        return {}
    record = read_record(run)
    # Parties that ran alone each have a record of their own, and only their sample in common.
    sampled = record.get("sampled")
    name = sampled["name"] if sampled else record["run_id"] + record["started"]
    home = record["hosts"][party]["shares"] if is_on_hosts(record) else run
    return {
        str(spending.source_key(cell.declared)): stored_tuples(
            record, f"{home}/party-{party}", name
        )
    }


def stored_tuples(record: dict[str, Any], folder: str, name: str) -> dict[str, Any]:
    """How a job describes one party's shares."""
    levels = ("modulus", "mac_modulus", "security_bits", "statistical_bits")
    return {"folder": folder, "name": name} | {key: record[key] for key in levels}


def _workload_keys(cell: Cell, party: int, folder: Path) -> dict[str, Any]:
    if not (name := spending.workload_key(cell.declared)):
        return {}
    modulus = spending.modulus_of(cell.declared, cell.values)
    workload = arithmetic.load(cell.values, name, modulus)
    keys: dict[str, Any] = {name: workload.job, "width": cell.integer("width")}
    files = cell.values["inputs"]
    if isinstance(files, dict) and str(party) in files:
        staged = folder / f"inputs-{party}.npy"
        stage_column(Path(files[str(party)]), workload.limit, workload.rows_of(party), staged)
        keys["inputs"] = {str(party): str(staged)}
    return keys
