"""The process that owns a testbed's namespaces.

It reads one request and writes one answer, each a line of JSON. When its input closes, as it does
however the harness ends, it kills everything in those namespaces, and the kernel removes them.
"""

import json
import os
import resource
import sys
import threading
import time
from contextlib import suppress
from dataclasses import asdict
from typing import Any, NoReturn

from weir.testbeds.base import BrokenTestbed, UnsupportedNetwork
from weir.testbeds.local import LOOPBACK
from weir.testbeds.namespaces import Namespace, end_processes
from weir.testbeds.notation import parse_network


def _answer(**fields: Any) -> None:
    print(json.dumps(fields), flush=True)


def _end(owned: list[Namespace]) -> NoReturn:
    end_processes(owned)
    # In a container, nothing else may collect the dead.
    deadline = time.monotonic() + 2
    with suppress(ChildProcessError):
        while time.monotonic() < deadline:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                time.sleep(0.002)
    os._exit(0)


def _end_with_harness(owned: list[Namespace]) -> None:
    sys.stdin.read()
    _end(owned)


def _serve(request: dict[str, Any], owned: list[Namespace]) -> None:
    """Never returns, but raises if the testbed breaks."""
    home, parties = owned[0], request["parties"]
    if request["network"] is None:
        home.batch("ip", ["link set lo up"])
        # As on emulated links. BBR's pacing timers would add to every protocol's CPU time.
        home.set_sysctls({"net.ipv4.tcp_congestion_control": "reno"})
        _answer(hosts=[(home.pid, LOOPBACK)] * parties, interface="lo", link_check=None)
    else:
        # Loopback does without Mininet.
        from weir.testbeds.emulation import emulate
        from weir.testbeds.hosts import INTERFACE

        _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
        raised = emulate(home, parse_network(request["network"]), parties, request["delay_line"])
        owned += [host.namespace for host in raised.hosts]
        hosts = [(host.namespace.pid, host.address) for host in raised.hosts]
        _answer(hosts=hosts, interface=INTERFACE, link_check=asdict(raised.link_check))
        if raised.delay_line:
            raise BrokenTestbed(f"the delay line ended with status {raised.delay_line.wait()}")
    threading.Event().wait()


def main() -> None:
    request = json.loads(sys.stdin.readline())
    # Made here rather than inherited, so that it holds no process of anyone else's.
    owned = [Namespace.create()]
    threading.Thread(target=_end_with_harness, args=[owned], daemon=True).start()
    try:
        _serve(request, owned)
    except UnsupportedNetwork as error:
        _answer(unsupported=error.reason, link_check=error.link_check and asdict(error.link_check))
    except BrokenTestbed as error:
        print(error, file=sys.stderr, flush=True)
    except Exception as error:
        print(repr(error), file=sys.stderr, flush=True)
    finally:
        _end(owned)


if __name__ == "__main__":
    main()
