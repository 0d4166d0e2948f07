"""Writes and reads the folder of a fact dump. Neither needs MLIR."""

from pathlib import Path
from typing import NamedTuple

from bufferize.analysis.relations import Relations, Rows
from bufferize.datalog import Program, format_rows, read_rows
from bufferize.dump.ids import check_ids
from bufferize.dump.settings import check_saved_filter, read_settings, setting_rows
from bufferize.errors import BufferizeError, Place
from bufferize.options import Options
from bufferize.support.files import decode, read_bytes, read_text, write_files

FORMAT_VERSION = 2
SOURCE_FILE = "source.mlir"
_NEW = """
    decisions_given memref_access memref_allocated memref_escapes memref_view model_broadcasts
    model_copied model_copies model_covers model_dense model_donated model_donor model_exports
    model_folds model_fresh model_heavy model_imports model_merges model_outlives model_place
    model_prefix model_reads_once model_rejoins model_relays model_repeats model_scalar model_shape
    model_space model_target model_unstrided window_span
"""
NEW_IN_FORMAT_2 = tuple(_NEW.split())
_VERSION_FILE = "format-version"


class Dump(NamedTuple):
    """The facts in a folder, ready to be analyzed under `options`."""

    directory: Path
    options: Options
    relations: Relations

    def with_options(self, options: Options) -> "Dump":
        """Return the same facts under other options, and another filter."""
        facts = {**self.relations.facts, **setting_rows(options)}
        return Dump(
            self.directory, options, Relations(facts, options.engine, self.relations.program)
        )


def is_dump(directory: Path) -> bool:
    """Tell whether a folder is meant as a dump, whole or not."""
    return (directory / _VERSION_FILE).exists() or any(directory.glob("*.facts"))


def write_dump(directory: Path, relations: Relations, source: str | bytes) -> None:
    """Write all the files of a dump or none, and leave the folder's other files alone."""
    _spare_other_source(directory, source)
    files: dict[str, str | bytes] = {_VERSION_FILE: f"{FORMAT_VERSION}\n", SOURCE_FILE: source}
    for name, relation in relations.program.relations.items():
        if relation.is_input:
            rows = sorted(set(relations.facts.get(name, ())))
            files[f"{name}.facts"] = format_rows(relation, rows)
    write_files(directory, files)


def read_dump(directory: Path, program: Program) -> Dump:
    """Read and validate the input relations of `program`. Those newer than the dump are empty."""
    options = read_options(directory, program)
    facts = _read_facts(directory, program)
    check_ids(directory, program, facts)
    check_saved_filter(directory, program, {str(name) for _, name, _, _ in facts["op"]})
    return Dump(directory, options, Relations(facts, program=program)).with_options(options)


def read_options(directory: Path, program: Program) -> Options:
    """Return the options and the filter of a dump, without reading its other facts."""
    format_version(directory)
    _require_files(directory, ["option", "op_filter"])
    return read_settings(directory, program)


def _spare_other_source(directory: Path, source: str | bytes) -> None:
    path = directory / SOURCE_FILE
    if path.is_file() and not (directory / _VERSION_FILE).exists():
        data = read_bytes(path)
        if source != (decode(data) if isinstance(source, str) else data):
            message = "this file is not part of a dump, and the dump's source would replace it"
            raise BufferizeError(message, Place(str(path)), ["write the dump to another folder"])


def format_version(directory: Path) -> int:
    """Return the version of a dump, or raise an error if this release cannot read it."""
    path = directory / _VERSION_FILE
    if not path.exists():
        message = f"this folder is not a fact dump: it has no file '{_VERSION_FILE}'"
        note = "'bufferize facts IN.mlir -o DIR' writes one"
        raise BufferizeError(message, Place(str(directory)), [note])
    text, place = read_text(path).strip(), Place(str(path), 1)
    if not (text.isascii() and text.isdigit() and len(text) < 10 and int(text) > 0):
        raise BufferizeError(f"expected a format version such as 1, found {text[:40]!r}", place)
    if int(text) > FORMAT_VERSION:
        message = f"the dump has format version {text}, and this release reads {FORMAT_VERSION}"
        raise BufferizeError(message, place, ["upgrade bufferize, or write the dump again"])
    return int(text)


def _require_files(directory: Path, names: list[str]) -> None:
    for name in names:
        if not (path := directory / f"{name}.facts").exists():
            notes = ["a relation with no rows needs an empty file"]
            for other in sorted(directory.glob(f"{name}.*")):
                notes.append(f"found '{other.name}'; was it saved under another name?")
            raise BufferizeError(f"the relation '{name}' is missing", Place(str(path)), notes)


def _read_facts(directory: Path, program: Program) -> Rows:
    inputs = {name: r for name, r in program.relations.items() if r.is_input}
    absent = NEW_IN_FORMAT_2 if format_version(directory) == 1 else ()
    _require_files(directory, [name for name in inputs if name not in absent])
    return {
        name: []
        if name in absent
        else sorted(set(read_rows(directory / f"{name}.facts", relation)))
        for name, relation in inputs.items()
    }
