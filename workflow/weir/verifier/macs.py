"""Authenticated shares: their moduli, their key and their MACs."""

from collections.abc import Sequence
from pathlib import Path

import gmpy2

from weir.verifier.claim import Claim, Rejected
from weir.verifier.columns import Shared, require_equal
from weir.verifier.randomness import FALSE_ALARM
from weir.verifier.rings import Residues, integers_of, is_power_of_two, low_bits


class Authentication:
    """The checked moduli and the opened MAC key of one run."""

    def __init__(self, folders: Sequence[Path], claim: Claim) -> None:
        self.modulus = claim.modulus_of_asked_width()
        if claim.mac_modulus is None:
            raise Rejected("the parties reported no mac_modulus")
        self.mac_modulus = claim.mac_modulus
        key_space = self._key_space(claim)
        self._folders = folders
        key = Shared(folders, "mac_key", 1, self.mac_modulus)
        self.ring = key.ring
        self._key = key.open(range(1))
        _require_random_key(key, key_space)

    def _key_space(self, claim: Claim) -> int:
        if not is_power_of_two(self.modulus):
            if not gmpy2.is_prime(self.modulus):
                raise Rejected("the modulus is neither a power of two nor a prime")
            if self.mac_modulus != self.modulus:
                raise Rejected("in a prime field, mac_modulus must equal the modulus")
            return self.modulus
        mac_bits: int = claim.keys.get("mac_bits", 1)
        if not is_power_of_two(self.mac_modulus) or self.mac_modulus < self.modulus << mac_bits:
            least = claim.keys["bits"] + mac_bits
            raise Rejected(f"mac_modulus must be a power of two, at least 2^{least}")
        return 1 << mac_bits if "mac_bits" in claim.keys else self.mac_modulus // self.modulus

    def columns(self, name: str, rows: int) -> tuple[Shared, Shared]:
        """The shares in NAME.npy and their MACs in mac_NAME.npy."""
        return (
            Shared(self._folders, name, rows, self.mac_modulus),
            Shared(self._folders, f"mac_{name}", rows, self.mac_modulus),
        )

    def open(self, values: Shared, macs: Shared, rows: range) -> Residues:
        """The shared values modulo `mac_modulus`, once their MACs are known to be right."""
        opened = values.open(rows)
        expected = self.ring.multiply(self._key, opened)
        require_equal(macs.open(rows), expected, rows, f"the MAC of {values.name} is wrong")
        return opened

    def require_congruent(self, left: Residues, right: Residues, rows: range, failure: str) -> None:
        """Compares modulo `modulus`: the upper bits of a ring share carry no value."""
        if self.modulus != self.mac_modulus:
            left, right = (
                low_bits(self.ring.to_words(side), self.modulus).T.view("<i8")
                for side in (left, right)
            )
        require_equal(left, right, rows, failure)


def _require_random_key(key: Shared, key_space: int) -> None:
    """One row allows no statistics, but a zero or a copy shows where chance cannot explain it."""
    shares = [integers_of(part.read(range(1)))[0] for part in key.parts]
    candidates = [0, sum(shares) % key.modulus, *shares]
    copies_are_rare = len(candidates) ** 2 / key_space <= FALSE_ALARM
    zeros_are_rare = key_space ** len(shares) >= 1 / FALSE_ALARM
    if (copies_are_rare and len(set(candidates)) < len(candidates)) or (
        zeros_are_rare and not any(shares)
    ):
        raise Rejected("the MAC key is not random: it or a share of it is zero or repeated")
