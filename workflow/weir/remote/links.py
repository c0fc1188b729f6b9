"""Measuring the links between real hosts, and shaping them to a scenario's network."""

import itertools
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from weir.remote import wire
from weir.remote.session import Refused, Session, ask_each
from weir.testbeds import (
    Endpoint,
    LinkCheck,
    Network,
    UnsupportedNetwork,
    network_to_json,
)
from weir.testbeds.measurements import (
    Ends,
    Measurement,
    Step,
    bandwidth,
    between,
    rtt_tolerance_ms,
    take_steps,
)
from weir.testbeds.streams import warm_up_seconds

_ECHOES = 15
_PACKET_BYTES = 1500
# The warm-up on a link of unknown speed lets TCP reach this.
_FASTEST_LINK = 10**10


@dataclass(frozen=True)
class Links:
    sessions: Sequence[Session]
    endpoints: Sequence[Endpoint]
    network: Network | None
    patience: float

    def check(self) -> LinkCheck:
        """Shapes the links first if there is a network. Raises UnsupportedNetwork if it misses."""
        if self.network:
            self._shape(self.network)
        rtts: dict[Ends, float] = {}
        steps: list[Step] = [partial(self._delays, rtts)]
        steps += [partial(self._bandwidth, ends, rtts) for ends in _ring(len(self.sessions))]
        first, *_ = tcp = ask_each("tcp_settings", {session: {} for session in self.sessions})
        settings = {
            name: ", ".join(dict.fromkeys(str(host.get(name)) for host in tcp)) for name in first
        }
        return take_steps(steps, {"shaped": bool(self.network)} | settings, "the hosts")

    def _shape(self, network: Network) -> None:
        slack = rtt_tolerance_ms(network.rtt * 1e3) / 1e3
        delays: dict[Ends, float] = {}
        for ends, rtt in self._round_trips(_ECHOES).items():
            lacking = network.rtt - rtt
            delays[ends] = delays[ends[1], ends[0]] = lacking / 2 if lacking > slack / 2 else 0
        requests = {
            session: {
                "network": network_to_json(replace(network, name=None, mtu=_PACKET_BYTES)),
                "port": self.endpoints[party].port,
                "peers": [
                    vars(endpoint) | {"delay": delays[party, peer]}
                    for peer, endpoint in enumerate(self.endpoints)
                    if peer != party
                ],
            }
            for party, session in enumerate(self.sessions)
        }
        try:
            ask_each("shape", requests)
        except Refused as problem:
            cure = "; delay needs a kernel with netem" if " netem " in str(problem) else ""
            raise UnsupportedNetwork(f"the hosts cannot be shaped{cure}: {problem}") from None

    def _round_trips(self, count: int) -> dict[Ends, float]:
        """Of every pair. Pairs that share no host are measured at the same time."""
        parties = len(self.sessions)
        found: dict[Ends, float] = {}
        for turn in range(parties):
            everyone = itertools.combinations(range(parties), 2)
            pairs = [ends for ends in everyone if sum(ends) % parties == turn]
            answers = self._between(pairs, "echo", count=count)
            found |= {ends: each["seconds"] for ends, each in zip(pairs, answers[::2], strict=True)}
        return dict(sorted(found.items()))

    def _delays(self, rtts: dict[Ends, float], attempt: int) -> list[Measurement]:
        rtts.update(self._round_trips(_ECHOES * attempt))
        asked = round(self.network.rtt * 1e3, 6) if self.network else None
        tolerance = None if asked is None else rtt_tolerance_ms(asked)
        return [
            Measurement("round trip", between(ends), "ms", asked, rtt * 1e3, tolerance)
            for ends, rtt in rtts.items()
        ]

    def _bandwidth(self, ends: Ends, rtts: dict[Ends, float], attempt: int) -> list[Measurement]:
        asked = self.network.bandwidth if self.network else None
        warm_up = warm_up_seconds(asked or _FASTEST_LINK, rtts[ends], _PACKET_BYTES)
        window = max(0.04, rtts[ends], 50 * _PACKET_BYTES * 8 / (asked or _FASTEST_LINK))
        answers = self._between([ends], "flood", warm_up=warm_up * attempt, window=window * attempt)
        rates = [answer["bit_s"] for answer in answers]
        worst = max(rates, key=lambda rate: abs(rate - asked)) if asked else min(rates)
        return [bandwidth(between(ends), asked, worst)]

    def _between(self, pairs: Sequence[Ends], do: str, **arguments: float) -> list[wire.Fields]:
        """Each pair's two answers, the dialler's first."""
        requests = {}
        for ends in pairs:
            meeting = vars(self.endpoints[ends[1]]) | {"token": secrets.token_hex(16)}
            for party in ends:
                own = meeting | {"dials": party == ends[0], "patience": self.patience}
                requests[self.sessions[party]] = {"meeting": own, **arguments}
        return ask_each(do, requests)


def _ring(parties: int) -> list[Ends]:
    """Each host with the next, which fills every host's own link."""
    return [*itertools.pairwise(range(parties)), *([(0, parties - 1)] if parties > 2 else [])]
