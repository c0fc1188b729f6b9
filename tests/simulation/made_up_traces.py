"""Traces whose time on a network can be worked out by hand."""

from weir.simulation.replay import replay
from weir.simulation.trace import Stage
from weir.testbeds import parse_network

MB = 10**6


def send(peer, size, after=0.0):
    return ("send", round(after * 1e9), peer, size)


def receive(peer, after=0.0):
    return ("receive", round(after * 1e9), peer, 0)


def end(after=0.0):
    return ("end", round(after * 1e9), "end", 0)


def stage(*parties, phase="offline"):
    """Each party is its first thread's steps, or all its threads by stream."""
    return Stage(phase, [each if isinstance(each, dict) else {1: each} for each in parties])


def one_way(size, phase="offline"):
    return stage([send(1, size), end()], [receive(0), end()], phase=phase)


def all_to_all(parties, size, batches=1, work=0.0):
    """In each batch, a party works for each peer, sends to each, and hears from each."""

    def steps(party):
        peers = [peer for peer in range(parties) if peer != party]
        batch = [*(send(peer, size, work) for peer in peers), *map(receive, peers)]
        return [*batch * batches, end()]

    return stage(*map(steps, range(parties)))


def network(bandwidth="80 Mbit/s", rtt="0 ms", **more):
    """By default, 10 MB a second with headers."""
    return parse_network({"bandwidth": bandwidth, "rtt": rtt, **more})


def seconds(one_stage, links, **options):
    return max(replay([one_stage], links, **options)[one_stage.phase])
