"""Put into words the choices that avoid a copy or an allocation."""

from collections.abc import Iterator

from bufferize.analysis.relations import Rows
from bufferize.datalog import numbers, pairs, typed
from bufferize.emit.driver import Rewritten
from bufferize.emit.pooling import Pools
from bufferize.reports.index import Index
from bufferize.reports.memory import final_owner
from bufferize.reports.report import Saving

RELATIONS = (
    "use_refilled",
    "use_redirected",
    "use_substituted",
    "use_relayed",
    "site_placed",
    "wish",
    "branch_shared",
    "transpose_viewed",
    "broadcast_delayed",
    "site_overwrites",
    "site_rotates",
)

KINDS = {
    "refill": "a fill is repeated, not copied",
    "redirection": "a tile is read from the loop's own buffer",
    "restacking": "a loop updates the stack that it reads",
    "prefix": "a concat starts from an earlier one",
    "placement": "a result is built in its destination",
    "donation": "a result is built in its donated argument",
    "out-parameter": "a result is built in the caller's buffer",
    "shared branch": "the arms of a branch fill one buffer",
    "transposed view": "a transpose is only a view",
    "relay": "an op that only moves unit dimensions is a view",
    "delayed broadcast": "a broadcast runs just before its first use",
    "overwrite": "an op overwrites its dead input",
    "reuse": "a dead buffer is used again",
    "rotation": "a loop recycles its buffers",
    "hoisting": "a buffer is allocated before its loop",
}

_ROTATIONS = {
    "carried": "in the buffer that the loop carries",
    "swapped": "in a spare that the loop swaps with its carried buffer",
    "alternating": "in spares that take turns",
}

# The kind, the point, what that relies on, and the text.
_Choice = tuple[str, int, int, str]


def find_savings(index: Index, rows: Rows, rewritten: Rewritten) -> tuple[Saving, ...]:
    """Return the savings in the order of `KINDS`. `rows` holds the `RELATIONS`."""
    copied = {cost.subject for cost in rewritten.costs if cost.kind == "copy"}
    choices = [
        *_substitutes(index, rows),
        *_places(index, rows, copied),
        *_turns(index, rows, rewritten.pools),
    ]
    choices.sort(key=lambda choice: (list(KINDS).index(choice[0]), choice[1]))
    return tuple(
        Saving(kind, text, index.spot(point), index.spot(other), index.bytes(point))
        for kind, point, other, text in choices
    )


def _substitutes(index: Index, rows: Rows) -> Iterator[_Choice]:
    name, new, at = index.name, index.produced, index.at
    for use, fill in numbers(rows["use_refilled"]):
        text = f"{new(use)} starts from a new fill like {name(fill)}, not from a copy"
        yield "refill", use, fill, text
    redirected = set(rows["use_redirected"])
    prefixes = pairs(index.rows("model_prefix"), 2)
    for use, value in numbers(rows["use_substituted"]):
        if (use, value) in redirected:
            text = f"{new(use)} is cut from the carried {name(value)}, so {name(use)} is dead"
            yield "redirection", use, value, text
        elif use not in prefixes:
            text = f"{at(use)} updates {name(value)} where it lies, and does not fill {name(use)}"
            yield "restacking", use, value, text
        elif prefixes[use]:
            yield "prefix", value, use, f"{at(use)} takes {name(value)} in place of its parts"
    for source, write, result in numbers(rows["use_relayed"]):
        yield "relay", write, source, f"{name(result)} is a view of {name(source)}"
    for write, source in numbers(rows["transpose_viewed"]):
        yield "transposed view", write, source, f"{new(write)} is a view of {name(source)}"
    for write, _, op in numbers(rows["broadcast_delayed"]):
        yield "delayed broadcast", write, op, f"{new(write)} is computed just before {at(op)}"


def _places(index: Index, rows: Rows, copied: set[int]) -> Iterator[_Choice]:
    name, new, at = index.name, index.produced, index.at
    named = set()
    for source, kind, place in typed(rows["wish"], tuple[int, str, int]):
        is_result = kind == "target" and index.holds("function_return", source)
        if is_result or kind == "arm":
            named.add(source)
        if is_result and source not in copied and place:
            yield "donation", source, place, f"{name(source)} lies in the donated {name(place)}"
        elif is_result and source not in copied:
            yield "out-parameter", source, source, f"{name(source)} lies in its out-parameter"
    for site, source, _ in numbers(rows["site_placed"]):
        if source not in named:
            yield "placement", site, source, f"{new(site)} is built where {at(source)} puts it"
    for value, _ in typed(rows["branch_shared"], tuple[int, str]):
        text = f"all arms of {at(value)} leave {name(value)} in one buffer"
        yield "shared branch", value, index.op(value), text


def _turns(index: Index, rows: Rows, pools: Pools) -> Iterator[_Choice]:
    new = index.produced
    for site, read in numbers(rows["site_overwrites"]):
        yield "overwrite", site, read, f"{new(site)} overwrites its dead input {index.name(read)}"
    for site in pools.owner:
        owner = final_owner(pools, site)
        yield "reuse", site, owner, f"{new(site)} takes the memory allocated for {new(owner)}"
    for site, init, how in typed(rows["site_rotates"], tuple[int, int, str]):
        yield "rotation", site, init, f"{new(site)} is computed {_ROTATIONS[how]}"
    for site, loop in pools.before.items():
        if site not in pools.owner:
            yield "hoisting", site, loop, f"{new(site)} is allocated once, before {index.at(loop)}"
