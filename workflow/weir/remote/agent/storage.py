"""The shares that stay on a host: a run's folder with run.json and one party's files."""

import json
import os
import shutil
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


def forget(folder: str) -> None:
    """Takes back a `keep` that another host failed to match."""
    shutil.rmtree(folder, ignore_errors=True)
