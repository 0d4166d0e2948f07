"""The result of arena planning, and its JSON and CSV forms."""

import csv
import io
import json
from dataclasses import asdict, dataclass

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
    "kind",
    "role",
)


@dataclass(frozen=True)
class PlannedBuffer:
    """A buffer in an arena. It is in use from `first` to `last`, which count in program order.

    `offset` and `bytes` are None where they depend on the sizes of the arguments. The `role` is
    "call" for what a callee is lent, and "threads" for the slots of a parallel op.
    """

    place: Place
    type: str
    offset: int | None
    bytes: int | None
    first: int
    last: int
    role: str = "buffer"


@dataclass(frozen=True)
class Arena:
    """One block of bytes, and the buffers in it. docs/memory.md lists the kinds.

    `bytes` and `lower_bound` are None where they depend on the sizes of the arguments.
    """

    function: str
    memory_space: str | None
    alignment: int
    bytes: int | None
    lower_bound: int | None
    buffers: tuple[PlannedBuffer, ...]
    kind: str = "heap"


@dataclass(frozen=True)
class Parameter:
    """An "input", a "result" or a "workspace" that a caller passes.

    `result` is the number of the result that it holds on return. `sizes` names the function that
    gives the bytes of a workspace, or one for each dynamic size of a result.
    """

    role: str
    type: str
    bytes: int | None
    alignment: int | None = None
    result: int | None = None
    sizes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Signature:
    """How a function is called from outside. `results` are the types that it returns."""

    function: str
    arguments: tuple[Parameter, ...]
    results: tuple[str, ...]


@dataclass(frozen=True)
class Plan:
    """The arenas of a module, in program order, and the signatures of its public functions.

    `spares` counts the buffers that were added so that those of a loop can take turns.
    """

    arenas: tuple[Arena, ...] = ()
    signatures: tuple[Signature, ...] = ()
    spares: int = 0

    def __add__(self, other: "Plan") -> "Plan":
        signatures = self.signatures + other.signatures
        return Plan(self.arenas + other.arenas, signatures, self.spares + other.spares)

    def to_json(self) -> str:
        """Return an object whose `arenas` each list their `buffers`, and the `signatures`."""
        arenas = [
            {**vars(arena), "buffers": [_fields(buffer) for buffer in arena.buffers]}
            for arena in self.arenas
        ]
        signatures = [asdict(signature) for signature in self.signatures]
        return json.dumps({"arenas": arenas, "signatures": signatures}, indent=2) + "\n"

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
