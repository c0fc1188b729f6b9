"""Running the programs of the user's MP-SPDZ, and reading what they print."""

import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from weir_adapter import Failure, Job, Unsupported

PROGRAMS = Path(__file__).parent / "programs"
NUMBER = r"([\d.]+(?:e[-+]?\d+)?)"


@dataclass(frozen=True)
class Output:
    """What a program printed."""

    text: str

    def figure(self, pattern: str) -> float:
        """The number that stands for # in the regular expression `pattern`."""
        return float(self.find(pattern))

    def find(self, pattern: str) -> str:
        """The text of the first group in `pattern`, or of its #."""
        found = re.search(pattern.replace("#", NUMBER), self.text, re.MULTILINE)
        if not found:
            raise Failure(f"MP-SPDZ printed no line like '{pattern}'")
        return found[1]


class Installation:
    """MP-SPDZ, working in a private folder so that the installation stays untouched."""

    def __init__(self, job: Job, folder: Path) -> None:
        self._home = Path(os.environ["MP_SPDZ_HOME"])
        self._job = job
        self.folder = folder
        for name in ("Player-Data", "Persistence"):
            (folder / name).mkdir()

    def version(self) -> str:
        found = re.search(r"^## (\S+)", self._file("CHANGELOG.md").read_text(), re.MULTILINE)
        return found[1] if found else "unknown"

    def compile(self, source: str, options: list[str], arguments: list[object]) -> str:
        """Compiles one of the adapter's programs, and returns the name to run it by."""
        compiler = [sys.executable, self._file("compile.py")]
        self._execute([*compiler, *options, PROGRAMS / f"{source}.mpc", *arguments])
        return "-".join(map(str, [source, *arguments]))

    def run_machine(self, machine: str, options: list[object], program: str) -> Output:
        (self.folder / "hosts").write_text("\n".join(self._job.addresses) + "\n")
        return self.run(machine, ["--ip-file-name", "hosts", "--verbose", *options, program])

    def run(self, name: str, options: list[object]) -> Output:
        party = ["-p", self._job.party, "-N", len(self._job.addresses)]
        return self._execute([self._file(name), *party, *options])

    def _file(self, name: str) -> Path:
        if not (self._home / name).is_file():
            raise Unsupported(f"MP_SPDZ_HOME has no {name}: install MP-SPDZ 0.4, with that file")
        return self._home / name

    def _execute(self, command: list[object]) -> Output:
        ended = subprocess.run(
            list(map(str, command)),
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            check=False,
        )
        if "adding -DINSECURE" in ended.stdout:
            raise Unsupported("this benchmark needs an MP-SPDZ that was compiled with -DINSECURE")
        if ended.returncode:
            ending = " ".join(ended.stdout.splitlines()[-2:])
            raise Failure(f"MP-SPDZ ended with status {ended.returncode}: {ending}")
        return Output(ended.stdout)
