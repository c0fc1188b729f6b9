"""The record of the run that made some tuples."""

import json
from pathlib import Path
from typing import Any

from weir.errors import WeirError


def read_record(run_folder: Path) -> dict[str, Any]:
    file = run_folder / "run.json"
    if not file.is_file():
        raise WeirError(f"{run_folder} has no run.json: name one run, such as DIR/runs/RUN_ID")
    try:
        record = json.loads(file.read_bytes())
    except ValueError:
        record = None
    if not isinstance(record, dict) or not {"format", "keys", "status"} <= record.keys():
        raise WeirError(f"{file} is damaged")
    if record["format"] != 1:
        raise WeirError(f"{file} is from a later release of Weir")
    return record


def is_on_hosts(record: dict[str, Any]) -> bool:
    """Whether this is the operator's record of a production run, which has no shares beside it."""
    return not record.get("own") and any(host["shares"] for host in record.get("hosts") or ())


def why_no_tuples(record: dict[str, Any]) -> str | None:
    """Why nothing of this run may be spent, however strong its parameters are."""
    if record["status"] != "ok":
        return f"its status is '{record['status']}'"
    if record["security_bits"] is None:
        return "it states no level of security"
    if record["verified"] is False:
        return "the verifier did not check its output"
    if record["modulus"] is None or record["online_seconds"] is not None:
        return "it made no tuples to keep"
    return None
