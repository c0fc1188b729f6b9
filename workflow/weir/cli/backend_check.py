"""`weir check --backend`: tells a backend's author what is missing."""

import tempfile
from pathlib import Path

import yaml

from weir.builds import Build
from weir.errors import suggest
from weir.planning.plan import make_plan
from weir.registry.backends import Backend, load_backend, matching
from weir.registry.manifest import Protocol
from weir.results.store import Record
from weir.sweep import Sweep
from weir.verifier import output_kinds

TRIAL_COUNT = 1000
_OPTIONAL_FIGURES = ("rounds", "peak_rss_bytes", "security_bits")


def check_backend(folder: Path) -> int:
    """Reads the file, builds, and runs each protocol once on `local`. Returns the exit status."""
    backend = load_backend(folder.resolve())
    problems = _declaration_problems(backend)
    for problem in problems:
        print(f"problem: {problem}")
    if problems:
        return 1
    print(f"backend.yaml is valid; trying {', '.join(backend.protocols)}", flush=True)
    with tempfile.TemporaryDirectory(prefix="weir-check-") as scratch:
        scenario = Path(scratch, "trial.yaml")
        scenario.write_text(yaml.safe_dump(_trial(backend)))
        sweep = Sweep(make_plan(scenario), Path(scratch, "results"))
        records = sweep.run_directly()
        for record in records:
            _print_findings(record, sweep.store.run_folder(record["run_id"]) / "log.txt")
    return int(any(record["status"] == "failed" for record in records))


def _declaration_problems(backend: Backend) -> list[str]:
    manifest = backend.manifest
    problems = [] if backend.protocols else ["'protocols' declares no protocol"]
    problems += backend.lacks(Build.of(backend).is_finished())
    problems += [
        f"'{pattern}' matches no file"
        for pattern in (*manifest.include, *manifest.build.sources)
        if not matching(backend.folder, pattern)
    ]
    for name, protocol in backend.protocols.items():
        outputs = {protocol.output, *(case.output for case in protocol.cases if case.output)}
        problems += [
            f"{name}: no verifier checks the output '{output}'; {suggest(output, output_kinds())}"
            for output in sorted(outputs.difference(output_kinds()))
        ]
    return problems


def _trial(backend: Backend) -> dict[str, object]:
    return {
        "testbed": "local",
        "repetitions": 1,
        "timeout": "20 s",
        "backend_paths": [str(backend.folder)],
        "experiments": [
            {"protocol": name, "backend": backend.name} | _small_count(protocol)
            for name, protocol in backend.protocols.items()
        ],
    }


def _small_count(protocol: Protocol) -> dict[str, int]:
    key = protocol.keys.get("count")
    if not key or key.choices or not isinstance(key.default, int):
        return {}
    return {"count": max(min(key.default, TRIAL_COUNT), key.min or 1)}


def _print_findings(record: Record, log: Path) -> None:
    name = record["protocol"]
    if record["status"] != "ok":
        print(f"{name}: {record['status']}: {record['reason']}")
        if log.exists():
            print(log.read_text(encoding="utf-8"), end="")
        return
    print(f"{name}: ok, {'not verified' if record['verified'] is False else 'verified'}")
    absent = [figure for figure in _OPTIONAL_FIGURES if record[figure] is None] + [
        f"{phase}_{figure}"
        for phase in record["per_party"][0]["phases"]
        for figure in ("bytes", "cpu_seconds")
        if record[f"{phase}_{figure}"] is None
    ]
    if absent:
        print(f"{name}: its rows will have no {', '.join(absent)}")
