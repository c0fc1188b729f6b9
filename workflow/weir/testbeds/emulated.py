"""The `emulated` testbed: Mininet in private namespaces, measured before use."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from weir.testbeds import machine
from weir.testbeds.base import BrokenTestbed, Testbed, UnsupportedNetwork
from weir.testbeds.network import Network
from weir.testbeds.private import open_private

MAX_HOSTS = 128


def _obstacle(network: Network, parties: int) -> str | None:
    if not 2 <= parties <= MAX_HOSTS:
        return f"an emulated network has 2 to {MAX_HOSTS} parties, not {parties}"
    if obstacle := machine.emulation_obstacle():
        return obstacle
    name = network.congestion_control
    if not machine.has_congestion_control(name):
        return f"this kernel has no congestion control {name!r} (sudo modprobe tcp_{name})"
    return None


@contextmanager
def open_emulated(
    network: Network, parties: int, delay_line: Callable[[], Path] | None
) -> Iterator[Testbed]:
    if obstacle := _obstacle(network, parties):
        raise UnsupportedNetwork(obstacle)
    with ExitStack() as stack:
        testbed = None
        if network.is_uniform and (network.rtt == 0 or machine.has_qdisc("netem")):
            # The delay line may still deliver what the kernel's bridge does not.
            with suppress(*((UnsupportedNetwork, BrokenTestbed) if delay_line else ())):
                testbed = stack.enter_context(open_private(parties, network))
        if testbed is None:
            if delay_line is None:
                raise UnsupportedNetwork("this network needs the delay line, which is not built")
            testbed = stack.enter_context(open_private(parties, network, delay_line()))
        yield testbed
