"""Each party's record of spent tuples. The crate weir-stored keeps the same file and lock."""

import fcntl
import json
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from weir.errors import WeirError
from weir.files import write_atomically

RECORD = "spent.json"


@contextmanager
def holding(folders: Sequence[Path]) -> Iterator[None]:
    """Keeps every other process from spending the tuples in these parties' folders."""
    with ExitStack() as held:
        for folder in folders:
            try:
                fcntl.flock(held.enter_context(_opened(folder)), fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise WeirError(f"another run is spending the tuples in {folder}") from None
        yield


def spent_rows(folders: Sequence[Path]) -> dict[str, int]:
    """For each kind, the rows that some party has spent. Refuses retired tuples."""
    spent: dict[str, int] = {}
    for file in filter(Path.exists, (folder / RECORD for folder in folders)):
        try:
            record = json.loads(file.read_bytes())
            used = {kind: int(rows) for kind, rows in record.get("used", {}).items()}
            retired = record["retired"] if record["format"] == 1 else "by a later release"
        except (ValueError, KeyError, TypeError, AttributeError):
            raise WeirError(f"{file} is damaged, so no tuple is known to be unspent") from None
        if retired is not None:
            raise WeirError(
                f"the tuples of {file.parent} are spent ({retired}), "
                "and no tuple is safe to use twice"
            )
        spent |= {kind: max(rows, spent.get(kind, 0)) for kind, rows in used.items()}
    return spent


def retire(folders: Sequence[Path], reason: str) -> None:
    """Marks every tuple as spent, so that the mark outlives a loss of power."""
    for folder in folders:
        record = json.dumps({"format": 1, "retired": reason})
        write_atomically(folder / RECORD, record.encode(), mode=0o600)
        with _opened(folder) as descriptor:
            os.fsync(descriptor)


@contextmanager
def _opened(folder: Path) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
