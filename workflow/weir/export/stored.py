"""The tuples that a finished run kept, if they are fit for real use."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from weir.errors import WeirError
from weir.locks import machine_shared
from weir.verifier import Claim, verify
from weir.verifier.columns import Column

LEAST_BITS = {"security_bits": 128, "statistical_bits": 40}
SPENT = "spent.json"


class StoredTuples:
    def __init__(self, run_folder: Path) -> None:
        self._name = str(run_folder)
        self._record = _read_record(run_folder)
        if refusal := _refusal(self._record):
            raise WeirError(f"{run_folder} cannot be exported: {refusal}")
        self.keys: dict[str, Any] = self._record["keys"]
        self.modulus = int(self._record["modulus"])
        self.mac_modulus = int(self._record["mac_modulus"] or 0) or None
        self.folders = [run_folder / f"party-{party}" for party in range(self.keys["parties"])]
        if not all(folder.is_dir() for folder in self.folders):
            raise WeirError(f"{run_folder} has no shares: run the scenario with --keep-shares")
        if any((folder / SPENT).exists() for folder in self.folders):
            raise self._already_spent()

    def verify(self) -> None:
        """Checks the files as they are now: other programs compute wrongly from a damaged one."""
        claim = Claim(self.keys, self._record["produced"], self.modulus, self.mac_modulus)
        with machine_shared():
            verdict = verify(self._record["output"], self.folders, claim)
        if not verdict.passed:
            raise WeirError(f"the shares of {self._name} are damaged: {verdict.reason}")

    def has(self, name: str) -> bool:
        return (self.folders[0] / f"{name}.npy").exists()

    def column(self, party: int, name: str) -> Column:
        rows = len(np.load(self.folders[0] / f"{name}.npy", mmap_mode="r"))
        return Column(self.folders[party], party, name, rows, self.mac_modulus or self.modulus)

    def retire(self) -> None:
        """Marks every tuple as spent, unless another process has just done so."""
        try:
            for folder in self.folders:
                with (folder / SPENT).open("x") as file:
                    json.dump({"format": 1, "retired": "exported"}, file)
        except FileExistsError:
            raise self._already_spent() from None

    def _already_spent(self) -> WeirError:
        return WeirError(f"the tuples of {self._name} are spent, and no tuple is safe to use twice")


def _read_record(run_folder: Path) -> dict[str, Any]:
    file = run_folder / "run.json"
    if not file.is_file():
        raise WeirError(f"{run_folder} has no run.json: name one run, such as DIR/runs/RUN_ID")
    try:
        record = json.loads(file.read_bytes())
    except ValueError:
        record = None
    if not isinstance(record, dict) or not {"format", "keys", "status"} <= record.keys():
        raise WeirError(f"{file} is damaged")
    if record["format"] != 1:
        raise WeirError(f"{file} is from a later release of Weir")
    return record


def _refusal(record: dict[str, Any]) -> str | None:
    if record["status"] != "ok":
        return f"its status is '{record['status']}'"
    if record["dealer"]:
        return "a dealer took part, and has to be trusted"
    if record["security_bits"] is None:
        return "it states no level of security"
    for level, least in LEAST_BITS.items():
        if record[level] is not None and record[level] < least:
            return f"its parameters are weak: {level} is {record[level]}, below {least}"
    if record["verified"] is not True:
        return "the verifier did not check all its output"
    if record["modulus"] is None or record["online_seconds"] is not None:
        return "it made no tuples to keep"
    return None
