"""MP-SPDZ's preprocessing files, as its parties read them with -F. Integers are little-endian."""

import os
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np

from weir.errors import WeirError
from weir.export.stored import StoredTuples
from weir.verifier.columns import Column, chunks
from weir.verifier.rings import integers_of, is_power_of_two, low_bits

DATA = "Player-Data"
# MP-SPDZ's name for each kind of tuple, and the columns of one tuple in order.
KINDS = {"Triples": ["a", "b", "c"], "Squares": ["square_a", "square_b"], "Bits": ["bit"]}


@dataclass(frozen=True)
class Layout:
    """How one of MP-SPDZ's share types names and encodes its files."""

    folder: str
    tag: str
    signature: bytes
    element_bytes: int
    share_modulus: int
    advice: str
    key_tag: str | None = None
    key_limit: int = 0
    parameters: str | None = None
    empty_folders: tuple[str, ...] = ()


def layout_of(tuples: StoredTuples) -> Layout:
    if not any(tuples.has(columns[0]) for columns in [*KINDS.values(), ["mask_0"]]):
        raise WeirError("MP-SPDZ can spend triples, squares, bits and masks, but this run has none")
    parties, bits = tuples.parties, (tuples.modulus - 1).bit_length()
    if tuples.mac_modulus is None:
        return _semi2k(parties, bits)
    if is_power_of_two(tuples.modulus):
        return _spdz2k(parties, bits, tuples.keys["mac_bits"], tuples.has("mask_0"))
    return _prime_field(parties, tuples.modulus)


def _semi2k(parties: int, bits: int) -> Layout:
    return Layout(
        folder=f"{parties}-DR-{bits}",
        tag="DR",
        signature=f"Z2^{bits}".encode() + struct.pack("<I", bits),
        element_bytes=-(-bits // 8),
        share_modulus=2**bits,
        advice=f"Compile with -R {bits}, and run semi2k-party.x -F -N {parties}.",
        empty_folders=(f"{parties}-D2-128",),
    )


def _spdz2k(parties: int, bits: int, mac_bits: int, has_masks: bool) -> Layout:
    if not has_masks:
        raise WeirError(
            "spdz2k-party.x spends a mask on every input and output, and this run has none: "
            "run it with `input_masks`"
        )
    width = bits + mac_bits
    return Layout(
        folder=f"{parties}-Z{bits},{mac_bits}-{bits}",
        tag=f"Z{bits},{mac_bits}",
        signature=f"SPDZ2^({bits}+{mac_bits})".encode() + struct.pack("<I", width),
        element_bytes=-(-width // 8),
        share_modulus=2**width,
        advice=f"Compile with -R {bits}, and run spdz2k-party.x -F -N {parties} -SP {mac_bits}.",
        key_tag="R",
        key_limit=2**mac_bits,
    )


def _prime_field(parties: int, prime: int) -> Layout:
    bits = prime.bit_length()
    digits = prime.to_bytes(-(-bits // 8), "big")
    # Both zeros after the prime say that residues are plain, not in Montgomery form.
    return Layout(
        folder=f"{parties}-p-{bits}",
        tag="p",
        signature=b"SPDZ gfp" + struct.pack("<BI", 0, len(digits)) + digits + struct.pack("<I", 0),
        element_bytes=8 * -(-bits // 64),
        share_modulus=prime,
        advice=f"Compile without -P, and run mascot-party.x -F -N {parties} -lgp {bits}.",
        key_tag="p",
        key_limit=prime,
        parameters=f"{prime}\n0\n",
    )


def write(tuples: StoredTuples, layout: Layout, folder: Path) -> dict[str, int]:
    """Writes the files of the parties that are held. Returns the number of each kind of tuple."""
    if layout.parameters:
        (folder / "Params-Data").write_text(layout.parameters)
    parties = range(tuples.parties)
    kinds = {kind: names for kind, names in KINDS.items() if tuples.has(names[0])}
    unspent = {kind.lower(): tuples.unspent(kind.lower(), kinds[kind][0]) for kind in kinds}
    owners = parties if tuples.has("mask_0") else ()
    masks_of = {owner: tuples.unspent(f"masks_{owner}", f"mask_{owner}") for owner in owners}
    for party in tuples.held:
        header = layout.signature + _write_key(tuples, layout, party, folder)
        files = {
            f"{kind}-{layout.tag}-P{party}": (_shares(layout, kinds[kind]), unspent[kind.lower()])
            for kind in kinds
        }
        for owner, rows in masks_of.items():
            clear = ["own_mask"] if owner == party else []
            masks = _shares(layout, [f"mask_{owner}"]) + clear
            files[f"Inputs-{layout.tag}-P{party}-{owner}"] = (masks, rows)
        for name, (names, rows) in files.items():
            with _create(folder / name) as file:
                file.write(struct.pack("<Q", len(header)) + header)
                _write_rows(file, layout, [tuples.column(party, each) for each in names], rows)
    fewest_masks = {"masks": min(map(len, masks_of.values()))} if masks_of else {}
    return {kind: len(rows) for kind, rows in unspent.items()} | fewest_masks


def _shares(layout: Layout, names: Sequence[str]) -> list[str]:
    prefixes = ["", "mac_"] if layout.key_tag else [""]
    return [prefix + name for name in names for prefix in prefixes]


def _write_key(tuples: StoredTuples, layout: Layout, party: int, folder: Path) -> bytes:
    """Writes the party's share of the MAC key, and returns it as the headers repeat it."""
    if not layout.key_tag:
        return b""
    [key] = integers_of(tuples.column(party, "mac_key").read(range(1)))
    if key >= layout.key_limit:
        raise WeirError("this run's MAC key is wider than MP-SPDZ's")
    with _create(folder / f"Player-MAC-Keys-{layout.key_tag}-P{party}") as file:
        file.write(f"{tuples.parties} {key}\n".encode())
    return key.to_bytes(layout.element_bytes, "little")


def _write_rows(file: BinaryIO, layout: Layout, columns: Sequence[Column], rows: range) -> None:
    for chunk in chunks(len(rows)):
        parts = [column.read(rows[chunk.start : chunk.stop]) for column in columns]
        if is_power_of_two(layout.share_modulus):
            parts = [low_bits(words, layout.share_modulus) for words in parts]
        elements = np.stack(parts, axis=1).view(np.uint8)
        file.write(elements[:, :, : layout.element_bytes].tobytes())


def _create(path: Path) -> BinaryIO:
    return os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb")
