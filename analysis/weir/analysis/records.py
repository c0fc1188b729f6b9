"""What a run's run.json adds to its row."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

NEWEST_FORMAT = 1

TYPES = {
    "hostname": "string",
    "cpu": "string",
    "cores": "Int64",
    "memory_bytes": "Int64",
    "kernel": "string",
    "simd": "string",
    "commit": "string",
    "started": "string",
    "libraries": "string",
    "parameters": "string",
    "link_settings": "string",
    "busiest_party_bytes": "Int64",
}


class ResultsError(ValueError):
    """A result folder cannot be read. The message names the file and the cause."""


class _Machine(BaseModel):
    hostname: str | None = None
    cpu: str | None = None
    cores: int | None = None
    memory_bytes: int | None = None
    kernel: str | None = None
    simd: Any = None


class _Phase(BaseModel):
    bytes: int | None = None


class _Party(BaseModel):
    phases: dict[str, _Phase] | None = None


class _LinkCheck(BaseModel):
    settings: dict[str, Any] | None = None


class _Record(BaseModel):
    format: int = NEWEST_FORMAT
    machine: _Machine | None = None
    commit: str | None = None
    started: Any = None
    libraries: dict[str, Any] | None = None
    parameters: dict[str, Any] | None = None
    link_check: _LinkCheck | None = None
    per_party: list[_Party] | None = None


def _listed(mapping: dict[str, Any] | None) -> str | None:
    return ", ".join(f"{name}: {value}" for name, value in (mapping or {}).items()) or None


def _sent_after_setup(party: _Party) -> int:
    return sum(phase.bytes or 0 for name, phase in (party.phases or {}).items() if name != "setup")


def read_record(path: Path) -> dict[str, Any]:
    """The columns in `TYPES`; none when the folder holds the table alone."""
    try:
        record = _Record.model_validate_json(path.read_bytes())
    except FileNotFoundError:
        return {}
    except ValidationError as error:
        fault = error.errors()[0]
        field = ".".join(map(str, fault["loc"])) or "the file"
        raise ResultsError(f"{path}: {field} is damaged: {fault['msg']}") from None
    except OSError as error:
        raise ResultsError(f"{path}: {error.strerror}") from None
    if record.format > NEWEST_FORMAT:
        raise ResultsError(f"{path}: format {record.format} needs a newer release of Weir")
    return {
        **(record.machine or _Machine()).model_dump(),
        "commit": record.commit,
        "started": record.started,
        "libraries": _listed(record.libraries),
        "parameters": _listed(record.parameters),
        "link_settings": _listed((record.link_check or _LinkCheck()).settings),
        "busiest_party_bytes": max(map(_sent_after_setup, record.per_party or []), default=None),
    }
