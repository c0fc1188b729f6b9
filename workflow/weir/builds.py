"""Building backends into the cache, once for each content of their sources."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from weir import paths
from weir.errors import WeirError
from weir.files import digest, file_digest
from weir.janitor import Janitor
from weir.locks import machine_shared, waiting_for
from weir.registry.backends import Backend, matching

_FINISHED = ".finished"
_NOT_SOURCES = ("__pycache__", "target", "results")
_LOG_LINES_SHOWN = 25


@dataclass(frozen=True, eq=False)
class Build:
    """A backend with its sources as they were when the plan was made."""

    backend: Backend
    id: str
    folder: Path

    @classmethod
    def of(cls, backend: Backend) -> "Build":
        identity = _identity(backend)
        return cls(backend, identity, paths.cache() / "builds" / f"{backend.name}-{identity}")

    @property
    def log(self) -> Path:
        return self.folder.with_name(f"{self.folder.name}.log")

    def is_finished(self) -> bool:
        return not self.backend.manifest.build.command or (self.folder / _FINISHED).exists()

    def lacks(self) -> str | None:
        lacks = self.backend.lacks(self.is_finished())
        return f"backend {self.backend.name}: {'; '.join(lacks)}" if lacks else None

    def party_command(self, **elsewhere: str) -> list[str]:
        """`elsewhere` gives placeholders the values that they have on another machine."""
        return self._filled_in(self.backend.manifest.command, **elsewhere)

    def make(self, janitor: Janitor) -> None:
        """Builds unless the cache has this build."""
        if self.is_finished():
            return
        with (
            waiting_for(self.log.with_suffix(".lock"), "the same build in another workflow"),
            # Backends share the target folder, so one must keep its files before the next starts.
            waiting_for(self._target() / "weir.lock", "another build"),
            machine_shared(),
        ):
            if self.is_finished():
                return
            print(f"Building {self.backend.name}; its log is {self.log}", file=sys.stderr)
            shutil.rmtree(self.folder, ignore_errors=True)
            self.folder.mkdir(parents=True)
            try:
                self._compile(janitor)
                self._keep_files()
            except OSError as problem:
                raise WeirError(f"building {self.backend.name} failed: {problem}") from None
            if _identity(self.backend) != self.id:
                raise WeirError(f"the sources of {self.backend.name} changed during its build")
            (self.folder / _FINISHED).touch()

    def _compile(self, janitor: Janitor) -> None:
        command = self._filled_in(self.backend.manifest.build.command)
        with (
            self.log.open("wb") as log,
            janitor.spawn(
                command, cwd=self.backend.folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            ) as process,
        ):
            status = process.wait()
        if status != 0:
            ending = self.log.read_text(errors="replace").splitlines()[-_LOG_LINES_SHOWN:]
            raise WeirError("\n".join([f"building {self.backend.name} failed:", *ending]))

    def _keep_files(self) -> None:
        for name in self.backend.manifest.build.keep:
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(self._target() / name, self.folder / name)

    def _target(self) -> Path:
        if target := os.environ.get("WEIR_TARGET"):
            return Path(target).absolute()
        # Cargo and make go by file times, and would take one checkout's objects for another's.
        folder = self.backend.folder
        tree = paths.ROOT if folder.is_relative_to(paths.ROOT) else folder
        return paths.cache() / "targets" / digest(str(tree))

    def _filled_in(self, command: list[str], **elsewhere: str) -> list[str]:
        places = {
            "build": self.folder,
            "target": self._target(),
            "backend": self.backend.folder,
            "python": sys.executable,
        }
        for name, place in (places | elsewhere).items():
            command = [word.replace(f"{{{name}}}", str(place)) for word in command]
        return command


def _identity(backend: Backend) -> str:
    """Depends on what is built and how, but not on where the sources lie."""
    build = backend.manifest.build
    sources = {
        os.path.relpath(file, backend.folder): file_digest(file) for file in source_files(backend)
    }
    environment = {name: os.environ.get(name) for name in build.environment}
    return digest([sources, environment, build.command, build.keep, backend.manifest.command])


def source_files(backend: Backend) -> Iterator[Path]:
    for pattern in backend.manifest.build.sources:
        for place in matching(backend.folder, pattern):
            yield from _source_files(place)


def _source_files(place: Path) -> Iterator[Path]:
    if place.is_file():
        yield place
    elif place.is_dir() and not (place / paths.WORK_FOLDER).exists():
        for child in place.iterdir():
            if not child.name.startswith(".") and child.name not in _NOT_SOURCES:
                yield from _source_files(child)
