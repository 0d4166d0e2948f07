"""A subset of Soufflé's Datalog: its checker, its relation files, and two engines that run it."""

from bufferize.datalog.engines import ENGINES, evaluate
from bufferize.datalog.loading import load_program, with_query
from bufferize.datalog.program import Column, Program, Relation, Row
from bufferize.datalog.rows import format_rows, read_numbered_rows, read_rows

__all__ = [
    "ENGINES",
    "Column",
    "Program",
    "Relation",
    "Row",
    "evaluate",
    "format_rows",
    "load_program",
    "read_numbered_rows",
    "read_rows",
    "with_query",
]
