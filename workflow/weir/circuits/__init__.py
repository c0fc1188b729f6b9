"""Boolean circuits in the clear: checked before a run is built, and evaluated by the verifier."""

from functools import lru_cache
from pathlib import Path

from weir.circuits import bristol, generators
from weir.circuits.circuit import Circuit, CircuitError, given_inputs

__all__ = ["Circuit", "CircuitError", "given_inputs", "load"]


def load(name: str) -> Circuit:
    """The generator's circuit of that name, such as `and:1000`, or else the file at that path."""
    if generated := generators.by_name(name):
        return generated
    path = Path(name)
    try:
        return _read(path, path.stat().st_mtime_ns)
    except OSError as problem:
        raise CircuitError(f"{path}: {problem.strerror}") from None


@lru_cache(maxsize=16)
def _read(path: Path, _version: int) -> Circuit:
    return bristol.read(path)
