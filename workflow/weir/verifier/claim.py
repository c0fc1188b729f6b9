"""What the verifier is told, and what it answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

Coverage = Literal["true", "sampled", "false"]


class Rejected(Exception):
    """The output is wrong. The message says where and why, and never holds a share's value."""


@dataclass(frozen=True)
class Verdict:
    """`passed` decides the run's status; `verified` and `reason` are the columns of its row."""

    passed: bool
    verified: Coverage
    reason: str = ""


@dataclass(frozen=True, repr=False)  # no repr: the keys include private inputs
class Claim:
    """What the scenario asked for (`keys`, resolved) and what the parties reported."""

    keys: Mapping[str, Any]
    produced: int
    modulus: int | None = None
    mac_modulus: int | None = None
    outputs: Sequence[str] = ()

    def require_parties(self, folders: int) -> None:
        """Rejects a run that lacks a party."""
        asked = self.keys.get("parties", folders)
        if folders != asked:
            raise Rejected(f"found the output of {folders} parties, not {asked}")

    def rows(self) -> int:
        """The number of items produced, once it is known to meet the count."""
        count = self.keys.get("count", 1)
        if self.produced < count:
            raise Rejected(f"produced {self.produced} items, but {count} were asked for")
        return self.produced

    def modulus_of_asked_width(self) -> int:
        """The reported modulus, once its residues are known to take exactly `bits` bits."""
        bits = self.keys.get("bits")
        if self.modulus is None or self.modulus < 2:
            raise Rejected("the parties reported no modulus")
        width = (self.modulus - 1).bit_length()
        if width != bits:
            raise Rejected(f"the reported modulus has {width} bits, but {bits} were asked for")
        return self.modulus
