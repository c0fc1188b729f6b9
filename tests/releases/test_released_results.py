"""What a release wrote must open whole in every later one. Never regenerate these folders.

0.1.0/ is `weir run scenario.yaml --out . --keep-shares` at that release, without its report, on a
host called example. The scenario's `online` experiments were added for a second call.
"""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from weir import analysis
from weir.export import export
from weir.results.store import Store

PASSIVE, AUTHENTICATED = "2206bb5118cdc526", "687047b6bc3a9993"


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(Path(__file__).with_name("0.1.0"), tmp_path / "released"))


def contents(folder, pattern):
    return {file: file.read_bytes() for file in folder.glob(pattern) if file.is_file()}


def test_every_run_is_known_and_gives_the_row_that_it_gave(folder):
    store = Store(folder)
    rows = store.rows()
    again = csv.DictReader(store.render_table(row["run_id"] for row in rows).decode().splitlines())
    assert all(old.items() <= new.items() for old, new in zip(rows, again, strict=True))
    pending = [row["status"] for row in rows if store.is_pending(row["run_id"], keep_shares=True)]
    assert (len(rows), pending) == (6, ["failed"])


def test_it_is_reported_and_compared_and_stays_as_it_was(folder):
    before = contents(folder, "**/*")
    report = analysis.write_report(folder).read_text()
    assert all(text in report for text in ("spdz2k", "too little preprocessing", "ABY_ROOT"))
    assert list(analysis.load(folder)["status"]).count("ok") == 4
    assert not analysis.compare(folder, folder).regressions
    assert before.items() <= contents(folder, "**/*").items()


@pytest.mark.parametrize(
    ("run", "file", "columns", "counts"),
    [
        (PASSIVE, "Triples-DR-P1", "a b c", {"triples": 118}),
        (
            AUTHENTICATED,
            "Triples-Z16,48-P1",
            "a mac_a b mac_b c mac_c",
            {"triples": 117, "masks": 7},
        ),
    ],
)
def test_the_unspent_tuples_alone_are_exported(folder, tmp_path, run, file, columns, counts):
    exported = export(folder / "runs" / run, "mp-spdz", tmp_path)
    assert exported.counts == counts
    shares = [
        np.load(folder / "runs" / run / "party-1" / f"{name}.npy") for name in columns.split()
    ]
    low_words = np.hstack([column[:, :1] for column in shares])
    content = (exported.folder / file).read_bytes()
    header = 8 + int.from_bytes(content[:8], "little")
    assert content[header:] == low_words[-counts["triples"] :].tobytes()


@pytest.mark.parametrize(
    ("run", "used"),
    [(PASSIVE, {"triples": 30}), (AUTHENTICATED, {"triples": 32, "masks_0": 2, "masks_1": 2})],
)
def test_spending_goes_on_where_the_release_stopped(folder, run_cell, run, used):
    made = folder / "runs" / run
    shares = contents(made, "*/*.npy")
    spending = run_cell(protocol="online", preprocessing=made, count=20, width=10)
    assert spending.record["verified"] is True
    for party in (0, 1):
        assert json.loads((made / f"party-{party}" / "spent.json").read_text())["used"] == used
    assert contents(made, "*/*.npy") == shares
