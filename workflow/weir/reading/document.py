"""A YAML file as a tree that remembers its lines.

Scalars stay text, so that `0x1f`, `no` and `1e6` mean what their key says, not what YAML guesses.
"""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import yaml

from weir.errors import WeirError, suggest

MAX_FILE_BYTES = 1 << 20
MAX_DEPTH = 16
MAX_NODES = 200_000

_NULLS = ("", "~", "null", "Null", "NULL")
_PASTED = {
    "\t": "indent with spaces, not tabs",
    "\N{NO-BREAK SPACE}": "replace the no-break spaces with plain ones",
    "```": "remove the lines with ```",
}
T = TypeVar("T")


def canonical(name: str) -> str:
    """The form in which names are compared: any letter case, `-` or `_`."""
    return name.strip().lower().replace("-", "_").replace(" ", "_")


def match(name: str, choices: Iterable[T]) -> T | None:
    return next((choice for choice in choices if canonical(str(choice)) == canonical(name)), None)


def parse_path(text: str) -> Path:
    try:
        return Path(text).expanduser()
    except RuntimeError:
        raise ValueError(f"there is no home folder {Path(text).parts[0]}") from None


@dataclass(frozen=True, eq=False)
class Node:
    file: Path
    line: int
    value: "str | list[Node] | dict[str, Node] | None"
    size: int = 1  # nodes below, with aliases written out

    def error(self, message: str) -> WeirError:
        return WeirError(f"{self.file}:{self.line}: {message}")

    def text(self) -> str:
        if self.value is None:
            raise ValueError("the value is missing")
        if not isinstance(self.value, str):
            raise ValueError("expected a single value")
        return self.value.strip()

    def read(self, key: str, parse: Callable[[str], T]) -> T:
        """The scalar as `parse` reads it, or an error with file and line."""
        try:
            return parse(self.text())
        except ValueError as problem:
            raise self.error(f"{key}: {problem}") from None

    def path(self, key: str) -> Path:
        """The scalar as a path, which starts at the file's folder if it is relative."""
        return self.file.parent / self.read(key, parse_path)

    def alternatives(self) -> list["Node"]:
        """The items of a list; anything else counts as a list of one."""
        if self.value == []:
            raise self.error("the list is empty")
        return self.value if isinstance(self.value, list) else [self]

    def fields(self, what: str, known: Iterable[str] | None = None) -> dict[str, "Node"]:
        """A mapping's entries under their canonical names, which must be among `known`."""
        if not isinstance(self.value, dict):
            raise self.error(f"{what} must be a mapping, written as 'key: value' lines")
        fields = {canonical(key): node for key, node in self.value.items()}
        if known is not None:
            names = list(known)
            for key, node in fields.items():
                if key not in names:
                    raise node.error(f"unknown key '{key}' in {what}; {suggest(key, names)}")
        return fields

    def refuse_misplaced(self, keys: Container[str], place: str) -> None:
        """For keys that exist elsewhere, the nearest choice here would only mislead."""
        for key, node in self.value.items() if isinstance(self.value, dict) else ():
            if canonical(key) in keys:
                raise node.error(f"'{key}' belongs {place}")

    def at(self, path: Iterable[str | int]) -> "Node":
        """The deepest node along `path` that exists."""
        node = self
        for step in path:
            if isinstance(node.value, dict) and str(step) in node.value:
                node = node.value[str(step)]
            elif isinstance(node.value, list) and isinstance(step, int):
                node = node.value[step]
        return node

    def plain(self) -> Any:
        if isinstance(self.value, dict):
            return {key: node.plain() for key, node in self.value.items()}
        if isinstance(self.value, list):
            return [node.plain() for node in self.value]
        return self.value


def read_one(fields: Mapping[str, Node], key: str, parse: Callable[[str], T], default: T) -> T:
    return fields[key].read(key, parse) if key in fields else default


def read_distinct(
    fields: Mapping[str, Node], key: str, parse: Callable[[str], T], default: T
) -> list[T]:
    """The values of a key that may hold a list."""
    if key not in fields:
        return [default]
    return list(dict.fromkeys(node.read(key, parse) for node in fields[key].alternatives()))


