"""Run the two bufferizers as processes, and measure them."""

import multiprocessing
import os
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from support.tools import ToolError, mlir_tool, opt

PEER, OURS, SOUFFLE = "mlir-opt", "ours", "Soufflé"
BOUNDARIES = "bufferize-function-boundaries"
_OPTIONS = f"{BOUNDARIES} allow-return-allocs-from-loops"
_DENSE = "function-boundary-type-conversion=identity-layout-map"
_CLEAN_UP = ("-cse", "-canonicalize")

_R = TypeVar("_R")


@dataclass(frozen=True)
class Usage:
    """The CPU seconds and peak resident bytes of a run. One that was `stopped` would need more."""

    seconds: float
    memory: int
    stopped: bool


Scaling = dict[str, dict[int, dict[str, Usage]]]
"""The usage by family, size and compiler."""


@dataclass(frozen=True)
class Compiler:
    """A program with mlir-opt's command line, and the options that it is always given."""

    program: Path
    options: str = ""

    def flags(self, options: str = "") -> list[str]:
        words = " ".join(filter(None, (_OPTIONS, self.options, options)))
        return ["-allow-unregistered-dialect", f"-one-shot-bufferize={words}"]

    def run(
        self, text: str, options: str = "", after: Sequence[str] = (), limit: int | None = None
    ) -> tuple[str, Usage]:
        """Bufferize `text` and run the passes `after`, in at most `limit` seconds of CPU time."""
        with tempfile.TemporaryDirectory() as folder:
            source, output = Path(folder, "in.mlir"), Path(folder, "out.mlir")
            source.write_text(text, encoding="utf-8")
            command = [self.program, source, *self.flags(options), *after, "-o", output]
            usage = measure(command, limit)
            return "" if usage.stopped else output.read_text(encoding="utf-8"), usage


def command_of_ours(name: str) -> Path:
    return Path(sys.executable).with_name(name)


def available() -> dict[str, Compiler]:
    """Return mlir-opt, and `bufferize-opt` on each engine that is installed."""
    program = command_of_ours("bufferize-opt")
    compilers = {PEER: Compiler(mlir_tool("mlir-opt")), OURS: Compiler(program)}
    if shutil.which("souffle"):
        compilers[SOUFFLE] = Compiler(program, "engine=souffle")
    return compilers


def best_of_peer(text: str, frees: bool = True) -> str:
    """Bufferize with the best pipeline that we know for mlir-opt."""
    passes = ["-eliminate-empty-tensors", f"-one-shot-bufferize={_OPTIONS} {_DENSE}", *_CLEAN_UP]
    if frees:
        passes += ["-buffer-hoisting", "-buffer-loop-hoisting", "-buffer-deallocation-pipeline"]
        passes += [*_CLEAN_UP, "-optimize-allocation-liveness"]
    return opt(text, *passes)


def by_us(text: str, options: str) -> str:
    """Bufferize with the same signatures as `best_of_peer`, and clean up as it does."""
    return opt(available()[OURS].run(text, f"{_DENSE} {options}".strip())[0], *_CLEAN_UP)


def measure(command: Sequence[object], limit: int | None = None) -> Usage:
    """Run a command that must succeed, unless one of its processes reaches the `limit`."""
    cap = partial(resource.setrlimit, resource.RLIMIT_CPU, (limit, limit)) if limit else None
    words = list(map(str, command))
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        process = subprocess.Popen(words, stdout=log, stderr=log, preexec_fn=cap)
        try:
            _, code, used = os.wait4(process.pid, 0)
        except BaseException:
            process.kill()
            process.wait()
            raise
        log.seek(0)
        messages = log.read()
    status = process.returncode = os.waitstatus_to_exitcode(code)
    seconds = used.ru_utime + used.ru_stime
    memory = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    was_killed = -status in (signal.SIGKILL, signal.SIGXCPU) or "killed by signal" in messages
    if limit and was_killed and seconds > 0.9 * limit:
        return Usage(limit, memory, stopped=True)
    if status:
        raise ToolError(Path(words[0]).name, status, messages)
    return Usage(seconds, memory, stopped=False)


def apart(function: Callable[[], _R]) -> _R:
    """Call a function in a new process. What ours has grown to counts as its children's memory."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function).result()
