"""The two ways to join the hosts: the kernel's bridge with netem, or the delay line."""

import json
import math
import socket
import subprocess
from typing import Any

from weir.testbeds.base import BrokenTestbed
from weir.testbeds.hosts import Host
from weir.testbeds.namespaces import Namespace
from weir.testbeds.network import Network
from weir.testbeds.sizing import Sizing, token_bucket


def start_bridge(switch: Namespace, hosts: list[Host], network: Network, sizing: Sizing) -> None:
    """Each port carries its host's downlink and the one-way delay. For uniform networks only."""
    switch.batch(
        "ip",
        [
            f"link add s1 mtu {network.mtu} up type bridge mcast_snooping 0",
            *(f"link set {host.port} master s1" for host in hosts),
        ],
    )
    shaper = token_bucket(network.bandwidth, sizing)
    queues = [f"qdisc add dev {host.port} root handle 1: {shaper}" for host in hosts]
    if network.rtt:
        # netem counts packets, and those under way count too.
        packets = sizing.queue(network.bandwidth) // 500
        netem = f"netem delay {round(network.rtt / 2 * 1e6)}us limit {packets}"
        queues += [f"qdisc add dev {host.port} parent 1:1 handle 2: {netem}" for host in hosts]
    switch.batch("tc", queues)


def _layout(hosts: list[Host], network: Network, sizing: Sizing) -> dict[str, Any]:
    """The delay line's input, as its `layout.rs` describes it."""
    queues: list[dict[str, int]] = []
    numbers: dict[object, int] = {}

    def queue(name: object, bandwidth: int) -> int:
        if name not in numbers:
            numbers[name] = len(queues)
            queues.append({"bits_per_second": bandwidth, "capacity_bytes": sizing.queue(bandwidth)})
        return numbers[name]

    def path(source: int, target: int) -> dict[str, Any]:
        # The host's token bucket holds TCP back but lets bursts through; this uplink is exact.
        passed = [queue(("up", source), network.link_bandwidth(source))]
        passed += [queue(*shared) for shared in network.shared_links(source, target).items()]
        pair = network.pair(source, target)
        # Two uniform delays of this width sum to a standard deviation of `jitter`.
        spread = pair.jitter * math.sqrt(6)
        return {
            "queues": passed,
            "least_delay_ns": round((pair.rtt - spread) / 2 * 1e9),
            "spread_ns": round(spread * 1e9),
            "loss": pair.loss,
        }

    parties = range(len(hosts))
    return {
        "frame_bytes": sizing.frame,
        "ring_frames": max((64 << 20) // sizing.frame, 2 * len(hosts) ** 2),
        "ports": [
            {
                "interface": socket.if_nametoindex(host.port),
                "downlink": queue(("down", host.party), network.link_bandwidth(host.party)),
            }
            for host in hosts
        ],
        "paths": [[path(a, b) if a != b else None for b in parties] for a in parties],
        "queues": queues,
    }


def start_delay_line(
    program: str, hosts: list[Host], network: Network, sizing: Sizing
) -> tuple[subprocess.Popen[str], str]:
    """Returns the process, which ends with this one, and the priority that it was granted."""
    # A session of its own gives it its own share of the CPU where Linux groups by session.
    line = subprocess.Popen(
        [program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, start_new_session=True
    )
    assert line.stdin and line.stdout
    print(json.dumps(_layout(hosts, network, sizing)), file=line.stdin, flush=True)
    word, _, priority = line.stdout.readline().strip().partition(" ")
    if word != "ready":
        raise BrokenTestbed("the delay line did not start")
    return line, priority
