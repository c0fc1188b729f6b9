"""Shaping the parties' traffic on a host. Other traffic, SSH included, passes as before.

Filters on the real interface divert the parties' ports through two devices of Weir's own, so the
interface's own queue is never replaced.
"""

import json
import os
import socket
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from weir.errors import WeirError
from weir.remote import wire
from weir.remote.agent import undoer
from weir.remote.agent.probe import interfaces, read_sysctl
from weir.testbeds import Network, parse_network
from weir.testbeds.sizing import Sizing, tcp_sysctls, token_bucket

_UP, _DOWN = "weir-up", "weir-down"
# A command, and the one that undoes it unless undoing an earlier one does.
Change = tuple[list[str], list[str] | None]


class Shaper:
    def __init__(self, journal: Path) -> None:
        self._journal = journal

    def shape(self, network: wire.Fields, port: int, peers: list[wire.Fields]) -> None:
        """Lasts as long as this process. Each peer has an `address`, a `port` and a `delay`."""
        asked = parse_network(network)
        peers = [peer | {"address": socket.gethostbyname(peer["address"])} for peer in peers]
        sizing = Sizing(asked, len(peers) + 1)
        changes = [*_queues(asked, sizing, peers), *_diversions(port, peers), *_tcp(asked, sizing)]
        self._holder = self._hold(changes)

    def undo_leftovers(self) -> None:
        if self._journal.exists():
            self._hold([]).communicate()

    def _hold(self, changes: list[Change]) -> "subprocess.Popen[bytes]":
        sudo = [] if os.geteuid() == 0 else ["sudo", "--non-interactive"]
        command = [*sudo, sys.executable, "-I", "-S", undoer.__file__, str(self._journal)]
        # It shares standard error, so SSH returns only once all is undone.
        holder = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
        )
        assert holder.stdin and holder.stdout
        wire.write_all(holder.stdin.fileno(), json.dumps(changes).encode() + b"\n")
        answer = holder.stdout.readline().decode().strip()
        if answer != undoer.READY:
            holder.communicate()
            raise WeirError(answer or "shaping needs root, or sudo without a password")
        return holder


def _tc(command: str) -> Change:
    return ["tc", *command.split()], None


def _queues(network: Network, sizing: Sizing, peers: list[wire.Fields]) -> Iterator[Change]:
    for device in (_UP, _DOWN):
        create = f"ip link add {device} up txqueuelen 1000 type ifb"
        yield create.split(), ["ip", "link", "del", device]
    bandwidth = network.bandwidth
    burst, queue = sizing.burst(bandwidth), sizing.queue(bandwidth)
    yield _tc(f"qdisc add dev {_DOWN} root {token_bucket(bandwidth, sizing)}")
    # One class for each peer, since each needs its own delay. They share the link.
    limits = f"ceil {bandwidth}bit burst {burst} cburst {burst} quantum {sizing.frame}"
    yield _tc(f"qdisc add dev {_UP} root handle 1: htb")
    yield _tc(f"class add dev {_UP} parent 1: classid 1:1 htb rate {bandwidth}bit {limits}")
    for number, peer in enumerate(peers, start=2):
        leaf, share = f"1:{number:x}", bandwidth // len(peers)
        # netem counts packets, and those under way count too.
        delay = f"netem delay {round(peer['delay'] * 1e6)}us limit {queue // 500}"
        holding = delay if peer["delay"] else f"bfifo limit {queue}"
        yield _tc(f"class add dev {_UP} parent 1:1 classid {leaf} htb rate {share}bit {limits}")
        yield _tc(f"qdisc add dev {_UP} parent {leaf} {holding}")
        match = f"protocol ip u32 match ip dst {peer['address']}/32"
        yield _tc(f"filter add dev {_UP} parent 1: {match} flowid {leaf}")


def _diversions(own_port: int, peers: list[wire.Fields]) -> Iterator[Change]:
    ports = sorted({own_port, *(peer["port"] for peer in peers)})
    for interface in interfaces(peer["address"] for peer in peers):
        hooks = ["dev", interface, "clsact"]
        yield ["tc", "qdisc", "add", *hooks], ["tc", "qdisc", "del", *hooks]
        for hook, device in ("egress", _UP), ("ingress", _DOWN):
            for match in (f"{end} {port}" for port in ports for end in ("sport", "dport")):
                tcp = f"protocol ip u32 match ip protocol 6 0xff match ip {match} 0xffff"
                divert = f"action mirred egress redirect dev {device}"
                yield _tc(f"filter add dev {interface} {hook} {tcp} {divert}")


def _tcp(network: Network, sizing: Sizing) -> Iterator[Change]:
    settings = tcp_sysctls(network.tcp_buffer or sizing.tcp_buffer)
    settings["net.ipv4.tcp_congestion_control"] = network.congestion_control
    for name, value in settings.items():
        yield ["sysctl", "-w", f"{name}={value}"], ["sysctl", "-w", f"{name}={read_sysctl(name)}"]
