"""Right outputs of any size, on the verifier's own arithmetic. Each maker returns its arguments."""

import json
import os

import numpy as np

from weir import circuits
from weir.verifier import Claim
from weir.verifier.columns import chunks
from weir.verifier.rings import constant, low_bits, ring_of, rows_below, word_count


class Dealer:
    def __init__(self, folder, rows, parties, modulus):
        self.folders = [folder / f"party-{party}" for party in range(parties)]
        self.ring, self._rows, self._words = ring_of(modulus), rows, word_count(modulus)
        self._rng = np.random.default_rng(0)
        for place in self.folders:
            place.mkdir()

    def draw(self, rows):
        modulus = self.ring.modulus
        words = self._rng.integers(2**64, size=(rows, self._words), dtype=np.uint64)
        words = low_bits(words, 1 << (modulus - 1).bit_length())
        return self.ring.from_words(words) if rows_below(words, modulus).all() else self.draw(rows)

    def write(self, party, name, values):
        with (self.folders[party] / f"{name}.npy").open("ab") as file:
            if not file.tell():
                shape = (1 if name == "mac_key" else self._rows, self._words)
                header = {"descr": "<u8", "fortran_order": False, "shape": shape}
                np.lib.format.write_array_header_1_0(file, header)
            file.write(self.ring.to_words(values).tobytes())

    def share(self, name, values):
        ring = self.ring
        others = [self.draw(values.shape[1]) for _ in self.folders[1:]]
        first = ring.sum([values, ring.multiply(constant(ring, -1), ring.sum(others))])
        for party, part in enumerate([first, *others]):
            self.write(party, name, part)

    def triples(self):
        for rows in chunks(self._rows):
            a, b = self.draw(len(rows)), self.draw(len(rows))
            yield from zip("abc", (a, b, self.ring.multiply(a, b)), strict=True)


def _keys(modulus, count, parties):
    return {"bits": (modulus - 1).bit_length(), "count": count, "parties": parties}


def triples(folder, count, parties):
    dealer = Dealer(folder, count, parties, 2**64)
    for name, values in dealer.triples():
        dealer.share(name, values)
    return "triples", dealer.folders, Claim(_keys(2**64, count, parties), count, 2**64)


def authenticated(folder, count, parties, modulus, mac_bits=0):
    dealer = Dealer(folder, count, parties, modulus << mac_bits)
    dealer.share("mac_key", key := dealer.draw(1))
    for name, values in dealer.triples():
        dealer.share(name, values)
        dealer.share(f"mac_{name}", dealer.ring.multiply(key, values))
    keys = _keys(modulus, count, parties) | ({"mac_bits": mac_bits} if mac_bits else {})
    return "authenticated-triples", dealer.folders, Claim(keys, count, modulus, modulus << mac_bits)


def ole(folder, count, modulus):
    dealer = Dealer(folder, count, 2, modulus)
    for name, values in dealer.triples():
        if name == "c":
            dealer.share("z", values)
        else:
            dealer.write("ab".index(name), "x", values)
    return "ole", dealer.folders, Claim(_keys(modulus, count, 2), count, modulus)


def and_gates(folder, count):
    return _circuit(folder, f"and:{count}")


def bristol(folder, count):
    gates = (f"2 1 {i} {i + 77} {i + 128} {'XOR' if i % 4 else 'AND'}\n" for i in range(count))
    file = folder / "circuit.txt"
    file.write_text(f"{count} {count + 128}\n2 64 64\n1 64\n\n{''.join(gates)}")
    return _circuit(folder, os.fspath(file))


def _circuit(folder, name):
    circuit, values = circuits.load(name), [2**64 // 3, 2**64 // 7]
    keys = {"circuit": name, "inputs": {"0": str(values[0]), "1": str(values[1])}}
    outputs = [hex(value) for value in circuit.evaluate(values)]
    return "circuit", [folder] * 2, Claim(keys, circuit.gates, outputs=outputs)


def record(folder, output, _, claim):
    """Makes `folder` a run that can be exported."""
    fields = {"format": 1, "status": "ok", "verified": True, "dealer": False, "output": output}
    fields |= {"security_bits": 128, "statistical_bits": None, "online_seconds": None}
    fields |= {"keys": claim.keys, "produced": claim.produced, "modulus": str(claim.modulus)}
    (folder / "run.json").write_text(json.dumps(fields | {"mac_modulus": claim.mac_modulus}))
