"""Put into words the choices of the storage rules that avoid a copy or an allocation."""

from collections.abc import Iterator

from bufferize.analysis.relations import Rows
from bufferize.reports.index import Index
from bufferize.reports.report import Saving

RELATIONS = (
    "use_refilled",
    "use_redirected",
    "site_placed",
    "transpose_viewed",
    "site_overwrites",
    "site_reuses",
    "site_rotates",
    "site_hoisted",
)

KINDS = {
    "refill": "a fill is repeated, not copied",
    "redirection": "a tile is read from the loop's own buffer",
    "placement": "a result is built in its destination",
    "transposed view": "a transpose is only a view",
    "overwrite": "an op overwrites its dead input",
    "reuse": "a dead buffer is used again",
    "rotation": "a loop recycles its buffers",
    "hoisting": "a buffer is allocated before its loop",
}

_ROTATIONS = {
    "carried": "in the buffer that the loop carries",
    "swapped": "in a spare that the loop swaps with its carried buffer",
    "alternating": "in two spares that take turns",
}


def find_savings(index: Index, rows: Rows) -> tuple[Saving, ...]:
    """Return a saving for each row of the `RELATIONS`, in the order of `KINDS`."""
    return tuple(
        Saving(kind, text, index.spot(point), index.spot(other), index.bytes(point))
        for kind, point, other, text in _choices(index, rows)
    )


def _choices(index: Index, rows: Rows) -> Iterator[tuple[str, int, int, str]]:
    name, new, at = index.name, index.produced, index.at
    for use, fill in rows["use_refilled"]:
        text = f"{new(use)} starts from a new fill like {name(fill)}, not from a copy"
        yield "refill", use, fill, text
    for use, value in rows["use_redirected"]:
        text = f"{new(use)} is cut from the carried {name(value)}, which leaves {name(use)} dead"
        yield "redirection", use, value, text
    for site, source, _ in rows["site_placed"]:
        yield "placement", site, source, f"{new(site)} is built where {at(source)} puts it"
    for write, source in rows["transpose_viewed"]:
        yield "transposed view", write, source, f"{new(write)} is a view of {name(source)}"
    for site, read in rows["site_overwrites"]:
        yield "overwrite", site, read, f"{new(site)} overwrites its dead input {name(read)}"
    for site, owner in rows["site_reuses"]:
        yield "reuse", site, owner, f"{new(site)} takes the memory allocated for {new(owner)}"
    for site, init, how in rows["site_rotates"]:
        yield "rotation", site, init, f"{new(site)} is computed {_ROTATIONS[how]}"
    for site, loop in rows["site_hoisted"]:
        yield "hoisting", site, loop, f"{new(site)} is allocated once, before {at(loop)}"
