"""Find and run MLIR 22's command-line tools."""

import functools
import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

DEBIAN_BIN = Path("/usr/lib/llvm-22/bin")
HOW_TO_INSTALL = "install Debian's mlir-22-tools, or set MLIR_BIN to MLIR 22's bin directory"
GENERIC = ("-mlir-print-op-generic", "-mlir-print-local-scope")


class ToolError(RuntimeError):
    """A step failed. `status` is negative for a signal and None for a timeout."""

    def __init__(self, step: str, status: int | None, detail: str) -> None:
        lines = [s for s in detail.splitlines() if "error" in s] or detail.splitlines() or [""]
        super().__init__(f"{step} (status {status}): {lines[0][:300]}")
        self.step, self.status, self.detail = step, status, detail


@functools.cache
def mlir_bin() -> Path | None:
    """Return the directory with mlir-opt and mlir-runner: `MLIR_BIN`, Debian's, or one on PATH."""
    if chosen := os.environ.get("MLIR_BIN"):
        candidates = [Path(chosen)]
    else:
        on_path = filter(None, map(shutil.which, ("mlir-opt-22", "mlir-opt")))
        candidates = [DEBIAN_BIN, *(Path(found).resolve().parent for found in on_path)]
    for directory in candidates:
        if all((directory / name).is_file() for name in ("mlir-opt", "mlir-runner")):
            return directory
    return None


def mlir_tool(name: str) -> Path:
    """Return the path of one of MLIR's tools."""
    directory = mlir_bin()
    if directory is None:
        raise FileNotFoundError(f"{name} was not found: {HOW_TO_INSTALL}")
    return directory / name


def llc() -> str | None:
    """Return the path of LLVM 22's code generator, if it is beside MLIR's tools or on PATH."""
    return shutil.which("llc", path=mlir_bin()) or shutil.which("llc-22")


def chromium() -> str | None:
    """Return the path of Chromium, if it is on PATH."""
    return shutil.which("chromium") or shutil.which("chromium-browser")


def pipe(
    program: Path,
    args: Sequence[str],
    text: str,
    timeout: float = 120,
    env: Mapping[str, str] | None = None,
) -> str:
    """Feed `text` to a program and return what it prints."""
    full_env = {**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1", **(env or {})}
    try:
        done = subprocess.run(
            [program, *args],
            input=text,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=timeout,
            env=full_env,
        )
    except subprocess.TimeoutExpired:
        raise ToolError(program.name, None, f"no result after {timeout:.0f} s") from None
    if done.returncode:
        raise ToolError(program.name, done.returncode, done.stderr)
    return done.stdout


def opt(text: str, *flags: str) -> str:
    """Run mlir-opt on `text`. With no flags, this parses, verifies and prints it."""
    common = ["-mlir-disable-threading", "-allow-unregistered-dialect"]
    return pipe(mlir_tool("mlir-opt"), [*common, *flags], text)
