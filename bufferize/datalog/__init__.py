"""A subset of Soufflé's Datalog: its checker, its relation files, and two engines that run it."""

from bufferize.datalog.engines import ENGINES, evaluate
from bufferize.datalog.loading import load_program, with_query
from bufferize.datalog.program import Column, Program, Relation, Row

__all__ = [
    "ENGINES",
    "Column",
    "Program",
    "Relation",
    "Row",
    "evaluate",
    "load_program",
    "with_query",
]