def read_document(path: Path) -> Node:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as problem:
        raise WeirError(f"{path}: {problem.strerror}") from None
    return parse_document(content, path)


def parse_document(content: bytes, path: Path) -> Node:
    """`path` names the text in errors."""
    if len(content) > MAX_FILE_BYTES:
        raise WeirError(f"{path}: larger than the limit of {MAX_FILE_BYTES >> 20} MiB")
    try:
        return _Composer(path, yaml.parse(content, yaml.CSafeLoader)).document()
    except yaml.MarkedYAMLError as problem:
        # The library's own message may quote the line, which may hold a party's input.
        line = problem.problem_mark.line + 1 if problem.problem_mark else 1
        nearby = b"".join(content.splitlines()[max(line - 2, 0) : line])
        advice = "".join(f"; {cure}" for mark, cure in _PASTED.items() if mark.encode() in nearby)
        raise WeirError(f"{path}:{line}: not valid YAML: {problem.problem}{advice}") from None
    except yaml.reader.ReaderError as problem:
        line = content.count(b"\n", 0, problem.position) + 1
        raise WeirError(f"{path}:{line}: {problem.reason}; save the file as UTF-8") from None


class _Composer:
    """Builds the tree from the parser's events, and stops at once at a limit."""

    def __init__(self, file: Path, events: Iterator[Any]) -> None:
        self.file = file
        self.events = events
        self.anchors: dict[str, Node] = {}

    def document(self) -> Node:
        starts = (event for event in self.events if isinstance(event, yaml.DocumentStartEvent))
        roots = (self.node(next(self.events), depth=1) for _ in starts)
        filled = (root for root in roots if root.value is not None)
        root = next(filled, None)
        if root is None:
            raise WeirError(f"{self.file}: the file is empty")
        if second := next(filled, None):
            raise second.error("a second document follows '---'; keep one to a file")
        return root

    def node(self, event: Any, depth: int, line: int | None = None) -> Node:
        here = Node(self.file, line or event.start_mark.line + 1, None)
        if depth > MAX_DEPTH:
            raise here.error(f"nested deeper than the limit of {MAX_DEPTH} levels")
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise here.error(f"no anchor '&{event.anchor}' stands before this alias")
            return self.anchors[event.anchor]
        if isinstance(event, yaml.ScalarEvent):
            is_null = not event.style and event.value in _NULLS
            node = here if is_null else Node(self.file, here.line, event.value)
        elif isinstance(event, yaml.SequenceStartEvent):
            items = [self.node(item, depth + 1) for item in self.until(yaml.SequenceEndEvent)]
            node = Node(self.file, here.line, items, 1 + sum(item.size for item in items))
        else:
            entries = self.entries(depth + 1)
            node = Node(self.file, here.line, entries, 1 + sum(n.size for n in entries.values()))
        if node.size > MAX_NODES:
            raise here.error(f"more than the limit of {MAX_NODES:,} values")
        if event.anchor:
            self.anchors[event.anchor] = node
        return node

    def entries(self, depth: int) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        merged: dict[str, Node] = {}
        lines: dict[str, int] = {}
        for event in self.until(yaml.MappingEndEvent):
            key = self.node(event, depth)
            if not isinstance(key.value, str):
                raise key.error("a key must be a name")
            if first := lines.get(canonical(key.value)):
                raise key.error(f"'{key.value}' is repeated; it first stands on line {first}")
            lines[canonical(key.value)] = key.line
            value = self.node(next(self.events), depth, key.line)
            if key.value != "<<":
                entries[key.value] = value
                continue
            for source in value.alternatives():
                if not isinstance(source.value, dict):
                    raise key.error("'<<' takes the alias of a mapping")
                merged = source.value | merged
        return {key: node for key, node in merged.items() if canonical(key) not in lines} | entries

    def until(self, end: type) -> Iterator[Any]:
        while not isinstance(event := next(self.events), end):
            yield event
