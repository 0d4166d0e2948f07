"""Loads programs, from a cache where it can. Only a miss imports the parser."""

from pathlib import Path

from bufferize.datalog import cache
from bufferize.datalog.program import Program, Relation


def load_program(path: Path, *more: Path) -> Program:
    """Return the checked rules of `path`, extended by those of `more`, which see its relations."""
    paths = (path, *more)
    program = cache.fetch(paths)
    if program is None:
        from bufferize.datalog.compiler import compile_files

        program, sources = compile_files(paths)
        cache.store(paths, sources, program)
    return program


def with_query(program: Program, body: str) -> tuple[Program, Relation]:
    """Return `program` with one more relation, which holds the answers to the rule body `body`.

    Its columns are the named variables outside aggregates, in the order of their first use.
    """
    from bufferize.datalog.compiler import compile_query

    return compile_query(program, body)
