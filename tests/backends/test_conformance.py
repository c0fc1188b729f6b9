"""One suite over every backend that is present: each protocol, between separate processes."""

import pytest

from weir.registry.backends import find_backends

BACKENDS = find_backends()
NATIVE = ("rust", "seal", "aby")

# The cheapest cell of a protocol, where that is more than `count: 1`.
SMALL = {
    "triple-paillier": {"key_bits": 2048},
    "triple-dgk": {"key_bits": 2048},
    "spdz": {"security": "covert", "covert": 2},
    "online": {"preprocessing": "triple-ot"},
}


def small_cell(backend, protocol):
    count = {"count": 1} if "count" in BACKENDS[backend].protocols[protocol].keys else {}
    return {"backend": backend, "protocol": protocol} | count | SMALL.get(protocol, {})


@pytest.mark.parametrize(
    ("backend", "protocol"),
    [(name, protocol) for name, backend in BACKENDS.items() for protocol in backend.protocols],
)
def test_every_declared_protocol_runs(run_cell, backend, protocol):
    run = run_cell(**small_cell(backend, protocol))
    assert run.record["verified"] is (run.record["output"] != "none")
    if protocol == "online":
        assert run.record["online_bytes"] > 0
    else:
        assert run.record["offline_bytes"] > 0
        assert run.record["offline_cpu_seconds"] > 0
    assert run.record["security_bits"] >= (112 if "key_bits" in run.record["keys"] else 128)
    assert all(file.stat().st_mode & 0o777 == 0o600 for file in run.folder.glob("party-*/*.npy"))


def test_the_native_backends_declare_the_same_protocols():
    assert all(BACKENDS[name].protocols == BACKENDS["rust"].protocols for name in NATIVE)


@pytest.mark.parametrize(
    ("backend", "protocol", "preset", "work"),
    [
        ("seal", "triple-rlwe", "default", "ring"),
        ("seal", "triple-rlwe", "paper", "ahe"),
        ("seal", "triple-ot", "default", "none"),
        ("aby", "triple-ot", "default", "ot"),
        ("aby", "triple-ot", "paper", "ot+protocol"),
        ("aby", "spdz2k", "default", "none"),
    ],
)
def test_rows_say_whose_library_worked(run_cell, backend, protocol, preset, work):
    cell = small_cell(backend, protocol) | {"preset": preset, "parties": 3, "threads": 2}
    assert run_cell(**cell | {"bits": 13, "count": 300}).row["library_work"] == work


@pytest.mark.parametrize(
    ("other", "protocol"),
    [
        ("seal", "triple-rlwe"),
        ("seal", "ole-sk"),
        ("aby", "triple-paillier"),
        ("aby", "triple-dgk"),
    ],
)
def test_parties_of_two_backends_work_together(run_cell, other, protocol):
    # Two batches, so that each party holds the key once.
    count = {"triple-rlwe": 20_000, "triple-paillier": 97, "triple-dgk": 65}.get(protocol, 1)
    run = run_cell(**small_cell(other, protocol) | {"backend": f"rust+{other}", "count": count})
    assert [party["backend"] for party in run.record["per_party"]] == ["rust", other]


@pytest.mark.parametrize(
    ("backend", "protocol", "table_3"),
    [("aby", "triple-ot", [272, 576, 1280, 3072]), ("seal", "triple-rlwe", [224, 224, 256, 448])],
)
def test_the_papers_programs_send_the_papers_bytes(run_cell, backend, protocol, table_3):
    for bits, expected in zip([8, 16, 32, 64], table_3, strict=True):
        run = run_cell(backend=backend, protocol=protocol, preset="paper", bits=bits, count=2500)
        assert run.record["offline_bytes"] == expected * run.record["produced"]


@pytest.mark.parametrize(
    ("backend", "variable"), [("aby", "ABY_ROOT"), ("mp-spdz", "MP_SPDZ_HOME")]
)
def test_a_missing_installation_is_named(run_scenario, monkeypatch, backend, variable):
    monkeypatch.delenv(variable, raising=False)
    (run,) = run_scenario(small_cell(backend, "triple-ot"))
    assert run.row["status"] == "unsupported"
    assert f"{variable} is not set: install" in run.row["reason"]
