"""Reduces a trace and a network to what the cost model needs of them."""

import itertools
import math
from collections import Counter
from dataclasses import replace

from weir.analysis.costs.profile import Demand, Profile, Reach
from weir.results.store import Record
from weir.simulation import fabric
from weir.simulation.replay import replay
from weir.simulation.trace import Trace
from weir.testbeds import Network

# No link and no processor holds anything up at these.
_FREE = Network(bandwidth=10**15, rtt=0.0)
_INSTANT = math.inf
_SOME_BANDWIDTH = 10**9


def profile_of(trace: Trace, record: Record) -> Profile:
    """Replays each phase with one resource scarce, and then with several equally so."""
    phases = dict.fromkeys(stage.phase for stage in trace)
    return {
        phase: _demand([stage for stage in trace if stage.phase == phase], record)
        for phase in phases
    }


def _demand(stages: Trace, record: Record) -> Demand:
    phase, sent = stages[0].phase, sum(stage.sent_bytes() for stage in stages)

    def seconds(network: Network, cpu_speed: float) -> float:
        return max(replay(stages, network, cpu_speed, ideal=True)[phase])

    narrow = replace(_FREE, bandwidth=_SOME_BANDWIDTH)
    compute = seconds(_FREE, 1)
    trips = round(seconds(replace(_FREE, rtt=2.0), _INSTANT))
    sending = seconds(narrow, _INSTANT)
    transfer = sending * fabric.payload_rate(narrow, _SOME_BANDWIDTH)
    exposed_transfer, exposed_trips = transfer, float(trips)
    if compute and sending and trips:
        speed = compute / sending
        working = seconds(narrow, speed)
        waiting = seconds(replace(narrow, rtt=2 * working / trips), speed)
        exposed_transfer *= min(max(working / sending - 1, 0), 1)
        exposed_trips *= min(max(waiting / working - 1, 0), 1)
    cpu_seconds = record[f"{phase}_cpu_seconds"] or 0
    return Demand(compute, transfer, trips, exposed_transfer, exposed_trips, sent, cpu_seconds)


def reach_of(network: Network, parties: int) -> Reach:
    """Takes every pair of parties to exchange the same number of bytes."""
    special = {link.party for link in network.links}
    kinds = [
        (network.region(party), party if party in special else None) for party in range(parties)
    ]
    alike = Counter(kinds)
    examples = {kind: party for party, kind in enumerate(kinds)}
    rtt, loads = 0.0, Counter[tuple[object, int]]()
    for one, other in itertools.product(alike, repeat=2):
        if connections := alike[one] * (alike[other] - (one == other)):
            ends = examples[one], examples[other]
            rtt = max(rtt, network.pair(*ends).rtt)
            loads.update(dict.fromkeys(network.shared_links(*ends).items(), connections))
    shared = (
        fabric.payload_rate(network, bandwidth) * parties * (parties - 1) / connections
        for (_, bandwidth), connections in loads.items()
    )
    slowest = min(map(network.link_bandwidth, examples.values()))
    return Reach(
        link_rate=fabric.payload_rate(network, slowest),
        rtt=rtt + 2 * fabric.WAKE_SECONDS,
        shared_rate=min(shared, default=math.inf),
        first_window=fabric.INITIAL_WINDOW_PACKETS * fabric.segment_bytes(network),
        largest_window=fabric.largest_window(network.tcp_buffer or math.inf),
    )
