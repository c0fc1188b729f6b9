"""Checks what the parties produced. It shares no code with a backend and trusts none."""

import importlib
import pkgutil
from collections.abc import Sequence
from pathlib import Path

from weir.verifier import kinds
from weir.verifier.claim import Claim, Rejected, Verdict

__all__ = ["Claim", "Verdict", "output_kinds", "verify"]


def output_kinds() -> list[str]:
    """The names that a protocol may declare as its `output`."""
    return sorted(module.name.replace("_", "-") for module in pkgutil.iter_modules(kinds.__path__))


def verify(output_kind: str, share_folders: Sequence[Path], claim: Claim) -> Verdict:
    """Judges one run. `share_folders` holds each party's folder, in order."""
    if output_kind not in output_kinds():
        known = ", ".join(output_kinds())
        return Verdict(False, "false", f"no verifier for output '{output_kind}' (known: {known})")
    kind = importlib.import_module(f"{kinds.__name__}.{output_kind.replace('-', '_')}")
    try:
        claim.require_parties(len(share_folders))
        return Verdict(True, kind.check(share_folders, claim))
    except Rejected as rejection:
        return Verdict(False, "false", str(rejection))
