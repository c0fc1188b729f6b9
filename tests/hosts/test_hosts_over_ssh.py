"""Three sshd hosts in network namespaces. WEIR_HOSTS_LONG=1 adds the slower cases."""

import os
import re
import shutil
import socket
import ssl
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

import psutil
import pytest
import yaml
from sshd_hosts import PORT, SSHD, eventually, new_key, raise_site

from weir.cli.hosts import deploy
from weir.janitor import Janitor
from weir.runner.tls import make_identity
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


@pytest.fixture
def run(site, run_scenario):
    return partial(run_scenario, testbed="hosts", inventory=site.inventory, keep_shares=False)


@contextmanager
def stranger(host, folder):
    """Knocks at a party's port, with a certificate of its own and with rubbish, until the end."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    context.load_cert_chain(*make_identity(folder, 1))
    answers, stop = [], threading.Event()

    def knock():
        while not stop.wait(0.02):
            with suppress(OSError), socket.create_connection((host.address, PORT), 0.3) as caller:
                caller.sendall(b"GET / HTTP/1.0\r\n\r\n")
            with suppress(OSError), socket.create_connection((host.address, PORT), 0.3) as caller:
                try:
                    answers.append(context.wrap_socket(caller).recv(1))
                except ssl.SSLError as refusal:
                    answers.append(refusal.reason)

    thread = threading.Thread(target=knock)
    thread.start()
    try:
        yield answers
    finally:
        stop.set()
        thread.join()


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

    with stranger(site.hosts[0], tmp_path) as answers:
        (success,) = again()
    record = success.record
    assert (record["status"], record["verified"]) == ("ok", True), record["reason"]
    assert any("ALERT" in str(answer) for answer in answers)
    assert not any(isinstance(answer, bytes) and answer for answer in answers)
    assert record["measured_mbit_s"] == pytest.approx(20, rel=0.1)
    assert record["offline_seconds"] > 0.9 * record["offline_bytes"] / 3 * 8 / 20e6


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


@contextmanager
def weir(*arguments):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-m", "weir", *arguments]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def processes_of(host):
    """Weir's own, among the descendants of the host's sshd. The agent comes last."""
    family = psutil.Process(host.namespace.pid).children(recursive=True)
    own = [each for each in family if str(host.home) in " ".join(each.cmdline())]
    return sorted(own, key=lambda process: -process.create_time())
