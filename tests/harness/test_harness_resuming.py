import errno
import json
import threading
from contextlib import contextmanager

import pytest
from harness_support import echo, secret_files, triples

from weir import testbeds
from weir.locks import machine_alone, machine_shared


def test_a_later_call_redoes_only_failed_and_damaged_runs(run_toy, tmp_path):
    def run():
        flaky = triples(fault="flaky", gate=tmp_path / "gate")
        return run_toy(triples(bits=[8, 9]), flaky, out=tmp_path / "out")

    good, damaged, flaky = run()
    assert flaky.row["status"] == "failed"
    file = damaged.folder / "run.json"
    file.write_bytes(file.read_bytes()[:200])
    (tmp_path / "gate").touch()

    again = run()
    assert [run.row["status"] for run in again] == ["ok"] * 3
    assert again[0].record == good.record
    assert again[1].record["started"] > damaged.record["started"]
    (kept,) = (tmp_path / "out" / "replaced").glob(f"*{flaky.row['run_id']}/run.json")
    assert json.loads(kept.read_text()) == flaky.record


def test_asking_for_shares_reruns_a_run_that_kept_none(run_toy, tmp_path):
    def run(keep_shares):
        return run_toy(triples(), out=tmp_path / "out", keep_shares=keep_shares)[0]

    assert not secret_files(run(False).folder)
    kept = run(True)
    assert run(False).record == kept.record
    assert len(secret_files(kept.folder)) == 6


def test_a_full_disk_leaves_no_partial_run(run_toy, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr("os.fsync", full)
        run_toy(triples(), out=tmp_path / "out")
    assert not [file for file in (tmp_path / "out").rglob("*") if file.is_file()]
    assert run_toy(triples(), out=tmp_path / "out")[0].row["status"] == "ok"


def test_a_network_is_raised_once_and_a_missed_one_is_tried_again(run_toy, tmp_path, monkeypatch):
    raised, missed = [], {"lan10"}

    @contextmanager
    def open_testbed(kind, network, parties, delay_line):
        raised.append(network.name)
        check = testbeds.LinkCheck(rtt_ms=0.6, mbit_s=950.0)
        if network.name in missed:
            raise testbeds.UnsupportedNetwork("too slow", check)
        with testbeds.open_testbed("local", None, parties) as bed:
            bed.link_check = check
            yield bed

    def run():
        experiment = echo(network=["lan1", "lan10"])
        return run_toy(experiment, testbed="emulated", repetitions=2, out=tmp_path / "out")

    monkeypatch.setattr("weir.runner.batch.open_testbed", open_testbed)
    monkeypatch.setattr("weir.builds.Build.make", lambda *_: None)
    first = run()
    assert raised == ["lan1", "lan10"]
    seen = [(run.row["status"], run.row["measured_mbit_s"]) for run in first]
    assert seen == [("ok", "950.0")] * 2 + [("unsupported", "950.0")] * 2
    assert [again.record for again in run()] == [run.record for run in first]
    missed.clear()
    assert {again.row["status"] for again in run()} == {"ok"}
    assert raised == ["lan1", "lan10", "lan10", "lan10"]


def test_builds_and_verifiers_wait_for_a_timed_run():
    entered = threading.Event()

    def verify():
        with machine_shared(), machine_shared():
            entered.set()

    with machine_alone():
        threading.Thread(target=verify).start()
        assert not entered.wait(0.1)
    assert entered.wait(20)
