"""Seeded faults at random moments of a sweep. WEIR_FAULT_TRIALS=200 runs the long campaign."""

import json
import multiprocessing
import os
import random
import resource
import signal
import time
from contextlib import suppress

import psutil
import pytest
import yaml
from harness_support import TOY, eventually, processes_in, secret_files, triples

from weir.errors import WeirError
from weir.planning.plan import make_plan
from weir.sweep import Sweep


def signal_party(sent):
    def inject(workflow, out, rng):
        with suppress(psutil.Error, IndexError):
            children = psutil.Process(workflow.pid).children()
            rng.choice([child for child in children if str(out) in child.cwd()]).send_signal(sent)

    return inject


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
    damaged = FAULTS[seed % len(FAULTS)](workflow, out, rng)
    workflow.join(30)
    hung = workflow.is_alive()
    workflow.kill()
    assert not hung
    eventually(lambda: not processes_in(out) and not secret_files(out))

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
