"""What every testbed offers the runner."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Endpoint:
    """Where a party listens. `str` gives the job's `address:port`."""

    address: str
    port: int

    def __str__(self) -> str:
        return f"{self.address}:{self.port}"


@dataclass(frozen=True)
class LinkCheck:
    """A network as measured. The two figures are those between parties 0 and 1."""

    rtt_ms: float | None
    mbit_s: float | None
    measurements: list[dict[str, Any]] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Finding:
    """A line of `weir doctor`. `cure` is None where nothing is lacking."""

    name: str
    ok: bool
    detail: str
    cure: str | None = None


class UnsupportedNetwork(Exception):
    """This machine cannot deliver the network, so its rows are `unsupported`."""

    def __init__(self, reason: str, link_check: LinkCheck | None = None) -> None:
        super().__init__(reason)
        self.reason, self.link_check = reason, link_check


class BrokenTestbed(Exception):
    """The testbed failed for a reason that may pass, so its rows are `failed`."""


class Testbed(ABC):
    """A raised network with one host per party, good for any number of runs in turn."""

    link_check: LinkCheck | None = None

    @abstractmethod
    def endpoints(self) -> list[Endpoint]:
        """Every party's address with an unused port. Call it once per run."""

    @abstractmethod
    def prefix(self, party: int) -> list[str]:
        """Put before a command, runs it on the party's host, with the same pid and files."""

    @abstractmethod
    def wire_bytes(self) -> int | None:
        """Bytes that all hosts have sent so far, or None where no counter tells."""
