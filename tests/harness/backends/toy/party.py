"""A party for the harness's tests. The parties pass a token round a ring, with no secrecy."""

import json
import os
import random
import signal
import socket
import struct
import subprocess
import sys
import time
from pathlib import Path

job = json.load(sys.stdin)
keys, me, parties = job["keys"], job["party"], len(job["peers"])
fault = keys.get("fault") if keys.get("culprit") == me else None
before, after = (me - 1) % parties, (me + 1) % parties


def emit(event, **fields):
    print(json.dumps({"event": event, **fields}), flush=True)


def give_up(reason, blame, symptom=None):
    emit("error", reason=reason, blame=blame, symptom=symptom)
    sys.exit(1)


def address(text):
    host, port = text.rsplit(":", 1)
    return host, int(port)


def join_ring():
    server = socket.create_server(address(job["listen"]))
    while True:
        try:
            return socket.create_connection(
                address(job["peers"][after]["address"])
            ), server.accept()[0]
        except ConnectionRefusedError:
            time.sleep(0.005)


def pass_token(outgoing, incoming):
    if keys["fault"] != "deadlock":
        # The party that waits on the culprit directly is the last to give up.
        incoming.settimeout(job["timeout_seconds"] * (1.5 if before == keys["culprit"] else 1))
    for _ in range(parties):
        try:
            outgoing.sendall(b"?" if fault == "rubbish" else b"!")
            token = incoming.recv(1)
        except TimeoutError:
            give_up(f"party {before} sent nothing in time", before, "timeout")
        except OSError:
            give_up(f"party {after} closed its connection", after, "disconnect")
        if not token:
            give_up(f"party {before} closed its connection", before, "disconnect")
        if token != b"!":
            # The victims of this party's leaving report before it does.
            outgoing.close()
            incoming.close()
            time.sleep(0.1)
            give_up("a malformed token arrived", before)


def write_triples():
    shared = random.Random(job["peers"][0]["address"])
    modulus, count = 1 << keys["bits"], keys["count"]
    a, b, c = (
        [[shared.randrange(modulus) for _ in range(parties)] for _ in range(count)] for _ in "abc"
    )
    for row in range(count):
        c[row][0] = (sum(a[row]) * sum(b[row]) - sum(c[row][1:])) % modulus
    if fault == "wrong-triple":
        c[-1][me] ^= 1
    header = str({"descr": "<u8", "fortran_order": False, "shape": (count, 1)}).ljust(117) + "\n"
    for name, rows in zip("abc", (a, b, c), strict=True):
        words = struct.pack(f"<{count}Q", *(row[me] for row in rows))
        Path(job["output"], f"{name}.npy").write_bytes(
            b"\x93NUMPY\x01\x00v\x00" + header.encode() + words
        )


def misbehave():
    def gate_is_shut():
        return not (keys["gate"] and Path(keys["gate"]).exists())

    if fault == "crash" or (fault == "flaky" and gate_is_shut()):
        os.kill(os.getpid(), signal.SIGKILL)
    elif fault == "exit":
        sys.exit("something broke")
    elif fault in ("hang", "deadlock"):
        time.sleep(60)
    elif fault == "spin":
        end = time.monotonic() + 60
        while gate_is_shut() and time.monotonic() < end:
            pass
    elif fault == "babble":
        print("\x00 not JSON", flush=True)
    elif fault == "own-error":
        give_up("cannot write: no space left", None)
    elif fault == "orphan":
        subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)", job["output"]])
    elif fault == "decline":
        emit("unsupported", reason="not today")
        sys.exit(0)


figures = {"seconds": 0.25 * (me + 1), "cpu_seconds": 0.125, "bytes": 1000}
result = {"produced": keys.get("count", 1), "phases": {"offline": figures}, "rounds": me + 1}
if job["protocol"] == "toy-echo":
    print("my inputs:", keys["inputs"], file=sys.stderr)
    seen = {"inputs": list(keys["inputs"] or []), "files": list(keys["files"] or [])}
    result["parameters"] = seen | {"circuit": keys["circuit"]}
    if job["channel"] == "tls":
        result["parameters"]["certificate"] = Path(job["peers"][me]["certificate"]).read_text()
        result["parameters"]["key_mode"] = Path(job["private_key"]).stat().st_mode & 0o777
else:
    emit("phase", phase="setup")
    if fault == "freeze":
        os.kill(os.getpid(), signal.SIGSTOP)
    ring = join_ring()
    write_triples()
    misbehave()
    emit("phase", phase="offline")
    pass_token(*ring)
    result["modulus"] = str(1 << keys["bits"])
    result["produced"] += fault == "disagree"
    if fault == "bad-result":
        figures["seconds"] = -1
if fault != "no-result":
    emit("result", **result)
