"""Testbeds: where the parties of a run live, and the network between them."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from weir.paths import ROOT
from weir.testbeds.base import (
    BrokenTestbed,
    Endpoint,
    Finding,
    LinkCheck,
    Testbed,
    UnsupportedNetwork,
)
from weir.testbeds.emulated import MAX_HOSTS, open_emulated
from weir.testbeds.local import open_local
from weir.testbeds.machine import diagnose, emulation_obstacle
from weir.testbeds.network import NAMED_NETWORKS, Network
from weir.testbeds.notation import NetworkError, network_label, network_to_json, parse_network

__all__ = [
    "DELAY_LINE_FOLDER",
    "KINDS",
    "MAX_HOSTS",
    "NAMED_NETWORKS",
    "BrokenTestbed",
    "Endpoint",
    "Finding",
    "LinkCheck",
    "Network",
    "NetworkError",
    "Testbed",
    "UnsupportedNetwork",
    "diagnose",
    "emulation_obstacle",
    "network_label",
    "network_to_json",
    "open_testbed",
    "parse_network",
]

KINDS = ("emulated", "local", "simulated", "hosts")
DELAY_LINE_FOLDER = ROOT / "workflow" / "delay-line"


def open_testbed(
    kind: str, network: Network | None, parties: int, delay_line: Callable[[], Path] | None = None
) -> AbstractContextManager[Testbed]:
    """Raises and measures a testbed, and removes it with all its processes on the way out.

    `delay_line` gives the built delay line, and is called only if the network needs it.
    Raises `UnsupportedNetwork` or `BrokenTestbed`.
    """
    if kind == "local" and network is None:
        return open_local(parties)
    if kind == "emulated" and network is not None:
        return open_emulated(network, parties, delay_line)
    raise ValueError(f"no testbed {kind!r} {'with' if network else 'without'} a network")
