"""Times the harness itself: `python tests/benchmark/harness_benchmark.py [PART ...]`.

The parts are verifier, large, export, commands, planning, runs and room; the default is all.
Each time comes from a fresh process. The verifier's exclude the start of that process.
"""

import io
import json
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import redirect_stderr
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = [str(ROOT / "workflow"), str(ROOT / "analysis")]
sys.path[:0] = PACKAGES

import made_up_shares as shares  # noqa: E402

from weir.planning.capacity import disk_per_party, memory_per_party  # noqa: E402
from weir.planning.plan import make_plan  # noqa: E402
from weir.results.store import Store  # noqa: E402
from weir.sweep import Sweep  # noqa: E402

MILLION = 10**6
PRIMES = {64: 2**64 - 2**32 + 1, 128: 2**128 - 9 * 2**32 + 1}
WEIR = [sys.executable, "-m", "weir"]
# Counts of a few batches each, past which memory does not grow.
ROOM = [
    {"protocol": "triple-rlwe", "parties": [2, 16], "count": 2**16},
    {"protocol": "triple-ot", "parties": [2, 16], "count": 2**14},
    {"protocol": ["triple-paillier", "triple-dgk"], "parties": [2, 4], "count": 128},
    {
        "protocol": ["ole-sk", "ole-pk", "ole-ahe"],
        "security": ["passive", "active"],
        "count": 2**22,
    },
    {"protocol": "spdz2k", "parties": [2, 16], "count": 2**11},
    {"protocol": "spdz", "security": "covert", "covert": 2, "parties": [2, 8], "count": 2**15},
    {"protocol": "spdz", "parties": [2, 4], "count": 2**15},
    {"protocol": "multipars", "parties": [2, 3], "count": 2**19},
    {"protocol": "online", "preprocessing": "triple-rlwe", "count": 2**21, "width": 2**12},
    {"protocol": "bmr", "parties": [2, 16], "circuit": "and:20000"},
    {"protocol": ["bmr-ddh", "bmr-rlwe"], "offline": "dealer", "circuit": "and:10000"},
]
VERIFY = """
import pickle, sys, time
import weir.verifier.kinds.authenticated_tuples
from weir.verifier import verify
output = pickle.load(sys.stdin.buffer)
wall, cpu = time.perf_counter(), time.process_time()
assert verify(*output).passed
peak = int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
print(time.perf_counter() - wall, time.process_time() - cpu, peak / 1024)
"""


def show(what, seconds, cpu_seconds, mebibytes=None):
    memory = f"{mebibytes:6.0f} MiB" if mebibytes else ""
    print(f"{what:62}{seconds:7.2f} s{cpu_seconds:7.2f} s of CPU{memory}", flush=True)


def time_verifier(what, make, *arguments):
    with tempfile.TemporaryDirectory() as folder:
        output = pickle.dumps(make(Path(folder), *arguments))
        printed = subprocess.check_output([sys.executable, "-c", VERIFY], input=output)
    show(f"verify {what}", *map(float, printed.split()))


def time_command(what, *command, share=1):
    started, before = time.perf_counter(), os.times()
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
    assert done.returncode == 0, done.stderr
    cpu_seconds = sum(os.times()[2:4]) - sum(before[2:4])
    show(what, (time.perf_counter() - started) / share, cpu_seconds / share)


def write_scenario(folder, experiment, **settings):
    file = folder / "scenario.yaml"
    file.write_text(yaml.safe_dump(settings | {"experiments": [experiment]}))
    return file


def verifier(_):
    time_verifier("1M triples, 64 bits", shares.triples, MILLION, 2)
    time_verifier("1M authenticated, 64 + 64 bits", shares.authenticated, MILLION, 2, 2**64, 64)
    for bits, prime in PRIMES.items():
        time_verifier(
            f"1M authenticated, {bits}-bit prime", shares.authenticated, MILLION, 2, prime
        )
        time_verifier(f"1M OLEs, {bits}-bit prime", shares.ole, MILLION, prime)
    time_verifier("the circuit and:1000000", shares.and_gates, MILLION)
    time_verifier("a Bristol file of 1M gates", shares.bristol, MILLION)


