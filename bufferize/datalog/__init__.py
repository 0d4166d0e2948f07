"""A subset of Soufflé's Datalog: its checker, its relation files, and two engines that run it."""

from bufferize.datalog.engines import ENGINES, evaluate, evaluate_built_in
from bufferize.datalog.loading import load_program, with_query
from bufferize.datalog.program import Column, Program, Relation, Row, numbers, pairs, typed
from bufferize.datalog.rows import format_rows, read_numbered_rows, read_rows

__all__ = [
    "ENGINES",
    "Column",
    "Program",
    "Relation",
    "Row",
    "evaluate",
    "evaluate_built_in",
    "format_rows",
    "load_program",
    "numbers",
    "pairs",
    "read_numbered_rows",
    "read_rows",
    "typed",
    "with_query",
]
