"""The tables about the runs themselves: what went wrong, and what they ran on."""

from collections.abc import Mapping, Sequence

from weir.analysis import wording
from weir.analysis.cells import Cell, group, varying
from weir.analysis.measures import Run
from weir.analysis.tables import Entry, Table, Tags


def describe(cell: Cell, keys: Sequence[str]) -> str:
    """Protocol and backend, then the given keys."""
    return wording.phrases({key: cell.keys.get(key) for key in ("protocol", "backend", *keys)})


def telling_keys(cells: Sequence[Cell]) -> list[str]:
    """The keys that it takes to tell these cells apart."""
    keys = dict.fromkeys(key for cell in cells for key in cell.keys)
    return varying(cells, (key for key in keys if key not in ("build", "level")))


def problems(cells: Sequence[Cell]) -> Table:
    table = Table("problems", "Failed and unsupported runs", "These have no figures in any chart.")
    keys = telling_keys(cells)
    for status in ("failed", "unsupported"):
        for cell in cells:
            runs = (run for run in cell.attempts if run["status"] == status)
            for reason, alike in group(runs, lambda run: run["reason"]).items():
                row: dict[str, Entry] = {
                    "Status": Tags([status]),
                    "Configuration": describe(cell, keys),
                    "Runs": len(alike),
                    "Reason": reason,
                    "First run": alike[0]["run_id"],
                }
                table.add([cell], row)
    return table


def _distinct(table: Table, runs: Sequence[Run], columns: Mapping[str, str]) -> Table:
    """A row for each combination of the columns, if any but the first two has a value."""
    for values, alike in group(runs, lambda run: tuple(run[c] for c in columns.values())).items():
        if any(value is not None for value in values[2:]):
            table.add([], dict(zip(columns, values, strict=True)) | {"Runs": len(alike)})
    return table


def machines(runs: Sequence[Run]) -> Table:
    table = Table("machines", "Machines")
    for machine, alike in group(runs, lambda run: run["machine"]).items():
        first = next((run for run in alike if run["cpu"]), alike[0])
        days = sorted({run["started"][:10] for run in alike if run["started"]})
        row: dict[str, Entry] = {
            "Machine": machine,
            "Processor": first["cpu"],
            "Cores": first["cores"],
            "Vectors": first["simd"],
            "Memory": first["memory_bytes"] and wording.size(first["memory_bytes"]),
            "Kernel": first["kernel"],
            "Dates": " to ".join(dict.fromkeys(days[:1] + days[-1:])),
            "Runs": len(alike),
        }
        table.add([], row)
    return table


def software(runs: Sequence[Run]) -> Table:
    names = ("Machine", "Backend", "Commit", "Build", "Libraries")
    finished = [run for run in runs if run["status"] == "ok"] or runs
    return _distinct(Table("software", "Software"), finished, {n: n.lower() for n in names})


def parameters(runs: Sequence[Run]) -> Table:
    names = ("Protocol", "Backend", "Preset", "Parties", "Bits", "Parameters")
    levels = {"Security bits": "security_bits", "Statistical bits": "statistical_bits"}
    finished = [
        {**run, **{level: f"{run[level]:g}" for level in levels.values() if run[level] is not None}}
        for run in runs
        if run["status"] == "ok"
    ]
    table = Table("parameters", "Parameters and their security", folded=True)
    return _distinct(table, finished, {name: name.lower() for name in names} | levels)


def link_checks(runs: Sequence[Run]) -> Table:
    table = Table("links", "Link checks", "Each network is measured before any run on it.")
    checked = (run for run in runs if run["measured_mbit_s"] or run["measured_rtt_ms"])
    for alike in group(checked, lambda r: (r["machine"], r["network"], r["parties"])).values():
        first = alike[0]
        rates = [run["measured_mbit_s"] for run in alike if run["measured_mbit_s"]]
        trips = [run["measured_rtt_ms"] / 1000 for run in alike if run["measured_rtt_ms"]]
        asked_rate, asked_trip = first["bandwidth_mbit_s"], first["rtt_ms"]
        row: dict[str, Entry] = {
            "Machine": first["machine"],
            "Network": first["network"],
            "Parties": first["parties"],
            "Asked bandwidth": asked_rate and wording.bandwidth(asked_rate),
            "Measured bandwidth": f"{wording.span(rates, wording.number)} Mbit/s"
            if rates
            else None,
            "Asked round trip": None if asked_trip is None else wording.duration(asked_trip / 1000),
            "Measured round trip": wording.span(trips, wording.duration) if trips else None,
            "Settings": first["link_settings"],
        }
        table.add([], row)
    return table


def tally(cells: Sequence[Cell]) -> dict[str, int]:
    """How many runs ended in each way, and how many carry each mark."""
    statuses = group((run for cell in cells for run in cell.attempts), lambda run: run["status"])
    counts = {"verified": sum(run["verified"] == "true" for run in statuses.get("ok", []))}
    counts |= {status: len(statuses.get(status, [])) for status in ("failed", "unsupported")}
    for cell in cells:
        for mark in (*cell.caveats, *(["oversubscribed"] if cell.oversubscribed else [])):
            counts[mark] = counts.get(mark, 0) + len(cell.runs)
    return {word: count for word, count in counts.items() if count}
