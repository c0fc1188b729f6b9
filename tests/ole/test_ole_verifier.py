import numpy as np

from weir.verifier import Claim, verify

MODULUS = 1073479681


def test_a_party_must_have_used_its_users_inputs(tmp_path):
    random = np.random.default_rng(1)
    u, alpha = random.integers(MODULUS, size=(2, 500, 1), dtype="<u8")
    v = np.full_like(u, 7)
    beta = (u * v + MODULUS - alpha) % MODULUS
    folders = [tmp_path / "party-0", tmp_path / "party-1"]
    for folder, x, z in zip(folders, (u, v), (alpha, beta), strict=True):
        folder.mkdir()
        np.save(folder / "x.npy", x)
        np.save(folder / "z.npy", z)
    given = tmp_path / "v.txt"
    claim = Claim({"bits": 30, "count": 500, "inputs": {"1": str(given)}}, 500, MODULUS)

    given.write_text("7\n" * 500)
    assert verify("ole", folders, claim).passed
    given.write_text("7\n" * 499 + "8\n")
    assert verify("ole", folders, claim).reason == "party 1's x is not its input at row 499"
