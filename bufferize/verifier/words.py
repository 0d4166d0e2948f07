"""What to say of each fault of rules/verify."""

from typing import NamedTuple


class Words(NamedTuple):
    """`text` has a gap for the op at fault and one for its cause. `at` and `cause` label them."""

    code: str
    text: str
    at: str
    cause: str


WORDS = {
    "is overwritten": Words(
        "overwritten", "what {} reads may be overwritten by {}", "the read", "the write in the way"
    ),
    "is never there": Words(
        "no-contents",
        "{} may see a buffer into which nothing has put the value that the source reads",
        "the read",
        "the value or the buffer is made here",
    ),
    "is not followed": Words(
        "not-followed", "the value that {} reads cannot be followed to its origin", "the read", ""
    ),
    "overlaps itself": Words(
        "overlap", "an operand of {} may be overlapped by one that it writes", "the op", ""
    ),
    "is freed": Words(
        "use-after-free", "what {} uses may be freed already, by {}", "the use", "the free"
    ),
    "frees what it does not own": Words(
        "bad-free", "what {} frees may be memory that the function does not own", "the free", ""
    ),
    "writes read-only memory": Words(
        "read-only", "what {} writes may be a constant or a read-only argument", "the write", ""
    ),
    "returns stack memory": Words(
        "stack", "what {} gives the caller may be memory on the stack", "the return", ""
    ),
    "overhangs": Words("overhang", "{} is not known to lie within its arena", "the view", ""),
    "races": Words(
        "race", "what {} uses may be written by {} in another thread", "the use", "the write"
    ),
    "sees a foreign write": Words(
        "foreign-write",
        "{} may see a write by {} that the source does not make to this memref",
        "the memref is seen here",
        "the write in the way",
    ),
    "misses its destination": Words(
        "destination",
        "the destination of {} may be other memory than the source names",
        "the materialization",
        "the buffer changes here",
    ),
}
