"""Traffic that measures links between hosts. All of it is bounded and stops by itself."""

import itertools
import select
import socket
import struct
import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass

from weir.testbeds import streams
from weir.testbeds.hosts import INTERFACE, Host

ECHO_FRAME_BYTES = 42
_SO_TIMESTAMPNS = 35
_IP_AND_UDP_HEADERS = 28
_IP_AND_TCP_HEADERS = 40
_echo_numbers = itertools.count()


@dataclass(frozen=True)
class Flow:
    """IP packets of `packet_bytes`: a TCP stream, or with `udp_bandwidth`, datagrams."""

    source: Host
    target: Host
    packet_bytes: int
    udp_bandwidth: float | None = None


def _socket(host: Host, kind: int, protocol: int = 0) -> socket.socket:
    with host.namespace.entered():
        return socket.socket(socket.AF_INET, kind, protocol)


def round_trips(source: Host, target: Host, count: int, gap: float, wait: float) -> list[float]:
    """ICMP echoes, in seconds. The kernel answers and stamps them, so load hardly counts."""
    sent: dict[int, float] = {}
    times: list[float] = []
    with _socket(source, socket.SOCK_RAW, socket.IPPROTO_ICMP) as icmp:
        icmp.setsockopt(socket.SOL_SOCKET, _SO_TIMESTAMPNS, 1)
        for left in reversed(range(count)):
            number = next(_echo_numbers) % 0xF000
            request = struct.pack("!BBHHH", 8, 0, 0xF7FF - number, 0, number)
            sent[number] = time.time()
            icmp.sendto(request, (target.address, 0))
            until = time.monotonic() + (gap if left else wait)
            while (left or sent) and _readable(icmp, until):
                packet, ancillary, _, _ = icmp.recvmsg(128, 64)
                kind, answered = struct.unpack_from("!B5xH", packet, 20)
                if kind == 0 and answered in sent:
                    seconds, nanoseconds = struct.unpack("ll", ancillary[0][2])
                    times.append(seconds + nanoseconds / 1e9 - sent.pop(answered))
    return times


def _readable(receiver: socket.socket, until: float) -> bool:
    poll = select.poll()
    poll.register(receiver, select.POLLIN)
    return bool(poll.poll(max(0.0, until - time.monotonic()) * 1e3))


def drain(source: Host, target: Host, rtt: float) -> None:
    """Returns once the path is empty both ways: an echo has then passed all its queues."""
    for attempt in range(4):
        if round_trips(source, target, 1, 0, (2 * rtt + 0.5) * 2**attempt):
            return


def _datagram_pair(stack: ExitStack, flow: Flow) -> socket.socket:
    """A sender to a socket that nobody reads, which keeps the target from answering."""
    sink = stack.enter_context(_socket(flow.target, socket.SOCK_DGRAM))
    sink.bind((flow.target.address, 0))
    sender = stack.enter_context(_socket(flow.source, socket.SOCK_DGRAM))
    sender.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4 * streams.CHUNK)
    sender.connect(sink.getsockname())
    return sender


def _paced(sender: socket.socket, flow: Flow) -> streams.Step:
    """A step that sends the flow's next datagram when it is due."""
    assert flow.udp_bandwidth
    payload = bytes(flow.packet_bytes - _IP_AND_UDP_HEADERS)
    schedule = itertools.count(time.monotonic(), flow.packet_bytes * 8 / flow.udp_bandwidth)

    def step() -> bool:
        if (early := next(schedule) - time.monotonic()) > 0:
            time.sleep(max(early, 0.001))
        return sender.send(payload) > 0

    return step


def _stream(stack: ExitStack, flow: Flow, patience: float) -> list[streams.Step]:
    """The steps of both ends of a TCP stream."""
    listener = stack.enter_context(_socket(flow.target, socket.SOCK_STREAM))
    listener.bind((flow.target.address, 0))
    listener.listen()
    listener.settimeout(patience)
    sender = stack.enter_context(_socket(flow.source, socket.SOCK_STREAM))
    segment = flow.packet_bytes - _IP_AND_TCP_HEADERS
    sender.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, segment)
    sender.setblocking(False)
    sender.connect_ex(listener.getsockname())
    receiver = stack.enter_context(listener.accept()[0])
    return [streams.sending(stack, sender), streams.receiving(receiver)]


def bandwidths(flows: Sequence[Flow], warm_up: float, window: float) -> list[list[float]]:
    """For each of several windows of time, the bit/s that reach each flow's target."""

    def received() -> list[int]:
        return [flow.target.namespace.counters(INTERFACE)["rx_bytes"] for flow in flows]

    with ExitStack() as stack:
        steps = []
        try:
            for flow in flows:
                if flow.udp_bandwidth:
                    steps.append(_paced(_datagram_pair(stack, flow), flow))
                else:
                    steps += _stream(stack, flow, patience=warm_up + 5)
        except TimeoutError:
            return [[0.0] * len(flows)]
        with streams.repeating(steps):
            return streams.rates(received, warm_up, window)


def lost_share(flow: Flow, count: int, wait: float) -> float:
    """The share of `count` datagrams that has not arrived `wait` seconds after the last."""
    before = flow.target.namespace.counters(INTERFACE)["rx_packets"]
    with ExitStack() as stack:
        step = _paced(_datagram_pair(stack, flow), flow)
        for _ in range(count):
            step()
        time.sleep(wait)
    return 1 - (flow.target.namespace.counters(INTERFACE)["rx_packets"] - before) / count
