"""Square pairs, bits and masks in a prime field, alone and together."""

import random
from dataclasses import replace

import pytest
from honest_shares import authenticated

PRIME = 2**64 - 2**32 + 1
COUNT = 300


def share(output, name, values):
    rng, [key] = random.Random(name), output.opened("mac_key")
    for column, opened in {name: values, f"mac_{name}": [key * x for x in values]}.items():
        for party in output.parties:
            party[column] = [rng.randrange(PRIME) for _ in values]
        output.settle(column, opened)


def tuples(kind):
    output, rng = authenticated(PRIME, mac_bits=0, count=COUNT), random.Random(9)
    roots = [rng.randrange(PRIME) for _ in range(COUNT)]
    share(output, "square_a", roots)
    share(output, "square_b", [root * root for root in roots])
    share(output, "bit", [rng.randrange(2) for _ in range(COUNT)])
    for owner, columns in enumerate(output.parties):
        columns["own_mask"] = [rng.randrange(PRIME) for _ in range(COUNT)]
        share(output, f"mask_{owner}", columns["own_mask"])
    return replace(output, kind=kind)


@pytest.mark.parametrize(
    ("kind", "name", "reason"),
    [
        ("authenticated-squares", "square_b", "wrong square"),
        ("authenticated-bits", "bit", "wrong bit"),
        ("input-masks", "mask_1", "own_mask is not the shared mask"),
        ("authenticated-tuples", "c", "wrong triple"),
        ("authenticated-tuples", "square_a", "wrong square"),
        ("authenticated-tuples", "bit", "wrong bit"),
    ],
)
def test_a_wrong_value_or_mac_is_rejected(tmp_path, kind, name, reason):
    output = tuples(kind)
    assert output.verdict(tmp_path).passed
    values = output.opened(name)
    output.parties[0][f"mac_{name}"][7] ^= 1
    assert output.verdict(tmp_path).reason == f"the MAC of {name} is wrong at row 7"
    values[7] += 2
    share(output, name, values)
    assert reason in output.verdict(tmp_path).reason


def test_bits_that_are_not_random_are_rejected(tmp_path):
    output = tuples("authenticated-bits")
    share(output, "bit", [1] * COUNT)
    assert "the opened bit" in output.verdict(tmp_path).reason


def test_a_value_that_serves_in_two_kinds_is_rejected(tmp_path):
    output = tuples("authenticated-tuples")
    share(output, "square_a", output.opened("a"))
    share(output, "square_b", [a * a for a in output.opened("a")])
    assert "square_a" in output.verdict(tmp_path).reason
