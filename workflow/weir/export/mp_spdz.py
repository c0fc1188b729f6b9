"""Writing stored tuples as MP-SPDZ's preprocessing files."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np

from weir import mp_spdz_files
from weir.errors import WeirError
from weir.export.stored import StoredTuples
from weir.mp_spdz_files import Layout
from weir.verifier.columns import Column, chunks
from weir.verifier.rings import integers_of, is_power_of_two, low_bits

# The columns of one tuple of each kind, in MP-SPDZ's order.
KINDS = {"triples": ["a", "b", "c"], "squares": ["square_a", "square_b"], "bits": ["bit"]}


def layout_of(tuples: StoredTuples) -> Layout:
    if not any(tuples.has(columns[0]) for columns in [*KINDS.values(), ["mask_0"]]):
        raise WeirError("MP-SPDZ can spend triples, squares, bits and masks, but this run has none")
    parties, bits = tuples.parties, (tuples.modulus - 1).bit_length()
    if tuples.mac_modulus is None:
        return mp_spdz_files.semi2k(parties, bits)
    if not is_power_of_two(tuples.modulus):
        return mp_spdz_files.prime_field(parties, tuples.modulus)
    if not tuples.has("mask_0"):
        raise WeirError(
            "spdz2k-party.x spends a mask on every input and output, and this run has none: "
            "run it with `input_masks`"
        )
    return mp_spdz_files.spdz2k(parties, bits, tuples.keys["mac_bits"])


def advice(layout: Layout) -> str:
    bits = (layout.modulus - 1).bit_length()
    compiling = f"with -R {bits}" if is_power_of_two(layout.modulus) else "without -P"
    command = " ".join([layout.program, "-F", "-N", str(layout.parties), *layout.options])
    return f"Compile {compiling}, and run {command}."


def write(tuples: StoredTuples, layout: Layout, folder: Path) -> dict[str, int]:
    """Writes the files of the parties that are held. Returns the number of each kind of tuple."""
    if layout.parameters:
        (folder / mp_spdz_files.PARAMETERS).write_text(layout.parameters)
    unspent = {
        kind: tuples.unspent(kind, names[0])
        for kind, names in KINDS.items()
        if tuples.has(names[0])
    }
    owners = range(tuples.parties) if tuples.has("mask_0") else ()
    masks_of = {owner: tuples.unspent(f"masks_{owner}", f"mask_{owner}") for owner in owners}
    for party in tuples.held:
        header = layout.header(_write_key(tuples, layout, party, folder))
        files = {
            layout.tuples_file(kind, party): (_shares(layout, KINDS[kind]), rows)
            for kind, rows in unspent.items()
        }
        for owner, rows in masks_of.items():
            clear = ["own_mask"] if owner == party else []
            masks = _shares(layout, [f"mask_{owner}"]) + clear
            files[layout.masks_file(party, owner)] = (masks, rows)
        for name, (names, rows) in files.items():
            with _create(folder / name) as file:
                file.write(header)
                _write_rows(file, layout, [tuples.column(party, each) for each in names], rows)
    fewest_masks = {"masks": min(map(len, masks_of.values()))} if masks_of else {}
    return {kind: len(rows) for kind, rows in unspent.items()} | fewest_masks


def _shares(layout: Layout, names: Sequence[str]) -> list[str]:
    prefixes = ["", "mac_"] if layout.key_tag else [""]
    return [prefix + name for name in names for prefix in prefixes]


def _write_key(tuples: StoredTuples, layout: Layout, party: int, folder: Path) -> int:
    """Writes and returns the party's share of the MAC key, if there is one."""
    if not layout.key_tag:
        return 0
    [key] = integers_of(tuples.column(party, "mac_key").read(range(1)))
    if key >= layout.key_limit:
        raise WeirError("this run's MAC key is wider than MP-SPDZ's")
    name, content = layout.key_file(party, key)
    with _create(folder / name) as file:
        file.write(content)
    return key


def _write_rows(file: BinaryIO, layout: Layout, columns: Sequence[Column], rows: range) -> None:
    for chunk in chunks(len(rows)):
        parts = [column.read(rows[chunk.start : chunk.stop]) for column in columns]
        if is_power_of_two(layout.share_modulus):
            parts = [low_bits(words, layout.share_modulus) for words in parts]
        elements = np.stack(parts, axis=1).view(np.uint8)
        file.write(elements[:, :, : layout.element_bytes].tobytes())


def _create(path: Path) -> BinaryIO:
    return os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb")
