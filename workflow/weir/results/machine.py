"""The machine and the commit that a run is recorded with."""

import os
import platform
import subprocess
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from weir.files import digest
from weir.paths import ROOT

_VECTOR_FLAGS = ("aes", "avx2", "avx512f", "avx512ifma", "vaes", "vpclmulqdq", "asimd", "sve")


def cores() -> int:
    return len(os.sched_getaffinity(0))


@cache
def memory_bytes() -> int:
    """Physical memory, or a container's limit if that is less."""
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    with suppress(OSError, ValueError):
        return min(memory, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return memory


@cache
def describe_machine() -> dict[str, Any]:
    lines = (line.partition(":") for line in Path("/proc/cpuinfo").read_text().splitlines())
    cpu = {name.strip(): value.strip() for name, _, value in lines}
    flags = cpu.get("flags", cpu.get("Features", "")).split()
    hardware = {
        # A cluster's nodes of one kind count as one machine, so that their runs are compared.
        "hostname": os.environ.get("SLURM_CLUSTER_NAME") or platform.node(),
        "cpu": cpu.get("model name", platform.machine()),
        "cores": cores(),
    }
    return {
        "id": digest(hardware)[:8],
        **hardware,
        "node": os.environ.get("SLURMD_NODENAME") or platform.node(),
        "memory_bytes": memory_bytes(),
        "kernel": platform.release(),
        "simd": " ".join(flag for flag in _VECTOR_FLAGS if flag in flags),
    }


@cache
def commit() -> str | None:
    """Ends in `-dirty` if tracked files have changed. None outside a checkout."""
    if (ROOT / ".git").exists():
        command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
        with suppress(OSError, subprocess.CalledProcessError):
            return subprocess.check_output(command, cwd=ROOT, text=True).strip()
    return None
