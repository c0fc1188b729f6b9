"""The shares that stay on a host: a run's folder with run.json and one party's files."""

import json
import os
from pathlib import Path

from weir.files import file_digest, write_atomically
from weir.remote import wire


def keep(shares: Path, party: int, record: wire.Fields, folder: Path) -> None:
    """`folder` appears whole or not at all, and never in the place of another."""
    draft = shares.with_name("kept")
    draft.mkdir()
    for file in shares.iterdir():
        with file.open("rb") as opened:
            os.fsync(opened.fileno())
    # Nobody can verify one party's shares, but their holder can tell that they are unchanged.
    digests = {file.name: file_digest(file) for file in shares.glob("*.npy")}
    own = record | {"own": {"party": party, "digests": digests}}
    write_atomically(draft / "run.json", json.dumps(own, indent=1).encode() + b"\n", mode=0o600)
    shares.rename(draft / shares.name)
    folder.parent.mkdir(parents=True, exist_ok=True)
    draft.rename(folder)


def rehearse_export(folder: str, target: str, destination: str) -> wire.Fields:
    from weir.export import Export  # NumPy is slow to import

    return {"spent": Export(Path(folder), target, _place(destination)).tuples.spent}


def export(folder: str, target: str, destination: str, spent: dict[str, int]) -> wire.Fields:
    from weir.export import Export

    ready = Export(Path(folder), target, _place(destination))
    ready.tuples.skip(spent)
    return dict(vars(ready.write()))


def _place(destination: str) -> Path:
    return Path.home() / Path(destination).expanduser()
