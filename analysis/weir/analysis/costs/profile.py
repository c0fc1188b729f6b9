"""What a run asks of processors and links, and the time that this takes on a network."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

# How far the model is trusted.
MOST_PARTIES = 1000
MOST_ITEMS = 2**32


@dataclass(frozen=True)
class Demand:
    """One phase. The first three figures are critical paths, with the other two resources free."""

    compute: float  # seconds
    transfer: float  # bytes
    trips: float  # one way
    # What adds to the other resources' time, where these take longer, rather than overlapping it.
    exposed_transfer: float
    exposed_trips: float
    # Summed over the parties.
    bytes: float
    cpu_seconds: float


Profile = Mapping[str, Demand]  # by phase, in order


@dataclass(frozen=True)
class Reach:
    """A network as parties see it who all talk to each other. Rates are bytes per second."""

    link_rate: float  # of the slowest party
    rtt: float  # of the farthest pair
    shared_rate: float = math.inf  # of all parties together
    first_window: float = 89_480
    largest_window: float = math.inf


@dataclass(frozen=True)
class Timing:
    """A phase's seconds, and the seconds that each resource would take alone."""

    seconds: float
    cpu: float
    bandwidth: float
    round_trips: float


def timings(
    profile: Profile, parties: int, reach: Reach, cpu_speed: float = 1
) -> dict[str, Timing]:
    connections = parties * (parties - 1)
    link_rate = reach.link_rate
    flow_rate = min(link_rate / (parties - 1), reach.shared_rate / connections)
    windowed_rate = (parties - 1) * reach.largest_window / reach.rtt if reach.rtt else math.inf
    window, found = min(reach.first_window, reach.largest_window), {}
    for phase, demand in profile.items():
        cpu = demand.compute / cpu_speed
        bandwidth = max(demand.transfer / link_rate, demand.bytes / reach.shared_rate)
        latency = demand.trips * reach.rtt / 2
        stalled = max(demand.transfer / windowed_rate - bandwidth, 0)

        # Slow start costs a round trip for each doubling, up to a burst or a full path.
        burst = demand.bytes / connections / max(1, demand.trips / 3)
        needed = min(burst, flow_rate * reach.rtt if reach.rtt else 0, reach.largest_window)
        if needed > window:
            lost = reach.rtt * math.log2(needed / window) - (needed - window) / flow_rate
            # Where the two directions take turns, so do their slow starts.
            stalled += max(lost, 0) * min(2, max(1, demand.transfer * parties / demand.bytes))
            window = needed

        working = _overlapped(cpu, bandwidth + stalled, demand.exposed_transfer, demand.transfer)
        seconds = _overlapped(working, latency, demand.exposed_trips, demand.trips)
        found[phase] = Timing(seconds, cpu, bandwidth, latency + stalled)
    return found


def total_seconds(phases: Mapping[str, Timing]) -> float:
    return sum(timing.seconds for timing in phases.values())


def _overlapped(one: float, other: float, exposed: float, whole: float) -> float:
    return max(one, other) + min(one, other) * (min(exposed / whole, 1) if whole else 1)
