"""What a report holds. The text, JSON and HTML forms are all made from these records."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from bufferize.emit.ledger import Cause
from bufferize.errors import Place


class Spot(NamedTuple):
    """An op, one of its operands, or a value. `point` is its id in the relations."""

    point: int
    op: str
    value: str | None
    place: Place
    origin: str | None


class Note(NamedTuple):
    """What happens at a spot. `role` is "definition", "write", "read" or "related"."""

    role: str
    text: str
    spot: Spot


class Link(NamedTuple):
    """A step of an alias chain: `value` lies in the buffer of `source`. See `would_alias`."""

    value: str
    how: str
    source: str
    spot: Spot


Remedy = Literal[
    "function-boundaries",
    "default-analysis",
    "no-filter",
    "identity-boundaries",
    "identity-unknown",
    "strided-boundaries",
    "out-params",
    "optimize-for-memory",
    "plan-memory",
    "move-up",
    "compute-early",
    "writable-argument",
    "writable-memref",
    "repeat-fill",
    "plain-empty",
    "constant-strides",
    "ranked-type",
    "undo-edit",
]
"""The kinds of cure. A test applies each."""


class Reason(NamedTuple):
    """One cause. Reasons with the same `code`, `root`, `remedy` and `cap` are the same cause.

    `cure` is a change of the kind `remedy`, or says why none is offered if that is None. `cap`
    names the row of `limit` at which the rules gave up.
    """

    code: str
    message: str
    cure: str
    notes: tuple[Note, ...] = ()
    chain: tuple[Link, ...] = ()
    root: Hashable = None
    remedy: Remedy | None = None
    cap: str | None = None

    @property
    def advice(self) -> "Cure":
        return Cure(self.cure, self.remedy)


class Cure(NamedTuple):
    """The `cure` and the `remedy` of a reason."""

    text: str
    remedy: Remedy | None = None

    def reason(
        self,
        code: str,
        message: str,
        notes: Iterable[Note],
        chain: tuple[Link, ...] = (),
        root: Hashable = None,
    ) -> Reason:
        """Return a reason that has this cure."""
        return Reason(code, message, self.text, tuple(notes), chain, root, self.remedy)


class Loop(NamedTuple):
    """A loop around an item. `trips` is None unless its bounds are constants."""

    spot: Spot
    trips: int | None


class Item(NamedTuple):
    """One copy or allocation. Each of its `reasons` alone makes it necessary.

    `weight` estimates its bytes over all iterations, and serves only for sorting.
    """

    kind: Literal["copy", "allocation"]
    cause: Cause
    spot: Spot
    function: str | None
    type: str
    bytes: int | None
    loops: tuple[Loop, ...]
    weight: int
    reasons: tuple[Reason, ...]


@dataclass(frozen=True)
class Group:
    """The items with one cause, costliest first."""

    items: tuple[Item, ...]

    @property
    def lead(self) -> Item:
        """The item that stands for the group: its costliest copy, if it has any."""
        return (self.copies or self.items)[0]

    @property
    def copies(self) -> list[Item]:
        return [item for item in self.items if item.kind == "copy"]

    @property
    def allocations(self) -> list[Item]:
        return [item for item in self.items if item.kind == "allocation"]

    @property
    def weight(self) -> int:
        return sum(item.weight for item in self.copies or self.items)


class Saving(NamedTuple):
    """A choice of the rules that avoids a copy or an allocation. `other` is what it relies on."""

    kind: str
    text: str
    spot: Spot
    other: Spot
    bytes: int | None


class Lifetime(NamedTuple):
    """The buffer allocated at `spot` is needed from the id `first` to the id `last`."""

    spot: Spot
    function: str | None
    bytes: int | None
    first: int
    last: int


class Arena(NamedTuple):
    """With `plan-memory`, one block of `bytes` replaces `buffers` of the function's own."""

    function: str
    bytes: int | None
    buffers: int
    kind: str


@dataclass(frozen=True)
class Report:
    """Every copy and allocation of one rewrite. Groups with copies come first, then by weight."""

    file: str
    groups: tuple[Group, ...]
    arenas: tuple[Arena, ...]
    savings: tuple[Saving, ...]
    lifetimes: tuple[Lifetime, ...]
    memory: dict[int, int]
    """For each value and use, the id of the value or use whose memory it is in."""
    heap_allocations: int
    """How many allocations the output gains. That is fewer than `allocations` under a plan."""
    input_copies: int
    input_allocations: int
    """The copies and the allocations that the input has on memrefs. They have no items."""

    @property
    def copies(self) -> list[Item]:
        return [item for group in self.groups for item in group.copies]

    @property
    def allocations(self) -> list[Item]:
        return [item for group in self.groups for item in group.allocations]

    @property
    def peak_bytes(self) -> int:
        """The largest sum of the static sizes that one function needs at once."""
        events = sorted(
            event
            for life in self.lifetimes
            for event in ((life.first, life.bytes or 0), (life.last + 1, -(life.bytes or 0)))
        )
        live = peak = 0
        for _, change in events:
            live += change
            peak = max(peak, live)
        return peak


class Finding(NamedTuple):
    """What an audit says of one operand. `copied` tells whether its contents move with it."""

    spot: Spot
    function: str | None
    bytes: int | None
    copied: bool
    reasons: tuple[Reason, ...]


@dataclass(frozen=True)
class Audit:
    """The verdict on another tool's marks.

    `faults` are wrongly in place. Of the operands that are out of place, `forced` ones must be,
    `cautious` ones must be only on upstream's assumptions, and `unforced` ones need not be.
    `late_copies` are loop operands that are marked in place, and that upstream copies afterwards.
    """

    file: str
    function_boundaries: bool
    operands: int
    faults: tuple[Finding, ...]
    forced: tuple[Finding, ...]
    cautious: tuple[Finding, ...]
    unforced: tuple[Finding, ...]
    late_copies: tuple[Finding, ...]


def static_bytes(sized: Iterable[Item | Saving | Finding]) -> int:
    """Add up the sizes that are known."""
    return sum(each.bytes or 0 for each in sized)
