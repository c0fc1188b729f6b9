"""The harness's side of a testbed in private namespaces, which a keeper process owns."""

import itertools
import json
import os
import select
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from weir.testbeds.base import BrokenTestbed, Endpoint, LinkCheck, Testbed, UnsupportedNetwork
from weir.testbeds.machine import search_path, unshare_command
from weir.testbeds.namespaces import Namespace, end_processes
from weir.testbeds.network import Network
from weir.testbeds.notation import network_to_json

_LONGEST_RISE_SECONDS = 900
# Below those that the kernel gives to outgoing connections.
_PORTS = range(7000, 32000)


class _Keeper:
    def __init__(self, log: IO[bytes]) -> None:
        unshare = unshare_command()
        assert unshare
        self.has_user_namespace = "--map-root-user" in unshare
        self._log = log
        python_path = [str(Path(__file__).parents[2]), *filter(None, [os.getenv("PYTHONPATH")])]
        # In a session of its own, it outlives a signal to the harness's group and can clean up.
        self._process = subprocess.Popen(
            [*unshare, sys.executable, "-P", "-m", "weir.testbeds.keeper"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            env=os.environ | {"PATH": search_path(), "PYTHONPATH": os.pathsep.join(python_path)},
            start_new_session=True,
        )

    def ask(self, request: dict[str, Any]) -> Any:
        assert self._process.stdin and self._process.stdout
        with suppress(BrokenPipeError):
            os.write(self._process.stdin.fileno(), json.dumps(request).encode() + b"\n")
        if not select.select([self._process.stdout], [], [], _LONGEST_RISE_SECONDS)[0]:
            raise BrokenTestbed(f"the testbed did not rise within {_LONGEST_RISE_SECONDS} s")
        line = self._process.stdout.readline()
        if not line:
            raise self.failure()
        return json.loads(line)

    def failure(self) -> BrokenTestbed:
        self._log.seek(0)
        lines = self._log.read().decode(errors="replace").strip().splitlines()
        return BrokenTestbed("; ".join(lines[-2:]) or "its keeper was killed")

    def check_alive(self) -> None:
        if self._process.poll() is not None:
            raise self.failure()

    def close(self) -> None:
        try:
            self._process.communicate(timeout=5)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()


class PrivateTestbed(Testbed):
    def __init__(
        self,
        keeper: _Keeper,
        hosts: list[tuple[Namespace, str]],
        interface: str,
        link_check: LinkCheck | None,
    ) -> None:
        self._keeper, self._hosts, self._interface = keeper, hosts, interface
        self._ports = itertools.cycle(_PORTS)
        self.link_check = link_check

    def endpoints(self) -> list[Endpoint]:
        self._keeper.check_alive()
        return [Endpoint(address, next(self._ports)) for _, address in self._hosts]

    def prefix(self, party: int) -> list[str]:
        self._keeper.check_alive()
        user = ["--user", "--preserve-credentials"] if self._keeper.has_user_namespace else []
        return ["nsenter", f"--target={self._hosts[party][0].pid}", "--net", *user, "--"]

    def wire_bytes(self) -> int:
        self._keeper.check_alive()
        namespaces = {namespace for namespace, _ in self._hosts}
        try:
            return sum(each.counters(self._interface)["tx_bytes"] for each in namespaces)
        except OSError as error:
            raise self._keeper.failure() from error


@contextmanager
def open_private(
    parties: int, network: Network | None = None, delay_line: Path | None = None
) -> Iterator[Testbed]:
    """Without a network, all parties share one namespace and its loopback."""
    request = {
        "parties": parties,
        "network": network and network_to_json(network),
        "delay_line": delay_line and str(delay_line),
    }
    with ExitStack() as stack:
        log = stack.enter_context(tempfile.TemporaryFile())
        keeper = stack.enter_context(closing(_Keeper(log)))
        answer = keeper.ask(request)
        link_check = LinkCheck(**answer["link_check"]) if answer["link_check"] else None
        if "unsupported" in answer:
            raise UnsupportedNetwork(answer["unsupported"], link_check)
        pids = {pid for pid, _ in answer["hosts"]}
        held = {pid: stack.enter_context(closing(Namespace(pid))) for pid in pids}
        # Had a host died and its pid been reused, the next step would doom strangers.
        own = Path("/proc/self/ns/net").stat().st_ino
        keeper.check_alive()
        if any(namespace.identity == own for namespace in held.values()):
            raise BrokenTestbed("a host ended as soon as it had risen")
        # The keeper does the same, but may have been killed.
        stack.callback(end_processes, held.values())
        hosts = [(held[pid], address) for pid, address in answer["hosts"]]
        yield PrivateTestbed(keeper, hosts, answer["interface"], link_check)
