"""Real namespaces. Networks are slow and bounds one-sided, so that load cannot fail a test."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from waiting import eventually

from weir import testbeds
from weir.builds import Build
from weir.janitor import Janitor
from weir.registry.backends import load_tool
from weir.testbeds import (
    BrokenTestbed,
    UnsupportedNetwork,
    emulation_obstacle,
    local,
    machine,
    open_testbed,
    parse_network,
)

SLOW = {"bandwidth": "20 Mbit/s", "rtt": "100 ms"}
NEAR = {"bandwidth": "50 Mbit/s", "rtt": "40 ms"}
UNDELAYED = {"bandwidth": "20 Mbit/s", "rtt": "0 ms", "mtu": 1500}
PAYLOAD = 500_000
RECEIVER = """
import socket, sys
server = socket.create_server((sys.argv[1], int(sys.argv[2])))
print(flush=True)
peer = server.accept()[0]
peer.sendall(b"%d" % len(peer.makefile("rb").read()))
"""
SENDER = f"""
import json, socket, sys, time
start = time.monotonic()
peer = socket.create_connection((sys.argv[1], int(sys.argv[2])))
peer.sendall(bytes({PAYLOAD}))
peer.shutdown(socket.SHUT_WR)
assert peer.recv(16) == b"{PAYLOAD}"
algorithm = peer.getsockopt(socket.IPPROTO_TCP, socket.TCP_CONGESTION, 16).strip(bytes(1))
print(json.dumps([time.monotonic() - start, algorithm.decode()]))
"""
HARNESS = """
import json, subprocess, sys
from weir.testbeds import open_testbed, parse_network
network = json.loads(sys.argv[2])
kind, network = ("emulated", parse_network(network)) if network else ("local", None)
with open_testbed(kind, network, 2, lambda: sys.argv[1]) as testbed:
    party = [*testbed.prefix(1), "sh", "-c", "setsid sleep 60 & echo started; sleep 60"]
    subprocess.run(party, start_new_session=True)
