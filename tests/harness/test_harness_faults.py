"""Seeded faults at random moments of a sweep. WEIR_FAULT_TRIALS=200 runs the long campaign."""

import json
import os
import subprocess
import sys
from pathlib import Path

import fault_trial
import pytest
from fault_trial import Trial
from faults import FAULTS, cut_link, fill_disk
from harness_support import secret_files

from weir.testbeds.machine import emulation_obstacle, unshare_command

PRIVATE = ["unshare", "--mount", "--map-root-user"]
# Each fault on loopback, and a cut cable between native parties.
SHORT_FORM = [*range(len(FAULTS)), len(FAULTS) + FAULTS.index(cut_link)]
SEEDS = range(int(os.environ.get("WEIR_FAULT_TRIALS", 0))) or SHORT_FORM


@pytest.fixture(autouse=True)
def own_cache():
    """The usual cache after all, which has the native backend."""


def mount_point(folder):
    (disk := folder / "disk").mkdir()
    if subprocess.run([*PRIVATE, "mount", "-t", "tmpfs", "disk", disk]).returncode:
        pytest.skip("this machine allows no private mounts")
    return disk


@pytest.mark.parametrize("seed", SEEDS, ids=lambda seed: f"{seed}-{Trial(seed, Path())}")
def test_a_fault_loses_nothing_and_a_rerun_completes_the_sweep(tmp_path, seed):
    trial = Trial(seed, tmp_path)
    if trial.is_emulated and (obstacle := emulation_obstacle()):
        pytest.skip(obstacle)
    if trial.fault is cut_link and not unshare_command():
        pytest.skip("this machine gives a testbed no link of its own")
    if trial.fault is not fill_disk:
        trial.run()
        return
    mount_point(tmp_path)
    command = [*PRIVATE, sys.executable, fault_trial.__file__, str(seed), tmp_path]
    subprocess.run(command, env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}, check=True)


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
    disk = mount_point(tmp_path)
    Trial(0, tmp_path).write_scenario(timeout=30)
    arguments = [disk, str((256 - free_kib) << 10), sys.executable, SWEEP]
    done = subprocess.run(
        [*PRIVATE, "sh", "-ec", ON_A_FULL_DISK, "sh", *arguments],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert not secret_files(tmp_path / "when-full")
    before, after = (finished_runs(tmp_path / name) for name in ("when-full", "at-last"))
    assert len(before) < len(after) == 3
    assert all(record in after for record in before)


def finished_runs(out):
    records = (json.loads(file.read_text()) for file in out.glob("runs/*/run.json"))
    return [record for record in records if record["status"] == "ok"]
