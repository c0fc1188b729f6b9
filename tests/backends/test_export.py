"""`weir export`. The tests that run MP-SPDZ need MP_SPDZ_HOME."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from weir import testbeds
from weir.cli import app
from weir.errors import WeirError
from weir.export import export

PASSIVE = {"protocol": "triple-ot", "count": 200}
RING = {"protocol": "spdz2k", "count": 200, "input_masks": 200}
FIELD = {"protocol": "spdz", "security": "covert", "covert": 2, "count": 200, "tuples": "all"}
PROGRAM = """
x, y = (sint.get_input_from(party) for party in (0, {last}))
print_ln("%s", (x * y * x + y).reveal())
"""
SQUARE_AND_BIT = """
bit = sint.get_random_bit()
print_ln("%s %s", y.square().reveal(), (bit * (1 - bit)).reveal())
"""


def compute_with_mp_spdz(machine, domain, program, parties, folder):
    """What party 0 prints, when it has the input 1234 and the last party has -56."""
    home = Path(os.environ["MP_SPDZ_HOME"])
    machine, *width = machine.split()
    (folder / "sum.mpc").write_text(program.format(last=parties - 1))
    compiler = [sys.executable, home / "compile.py", *domain, "sum.mpc"]
    subprocess.run(compiler, cwd=folder, check=True, capture_output=True)
    for party, value in {0: 1234, parties - 1: -56}.items():
        (folder / "Player-Data" / f"Input-P{party}-0").write_text(str(value))
    with testbeds.open_testbed("local", None, parties) as bed, ExitStack() as running:
        if not bed.prefix(0):
            pytest.skip("MP-SPDZ listens on every interface, and there is no private namespace")
        (folder / "hosts").write_text("".join(f"{place}\n" for place in bed.endpoints()))
        processes = []
        for party in range(parties):
            options = ["-F", "-N", str(parties), "-p", str(party), "-ip", "hosts", "sum"]
            command = [*bed.prefix(party), home / machine, *width, *options]
            process = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True)
            processes.append(running.enter_context(process))
            running.callback(process.kill)
        printed = [process.communicate(timeout=60)[0] for process in processes]
    assert [process.returncode for process in processes] == [0] * parties
    return printed[0].split()


needs_mp_spdz = pytest.mark.skipif(
    not os.environ.get("MP_SPDZ_HOME"), reason="MP_SPDZ_HOME is not set"
)


@needs_mp_spdz
@pytest.mark.parametrize("parties", [2, 3])
@pytest.mark.parametrize(
    ("cell", "machine"),
    [(PASSIVE, "semi2k-party.x"), (RING, "spdz2k-party.x"), (FIELD, "mascot-party.x -lgp 64")],
    ids=["semi2k", "spdz2k", "mascot"],
)
def test_mp_spdz_computes_from_exported_tuples(run_cell, tmp_path, cell, machine, parties):
    run = run_cell(**cell, parties=parties)
    export(run.folder, "mp-spdz", tmp_path)
    domain, program, expected = ["-R", "64"], PROGRAM, [1234 * -56 * 1234 - 56]
    if cell is FIELD:
        domain, program, expected = ["-F", "32"], PROGRAM + SQUARE_AND_BIT, [*expected, 56**2, 0]
    printed = compute_with_mp_spdz(machine, domain, program, parties, tmp_path)
    assert printed == [str(value) for value in expected]


def test_the_command_writes_each_partys_triples_once(run_cell, tmp_path):
    run = run_cell(**PASSIVE, bits=20)
    command = ["export", str(run.folder), "--to", "mp-spdz", str(tmp_path / "there")]
    assert "256 triples" in CliRunner().invoke(app, command).stdout

    file = tmp_path / "there" / "Player-Data" / "2-DR-20" / "Triples-DR-P1"
    rows = zip(*(run.integers(1, column) for column in "abc"), strict=True)
    shares = b"".join(share.to_bytes(3, "little") for row in rows for share in row)
    assert file.read_bytes() == (9).to_bytes(8, "little") + b"Z2^20\x14\0\0\0" + shares
    assert file.stat().st_mode & 0o777 == 0o600
    with pytest.raises(WeirError, match="are spent"):
        export(run.folder, "mp-spdz", tmp_path / "elsewhere")


def test_field_tuples_of_every_kind_are_exported_unless_their_parameters_are_weak(
    run_cell, tmp_path
):
    with pytest.raises(WeirError, match="weak"):
        export(run_cell(**FIELD, preset="paper", bits=32).folder, "mp-spdz", tmp_path)
    run = run_cell(**FIELD)
    exported = export(run.folder, "mp-spdz", tmp_path)
    assert exported.counts == {"triples": 8192, "squares": 8192, "bits": 8192, "masks": 1000}
    assert (exported.folder / "Params-Data").read_text() == f"{run.record['modulus']}\n0\n"
    shares = np.hstack([run.shares(1, "bit"), run.shares(1, "mac_bit")])
    assert (exported.folder / "Bits-p-P1").read_bytes().endswith(shares.tobytes())


def test_a_refused_export_spends_and_replaces_nothing(run_cell, tmp_path):
    run, destination = run_cell(**PASSIVE), tmp_path / "there"

    def assert_refused(cause):
        with pytest.raises(WeirError, match=cause):
            export(run.folder, "mp-spdz", destination)

    for change, cause in [
        ({"dealer": True}, "dealer"),
        ({"security_bits": 112}, "weak"),
        ({"statistical_bits": 27}, "weak"),
        ({"verified": False}, "verifier"),
        ({"status": "failed"}, "failed"),
        ({"format": 2}, "later release"),
        ({}, None),
    ]:
        (run.folder / "run.json").write_text(json.dumps(run.record | change))
        if cause:
            assert_refused(cause)

    products = run.shares(1, "c")
    np.save(run.folder / "party-1" / "c.npy", products + np.uint64(1))
    assert_refused("damaged: wrong triple")
    np.save(run.folder / "party-1" / "c.npy", products)
    assert not destination.exists()

    earlier = destination / "Player-Data" / "2-DR-64" / "Triples-DR-P0"
    earlier.parent.mkdir(parents=True)
    earlier.write_text("unspent")
    assert_refused("already holds")
    assert earlier.read_text() == "unspent"
    earlier.unlink()
    assert export(run.folder, "mp-spdz", destination).counts == {"triples": 256}


def test_a_run_without_shares_names_the_cure(run_scenario, tmp_path):
    (run,) = run_scenario(PASSIVE, keep_shares=False)
    with pytest.raises(WeirError, match="--keep-shares"):
        export(run.folder, "mp-spdz", tmp_path)
    with pytest.raises(WeirError, match="name one run"):
        export(run.folder.parent, "mp-spdz", tmp_path)
