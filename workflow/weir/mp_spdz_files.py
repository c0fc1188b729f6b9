"""How MP-SPDZ names and encodes its preprocessing files. Integers are little-endian.

`weir export` and the adapter's dealer both write them, so this imports nothing of Weir's.
"""

import struct
from dataclasses import dataclass

DATA = "Player-Data"
PARAMETERS = "Params-Data"


@dataclass(frozen=True)
class Layout:
    """The files of one of MP-SPDZ's types of share, and the program that spends them with -F."""

    program: str
    options: tuple[str, ...]
    parties: int
    folder: str  # under DATA
    tag: str
    signature: bytes
    modulus: int
    share_modulus: int
    element_bytes: int
    key_tag: str | None = None  # None without MACs
    key_limit: int = 1
    radix: int = 1  # of the Montgomery form
    parameters: str | None = None  # the text of PARAMETERS
    empty_folders: tuple[str, ...] = ()

    def element(self, value: int) -> bytes:
        return (value * self.radix % self.share_modulus).to_bytes(self.element_bytes, "little")

    def header(self, key: int) -> bytes:
        """What each file of a party begins with. `key` is its share of the MAC key."""
        content = self.signature + (self.element(key) if self.key_tag else b"")
        return struct.pack("<Q", len(content)) + content

    def tuples_file(self, kind: str, party: int) -> str:
        """`kind` is triples, squares or bits. A row holds each share, followed by its MAC."""
        return f"{kind.capitalize()}-{self.tag}-P{party}"

    def masks_file(self, party: int, owner: int) -> str:
        """A row holds the share and its MAC, and in the owner's file the mask."""
        return f"Inputs-{self.tag}-P{party}-{owner}"

    def key_file(self, party: int, key: int) -> tuple[str, bytes]:
        """Its name and content."""
        return f"Player-MAC-Keys-{self.key_tag}-P{party}", f"{self.parties} {key}\n".encode()


def semi2k(parties: int, bits: int) -> Layout:
    return Layout(
        program="semi2k-party.x",
        options=(),
        parties=parties,
        folder=f"{parties}-DR-{bits}",
        tag="DR",
        signature=f"Z2^{bits}".encode() + struct.pack("<I", bits),
        modulus=2**bits,
        share_modulus=2**bits,
        element_bytes=-(-bits // 8),
        empty_folders=(f"{parties}-D2-128",),
    )


def spdz2k(parties: int, bits: int, mac_bits: int) -> Layout:
    width = bits + mac_bits
    return Layout(
        program="spdz2k-party.x",
        options=("-SP", str(mac_bits)),
        parties=parties,
        folder=f"{parties}-Z{bits},{mac_bits}-{bits}",
        tag=f"Z{bits},{mac_bits}",
        signature=f"SPDZ2^({bits}+{mac_bits})".encode() + struct.pack("<I", width),
        modulus=2**bits,
        share_modulus=2**width,
        element_bytes=-(-width // 8),
        key_tag="R",
        key_limit=2**mac_bits,
    )


def prime_field(parties: int, prime: int, montgomery: bool = False) -> Layout:
    """MP-SPDZ computes in Montgomery form, and converts plain residues as it reads them."""
    bits = prime.bit_length()
    digits, words = prime.to_bytes(-(-bits // 8), "big"), -(-bits // 64)
    field = struct.pack("<BI", 0, len(digits)) + digits + struct.pack("<I", montgomery)
    return Layout(
        program="mascot-party.x",
        options=("-lgp", str(bits)),
        parties=parties,
        folder=f"{parties}-p-{bits}",
        tag="p",
        signature=b"SPDZ gfp" + field,
        modulus=prime,
        share_modulus=prime,
        element_bytes=8 * words,
        key_tag="p",
        key_limit=prime,
        radix=2 ** (64 * words) if montgomery else 1,
        parameters=f"{prime}\n{montgomery:d}\n",
    )
