"""Three sshd hosts in network namespaces. WEIR_HOSTS_LONG=1 adds the slower cases."""

import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import numpy as np
import psutil
import pytest
import yaml
from sshd_hosts import PORT, SSHD, new_key, raise_site, stranger, weir
from waiting import eventually

from weir.cli import export
from weir.cli.hosts import deploy
from weir.errors import WeirError
from weir.janitor import Janitor
from weir.remote.crew import Seated
from weir.remote.wire import Inbox
from weir.testbeds import Endpoint
from weir.testbeds.machine import has_qdisc, search_path, unshare_command

pytestmark = pytest.mark.skipif(
    not SSHD or unshare_command() != ("unshare", "--net"), reason="needs sshd, and root"
)
long = pytest.mark.skipif(not os.environ.get("WEIR_HOSTS_LONG"), reason="set WEIR_HOSTS_LONG=1")

TRIPLES = {"protocol": "triple-ot", "parties": 3, "bits": 32, "count": 2000}
SLOW = {"bandwidth": "20 Mbit/s", "rtt": "0 ms"}


@pytest.fixture(scope="module")
def raised(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hosts")
    with ExitStack() as stack:
        stack.enter_context(pytest.MonkeyPatch.context()).setenv("PATH", search_path())
        yield raise_site(stack, stack.enter_context(Janitor(folder / "janitor")), folder, 3)


@pytest.fixture
def site(raised):
    """Every test must leave the hosts' networks as they were, and no key or share in progress."""
    before = [host.network_state() for host in raised.hosts]
    with raised.switch.entered():
        yield raised
    assert [host.network_state() for host in raised.hosts] == before
    assert not any(host.files("scratch") for host in raised.hosts)
    for host in raised.hosts:
        shutil.rmtree(host.home / "runs", ignore_errors=True)


@pytest.fixture
def run(site, run_scenario):
    return partial(run_scenario, testbed="hosts", inventory=site.inventory, keep_shares=False)


def is_running(host):
    return any(file.parent.name == "party-1" for file in host.files("scratch"))


def received(host):
    return host.namespace.counters("eth0")["rx_bytes"]


def test_a_benchmark_is_verified_and_leaves_nothing(site, run, tmp_path, capsys):
    runs = run(TRIPLES | {"parties": [2, 3, 4]}, repetitions=2, out=tmp_path / "out")
    assert [each.row["status"] for each in runs] == ["ok"] * 4 + ["unsupported"] * 2
    record = runs[2].record
    assert record["verified"] is True
    assert record["testbed"] == "hosts"
    assert record["measured_mbit_s"] > 50 and record["measured_rtt_ms"] > 0
    assert record["wire_bytes"] > record["offline_bytes"]
    assert [host["name"] for host in record["hosts"]] == ["oslo", "lima", "pune"]
    keys = [host["certificate_sha256"] for each in runs[:4] for host in each.record["hosts"]]
    assert len(set(keys)) == 2 + 2 + 3 + 3
    assert not any(host.files("scratch", "runs") for host in site.hosts)
    assert not list((tmp_path / "out").rglob("*.npy"))

    capsys.readouterr()
    deploy(tmp_path / "scenario.yaml")
    assert re.findall(r"ok=[1-9]\d* +changed=(\d+)", capsys.readouterr().out) == ["0"] * 3


def test_a_lost_host_fails_its_rows_and_a_rerun_completes_them_despite_a_stranger(
    site, run, tmp_path
):
    experiment = TRIPLES | {"network": SLOW, "count": 10_000}
    again = partial(run, experiment, timeout="3 s", out=tmp_path / "out")
    lost = site.hosts[1]
    with ThreadPoolExecutor() as pool:
        running = pool.submit(again)
        eventually(lambda: is_running(lost) or running.done(), 100)
        assert lost.is_shaped()
        under_way = received(lost) + 300_000
        eventually(lambda: received(lost) > under_way)
        with site.cut_off(lost):
            (failure,) = running.result()
            assert failure.row["status"] == "failed"
            assert failure.row["reason"].startswith("party 1 was lost")
            # Nobody can tell it to: the host cleans up by itself.
            eventually(lambda: not lost.is_shaped() and not lost.files("scratch"))

    with stranger(Endpoint(site.hosts[0].address, PORT), tmp_path) as answers:
        (success,) = again()
    record = success.record
    assert (record["status"], record["verified"]) == ("ok", True), record["reason"]
    assert answers
    assert not any(isinstance(answer, bytes) and answer for answer in answers)
    assert record["measured_mbit_s"] == pytest.approx(20, rel=0.1)
    assert record["offline_seconds"] > 0.9 * record["offline_bytes"] / 3 * 8 / 20e6


def test_production_leaves_each_share_and_key_on_its_host(site, run, tmp_path, monkeypatch):
    sizes, take = [], Inbox.take

    def note_size(inbox):
        fields, payload = take(inbox)
        sizes.append(len(payload))
        return fields, payload

    monkeypatch.setattr(Inbox, "take", note_size)
    experiment = {"protocol": "spdz2k", "count": 100, "input_masks": 10}
    (made,) = run(experiment, collect_shares=False, keep_shares=True)
    assert (made.row["status"], made.row["verified"]) == ("ok", "sampled"), made.row["reason"]
    assert [file.name for file in made.folder.iterdir()] == ["run.json"]
    assert sum(sizes) < 8192, "more than events has reached the operator"
    holders = site.hosts[:2]
    for party, host in enumerate(holders):
        shares = [file for file in host.files("runs") if file.suffix == ".npy"]
        assert {file.parent.name for file in shares} == {f"party-{party}"}
        assert {file.stat().st_mode & 0o777 for file in shares} == {0o600}

    online = {"protocol": "online", "preprocessing": str(made.folder), "count": 10, "width": 10}
    spent, elsewhere = run(online | {"testbed": ["hosts", "local"]})
    assert spent.row["verified"] == "true", spent.row["reason"]
    assert "can be spent only on oslo, lima" in elsewhere.row["reason"]

    # Both hosts see this folder, as they would a shared home.
    export(made.folder, tmp_path, "mp-spdz")
    rows = made.record["produced"] - 1024 - 11
    total = np.zeros((rows, 6), "<u8")
    (folder,) = (tmp_path / "Player-Data").iterdir()
    for party in range(2):
        content = (folder / f"Triples-Z64,64-P{party}").read_bytes()
        header = 8 + int.from_bytes(content[:8], "little")
        total += np.frombuffer(content, "<u8", offset=header).reshape(rows, 6, 2)[:, :, 0]
    assert (total[:, 0] * total[:, 2] == total[:, 4]).all()
    with pytest.raises(WeirError, match="are spent"):
        export(made.folder, Path("again"), "mp-spdz")


def test_a_run_whose_sample_fails_keeps_nothing(site, run, monkeypatch):
    launch = Seated.launch

    def damage_first(seated, run, keys, output):
        if output == "sample":
            shares = np.load(Path(seated.seats[1]["shares"], "c.npy"), mmap_mode="r+")
            shares[7] ^= 1
            shares.flush()
        return launch(seated, run, keys, output)

    monkeypatch.setattr(Seated, "launch", damage_first)
    (failure,) = run(TRIPLES, collect_shares=False)
    assert (failure.row["status"], failure.row["offline_seconds"]) == ("failed", "")
    assert re.match("the sample failed: .*a wrong triple", failure.row["reason"])
    assert not any(host.files("runs") for host in site.hosts)


def test_a_host_with_another_key_is_refused(site, run, tmp_path):
    for name in ("inventory.yml", "login", "known_hosts"):
        shutil.copy(site.folder / name, tmp_path)
    known = (tmp_path / "known_hosts").read_text().splitlines(keepends=True)
    known[1] = f"{site.hosts[1].address} {new_key(tmp_path / 'other')}"
    (tmp_path / "known_hosts").write_text("".join(known))
    (refused,) = run(TRIPLES, inventory=tmp_path / "inventory.yml")
    assert refused.row["status"] == "failed"
    assert re.search("host lima: .*Host key verification failed", refused.row["reason"])


@long
def test_ansible_refuses_an_unknown_host(site, tmp_path):
    for name in ("inventory.yml", "login"):
        shutil.copy(site.folder / name, tmp_path)
    with weir("deploy", scenario_file(tmp_path, tmp_path / "inventory.yml", TRIPLES)) as operator:
        assert operator.wait() == 2
        assert "Host key verification failed" in operator.stderr.read()


@long
def test_delay_is_added_or_else_refused(run):
    (row,) = (each.row for each in run(TRIPLES | {"network": SLOW | {"rtt": "40 ms"}}))
    if has_qdisc("netem"):
        assert float(row["measured_rtt_ms"]) == pytest.approx(40, rel=0.05)
    else:
        assert row["status"] == "unsupported"
        assert "needs a kernel with netem" in row["reason"]


@long
def test_files_reach_the_parties(run, tmp_path):
    (tmp_path / "x.txt").write_text("".join(f"{n}\n" for n in range(100)))
    (tmp_path / "and.txt").write_text("1 3\n2 1 1\n1 1\n\n2 1 0 1 2 AND\n")
    ole = {"protocol": "ole-sk", "count": 100, "inputs": {1: "x.txt"}}
    circuit = {"protocol": "bmr", "parties": 3, "circuit": "and.txt", "inputs": {0: "1", 1: "1"}}
    runs = run(ole, circuit, keep_shares=True)
    assert [each.row["verified"] for each in runs] == ["true", "true"]
    assert runs[0].integers(1, "x")[:100] == list(range(100))


@long
@pytest.mark.parametrize("victims", ["operator", "agent", "everything"])
def test_shaping_and_secrets_do_not_outlive_a_kill(site, run, tmp_path, victims):
    experiment = TRIPLES | {"network": SLOW, "count": 10**6}
    scenario = scenario_file(tmp_path, site.inventory, experiment)
    host = site.hosts[1]
    with weir("run", scenario, "--out", tmp_path / "out") as operator:
        eventually(lambda: is_running(host), 100)
        *helpers, agent = processes_of(host)
        doomed = {"operator": [operator], "agent": [agent], "everything": [*helpers, agent]}
        for process in doomed[victims]:
            process.kill()
        operator.communicate()
    if victims == "everything":
        assert host.is_shaped()
        assert run(TRIPLES)[0].row["status"] == "ok"
    eventually(lambda: not any(h.is_shaped() or h.files("scratch") for h in site.hosts))


@long
def test_the_command_gives_a_report(site, tmp_path):
    scenario = scenario_file(tmp_path, site.inventory, TRIPLES | {"parties": [2, 3, 4]})
    with weir("run", scenario, "--out", tmp_path / "out") as operator:
        assert operator.wait() == 0, operator.stderr.read()
    assert "the hosts of inventory.yml" in (tmp_path / "out" / "report.html").read_text()


def scenario_file(folder, inventory, experiment):
    settings = {"testbed": "hosts", "inventory": str(inventory), "repetitions": 1}
    (folder / "hosts.yaml").write_text(yaml.safe_dump(settings | {"experiments": [experiment]}))
    return folder / "hosts.yaml"


def processes_of(host):
    """Weir's own, among the descendants of the host's sshd. The agent comes last."""
    family = psutil.Process(host.namespace.pid).children(recursive=True)
    own = [each for each in family if str(host.home) in " ".join(each.cmdline())]
    return sorted(own, key=lambda process: -process.create_time())
