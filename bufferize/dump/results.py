"""Saves derived relations, and takes saved decisions back once they are shown to be safe."""

import hashlib
import re
from pathlib import Path
from typing import NamedTuple

from bufferize.analysis.relations import Relations
from bufferize.analysis.tables import Labels
from bufferize.datalog import format_rows, numbers, read_numbered_rows, typed
from bufferize.dump.replay import program_relations
from bufferize.errors import BufferizeError, Place
from bufferize.support.files import read_text, write_files

_FINGERPRINT_FILE = "fingerprint"
_OFFENCES = {
    "conflict": "its write would destroy data that is read later",
    "read-only": "its buffer is read-only",
    "parallel": "several threads would write to its buffer",
    "exposed": "its buffer is also in use as a memref",
    "written twice": "its op writes to the same buffer through another operand",
}


class _Saved(NamedTuple):
    """The uses in the two files of decisions, each with its line."""

    in_place: dict[int, Place]
    out_of_place: dict[int, Place]


def write_results(directory: Path, relations: Relations) -> None:
    """Write `NAME.csv` for each output relation, and the fingerprint of the facts."""
    program = relations.program
    outputs = [r for r in program.relations.values() if r.is_output]
    # A user's output is declared later, so it takes the file of a built-in one that it hides.
    by_file = {f"{program.swapped(r.name) if r.is_hidden else r.name}.csv": r for r in outputs}
    rows = relations.fetch_named(r.name for r in by_file.values())
    files = {file: format_rows(r, rows[r.name]) for file, r in by_file.items()}
    write_files(directory, {**files, _FINGERPRINT_FILE: f"{_fingerprint(relations)}\n"})


def with_saved_decisions(relations: Relations, directory: Path) -> Relations:
    """Return the relations that follow from `in_place.csv` and `out_of_place.csv`."""
    _require_same_program(relations, directory)
    saved = _Saved(*(_read_uses(relations, directory, name) for name in _Saved._fields))
    labels = Labels(relations.facts)
    _require_partition(relations, directory, saved, labels)
    own = relations.fetch(["out_of_place", "copy_reason", "copy_conflict", "use_decidable"])
    decidable = {use for use, _ in own.pop("use_decidable")}
    own_copies = {use for (use,) in numbers(own["out_of_place"])}
    movable = own_copies | decidable
    if _is_format_1(directory):  # It copies the source of some moves that need no copy.
        relation = relations.program.relation("copy_reason")
        for _, (use, _) in read_numbered_rows(directory / "copy_reason.csv", relation):
            if use not in movable:
                saved.out_of_place.pop(int(use), None)
    if saved.out_of_place.keys() == own_copies:
        return relations
    if fixed := saved.out_of_place.keys() - movable:
        message = f"{labels[min(fixed)]} cannot be out of place: a copy has no meaning there"
        raise BufferizeError(message, saved.out_of_place[min(fixed)])
    decided = {
        name: [row for row in rows if row[0] in saved.out_of_place] for name, rows in own.items()
    }
    decided["out_of_place"] = [(use,) for use in sorted(saved.out_of_place)]
    edited = Relations(relations.facts, relations.engine, relations.program, decided)
    _require_safe(edited, directory, saved, labels, own_copies)
    return edited


def _is_format_1(directory: Path) -> bool:
    if not (directory / "copy_reason.csv").exists():
        return False
    if (path := directory / _FINGERPRINT_FILE).exists():
        return re.fullmatch("[0-9a-f]{64}", read_text(path).strip()) is not None
    return not (directory / "copy.csv").exists()  # Soufflé writes no fingerprint.


def _fingerprint(relations: Relations) -> str:
    digest = hashlib.sha256()
    for name in sorted(program_relations()):
        if rows := sorted(set(relations[name])):
            digest.update(f"{name}\n{format_rows(relations.program.keyed(name), rows)}".encode())
    return f"sha256:{digest.hexdigest()}"  # Format 1 has the digits alone.


def _require_same_program(relations: Relations, directory: Path) -> None:
    path = directory / _FINGERPRINT_FILE
    # A fingerprint of format 1 is of facts that a source no longer gives.
    is_comparable = path.exists() and not _is_format_1(directory)
    if is_comparable and read_text(path).strip() != _fingerprint(relations):
        note = "run 'bufferize analyze' on this source again"
        raise BufferizeError("these decisions belong to another source", Place(str(path)), [note])


def _read_uses(relations: Relations, directory: Path, name: str) -> dict[int, Place]:
    path = directory / f"{name}.csv"
    rows = read_numbered_rows(path, relations.program.relation(name))
    return {int(use): Place(str(path), line) for line, (use,) in rows}


def _require_partition(
    relations: Relations, directory: Path, saved: _Saved, labels: Labels
) -> None:
    uses = {use for use, _, _ in numbers(relations["operand"])}
    listed = saved.in_place | saved.out_of_place
    move = "to change a decision, move its id from one file to the other"
    if unknown := listed.keys() - uses:
        message = f"the source has no tensor operand with the id {min(unknown)}"
        raise BufferizeError(message, listed[min(unknown)], ["are these of another source?"])
    if both := saved.in_place.keys() & saved.out_of_place.keys():
        use = min(both)
        message = f"{labels[use]} is both in place and out of place"
        notes = [f"{saved.in_place[use]}: it is also listed here", move]
        raise BufferizeError(message, saved.out_of_place[use], notes)
    if missing := uses - listed.keys():
        use = min(missing)
        message = f"neither in_place.csv nor out_of_place.csv lists {use}, which is {labels[use]}"
        raise BufferizeError(message, Place(str(directory)), [move])


def _require_safe(
    edited: Relations, directory: Path, saved: _Saved, labels: Labels, own_copies: set[int]
) -> None:
    found = edited.fetch(["violation", "violated_read"])
    if not (violations := typed(found["violation"], tuple[str, int])):
        return
    # A decision that was changed is the likelier culprit.
    reason, use = min(violations, key=lambda row: (row[1] not in own_copies, row[1]))
    notes = [
        f"{labels[definition]} is still needed by {labels[read]}"
        for definition, write, read in numbers(found["violated_read"])
        if write == use
    ]
    message = f"{labels[use]} cannot be in place: {_OFFENCES.get(reason, reason)}"
    raise BufferizeError(message, saved.in_place.get(use, Place(str(directory))), notes[:3])
