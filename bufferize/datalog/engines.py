"""Evaluates a program on the chosen engine."""

from collections.abc import Iterable, Mapping, Sequence

from bufferize.datalog.plan import Plan, SymbolTable, check_rows, make_plan
from bufferize.datalog.program import Program, Row
from bufferize.errors import BufferizeError, suggestion

ENGINES = ("clingo", "souffle")


def evaluate(
    program: Program,
    facts: Mapping[str, Sequence[Row]],
    wanted: Iterable[str],
    engine: str = "clingo",
) -> dict[str, list[Row]]:
    """Return the sorted rows of each wanted relation, running only the rules that they need.

    An input that `facts` lacks is empty. A derived relation in `facts` has just those rows.
    """
    if engine not in ENGINES:
        note = f"the engines are {' and '.join(ENGINES)}"
        raise BufferizeError(
            f"unknown engine '{engine}'{suggestion(engine, ENGINES)}", None, [note]
        )
    relations = {name: program.relation(name) for name in wanted}
    table = SymbolTable(program)
    derived = _run(make_plan(program, facts, list(relations), table), engine)
    result = {}
    for name, relation in relations.items():
        if name in derived:
            result[name] = sorted(table.decode(relation, derived[name]))
        else:
            check_rows(relation, facts.get(name, ()))
            result[name] = sorted(set(facts.get(name, ())))
    return result


def evaluate_built_in(
    program: Program, facts: Mapping[str, Sequence[Row]], wanted: Iterable[str], engine: str
) -> dict[str, list[Row]]:
    """As `evaluate`, by keys in place of names. See `Program.swapped`."""
    given = {program.swapped(key): rows for key, rows in facts.items()}
    found = evaluate(program, given, map(program.swapped, wanted), engine)
    return {program.swapped(name): rows for name, rows in found.items()}


def _run(plan: Plan, engine: str) -> dict[str, list[Row]]:
    if engine == "souffle":
        from bufferize.datalog.souffle_engine import run_souffle

        return run_souffle(plan)
    from bufferize.datalog.clingo_engine import run_clingo

    return run_clingo(plan)
