"""Writing files whole, and naming things by their content."""

import hashlib
import json
import os
import tempfile
from collections.abc import Iterable
from pathlib import Path


def write_atomically(path: Path, content: bytes, mode: int = 0o644) -> None:
    """After a crash or a full disk, `path` holds its old content or all of the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fchmod(descriptor, mode)
            os.fsync(descriptor)
        draft.replace(path)
    except OSError as problem:
        problem.filename = str(path)  # a failed write names no file
        raise
    finally:
        draft.unlink(missing_ok=True)


def sync_files(files: Iterable[Path]) -> None:
    """Returns once they would outlive a loss of power."""
    for file in files:
        with file.open("rb") as opened:
            os.fsync(opened.fileno())


def nearest_existing(path: Path) -> Path:
    """`path`, or else the nearest of its parents that exists."""
    return next(place for place in (path, *path.absolute().parents) if place.exists())


def digest(value: object) -> str:
    """A short name for a JSON value."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
