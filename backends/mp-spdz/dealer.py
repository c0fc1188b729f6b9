"""Preprocessing files for timing MP-SPDZ's online phase. They keep nothing secret.

Every party derives all shares from one public seed, and a file repeats one block of tuples.
"""

import random
import struct
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from weir_adapter import Job

# Those of Weir's `spdz`, so that both programs compute in one field.
PRIMES = {64: 2**64 - 2**32 + 1, 128: 2**128 - 9 * 2**32 + 1}
BLOCK = 4096


@dataclass(frozen=True)
class Shares:
    """One of MP-SPDZ's types of share."""

    machine: str
    options: list[object]
    folder: str
    tag: str
    signature: bytes
    modulus: int
    share_modulus: int
    key_file: str | None = None
    key_modulus: int = 1
    radix: int = 1  # of the Montgomery form, in which MP-SPDZ is fastest


def shares_of(job: Job) -> Shares:
    bits = job.keys["bits"]
    match job.keys["preprocessing"]:
        case "triple-ot":
            signature = b"Z2^64" + struct.pack("<I", 64)
            return Shares("semi2k", [], "DR-64", "DR", signature, 2**64, 2**64)
        case "spdz2k":
            signature = b"SPDZ2^(64+64)" + struct.pack("<I", 128)
            names = ("spdz2k", ["--spdz2k-security", 64], "Z64,64-64", "Z64,64")
            return Shares(*names, signature, 2**64, 2**128, "R", 2**64)
    prime = PRIMES[bits]
    digits = prime.to_bytes(bits // 8, "big")
    signature = b"SPDZ gfp" + struct.pack("<BI", 0, len(digits)) + digits + struct.pack("<I", 1)
    return Shares(
        "mascot", ["-lgp", bits], f"p-{bits}", "p", signature, prime, prime, "p", prime, 2**bits
    )


def deal(job: Job, shares: Shares, data: Path, triples: int) -> None:
    """Writes this party's key, `triples` or more triples, and a block of each party's masks."""
    parties, modulus, draw = len(job.addresses), shares.share_modulus, random.Random(0).randrange
    folder = data / f"{parties}-{shares.folder}"
    for needed in (folder, data / f"{parties}-D2-128"):
        needed.mkdir()
    keys = [draw(shares.key_modulus) for _ in range(parties)]

    def element(value: int) -> bytes:
        return (value * shares.radix % modulus).to_bytes((modulus - 1).bit_length() // 8, "little")

    def share(value: int) -> bytes:
        return b"".join(map(own_part, [value, value * sum(keys)] if shares.key_file else [value]))

    def own_part(value: int) -> bytes:
        parts = [draw(modulus) for _ in range(parties - 1)]
        return element([*parts, value - sum(parts)][job.party])

    def write(name: str, row: Callable[[int, int], bytes], rows: int) -> None:
        header = shares.signature + (element(keys[job.party]) if shares.key_file else b"")
        block = b"".join(row(draw(modulus), draw(modulus)) for _ in range(BLOCK))
        with (folder / name).open("wb") as file:
            file.write(struct.pack("<Q", len(header)) + header)
            file.writelines([block] * -(-rows // BLOCK))

    def mask_of(owner: int) -> Callable[[int, int], bytes]:
        return lambda mask, _: share(mask) + (element(mask) if owner == job.party else b"")

    own = f"{shares.tag}-P{job.party}"
    write(f"Triples-{own}", lambda a, b: share(a) + share(b) + share(a * b), triples + BLOCK)
    if shares.key_file:
        key_file = folder / f"Player-MAC-Keys-{shares.key_file}-P{job.party}"
        key_file.write_text(f"{parties} {keys[job.party]}\n")
        for owner in range(parties):
            write(f"Inputs-{own}-{owner}", mask_of(owner), BLOCK)
    if shares.radix > 1:
        (folder / "Params-Data").write_text(f"{modulus}\n1\n")
