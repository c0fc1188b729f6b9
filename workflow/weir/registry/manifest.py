"""The schema of backend.yaml. docs/backends.md describes each field."""

from typing import Any, Literal, Self

from pydantic import Field, PositiveInt, field_validator, model_validator

from weir.reading.document import canonical
from weir.registry.keys import Declaration, Key
from weir.results.columns import RESERVED_NAMES

CONTRACT = 1

Adversary = Literal["passive", "covert", "active"]
Threshold = Literal["all-but-one", "minority"]


class Needs(Declaration):
    """Bytes per party, as formulas over the integer keys."""

    memory: str | None = None
    disk: str | None = None


class Case(Declaration):
    when: dict[str, str | list[str] | None]
    keys: dict[str, dict[str, Any]] = Field(default_factory=dict)
    unsupported: str | None = None
    task: str | None = None
    output: str | None = None
    adversary: Adversary | None = None
    max_corrupt: Threshold | None = None
    dealer: bool | None = None
    caveat: str | None = None
    needs: Needs | None = None
    processes: PositiveInt | None = None


class Protocol(Declaration):
    summary: str = ""
    task: str
    output: str
    adversary: Adversary
    max_corrupt: Threshold = "all-but-one"
    dealer: bool = False
    caveat: str | None = None
    needs: Needs = Needs()
    processes: PositiveInt | None = None
    keys: dict[str, Key]
    cases: list[Case] = Field(default_factory=list)

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        parties = self.keys.get("parties")
        if not parties or parties.type != "integer" or parties.default is None:
            raise ValueError("'keys' needs 'parties', an integer with a default")
        for name in self.keys:
            if name in RESERVED_NAMES:
                raise ValueError(f"no key may be called '{name}', which the harness uses")
            if name != canonical(name):
                raise ValueError(f"write the key '{name}' as '{canonical(name)}'")
        for case in self.cases:
            for name in (*case.when, *case.keys):
                if name not in self.keys:
                    raise ValueError(f"a case names '{name}', which is not among 'keys'")
            for name, changes in case.keys.items():
                changed(self.keys[name], changes)
        return self


class Build(Declaration):
    command: list[str] = Field(default_factory=list)
    sources: list[str] = Field(default_factory=lambda: ["."])
    keep: list[str] = Field(default_factory=list)
    programs: dict[str, str] = Field(default_factory=dict)
    environment: dict[str, str] = Field(default_factory=dict)

    @field_validator("programs", mode="before")
    @classmethod
    def _allow_list(cls, programs: Any) -> Any:
        return {str(name): name for name in programs} if isinstance(programs, list) else programs


class Manifest(Declaration):
    contract: int = Field(ge=1, le=CONTRACT)
    name: str = Field(pattern=r"^[a-z0-9][a-z0-9_.-]*$")
    summary: str = ""
    build: Build = Build()
    command: list[str] = Field(min_length=1)
    channels: list[Literal["tls", "plain"]] = Field(default=["tls", "plain"], min_length=1)
    samples: list[str] = Field(default_factory=list)
    include: list[str] = Field(default_factory=list)
    protocols: dict[str, Protocol] = Field(default_factory=dict)


def changed(key: Key, changes: dict[str, Any]) -> Key:
    """`key` with a case's changes."""
    return Key.model_validate(key.model_dump() | changes)
