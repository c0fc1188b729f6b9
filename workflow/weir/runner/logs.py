"""What the parties said, made fit to keep and to show."""

import re
from collections.abc import Sequence

from weir.planning.cell import Cell
from weir.runner.party import Party

MAX_REASON_LENGTH = 1000


def parties_log(parties: Sequence[Party], cell: Cell) -> str:
    lines = []
    for party in parties:
        lines += [
            f"party {party.index}: {line}\n"
            for line in party.log.decode(errors="replace").splitlines()
        ]
        if party.error:
            lines.append(f"party {party.index} reported: {party.error.reason}\n")
    return _redacted("".join(lines), cell)


def shown_reason(reason: str, cell: Cell) -> str:
    """One short line, with nothing that a terminal would act on."""
    line = " ".join(_redacted(reason, cell).split())
    return "".join(filter(str.isprintable, line[:MAX_REASON_LENGTH]))


def _redacted(text: str, cell: Cell) -> str:
    """A careless backend may print an input. Values too short to tell from other text stay."""
    for secret in cell.private_texts():
        if len(secret) > 2:
            text = re.sub(re.escape(secret), "<private>", text, flags=re.IGNORECASE)
    return text
