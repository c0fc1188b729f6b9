"""The model of a network: links that pass bytes in turn, and one TCP connection per direction.

Bytes move in chunks. A chunk is one packet where the traffic is light, and grows with it, so that
the work of a replay does not depend on the bytes.
"""

import math
import random
from collections import deque
from collections.abc import Hashable
from heapq import heappop, heappush

from simpy import Environment, Event

from weir.testbeds import Network
from weir.testbeds.sizing import ETHERNET_HEADER, Sizing

INITIAL_WINDOW_PACKETS = 10
_TCP_IP_HEADERS = 52
_TLS_EXPANSION = 1 + 22 / 16384
# A message's own header, its last TLS record and its last packet's headers.
_MESSAGE_OVERHEAD = 17 + 22 + 66
# From a packet's arrival to the thread that waits for it: the kernel, the reader and two wake-ups.
WAKE_SECONDS = 50e-6
# Of a socket's buffer, as measured: Linux counts its bookkeeping, and refills it in thirds.
_WINDOW_SHARE = 0.78


def segment_bytes(network: Network) -> int:
    return network.mtu - _TCP_IP_HEADERS


def payload_rate(network: Network, bandwidth: int) -> float:
    """Bytes of messages per second, on a link whose bandwidth includes all headers."""
    return bandwidth / 8 * segment_bytes(network) / (network.mtu + ETHERNET_HEADER) / _TLS_EXPANSION


def largest_window(buffer: float) -> float:
    return buffer * _WINDOW_SHARE


class Mailbox:
    """When the messages of one stream of one connection arrive, as far as that is known."""

    __slots__ = ("arrivals", "reader")

    def __init__(self) -> None:
        self.arrivals: deque[float] = deque()
        self.reader: Event | None = None


class Link:
    """A queue that is served at a fixed rate."""

    def __init__(self, rate: float) -> None:
        self.rate = rate
        self.free_at = 0.0


class Uplink(Link):
    """A party's own link. Its connections take turns, as Linux's small queues make them."""

    def __init__(self, fabric: "Fabric", rate: float) -> None:
        super().__init__(rate)
        self._fabric = fabric
        self._waiting: list[tuple[int, int, Connection]] = []
        self._turn = 0
        self._is_due = False

    def offer(self, connection: "Connection") -> None:
        heappush(self._waiting, (max(connection.turn, self._turn), connection.place, connection))
        if not self._is_due:
            if self.free_at <= self._fabric.env.now:
                self._serve()
            else:
                self._serve_later()

    def _serve(self, _: object = None) -> None:
        self._is_due = False
        now, waiting = self._fabric.env.now, self._waiting
        while waiting:
            self._turn, place, connection = heappop(waiting)
            if connection.transmit(now):
                connection.turn = self._turn + 1
                if connection.is_active:
                    heappush(waiting, (connection.turn, place, connection))
                break
        if waiting:
            self._serve_later()

    def _serve_later(self) -> None:
        self._is_due = True
        env = self._fabric.env
        env.timeout(self.free_at - env.now).callbacks.append(self._serve)


