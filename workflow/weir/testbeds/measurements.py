"""What a link check finds, and when that passes. Emulated and real links are held to the same."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from typing import Any

from weir.testbeds.base import LinkCheck, UnsupportedNetwork

ATTEMPTS = 4
_RTT_SHARE, RTT_FLOOR_MS = 0.05, 0.3
_BANDWIDTH_SHARE = 0.1
Ends = tuple[int, int]


@dataclass(frozen=True)
class Measurement:
    quantity: str
    where: str
    unit: str
    asked: float | None  # None on real links that are taken as they are
    measured: float | None
    tolerance: float | None

    @property
    def ok(self) -> bool:
        if self.asked is None or self.tolerance is None:
            return self.measured is not None
        return self.measured is not None and abs(self.measured - self.asked) <= self.tolerance

    def record(self, attempts: int) -> dict[str, Any]:
        fields = asdict(self) | {"ok": self.ok, "attempts": attempts}
        return {
            name: round(value, 4) if isinstance(value, float) else value
            for name, value in fields.items()
        }

    def __str__(self) -> str:
        found = "nothing" if self.measured is None else f"{self.measured:.4g} {self.unit}"
        asked = "" if self.asked is None else f"asked {self.asked:g} {self.unit}, "
        return f"{self.quantity} {self.where}: {asked}measured {found}"


# Takes the attempt's number, and measures for longer the higher that is.
Step = Callable[[int], list[Measurement]]


def rtt_tolerance_ms(rtt_ms: float) -> float:
    return max(_RTT_SHARE * rtt_ms, RTT_FLOOR_MS)


def between(ends: Ends) -> str:
    return f"between parties {ends[0]} and {ends[1]}"


def bandwidth(where: str, asked: int | None, measured: float) -> Measurement:
    megabits = asked and asked / 1e6
    tolerance = megabits and _BANDWIDTH_SHARE * megabits
    return Measurement("bandwidth", where, "Mbit/s", megabits, measured / 1e6, tolerance)


def take_steps(steps: Iterable[Step], settings: dict[str, Any], who: str) -> LinkCheck:
    """Tries a step that misses again, for longer. If it always does, the network is unsupported."""
    records: list[dict[str, Any]] = []
    misses: list[str] = []
    for step in steps:
        for attempt in range(1, ATTEMPTS + 1):
            found = step(attempt)
            if all(measurement.ok for measurement in found):
                break
        records += [each.record(attempt) for each in found]
        misses += [str(each) for each in found if not each.ok]
    first = {record["quantity"]: record["measured"] for record in reversed(records)}
    check = LinkCheck(first["round trip"], first["bandwidth"], records, settings)
    if misses:
        reason = f"{who} cannot deliver the network: {'; '.join(misses)}"
        raise UnsupportedNetwork(reason, check)
    return check
