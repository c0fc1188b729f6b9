from pathlib import Path
from types import SimpleNamespace

import pytest
from harness_support import TOY

from weir.cli.listings import print_plan
from weir.errors import WeirError
from weir.paths import ROOT, find_scenario
from weir.planning.plan import into_batches, make_plan
from weir.reading.values import parse_integer
from weir.sweep import Sweep

HEAD = f"backend_paths: ['{TOY}']\nrepetitions: 1\nexperiments:\n"
CLEAN = HEAD + (
    "  - protocol: toy-triples\n"
    "    backend: toy\n"
    "    network: wan\n"
    "    count: 1048576\n"
    "    preset: paper\n"
)


@pytest.fixture
def plan(tmp_path):
    def make(text, encoding="utf-8"):
        (tmp_path / "s.yaml").write_bytes(text.encode(encoding))
        return make_plan(tmp_path / "s.yaml")

    return make


def ids(plan):
    return [run.id for run in plan.runs]


@pytest.mark.parametrize(
    "text",
    ["1e6", "1E6", "1_000_000", "1,000,000", "1 000 000", "10^6", "10**6", "1M", "1000k", "0.1e7"],
)
def test_a_million_as_people_type_it(text):
    assert parse_integer(text) == 1_000_000


@pytest.mark.parametrize(
    "text",
    [
        *("64,128", "1.5", "1.000", "024", "9^9^9", "1e999999999", "1/0", "", "many", "True", "\0"),
        *("8-4", "64/32", "128/64/2", "2..5", "2 to 5"),
    ],
)
def test_what_is_not_one_whole_number_is_refused(text):
    with pytest.raises(ValueError, match=r"number"):
        parse_integer(text)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("backend_paths", "\ufeffbackend_paths"),
        ("backend_paths", "---\n# a comment\nBackend-Paths"),
        ("\n", "  \r\n"),
        ("toy-triples", "Toy_Triples"),
        ("backend: toy", "BACKEND: [TOY, toy]"),
        (": paper", ": 'Paper'"),
        ("1048576", "2**20"),
        ("wan", "{bandwidth: 100Mbps, RTT: 0.1 s}"),
        ("wan", "{bandwidth: [100Mbps], rtt: 0.1 s, Congestion-Control: Reno}"),
        ("    preset: paper", "    <<: {preset: paper, count: 5}"),
    ],
)
def test_other_spellings_give_the_same_runs(plan, old, new):
    assert ids(plan(CLEAN.replace(old, new))) == ids(plan(CLEAN))