class Connection:
    """One direction between two parties. Positions in its byte stream count from the start."""

    def __init__(self, fabric: "Fabric", source: int, target: int) -> None:
        pair = fabric.network.pair(source, target)
        self._fabric = fabric
        self._uplink = fabric.uplinks[source]
        self._links = [self._uplink, *fabric.links_after_uplink(source, target)]
        self._links_back = fabric.links_after_uplink(target, source)
        self._rate = min(link.rate for link in self._links)
        self._one_way = pair.rtt / 2
        self._spread = pair.jitter * math.sqrt(6)  # of a uniform delay, as in the delay line
        self._window = min(fabric.initial_window, fabric.largest_window)
        # As in Linux, the window grows freely while a flight that filled it is under way, and
        # otherwise to twice what is in use.
        self._filled_at = self._ceiling = 0.0
        self._written = self._sent = self._acknowledged = self._last_arrival = 0.0
        self._messages: deque[tuple[float, Mailbox]] = deque()
        self._acknowledgements: deque[tuple[float, float]] = deque()
        self._writers: list[Event] = []
        self.is_active = False
        self.turn = 0
        # Each party begins with another peer. Coarse chunks would else all meet at one.
        self.place = (target - source) % len(fabric.uplinks)

    def write(self, size: int, mailbox: Mailbox) -> float:
        """Returns the position at which the message ends."""
        self._written += size + _MESSAGE_OVERHEAD
        self._messages.append((self._written, mailbox))
        if not self.is_active:
            self.is_active = True
            self._uplink.offer(self)
        return self._written

    def wait_for_room(self, position: float) -> Event | None:
        """None once the socket's buffer has taken all up to `position`; else when to ask again."""
        env, needed = self._fabric.env, position - self._fabric.buffer
        if needed <= self._acknowledged:
            return None
        for time, acknowledged in self._acknowledgements:
            if acknowledged >= needed:
                return env.timeout(time - env.now) if time > env.now + 1e-9 else None
        self._writers.append(env.event())
        return self._writers[-1]

    def transmit(self, now: float) -> bool:
        """Sends one chunk, unless the window is full."""
        fabric = self._fabric
        self._take_acknowledgements(now + 1e-9)
        unsent, room = self._written - self._sent, self._window + self._acknowledged - self._sent
        if room < unsent and room < fabric.segment:
            reopens = fabric.env.timeout(self._acknowledgements[0][0] - now)
            reopens.callbacks.append(lambda _: self._uplink.offer(self))
            return False
        size = min(unsent, room, fabric.chunk)
        self.is_active = size < unsent
        self._sent = sent = self._sent + size if self.is_active else self._written
        if room - size < fabric.segment:
            self._filled_at, self._ceiling = sent, math.inf
        elif self._acknowledged >= self._filled_at:
            twice = 2 * (sent - self._acknowledged)
            if self._ceiling == math.inf or twice > self._ceiling:
                self._ceiling = twice

        # Chunks cut through: the slowest queue alone decides when the last byte is past.
        passed = now
        for link in self._links:
            link.free_at = (link.free_at if link.free_at > now else now) + size / link.rate
            if link.free_at > passed:
                passed = link.free_at
        arrival = passed + self._one_way
        if self._spread:
            arrival = self._last_arrival = max(arrival + self._jitter(size), self._last_arrival)

        # The first packet's acknowledgement stands for all: the others follow at the link's pace.
        first_packet = arrival - max(size - fabric.segment, 0) / self._rate
        returns = first_packet + self._one_way
        for link in self._links_back:
            if link.free_at > now:
                returns += link.free_at - now
        if self._acknowledgements:
            returns = max(returns, self._acknowledgements[-1][0])
        self._acknowledgements.append((returns, sent))
        while self._messages and self._messages[0][0] <= sent:
            end, mailbox = self._messages.popleft()
            mailbox.arrivals.append(arrival - (sent - end) / self._rate + fabric.wake)
            if mailbox.reader:
                mailbox.reader.succeed()
                mailbox.reader = None
        while self._writers:
            self._writers.pop().succeed()
        return True

    def _take_acknowledgements(self, now: float) -> None:
        """Slow start: a packet more for each one acknowledged."""
        pending, segment, packets = self._acknowledgements, self._fabric.segment, 0
        while pending and pending[0][0] <= now:
            before, self._acknowledged = self._acknowledged, pending.popleft()[1]
            packets += math.ceil((self._acknowledged - before) / segment)
        most = min(self._ceiling, self._fabric.largest_window)
        if self._window < most:
            self._window = min(self._window + packets * segment, most)

    def _jitter(self, size: float) -> float:
        """Packets keep their order, so a chunk is as late as the latest of its last packets."""
        packets = max(1, min(size, self._spread * self._rate) / self._fabric.segment)
        return float(self._spread * (self._fabric.random.random() ** (1 / packets) - 0.5))


class Fabric:
    """The links of one network. `ideal` ones have no slow start, and wake threads at once."""

    def __init__(
        self, env: Environment, network: Network, parties: int, seed: int, ideal: bool
    ) -> None:
        self.env, self.network, self.random = env, network, random.Random(seed)
        self.segment = self.chunk = segment_bytes(network)
        self.buffer = network.tcp_buffer or Sizing(network, max(parties, 2)).tcp_buffer
        self.largest_window = largest_window(self.buffer)
        self.initial_window = math.inf if ideal else INITIAL_WINDOW_PACKETS * self.segment
        self.wake = 0.0 if ideal else WAKE_SECONDS
        self.uplinks = [
            Uplink(self, payload_rate(network, network.link_bandwidth(party)))
            for party in range(parties)
        ]
        self._links: dict[Hashable, Link] = {}
        self.connections = [
            {
                target: Connection(self, source, target)
                for target in range(parties)
                if target != source
            }
            for source in range(parties)
        ]

    def links_after_uplink(self, source: int, target: int) -> list[Link]:
        bandwidths = self.network.shared_links(source, target)
        bandwidths["down", target] = self.network.link_bandwidth(target)
        return [
            self._links.setdefault(name, Link(payload_rate(self.network, bandwidth)))
            for name, bandwidth in bandwidths.items()
        ]
