"""Seeded faults at random moments of a sweep. WEIR_FAULT_TRIALS=200 runs the long campaign."""

import csv
import json
import multiprocessing
import os
import random
import resource
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import pytest
import yaml
from harness_support import TOY, eventually, processes_in, secret_files, triples

from weir.errors import WeirError
from weir.planning.plan import make_plan
from weir.sweep import Sweep
from weir.testbeds.machine import search_path, unshare_command


def family_of(workflow):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(workflow.pid).children(recursive=True)
    return []


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def signal_party(sent):
    def inject(workflow, out, rng):
        with suppress(psutil.Error, IndexError):
            children = psutil.Process(workflow.pid).children()
            rng.choice([child for child in children if str(out) in child.cwd()]).send_signal(sent)

    return inject


def cut_link(workflow, out, rng):
    """Takes down the testbed's private loopback, through handles that cannot change owner."""
    if not unshare_command():
        pytest.skip("this machine gives a testbed no link of its own")
    kinds = ["net", "user"] if "--map-root-user" in unshare_command() else ["net"]
    for process in family_of(workflow):
        with suppress(FileNotFoundError, ProcessLookupError), ExitStack() as stack:
            spaces = {kind: Path(f"/proc/{process.pid}/ns/{kind}") for kind in kinds}
            held = {kind: stack.enter_context(spaces[kind].open("rb")).fileno() for kind in kinds}
            if os.fstat(held["net"]).st_ino != Path("/proc/self/ns/net").stat().st_ino:
                options = [f"--{kind}=/proc/self/fd/{handle}" for kind, handle in held.items()]
                cut = ["--preserve-credentials", "--", "ip", "link", "set", "lo", "down"]
                environment = {"PATH": search_path()}
                subprocess.run(
                    ["nsenter", *options, *cut], pass_fds=held.values(), env=environment, check=True
                )
                return


def kill_workflow(workflow, out, rng):
    workflow.kill()


def freeze_workflow(workflow, out, rng):
    with suppress(psutil.NoSuchProcess):
        psutil.Process(workflow.pid).suspend()
        time.sleep(rng.uniform(0.1, 0.8))
        psutil.Process(workflow.pid).resume()


def refuse_writes(workflow, out, rng):
    size = rng.choice([0, 500, 1500])
    with suppress(ProcessLookupError):
        resource.prlimit(workflow.pid, resource.RLIMIT_FSIZE, (size, size))


def truncate_result(workflow, out, rng):
    workflow.join()
    file = rng.choice([*sorted(out.glob("runs/*/run.json")), out / "runs.csv"])
    os.truncate(file, rng.randrange(file.stat().st_size - 1))
    return file


def second_workflow(workflow, out, rng):
    start(out.with_name("s.yaml"), out).join()


FAULTS = [
    signal_party(signal.SIGKILL),
    signal_party(signal.SIGSTOP),
    kill_workflow,
    freeze_workflow,
    refuse_writes,
    truncate_result,
    second_workflow,
    cut_link,
]


def start(scenario, out):
    def work():
        with suppress(WeirError, OSError):
            sweep = Sweep(make_plan(scenario), out)
            sweep.begin()
            sweep.run_directly()

    workflow = multiprocessing.get_context("fork").Process(target=work)
    workflow.start()
    return workflow


def write_scenario(file, timeout):
    settings = {"testbed": "local", "repetitions": 3, "timeout": timeout}
    file.write_text(
        yaml.safe_dump(settings | {"backend_paths": [str(TOY)], "experiments": [triples()]})
    )


@pytest.mark.parametrize("seed", range(int(os.environ.get("WEIR_FAULT_TRIALS", len(FAULTS)))))
def test_a_fault_loses_nothing_and_a_rerun_completes_the_sweep(tmp_path, seed):
    rng = random.Random(seed)
    scenario, out = tmp_path / "s.yaml", tmp_path / "out"
    write_scenario(scenario, timeout="0.3 s")
    workflow = start(scenario, out)
    eventually(lambda: processes_in(out) or not workflow.is_alive())
    time.sleep(rng.uniform(0, 0.15))
    # A namespace lasts as long as one of these does.
    family = family_of(workflow)
    try:
        damaged = FAULTS[seed % len(FAULTS)](workflow, out, rng)
        workflow.join(30)
        assert not workflow.is_alive()
    finally:
        workflow.kill()
    eventually(lambda: not any(map(is_alive, family)))
    eventually(lambda: not processes_in(out) and not secret_files(out))

    if (table := out / "runs.csv").exists() and table != damaged:
        header, *rows = csv.reader(table.read_text().splitlines())
        assert [len(row) for row in rows] == [len(header)] * 3

    records = [
        json.loads(file.read_text()) for file in out.glob("runs/*/run.json") if file != damaged
    ]
    finished = [record for record in records if record["status"] == "ok"]
    assert all(record["verified"] is True for record in finished)
    assert all(record["offline_seconds"] is None for record in records if record not in finished)

    write_scenario(scenario, timeout="30 s")
    sweep = Sweep(make_plan(scenario), out)
    completed = sweep.run_directly()
    assert [row["status"] for row in sweep.store.rows()] == ["ok"] * 3
    assert all(record in completed for record in finished)


ON_A_FULL_DISK = """
mount -t tmpfs -o size=256k disk "$1"
head -c "$2" /dev/zero > "$1/filler"
sweep() { "$3" -c "$4" "$1/../s.yaml" "$1/out"; }
sweep "$@" || true
cp -r "$1/out" "$1/../when-full"
rm "$1/filler"
sweep "$@"
cp -r "$1/out" "$1/../at-last"
"""
SWEEP = """
import sys, pathlib, weir.errors, weir.planning.plan, weir.sweep
scenario, out = map(pathlib.Path, sys.argv[1:])
with weir.errors.exiting_on_error():
    sweep = weir.sweep.Sweep(weir.planning.plan.make_plan(scenario), out)
    sweep.begin()
    sweep.run_directly()
"""


@pytest.mark.parametrize("free_kib", [12, 44])
def test_a_disk_that_really_fills_loses_nothing(tmp_path, free_kib):
    private = ["unshare", "--mount", "--map-root-user"]
    (disk := tmp_path / "disk").mkdir()
    if subprocess.run([*private, "mount", "-t", "tmpfs", "disk", disk]).returncode:
        pytest.skip("this machine allows no private mounts")
    write_scenario(tmp_path / "s.yaml", timeout="30 s")
    arguments = [disk, str((256 - free_kib) << 10), sys.executable, SWEEP]
    done = subprocess.run(
        [*private, "sh", "-ec", ON_A_FULL_DISK, "sh", *arguments], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert not secret_files(tmp_path / "when-full")
    before, after = (finished_runs(tmp_path / name) for name in ("when-full", "at-last"))
    assert len(before) < len(after) == 3
    assert all(record in after for record in before)


def finished_runs(out):
    records = (json.loads(file.read_text()) for file in out.glob("runs/*/run.json"))
    return [record for record in records if record["status"] == "ok"]