def test_a_file_saved_as_utf16_gives_the_same_runs(plan):
    assert ids(plan(CLEAN, "utf-16")) == ids(plan(CLEAN))


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("repetitions", "repetition", 2, "did you mean 'repetitions'"),
        ("repetitions: 1", "repetitions: 0", 2, "limits of 1 to 1,000"),
        ("repetitions: 1", "timeout: 5", 2, "no unit"),
        ("repetitions: 1", "testbed: local", 6, "has no 'network'"),
        ("repetitions: 1", "testbed: emulate", 2, "did you mean 'emulated'"),
        ("repetitions: 1", "inventory: hosts.yml", 2, "needs 'testbed: hosts'"),
        ("backend: toy", "inventory: hosts.yml", 5, "needs 'testbed: hosts'"),
        (str(TOY), "~no-such-user/toy", 1, "no home folder ~no-such-user"),
        ("toy-triples", "toy-tripels", 4, "did you mean 'toy-triples'"),
        ("protocol:", "protocl:", 4, "did you mean 'protocol'"),
        ("backend: toy", "backend: tox", 5, "did you mean 'toy'"),
        ("backend: toy", "backend: rust", 4, "those that do: toy"),
        ("backend: toy", "backend: []", 5, "the list is empty"),
        ("wan", "{bandwidth: 100, rtt: 1 ms}", 6, "no unit"),
        ("wan", "wann", 6, "did you mean 'wan'"),
        ("repetitions: 1", "network: wan", 2, "belongs in an item of 'experiments'"),
        ("backend: toy", "timeout: 5 s", 5, "belongs at the top level"),
        ("backend: toy", "rtt: 5 ms", 5, "belongs in 'network'"),
        ("wan", "{bandwidth: 1 Gbit/s, rtt: [1 ms, 2 ms], name: a}", 6, "several networks"),
        ("wan", f"{{mtu: &n {list(range(999))}, rtt: *n}}", 6, "998,001 networks"),
        ("count", "cuont", 7, "did you mean 'count'"),
        ("count: 1048576", "count:", 7, "the value is missing"),
        ("count: 1048576", "bits: [16, 30]", 7, "the nearest is 32"),
        ("count: 1048576", "parties: 2, 3", 7, "write a list as [2, 3]"),
        ("1048576", "2^41", 7, "outside the limits"),
        ("preset: paper", "Count: 5", 8, "repeated; it first stands on line 7"),
        (": paper", ": papers", 8, "did you mean 'paper'"),
        ("    preset", "\tpreset", 8, "not tabs"),
        (": paper", ": " + "[" * 20 + "]" * 20, 8, "limit of 16 levels"),
        (": paper", ": " + "[" * 100_000, 8, "nest"),
        (": paper", ": paper\n---\nname: more", 10, "a second document"),
        ("count: 1048576", f"count: &n {list(range(1, 999))}\n    threads: *n", 4, "996,004 runs"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_mistake_is_refused_with_its_line_and_cure(plan, tmp_path, old, new, line, message):
    with pytest.raises(WeirError) as refusal:
        plan(CLEAN.replace(old, new))
    assert str(refusal.value).startswith(f"{tmp_path / 's.yaml'}:{line}: ")
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("protocol", "key", "clean", "typed"),
    [
        ("online", "preprocessing", "spdz2k", "SPDZ2K"),
        ("online", "preprocessing", "triple-ot", "Triple_OT"),
        ("online", "workload", "inner-product", "Inner Product"),
        ("bmr", "circuit", "and:100000", "AND:1e5"),
        ("bmr", "circuit", "adder:1024", "adder: 2^10"),
    ],
)
def test_built_in_names_as_people_type_them(plan, protocol, key, clean, typed):
    plans = [
        plan(f"experiments: [{{protocol: {protocol}, {key}: '{name}'}}]") for name in (clean, typed)
    ]
    assert ids(plans[0]) == ids(plans[1])
    assert plans[1].runs[0].cell.public[key] == clean


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("protocol: online, preprocessing: triple-rwle", "did you mean 'triple-rlwe'"),
        ("protocol: online, workload: comparsion", "did you mean 'comparison'"),
        ("protocol: online, workload: ~no-such-user/c.txt", "no home folder"),
        ("protocol: bmr, circuit: 'addr:8'", "did you mean 'adder'"),
        ("protocol: bmr, circuit: 'and:2^40'", "from 1 to 10000000"),
    ],
)
def test_what_is_neither_built_in_nor_a_file_is_refused(plan, keys, message):
    with pytest.raises(WeirError, match=rf"s\.yaml:1: .*{message}"):
        plan(f"experiments: [{{{keys}}}]")


def test_oversized_files_and_alias_bombs_are_refused(plan):
    with pytest.raises(WeirError, match="limit of 1 MiB"):
        plan(CLEAN + "#" * 2**20)
    levels = (f"k{n + 1}: &k{n + 1} [{', '.join([f'*k{n}'] * 10)}]\n" for n in range(12))
    with pytest.raises(WeirError, match="limit of 200,000 values"):
        plan("k0: &k0 x\n" + "".join(levels))


