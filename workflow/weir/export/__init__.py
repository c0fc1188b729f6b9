"""`weir export`: a stored run's tuples, as preprocessing for another program."""

import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

from weir.errors import WeirError, suggest
from weir.export import mp_spdz
from weir.export.stored import StoredTuples
from weir.files import nearest_existing, sync_files
from weir.mp_spdz_files import DATA

TARGETS = ("mp-spdz",)


@dataclass(frozen=True)
class Exported:
    folder: Path
    counts: dict[str, int]
    advice: str


def export(run_folder: Path, target: str, destination: Path) -> Exported:
    """Writes all of a run's tuples under `destination`, and marks them as spent."""
    return Export(run_folder, target, destination).write()


class Export:
    """An export that has passed every check, and has changed nothing yet."""

    def __init__(self, run_folder: Path, target: str, destination: Path) -> None:
        if target.lower() not in TARGETS:
            raise WeirError(f"cannot export to '{target}'; {suggest(target, TARGETS)}")
        self.tuples = StoredTuples(run_folder)
        self._layout = mp_spdz.layout_of(self.tuples)
        data = destination if destination.name == DATA else destination / DATA
        self._folder = data / self._layout.folder
        if self._folder.exists() and any(self._folder.iterdir()):
            raise WeirError(
                f"{self._folder} already holds preprocessing: use it up, or choose another folder"
            )
        nearest = nearest_existing(self._folder.parent)
        if not nearest.is_dir() or not os.access(nearest, os.W_OK):
            raise WeirError(f"cannot make a folder in {nearest}")
        self.tuples.verify()

    def write(self) -> Exported:
        layout, data = self._layout, self._folder.parent
        for needed in layout.empty_folders:
            (data / needed).mkdir(parents=True, exist_ok=True)
        data.mkdir(parents=True, exist_ok=True)
        # A failure before the mark leaves the tuples unspent, and nothing can use them until after.
        with tempfile.TemporaryDirectory(dir=data, prefix=".export-") as scratch:
            draft = Path(scratch, layout.folder)
            draft.mkdir(mode=0o700)
            counts = mp_spdz.write(self.tuples, layout, draft)
            sync_files(draft.iterdir())
            self.tuples.retire()
            if len(self.tuples.held) == self.tuples.parties:
                draft.rename(self._folder)
            else:
                # Hosts may share a file system, and so this folder.
                self._folder.mkdir(mode=0o700, exist_ok=True)
                for file in draft.iterdir():
                    file.rename(self._folder / file.name)
        return Exported(self._folder, counts, mp_spdz.advice(layout))
