"""Result folders with known figures."""

import csv
import itertools
import json
import random

LINKS = {"lan1": (1000, 0.5), "wan": (100, 100), "wan50": (50, 100), "wan500": (500, 100)}
# Setup seconds, CPU seconds and bytes for a pair of parties at 64 bits.
COSTS = {"lean": (0.2, 12e-6, 150), "chatty": (0.01, 0.5e-6, 1000)}


def run(protocol="lean", backend="rust", network="lan1", parties=2, bits=64, count=2**16, **rest):
    setup, cpu, size = COSTS.get(protocol, COSTS["lean"])
    bandwidth, rtt = LINKS.get(network, LINKS["lan1"])
    sent = round(size * count * bits / 64 * parties * (parties - 1) / 2)
    work = cpu * count * (parties - 1) * bits / 64 * (1 if backend == "rust" else 1.6)
    outcome = {
        "testbed": "emulated",
        "scenario": "made up",
        "bandwidth_mbit_s": bandwidth,
        "rtt_ms": rtt,
        "produced": count,
        "task": "triples",
        "adversary": "passive",
        "max_corrupt": "all-but-one",
        "dealer": "false",
        "source": "measured",
        "status": "ok",
        "reason": "",
        "verified": "true",
        "setup_seconds": setup + rtt / 500,
        "offline_seconds": max(work / 2, 8 * sent / parties / bandwidth / 0.95e6) + rtt / 1000,
        "online_seconds": "",
        "setup_bytes": 9000,
        "offline_bytes": sent,
        "offline_cpu_seconds": work,
        "rounds": 9,
        "peak_rss_bytes": 50_000_000,
        "measured_rtt_ms": rtt * 1.02,
        "measured_mbit_s": bandwidth * 0.96,
        "security_bits": 128,
        "statistical_bits": 40,
        "library_work": "none" if (protocol, backend) == ("chatty", "seal") else "ring",
        "oversubscribed": str(parties > 2).lower(),
        "build": f"{backend}-1",
        "machine_id": "m1",
    }
    keys = {"protocol": protocol, "backend": backend, "network": network, "parties": parties}
    keys |= {"bits": bits, "count": count, "threads": 1, "preset": "default"}
    keys |= {key: value for key, value in rest.items() if key not in outcome}
    return keys | outcome | rest


def sweep(**lists):
    values = itertools.product(*lists.values())
    return [run(**dict(zip(lists, each, strict=True))) for each in values]


def quick():
    return sweep(
        protocol=["lean", "chatty"],
        backend=["rust", "seal"],
        network=["lan1", "wan"],
        parties=[2, 3],
        bits=[32, 64],
    )


def write(folder, cells, repetitions=3, noise=0.02, seed=0, record=None):
    """Repeats each cell with log-normal noise on its times. `record` becomes each run.json."""
    rng = random.Random(seed)
    rows = []
    for repetition, cell in itertools.product(range(1, repetitions + 1), cells):
        times = {k: v for k, v in cell.items() if k.endswith("_seconds") and v != ""}
        noisy = {name: seconds * rng.lognormvariate(0, noise) for name, seconds in times.items()}
        rows.append({"run_id": f"r{len(rows)}", "repetition": repetition} | cell | noisy)
    keys = [key for row in rows for key in list(row)[: list(row).index("testbed")]]
    header = list(dict.fromkeys([*keys, *(key for row in rows for key in row)]))
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "runs.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, header)
        writer.writeheader()
        writer.writerows(rows)
    for row in rows if record else []:
        (folder / "runs" / row["run_id"]).mkdir(parents=True, exist_ok=True)
        (folder / "runs" / row["run_id"] / "run.json").write_text(json.dumps(record))
    return folder
