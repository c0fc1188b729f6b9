"""Prints what a host is, and what it lacks of all that Weir's agent and backends use."""

import ctypes.util
import importlib.util
import json
import os
import platform
import shutil
import sys

MODULES = ["cryptography", "gmpy2", "numpy", "platformdirs", "psutil"]
PROGRAMS = ["ip", "sysctl", "tc"]
LIBRARIES = ["gmp", "stdc++"]

path = os.pathsep.join([*os.get_exec_path(), "/usr/sbin", "/sbin"])
lacks = [name for name in MODULES if not importlib.util.find_spec(name)]
lacks += [name for name in PROGRAMS if not shutil.which(name, path=path)]
lacks += [f"lib{name}" for name in LIBRARIES if not ctypes.util.find_library(name)]
survey = {
    "architecture": platform.machine(),
    "python": platform.python_version(),
    "root": os.geteuid() == 0,
    "apt": bool(shutil.which("apt-get")),
    "lacks": lacks,
}
json.dump(survey, sys.stdout)