"""


@pytest.fixture
def delay_line(tmp_path):
    build = Build.of(load_tool(testbeds.DELAY_LINE_FOLDER))
    if obstacle := emulation_obstacle() or build.lacks():
        pytest.skip(obstacle)
    with Janitor(tmp_path / "scratch") as janitor:
        build.make(janitor)
    return lambda: Path(build.party_command()[0])


def transfer(testbed, source, target):
    """Seconds taken and the congestion control in use."""
    endpoint = testbed.endpoints()[target]
    where = [endpoint.address, str(endpoint.port)]
    receive = [*testbed.prefix(target), sys.executable, "-c", RECEIVER, *where]
    with subprocess.Popen(receive, stdout=subprocess.PIPE) as receiver:
        receiver.stdout.readline()
        send = [*testbed.prefix(source), sys.executable, "-c", SENDER, *where]
        return json.loads(subprocess.check_output(send, timeout=60))


def marked_processes(mark):
    """Live processes that inherited WEIR_TEST_MARK, with their command lines."""
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            if f"WEIR_TEST_MARK={mark}\0".encode() in (folder / "environ").read_bytes():
                found[int(folder.name)] = (folder / "cmdline").read_text()
        except OSError:
            continue
    return found


def test_local_counts_only_its_own_traffic(delay_line):
    with open_testbed("local", None, 2) as testbed:
        assert (testbed.link_check, testbed.wire_bytes()) == (None, 0)
        transfer(testbed, 0, 1)
        assert PAYLOAD < testbed.wire_bytes() < 1.5 * PAYLOAD


def test_local_works_without_namespaces(monkeypatch):
    monkeypatch.setattr(local, "unshare_command", lambda: None)
    with open_testbed("local", None, 2) as testbed:
        transfer(testbed, 1, 0)
        assert testbed.wire_bytes() is None


def test_emulated_delays_and_limits_real_traffic(delay_line):
    network = parse_network(SLOW | {"congestion_control": "cubic"})
    with open_testbed("emulated", network, 3, delay_line) as testbed:
        assert testbed.link_check.rtt_ms == pytest.approx(100, rel=0.05)
        assert testbed.link_check.mbit_s == pytest.approx(20, rel=0.1)
        before = testbed.wire_bytes()
        seconds, algorithm = transfer(testbed, 2, 1)
        assert seconds > 2 * network.rtt + PAYLOAD * 8 / network.bandwidth
        assert algorithm == testbed.link_check.settings["congestion_control"] == "cubic"
        assert PAYLOAD < testbed.wire_bytes() - before < 1.5 * PAYLOAD


def test_a_row_carries_the_link_check(delay_line, run_scenario):
    toy = Path(__file__).parents[1] / "harness" / "backends" / "toy"
    experiment = {"protocol": "toy-triples", "parties": 3, "network": NEAR}
    (run,) = run_scenario(experiment, testbed="emulated", backend_paths=[toy])
    assert (run.row["status"], run.row["network"]) == ("ok", "50 Mbit/s, 40 ms"), run.row["reason"]
    assert float(run.row["measured_rtt_ms"]) == pytest.approx(40, rel=0.05)
    assert float(run.row["measured_mbit_s"]) == pytest.approx(50, rel=0.1)
    assert run.record["link_check"]["settings"]["congestion_control"] == "reno"
    assert run.record["wire_bytes"] < 100_000, "the link check's traffic does not count"


def test_the_kernel_switches_where_it_can(delay_line):
    with open_testbed("emulated", parse_network(UNDELAYED), 2) as testbed:
        assert testbed.link_check.settings["delay"] == "none"
        assert transfer(testbed, 0, 1)[0] > 0.95 * PAYLOAD * 8 / 20e6


def test_every_kind_of_link_is_measured(delay_line):
    route = {"between": ["a", "b"], "rtt": "120 ms", "bandwidth": "10 Mbit/s", "jitter": "3 ms"}
    network = parse_network(SLOW | {"regions": ["a", "b"], "routes": [route | {"loss": "2%"}]})
    with open_testbed("emulated", network, 4, delay_line) as testbed:
        measurements = testbed.link_check.measurements
    assert all(each["ok"] for each in measurements)
    assert [(each["quantity"], each["asked"]) for each in measurements] == [
        *[("round trip", 120), ("jitter", 3), ("loss", 2), ("bandwidth", 10)],
        *[("round trip", 100), ("bandwidth", 20), ("bandwidth", 10)],
    ]


def test_a_network_that_misses_is_unsupported_with_its_figures(delay_line, tmp_path):
    late = tmp_path / "late"
    edit = 's/"least_delay_ns": 1000000/"least_delay_ns": 5000000/g'
    late.write_text(f"#!/bin/sh\nsed -u '{edit}' | '{delay_line()}'\n")
    late.chmod(0o700)
    network = parse_network(SLOW | {"rtt": "2 ms", "bottleneck": "1 Gbit/s", "mtu": 1500})
    with (
        pytest.raises(UnsupportedNetwork, match=r"round trip .* asked 2 ms, measured") as caught,
        open_testbed("emulated", network, 2, lambda: late),
    ):
        pass
    assert caught.value.link_check.rtt_ms >= 10


def test_a_lack_is_unsupported_with_its_cure(monkeypatch):
    monkeypatch.setattr(machine, "search_path", lambda: "")
    with (
        pytest.raises(UnsupportedNetwork, match="apt-get install mininet"),
        open_testbed("emulated", parse_network("wan"), 2),
    ):
        pass


@pytest.mark.parametrize("network", [None, NEAR], ids=["local", "emulated"])
def test_nothing_outlives_a_killed_harness(delay_line, tmp_path, network):
    environment = os.environ | {
        "WEIR_TEST_MARK": str(tmp_path),
        "PYTHONPATH": str(Path(testbeds.__file__).parents[2]),
    }
    command = [sys.executable, "-c", HARNESS, delay_line(), json.dumps(network)]
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, start_new_session=True
    ) as harness:
        assert harness.stdout.readline() == b"started\n"
        assert len(marked_processes(tmp_path)) >= 4
        os.killpg(harness.pid, signal.SIGKILL)
    eventually(lambda: not marked_processes(tmp_path))


def test_a_killed_keeper_is_noticed_and_leaves_nothing(delay_line, tmp_path, monkeypatch):
    monkeypatch.setenv("WEIR_TEST_MARK", str(tmp_path))
    with open_testbed("emulated", parse_network(NEAR), 2, delay_line) as testbed:
        command = [*testbed.prefix(0), "sh", "-c", "echo; sleep 60"]
        party = subprocess.Popen(command, stdout=subprocess.PIPE)
        party.stdout.readline()
        (keeper,) = (pid for pid, line in marked_processes(tmp_path).items() if ".keeper" in line)
        os.kill(keeper, signal.SIGKILL)
        with pytest.raises(BrokenTestbed, match="killed"):
            eventually(lambda: not testbed.endpoints())
    party.communicate(timeout=30)
    eventually(lambda: not marked_processes(tmp_path))
