"""One party that makes triples with SPU: it multiplies two random shared vectors by Cheetah."""

import os
import re
import resource
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from weir_adapter import Column, Failure, Job, Result, Unsupported, announce, peak_rss_bytes, serve

try:
    from spu import libspu
except ModuleNotFoundError:
    libspu = None

# Cheetah gives each party half of a vector, and rounds that up to its ring degree.
SLOTS = 2 * 8192
# SPU waits a round trip for each call, so calls are as large as memory comfortably allows.
BATCH = 2**20


class Multiplier:
    """SPU's product of two shared vectors of one length."""

    def __init__(self, runtime: Any, config: Any, job: Job, length: int) -> None:
        tensor = f"tensor<{length}xui{job.keys['bits']}>"
        program = f"""func.func @main(%a: {tensor}, %b: {tensor}) -> {tensor} {{
            %c = stablehlo.multiply %a, %b : {tensor}
            return %c : {tensor}
        }}"""
        secret = libspu.Visibility.VIS_SECRET
        source = libspu.CompilationSource(
            libspu.SourceIRType.STABLEHLO, program.encode(), [secret, secret]
        )
        code = libspu.compile(source, libspu.CompilerOptions())
        self._executable = libspu.Executable("multiply", ["a", "b"], ["c"], code)
        self._runtime = runtime
        self._zeros = np.zeros(length, f"<u{job.keys['bits'] // 8}")
        # A share of the right shape and type, whose content each call replaces.
        self._share = libspu.IoWrapper(2, config).MakeShares(self._zeros, secret)[job.party]

    def triples(self) -> list[NDArray[Any]]:
        """This party's shares of a, b and c."""
        shares = [os.urandom(self._zeros.nbytes) for _ in "ab"]
        chunk = libspu.ValueChunk()
        for name, share in zip("ab", shares, strict=True):
            chunk.ParseFromString(self._share.share_chunks[0])
            chunk.content = share
            self._share.share_chunks = [chunk.SerializeToString()]
            self._runtime.SetVar(name, self._share)
        self._runtime.Run(self._executable)
        chunk.ParseFromString(self._runtime.GetVar("c").share_chunks[0])
        return [np.frombuffer(share, self._zeros.dtype) for share in (*shares, chunk.content)]


class Meter:
    """The figures of each phase. SPU tells its payload only to its log."""

    def __init__(self, link: Any, log: Path) -> None:
        self.phases: dict[str, dict[str, float]] = {}
        self._link, self._log = link, log
        self._sink_seconds = 0.0

    @contextmanager
    def phase(self, name: str) -> Iterator[None]:
        self._link.barrier()
        announce(name)
        before = self._readings()
        yield
        self.phases[name] = {key: now - before[key] for key, now in self._readings().items()}

    @contextmanager
    def sink(self) -> Iterator[None]:
        before = time.thread_time()
        yield
        self._sink_seconds += time.thread_time() - before

    def _readings(self) -> dict[str, float]:
        sent = re.findall(r"total send bytes (\d+)", self._log.read_text())
        return {
            "seconds": time.perf_counter(),
            "cpu_seconds": time.process_time() - self._sink_seconds,
            "bytes": sum(map(int, sent)),
        }


def log_to(log: Path) -> None:
    options = libspu.logging.LogOptions()
    options.enable_console_logger = False
    options.system_log_path = str(log)
    libspu.logging.setup_logging(options)


def connect(job: Job) -> Any:
    description = libspu.link.Desc()
    for party, address in enumerate(job.addresses):
        description.add_party(str(party), address)
    description.recv_timeout_ms = description.http_timeout_ms = int(1000 * job.timeout_seconds)
    description.connect_retry_interval_ms = 100
    description.connect_retry_times = int(10 * job.timeout_seconds)
    return libspu.link.create_brpc(description, job.party)


def make_triples(job: Job, log: Path) -> Result:
    bits = job.keys["bits"]
    produced = -(-job.keys["count"] // SLOTS) * SLOTS
    lengths = Counter(min(BATCH, produced - start) for start in range(0, produced, BATCH))
    field = getattr(libspu.FieldType, f"FM{bits}")
    config = libspu.RuntimeConfig(libspu.ProtocolKind.CHEETAH, field)
    config.max_concurrency = job.keys["threads"]
    config.enable_pphlo_profile = True
    columns = [Column(job, name, produced, 1) for name in "abc"]

    log_to(log)
    link = connect(job)
    meter = Meter(link, log)
    with meter.phase("setup"):
        runtime = libspu.RuntimeWrapper(link, config)
        multipliers = {size: Multiplier(runtime, config, job, size) for size in (SLOTS, *lengths)}
        # SPU makes and exchanges its keys in its first product.
        multipliers[SLOTS].triples()
    with meter.phase("offline"):
        for length in lengths.elements():
            shares = multipliers[length].triples()
            with meter.sink():
                for column, share in zip(columns, shares, strict=True):
                    column.append(share)
    link.stop_link()
    return {
        "produced": produced,
        "phases": meter.phases,
        "peak_rss_bytes": peak_rss_bytes(resource.RUSAGE_SELF),
        "modulus": str(2**bits),
        "security_bits": 128,
        "library_work": ["protocol"],
        "libraries": {"spu": version("spu")},
    }


def run(job: Job) -> Result:
    if libspu is None:
        raise Unsupported("SPU has no package for this Python: run Weir on Python 3.11")
    with tempfile.TemporaryDirectory(dir=job.output) as folder:
        try:
            return make_triples(job, Path(folder) / "spu.log")
        except RuntimeError as problem:
            raise Failure(f"SPU failed: {' '.join(str(problem).split())[:300]}") from None


if __name__ == "__main__":
    serve(run)
