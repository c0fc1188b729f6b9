import random

import pytest
from honest_shares import authenticated

COUNT = 200


def with_masks(parties=3):
    output, rng = authenticated(parties=parties), random.Random(7)
    output.claim.keys["input_masks"] = COUNT
    [key] = output.opened("mac_key")
    for owner in range(parties):
        for columns in output.parties:
            for name in (f"mask_{owner}", f"mac_mask_{owner}"):
                columns[name] = [rng.getrandbits(128) for _ in range(COUNT)]
        masks = output.opened(f"mask_{owner}")
        output.parties[owner]["own_mask"] = masks
        output.settle(f"mac_mask_{owner}", [key * mask for mask in masks])
    return output


def test_right_masks_pass(tmp_path):
    assert with_masks().verdict(tmp_path).passed


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("own_mask", "party 1's own_mask is not the shared mask at row 5"),
        ("mask_2", "the MAC of mask_2 is wrong at row 5"),
        ("mac_mask_0", "the MAC of mask_0 is wrong at row 5"),
    ],
)
def test_one_wrong_word_is_rejected(tmp_path, name, reason):
    output = with_masks()
    output.parties[1][name][5] ^= 1
    assert output.verdict(tmp_path).reason == reason


def test_a_mask_that_only_its_owner_holds_is_rejected(tmp_path):
    output = with_masks(parties=2)
    output.parties[0]["mask_0"] = output.parties[0]["own_mask"]
    output.parties[1]["mask_0"] = [0] * COUNT
    assert not output.verdict(tmp_path).passed
