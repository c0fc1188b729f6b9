"""Preprocessing files for timing MP-SPDZ's online phase. They keep nothing secret.

Every party derives all shares from one public seed, and a file repeats one block of tuples.
"""

import random
from collections.abc import Callable
from pathlib import Path

from weir_adapter import Job

from weir import mp_spdz_files
from weir.mp_spdz_files import Layout

# Those of Weir's `spdz`, so that both programs compute in one field.
PRIMES = {64: 2**64 - 2**32 + 1, 128: 2**128 - 9 * 2**32 + 1}
BLOCK = 4096


def layout_of(job: Job) -> Layout:
    parties, bits = len(job.addresses), job.keys["bits"]
    match job.keys["preprocessing"]:
        case "triple-ot":
            return mp_spdz_files.semi2k(parties, bits)
        case "spdz2k":
            return mp_spdz_files.spdz2k(parties, bits, mac_bits=64)
    # The form in which MP-SPDZ is fastest.
    return mp_spdz_files.prime_field(parties, PRIMES[bits], montgomery=True)


def deal(job: Job, layout: Layout, data: Path, triples: int) -> None:
    """Writes this party's key, `triples` or more triples, and a block of each party's masks."""
    parties, modulus, draw = layout.parties, layout.share_modulus, random.Random(0).randrange
    folder = data / layout.folder
    for needed in (layout.folder, *layout.empty_folders):
        (data / needed).mkdir()
    keys = [draw(layout.key_limit) for _ in range(parties)]

    def share(value: int) -> bytes:
        return b"".join(map(own_part, [value, value * sum(keys)] if layout.key_tag else [value]))

    def own_part(value: int) -> bytes:
        parts = [draw(modulus) for _ in range(parties - 1)]
        return layout.element([*parts, value - sum(parts)][job.party])

    def write(name: str, row: Callable[[int, int], bytes], rows: int) -> None:
        block = b"".join(row(draw(modulus), draw(modulus)) for _ in range(BLOCK))
        with (folder / name).open("wb") as file:
            file.write(layout.header(keys[job.party]))
            file.writelines([block] * -(-rows // BLOCK))

    def triple(a: int, b: int) -> bytes:
        return share(a) + share(b) + share(a * b)

    def mask_of(owner: int) -> Callable[[int, int], bytes]:
        return lambda mask, _: share(mask) + (layout.element(mask) if owner == job.party else b"")

    write(layout.tuples_file("triples", job.party), triple, triples + BLOCK)
    if layout.key_tag:
        name, content = layout.key_file(job.party, keys[job.party])
        (folder / name).write_bytes(content)
        for owner in range(parties):
            write(layout.masks_file(job.party, owner), mask_of(owner), BLOCK)
    if layout.parameters:
        (folder / mp_spdz_files.PARAMETERS).write_text(layout.parameters)
