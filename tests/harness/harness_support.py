"""What the harness's tests share."""

import os
from pathlib import Path

import psutil

TOY = Path(__file__).parent / "backends" / "toy"


def triples(**keys):
    return {"protocol": "toy-triples"} | keys


def echo(**keys):
    return {"protocol": "toy-echo"} | keys


def processes_in(folder):
    """Parties, and whatever they start, work in the result folder."""
    found = psutil.process_iter(["cwd", "status"])
    return [process for process in found if str(folder) in (process.info["cwd"] or "")]


def secret_files(folder):
    # Unlike rglob, os.walk bears with folders that vanish meanwhile.
    return [
        Path(place, name)
        for place, _, names in os.walk(folder)
        for name in names
        if name.endswith((".npy", ".key"))
    ]
