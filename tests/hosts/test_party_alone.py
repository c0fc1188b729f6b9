"""`weir party`, with each party in a folder of its own, on loopback."""

import json
import shutil

import numpy as np
import pytest
import yaml
from sshd_hosts import stranger, weir
from waiting import eventually

from weir.errors import WeirError
from weir.export import export
from weir.remote.alone import make_key, run_alone
from weir.remote.peers import read_peers
from weir.testbeds.local import SharedLoopback

TRIPLES = {"protocol": "triple-ot", "count": 500}


@pytest.fixture
def homes(tmp_path):
    """Two parties who have made their keys and exchanged their certificates."""
    addresses = SharedLoopback(2).endpoints()
    peers = {"scenario": "s.yaml", "peers": [{"address": str(each)} for each in addresses]}
    homes = [tmp_path / "alice", tmp_path / "bob"]
    for party, home in enumerate(homes):
        home.mkdir()
        (home / "peers.yaml").write_text(yaml.safe_dump(peers))
        make_key(party, home / f"party-{party}.key", home / f"party-{party}.crt")
    shutil.copy(homes[0] / "party-0.crt", homes[1])
    shutil.copy(homes[1] / "party-1.crt", homes[0])
    return homes


def start(homes, party, experiment, out, timeout="60 s"):
    home = homes[party]
    (home / "s.yaml").write_text(yaml.safe_dump({"timeout": timeout, "experiments": [experiment]}))
    listen = str(read_peers(home / "peers.yaml").endpoints[party])
    options = "--id", str(party), "--peers", "peers.yaml", "--listen", listen, "--out", out
    return weir("party", *options, cwd=home)


def succeed(*processes):
    for process in processes:
        assert process.wait() == 0, process.stderr.read()


def test_parties_make_spend_and_export_their_own_shares(homes, tmp_path):
    door = read_peers(homes[0] / "peers.yaml").endpoints[0]
    with start(homes, 0, TRIPLES, "made") as alice, stranger(door, tmp_path) as answers:
        eventually(lambda: any("ALERT" in str(answer) for answer in answers), 600)
        with start(homes, 1, TRIPLES, "made") as bob:
            succeed(alice, bob)
    record = json.loads((homes[1] / "made" / "run.json").read_text())
    assert (record["verified"], record["per_party"][0]["party"]) == ("sampled", 1)
    assert {file.name for file in (homes[1] / "made").iterdir()} == {"party-1", "run.json"}

    (homes[1] / "y.txt").write_text("2\n3\n")
    (homes[0] / "x.txt").write_text("5\n7\n")
    online = {"protocol": "online", "preprocessing": "made", "workload": "inner-product"}
    with (
        start(homes, 0, online | {"inputs": {0: "x.txt"}}, "sum") as alice,
        start(homes, 1, online | {"inputs": {1: "y.txt"}}, "sum") as bob,
    ):
        succeed(alice, bob)
    assert json.loads((homes[0] / "sum" / "run.json").read_text())["outputs"] == [hex(31)]

    shares = homes[0] / "made" / "party-0" / "c.npy"
    whole = shares.read_bytes()
    shares.write_bytes(whole[:-1] + bytes([whole[-1] ^ 1]))
    with pytest.raises(WeirError, match="damaged"):
        export(homes[0] / "made", "mp-spdz", homes[0])
    shares.write_bytes(whole)

    rows = record["produced"] - 1024 - 2
    total = np.zeros((rows, 3), "<u8")
    for party, home in enumerate(homes):
        (file,) = export(home / "made", "mp-spdz", home).folder.iterdir()
        assert file.name == f"Triples-DR-P{party}"
        content = file.read_bytes()
        header = 8 + int.from_bytes(content[:8], "little")
        total += np.frombuffer(content, "<u8", offset=header).reshape(rows, 3)
    assert (total[:, 0] * total[:, 1] == total[:, 2]).all()
    assert rows >= 500 - 2


def test_a_party_with_another_key_is_refused(homes):
    for name in ("party-1.key", "party-1.crt"):
        (homes[1] / name).unlink()
    with weir("party", "--id", "1", "--peers", "peers.yaml", cwd=homes[1]) as first_call:
        succeed(first_call)
    assert (homes[1] / "party-1.key").stat().st_mode & 0o777 == 0o600
    with (
        start(homes, 0, TRIPLES, "made", "3 s") as alice,
        start(homes, 1, TRIPLES, "made", "3 s") as impostor,
    ):
        assert (alice.wait(), impostor.wait()) == (1, 1)
        assert "party 1 " in alice.stderr.read()
    assert not any((home / "made").exists() for home in homes)


@pytest.mark.parametrize(
    ("experiment", "damage", "message"),
    [
        (TRIPLES | {"bits": [32, 64]}, None, "has 2 cells"),
        (TRIPLES | {"parties": 3}, None, "runs 3 parties, and there are 2 peers"),
        (TRIPLES | {"backend": "mp-spdz"}, None, "cannot speak TLS"),
        (TRIPLES, lambda home: (home / "party-1.crt").unlink(), "party 1's certificate is missing"),
        (TRIPLES, lambda home: (home / "party-1.crt").write_text("?"), "not a PEM certificate"),
        (TRIPLES, lambda home: shutil.copy(home / "party-0.crt", home / "party-1.crt"), "have one"),
        (TRIPLES, lambda home: shutil.copytree(home.parent / "bob", home / "made"), "is in use"),
    ],
)
def test_mistakes_are_named_before_anything_runs(homes, experiment, damage, message):
    home = homes[0]
    (home / "s.yaml").write_text(yaml.safe_dump({"experiments": [experiment | {"count": 500}]}))
    if damage:
        damage(home)
    peers = read_peers(home / "peers.yaml")
    with pytest.raises(WeirError, match=message):
        run_alone(0, peers, peers.scenario, home / "party-0.key", None, home / "made")


def test_a_certificate_is_never_replaced(homes):
    with pytest.raises(WeirError, match="name the key with --key"):
        make_key(0, homes[0] / "elsewhere.key", homes[0] / "party-0.crt")


def test_a_peer_may_be_its_address_alone(tmp_path):
    def read(peers):
        (tmp_path / "peers.yaml").write_text(f"peers: {peers}")
        return read_peers(tmp_path / "peers.yaml")

    assert read("[A:1, b:1]") == read("[{address: a:1, certificate: party-0.crt}, {address: b:1}]")
    for peers, message in ("[a:1]", "2 'peers' or more"), ("[a:1, A:1]", "two parties have"):
        with pytest.raises(WeirError, match=message):
            read(peers)
