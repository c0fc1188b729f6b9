"""The simulated testbed, from a scenario to its rows."""

import gzip
import json
import shutil

import pytest
import yaml
from pytest import approx

from weir.analysis import summary, write_report
from weir.errors import WeirError
from weir.paths import ROOT
from weir.planning.plan import make_plan

needs_rust = pytest.mark.skipif(not shutil.which("cargo"), reason="cargo is not on PATH")
OT = {"protocol": "triple-ot", "backend": "rust", "testbed": "simulated"}


@pytest.fixture
def plan(tmp_path):
    def make(**keys):
        file = tmp_path / "plan.yaml"
        file.write_text(yaml.safe_dump({"repetitions": 1, "experiments": [OT | keys]}))
        return make_plan(file).runs

    return make


@needs_rust
def test_one_verified_trace_serves_every_network_and_speed(run_scenario, tmp_path):
    out, cell = tmp_path / "out", OT | {"count": 4096, "parties": 3, "threads": 2}
    lan, fast_lan, wan, _ = run_scenario(
        cell | {"network": ["lan10", "wan"], "cpu_speed": [1, 4]}, out=out
    )
    (traced,) = (out / "traces").iterdir()
    stamp = (traced / "run.json").read_bytes()
    (slower,) = run_scenario(cell | {"network": "wan50"}, out=out)
    assert list((out / "traces").iterdir()) == [traced]
    assert (traced / "run.json").read_bytes() == stamp

    assert (wan.row["source"], wan.row["verified"]) == ("simulated", "true")
    assert wan.record["offline_bytes"] == json.loads(stamp)["offline_bytes"]
    floor = wan.record["offline_bytes"] / 3 * 8 / 100e6
    assert floor < wan.record["offline_seconds"] < floor + 0.6
    assert 2 * floor < slower.record["offline_seconds"]
    assert fast_lan.row["cpu_speed"] == "4"
    assert fast_lan.record["setup_seconds"] < lan.record["setup_seconds"] / 2
    assert fast_lan.record["setup_cpu_seconds"] == approx(lan.record["setup_cpu_seconds"] / 4)

    # Copies of one set of shares could each be spent.
    assert not list((out / "runs").rglob("*.npy"))
    stages = json.loads(gzip.decompress((traced / "trace.json.gz").read_bytes()))
    steps = [step for s in stages for party in s["parties"] for t in party.values() for step in t]
    assert {step[0] for step in steps} == {"send", "receive", "spawn", "end"}
    assert sum(size for kind, _, _, size in steps if kind == "send") == (
        wan.record["setup_bytes"] + wan.record["offline_bytes"]
    )


@needs_rust
def test_an_extrapolation_has_an_interval_and_the_report_holds_it_against_a_trace(
    run_scenario, tmp_path
):
    cell = OT | {"bits": 1, "count": 2**18, "parties": 4, "network": "wan"}
    model, truth = run_scenario(cell | {"extrapolate": ["yes", "no"]}, out=tmp_path / "out")
    assert (model.row["source"], model.row["verified"]) == ("extrapolated", "false")
    assert model.record["held_out"]
    taken = truth.record["setup_seconds"] + truth.record["offline_seconds"]
    assert model.record["seconds_low"] < taken < model.record["seconds_high"]
    assert "extrapolated against simulated" in summary(tmp_path / "out").renderables[-2].plain
    assert "Predicted against measured" in write_report(tmp_path / "out").read_text()


def test_a_backend_without_traces_is_unsupported(run_scenario):
    toy = {"protocol": "toy-triples", "testbed": "simulated"}
    (run,) = run_scenario(toy, backend_paths=[ROOT / "tests/harness/backends/toy"])
    assert (run.row["status"], run.row["reason"]) == ("unsupported", "backend toy writes no trace")


@pytest.mark.parametrize(
    ("keys", "source"),
    [
        ({"parties": 8, "count": "2^20"}, "simulated"),
        ({"parties": 2, "count": "2^32"}, "extrapolated"),
        ({"parties": 1000, "count": 1}, "extrapolated"),
    ],
)
def test_only_what_is_too_large_is_extrapolated(plan, keys, source):
    (run,) = plan(**keys)
    assert run.source == source
    assert run.traces and all(each.cell.processes <= 8 for each in run.traces)


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"network": {"bandwidth": "1 Gbit/s", "rtt": "9 ms", "loss": "1%"}}, "loss"),
        ({"network": {"bandwidth": "1 Gbit/s", "rtt": "9 ms", "congestion_control": "bbr"}}, "bbr"),
        ({"count": "2^33"}, "2^32"),
        ({"parties": 65, "extrapolate": "no"}, "so many parties"),
    ],
)
def test_what_the_model_lacks_is_unsupported(plan, keys, reason):
    (run,) = plan(**keys)
    assert reason in run.unsupported
    assert not run.traces


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ({"cpu_speed": "0"}, "not a factor"),
        ({"cpu_speed": 2, "testbed": "emulated"}, "needs 'testbed: simulated'"),
        ({"parties": 1001}, "1,000"),
        ({"parties": 100, "testbed": "emulated"}, "not offered"),
        ({"parties": 3, "protocol": "ole-sk"}, "not offered"),
    ],
)
def test_mistakes_are_refused(plan, keys, complaint):
    with pytest.raises(WeirError, match=complaint):
        plan(**keys)
