"""Users' own rules, loaded on top of the analysis."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from bufferize.analysis.relations import Relations, main_program
from bufferize.datalog import Program, load_program
from bufferize.errors import BufferizeError
from bufferize.support.rules_path import RULES


def program_with(paths: Sequence[Path]) -> Program:
    """Return the rules of the analysis, extended by those in `paths`."""
    return load_program(RULES / "main.dl", *paths)


def require_no_own_inputs(program: Program) -> None:
    """Refuse an `.input` that is not in the schema. MLIR has no rows for it."""
    built_in = main_program().relations
    for name, relation in program.relations.items():
        key = program.swapped(name)
        if relation.is_input and not (key in built_in and built_in[key].is_input):
            note = f"write a dump, add {name}.facts to it, and analyze that"
            raise BufferizeError(
                f"only a dump can supply the input '{name}'", relation.place, [note]
            )


def require_own_decisions(relations: Relations) -> None:
    """Refuse clauses for built-in relations, which the rewriter would trust. A conflict is safe."""
    program, built_in = relations.program, main_program()
    heads = Counter(program.swapped(r.head) for r in program.rules)
    for name in heads - Counter(r.head for r in built_in.rules):
        is_obeyed = name == "raw_conflict" and not relations.inputs.get("decisions_given")
        if name in built_in.relations and not is_obeyed:
            message = f"cannot rewrite: the extra rules add rows to the built-in relation '{name}'"
            note = "they may add to 'raw_conflict', where the default analysis-heuristic decides"
            raise BufferizeError(message, None, [note])
