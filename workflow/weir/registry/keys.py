"""A protocol's keys: what each accepts, and how a scenario's value for it is read."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, model_validator

from weir.errors import suggest
from weir.reading.document import Node, canonical, parse_path
from weir.reading.values import one_of, parse_boolean, parse_integer

Value = int | bool | str | dict[str, str] | None

# No backend's declaration lifts these.
LIMITS = {"parties": 1000, "count": 2**40, "threads": 1024}


class Declaration(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Numbers(Declaration):
    """Says that each of a key's files is one column of residues."""

    rows: str  # the key that holds their number
    modulus_by: str  # the key whose value selects the modulus
    moduli: dict[int, int]

    def modulus(self, values: Mapping[str, Value]) -> int:
        selector = values.get(self.modulus_by)
        if not isinstance(selector, int) or selector not in self.moduli:
            raise ValueError(f"the backend declares no modulus for this '{self.modulus_by}'")
        return self.moduli[selector]


class CircuitFile(Declaration):
    """Marks a `path` key as a Boolean circuit. `inputs` names the key with the parties' values."""

    inputs: str


class TupleSource(Declaration):
    """Marks a `folder` key as preprocessing: a stored run, or by `builtin` a protocol's name."""

    own: list[str]  # keys that neither pass to that protocol nor come from a stored run
    primes: dict[str, dict[int, int]] = {}  # by protocol and `bits`; others work modulo 2^bits


class Key(Declaration):
    type: Literal["integer", "choice", "boolean", "text", "path", "folder", "mapping", "files"]
    default: Value
    min: int | None = None
    max: int | None = None
    choices: list[int | str] | None = None
    builtin: re.Pattern[str] | None = None
    numbers: Numbers | None = None
    circuit: CircuitFile | None = None
    tuples: TupleSource | None = None
    arithmetic: bool = False
    private: bool = False
    help: str = ""

    @model_validator(mode="before")
    @classmethod
    def _read_scalars(cls, fields: Any) -> Any:
        """The document holds text, whose meaning depends on `type`."""
        if not isinstance(fields, dict):
            return fields
        parse: Any = {"integer": parse_integer, "boolean": parse_boolean}.get(
            str(fields.get("type"))
        )

        def read(value: Any) -> Any:
            if isinstance(value, list):
                return [read(item) for item in value]
            return parse(value) if parse and isinstance(value, str) else value

        return fields | {
            n: read(fields[n]) for n in ("default", "min", "max", "choices") if n in fields
        }

    @model_validator(mode="after")
    def _check_choices(self) -> Self:
        if self.type == "choice" and not self.choices:
            raise ValueError("a key of type 'choice' needs 'choices'")
        if self.type == "choice" and self.default not in (None, *(self.choices or [])):
            raise ValueError(f"the default '{self.default}' is not among 'choices'")
        return self

    def read(self, node: Node) -> Value:
        """The value of `node`. Raises ValueError, whose message never quotes a private value."""
        if node.value is None and self.default is None:
            return None
        try:
            if self.type in ("mapping", "files"):
                return self._read_per_party(node)
            return self._read_scalar(node.text(), node.file.parent)
        except ValueError:
            if self.private and self.type in ("integer", "choice", "boolean"):
                raise ValueError(f"not a valid {self.type}; allowed: {self.allowed()}") from None
            raise

    def files(self, value: Value) -> list[Path]:
        """The files whose content `value` stands for."""
        if self.type == "files" and isinstance(value, dict):
            return [Path(name) for _, name in sorted(value.items())]
        if self.type == "path" and isinstance(value, str) and not self.is_builtin(value):
            return [Path(value)]
        return []

    def allowed(self) -> str:
        if self.choices:
            return ", ".join(map(str, self.choices))
        if self.min is not None and self.max is not None:
            return f"{self.min:,}" if self.min == self.max else f"{self.min:,} to {self.max:,}"
        if self.min is not None:
            return f"{self.min:,} or more"
        return self.type if self.max is None else f"up to {self.max:,}"

    def _read_scalar(self, text: str, folder: Path) -> Value:
        match self.type:
            case "integer":
                return self._within_limits(parse_integer(text))
            case "choice":
                return one_of(self.choices or [])(text)
            case "boolean":
                return parse_boolean(text)
            case "text":
                return text
        return self._read_source(text, folder)

    def _read_source(self, text: str, folder: Path) -> str:
        """A built-in name in its one spelling, or else a path."""
        name, colon, size = text.partition(":")
        for spelling in (name, canonical(name), canonical(name).replace("_", "-")):
            if self.is_builtin(spelling + colon + size):
                is_sized = self.circuit and colon
                return spelling + colon + (str(parse_integer(size.strip())) if is_sized else size)
        try:
            return _existing(folder, text, want_folder=self.type == "folder")
        except ValueError as problem:
            if not self.builtin or "/" in text:
                raise
            hint = suggest(name, re.findall(r"[a-z][\w-]+", self.builtin.pattern))
            raise ValueError(f"{problem}, and no such name is built in; {hint}") from None

    def _within_limits(self, number: int) -> int:
        allowed = self.choices or [number]
        valid = [int(choice) for choice in allowed]
        if self.min is not None:
            valid = [max(choice, self.min) for choice in valid]
        if self.max is not None:
            valid = [min(choice, self.max) for choice in valid]
        nearest = min(valid, key=lambda choice: abs(choice - number))
        if nearest != number:
            raise ValueError(
                f"{number:,} is not offered; the nearest is {nearest:,} (allowed: {self.allowed()})"
            )
        return number

    def _read_per_party(self, node: Node) -> dict[str, str]:
        if not isinstance(node.value, dict):
            raise ValueError("expected a mapping from party numbers, such as {0: ..., 1: ...}")
        entries = {}
        for party, entry in node.value.items():
            if not re.fullmatch(r"0|[1-9]\d{0,5}", party):
                raise ValueError("each entry needs a party number, then ': ', then its value")
            text = entry.text()
            entries[party] = _existing(node.file.parent, text) if self.type == "files" else text
        return entries

    def is_builtin(self, text: str) -> bool:
        return bool(self.builtin and self.builtin.fullmatch(text))


def _existing(folder: Path, name: str, want_folder: bool = False) -> str:
    path = (folder / parse_path(name)).resolve()
    if not (path.is_dir() if want_folder else path.is_file()):
        raise ValueError(f"there is no {'folder' if want_folder else 'file'} {path}")
    return str(path)
