"""Filling a link for a bounded time, and sampling what arrives. Real hosts run this too."""

import itertools
import math
import os
import socket
import struct
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress

CHUNK = 1 << 20
WINDOWS = 7
# One bit of work, which tells whether to go on.
Step = Callable[[], bool]


def warm_up_seconds(bandwidth: float, rtt: float, packet_bytes: int) -> float:
    """Until TCP has left slow start."""
    return 0.03 + rtt * (math.log2(1 + bandwidth * rtt / 8 / (10 * packet_bytes)) + 1.5)


def _bound(end: socket.socket) -> None:
    """No call waits for long, and closing drops what is queued."""
    end.setblocking(True)
    end.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    for option in (socket.SO_SNDTIMEO, socket.SO_RCVTIMEO):
        end.setsockopt(socket.SOL_SOCKET, option, struct.pack("ll", 0, 50_000))


# Neither end copies the data, so that the network is measured and not this program.
def sending(stack: ExitStack, sender: socket.socket) -> Step:
    _bound(sender)
    zeros = os.memfd_create("zeros")
    stack.callback(os.close, zeros)
    os.ftruncate(zeros, CHUNK)
    return lambda: os.sendfile(sender.fileno(), zeros, 0, CHUNK) > 0


def receiving(receiver: socket.socket) -> Step:
    _bound(receiver)
    receiver.setsockopt(socket.SOL_SOCKET, socket.SO_RCVLOWAT, CHUNK // 16)
    room = bytearray(4 * CHUNK)
    return lambda: receiver.recv_into(room, 0, socket.MSG_TRUNC) > 0


@contextmanager
def repeating(steps: Iterable[Step]) -> Iterator[None]:
    stop = threading.Event()

    def repeat(step: Step) -> None:
        with suppress(ConnectionError):
            while not stop.is_set():
                with suppress(TimeoutError, BlockingIOError):
                    if not step():
                        return

    with ExitStack() as stack:
        for step in steps:
            thread = threading.Thread(target=repeat, args=[step])
            thread.start()
            stack.callback(thread.join)
        stack.callback(stop.set)
        yield


def rates(counters: Callable[[], list[int]], warm_up: float, window: float) -> list[list[float]]:
    """For each of several windows of time, the bit/s of each counter of bytes."""
    samples = []
    for pause in (warm_up, *[window] * WINDOWS):
        time.sleep(pause)
        counts = counters()
        samples.append((time.monotonic(), counts))
    return [
        [(late - early) * 8 / (end - start) for early, late in zip(before, after, strict=True)]
        for (start, before), (end, after) in itertools.pairwise(samples)
    ]
