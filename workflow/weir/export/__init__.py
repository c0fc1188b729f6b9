"""`weir export`: a stored run's tuples, as preprocessing for another program."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from weir.errors import WeirError, suggest
from weir.export import mp_spdz
from weir.export.stored import StoredTuples

TARGETS = ("mp-spdz",)


@dataclass(frozen=True)
class Exported:
    folder: Path
    counts: dict[str, int]
    advice: str


def export(run_folder: Path, target: str, destination: Path) -> Exported:
    """Writes all of a run's tuples under `destination`, and marks them as spent."""
    if target.lower() not in TARGETS:
        raise WeirError(f"cannot export to '{target}'; {suggest(target, TARGETS)}")
    tuples = StoredTuples(run_folder)
    layout = mp_spdz.layout_of(tuples)
    data = destination if destination.name == mp_spdz.DATA else destination / mp_spdz.DATA
    folder = data / layout.folder
    if folder.exists() and any(folder.iterdir()):
        raise WeirError(
            f"{folder} already holds preprocessing: use it up, or choose another folder"
        )
    tuples.verify()

    for needed in layout.empty_folders:
        (data / needed).mkdir(parents=True, exist_ok=True)
    data.mkdir(parents=True, exist_ok=True)
    # A failure before the mark leaves the tuples unspent, and nothing can use them until after it.
    with tempfile.TemporaryDirectory(dir=data, prefix=".export-") as scratch:
        draft = Path(scratch, layout.folder)
        draft.mkdir(mode=0o700)
        counts = mp_spdz.write(tuples, layout, draft)
        tuples.retire()
        draft.rename(folder)
    return Exported(folder, counts, layout.advice)
