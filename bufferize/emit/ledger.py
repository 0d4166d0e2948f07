"""A record of every copy and allocation that the rewriter emits."""

from typing import Literal, NamedTuple

from bufferize.ir.types import MemRef

Cause = Literal["operand", "result", "move", "layout", "snapshot", "spare", "staging"]


class Cost(NamedTuple):
    """One copy into, or allocation of, a buffer of `type`, made for the op with the id `op`.

    `subject` is the id of a use or a value, as `cause` says:

    operand: the use is in `use_allocates`. `copy_reason` says why, if its operand has a buffer.
    result: the op makes this new value.
    move: the op's job is to copy this use somewhere.
    layout: the buffer of this use has the type `source`, which cannot be cast to what the op needs.
    snapshot: the value is in `value_snapshot`.
    spare: a loop rotates this site, a use or a value, as `site_rotates` says.
    staging: a return copies this use aside, since a donated argument that it lies in is written.

    `has_table` says that an allocation has no rank, and takes a second one for its sizes.
    """

    kind: Literal["copy", "allocation"]
    cause: Cause
    op: int
    subject: int
    type: MemRef
    source: MemRef | None = None
    has_table: bool = False
