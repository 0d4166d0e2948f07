"""Runs a plan on clingo's grounder, which computes the model of a stratified program by itself."""

import clingo

from bufferize.datalog.plan import Plan
from bufferize.datalog.program import Row, engine_name


def run_clingo(plan: Plan) -> dict[str, list[Row]]:
    control = clingo.Control(["--warn=none"])
    for name, rows in plan.facts.items():
        pattern = f"{engine_name(name)}({','.join(['%d'] * plan.arities[name])})."
        control.add("".join([pattern % row for row in rows]))
    control.add("\n".join(rule.clingo for rule in plan.rules))
    control.ground()
    return {
        name: [
            tuple(argument.number for argument in atom.symbol.arguments)
            for atom in control.symbolic_atoms.by_signature(engine_name(name), plan.arities[name])
        ]
        for name in plan.outputs
    }