@pytest.mark.parametrize(
    "inputs", ["hunter2", "{hunter2: 1}", "{0: [hunter2]}", '{0: "hunter2}', "{5: hunter2}"]
)
def test_errors_do_not_quote_private_values(plan, inputs):
    with pytest.raises(WeirError) as refusal:
        plan(f"{HEAD}  - protocol: toy-echo\n    inputs: {inputs}\n")
    assert "hunter2" not in str(refusal.value)


def test_the_full_grid_replaces_the_keys_that_it_names(plan, tmp_path):
    small = plan(
        HEAD + "  - {protocol: toy-triples, bits: 8}\n"
        "full:\n  experiments: [{protocol: toy-triples, bits: [8, 16]}]\n"
    )
    full = make_plan(tmp_path / "s.yaml", full=True)
    assert {run.cell.public["bits"] for run in small.runs} == {8}
    assert {run.cell.public["bits"] for run in full.runs} == {8, 16}
    assert set(ids(small)) < set(ids(full))


def test_a_full_grid_that_is_missing_or_misspelt_is_refused(plan, tmp_path):
    plan(CLEAN)
    with pytest.raises(WeirError, match="has no 'full'"):
        make_plan(tmp_path / "s.yaml", full=True)
    with pytest.raises(WeirError, match="did you mean 'experiments'"):
        plan(CLEAN + "full: {experimnts: []}")


def test_check_finds_a_mistake_in_the_full_grid(plan, tmp_path):
    plan(CLEAN + "full: {repetitions: many}")
    with pytest.raises(WeirError, match=r"s\.yaml:9: repetitions"):
        print_plan(tmp_path / "s.yaml", full=False)


def test_waits_may_be_minutes_and_hours(plan):
    scenario = plan(CLEAN + "timeout: 5 min\ndeadline: 1.5h").scenario
    assert (scenario.timeout, scenario.deadline) == (300, 5400)


def test_lists_in_a_network_multiply(plan):
    grid = "{bandwidth: [100 Mbit/s, 2 Gbit/s], rtt: [1 ms, 100 ms], regions: [a, a]}"
    networks = [run.cell.site.network for run in plan(CLEAN.replace("wan", grid)).runs]
    assert [(each.bandwidth, each.rtt, each.regions) for each in networks] == [
        (bandwidth, rtt, ("a", "a")) for bandwidth in (10**8, 2 * 10**9) for rtt in (0.001, 0.1)
    ]


def test_a_shipped_scenario_goes_by_its_name_unless_the_user_has_that_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert find_scenario(Path("networks")) == ROOT / "scenarios" / "networks.yaml"
    assert find_scenario(Path("networks.yaml")) == tmp_path / "networks.yaml"
    (tmp_path / "networks").touch()
    assert find_scenario(Path("networks")) == tmp_path / "networks"


def test_an_experiment_may_have_repetitions_of_its_own(plan):
    runs = plan(
        HEAD + "  - {protocol: toy-triples, bits: [8, 16], repetitions: 2}\n"
        "  - {protocol: toy-triples, bits: 16, repetitions: 4}\n"
    ).runs
    assert [(run.cell.public["bits"], run.repetition) for run in runs] == [
        *((8, repetition) for repetition in (1, 2)),
        *((16, repetition) for repetition in (1, 2, 3, 4)),
    ]


def test_a_key_applies_to_the_protocols_that_declare_it(plan):
    runs = plan(
        HEAD + "  - {protocol: [toy-triples, toy-echo], bits: [8, 16], parties: [2, 9]}"
    ).runs
    assert [
        (run.cell.protocol, run.cell.public.get("bits"), bool(run.unsupported)) for run in runs
    ] == [
        ("toy-triples", 8, False),
        ("toy-triples", 8, True),
        ("toy-triples", 16, False),
        ("toy-triples", 16, True),
        ("toy-echo", None, False),
        ("toy-echo", None, False),
    ]


