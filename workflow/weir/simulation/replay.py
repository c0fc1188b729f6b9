"""Replays a trace with SimPy. Every thread of every party has a core of its own."""

from collections import defaultdict
from collections.abc import Generator
from typing import cast

from simpy import Environment, Event

from weir.simulation.fabric import Fabric, Mailbox
from weir.simulation.trace import MAIN_STREAM, Stage, Trace, TraceError
from weir.testbeds import Network

# A phase's traffic is cut into about this many chunks, and into more between many parties.
_CHUNKS = 20_000
_CHUNKS_PER_CONNECTION = 16

Thread = Generator[Event, object, float]


def replay(
    trace: Trace, network: Network, cpu_speed: float = 1, *, seed: int = 0, ideal: bool = False
) -> dict[str, list[float]]:
    """For each phase, each party's seconds. `seed` draws the jitter; see Fabric for `ideal`."""
    env, parties = Environment(), len(trace[0].parties)
    fabric = Fabric(env, network, parties, seed, ideal)
    seconds: dict[str, list[float]] = defaultdict(lambda: [0.0] * parties)
    for stage in trace:
        chunks = max(_CHUNKS, _CHUNKS_PER_CONNECTION * parties**2)
        fabric.chunk = max(fabric.segment, stage.sent_bytes() // chunks)
        start, threads = env.now, _Threads(stage, fabric, 1e-9 / cpu_speed)
        mains = [env.process(threads.run(party, MAIN_STREAM)) for party in range(parties)]
        env.run()
        if any(main.is_alive for main in mains):
            raise TraceError(f"in the {stage.phase} phase, a party takes a message that none sent")
        for party, main in enumerate(mains):
            seconds[stage.phase][party] += cast(float, main.value) - start
        # The barrier's round trip, in which the last acknowledgements come home.
        env.run(env.timeout(network.rtt))
    return dict(seconds)


class _Threads:
    def __init__(self, stage: Stage, fabric: Fabric, seconds_per_nano: float) -> None:
        self._stage, self._fabric, self._scale = stage, fabric, seconds_per_nano
        self._mailboxes: dict[tuple[int, int, int], Mailbox] = defaultdict(Mailbox)

    def run(self, party: int, stream: int) -> Thread:
        """The thread's clock runs ahead of SimPy's until it does what others can see."""
        env, connections = self._fabric.env, self._fabric.connections[party]
        mailboxes, scale, clock = self._mailboxes, self._scale, env.now
        for kind, nanos, subject, size in self._stage.parties[party][stream]:
            clock += nanos * scale
            if kind == "receive":
                mailbox = mailboxes[subject, party, stream]
                if not mailbox.arrivals:
                    mailbox.reader = env.event()
                    yield mailbox.reader
                clock = max(clock, mailbox.arrivals.popleft())
                continue
            if clock > (now := env.now):
                yield env.timeout(clock - now)
            if kind == "send":
                connection = connections[subject]
                end = connection.write(size, mailboxes[party, subject, stream])
                while pause := connection.wait_for_room(end):
                    yield pause
            elif kind == "spawn":
                yield env.all_of([env.process(self.run(party, child)) for child in subject])
            clock = env.now
        return float(clock)
