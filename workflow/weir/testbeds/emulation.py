"""Raises and measures an emulated network, from inside the switch's namespace."""

import subprocess
from dataclasses import dataclass, replace
from typing import Any

from weir.testbeds.base import LinkCheck
from weir.testbeds.hosts import Host, raise_hosts, tune_tcp
from weir.testbeds.link_check import check_links
from weir.testbeds.namespaces import Namespace
from weir.testbeds.network import Network
from weir.testbeds.sizing import Sizing
from weir.testbeds.switches import start_bridge, start_delay_line


@dataclass(frozen=True)
class Emulation:
    hosts: list[Host]
    link_check: LinkCheck
    delay_line: subprocess.Popen[str] | None


def emulate(switch: Namespace, network: Network, parties: int, delay_line: str | None) -> Emulation:
    """With no `delay_line`, the kernel does the switching."""
    sizing = Sizing(network, parties)
    hosts = raise_hosts(switch, network, parties, sizing)
    settings: dict[str, Any] = {
        "delay": "delay line" if delay_line else "netem" if network.rtt else "none",
        "mtu": network.mtu,
        "packets_per_frame": sizing.packets_per_frame,
        "queue_bytes": sizing.queue(network.bandwidth),
    }
    process = None
    if delay_line:
        process, settings["priority"] = start_delay_line(delay_line, hosts, network, sizing)
    else:
        start_bridge(switch, hosts, network, sizing)
    # The check is of the links, which the scenario's own TCP settings may be meant not to fill.
    tune_tcp(hosts, "reno", sizing.tcp_buffer)
    check = check_links(network, hosts, sizing, settings)
    tcp = tune_tcp(hosts, network.congestion_control, network.tcp_buffer or sizing.tcp_buffer)
    return Emulation(hosts, replace(check, settings=settings | tcp), process)
