"""The result of arena planning, and its JSON and CSV forms."""

import csv
import io
import json
from dataclasses import dataclass

from bufferize.errors import Place
from bufferize.support.files import spreadsheet_safe

_COLUMNS = (
    "function",
    "memory_space",
    "place",
    "type",
    "offset",
    "bytes",
    "first",
    "last",
    "arena_bytes",
    "lower_bound",
)


@dataclass(frozen=True)
class PlannedBuffer:
    """A buffer in an arena. It is in use from `first` to `last`, which count in program order."""

    place: Place
    type: str
    offset: int
    bytes: int
    first: int
    last: int


@dataclass(frozen=True)
class Arena:
    """One function's temporaries in one memory space.

    `lower_bound` is the largest sum of live bytes, with each buffer padded to `alignment`.
    """

    function: str
    memory_space: str | None
    alignment: int
    bytes: int
    lower_bound: int
    buffers: tuple[PlannedBuffer, ...]


@dataclass(frozen=True)
class Plan:
    """The arenas of a module, in program order."""

    arenas: tuple[Arena, ...] = ()

    def to_json(self) -> str:
        """Return an object whose `arenas` each list their `buffers`."""
        arenas = [
            {**vars(arena), "buffers": [_fields(buffer) for buffer in arena.buffers]}
            for arena in self.arenas
        ]
        return json.dumps({"arenas": arenas}, indent=2) + "\n"

    def to_csv(self) -> str:
        """Return a header and a row for each buffer."""
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(_COLUMNS)
        for arena in self.arenas:
            for buffer in arena.buffers:
                row = {**vars(arena), "arena_bytes": arena.bytes, **_fields(buffer)}
                writer.writerow([spreadsheet_safe(row[column]) for column in _COLUMNS])
        return text.getvalue()


def _fields(buffer: PlannedBuffer) -> dict[str, object]:
    return {**vars(buffer), "place": str(buffer.place)}
