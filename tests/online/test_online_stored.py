"""`online` on the tuples of an earlier run, each of which is spent once."""

import json

import numpy as np
import pytest

from weir.errors import WeirError
from weir.export import export
from weir.tuples import spent

PASSIVE = {"protocol": "triple-ot", "count": 256, "bits": 32, "parties": 3}
RING = {"protocol": "spdz2k", "count": 256, "input_masks": 8}


@pytest.fixture
def spend(run_scenario):
    def run(made, **keys):
        cell = {"protocol": "online", "preprocessing": made.folder, "count": 100} | keys
        return run_scenario(cell)[0].record

    return run


def record_of(made, party):
    return json.loads((made.folder / f"party-{party}" / spent.RECORD).read_text())


def test_runs_take_the_next_tuples_until_too_few_are_left(run_cell, spend):
    made = run_cell(**PASSIVE)
    for used in (100, 200):
        record = spend(made)
        assert (record["status"], record["parties"], record["bits"]) == ("ok", 3, 32)
        assert (record["adversary"], record["offline_seconds"]) == ("passive", None)
        assert record_of(made, 2)["used"] == {"triples": used}
        # A party that has lost its record follows the others.
        (made.folder / "party-0" / spent.RECORD).unlink()
    assert "needs 100 triples, and 56 are left of the 256" in spend(made)["reason"]
    assert spend(made, count=50)["status"] == "ok"


def test_a_failed_mac_check_retires_every_tuple(run_cell, spend, tmp_path):
    made = run_cell(**RING)
    assert spend(made)["adversary"] == "active"
    assert record_of(made, 0) == {
        "format": 1,
        "used": {"masks_0": 1, "masks_1": 1, "triples": 101},
        "retired": None,
    }
    honest = made.shares(1, "mac_b")
    np.save(made.folder / "party-1" / "mac_b.npy", honest ^ np.uint64(1))
    assert "the MAC check failed" in spend(made, count=50)["reason"]
    np.save(made.folder / "party-1" / "mac_b.npy", honest)
    assert "retired (a MAC check failed" in spend(made, count=50)["reason"]
    with pytest.raises(WeirError, match="a MAC check failed"):
        export(made.folder, "mp-spdz", tmp_path)


def test_a_tuple_is_either_spent_or_exported(run_cell, spend, tmp_path):
    made = run_cell(**PASSIVE)
    assert spend(made)["status"] == "ok"
    exported = export(made.folder, "mp-spdz", tmp_path)
    assert exported.counts == {"triples": 156}
    shares = np.frombuffer((exported.folder / "Triples-DR-P1").read_bytes()[17:], "<u4")
    assert list(shares[::3]) == made.integers(1, "a")[100:]
    assert "retired (exported)" in spend(made, count=1)["reason"]


def test_one_process_at_a_time_holds_the_tuples(run_cell, spend, tmp_path):
    made = run_cell(**PASSIVE)
    with spent.holding([made.folder / "party-1"]):
        assert "another run is spending" in spend(made)["reason"]
        with pytest.raises(WeirError, match="another run is spending"):
            export(made.folder, "mp-spdz", tmp_path)
    assert not list(made.folder.glob(f"*/{spent.RECORD}"))


def test_a_damaged_record_spends_nothing(run_cell, spend, tmp_path):
    made = run_cell(**PASSIVE)
    (made.folder / "party-1" / spent.RECORD).write_text('{"format": 1, "used": {"tri')
    assert "damaged" in spend(made)["reason"]
    with pytest.raises(WeirError, match="damaged"):
        export(made.folder, "mp-spdz", tmp_path)


def test_runs_that_cannot_serve_are_refused(run_cell, run_scenario, spend):
    with pytest.raises(WeirError, match="bits: the stored tuples were made with 32"):
        spend(run_cell(**PASSIVE), bits=64)
    with pytest.raises(WeirError, match="--keep-shares"):
        spend(run_scenario(PASSIVE, keep_shares=False)[0])
    with pytest.raises(WeirError, match="made no tuples to keep"):
        spend(run_cell(protocol="online", preprocessing="triple-ot", count=1))
    assert (
        "needs 1 input masks of party 0" in spend(run_cell(**RING | {"input_masks": 0}))["reason"]
    )
