"""Turns the runs of result folders into samples for the cost model."""

import math
import statistics
from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, ValidationError
from scipy.optimize import least_squares

from weir.analysis.cells import Cell, group, pool
from weir.analysis.costs.catalogue import COUNT, Entry, Variant
from weir.analysis.costs.model import Sample, Vector
from weir.analysis.costs.profile import Demand, Profile, Reach, timings
from weir.analysis.measures import Run
from weir.analysis.results import Folder, ResultsError, key_columns, load
from weir.analysis.schema import PHASES

_NOT_OF_A_VARIANT = ("protocol", "backend", "network", "parties", "bits", "count", "cpu_speed")
_PAYLOAD_SHARE = 0.99
# How firmly a calibration holds to its first guess, against the measured times.
_STIFFNESS = 0.05


class _Details(BaseModel):
    profile: dict[str, Demand] | None = None
    topology: dict[str, Any] | None = None


def read_results(
    folders: Sequence[Folder], is_wanted: Callable[[str], bool] = lambda _: True
) -> list[Entry]:
    """A sample for each size that ran, of the tasks that are wanted. Raises `ResultsError`."""
    table = load(*folders)
    names = [name for name in key_columns(table) if name not in _NOT_OF_A_VARIANT]
    cells = [cell for cell in pool(table) if _is_usable(cell) and is_wanted(cell.first["task"])]
    entries = []
    for variant, members in group(cells, lambda cell: _variant(cell.first, names)).items():
        build = max(members, key=lambda cell: cell.first["started"] or "").first["build"]
        runs = (run for cell in members for run in cell.runs if run["build"] == build)
        for alike in group(runs, lambda r: (r["bits"], r["parties"], r["produced"])).values():
            first, count = alike[0], min(run["count"] or run["produced"] for run in alike)
            sample = Sample(first["parties"], count, first["produced"], _profile(alike))
            levels = first["security_bits"], first["statistical_bits"]
            entries.append(Entry(variant, first["bits"], *levels, sample))
    return entries


def _is_usable(cell: Cell) -> bool:
    """A model learns only from verified runs that counted their bytes and CPU time."""
    run = cell.first
    return bool(
        cell.runs
        and run["source"] != "extrapolated"
        and "unverified" not in cell.caveats
        and run["produced"]
        and (run["parties"] or 0) > 1
        and _phases(run)
        and all(
            run[f"{phase}_{figure}"] is not None
            for phase in _phases(run)
            for figure in ("bytes", "cpu_seconds")
        )
    )


def _phases(run: Run) -> list[str]:
    return [phase for phase in PHASES if run[f"{phase}_seconds"] is not None]


def _variant(run: Run, names: Sequence[str]) -> Variant:
    def text(value: object) -> str:
        generator, _, size = str(value).rpartition(":")
        if generator and run["count"] is None and size == str(run["produced"]):
            return f"{generator}:{COUNT}"
        return str(value).lower() if isinstance(value, bool) else str(value)

    return Variant(
        task=run["task"],
        protocol=run["protocol"],
        backend=run["backend"],
        keys=tuple((name, text(run[name])) for name in names if run[name] is not None),
        adversary=run["adversary"] or "",
        max_corrupt=run["max_corrupt"] or "",
        dealer=bool(run["dealer"]),
        caveat=run["caveat"] or "",
        machine=f"{run['cpu']} ({run['machine_id']})" if run["cpu"] else run["machine"],
    )


def _details(run: Run) -> _Details:
    path = Path(run["folder"], "runs", run["run_id"], "run.json")
    try:
        return _Details.model_validate_json(path.read_bytes())
    except FileNotFoundError:
        return _Details()
    except ValidationError:
        raise ResultsError(f"{path}: its profile or topology is damaged") from None


def _profile(runs: Sequence[Run]) -> Profile:
    """The median of the traces' profiles, or else one that explains the measured times."""
    simulated = {run["repetition"]: run for run in runs if run["source"] == "simulated"}
    traced = [profile for run in simulated.values() if (profile := _details(run).profile)]
    if not traced:
        return _calibrated(runs)
    return {
        phase: Demand(*np.median([astuple(profile[phase]) for profile in traced], axis=0).tolist())
        for phase in traced[0]
    }


def _known_links(runs: Sequence[Run]) -> Iterator[tuple[Reach, list[Run]]]:
    """Measured runs that had cores enough, on links that two figures describe."""
    timed = (run for run in runs if run["source"] == "measured" and not _lacked_cores(run))
    for alike in group(timed, lambda run: (run["testbed"], run["network"])).values():
        first = alike[0]
        mbit_s = first["bandwidth_mbit_s"] or first["measured_mbit_s"]
        rtt_ms = first["measured_rtt_ms"] or first["rtt_ms"] or 0
        if first["testbed"] == "local":
            yield Reach(math.inf, 0), alike
        elif mbit_s and set(_details(first).topology or ()) <= {"bandwidth", "rtt", "name"}:
            yield Reach(mbit_s * 1e6 / 8 * _PAYLOAD_SHARE, rtt_ms / 1e3), alike


def _lacked_cores(run: Run) -> bool:
    spent, taken = (
        sum(run[f"{p}_{of}"] for p in _phases(run)) for of in ("cpu_seconds", "seconds")
    )
    return bool(run["oversubscribed"] and spent > taken * (run["cores"] or 0) / 2)


def _median(runs: Sequence[Run], column: str) -> float:
    return float(statistics.median(run[column] or 0 for run in runs))


def _calibrated(runs: Sequence[Run]) -> Profile:
    """Starts from evenly shared work, and bends each phase towards its measured seconds."""
    first, phases, rounds = runs[0], _phases(runs[0]), _median(runs, "rounds")
    parties, speed = first["parties"], first.get("cpu_speed") or 1
    cores = (first["processes"] or parties) * (first["threads"] or 1)
    early_trips = min(rounds / len(phases), 2)
    trips = [*[early_trips] * (len(phases) - 1), rounds - early_trips * (len(phases) - 1)]
    spent = [_median(runs, f"{phase}_cpu_seconds") * speed for phase in phases]

    def profile(bends: Vector) -> Profile:
        demands = {}
        for index, phase in enumerate(phases):
            cpu, link, chain, overlap = np.exp(bends[4 * index : 4 * index + 4]).tolist()
            sent = first[f"{phase}_bytes"]
            transfer, chain = sent / parties * link, trips[index] * chain
            exposed = transfer * min(0.3 * overlap, 1), min(chain, max(4, 0.3 * chain) * overlap)
            compute = spent[index] / cores * cpu
            demands[phase] = Demand(compute, transfer, chain, *exposed, sent, spent[index])
        return demands

    measured = [
        (reach, np.array([_median(alike, f"{phase}_seconds") for phase in phases]))
        for reach, alike in _known_links(runs)
    ]

    def errors(bends: Vector) -> Vector:
        bent, parts = profile(bends), [bends * _STIFFNESS]
        for reach, seconds in measured:
            predicted = [timing.seconds for timing in timings(bent, parties, reach).values()]
            parts.append(np.log((np.array(predicted) + 1e-4) / (seconds + 1e-4)))
        return np.concatenate(parts)

    unbent = np.zeros(4 * len(phases))
    fitted = least_squares(errors, unbent, method="lm", ftol=1e-2).x if measured else unbent
    return profile(fitted)
