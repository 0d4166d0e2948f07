"""Run a bufferizer as a process, and measure it."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from support.tools import ToolError, mlir_tool

PEER, CLINGO, SOUFFLE = "mlir-opt", "clingo", "Soufflé"
_OPTIONS = "bufferize-function-boundaries allow-return-allocs-from-loops"


@dataclass(frozen=True)
class Usage:
    """The CPU seconds and peak resident bytes of a run. One that was `stopped` would need more."""

    seconds: float
    memory: int
    stopped: bool


@dataclass(frozen=True)
class Compiler:
    """A program with mlir-opt's command line, and the options that it is always given."""

    name: str
    program: Path
    options: str = ""

    def run(self, text: str, option: str = "", limit: int | None = None) -> tuple[str, Usage]:
        """Bufferize `text` with one more `option`, in at most `limit` seconds of CPU time."""
        after = []
        if self.name == PEER and option == "create-deallocs":
            option, after = "", ["-buffer-deallocation-pipeline"]
        options = " ".join(filter(None, (_OPTIONS, self.options, option)))
        flags = ["-allow-unregistered-dialect", f"-one-shot-bufferize={options}", *after]
        with tempfile.TemporaryDirectory() as folder:
            source, output, errors = (Path(folder, name) for name in ("in.mlir", "out", "errors"))
            source.write_text(text, encoding="utf-8")
            status, usage = _measure([self.program, source, *flags, "-o", output], errors, limit)
            if usage.stopped:
                return "", usage
            if status:
                raise ToolError(self.program.name, status, errors.read_text(errors="replace"))
            return output.read_text(encoding="utf-8"), usage


def _measure(command: list[str | Path], errors: Path, limit: int | None) -> tuple[int, Usage]:
    cap = partial(resource.setrlimit, resource.RLIMIT_CPU, (limit, limit)) if limit else None
    with errors.open("wb") as log:
        process = subprocess.Popen(command, stdout=log, stderr=log, preexec_fn=cap)
    try:
        _, code, used = os.wait4(process.pid, 0)
    except BaseException:
        process.kill()
        process.wait()
        raise
    status = process.returncode = os.waitstatus_to_exitcode(code)
    seconds = used.ru_utime + used.ru_stime
    memory = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    if limit and -status in (signal.SIGKILL, signal.SIGXCPU) and seconds > 0.9 * limit:
        return status, Usage(limit, memory, stopped=True)
    return status, Usage(seconds, memory, stopped=False)


def available() -> dict[str, Compiler]:
    """Return mlir-opt, and `bufferize-opt` on each engine that is installed."""
    ours = Path(sys.executable).with_name("bufferize-opt")
    compilers = [Compiler(PEER, mlir_tool("mlir-opt")), Compiler(CLINGO, ours)]
    if shutil.which("souffle"):
        compilers.append(Compiler(SOUFFLE, ours, "engine=souffle"))
    return {compiler.name: compiler for compiler in compilers}
