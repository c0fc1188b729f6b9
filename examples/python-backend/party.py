"""One party of a dealer protocol: party 0 makes the triples, and sends the others their shares."""

import json
import os
import socket
import ssl
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np

job = json.load(sys.stdin)
me, peers, count, bits = job["party"], job["peers"], job["keys"]["count"], job["keys"]["bits"]
shape, size = (3, count, 1), 3 * count * 8
socket.setdefaulttimeout(job["timeout_seconds"])


def emit(event: str, **fields: Any) -> None:
    print(json.dumps({"event": event, **fields}), flush=True)


def connect(peer: int) -> ssl.SSLSocket:
    """The dealer calls each party. Either side trusts the other's certificate and no other."""
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER if me else ssl.PROTOCOL_TLS_CLIENT)
    tls.minimum_version, tls.check_hostname = ssl.TLSVersion.TLSv1_3, False
    tls.verify_mode = ssl.CERT_REQUIRED
    tls.load_cert_chain(peers[me]["certificate"], job["private_key"])
    tls.load_verify_locations(peers[peer]["certificate"])
    host, port = (job["listen"] if me else peers[peer]["address"]).rsplit(":", 1)
    if me:
        return tls.wrap_socket(socket.create_server((host, int(port))).accept()[0], True)
    for _ in range(int(job["timeout_seconds"] * 100)):
        try:
            return tls.wrap_socket(socket.create_connection((host, int(port))))
        except ConnectionRefusedError:
            time.sleep(0.01)
    emit("error", reason=f"party {peer} does not listen", blame=peer, symptom="timeout")
    sys.exit(1)


def words(data: bytes) -> np.ndarray:
    return np.frombuffer(data, "<u8").reshape(shape) & np.uint64(2**bits - 1)


links = [connect(peer) for peer in ([0] if me else range(1, len(peers)))]
for link in links:  # a barrier: the clock starts when the dealer has reached everyone
    link.recv(1) if me else link.sendall(b"!")
emit("phase", phase="offline")
start, cpu_start = time.perf_counter(), time.process_time()
if me:
    shares = words(links[0].makefile("rb").read(size))
else:
    shares = words(os.urandom(size))
    shares[2] = shares[0] * shares[1]
    for link in links:
        theirs = words(os.urandom(size))
        link.sendall(theirs.tobytes())
        shares = words((shares - theirs).tobytes())
for name, column in zip("abc", shares, strict=True):
    np.save(Path(job["output"], f"{name}.npy"), column)
offline = {
    "seconds": time.perf_counter() - start,
    "cpu_seconds": time.process_time() - cpu_start,
    "bytes": 0 if me else size * len(links),
}
for link in links:  # closing early would drop what is still on its way
    link.sendall(b"!") if me else link.recv(1)
emit("result", produced=count, modulus=str(2**bits), phases={"offline": offline}, rounds=1)
