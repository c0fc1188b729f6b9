import re

import numpy as np
import pytest
from honest_shares import authenticated, ole, triples

from weir.verifier import Claim, Verdict, verify

PASSED = Verdict(True, "true")
PRIME_64 = 2**64 - 59
PRIME_128 = 2**127 + 29
PRODUCT_120 = (2**60 - 93) * (2**60 - 107)


def assert_rejected(verdict, reason):
    assert (verdict.passed, verdict.verified) == (False, "false")
    assert reason in verdict.reason
    assert not re.search(r"\d{7}", verdict.reason), "a reason must not hold a share"


@pytest.mark.parametrize("bits", [1, 2, 7, 32, 63, 64])
@pytest.mark.parametrize(("count", "parties"), [(1, 2), (2, 5), (400, 2), (400, 3)])
def test_right_triples_pass(tmp_path, bits, count, parties):
    assert triples(bits, count, parties).verdict(tmp_path) == PASSED


@pytest.mark.parametrize(
    ("modulus", "mac_bits"),
    [(2, 1), (2**8, 46), (2**64, 64), (2**128, 128), (3, 0), (PRIME_64, 0), (PRIME_128, 0)],
)
@pytest.mark.parametrize(("count", "parties"), [(1, 2), (300, 3)])
def test_right_authenticated_triples_pass(tmp_path, modulus, mac_bits, count, parties):
    assert authenticated(modulus, mac_bits, count, parties).verdict(tmp_path) == PASSED


@pytest.mark.parametrize("modulus", [2**30 - 35, 2**64, 2**64 + 13, PRODUCT_120, PRIME_128])
def test_ole_passes_only_when_right(tmp_path, modulus):
    output = ole(modulus)
    assert output.verdict(tmp_path) == PASSED
    output.parties[0]["z"][17] = (output.parties[0]["z"][17] + modulus // 2) % modulus
    assert_rejected(output.verdict(tmp_path), "not the product of the inputs at row 17")


def test_only_a_users_own_ole_inputs_may_be_regular(tmp_path):
    output = ole(PRODUCT_120)
    output.parties[1]["x"] = [5] * 300
    assert_rejected(output.mend().verdict(tmp_path), "party 1's x is not uniform")


@pytest.mark.parametrize("row", [0, 8191, 8192, 8999])
def test_one_wrong_triple_is_found(tmp_path, row):
    output = triples(count=9000)
    output.parties[1]["c"][row] ^= 1 << 63
    assert_rejected(output.verdict(tmp_path), f"c is not a·b at row {row}")


@pytest.mark.parametrize("name", ["a", "b", "c", "mac_a", "mac_b", "mac_c"])
@pytest.mark.parametrize(("modulus", "mac_bits"), [(2**64, 64), (PRIME_128, 0)])
def test_a_wrong_mac_is_found(tmp_path, name, modulus, mac_bits):
    output = authenticated(modulus, mac_bits, count=20)
    output.parties[0][name][9] ^= 1 << 100
    assert_rejected(output.verdict(tmp_path), f"MAC of {name[-1]} is wrong at row 9")


def test_ring_products_count_modulo_the_plain_modulus(tmp_path):
    output = authenticated(2**40, 64)
    output.parties[0]["c"][3] ^= 1 << 40
    assert output.authenticate().verdict(tmp_path) == PASSED
    output.parties[0]["c"][3] ^= 1 << 39
    assert_rejected(output.authenticate().verdict(tmp_path), "c is not a·b at row 3")


@pytest.mark.parametrize(
    ("key", "mac_bits"), [((0, 0), 64), ((0, 0), 32), ((0, 99), 64), ((7, 7), 64)]
)
def test_a_degenerate_mac_key_is_found(tmp_path, key, mac_bits):
    output = authenticated(mac_bits=mac_bits)
    for party, share in zip(output.parties, key, strict=True):
        party["mac_key"] = [share]
    assert_rejected(output.mend().verdict(tmp_path), "MAC key is not random")


@pytest.mark.parametrize(
    ("make", "claimed", "reason"),
    [
        (triples, {"modulus": 2**32}, "has 32 bits, but 64"),
        (triples, {"modulus": PRIME_64}, "not 2^64"),
        (triples, {"modulus": None}, "no modulus"),
        (triples, {"produced": 599}, "produced 599 items, but 600"),
        (triples, {"produced": 601}, "shape (600, 1), not (601, 1)"),
        (triples, {"keys": {"parties": 3}}, "2 parties, not 3"),
        (authenticated, {"mac_modulus": None}, "no mac_modulus"),
        (authenticated, {"mac_modulus": 2**127}, "at least 2^128"),
        (authenticated, {"mac_modulus": 2**9000}, "more than 512 bits"),
        (authenticated, {"modulus": 2**64 - 1}, "nor a prime"),
        (authenticated, {"modulus": PRIME_64}, "must equal the modulus"),
    ],
)
def test_a_false_claim_is_found(tmp_path, make, claimed, reason):
    assert_rejected(make().verdict(tmp_path, **claimed), reason)


def test_an_unreduced_share_is_found(tmp_path):
    narrow, wide = triples(bits=32), ole(PRIME_128)
    narrow.parties[1]["b"][5] += 2**32
    wide.parties[0]["z"][6] = PRIME_128
    assert_rejected(narrow.verdict(tmp_path), "party 1's b is not below the modulus at row 5")
    assert_rejected(wide.verdict(tmp_path), "party 0's z is not below the modulus at row 6")


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda path: path.unlink(), "is missing"),
        (lambda path: path.write_bytes(b""), "is truncated or not"),
        (lambda path: path.write_bytes(path.read_bytes()[:-1]), "is truncated or not"),
        (lambda path: path.write_bytes(path.read_bytes()[128:]), "is truncated or not"),
        (lambda path: np.save(path, np.load(path).astype(object)), "is truncated or not"),
        (lambda path: np.save(path, np.load(path).astype(">u8")), "is not a row-major"),
        (lambda path: np.save(path, np.load(path).astype("<i8")), "is not a row-major"),
        (lambda path: np.save(path, np.load(path).ravel()), "has shape (600,)"),
    ],
)
def test_a_bad_file_is_named(tmp_path, spoil, reason):
    output = triples()
    folders = output.write(tmp_path)
    spoil(folders[1] / "a.npy")
    assert_rejected(verify("triples", folders, output.claim), f"party 1's a {reason}")


def test_an_output_without_shares_stands_unverified(tmp_path):
    assert verify("none", [tmp_path], Claim({"count": 5}, 5)) == Verdict(True, "false")


def test_an_unknown_kind_lists_the_known_ones(tmp_path):
    assert_rejected(verify("..claim", [tmp_path], Claim({}, 1)), "authenticated-triples")
