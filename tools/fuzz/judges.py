"""Ways to tell whether a compiled module is right, program by program."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import NamedTuple

from support.execution import execute
from support.tools import ToolError

from bufferize.errors import BufferizeError
from bufferize.ir.module import Module, operations_in
from bufferize.ir.source import Source
from bufferize.ir.strings import symbol_name
from bufferize.options import Options
from bufferize.verifier import verify_modules
from bufferize.verifier.programs import path
from tools.fuzz.damage import random_damage

REFUSED = "refusals"
KINDS = (
    REFUSED,
    "wrong values",
    "leaks",
    "not proved",
    "wrong proofs",
    "failed runs",
    "compile errors",
)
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
    """Programs that were compiled as one module, from the text `source`.

    `damages` is the number of damaged outputs to try for each.
    """

    samples: Sequence[Sample]
    source: str
    options: Options
    output: Module
    damages: int = 0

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


def by_damaging(batch: Batch) -> dict[str, Fault]:
    """Change each program's output at random. Those that are still proved must still run right."""
    faults = {}
    for attempt in range(batch.damages):
        damaged, changes = _damaged(batch, batch.owners.values(), attempt)
        damaged, changes = _damaged(batch, changes.keys() - by_verifying(damaged).keys(), attempt)
        try:
            found = by_running(damaged) if changes else {}
        except ToolError as error:
            if len(batch.samples) > 1:
                raise
            found = dict.fromkeys(changes, Fault("wrong values", f"fails: {error}"))
        for name, (kind, text) in found.items():
            if kind == "wrong values" and name in changes:
                faults[name] = Fault("wrong proofs", f"is proved {changes[name]}, and {text}")
    return faults


def _damaged(batch: Batch, names: Iterable[str], attempt: int) -> tuple[Batch, dict[str, str]]:
    """Return a copy with one change to each of these programs, and what the changes are.

    A program whose change would leave invalid IR stays as it is.
    """
    output, changes, invalid = batch.output.clone(), {}, set()
    for name in set(names):
        functions = [
            op
            for op in operations_in(output.operation)
            if batch.owners.get(symbol_name(op.attributes["sym_name"])) == name
        ]
        if damage := random_damage(functions, Random(f"{name} {attempt}")):
            damage.apply()
            changes[name] = damage.text
            try:
                for function in functions:
                    Module(function, output.name).verify()
            except BufferizeError:
                invalid.add(name)
    if invalid:
        return _damaged(batch, changes.keys() - invalid, attempt)
    return replace(batch, output=output), changes


JUDGES: list[Callable[[Batch], dict[str, Fault]]] = [by_running, by_verifying, by_damaging]
"""Each gives the faults that it finds by the program's name. The first fault of a program counts.

A judge that cannot tell which program is at fault raises an exception, and gets smaller batches.
"""
