"""The faults of the campaign. Each touches only the trial's own processes, namespaces and disk."""

import os
import resource
import signal
import subprocess
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil

from weir.testbeds.machine import search_path, unshare_command


def _send(trial, sent, victims):
    """Parties come and go, so this waits for a victim as long as the workflow lives."""
    while trial.workflow.is_alive():
        with suppress(psutil.Error, IndexError):
            return trial.rng.choice(victims()).send_signal(sent)
        time.sleep(0.002)
    return None


def kill_party(trial):
    _send(trial, signal.SIGKILL, trial.parties)


def freeze_party(trial):
    _send(trial, signal.SIGSTOP, trial.parties)


def kill_helper(trial):
    """The janitor, the keeper, the delay line or a Mininet host."""
    _send(trial, signal.SIGKILL, lambda: [it for it in trial.family() if not trial.is_party(it)])


def kill_workflow(trial):
    sent = trial.rng.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
    with suppress(psutil.NoSuchProcess):
        trial.process.send_signal(sent)


def freeze_workflow(trial):
    with suppress(psutil.NoSuchProcess):
        trial.process.suspend()
        time.sleep(trial.rng.uniform(0.3, 2.5) * trial.timeout)
        trial.process.resume()


def cut_link(trial):
    """Takes down a private loopback, or either end of a Mininet host's cable."""
    while trial.workflow.is_alive():
        family = trial.family()
        trial.rng.shuffle(family)
        if any(_cut_link_of(process, trial) for process in family):
            return


def _cut_link_of(process, trial):
    """Through handles that cannot change owner, and never in this process's own namespace."""
    kinds = ["net", "user"] if "--map-root-user" in unshare_command() else ["net"]
    with suppress(FileNotFoundError, ProcessLookupError), ExitStack() as stack:
        folder = Path(f"/proc/{process.pid}")
        held = {kind: stack.enter_context((folder / "ns" / kind).open()).fileno() for kind in kinds}
        names = [line.split(":")[0].strip() for line in (folder / "net/dev").open()]
        links = [name for name in names if ("eth" in name if trial.is_emulated else name == "lo")]
        is_own = os.fstat(held["net"]).st_ino == Path("/proc/self/ns/net").stat().st_ino
        if is_own or not links or not process.is_running():
            return False
        options = [f"--{kind}=/proc/self/fd/{handle}" for kind, handle in held.items()]
        cut = ["ip", "link", "set", trial.rng.choice(links), "down"]
        command = ["nsenter", *options, "--preserve-credentials", "--", *cut]
        environment = {"PATH": search_path()}
        return not subprocess.run(command, pass_fds=held.values(), env=environment).returncode
    return False


def refuse_writes(trial):
    size = trial.rng.choice([0, 500, 1500])
    with suppress(ProcessLookupError):
        resource.prlimit(trial.workflow.pid, resource.RLIMIT_FSIZE, (size, size))


def fill_disk(trial):
    """Leaves a few pages, or none. The trial runs on a small disk of its own."""
    disk = trial.out.parent
    assert disk.is_mount()
    with (disk / "filler").open("wb", buffering=0) as filler:
        with suppress(OSError):
            while True:
                filler.write(bytes(1 << 16))
        filler.truncate(filler.tell() - 4096 * trial.rng.choice([0, 0, 1, 3, 10, 40]))
    trial.workflow.join(trial.PATIENCE)
    (disk / "filler").unlink()


def truncate_result(trial):
    trial.workflow.join(trial.PATIENCE)
    results = ("runs/*/run.json", "runs.csv", "report.html")
    file = trial.rng.choice([file for name in results for file in sorted(trial.out.glob(name))])
    os.truncate(file, trial.rng.randrange(file.stat().st_size - 1))
    trial.damaged = file


def second_workflow(trial):
    second = trial.start()
    second.join(trial.PATIENCE)
    second.kill()
    assert second.exitcode is not None, "the second workflow hung"


FAULTS = [
    kill_party,
    freeze_party,
    kill_helper,
    kill_workflow,
    freeze_workflow,
    cut_link,
    refuse_writes,
    fill_disk,
    truncate_result,
    second_workflow,
]
# These find nothing to strike once the last run is over.
ON_TESTBEDS = [kill_party, freeze_party, kill_helper, cut_link]
