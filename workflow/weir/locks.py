"""Locks between processes. The kernel releases them when their holder dies."""

import fcntl
import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from weir.errors import WeirError
from weir.paths import WORK_FOLDER

# Not under TMPDIR, which differs between the users and jobs that must agree on it.
MACHINE_LOCK = "/tmp/weir-machine.lock"
_JOBS_LOCK = f"{WORK_FOLDER}/jobs.lock"


def machine_alone() -> AbstractContextManager[None]:
    """Held by timed runs and link checks."""
    return waiting_for(_machine_lock(), "another run or build on this machine", fcntl.LOCK_EX)


def machine_shared() -> AbstractContextManager[None]:
    """Held by builds, verifiers and reports, which may overlap each other but no timed run."""
    return waiting_for(_machine_lock(), "a timed run on this machine", fcntl.LOCK_SH)


@contextmanager
def waiting_for(path: Path, holder: str, mode: int = fcntl.LOCK_EX) -> Iterator[None]:
    descriptor = _open(path)
    try:
        if not _try_lock(descriptor, mode):
            print(f"Waiting for {holder}", file=sys.stderr, flush=True)
            fcntl.flock(descriptor, mode)
        yield
    finally:
        os.close(descriptor)


def claim_folder(out: Path) -> None:
    """Makes this process the only workflow on a result folder, until it exits."""
    jobs = _open(out / _JOBS_LOCK)
    free = _try_lock(jobs, fcntl.LOCK_EX) and try_claim(out / WORK_FOLDER / "lock")
    os.close(jobs)
    if not free:
        raise WeirError(f"another workflow is writing to {out}: wait for it, or use another folder")


def try_claim(path: Path) -> bool:
    """Takes a lock until this process exits, unless another holds it."""
    descriptor = _open(path)
    if not (free := _try_lock(descriptor, fcntl.LOCK_EX)):
        os.close(descriptor)
    return free


def job_in_folder(out: Path) -> AbstractContextManager[None]:
    """Held by a cluster's jobs, which may outlive the workflow that claimed the folder."""
    return waiting_for(out / _JOBS_LOCK, "a new workflow", fcntl.LOCK_SH)


def _machine_lock() -> Path:
    return Path(os.environ.get("WEIR_LOCK") or MACHINE_LOCK)


def _open(path: Path) -> int:
    # Linux refuses O_CREAT on another user's file in /tmp, even to read it.
    if path.exists():
        # NFS gives an exclusive lock only on a file that is open for writing.
        return os.open(path, os.O_RDWR if os.access(path, os.W_OK) else os.O_RDONLY)
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW)
    os.fchmod(descriptor, 0o644)
    return descriptor


def _try_lock(descriptor: int, mode: int) -> bool:
    try:
        fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