def large(_):
    time_verifier("10M triples, 64 bits", shares.triples, 10 * MILLION, 2)
    time_verifier("1M triples, 16 parties", shares.triples, MILLION, 16)
    time_verifier(
        "10M authenticated, 64 + 64 bits", shares.authenticated, 10 * MILLION, 2, 2**64, 64
    )
    time_verifier("1M authenticated, 16 parties", shares.authenticated, MILLION, 16, 2**64, 64)


def export(folder):
    for what, make, arguments in [
        ("triples, 64 bits", shares.triples, ()),
        ("authenticated, 128-bit prime", shares.authenticated, (PRIMES[128],)),
    ]:
        run = Path(tempfile.mkdtemp(dir=folder))
        shares.record(run, *make(run, MILLION, 2, *arguments))
        time_command(f"export 1M {what}", *WEIR, "export", run, "--to", "mp-spdz", run / "there")


def commands(_):
    for command in ("--help", "check", "list", "doctor"):
        time_command(f"./weir {command}", ROOT / "weir", command)


def planning(folder):
    experiment = {"protocol": "triple-ot", "bits": [*range(15, 65)], "count": [*range(1, 101)]}
    scenario = write_scenario(folder, experiment, testbed="local", repetitions=1)
    snakemake = [sys.executable, "-m", "snakemake", "--config", f"scenario={scenario}"]
    snakemake.append(f"out={folder / 'out'}")
    time_command("5,000 cells: check", *WEIR, "check", scenario)
    time_command("5,000 cells: snakemake --dry-run", *snakemake, "--dry-run")
    finish_by_copying(make_plan(scenario), folder / "out")
    run = [*WEIR, "run", scenario, "--out", folder / "out"]
    time_command("5,000 recorded runs: run, to the table and the report", *run)
    time_command("5,000 recorded runs: run, with nothing to do", *run)
    time_command("5,000 recorded runs: snakemake, with nothing to do", *snakemake)


def finish_by_copying(plan, out):
    """One real run stands for all."""
    sweep = Sweep(plan, out)
    for name in sweep.builds:
        sweep.build(name)
    sweep.measure(plan.runs[:1])
    real = sweep.store.read(plan.runs[0].id)
    for run in plan.runs[1:]:
        record = real | run.cell.public | {"run_id": run.id, "keys": run.cell.public}
        (place := Store(out).run_folder(run.id)).mkdir()
        (place / "run.json").write_text(json.dumps(record))


def runs(folder):
    """A whole call, spread over runs that do next to nothing."""
    for testbed in ("local", "emulated"):
        experiment = {"protocol": "triple-ot", "count": 1}
        scenario = write_scenario(folder, experiment, testbed=testbed, repetitions=40)
        command = [*WEIR, "run", scenario, "--out", folder / testbed]
        time_command(
            f"run 40 times on {testbed}, parties and report included: each", *command, share=40
        )


def room(folder):
    """What the protocols declare that a party needs, against what the largest one took."""
    for cell in ROOM:
        scenario = write_scenario(folder, cell, testbed="local", repetitions=1, timeout="10 min")
        sweep = Sweep(make_plan(scenario), Path(tempfile.mkdtemp(dir=folder)), keep_shares=True)
        with redirect_stderr(io.StringIO()):
            records = sweep.run_directly()
        for run, record in zip(sweep.plan.runs, records, strict=True):
            assert record["status"] == "ok", record["reason"]
            files = sweep.store.run_folder(run.id).glob("party-0/*")
            memory = record["peak_rss_bytes"], memory_per_party(run.cell)
            disk = sum(file.stat().st_size for file in files), disk_per_party(run.cell)
            took = (
                f"{size / 2**20:7.1f} of {most / 2**20:7.1f} MiB" for size, most in (memory, disk)
            )
            what = f"{run.cell.protocol}, {run.cell.processes} parties"
            print(f"{what:30}memory {next(took)}, disk {next(took)}", flush=True)
        shutil.rmtree(sweep.store.folder)


if __name__ == "__main__":
    os.environ["PYTHONPATH"] = os.pathsep.join(PACKAGES)
    parts = {
        part.__name__: part for part in (verifier, large, export, commands, planning, runs, room)
    }
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch))
