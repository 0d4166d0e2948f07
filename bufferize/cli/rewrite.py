"""`bufferize rewrite`: emit memref IR, from a fresh analysis or from saved decisions."""

import argparse
from pathlib import Path

from bufferize.analysis.user_rules import program_with, require_own_decisions
from bufferize.cli.common import write_stderr, write_stdout
from bufferize.cli.explain import add_max_copies
from bufferize.cli.inputs import add_input, add_rules, job_from
from bufferize.cli.main import Subparsers
from bufferize.errors import BufferizeError, Place
from bufferize.reports import check_max_copies
from bufferize.support.files import write_files


def register(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser(
        "rewrite", help="emit memref IR", description="Bufferize a program, or a dump's source."
    )
    add_input(parser)
    add_rules(parser)
    help = "the file for the IR, in place of standard output"
    parser.add_argument("-o", "--output", default="-", metavar="FILE", help=help)
    help = "follow in_place.csv and out_of_place.csv in OUT, if they are safe"
    parser.add_argument("--decisions", type=Path, metavar="OUT", help=help)
    help = "write the memory plan to a .json or .csv file; implies --plan-memory"
    parser.add_argument("--plan", type=Path, metavar="FILE", help=help)
    add_max_copies(parser)
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> None:
    if arguments.plan:
        if arguments.plan.suffix.lower() not in (".json", ".csv"):
            message = "the name of a plan must end in .json or .csv"
            raise BufferizeError(message, Place(str(arguments.plan)))
        arguments.settings = [*arguments.settings, ("plan-memory", None)]
    job = job_from(
        arguments, named=arguments.decisions is not None, program=program_with(arguments.rules)
    )
    if arguments.decisions:
        from bufferize.dump.results import with_saved_decisions

        job.relations = with_saved_decisions(job.relations, arguments.decisions)
    if arguments.rules:
        require_own_decisions(job.relations)
    files = {}
    if job.options.test_analysis_only:
        from bufferize.emit.marks import annotate

        if arguments.plan or arguments.max_copies is not None:
            raise BufferizeError("'test-analysis-only' emits no buffers to plan or count")
        outline = job.outline()
        annotate(outline, job.relations, job.options)
        text = outline.module.text()
    else:
        rewritten = job.rewrite()
        for warning in rewritten.warnings:
            write_stderr(warning)
        if arguments.max_copies is not None:
            check_max_copies(job, rewritten, arguments.max_copies)
        del job  # Printing a large constant needs the room of its source.
        text = rewritten.module.text()
        if arguments.plan and (plan := rewritten.plan) is not None:
            as_json = arguments.plan.suffix.lower() == ".json"
            files[str(arguments.plan)] = plan.to_json() if as_json else plan.to_csv()
    if arguments.output != "-":
        files[arguments.output] = text
    write_files(Path(), files)
    if arguments.output == "-":
        write_stdout(text)
