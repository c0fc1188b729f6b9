"""Measures every kind of link in a raised network against what was asked."""

import itertools
import math
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from weir.testbeds import probes
from weir.testbeds.base import LinkCheck
from weir.testbeds.hosts import Host
from weir.testbeds.measurements import (
    RTT_FLOOR_MS,
    Ends,
    Measurement,
    Step,
    bandwidth,
    between,
    rtt_tolerance_ms,
    take_steps,
)
from weir.testbeds.network import Network
from weir.testbeds.sizing import Sizing
from weir.testbeds.streams import warm_up_seconds

# Random quantities may be this many standard errors off.
_ERRORS = 4


def representative_pairs(network: Network, parties: int) -> list[Ends]:
    """Parties 0 and 1, then the fastest pair on each route or kind of link not yet covered."""
    first, *others = itertools.combinations(range(parties), 2)
    others.sort(key=lambda ends: -network.pair(*ends).bandwidth)
    chosen: list[Ends] = []
    covered: set[object] = set()
    for ends in (first, *others):
        links = (network.link(party) for party in ends)
        kinds = {network.route(*ends), *((link.bandwidth, link.extra_rtt) for link in links)}
        if not kinds <= covered:
            chosen.append(ends)
            covered |= kinds
    return chosen


def shared_links(network: Network, parties: int) -> Iterator[tuple[str, int, list[Ends]]]:
    """Each shared link that several flows can fill, with its capacity and such flows."""
    bottleneck = network.bottleneck or math.inf
    shared = [("through the bottleneck", bottleneck, None)] + [
        (f"from {route.between[0]} to {route.between[1]}", route.bandwidth, route)
        for route in network.routes
        if route.bandwidth and route.bandwidth < bottleneck
    ]
    for where, capacity, only in shared:
        flows: dict[int, int] = {}
        load: dict[object, int] = {}
        for source, target in itertools.permutations(range(parties), 2):
            if source in flows or target in flows.values() or capacity == math.inf:
                continue
            route, region = network.route(source, target), network.region(source)
            if only and (route != only or region != only.between[0]):
                continue
            flows[source] = target
            total = load.get((route, region), 0) + network.pair(source, target).bandwidth
            load[route, region] = min(total, (route and route.bandwidth) or total)
            if len(flows) > 1 and sum(load.values()) >= capacity:
                yield where, int(capacity), list(flows.items())
                break


@dataclass(frozen=True)
class _Checker:
    network: Network
    hosts: list[Host]
    sizing: Sizing

    def delay(self, ends: Ends, attempt: int) -> list[Measurement]:
        pair = self.network.pair(*ends)
        count = 40 if pair.jitter else 15
        source, target = (self.hosts[party] for party in ends)
        gap = max(0.002 * attempt, 2 * pair.jitter)
        seconds = probes.round_trips(source, target, count, gap, 2 * pair.rtt + 0.5)
        on_the_wire = 2 * probes.ECHO_FRAME_BYTES * 8 / pair.bandwidth
        times = [max(0.0, second - on_the_wire) * 1e3 for second in seconds]
        answered = len(times) > count // 2
        rtt, jitter = round(pair.rtt * 1e3, 6), round(pair.jitter * 1e3, 6)
        error = _ERRORS * jitter / math.sqrt(count)
        average = statistics.mean if jitter else statistics.median
        tolerance = max(rtt_tolerance_ms(rtt), error)
        measured = average(times) if answered else None
        found = [Measurement("round trip", between(ends), "ms", rtt, measured, tolerance)]
        if jitter:
            measured = statistics.stdev(times) if answered else None
            tolerance = max(RTT_FLOOR_MS, error / math.sqrt(2))
            found.append(Measurement("jitter", between(ends), "ms", jitter, measured, tolerance))
        return found

    def loss(self, ends: Ends, attempt: int) -> list[Measurement]:
        pair = self.network.pair(*ends)
        packet_bytes = 32
        per_second = min(pair.bandwidth / 8 / packet_bytes / 2, 40_000)
        count = round(min(200 / pair.loss, per_second))
        source, target = (self.hosts[party] for party in ends)
        flow = probes.Flow(source, target, packet_bytes, per_second * packet_bytes * 8)
        lost = 100 * probes.lost_share(flow, count, pair.rtt + 0.05 * attempt)
        tolerance = 100 * (_ERRORS * math.sqrt(pair.loss / count) + 1 / count)
        return [Measurement("loss", between(ends), "%", 100 * pair.loss, lost, tolerance)]

    def link(self, ends: Ends, attempt: int) -> list[Measurement]:
        """Both directions at once, unless they would compete for the bottleneck."""
        asked = self.network.pair(*ends).bandwidth
        compete = self.network.bottleneck and self.network.bottleneck < 2.5 * asked
        flows = [ends] if compete else [ends, (ends[1], ends[0])]
        rates = map(statistics.median, zip(*self._fill(flows, asked, attempt), strict=True))
        worst = max(rates, key=lambda rate: abs(rate - asked))
        return [bandwidth(between(ends), asked, worst)]

    def shared(self, where: str, asked: int, flows: list[Ends], attempt: int) -> list[Measurement]:
        totals = map(sum, self._fill(flows, asked, attempt))
        return [bandwidth(where, asked, statistics.median(totals))]

    def _fill(self, flows: list[Ends], capacity: int, attempt: int) -> list[list[float]]:
        """Each flow's rate in each window, with what loss took added back."""
        pairs = [self.network.pair(*ends) for ends in flows]
        rtt, mtu = max(pair.rtt for pair in pairs), self.network.mtu
        # Loss slows TCP by design, so such a link gets datagrams, somewhat more than it can carry.
        lossy = any(pair.loss for pair in pairs)
        # Slow links get small packets, so that a short window holds many.
        size = min(mtu, max(capacity // 8 // (2000 if lossy else 300), 300))
        traffic = [
            probes.Flow(self.hosts[a], self.hosts[b], size, 1.2 * pair.bandwidth if lossy else None)
            for (a, b), pair in zip(flows, pairs, strict=True)
        ]
        warm_up = warm_up_seconds(0 if lossy else capacity, rtt, size) * attempt
        frame = size * self.sizing.packets_per_frame
        jitter = max(pair.jitter for pair in pairs)
        window = max(0.04, 25 * len(flows) * frame * 8 / capacity, 20 * jitter) * attempt
        windows = probes.bandwidths(traffic, warm_up, window)
        for flow in traffic:
            probes.drain(flow.source, flow.target, self.sizing.longest_rtt)
        return [
            [rate / (1 - pair.loss) for rate, pair in zip(rates, pairs, strict=True)]
            for rates in windows
        ]

    def steps(self) -> Iterator[Step]:
        for ends in representative_pairs(self.network, len(self.hosts)):
            yield partial(self.delay, ends)
            if self.network.pair(*ends).loss:
                yield partial(self.loss, ends)
            yield partial(self.link, ends)
        for link in shared_links(self.network, len(self.hosts)):
            yield partial(self.shared, *link)


def check_links(
    network: Network, hosts: list[Host], sizing: Sizing, settings: dict[str, Any]
) -> LinkCheck:
    return take_steps(_Checker(network, hosts, sizing).steps(), settings, "this machine")
