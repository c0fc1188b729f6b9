import json

import pytest
from made_up_results import COSTS, run, sweep, write
from pytest import approx
from typer.testing import CliRunner

from weir.analysis.costs.catalogue import read_table
from weir.cli import app
from weir.errors import WeirError
from weir.paths import COST_MODELS, ROOT
from weir.planning.plan import make_plan
from weir.registry.backends import find_backends


def counted(cell):
    return cell | {"setup_cpu_seconds": COSTS[cell["protocol"]][0] * cell["parties"]}


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def invoke(*options, command="advise"):
    return CliRunner().invoke(app, [command, *map(str, options)], catch_exceptions=False)


def advise(*options, security="passive"):
    result = invoke("--json", "--security", security, *options)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def names(advice):
    return [each["name"] for each in advice["ranking"]]


@pytest.fixture
def own(tmp_path):
    cells = sweep(protocol=["lean", "chatty"], network=["lan1", "wan"], parties=[2, 3])
    return write(tmp_path / "results" / "mine", list(map(counted, cells)))


def test_own_results_answer_and_are_named(own):
    advice = advise("--network", "wan", "--count", "2^16")
    assert (advice["source"], advice["files"]) == ("results", ["results/mine"])
    assert names(advice) == ["lean", "chatty"]
    measured = run("lean", network="wan")
    expected = measured["setup_seconds"] + measured["offline_seconds"]
    assert advice["ranking"][0]["seconds"] == approx(expected, rel=0.1)
    assert advice["ranking"][1]["limit"] == "bandwidth"
    assert "do not cover" in advice["notes"][0]
    assert "your results in" in invoke("--security", "passive").stdout


def test_the_winner_changes_where_the_advice_says(own):
    turn = next(p for p in advise("--network", "wan")["turning_points"] if p["axis"] == "bandwidth")
    assert (turn["winner"], turn["is_above"]) == ("chatty", True)
    for factor, winner in (0.7, "lean"), (1.1, "chatty"):
        bandwidth = f"{turn['value'] * factor:.0f} Mbit/s"
        assert names(advise("--bandwidth", bandwidth, "--rtt", "100 ms"))[0] == winner


def test_prices_rank_by_traffic_and_rented_time(own):
    priced = advise("--by", "cost", "--price-per-gb", 2, "--price-per-core-hour", 36)
    assert names(advise())[0] == "chatty"
    best = priced["ranking"][0]
    assert best["name"] == "lean"
    assert best["cost"] == approx(2 * best["bytes"] / 1e9 + 36 * 2 * best["seconds"] / 3600)


@pytest.mark.parametrize(
    "weakness",
    [
        {"adversary": "covert"},
        {"max_corrupt": "minority"},
        {"dealer": "true"},
        {"security_bits": 112},
        {"security_bits": ""},
        {"statistical_bits": 30},
        {"caveat": "replies are not proved"},
        {"verified": "false"},
    ],
)
def test_nothing_weaker_is_offered(tmp_path, weakness):
    sound = {"adversary": "active", "parties": 3}

    def offered(change):
        cells = run("lean", **sound), run("chatty", **sound | change)
        write(tmp_path / "r", list(map(counted, cells)))
        return names(advise("--results", "r", "--parties", 3, security="active"))

    assert offered({}) == ["chatty", "lean"]
    assert offered(weakness) == ["lean"]


def test_the_shipped_models_answer_what_own_results_cannot(own):
    advice = advise(security="active")
    assert (advice["source"], advice["files"]) == ("reference", [str(COST_MODELS)])
    assert {each["adversary"] for each in advice["ranking"]} == {"active"}
    assert advise("--reference")["source"] == "reference"


def test_the_shipped_models_cover_every_native_protocol():
    covered = {entry.variant.protocol for entry in read_table(COST_MODELS)}
    assert covered == set(find_backends()["rust"].protocols)


def test_a_table_of_models_keeps_the_samples_and_overwrites_nothing_else(own, tmp_path):
    assert invoke(own, "costs.csv", command="models").exit_code == 0
    assert len(read_table(tmp_path / "costs.csv")) == 4
    before = (own / "runs.csv").read_bytes()
    assert invoke(own, own / "runs.csv", command="models").exit_code == 2
    assert (own / "runs.csv").read_bytes() == before


@pytest.mark.parametrize("task", ["triples", "field-triples", "arithmetic", "circuit"])
def test_the_confirming_scenario_plans_the_first_choice(tmp_path, task):
    continents = ROOT / "scenarios" / "three-continents.yaml"
    options = "--task", task, "--parties", 50, "--count", 1000, "--network", continents
    best = advise(*options, "--scenario", "confirm.yaml")["ranking"][0]
    first = make_plan(tmp_path / "confirm.yaml").runs[0]
    assert first.cell.protocol == best["experiment"]["protocol"]
    assert (first.cell.site.label, first.cell.integer("parties")) == ("three-continents", 50)
    assert first.cell.site.testbed == "simulated"
    assert first.traces
    with pytest.raises(WeirError, match="exists"):
        advise(*options, "--scenario", "confirm.yaml")


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--task", "tripels"], "did you mean 'triples'"),
        (["--task", "ole", "--parties", 3], "no protocol qualifies"),
        (["--bits", 500], "no protocol qualifies"),
        (["--set", "pakcing=slots"], "did you mean 'packing'"),
        (["--results", "nowhere"], "not a result folder"),
        (["--parties", 1001], "outside the limits"),
        (["--count", "2^33"], "outside the limits"),
        (["--security", "strong"], "unknown"),
        (["--bandwidth", "100"], "both --bandwidth and --rtt"),
        (["--network", "{bandwidth: 1 Gbit/s, rtt: 1 ms, rtt: 9 ms}"], "'rtt' is repeated"),
        (["--network", "~no-such-user/network.yaml"], "no home folder"),
        (["--network", "{bandwidth: 1 Gbit/s, rtt: 9 ms, loss: 1%}"], "does not model loss"),
        (["--by", "cost"], "needs --price"),
        (["--price-per-gb", "nan"], "not negative"),
    ],
)
def test_a_bad_question_is_refused_with_its_cause(options, complaint):
    try:
        result = invoke(*options)
        assert result.exit_code == 2
        message = result.output
    except WeirError as problem:
        message = str(problem)
    assert complaint in message
