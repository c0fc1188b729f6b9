"""What a scenario asks of a network. Bandwidths are in bit/s and times in seconds."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Route:
    """What joins two regions. Their parties share its bandwidth, in each direction."""

    between: tuple[str, str]
    rtt: float
    bandwidth: int | None = None
    jitter: float | None = None
    loss: float | None = None


@dataclass(frozen=True)
class Link:
    """One party's own link, where it differs from the others'."""

    party: int
    bandwidth: int | None = None
    extra_rtt: float = 0.0


@dataclass(frozen=True)
class Pair:
    """What two parties see of each other when nobody else is sending."""

    bandwidth: int
    rtt: float
    jitter: float
    loss: float


@dataclass(frozen=True)
class Network:
    """`bandwidth` is each party's link, in each direction; `rtt` is between two parties."""

    bandwidth: int
    rtt: float
    name: str | None = None
    jitter: float = 0.0
    loss: float = 0.0
    bottleneck: int | None = None
    regions: tuple[str, ...] = ()
    routes: tuple[Route, ...] = ()
    links: tuple[Link, ...] = ()
    congestion_control: str = "reno"
    tcp_buffer: int | None = None
    mtu: int = 9000

    @property
    def is_uniform(self) -> bool:
        """Whether `bandwidth` and `rtt` say all that there is to say of the links."""
        return not (self.jitter or self.loss or self.bottleneck or self.routes or self.links)

    def region(self, party: int) -> str | None:
        """Parties are dealt to `regions` in turn."""
        return self.regions[party % len(self.regions)] if self.regions else None

    def link(self, party: int) -> Link:
        return next((link for link in self.links if link.party == party), Link(party))

    def link_bandwidth(self, party: int) -> int:
        return self.link(party).bandwidth or self.bandwidth

    def route(self, source: int, target: int) -> Route | None:
        """None within a region."""
        ends = {self.region(source), self.region(target)}
        return next((route for route in self.routes if set(route.between) == ends), None)

    def shared_links(self, source: int, target: int) -> dict[object, int]:
        """The bandwidths between the two parties' own links, under names that tell links apart."""
        shared: dict[object, int] = {}
        if (route := self.route(source, target)) and route.bandwidth:
            shared[route, self.region(source)] = route.bandwidth
        if self.bottleneck:
            shared["bottleneck"] = self.bottleneck
        return shared

    def pair(self, source: int, target: int) -> Pair:
        route = self.route(source, target) or Route(("", ""), self.rtt)
        links = self.link_bandwidth(source), self.link_bandwidth(target)
        return Pair(
            bandwidth=min(limit for limit in (*links, route.bandwidth, self.bottleneck) if limit),
            rtt=route.rtt + self.link(source).extra_rtt + self.link(target).extra_rtt,
            jitter=self.jitter if route.jitter is None else route.jitter,
            loss=self.loss if route.loss is None else route.loss,
        )


NAMED_NETWORKS = {
    name: Network(megabits * 10**6, rtt, name)
    for name, megabits, rtt in (
        ("lan10", 10_000, 0.0005),
        ("lan1", 1_000, 0.0005),
        ("wan", 100, 0.1),
        ("wan50", 50, 0.1),
        ("wan500", 500, 0.1),
    )
}
