"""The tools that build and deploy the backends: the lines of `weir doctor` about them."""

import re
import shutil
import subprocess
import tomllib

from weir.paths import ROOT
from weir.testbeds import Finding

# Each program, with Debian's package and its use.
_PROGRAMS = {
    "c++": ("g++", "compiles and links the backends"),
    "cmake": ("cmake", "finds or builds SEAL"),
    "make": ("make", "builds SEAL"),
    "clang++": ("clang", "optional; builds a faster SEAL"),
    "ssh": ("openssh-client", "optional; reaches real hosts"),
}


def release() -> dict[str, str]:
    """Its `version` and `rust-version`, from the one file that a checkout and a package share."""
    return dict(tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]["package"])


def diagnose_tools() -> list[Finding]:
    findings = [_rust()]
    for program, (package, use) in _PROGRAMS.items():
        findings.append(_from_debian(program, bool(shutil.which(program)), use, package))
    has_gmp = _output("cc", "-E", "-include", "gmp.h", "-x", "c", "/dev/null") is not None
    return [*findings, _from_debian("GMP", has_gmp, "headers for big integers", "libgmp-dev")]


def _from_debian(name: str, ok: bool, use: str, package: str) -> Finding:
    return Finding(name, ok, use, None if ok else f"sudo apt-get install {package}")


def _rust() -> Finding:
    wanted = release()["rust-version"]
    found = _version(_output("cargo", "--version") or "")
    shown = ".".join(map(str, found)) or "none"
    if found >= _version(wanted):
        return Finding("Rust", True, shown)
    cure = "rustup default stable, or on Debian 12: sudo apt-get install cargo-web rustc-web"
    return Finding("Rust", False, f"found {shown}, and {wanted} or later is needed", cure)


def _version(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", text)[:2]]


def _output(*command: str) -> str | None:
    try:
        return subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL)
    except (OSError, subprocess.CalledProcessError):
        return None
