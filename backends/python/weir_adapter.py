"""The backend contract, for the adapters that are written in Python."""

import json
import os
import resource
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Result = dict[str, Any]


class Unsupported(Exception):
    """The job is valid, but this installation cannot run it."""


class Failure(Exception):
    """The adapted program failed."""


@dataclass(frozen=True)
class Job:
    party: int
    protocol: str
    keys: dict[str, Any]
    addresses: list[str]
    output: Path
    timeout_seconds: float


class Column:
    """A share file that is filled from its first row to its last."""

    def __init__(self, job: Job, name: str, rows: int, words: int) -> None:
        self._path = job.output / f"{name}.npy"
        self._path.touch(mode=0o600)
        header = {"descr": "<u8", "fortran_order": False, "shape": (rows, words)}
        with self._path.open("wb") as file:
            np.lib.format.write_array_header_1_0(file, header)

    def append(self, words: NDArray[Any]) -> None:
        with self._path.open("ab") as file:
            words.astype("<u8", copy=False).tofile(file)


def serve(run: Callable[[Job], Result]) -> None:
    """Runs the job on standard input, and prints the last event."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    os.umask(0o077)
    try:
        _emit(event="result", **run(_read_job()))
    except Unsupported as reason:
        _emit(event="unsupported", reason=str(reason))
    except Failure as reason:
        _emit(event="error", reason=str(reason), blame=None)
        sys.exit(1)


def announce(phase: str) -> None:
    _emit(event="phase", phase=phase)


def peak_rss_bytes(who: int) -> int:
    """Of `resource.RUSAGE_SELF` or `resource.RUSAGE_CHILDREN`."""
    return resource.getrusage(who).ru_maxrss * 1024


def _read_job() -> Job:
    job = json.load(sys.stdin)
    if job["channel"] != "plain":
        raise Unsupported("this program opens its own sockets, which Weir cannot secure")
    return Job(
        party=job["party"],
        protocol=job["protocol"],
        keys=job["keys"],
        addresses=[peer["address"] for peer in job["peers"]],
        output=Path(job["output"]).absolute(),
        timeout_seconds=job["timeout_seconds"],
    )


def _emit(**event: Any) -> None:
    print(json.dumps(event), flush=True)
