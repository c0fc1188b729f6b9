"""Multipars and the interpolation packing at their real sizes, between separate processes."""


def test_a_small_count_pays_for_one_ciphertext_of_a_small_ring(run_cell):
    record = run_cell(protocol="multipars", count=1000, input_masks=100).record
    assert record["produced"] == 16472
    assert record["parameters"]["vole_index"] == 32377
    assert record["parameters"]["proof_batch"] == 1
    assert (record["adversary"], record["dealer"]) == ("active", False)
    assert record["security_bits"] == 128
    assert record["statistical_bits"] >= 40


def test_a_larger_count_takes_the_largest_ring(run_cell):
    record = run_cell(protocol="multipars", bits=8, mac_bits=46, count=30_000).record
    assert (record["produced"], record["parameters"]["vole_index"]) == (32768, 65537)


def test_a_dealers_keys_have_the_papers_sizes(run_cell):
    record = run_cell(
        protocol="multipars", preset="paper", keygen="dealer", bits=32, count=1
    ).record
    parameters = record["parameters"]
    assert (parameters["vole_modulus_bits"], parameters["vole_switched_bits"]) == (387, 144)
    assert record["dealer"]
    assert record["statistical_bits"] < 40


def test_parties_on_different_ring_engines_interoperate(run_cell):
    run = run_cell(protocol="multipars", backend="rust+seal", bits=20, mac_bits=46, count=1)
    assert run.record["mac_modulus"] == str(2**66)


def test_interpolation_sends_less_than_slots(run_cell):
    def bytes_each(packing):
        record = run_cell(protocol="triple-rlwe", packing=packing, bits=12, count=20_000).record
        return record["offline_bytes"] / record["produced"]

    assert bytes_each("interpolation") < bytes_each("slots")
