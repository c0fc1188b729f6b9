"""Right outputs, made with Python's integers, for the tests to spoil."""

import random
from dataclasses import dataclass, replace

import numpy as np

from weir.verifier import Claim, verify
from weir.verifier.rings import word_count, words_of


@dataclass
class Output:
    kind: str
    claim: Claim
    parties: list[dict[str, list[int]]]

    def write(self, root):
        words = word_count(self.claim.mac_modulus or self.claim.modulus)
        folders = [root / f"party-{party}" for party in range(len(self.parties))]
        for folder, columns in zip(folders, self.parties, strict=True):
            folder.mkdir(exist_ok=True)
            for name, values in columns.items():
                np.save(folder / f"{name}.npy", words_of(values, words))
        return folders

    def verdict(self, root, **claimed):
        return verify(self.kind, self.write(root), replace(self.claim, **claimed))

    def opened(self, name):
        modulus = self.claim.mac_modulus or self.claim.modulus
        columns = (party[name] for party in self.parties)
        return [sum(row) % modulus for row in zip(*columns, strict=True)]

    def settle(self, name, values):
        """Sets the last party's shares so that the column opens to `values`."""
        modulus = self.claim.mac_modulus or self.claim.modulus
        rows = zip(self.parties[-1][name], values, self.opened(name), strict=True)
        self.parties[-1][name] = [(share + want - have) % modulus for share, want, have in rows]

    def mend(self):
        """Makes every relation hold, whatever the other shares are."""
        if self.kind == "ole":
            inputs = (party["x"] for party in self.parties)
            self.settle("z", [u * v for u, v in zip(*inputs, strict=True)])
            return self
        self.settle("c", [a * b for a, b in zip(self.opened("a"), self.opened("b"), strict=True)])
        return self.authenticate() if self.claim.mac_modulus else self

    def authenticate(self):
        [key] = self.opened("mac_key")
        for name in "abc":
            self.settle(f"mac_{name}", [key * value for value in self.opened(name)])
        return self


def _draw(names, parties, count, modulus, seed):
    rng = random.Random(seed)
    return [
        {name: [rng.randrange(modulus) for _ in range(count)] for name in names}
        for _ in range(parties)
    ]


def _keys(modulus, count, parties):
    return {"bits": (modulus - 1).bit_length(), "count": count, "parties": parties}


def triples(bits=64, count=600, parties=2, seed=0):
    claim = Claim(_keys(2**bits, count, parties), count, 2**bits)
    return Output("triples", claim, _draw("abc", parties, count, 2**bits, seed)).mend()


def authenticated(modulus=2**64, mac_bits=64, count=300, parties=2, seed=0):
    keys = _keys(modulus, count, parties) | ({"mac_bits": mac_bits} if mac_bits else {})
    mac_modulus = modulus << mac_bits
    shares = _draw(["a", "b", "c", "mac_a", "mac_b", "mac_c"], parties, count, mac_modulus, seed)
    key = _draw(["mac_key"], parties, 1, 2**mac_bits if mac_bits else modulus, seed + 1)
    shares = [columns | key_share for columns, key_share in zip(shares, key, strict=True)]
    return Output("authenticated-triples", Claim(keys, count, modulus, mac_modulus), shares).mend()


def ole(modulus, count=300, seed=0):
    claim = Claim(_keys(modulus, count, 2), count, modulus)
    return Output("ole", claim, _draw("xz", 2, count, modulus, seed)).mend()
