"""Runs a plan on clingo's grounder, which computes the model of a stratified program by itself."""

import os

from bufferize.datalog.grounder import Grounder
from bufferize.datalog.isolation import capture
from bufferize.datalog.plan import Plan
from bufferize.datalog.program import Row, engine_name
from bufferize.datalog.stages import Stages
from bufferize.errors import BufferizeError
from bufferize.support import short_lived

_END = b"\n0\n"
_FEW_FACTS = 50_000
"""The built-in rules take under a second on so many, and leave some 50 MB behind."""


def run_clingo(plan: Plan) -> dict[str, list[Row]]:
    if not plan.outputs:
        return {}
    output = capture(lambda path: _derive(plan, path), plan.size <= _FEW_FACTS)
    atoms, end, originals = (b"\n" + output).rpartition(_END)
    names = originals.decode().split()
    if not end or len(names) != len(plan.outputs):
        raise BufferizeError("the clingo engine stopped before it had written all its results")
    rows = {name: _read_rows(atoms + end, name, plan.arities[name]) for name in set(names)}
    return {name: rows[original] for name, original in zip(plan.outputs, names, strict=True)}


def _derive(plan: Plan, path: str) -> None:
    stages = Stages(plan)
    grounder = Grounder(plan, stages.has_rows)
    if os.environ.get("BUFFERIZE_PROFILE"):
        from bufferize.datalog.profile import derive_and_report

        derive_and_report(stages, grounder, plan)
    else:
        stages.derive(grounder)
    grounder.write(path)
    short_lived.keep(grounder)


def _read_rows(output: bytes, relation: str, arity: int) -> list[Row]:
    """Cut a relation out of aspif, where its rows are adjacent lines such as `4 8 r_a(1,2) 0`."""
    name = engine_name(relation).encode()
    if not arity:
        return [()] if b" %s 0\n" % name in output else []
    marker = b" %s(" % name
    first = output.find(marker)
    if first < 0:
        return []
    lines = output[output.rfind(b"\n", 0, first) : output.find(b"\n", output.rfind(marker))]
    words = lines.replace(marker, b" ").translate(bytes.maketrans(b",)", b"  ")).split()
    width = arity + 3
    assert len(words) == width * lines.count(b"\n"), f"the grounder left '{relation}' undecided"
    return list(
        zip(*(map(int, words[2 + column :: width]) for column in range(arity)), strict=True)
    )
