"""Runs scenarios end to end, between separate processes, without Snakemake or a report.

def test_triples(run_cell):
    run = run_cell(protocol="triple-ot", bits=32, count=1000)
    assert run.record["offline_bytes"] < 1_000_000
    assert run.shares(party=0, column="a").shape == (run.record["produced"], 1)

Backends build into the usual cache. WEIR_TARGET=target reuses the checkout's own cargo folder.
"""

import itertools
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
import yaml

from weir.planning.plan import make_plan
from weir.sweep import Sweep


@dataclass
class FinishedRun:
    record: dict  # run.json
    row: dict  # its line of runs.csv, as text
    folder: Path

    def shares(self, party, column):
        return np.load(self.folder / f"party-{party}" / f"{column}.npy")

    def integers(self, party, column):
        return [int.from_bytes(row.tobytes(), "little") for row in self.shares(party, column)]

    @property
    def log(self):
        file = self.folder / "log.txt"
        return file.read_text() if file.exists() else ""


@pytest.fixture(autouse=True)
def own_machine_lock(tmp_path_factory, monkeypatch):
    """Tests time nothing, so they need not wait for each other."""
    monkeypatch.setenv("WEIR_LOCK", str(tmp_path_factory.getbasetemp() / "machine.lock"))


@pytest.fixture
def run_scenario(tmp_path):
    """Takes experiments as dicts and a scenario's other keys by name; returns every run.

    The scenario lies in `tmp_path`. It runs once, on `local`, unless told otherwise.
    """
    folders = (tmp_path / f"results-{number}" for number in itertools.count())

    def run(*experiments, out=None, keep_shares=True, **settings):
        scenario = {"testbed": "local", "repetitions": 1, "experiments": experiments} | settings
        file = tmp_path / "scenario.yaml"
        file.write_text(yaml.safe_dump(_plain(scenario), sort_keys=False))
        sweep = Sweep(make_plan(file), out or next(folders), keep_shares)
        records = sweep.run_directly()
        return [
            FinishedRun(record, row, sweep.store.run_folder(record["run_id"]))
            for record, row in zip(records, sweep.store.rows(), strict=True)
        ]

    return run


@pytest.fixture
def run_cell(run_scenario):
    """Takes one cell's keys; returns its run, which has passed the verifier.

    Skips the test if the backend's tools are missing.
    """

    def run(**keys):
        (finished,) = run_scenario(keys)
        status, reason = finished.record["status"], finished.record["reason"]
        if status == "unsupported" and (" is not on PATH" in reason or " is not set" in reason):
            pytest.skip(reason)
        assert status == "ok", f"{reason}\n{finished.log}"
        return finished

    return run


def _plain(value):
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return str(value) if isinstance(value, Path) else value
