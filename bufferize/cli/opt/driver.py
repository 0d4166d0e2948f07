"""Read the input, take each of its parts through the passes, and write the results."""

from __future__ import annotations

import gc
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from bufferize.cli.common import write_output, write_stderr
from bufferize.cli.opt.arguments import SPLIT_MARKER, Arguments
from bufferize.cli.opt.passes import Unit, prepare
from bufferize.errors import BufferizeError, Place
from bufferize.ir.diagnostics import Diagnostic
from bufferize.ir.module import Module
from bufferize.ir.source import Source
from bufferize.support import progress

if TYPE_CHECKING:
    from bufferize.memory import Plan


def run(arguments: Arguments) -> int:
    """Do what the command line says, and return the exit status. Files change only on success."""
    driver = _Driver(arguments)
    for path in arguments.values.get("ops", ()):
        from bufferize.extensions import load_descriptions

        load_descriptions(Path(path))
    results: list[bytes] = []
    for source in _parts(_read(arguments.input), arguments.text("split-input-file")):
        if results and not gc.isenabled():
            gc.collect(0)  # The previous part's context is large, and is held by cycles.
        results.append(driver.process(source))
    target, marker = arguments.text("o"), arguments.text("output-split-marker")
    separator = f"{SPLIT_MARKER if marker is None else marker}\n".encode(errors="replace")
    if not driver.failed and (plan_file := arguments.text("memory-plan")) is not None:
        _write_plan(plan_file, driver.plans)
    if not driver.failed or target in (None, "-"):
        write_output(target, separator.join(results))
    return int(driver.failed)


def _read(name: str | None) -> Source:
    if name is not None and name != "-":
        return Source.from_file(Path(name))
    if sys.stdin is None:
        raise BufferizeError("there is no input file, and standard input is closed")
    if sys.stdin.isatty():
        write_stderr("reading standard input; end it with Ctrl-D, or see --help")
    return Source.from_bytes(sys.stdin.buffer.read(), "<stdin>")


def _parts(source: Source, marker: str | None) -> Iterator[Source]:
    """Split at the markers. Each part keeps its line numbers."""
    if marker is None or not isinstance(source.content, str):
        yield source
        return
    lines = 0
    for index, part in enumerate(source.content.split(marker)):
        if index and marker.startswith("//"):  # The rest of the marker's line is a comment too.
            part = "//" + part
        yield Source("\n" * lines + part, source.name)
        lines += part.count("\n")


def _write_plan(file: str, plans: list[Plan]) -> None:
    from bufferize.memory import Plan

    plan = Plan(tuple(arena for plan in plans for arena in plan.arenas))
    write_output(file, plan.to_csv() if file.lower().endswith(".csv") else plan.to_json())


class _Driver:
    """The checked command line, and what the parts so far have come to."""

    def __init__(self, arguments: Arguments) -> None:
        self.failed = False
        self.plans: list[Plan] = []
        self._arguments = arguments
        self._passes = [prepare(step) for step in arguments.steps]
        self._verify = arguments.text("verify-diagnostics")
        if self._verify not in (None, "all", "only-expected"):
            message = f"'-verify-diagnostics' must be all or only-expected, not '{self._verify}'"
            raise BufferizeError(message)
        if arguments.has("emit-bytecode-version") and not arguments.has("emit-bytecode"):
            raise BufferizeError("'-emit-bytecode-version' needs '-emit-bytecode'")
        if (file := arguments.text("memory-plan")) is not None:
            if not file.lower().endswith((".json", ".csv")):
                raise BufferizeError("a memory plan's name must end in .json or .csv", Place(file))
            if not any(step.plans_memory for step in self._passes):
                raise BufferizeError("'-memory-plan' needs -one-shot-bufferize=\"plan-memory\"")

    def process(self, source: Source) -> bytes:
        """Return the output for one part, which is empty if it fails."""
        remarks: list[Diagnostic] = []
        result, errors = b"", []
        try:
            result = source.locating(lambda s: self._transform(s, remarks, s is source))
        except BufferizeError as error:
            errors = [error]
        if self._verify is not None:
            from bufferize.cli.opt.expectations import diagnostics_of, mismatches

            reported = remarks + [d for e in errors for d in diagnostics_of(e, source.name)]
            text = source.content if isinstance(source.content, str) else ""
            remarks, errors = [], mismatches(text, source.name, reported, self._verify != "all")
        for message in (*remarks, *errors):
            write_stderr(message)
        self.failed |= bool(errors)
        return result

    def _transform(self, source: Source, remarks: list[Diagnostic], aloud: bool) -> bytes:
        """Run the passes. `aloud` is false when they are repeated only to locate an error."""
        arguments = self._arguments
        module = source.parse(arguments.has("allow-unregistered-dialect"))
        unit = Unit(source, module, self.plans if aloud else [], remarks if aloud else [])
        with module.reporting(unit.remarks.append):
            for step in self._passes:
                if aloud and arguments.has("mlir-print-ir-before-all"):
                    write_stderr(
                        f"// -----// IR Dump Before {step.name} //----- //\n{self._text(module)}"
                    )
                step.run(unit)
                if aloud and arguments.has("mlir-print-ir-after-all"):
                    write_stderr(
                        f"// -----// IR Dump After {step.name} //----- //\n{self._text(module)}"
                    )
        progress.stage("printing")
        if arguments.has("emit-bytecode"):
            return module.bytecode(arguments.number("emit-bytecode-version"))
        return self._text(module).encode() + b"\n"

    def _text(self, module: Module) -> str:
        arguments = self._arguments
        return module.text(
            generic=arguments.has("mlir-print-op-generic"),
            locations=arguments.has("mlir-print-debuginfo"),
            local=arguments.has("mlir-print-local-scope"),
            skip_regions=arguments.has("mlir-print-skip-regions"),
            use_name_loc_as_prefix=arguments.has("mlir-use-nameloc-as-prefix"),
            large_elements_limit=arguments.number("mlir-elide-elementsattrs-if-larger"),
            large_resource_limit=arguments.number("mlir-elide-resource-strings-if-larger"),
        )
