"""From a dump back to its source, for the work that facts alone cannot do."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from bufferize.analysis.relations import Relations, Rows, main_program
from bufferize.datalog import Program
from bufferize.dump.folder import SOURCE_FILE, Dump, format_version, newer_inputs, read_dump
from bufferize.dump.ids import place_of_row
from bufferize.errors import BufferizeError, Place
from bufferize.ir.filter_names import check_filter_names, filter_entries
from bufferize.options import Options

if TYPE_CHECKING:
    from bufferize.job import Job

_SETTINGS = ("option", "op_filter", "predicate_holds")
_FOR_PEOPLE = ("value_name", "use_index", "source_place", "op_origin", "type_bytes", "type_weight")
# Models read these options, and state these relations accordingly.
_OPTIONS_OF_MODELS = (
    "function_arg_type_converter",
    "function_boundary_type_conversion",
    "out_params",
    "use_encoding_for_memory_space",
)
_SET_BY_OPTIONS = (
    "model_dense",
    "model_memory_space",
    "model_needs_dense",
    "model_space",
    "model_target",
    "model_unstrided",
)
# For some programs, format 1 has other rows in these. Any other difference is an edit.
_REVISED = """
    model_delivers model_embeds model_induction model_lockstep model_undefined model_uniform
    model_unsqueezes model_window op_unmodelled window window_dim
"""
# These differ too, if the program has a row in the new relation.
_REVISED_WITH = {
    "model_donated": ("call_result", "model_reads", "model_updates", "model_writes"),
    "model_imports": ("model_read_only", "model_writes"),
}
_IDS = ("op", "operand", "result", "block_argument")


def program_relations() -> list[str]:
    """List the input relations that depend on the program alone, and not on its layout as text."""
    others = {*_SETTINGS, *_FOR_PEOPLE, *_SET_BY_OPTIONS}
    return [n for n, r in main_program().relations.items() if r.is_input and n not in others]


def open_dump(directory: Path, program: Program, adjust: Callable[[Options], Options]) -> Dump:
    """Read a dump, and apply the options that `adjust` makes of its own.

    The source is read only for format 1, or if the new options change what is extracted from it.
    """
    saved = read_dump(directory, program)
    if format_version(directory) == 1:
        saved = _migrated(saved)
    dump = saved.with_options(adjust(saved.options))
    entries = filter_entries(dump.options)
    check_filter_names(entries, {str(name) for _, name, _, _ in dump.relations["op"]})
    if any(entry.predicate for entry in entries) or any(
        getattr(dump.options, name) != getattr(saved.options, name) for name in _OPTIONS_OF_MODELS
    ):
        return dump._replace(relations=job_of(dump).relations)
    return dump


def _migrated(dump: Dump) -> Dump:
    """Complete a dump of format 1 from its source, as far as that still gives the saved facts."""
    saved = dump.relations.facts
    try:
        fresh = _source_job(dump, named=False).relations.facts
    except BufferizeError:  # The facts can be analyzed without a source.
        return dump
    newer = {*newer_inputs()}
    compared = {*program_relations(), *newer}
    changed = {name for name in compared if set(saved[name]) != set(fresh.get(name, ()))}
    revised = [name for new, names in _REVISED_WITH.items() if fresh.get(new) for name in names]
    if not changed <= {*newer, *_REVISED.split(), *revised}:  # The dump has been edited.
        changed = set() if changed & {*_IDS} else changed & newer
    facts = {**saved, **{name: sorted(set(fresh.get(name, ()))) for name in changed}}
    return dump._replace(relations=Relations(facts, dump.options.engine, dump.relations.program))


def _source_job(dump: Dump, named: bool) -> Job:
    from bufferize.ir.source import Source
    from bufferize.job import Job

    source = Source.from_file(dump.directory / SOURCE_FILE)
    return Job(source, dump.options, named=named, program=dump.relations.program)


def job_of(dump: Dump, named: bool = True) -> Job:
    """Return the job of a dump's source, which must still give the dump's facts."""
    saved, program = dump.relations.facts, dump.relations.program
    job = _source_job(dump, named)
    fresh = job.relations.facts
    _require_same(dump, fresh)
    facts = {name: rows for name, rows in saved.items() if name not in _SET_BY_OPTIONS} | {**fresh}
    facts["predicate_holds"] = [*saved["predicate_holds"], *fresh.get("predicate_holds", ())]
    job.relations = Relations(facts, dump.options.engine, program)
    return job


def _require_same(dump: Dump, fresh: Rows) -> None:
    for name in program_relations():
        saved, expected = set(dump.relations[name]), set(fresh.get(name, ()))
        if saved == expected:
            continue
        path, relation = dump.directory / f"{name}.facts", main_program().relation(name)
        if saved - expected:
            place = place_of_row(path, relation, min(saved - expected))
            cause = "the source does not give this row"
        else:
            place, cause = Place(str(path)), f"the row {min(expected - saved)} is missing"
        notes = [
            f"'bufferize facts {dump.directory} -o {dump.directory}' extracts them again",
            "a dump that was written with --ops needs the same --ops here",
        ]
        raise BufferizeError(f"the facts do not match {SOURCE_FILE}: {cause}", place, notes)
