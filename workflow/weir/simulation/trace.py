"""What each thread of each party did: CPU time, sizes and dependencies, never contents."""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, NonNegativeInt, ValidationError

from weir.files import write_atomically
from weir.runner.events import Count

FILE_NAME = "trace.json.gz"
MAIN_STREAM = 1
LONGEST_LINE = 1 << 20
DEEPEST_THREAD = 32

# A step's kind, the CPU nanoseconds that led up to it, its subject and its bytes. The subject is
# a peer, a phase's name, or the streams of the threads that it started.
Step = tuple[str, int, Any, int]
Threads = dict[int, list[Step]]


class TraceError(Exception):
    """A trace is missing, damaged or cannot have happened."""


class _Line(BaseModel):
    stream: NonNegativeInt
    cpu_nanos: Count
    step: Literal["begin", "send", "receive", "spawn", "end"]
    phase: Literal["setup", "offline", "online"] | None = None
    peer: NonNegativeInt | None = None
    bytes: Count = 0
    streams: list[NonNegativeInt] | None = None


_SUBJECTS = {"begin": "phase", "send": "peer", "receive": "peer", "spawn": "streams", "end": "step"}


@dataclass(frozen=True)
class Stage:
    """One phase from barrier to barrier: for each party, its threads by stream."""

    phase: str
    parties: list[Threads]

    def steps(self) -> Iterator[Step]:
        return (step for threads in self.parties for steps in threads.values() for step in steps)

    def sent_bytes(self) -> int:
        return sum(size for kind, _, _, size in self.steps() if kind == "send")


Trace = list[Stage]


def party_file(folder: Path, party: int) -> Path:
    return folder / f"trace-{party}.jsonl"


def gather(folder: Path, parties: int) -> Trace:
    """Joins the files that the parties of one run wrote."""
    each = [_stages(_read(folder, party, parties), party) for party in range(parties)]
    phases = [phase for phase, _ in each[0]]
    if not phases or any([phase for phase, _ in stages] != phases for stages in each):
        raise TraceError("the parties' traces do not have the same phases")
    return [
        Stage(phase, [stages[index][1] for stages in each]) for index, phase in enumerate(phases)
    ]


def save(trace: Trace, file: Path) -> None:
    text = json.dumps([vars(stage) for stage in trace], separators=(",", ":"))
    write_atomically(file, gzip.compress(text.encode(), 1))


def load(file: Path) -> Trace:
    try:
        return [
            Stage(
                stage["phase"],
                [{int(key): steps for key, steps in party.items()} for party in stage["parties"]],
            )
            for stage in json.loads(gzip.decompress(file.read_bytes()))
        ]
    except Exception as problem:  # gzip, zlib and json each have their own
        raise TraceError(f"{file} is damaged; remove its folder to trace again") from problem


def _read(folder: Path, party: int, parties: int) -> Threads:
    threads: Threads = defaultdict(list)
    clocks: dict[int, int] = defaultdict(int)
    with party_file(folder, party).open("rb") as file:
        for number, text in enumerate(iter(lambda: file.readline(LONGEST_LINE), b""), 1):
            try:
                line = _Line.model_validate_json(text)
            except ValidationError:
                raise TraceError(f"line {number} of party {party}'s trace is no step") from None
            subject = getattr(line, _SUBJECTS[line.step])
            spent = line.cpu_nanos - clocks[line.stream]
            if subject is None or spent < 0 or line.peer == party or (line.peer or 0) >= parties:
                raise TraceError(f"line {number} of party {party}'s trace cannot have happened")
            clocks[line.stream] = line.cpu_nanos
            threads[line.stream].append((line.step, spent, subject, line.bytes))
    return threads


def _stages(threads: Threads, party: int) -> list[tuple[str, Threads]]:
    """Cuts the first thread at its barriers, and puts every other thread with its parent."""
    stages: list[tuple[str, Threads]] = []
    for step in threads.pop(MAIN_STREAM, []):
        kind, _, subject, _ = step
        if kind == "begin":
            stages.append((subject, {MAIN_STREAM: []}))
        elif stages:
            stages[-1][1][MAIN_STREAM].append(step)
        elif kind != "end":
            raise TraceError(f"party {party} worked outside any phase")

    def adopt(steps: Sequence[Step], family: Threads, depth: int) -> None:
        if depth > DEEPEST_THREAD:
            raise TraceError(f"party {party} nested its threads more than {DEEPEST_THREAD} deep")
        for stream in (
            each for kind, _, streams, _ in steps if kind == "spawn" for each in streams
        ):
            if stream not in threads:
                raise TraceError(f"party {party} started a thread that left no trace")
            family[stream] = threads.pop(stream)
            adopt(family[stream], family, depth + 1)

    for _, family in stages:
        adopt(family[MAIN_STREAM], family, 0)
    return stages
