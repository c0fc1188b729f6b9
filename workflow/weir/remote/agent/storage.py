"""The shares that stay on a host: a run's folder with run.json and one party's files."""

import json
from pathlib import Path

from weir.files import file_digest, sync_files, write_atomically
from weir.remote import wire


def keep(shares: Path, party: int, record: wire.Fields, folder: Path) -> None:
    """`folder` appears whole or not at all, and never in the place of another."""
    draft = shares.with_name("kept")
    draft.mkdir()
    sync_files(shares.iterdir())
    # Nobody can verify one party's shares, but their holder can tell that they are unchanged.
    digests = {file.name: file_digest(file) for file in shares.glob("*.npy")}
    own = record | {"own": {"party": party, "digests": digests}}
    write_atomically(draft / "run.json", json.dumps(own, indent=1).encode() + b"\n", mode=0o600)
    shares.rename(draft / shares.name)
    folder.parent.mkdir(parents=True, exist_ok=True)
    draft.rename(folder)


class Exporter:
    """In two steps, so that no host spends its tuples before all are ready to."""

    def rehearse_export(self, folder: str, target: str, destination: str) -> wire.Fields:
        from weir.export import Export  # NumPy is slow to import

        self._ready = Export(Path(folder), target, Path.home() / Path(destination).expanduser())
        return {"spent": self._ready.tuples.spent}

    def export(self, spent: dict[str, int]) -> wire.Fields:
        self._ready.tuples.skip(spent)
        return dict(vars(self._ready.write()))
