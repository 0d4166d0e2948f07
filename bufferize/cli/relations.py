"""`bufferize relations`: list the relations, from the doc comments in the rules."""

import argparse
import textwrap

from bufferize.analysis.tables import public_relations
from bufferize.analysis.user_rules import program_with
from bufferize.cli.common import write_stdout
from bufferize.cli.inputs import add_rules
from bufferize.cli.main import Subparsers
from bufferize.datalog import Relation


def register(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser(
        "relations",
        help="list the relations that a query can use",
        description="Print each relation with its columns and its meaning.",
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help="list only these relations")
    parser.add_argument("--all", action="store_true", help="list the intermediate relations too")
    add_rules(parser)
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> None:
    program = program_with(arguments.rules)
    if arguments.names:
        relations = [program.relation(name) for name in arguments.names]
    elif arguments.all:
        relations = list(program.relations.values())
    else:
        public = {relation.name for relation in public_relations(program, checks=True)}
        private = {*map(program.swapped, program_with([]).relations)} - public
        relations = [r for name, r in program.relations.items() if name not in private]
    write_stdout("\n".join(map(_entry, relations)))


def _entry(relation: Relation) -> str:
    columns = ", ".join(f"{column.name}: {column.type}" for column in relation.columns)
    role = "input" if relation.is_input else "output" if relation.is_output else "derived"
    meaning = textwrap.wrap(relation.doc, 96)
    return "\n    ".join([f"{relation.name}({columns})  [{role}]", *meaning]) + "\n"
