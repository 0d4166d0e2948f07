"""Ways to tell whether a compiled module is right, program by program."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from support.execution import execute
from support.tools import ToolError

from bufferize.ir.module import Module
from bufferize.ir.source import Source
from bufferize.options import Options
from bufferize.verifier import verify_modules
from bufferize.verifier.programs import path

REFUSED = "refusals"
KINDS = (REFUSED, "wrong values", "leaks", "not proved", "failed runs", "compile errors")
"""What can be found. All but a refusal are failures."""


class Fault(NamedTuple):
    """`kind` is one of KINDS."""

    kind: str
    text: str


class Sample(NamedTuple):
    """A program whose entry function is `name`, and its right result."""

    name: str
    text: str
    expected: int


@dataclass
class Batch:
    """Programs that were compiled as one module, from the text `source`."""

    samples: Sequence[Sample]
    source: str
    options: Options
    output: Module

    @cached_property
    def owners(self) -> dict[str, str]:
        """Map the name of each function to that of its program. Programs share no function."""
        return {
            function: sample.name
            for sample in self.samples
            for function in re.findall(r"func\.func (?:private )?@(\w+)", sample.text)
        }


def by_running(batch: Batch) -> dict[str, Fault]:
    """Run all programs in one launch. Leaks count if the output should free its buffers."""
    outcomes, faults = execute(batch.output.text(), timeout=20 + len(batch.samples)), {}
    for name, _, expected in batch.samples:
        if name not in outcomes:
            raise ToolError("lower", 1, f"@{name} was not lowered")
        value, leaked = outcomes[name]
        if value != expected:
            faults[name] = Fault("wrong values", f"returns {value}")
        elif leaked and batch.options.create_deallocs:
            faults[name] = Fault("leaks", f"leaves {leaked} buffers allocated")
    return faults


def by_verifying(batch: Batch) -> dict[str, Fault]:
    """Prove each function right."""
    findings = verify_modules(
        Source(batch.source, "fuzz.mlir").parse(), batch.output, batch.options
    )
    return {
        batch.owners[path(each.function)[-1]]: Fault("not proved", each.message)
        for each in reversed(findings)
    }


JUDGES: list[Callable[[Batch], dict[str, Fault]]] = [by_running, by_verifying]
"""Each gives the faults that it finds by the program's name. The first fault of a program counts.

A judge that cannot tell which program is at fault raises an exception, and gets smaller batches.
"""
