"""What the simulator does not model, and so refuses to guess."""

from weir.results.store import Record
from weir.simulation.trace import Trace
from weir.testbeds import Network

# The threads that read from peers are in no trace. They take far less than this.
_READING_SECONDS_PER_BYTE = 5e-9
_READING_SECONDS_PER_MESSAGE = 200e-6
_SLACK_SECONDS = 0.1


def obstacle(network: Network) -> str | None:
    cure = "use 'testbed: emulated'"
    if network.loss or any(route.loss for route in network.routes):
        return f"the simulator does not model loss; {cure}"
    if network.congestion_control != "reno":
        return f"the simulator models Reno, not {network.congestion_control}; {cure}"
    return None


def gap(trace: Trace, record: Record) -> str | None:
    """Why the trace is not the whole of its run, if a library sends or computes behind it."""
    phases = {stage.phase for stage in trace}
    steps = [step for stage in trace for step in stage.steps()]
    sizes = [size for kind, _, _, size in steps if kind == "send"]
    if sum(record[f"{phase}_bytes"] or 0 for phase in phases) > sum(sizes):
        return "the backend sends messages that its trace does not show"
    traced = sum(nanos for _, nanos, _, _ in steps) / 1e9
    reading = sum(sizes) * _READING_SECONDS_PER_BYTE + len(sizes) * _READING_SECONDS_PER_MESSAGE
    spent = sum(record[f"{phase}_cpu_seconds"] or 0 for phase in phases)
    if spent > 1.25 * traced + reading + _SLACK_SECONDS:
        return "the backend computes on threads that its trace does not show"
    return None
