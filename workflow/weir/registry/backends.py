"""Finding backends, and loading their files."""

import glob
import os
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from weir.errors import WeirError, suggest
from weir.paths import BACKENDS
from weir.reading.document import Node, read_document
from weir.registry.keys import Key
from weir.registry.manifest import CONTRACT, Build, Case, Manifest, Needs, Protocol

MANIFEST = "backend.yaml"
DEFAULT_BACKEND = "rust"
T = TypeVar("T")

_MANIFEST = TypeAdapter(Manifest)
_PROTOCOLS = TypeAdapter(dict[str, Protocol])
_FIELDS = sorted(
    {n for model in (Manifest, Build, Protocol, Case, Needs, Key) for n in model.model_fields}
)


@dataclass(frozen=True, eq=False)
class Backend:
    folder: Path
    manifest: Manifest
    protocols: dict[str, Protocol]

    @property
    def name(self) -> str:
        return self.manifest.name

    def lacks(self, built: bool) -> list[str]:
        """What this machine is missing, each with its cure. A finished build needs no compiler."""
        build = self.manifest.build
        programs = {} if built and build.command else build.programs
        return [
            f"'{program}' is not on PATH: install {cure}"
            for program, cure in programs.items()
            if not shutil.which(program)
        ] + [
            f"{variable} is not set: {cure}"
            for variable, cure in build.environment.items()
            if not os.environ.get(variable)
        ]


def find_backends(extra: Iterable[Path] = ()) -> dict[str, Backend]:
    """Weir's own backends and those in `extra`, by name."""
    backends: dict[str, Backend] = {}
    folders = [folder for place in (BACKENDS, *extra) for folder in backend_folders(place)]
    for folder in dict.fromkeys(folders):
        backend = load_backend(folder)
        if other := backends.get(backend.name):
            raise WeirError(
                f"{folder / MANIFEST}: the name '{backend.name}' is taken by {other.folder}"
            )
        backends[backend.name] = backend
    return backends


def protocol_names(backends: Iterable[Backend]) -> list[str]:
    return sorted({name for backend in backends for name in backend.protocols})


def backends_offering(protocol: str, backends: Iterable[Backend]) -> list[Backend]:
    """The default backend comes first."""
    offering = (backend for backend in backends if protocol in backend.protocols)
    return sorted(offering, key=lambda backend: backend.name != DEFAULT_BACKEND)


def backend_folders(place: Path) -> list[Path]:
    """`place` if it is a backend, or else the backends directly inside it."""
    files = [place / MANIFEST] if (place / MANIFEST).is_file() else place.glob(f"*/{MANIFEST}")
    return sorted(file.parent.resolve() for file in files)


def load_backend(folder: Path) -> Backend:
    document = read_document(folder / MANIFEST)
    manifest = _validated(_MANIFEST, document)
    protocols: dict[str, Protocol] = {}
    for pattern in manifest.include:
        for file in matching(folder, pattern):
            included = read_document(file)
            protocols |= _validated(_PROTOCOLS, included.at(["protocols"]))
    return Backend(folder, manifest, protocols | manifest.protocols)


def load_tool(folder: Path) -> Backend:
    """A program of the harness's own, whose build.yaml has a backend's `build` and `command`."""
    fields = read_document(folder / "build.yaml").plain()
    return Backend(folder, Manifest(contract=CONTRACT, name=folder.name, **fields), {})


def matching(folder: Path, pattern: str) -> list[Path]:
    # Path.glob refuses absolute patterns and '.'.
    return [folder / name for name in sorted(glob.glob(pattern, root_dir=folder))]  # noqa: PTH207


def _validated(schema: TypeAdapter[T], node: Node) -> T:
    try:
        return schema.validate_python(node.plain())
    except ValidationError as invalid:
        lines = []
        for problem in invalid.errors():
            path = problem["loc"]
            message = problem["msg"].removeprefix("Value error, ")
            if problem["type"] == "missing":
                message = "is missing"
            elif problem["type"] == "extra_forbidden":
                message = f"unknown field; {suggest(str(path[-1]), _FIELDS).partition(' (')[0]}"
            lines.append(str(node.at(path).error(f"{'.'.join(map(str, path))}: {message}")))
        raise WeirError("\n".join(lines)) from None
