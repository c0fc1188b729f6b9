"""One end of a measurement between two hosts, on the party's own port. It stops by itself."""

import json
import selectors
import socket
import statistics
import struct
import subprocess
import time
from collections.abc import Iterable
from contextlib import ExitStack, suppress

import psutil

from weir.errors import WeirError
from weir.remote import wire
from weir.testbeds import streams
from weir.testbeds.machine import sysctl_file

_MAX_STRANGERS = 64
# Ethernet, IPv4, and TCP with timestamps.
_HEADER_BYTES = 14 + 20 + 32
# Of Linux's struct tcp_info: tcpi_rcv_mss and tcpi_bytes_received.
_TCP_INFO = struct.Struct("20xI104xQ")


def echo(meeting: wire.Fields, count: int) -> wire.Fields:
    """The least of `count` round trips, as the dialler sees them: load can only add to one."""
    times = []
    with _meet(**meeting) as link:
        for _ in range(count):
            sent = time.perf_counter()
            if meeting["dials"]:
                link.sendall(b"?")
            if not link.recv(1):
                raise ConnectionError("the other host left")
            times.append(time.perf_counter() - sent)
            if not meeting["dials"]:
                link.sendall(b"!")
    return {"seconds": min(times)}


def flood(meeting: wire.Fields, warm_up: float, window: float) -> wire.Fields:
    """Sends and receives at once. Gives the bit/s that arrived, headers included."""
    with ExitStack() as stack:
        link = stack.enter_context(_meet(**meeting))

        def received() -> list[int]:
            info = link.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, _TCP_INFO.size)
            segment, payload = _TCP_INFO.unpack(info)
            return [payload * (segment + _HEADER_BYTES) // segment]

        with streams.repeating([streams.sending(stack, link), streams.receiving(link)]):
            windows = streams.rates(received, warm_up, window)
            # The other end's last window may still be open.
            time.sleep(window)
    return {"bit_s": statistics.median(rate for (rate,) in windows)}


def sent_bytes(peers: list[str]) -> wire.Fields:
    counters = psutil.net_io_counters(pernic=True)
    return {"bytes": sum(counters[name].bytes_sent for name in interfaces(peers))}


def tcp_settings() -> wire.Fields:
    names = ("congestion_control", "rmem", "wmem", "slow_start_after_idle")
    return {name: read_sysctl(f"net.ipv4.tcp_{name}") for name in names}


def read_sysctl(name: str) -> str:
    return " ".join(sysctl_file(name).read_text().split())


def interfaces(peers: Iterable[str]) -> list[str]:
    """Those through which this host reaches `peers`."""
    names = set()
    for peer in peers:
        command = ["ip", "-json", "route", "get", socket.gethostbyname(peer)]
        route = subprocess.run(command, capture_output=True, text=True)
        if route.returncode != 0:
            raise WeirError(f"no route to {peer}: {route.stderr.strip()}")
        names.add(json.loads(route.stdout)[0]["dev"])
    return sorted(names)


def _meet(dials: bool, address: str, port: int, token: str, patience: float) -> socket.socket:
    """Both ends have `token` from the harness, which tells the other host from a stranger."""
    end = time.monotonic() + patience
    link = _dial(address, port, end) if dials else _answer(port, token.encode(), end)
    link.settimeout(patience)
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if dials:
        link.sendall(token.encode())
        if link.recv(1) != b"!":
            raise ConnectionError(f"another program answers at {address}:{port}")
    else:
        link.sendall(b"!")
    return link


def _dial(address: str, port: int, end: float) -> socket.socket:
    while True:
        try:
            target = socket.gethostbyname(address), port
            return socket.create_connection(target, max(end - time.monotonic(), 0.1))
        except OSError as problem:
            if not isinstance(problem, ConnectionRefusedError) or time.monotonic() > end:
                raise WeirError(f"cannot reach {address}:{port}: {problem}") from None
            time.sleep(0.005)


def _answer(port: int, token: bytes, end: float) -> socket.socket:
    callers: list[socket.socket] = []
    with socket.create_server(("", port)) as server, selectors.DefaultSelector() as selector:

        def turn_away(caller: socket.socket) -> None:
            callers.remove(caller)
            selector.unregister(caller)
            caller.close()

        selector.register(server, selectors.EVENT_READ, server)
        try:
            while (left := end - time.monotonic()) > 0:
                for ready, _ in selector.select(left)[-1:]:
                    caller: socket.socket = ready.data
                    if caller is server:
                        callers.append(server.accept()[0])
                        selector.register(callers[-1], selectors.EVENT_READ, callers[-1])
                        if len(callers) > _MAX_STRANGERS:
                            turn_away(callers[0])
                        continue
                    with suppress(ConnectionError):
                        if caller.recv(len(token)) == token:
                            callers.remove(caller)
                            return caller
                    turn_away(caller)
        finally:
            for stranger in callers:
                stranger.close()
    raise WeirError(f"no other host reached port {port}")
