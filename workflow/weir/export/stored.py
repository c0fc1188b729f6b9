"""The tuples that a finished run kept, if they are fit for real use."""

from pathlib import Path
from typing import Any

import numpy as np

from weir.errors import WeirError
from weir.files import file_digest
from weir.locks import machine_shared
from weir.tuples import spent
from weir.tuples.runs import read_record, why_no_tuples
from weir.verifier import Claim, verify
from weir.verifier.columns import Column

LEAST_BITS = {"security_bits": 128, "statistical_bits": 40}


class StoredTuples:
    def __init__(self, run_folder: Path) -> None:
        self._name = str(run_folder)
        self._record = read_record(run_folder)
        if refusal := _refusal(self._record):
            raise WeirError(f"{run_folder} cannot be exported: {refusal}")
        self.keys: dict[str, Any] = self._record["keys"]
        self.modulus = int(self._record["modulus"])
        self.mac_modulus = int(self._record["mac_modulus"] or 0) or None
        self.parties: int = self.keys["parties"]
        self._own = self._record.get("own")  # on a host of a production run
        held = [self._own["party"]] if self._own else range(self.parties)
        self.held = {party: run_folder / f"party-{party}" for party in held}
        self.folders = list(self.held.values())
        if not all(folder.is_dir() for folder in self.folders):
            raise WeirError(f"{run_folder} has no shares: run the scenario with --keep-shares")
        self._firsts = self.spent = spent.spent_rows(self.folders)

    def verify(self) -> None:
        """Checks the files as they are now: other programs compute wrongly from a damaged one."""
        if self._own:
            now = {file.name: file_digest(file) for file in self.folders[0].glob("*.npy")}
            if now != self._own["digests"]:
                raise WeirError(f"the shares of {self._name} are damaged: they have changed")
            return
        claim = Claim(self.keys, self._record["produced"], self.modulus, self.mac_modulus)
        with machine_shared():
            verdict = verify(self._record["output"], self.folders, claim)
        if not verdict.passed:
            raise WeirError(f"the shares of {self._name} are damaged: {verdict.reason}")

    def has(self, name: str) -> bool:
        return (self.folders[0] / f"{name}.npy").exists()

    def column(self, party: int, name: str) -> Column:
        rows = len(np.load(self.folders[0] / f"{name}.npy", mmap_mode="r"))
        return Column(self.held[party], party, name, rows, self.mac_modulus or self.modulus)

    def unspent(self, kind: str, name: str) -> range:
        """The rows of the column `name`, which holds tuples of `kind`, that no run has spent."""
        return range(self._firsts.get(kind, 0), self.column(min(self.held), name).rows)

    def skip(self, rows: dict[str, int]) -> None:
        """Leaves out what parties on other hosts have spent."""
        self._firsts = rows | {
            kind: max(own, rows.get(kind, 0)) for kind, own in self.spent.items()
        }

    def retire(self) -> None:
        """Marks every tuple as spent, unless another process has spent some meanwhile."""
        with spent.holding(self.folders):
            if spent.spent_rows(self.folders) != self.spent:
                raise WeirError(f"a run has just spent tuples of {self._name}: export them again")
            spent.retire(self.folders, "exported")


def _refusal(record: dict[str, Any]) -> str | None:
    if reason := why_no_tuples(record):
        return reason
    if record["dealer"]:
        return "a dealer took part, and has to be trusted"
    for level, least in LEAST_BITS.items():
        if record[level] is not None and record[level] < least:
            return f"its parameters are weak: {level} is {record[level]}, below {least}"
    if record["verified"] is not True and not record.get("sampled"):
        return "the verifier did not check all its output"
    return None
