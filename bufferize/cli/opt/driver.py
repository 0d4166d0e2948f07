"""Read the input, take each of its parts through the passes, and write the results."""

from __future__ import annotations

import gc
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from bufferize.cli.common import write_output, write_stderr
from bufferize.cli.opt.arguments import Arguments
from bufferize.cli.opt.flags import SPLIT_MARKER
from bufferize.cli.opt.schedule import describe, schedule
from bufferize.cli.opt.tool import Tools
from bufferize.cli.opt.unit import Unit
from bufferize.errors import BufferizeError, Place
from bufferize.ir.diagnostics import Diagnostic
from bufferize.ir.source import Source

if TYPE_CHECKING:
    from bufferize.memory import Plan

_HIDDEN = {"errors": ("warning", "remark"), "warnings": ("remark",)}
"""The severities that each level of verbosity leaves out."""


def run(arguments: Arguments) -> int:
    """Do what the command line says, and return the exit status. Files change only on success."""
    driver = _Driver(arguments)
    for path in arguments.values.get("ops", ()):
        from bufferize.extensions import load_descriptions

        load_descriptions(Path(path))
    target, marker = arguments.text("o"), arguments.text("output-split-marker")
    separator = f"{SPLIT_MARKER if marker is None else marker}\n".encode(errors="replace")
    results: list[bytes] = []
    for unit in map(driver.unit, _parts(arguments.input, arguments.text("split-input-file"))):
        if results and not gc.isenabled():
            gc.collect(0)  # The previous part's context is large, and is held by cycles.
        results.append(driver.process(unit))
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


def _parts(name: str | None, marker: str | None) -> Iterator[Source]:
    """Read the input, and split it at the markers. Each part keeps its line numbers."""
    if marker is None:
        yield _read(name)  # No variable holds on to it, since it may be large.
        return
    source = _read(name)
    if not isinstance(source.content, str):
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

    plan = sum(plans, Plan())
    write_output(file, plan.to_csv() if file.lower().endswith(".csv") else plan.to_json())


class _Driver:
    """The checked command line, and what the parts so far have come to."""

    def __init__(self, arguments: Arguments) -> None:
        self.failed = False
        self.plans: list[Plan] = []
        self._arguments = arguments
        self._tools = Tools(arguments)
        if arguments.has("opt-tool"):
            _ = self._tools.found  # A wrong name is an error even if no pass needs the tool.
        self._stages = schedule(arguments, self._tools)
        self._verify = arguments.text("verify-diagnostics")
        if arguments.has("emit-bytecode-version") and not arguments.has("emit-bytecode"):
            raise BufferizeError("'-emit-bytecode-version' needs '-emit-bytecode'")
        if (file := arguments.text("memory-plan")) is not None:
            if not file.lower().endswith((".json", ".csv")):
                raise BufferizeError("a memory plan's name must end in .json or .csv", Place(file))
            if not any(stage.plans_memory for stage in self._stages):
                raise BufferizeError("'-memory-plan' needs -one-shot-bufferize=\"plan-memory\"")
        if arguments.has("dump-pass-pipeline"):
            write_stderr(describe(self._stages, self._tools))

    def unit(self, source: Source, aloud: bool = True) -> Unit:
        return Unit(source, self._arguments, self._tools, aloud)

    def process(self, unit: Unit) -> bytes:
        """Return the output for one part, which is empty if it fails."""
        name, text = unit.source.name, unit.source.content if self._verify else ""
        result, errors = b"", []
        try:
            unit.source.locating(partial(self._transform, unit))
            result = unit.output()
        except BufferizeError as error:
            errors = [error]
        self.plans += unit.plans
        remarks = unit.remarks
        if self._verify is not None:
            from bufferize.cli.opt.expectations import diagnostics_of, mismatches

            reported = remarks + [d for e in errors for d in diagnostics_of(e, name)]
            text = text if isinstance(text, str) else ""
            remarks, errors = [], mismatches(text, name, reported, self._verify != "all")
        self._show(remarks, errors)
        unit.instruments.report()
        self.failed |= bool(errors)
        return result

    def _transform(self, unit: Unit, source: Source) -> None:
        """Run the passes. Another source than the unit's is there only to locate an error."""
        unit = unit if source is unit.source else self.unit(source, aloud=False)
        for stage in self._stages:
            stage.run(unit)
        unit.finish()

    def _show(self, remarks: list[Diagnostic], errors: list[BufferizeError]) -> None:
        hidden = _HIDDEN.get(self._arguments.text("mlir-diagnostic-verbosity-level") or "", ())
        with_notes, is_shown = not self._arguments.has("mlir-disable-diagnostic-notes"), True
        for remark in remarks:
            if remark.severity != "note":
                is_shown = remark.severity not in hidden
            if is_shown and (with_notes or remark.severity != "note"):
                write_stderr(remark)
        for error in errors:
            write_stderr(error if with_notes else BufferizeError(error.message, error.place))
