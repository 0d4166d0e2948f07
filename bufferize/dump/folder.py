"""Writes and reads the folder of a fact dump. Neither needs MLIR."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from bufferize.analysis.relations import Relations, Rows, main_program
from bufferize.datalog import Program, format_rows, read_rows
from bufferize.datalog.fixed_names import FIXED_NAMES
from bufferize.dump.ids import check_ids
from bufferize.dump.settings import check_saved_filter, read_settings, setting_rows
from bufferize.errors import BufferizeError, Place
from bufferize.options import Options
from bufferize.support.files import decode, read_bytes, read_text, write_files

FORMAT_VERSION = 2
SOURCE_FILE = "source.mlir"
_VERSION_FILE = "format-version"
_OWN = ".own.facts"
"""Ends the file of a user's input if a built-in input has `NAME.facts`."""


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


def newer_inputs() -> list[str]:
    """List the built-in input relations that format 1 lacks."""
    return [n for n, r in main_program().relations.items() if r.is_input and n not in FIXED_NAMES]


def write_dump(directory: Path, relations: Relations, source: str | bytes) -> None:
    """Write all the files of a dump or none, and leave the folder's other files alone."""
    _spare_other_source(directory, source)
    files: dict[str, str | bytes] = {_VERSION_FILE: f"{FORMAT_VERSION}\n", SOURCE_FILE: source}
    files |= _own_files_of_format_1(directory)
    for key, file in _input_files(relations.program, FORMAT_VERSION).items():
        rows = sorted(set(relations.facts.get(key, ())))
        files[file] = format_rows(relations.program.keyed(key), rows)
    write_files(directory, files)


def read_dump(directory: Path, program: Program) -> Dump:
    """Read and validate the input relations of `program`. Those newer than the dump are empty."""
    options = read_options(directory, program)
    files = _input_files(program, format_version(directory))
    _require_files(directory, files.values())
    paths = {key: directory / file for key, file in files.items()}
    facts: Rows = {key: [] for key in newer_inputs()} | {
        key: sorted(set(read_rows(path, program.keyed(key)))) for key, path in paths.items()
    }
    check_ids(paths, program, facts)
    check_saved_filter(directory, program, {str(name) for _, name, _, _ in facts["op"]})
    return Dump(directory, options, Relations(facts, program=program)).with_options(options)


def read_options(directory: Path, program: Program) -> Options:
    """Return the options and the filter of a dump, without reading its other facts."""
    format_version(directory)
    _require_files(directory, ["option.facts", "op_filter.facts"])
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


def _input_files(program: Program, version: int) -> dict[str, str]:
    """Map the key of each input that a dump of this format holds to the name of its file."""
    newer, files = newer_inputs(), {}
    for name, relation in program.relations.items():
        key = program.swapped(name)
        if relation.is_input and key not in newer:
            files[key] = name + (_OWN if name in newer and version > 1 else ".facts")
    return files if version == 1 else files | {key: f"{key}.facts" for key in newer}


def _own_files_of_format_1(directory: Path) -> dict[str, bytes]:
    """Return a user's inputs that a newer dump would overwrite, under the names they then need."""
    path = directory / _VERSION_FILE
    if not (path.is_file() and read_text(path).strip() == "1"):
        return {}
    paths = {name + _OWN: directory / f"{name}.facts" for name in newer_inputs()}
    return {file: read_bytes(path) for file, path in paths.items() if path.is_file()}


def _require_files(directory: Path, files: Iterable[str]) -> None:
    for file in files:
        if not (path := directory / file).exists():
            name = file.partition(".")[0]
            notes = ["a relation with no rows needs an empty file"]
            if file.endswith(_OWN):
                notes.append(f"'{name}.facts' is for the built-in relation; yours needs '{file}'")
            else:
                for other in sorted(directory.glob(f"{name}.*")):
                    notes.append(f"found '{other.name}'; was it saved under another name?")
            raise BufferizeError(f"the relation '{name}' is missing", Place(str(path)), notes)
