"""Filling in a run's record."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any, TypeVar, get_args

from weir.planning.identity import party_environment
from weir.planning.plan import Run
from weir.results.columns import DETAILS, FORMAT, TRAILING
from weir.results.machine import commit, cores, describe_machine
from weir.results.store import Record
from weir.runner.events import Phase, Result
from weir.testbeds import LinkCheck, network_to_json

T = TypeVar("T")


def blank_record(run: Run, scenario: str, link_check: LinkCheck | None) -> Record:
    """What is known of a run before it starts. It has no status and no figures."""
    cell, declared, network = run.cell, run.cell.declared, run.cell.site.network
    known = {
        "testbed": cell.site.testbed,
        "task": declared.task,
        "adversary": declared.adversary,
        "max_corrupt": declared.max_corrupt,
        "dealer": declared.dealer,
        "caveat": declared.caveat,
        "source": run.source,
        "reason": "",
        "verified": False,
        "measured_rtt_ms": link_check and link_check.rtt_ms,
        "measured_mbit_s": link_check and link_check.mbit_s,
        "oversubscribed": cell.processes * cell.integer("threads") > cores(),
        "processes": cell.processes,
        "channel": cell.site.channel,
        "bandwidth_mbit_s": network and network.bandwidth / 1e6,
        "rtt_ms": network and round(network.rtt * 1e3, 6),
        "scenario": scenario,
        # Other vector instructions run other code, whose times must not be pooled with this one's.
        "build": "+".join([*party_environment().values(), *(build.id for build in run.builds)]),
        "machine_id": describe_machine()["id"],
        "format": FORMAT,
        "keys": cell.public,
        "output": declared.output,
        "started": datetime.now(UTC).isoformat(timespec="milliseconds"),
        "commit": commit(),
        "machine": describe_machine(),
        "libraries": {},
        "parameters": {},
        "topology": network and network_to_json(network),
        "link_check": link_check and asdict(link_check),
        "per_party": [],
        "outputs": [],
        "shares_kept": False,
        "provisional": False,
    }
    leading = {
        "run_id": run.id,
        "repetition": run.repetition,
        "protocol": cell.protocol,
        "backend": cell.backend_label,
        "network": network and cell.site.label,
    }
    return leading | cell.public | dict.fromkeys((*TRAILING, *DETAILS)) | known


def disagreement(results: Sequence[Result]) -> str | None:
    """The first thing that all parties should report alike, and do not."""
    for field in ("produced", "modulus", "mac_modulus", "outputs"):
        # Not every party need learn the outputs.
        reports = [
            (party, value)
            for party, result in enumerate(results)
            if (value := getattr(result, field)) != []
        ]
        for party, value in reports[1:]:
            if value != reports[0][1]:
                return f"party {reports[0][0]} and party {party} report different '{field}'"
    return None


def figures(run: Run, results: Sequence[Result]) -> Record:
    """The columns that come from the parties' results."""
    first = results[0]
    work = dict.fromkeys(engine for result in results for engine in result.library_work)
    record: Record = {
        "produced": first.produced,
        "rounds": _over(max, (result.rounds for result in results)),
        "peak_rss_bytes": _over(max, (result.peak_rss_bytes for result in results)),
        "security_bits": _over(min, (result.security_bits for result in results)),
        "statistical_bits": _over(min, (result.statistical_bits for result in results)),
        "library_work": "+".join(work) or "none",
        "modulus": first.modulus,
        "mac_modulus": first.mac_modulus,
        "outputs": next((result.outputs for result in results if result.outputs), []),
        "parameters": first.parameters,
        "libraries": {name: v for result in results for name, v in result.libraries.items()},
        "per_party": [
            {"party": party, "backend": run.cell.backend_of(party).name}
            | result.model_dump(exclude={"event", "produced", "modulus", "mac_modulus"})
            for party, result in enumerate(results)
        ],
    }
    for phase in get_args(Phase):
        parts = [result.phases[phase] for result in results if phase in result.phases]
        record[f"{phase}_seconds"] = _over(max, (part.seconds for part in parts))
        record[f"{phase}_bytes"] = _over(sum, (part.bytes for part in parts))
        record[f"{phase}_cpu_seconds"] = _over(sum, (part.cpu_seconds for part in parts))
    return record


def _over(combine: Callable[[list[Any]], T], values: Iterable[float | None]) -> T | None:
    """A figure over all parties, which is unknown if any party's is."""
    listed = list(values)
    return combine(listed) if listed and None not in listed else None
