"""One party of a protocol, run by the user's MP-SPDZ. Times and bytes are MP-SPDZ's own."""

import resource
import secrets
import tempfile
from pathlib import Path

import numpy as np
import psutil
from dealer import deal, layout_of
from installation import Installation
from weir_adapter import Column, Job, Result, Unsupported, announce, peak_rss_bytes, serve

ROWS_AT_ONCE = 2**16


def triple_ot(job: Job, mp_spdz: Installation) -> Result:
    result = ring_triples(job, mp_spdz, "semi2k-party.x", [])
    hand_over(job, mp_spdz, [""], job.keys["bits"])
    return result


def spdz2k(job: Job, mp_spdz: Installation) -> Result:
    mac_bits = job.keys["mac_bits"]
    result = ring_triples(job, mp_spdz, "spdz2k-party.x", ["--spdz2k-security", mac_bits])
    share_bits = job.keys["bits"] + mac_bits
    header = hand_over(job, mp_spdz, ["", "mac_"], share_bits)
    key = np.frombuffer(header[-share_bits // 8 :].ljust(16, b"\0"), "<u8")
    Column(job, "mac_key", 1, len(key)).append(key)
    return result | {"mac_modulus": str(2**share_bits), "statistical_bits": 40}


def spdz(job: Job, mp_spdz: Installation) -> Result:
    """MP-SPDZ's benchmark of the paper, which fakes key generation and keeps no tuples."""
    keys = job.keys
    host, port = job.addresses[0].rsplit(":", 1)
    options = ["-h", host, "-pn", port, "-f", keys["bits"], "-x", keys["threads"]]
    if keys["security"] == "covert":
        options += ["--covert", "--security", keys["covert"]]
    if keys["tuples"] != "triples":
        options.append(f"--{keys['tuples']}")
    announce("offline")
    output = mp_spdz.run("cnc-offline.x", [*options, "-n", keys["count"]])
    offline = {
        "seconds": output.figure("^Time: #"),
        "cpu_seconds": output.figure("^CPU time: #"),
        "bytes": round(1e9 * output.figure("^Sent # GB")),
    }
    return {"produced": int(output.figure("^Produced #")), "phases": {"offline": offline}}


def online(job: Job, mp_spdz: Installation) -> Result:
    """Chains of multiplications on tuples from files, under a timer inside the program."""
    keys, layout, data = job.keys, layout_of(job), mp_spdz.folder / "Player-Data"
    chains = keys["width"] * keys["threads"]
    rounds = -(-keys["count"] // chains)
    deal(job, layout, data, rounds * chains)
    if job.party < 2:
        drawn = secrets.token_bytes(keys["bits"] // 8)
        Column(job, "input", 1, len(drawn) // 8).append(np.frombuffer(drawn, "<u8"))
        value = int.from_bytes(drawn, "little") % layout.modulus
        (data / f"Input-P{job.party}-0").write_text(str(value))
    domain = ["-F", "16"] if layout.modulus % 2 else ["-R", "64"]
    program = mp_spdz.compile("online", domain, [keys["width"], rounds, keys["threads"]])
    announce("online")
    options: list[object] = ["-F", "--output-file", ".", *layout.options]
    output = mp_spdz.run_machine(layout.program, options, program)
    spending = {
        "seconds": output.figure("^Time1 = #"),
        "bytes": round(1e6 * output.figure("^Data sent = # MB")),
    }
    macs = {"mac_modulus": str(layout.share_modulus), "statistical_bits": 40}
    return {
        "produced": rounds * chains,
        "phases": {"online": spending},
        "modulus": str(layout.modulus),
        "outputs": [hex(int(output.find(r"^Output (-?\d+)")) % layout.modulus)],
        **(macs if layout.key_tag else {}),
    }


def ring_triples(job: Job, mp_spdz: Installation, machine: str, options: list[object]) -> Result:
    bits, count = job.keys["bits"], job.keys["count"]
    program = mp_spdz.compile("triples", ["-R", str(bits)], [count, job.keys["threads"]])
    announce("offline")
    output = mp_spdz.run_machine(machine, options, program)
    offline = {
        "seconds": output.figure("^Time = #"),
        "cpu_seconds": output.figure("^CPU time = #"),
        "bytes": round(1e6 * output.figure("^Data sent = # MB")),
    }
    return {"produced": count, "phases": {"offline": offline}, "modulus": str(2**bits)}


def hand_over(job: Job, mp_spdz: Installation, prefixes: list[str], share_bits: int) -> bytes:
    """Copies the stored shares, each of one element per prefix. Returns their file's header."""
    count, words = job.keys["count"], -(-share_bits // 64)
    with (mp_spdz.folder / "Persistence" / f"Transactions-P{job.party}.data").open("rb") as file:
        header = file.read(int.from_bytes(file.read(8), "little"))
        for name in "abc":
            columns = [Column(job, prefix + name, count, words) for prefix in prefixes]
            for first in range(0, count, ROWS_AT_ONCE):
                shape = (min(ROWS_AT_ONCE, count - first), len(prefixes), share_bits // 8)
                shares = np.fromfile(file, np.uint8, np.prod(shape)).reshape(shape)
                padded = np.pad(shares, [(0, 0), (0, 0), (0, 8 * words - share_bits // 8)])
                for index, column in enumerate(columns):
                    column.append(padded.view("<u8")[:, index].copy())
    return header


def require_private_network(job: Job) -> None:
    """Emulated hosts are private. Loopback is too, unless the machine allows no namespaces."""
    interfaces = {name for name, state in psutil.net_if_stats().items() if state.isup}
    if job.addresses[job.party].startswith("127.") and interfaces != {"lo"}:
        raise Unsupported(
            "MP-SPDZ listens on every interface, and this machine gives it no private network: "
            "see `weir doctor`"
        )


PROTOCOLS = {"triple-ot": triple_ot, "spdz2k": spdz2k, "spdz": spdz, "online": online}


def run(job: Job) -> Result:
    require_private_network(job)
    with tempfile.TemporaryDirectory(dir=job.output) as folder:
        mp_spdz = Installation(job, Path(folder))
        return {
            "libraries": {"mp-spdz": mp_spdz.version()},
            "security_bits": 128,
            "library_work": ["protocol"],
            **PROTOCOLS[job.protocol](job, mp_spdz),
            "peak_rss_bytes": peak_rss_bytes(resource.RUSAGE_CHILDREN),
        }


if __name__ == "__main__":
    serve(run)
