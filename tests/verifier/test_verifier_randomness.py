import numpy as np
import pytest
from honest_shares import authenticated, ole, triples
from scipy.stats import binom

from weir.verifier import repeats
from weir.verifier.balance import BitBalance, share_of_ones, surprise
from weir.verifier.claim import Rejected
from weir.verifier.randomness import FALSE_ALARM, require_random


class Array:
    label, modulus = "the array", 2**64

    def __init__(self, rows):
        self.rows = rows
        self.words = np.random.default_rng(1).integers(2**64, size=(rows, 1), dtype=np.uint64)

    def read(self, rows):
        return self.words[rows.start : rows.stop]


@pytest.mark.parametrize("bit", [0, 7, 8, 37, 63])
def test_a_stuck_bit_is_found(tmp_path, bit):
    output = triples(count=64)
    output.parties[0]["a"] = [share | 1 << bit for share in output.parties[0]["a"]]
    assert f"party 0's a is not uniform: bit {bit} " in output.mend().verdict(tmp_path).reason


def test_an_unmasked_upper_word_of_a_mac_is_found(tmp_path):
    output = authenticated()
    output.parties[0]["mac_b"] = [share % 2**127 for share in output.parties[0]["mac_b"]]
    assert "mac_b is not uniform: bit 127 " in output.mend().verdict(tmp_path).reason


@pytest.mark.parametrize("name", ["a", "b"])
def test_a_factor_too_narrow_to_mask_an_opening_is_found(tmp_path, name):
    output = authenticated()
    output.parties[0][name] = [share % 2**64 for share in output.parties[0][name]]
    assert f"{name} is not uniform: bit 64 " in output.mend().verdict(tmp_path).reason


def test_modulo_bias_is_found(tmp_path):
    modulus = 3 * 2**62 + 1
    output = ole(modulus, count=6000)
    output.parties[0]["x"] = [word % modulus for word in triples(count=6000).opened("a")]
    assert "x is not uniform" in output.mend().verdict(tmp_path).reason


@pytest.mark.parametrize(("bits", "count"), [(1, 300), (8, 10), (64, 1)])
@pytest.mark.parametrize(("party", "name"), [(0, "b"), (1, "a")])
def test_equal_columns_are_found(tmp_path, bits, count, party, name):
    output = triples(bits, count)
    output.parties[party][name] = output.parties[0]["a"]
    assert not output.mend().verdict(tmp_path).passed


def test_uniform_shares_of_a_constant_are_found(tmp_path):
    output = triples()
    output.settle("b", [0] * 600)
    assert "the opened b is not uniform" in output.mend().verdict(tmp_path).reason


@pytest.mark.parametrize(("bits", "length"), [(1, 160), (13, 6), (64, 1)])
def test_a_block_repeated_at_an_odd_offset_is_found(tmp_path, bits, length):
    output = triples(bits)
    column = output.parties[1]["b"]
    column[333 : 333 + length] = column[10 : 10 + length]
    assert "randomness is reused" in output.mend().verdict(tmp_path).reason


def test_a_block_across_two_chunks_is_found():
    array = Array(40_000)
    array.words[32767:32769] = array.words[5:7]
    with pytest.raises(Rejected, match="row 32767 repeats the array at row 5"):
        require_random([array], 2**64)


def test_repeats_are_found_when_fingerprints_are_sampled(monkeypatch):
    monkeypatch.setattr(repeats, "KEPT_FINGERPRINTS", 1000)
    batch, cycle = Array(100_000), Array(100_000)
    require_random([batch], 2**64)
    batch.words[90_001:92_001] = batch.words[50_000:52_000]
    cycle.words[0::2], cycle.words[1::2] = cycle.words[0], ~cycle.words[0]
    for array in (batch, cycle):
        with pytest.raises(Rejected, match="reused"):
            require_random([array], 2**64)


def test_equal_fingerprints_of_different_rows_raise_no_alarm(monkeypatch, tmp_path):
    monkeypatch.setattr(repeats, "fingerprints", lambda words, window: words[:, 0] % 16)
    assert triples(count=50).verdict(tmp_path).passed


@pytest.mark.parametrize("modulus", [2, 3, 5, 12, 255, 257])
def test_expected_bit_frequencies_are_exact(modulus):
    for bit in range((modulus - 1).bit_length()):
        ones = sum(value >> bit & 1 for value in range(modulus))
        assert share_of_ones(modulus, bit) == ones / modulus


@pytest.mark.parametrize("rows", [1, 2, 35, 36, 37, 100, 5000])
@pytest.mark.parametrize("chance", [0.5, 1 / 3, 1e-3, 2.0**-60])
def test_the_exact_false_alarm_rate_of_a_bit_is_within_budget(rows, chance):
    limit = np.log(2 / FALSE_ALARM)
    alarms = [ones for ones in range(rows + 1) if surprise(ones, rows, chance) > limit]
    assert binom.pmf(alarms, rows, chance).sum() <= FALSE_ALARM


def test_the_window_allows_for_one_bit_products_being_mostly_zero():
    rows = 10**6
    assert 0.75 ** repeats.window_rows(2, rows, FALSE_ALARM) * rows**2 / 2 <= FALSE_ALARM


@pytest.mark.parametrize(("rows", "words"), [(1, 1), (255, 2), (1000, 3)])
def test_the_packed_counters_count_every_bit(rows, words):
    drawn = np.random.default_rng(rows).integers(2**64, size=(rows, words), dtype=np.uint64)
    for table in (drawn, drawn | ~drawn):
        balance = BitBalance(1 << 64 * words)
        balance.add(table)
        expected = np.unpackbits(table.view(np.uint8), axis=1, bitorder="little").sum(axis=0)
        assert balance._ones.ravel().tolist() == expected.tolist()
