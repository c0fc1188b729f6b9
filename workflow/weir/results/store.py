"""A result folder. What enters it is whole, and nothing finished ever leaves it."""

import csv
import io
import json
import secrets
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from weir.files import sync_files, write_atomically
from weir.paths import WORK_FOLDER
from weir.results.columns import COMMON_KEYS, LEADING, TRAILING
from weir.spreadsheets import inert

Record = dict[str, Any]

_ALWAYS_PRESENT = {"run_id", "status", "source", "keys", "provisional", "shares_kept"}


@dataclass(frozen=True)
class Store:
    folder: Path
    node_scratch: Path | None = None  # on a cluster, a node's own disk: runs work there
    shelf: str = "runs"

    @property
    def table(self) -> Path:
        return self.folder / "runs.csv"

    @property
    def report(self) -> Path:
        return self.folder / "report.html"

    @property
    def scratch(self) -> Path:
        """Holds the keys and shares of runs in progress."""
        return self.folder / WORK_FOLDER / "scratch"

    def run_folder(self, run_id: str) -> Path:
        return self.folder / self.shelf / run_id

    def read(self, run_id: str) -> Record | None:
        """None if the run is missing, or its file is damaged."""
        try:
            record = json.loads((self.run_folder(run_id) / "run.json").read_bytes())
        except (FileNotFoundError, ValueError):
            return None
        whole = isinstance(record, dict) and record.keys() >= _ALWAYS_PRESENT
        return record if whole and record["run_id"] == run_id else None

    def is_pending(self, run_id: str, keep_shares: bool) -> bool:
        record = self.read(run_id)
        if record is None or record["status"] == "failed" or record["provisional"]:
            return True
        lacks_shares = record["source"] == "measured" and not record["shares_kept"]
        return keep_shares and record["status"] == "ok" and lacks_shares

    def add(self, record: Record, staged: Path) -> None:
        """Turns the folder `staged`, with the record in it, into the run's folder."""
        write_atomically(staged / "run.json", json.dumps(record, indent=1).encode() + b"\n")
        if self.node_scratch:
            # Only a rename within one file system is atomic.
            self.scratch.mkdir(mode=0o700, exist_ok=True)
            staged = Path(shutil.move(staged, self.scratch / secrets.token_hex(6)))
        sync_files(staged.glob("party-*/*.npy"))
        folder = self.run_folder(record["run_id"])
        if folder.exists():
            folder.rename(self._replaced(folder.name))
        folder.parent.mkdir(exist_ok=True)
        staged.rename(folder)

    def render_table(self, run_ids: Iterable[str]) -> bytes:
        records = [record for run_id in run_ids if (record := self.read(run_id))]
        keys = dict.fromkeys([*COMMON_KEYS, *(key for record in records for key in record["keys"])])
        columns = [*LEADING, *keys, *TRAILING]
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(columns)
        writer.writerows([_field(record.get(name)) for name in columns] for record in records)
        return text.getvalue().encode()

    def rows(self) -> list[dict[str, str]]:
        with self.table.open(newline="", encoding="utf-8", errors="replace") as file:
            return list(csv.DictReader(file))

    def keep_table_unless_within(self, run_ids: Iterable[str]) -> None:
        """Sets runs.csv aside if it has rows that a table of `run_ids` would lack."""
        if self.table.exists() and {row.get("run_id") for row in self.rows()} - set(run_ids):
            write_atomically(self._replaced("runs").with_suffix(".csv"), self.table.read_bytes())

    def _replaced(self, name: str) -> Path:
        folder = self.folder / "replaced"
        folder.mkdir(exist_ok=True)
        return folder / f"{datetime.now(UTC):%Y%m%dT%H%M%S}-{secrets.token_hex(2)}-{name}"


def _field(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, dict):
        return json.dumps(value, sort_keys=True)
    return inert(value) if isinstance(value, str) else value
