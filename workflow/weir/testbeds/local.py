"""The `local` testbed: loopback, unshaped."""

import socket
from contextlib import AbstractContextManager, ExitStack, nullcontext

from weir.testbeds.base import Endpoint, Testbed
from weir.testbeds.machine import unshare_command
from weir.testbeds.private import open_private

LOOPBACK = "127.0.0.1"


class SharedLoopback(Testbed):
    """The machine's own loopback, whose counters include other programs' traffic."""

    def __init__(self, parties: int) -> None:
        self._parties = parties

    def endpoints(self) -> list[Endpoint]:
        with ExitStack() as held:
            servers = [
                held.enter_context(socket.create_server((LOOPBACK, 0)))
                for _ in range(self._parties)
            ]
            return [Endpoint(*server.getsockname()) for server in servers]

    def prefix(self, party: int) -> list[str]:
        return []

    def wire_bytes(self) -> None:
        return None


def open_local(parties: int) -> AbstractContextManager[Testbed]:
    """A private loopback where the machine allows one, else its own."""
    return open_private(parties) if unshare_command() else nullcontext(SharedLoopback(parties))
