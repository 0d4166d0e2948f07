"""Find and start the `mlir-opt` that runs the passes that are not ours, and ask what it has."""

import os
import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from bufferize.cli.opt.arguments import Arguments
from bufferize.cli.opt.flags import TOOL_OUTPUT_FLAGS, TOOL_SETUP_FLAGS
from bufferize.cli.opt.pipeline import Step, parse_pipeline, pipeline_flags
from bufferize.errors import BufferizeError, Place
from bufferize.ir.bindings import MLIR_VERSION
from bufferize.ir.passes import PASSES
from bufferize.support.patterns import lazy

HOW_TO_INSTALL = (
    f"install mlir-opt {MLIR_VERSION}, which is in the package mlir-{MLIR_VERSION}-tools of Debian"
    " and Ubuntu, or name one with -opt-tool=PATH"
)

_STARTED_BY_US = "BUFFERIZE_OPT_IS_TOOL"
_SKIP_ALL_PASSES = "--mlir-debug-counter=pass-execution-skip=0,pass-execution-count=0"
_HELP_LINE = lazy(r"(?m)^( {2}| {6})--?([\w.-]+)|^ {4}(Passes|Pass Pipelines):")
_DUMPED_PIPELINE = lazy(r"(?ms)^Pass Manager with \d+ passes:\n(.*?\))\n\n")


class Finished(NamedTuple):
    """How a launch ended. `status` is negative for a signal."""

    status: int
    output: bytes
    errors: str


class Catalog(NamedTuple):
    """The names on a tool's command line."""

    flags: set[str]
    passes: set[str]
    pipelines: set[str]


class OptTool:
    """A program with mlir-opt's command line. Each launch gets the flags in `setup`."""

    def __init__(self, path: str, setup: Sequence[str] = ()) -> None:
        self.path = path
        self.name = os.path.basename(path)
        self.setup = list(setup)

    def launch(self, words: Sequence[str], data: bytes = b"") -> Finished:
        """Run the tool with `data` on its standard input."""
        import subprocess

        command, environment = [self.path, *self.setup, *words], {**os.environ, _STARTED_BY_US: "1"}
        try:
            done = subprocess.run(command, input=data, capture_output=True, env=environment)
        except OSError as error:
            cause = (error.strerror or str(error)).lower()
            raise BufferizeError(f"cannot run this tool: {cause}", Place(self.path)) from None
        return Finished(done.returncode, done.stdout, done.stderr.decode(errors="replace"))

    def answer(self, flag: str) -> str:
        """Return what the tool prints for a flag such as `--version`."""
        return self.launch([flag]).output.decode(errors="replace")

    @cached_property
    def catalog(self) -> Catalog:
        """It is empty if the tool's help has another form than mlir-opt's."""
        catalog = Catalog(set(), set(), set())
        section = catalog.flags
        for indent, name, title in _HELP_LINE.findall(self.answer("--help-hidden")):
            if title:
                section = catalog.passes if title == "Passes" else catalog.pipelines
            else:
                (catalog.flags if len(indent) == 2 else section).add(name)
        return catalog

    @cached_property
    def dialects(self) -> set[str]:
        return set(re.findall(r"\w+", self.answer("--show-dialects").partition(":")[2]))

    def expansion(self, step: Step) -> list[Step] | None:
        """Return the passes of a named pipeline, without running any. None means there is none."""
        flags = ["--mlir-disable-threading", _SKIP_ALL_PASSES, "--dump-pass-pipeline"]
        errors = self.launch([*flags, *pipeline_flags([step])]).errors
        if dumped := _DUMPED_PIPELINE.search(errors):
            return parse_pipeline(dumped[1])
        if step.name in self.catalog.pipelines:  # It must not run unseen, as it might bufferize.
            message = f"{self.name} does not say which passes '{step.name}' stands for"
            raise BufferizeError(message, notes=filter(None, errors.splitlines()))
        return None


def find_tool(chosen: str | None, setup: Sequence[str] = ()) -> OptTool | None:
    """Return the tool of `-opt-tool`, or else that in `MLIR_BIN`, or else one on `PATH`."""
    from shutil import which

    if chosen in ("", "none"):
        return None
    if _STARTED_BY_US in os.environ:
        raise BufferizeError("bufferize-opt cannot be its own mlir-opt; name one with -opt-tool")
    if chosen is not None:
        if (path := which(chosen)) is None:
            raise BufferizeError(f"'-opt-tool' must name a program, and '{chosen}' is none")
        return OptTool(path, setup)
    folder = os.environ.get("MLIR_BIN")
    if path := (folder and which("mlir-opt", path=folder)) or which(f"mlir-opt-{MLIR_VERSION}"):
        return OptTool(path, setup)
    for folder in os.get_exec_path():
        path = which("mlir-opt", path=folder or os.curdir)
        if path and f"LLVM version {MLIR_VERSION}." in OptTool(path).answer("--version"):
            return OptTool(path, setup)
    return None


class Tools:
    """The tool of a command line. It is looked for only when it is first asked for."""

    def __init__(self, arguments: Arguments) -> None:
        self._arguments = arguments
        self._other_flags: list[str] = []
        self._expansions: dict[Step, list[Step] | None] = {}

    @cached_property
    def found(self) -> OptTool | None:
        return find_tool(self._arguments.text("opt-tool"), self._arguments.words(TOOL_SETUP_FLAGS))

    @property
    def is_needed(self) -> bool:
        """Whether a flag needs the tool, even if no pass does."""
        asked = self._other_flags or self._arguments.words(TOOL_SETUP_FLAGS | TOOL_OUTPUT_FLAGS)
        return bool(asked) and self.found is not None

    @property
    def runner(self) -> str:
        """What runs the passes that are not ours, for people."""
        return self.found.path if self.found else "MLIR's bindings"

    def add_flag(self, word: str) -> None:
        """Give every launch a flag that only the tool knows."""
        assert self.found is not None
        self._other_flags.append(word)
        self.found.setup.append(word)

    def expansion(self, step: Step) -> list[Step] | None:
        """Return the passes that `step` stands for, or None if the tool does not take it."""
        tool = self.found
        if tool is None or step.name in PASSES or step.name in tool.catalog.passes:
            return [step]
        if step not in self._expansions:
            self._expansions[step] = tool.expansion(step)
        return self._expansions[step]

    def passes_in(self, steps: Sequence[Step]) -> set[str]:
        """Return the names of `steps`, with those inside the pipelines that have been expanded."""
        return {inner.name for step in steps for inner in self._expansions.get(step) or [step]}