def test_cases_change_defaults_and_what_a_row_claims(plan):
    text = HEAD + "  - {protocol: toy-triples, preset: [default, paper], parties: [2, 7]}"
    seen = [
        (r.cell.values["bits"], r.cell.declared.adversary, r.unsupported) for r in plan(text).runs
    ]
    assert seen == [
        (64, "passive", None),
        (64, "passive", None),
        (32, "covert", None),
        (32, "covert", "the paper stops at six parties"),
    ]


def test_a_backend_without_the_protocol_gives_an_unsupported_row(run_toy):
    offered, absent = run_toy({"protocol": "toy-echo", "backend": ["toy", "rust"]})
    assert offered.row["status"] == "ok"
    assert absent.row["status"] == "unsupported"
    assert absent.row["reason"] == "backend rust does not offer toy-echo"


def test_run_ids_follow_the_content_of_files_and_inputs(plan, tmp_path):
    text = (
        HEAD + "  - {protocol: toy-echo, circuit: my c.txt, files: {0: in.txt}, inputs: {1: 0x1}}"
    )
    for name in ("my c.txt", "in.txt"):
        (tmp_path / name).write_text("old")
    seen = ids(plan(text)) + ids(plan(text.replace("0x1", "0x2")))
    assert ids(plan(text)) == seen[:1]
    for name in ("my c.txt", "in.txt"):
        (tmp_path / name).write_text("new")
        seen += ids(plan(text))
    assert len(set(seen)) == 4
    assert plan(text).runs[0].cell.public["circuit"] == "my c.txt"
    (tmp_path / "in.txt").unlink()
    with pytest.raises(WeirError, match=r"s\.yaml:4: .*there is no file"):
        plan(text)


def test_a_private_input_cannot_be_guessed_from_the_run_id(plan, tmp_path, monkeypatch):
    private, public = (
        f"{HEAD}  - {{protocol: toy-echo{keys}}}" for keys in (", inputs: {0: 1}", "")
    )
    here = ids(plan(private)), ids(plan(public))
    monkeypatch.setenv("WEIR_CACHE", str(tmp_path / "another user"))
    assert ids(plan(private)) != here[0]
    assert ids(plan(public)) == here[1]


def test_runs_of_one_topology_share_a_batch(plan):
    text = HEAD + "  - {protocol: toy-triples, network: [lan1, wan], parties: [2, 3], bits: [8, 9]}"
    batches = into_batches(plan(text).runs).values()
    assert sorted((b.network.name, b.hosts, len(b.runs)) for b in batches) == [
        ("lan1", 2, 2),
        ("lan1", 3, 2),
        ("wan", 2, 2),
        ("wan", 3, 2),
    ]


def test_a_run_that_cannot_fit_is_refused_with_the_estimate(plan, tmp_path, monkeypatch):
    with pytest.raises(WeirError, match=r"s\.yaml:4: .* 49,152\.0 GiB of disk"):
        Sweep(plan(CLEAN.replace("1048576", "2^40")), tmp_path / "out").run_directly()
    monkeypatch.setattr("weir.planning.capacity.memory_bytes", lambda: 2**30)
    crowd = Sweep(plan(HEAD + "  - {protocol: toy-echo, parties: 64}"), tmp_path / "out")
    with pytest.raises(WeirError, match=r"4\.0 GiB of memory, and this machine has 1\.0 GiB"):
        crowd.run_directly()
    crowd.require_room(runs_here=False)
    assert not (tmp_path / "out").exists()


def test_shares_that_are_kept_add_up(plan, tmp_path, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=100 << 20))
    thrice = plan(CLEAN.replace("repetitions: 1", "repetitions: 3"))
    Sweep(thrice, tmp_path).require_room()
    with pytest.raises(WeirError, match=r"144\.0 MiB of disk for its shares, with the others"):
        Sweep(thrice, tmp_path, keep_shares=True).require_room(runs_here=False)


@pytest.mark.parametrize(
    "file", sorted((ROOT / "scenarios").rglob("*.yaml")), ids=lambda file: file.stem
)
def test_the_committed_scenarios_are_valid(file):
    assert make_plan(file).runs
