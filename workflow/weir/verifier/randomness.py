"""Do shares look like fresh, uniform residues? docs/verifier.md derives the false-alarm bound."""

from collections.abc import Sequence

from weir.verifier.balance import GROUP_ROWS, BitBalance
from weir.verifier.columns import Source, chunks
from weir.verifier.repeats import RepeatFinder
from weir.verifier.rings import Words, low_bits

# For each of the two tests. A kind may call `require_random` 15 times and stay below 2^-30.
FALSE_ALARM = 2.0**-35

_CHUNK_ROWS = 128 * GROUP_ROWS


class _LowBits:
    def __init__(self, source: Source, modulus: int) -> None:
        self.label, self.rows, self.modulus = source.label, source.rows, modulus
        self._source = source

    def read(self, rows: range) -> Words:
        return low_bits(self._source.read(rows), self.modulus)


def require_random(sources: Sequence[Source], modulus: int) -> None:
    """Rejects a biased bit, and a block of rows that occurs twice in or among the `sources`.

    Each source must be uniform below `modulus` in an honest run. Of a source with a larger
    power-of-two modulus, the low bits are tested.
    """
    sources = [each if each.modulus == modulus else _LowBits(each, modulus) for each in sources]
    repeats = RepeatFinder(sources, modulus, FALSE_ALARM)
    for index, source in enumerate(sources):
        balance = BitBalance(modulus)
        for rows in chunks(source.rows, _CHUNK_ROWS):
            words = source.read(range(rows.start, min(rows.stop + repeats.window - 1, source.rows)))
            balance.add(words[: len(rows)])
            repeats.add(index, rows.start, words)
        balance.require_balanced(source.label, FALSE_ALARM / len(sources))
    repeats.require_none()
