import re

import pytest
from harness_support import echo, processes_in, secret_files, triples
from waiting import eventually

from weir import testbeds


def test_a_good_run_is_verified_and_its_figures_are_combined(run_toy):
    (run,) = run_toy(triples(parties=3, bits=20, count="2^7"))
    expected = {
        "status": "ok",
        "verified": "true",
        "count": "128",
        "produced": "128",
        "offline_seconds": "0.75",
        "offline_cpu_seconds": "0.375",
        "offline_bytes": "3000",
        "online_seconds": "",
        "rounds": "3",
        "library_work": "none",
        "dealer": "true",
        "source": "measured",
        "network": "",
    }
    assert {name: run.row[name] for name in expected} == expected
    assert run.record["modulus"] == str(2**20)
    assert [party["party"] for party in run.record["per_party"]] == [0, 1, 2]
    a, b, c = (sum(run.integers(party, name)[5] for party in range(3)) for name in "abc")
    assert (a * b - c) % 2**20 == 0
    assert (run.folder / "party-0" / "a.npy").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("crash", "party 1 crashed in the setup phase: Killed"),
        ("exit", "party 1 crashed in the setup phase with exit status 1"),
        ("hang", "party 1 hung in the setup phase"),
        ("freeze", "party 1 hung in the setup phase: no progress"),
        ("deadlock", "party 1 hung in the setup phase: no progress"),
        ("rubbish", "party 1 is at fault: a malformed token"),
        ("babble", "party 1 printed a line that is not an event"),
        ("bad-result", "party 1 printed a bad 'result' event: phases.offline.seconds"),
        ("no-result", "party 1 ended without a 'result' event"),
        ("own-error", "party 1 stopped in the setup phase: cannot write: no space left"),
    ],
)
def test_the_failed_row_names_the_party_at_fault(run_toy, tmp_path, monkeypatch, fault, reason):
    monkeypatch.setattr("weir.runner.watch.GRACE_SECONDS", 0.5)
    timeout = "0.4 s" if "hung" in reason else "20 s"
    (run,) = run_toy(triples(parties=3, fault=fault), timeout=timeout)
    assert run.row["status"] == "failed"
    assert run.row["reason"].startswith(reason)
    assert set(re.findall(r"party \d", run.row["reason"])) == {"party 1"}
    assert not secret_files(tmp_path)
    eventually(lambda: not processes_in(tmp_path))


def test_a_busy_party_is_ended_at_the_deadline(run_toy):
    (run,) = run_toy(triples(fault="spin"), deadline="0.6 s")
    assert (
        run.row["reason"] == "party 1 hung in the setup phase: the run passed its deadline of 0.6 s"
    )


def test_a_wrong_triple_has_no_timing_and_the_other_runs_go_on(run_toy):
    wrong, disagreeing, declined, good = run_toy(
        triples(fault=["wrong-triple", "disagree", "decline", "none"])
    )
    assert (wrong.row["status"], wrong.row["verified"]) == ("failed", "false")
    assert wrong.row["reason"].startswith("wrong output")
    assert wrong.row["offline_seconds"] == ""
    assert wrong.record["per_party"] == []
    assert not secret_files(wrong.folder)
    assert "different 'produced'" in disagreeing.row["reason"]
    assert (declined.row["status"], declined.row["reason"]) == ("unsupported", "not today")
    assert good.row["status"] == "ok"


def test_nothing_outlives_a_good_run(run_toy, tmp_path):
    (run,) = run_toy(triples(fault="orphan"), keep_shares=False)
    assert run.row["status"] == "ok"
    assert not secret_files(tmp_path)
    eventually(lambda: not processes_in(tmp_path))


def test_inputs_reach_their_own_party_and_no_file(run_toy, tmp_path, capfd):
    (tmp_path / "my secret.txt").write_text("5\n")
    (run,) = run_toy(echo(inputs={0: "0xC0FFEE", 1: "0xfacade"}, files={1: "my secret.txt"}))
    seen = [party["parameters"] for party in run.record["per_party"]]
    assert [(party["inputs"], party["files"]) for party in seen] == [(["0"], []), (["1"], ["1"])]
    assert "<private>" in run.log
    written = [file.read_text() for file in run.folder.parents[1].rglob("*") if file.is_file()]
    assert not re.search("(?i)c0ffee|facade|my secret", "".join([*written, *capfd.readouterr()]))
    assert "inputs" not in run.row


def test_every_party_of_every_run_has_a_new_private_key(run_toy):
    runs = run_toy(echo(), repetitions=2)
    seen = [party["parameters"] for run in runs for party in run.record["per_party"]]
    assert len({party["certificate"] for party in seen}) == 4
    assert {party["key_mode"] for party in seen} == {0o600}


def test_repetitions_of_different_cells_interleave(run_toy):
    runs = sorted(
        run_toy(echo(circuit=["and:1", "and:2"]), repetitions=2),
        key=lambda run: run.record["started"],
    )
    order = [(run.row["circuit"], run.row["repetition"]) for run in runs]
    assert order == [("and:1", "1"), ("and:2", "1"), ("and:1", "2"), ("and:2", "2")]


def test_a_protocol_may_start_fewer_processes_than_parties(run_toy):
    (run,) = run_toy(echo(parties=500, hosted="no"))
    assert (run.row["parties"], run.row["processes"], run.row["status"]) == ("500", "1", "ok")
    assert run.row["oversubscribed"] == "false"


def test_text_that_a_spreadsheet_would_run_stays_text(run_toy):
    (run,) = run_toy(echo(), name="=1+1")
    assert (run.row["scenario"], run.record["scenario"]) == ("'=1+1", "=1+1")


def test_a_failed_run_leaves_the_next_a_new_testbed(run_toy, monkeypatch):
    raised = []

    def open_testbed(*arguments):
        raised.append(arguments)
        return testbeds.open_testbed(*arguments)

    monkeypatch.setattr("weir.runner.batch.open_testbed", open_testbed)
    runs = run_toy(triples(fault=["wrong-triple", "none", "orphan"]))
    assert [run.row["status"] for run in runs] == ["failed", "ok", "ok"]
    assert len(raised) == 2
