"""Views of bytes: where each lies in its arena, and which are apart, also between threads."""

from __future__ import annotations

from bufferize.ir.builder import mixed
from bufferize.ir.nodes import Op
from bufferize.verifier.offsets import reaches
from bufferize.verifier.terms import Term, at_most, born, product, substitute, symbols
from bufferize.verifier.trace import Buffer, Construct, Place, Root
from bufferize.verifier.walk import Walk

_DEPTH = 8


def carve(walk: Walk, op: Op, arena: Buffer, shape: tuple[Term, ...], element: int) -> Place:
    """Return the place of a `memref.view` of all of `arena`, whose elements have so many bytes."""
    around, start, room = arena.place.root, walk.term(op.uses[1].value), walk.sizes(arena.shape)[0]
    contract, exact = walk.programs.contracts[walk.function], product(shape) * element
    is_private = born(exact) <= contract.entry and _is_share(walk, op, start, exact, room)
    bytes = exact if is_private else product(_bound(walk, size) for size in shape) * element
    if around in contract.asks and start == 0:
        contract.asks[around].append(bytes)
    elif not is_private and not (reaches(0, start) and reaches(start + bytes, room)):
        walk.trace.add("overhangs", walk.trace.tick())
    key = start, exact, op.results[0].type.element
    if key not in around.slots:
        base, offset, _ = around.slot or (around, 0, 0)
        slot = around.slots[key] = Root(around.kind, around.born, (base, offset + start, bytes))
        slot.around = around
        is_shared = max(arena.place.born, around.born) < walk.trace.scope.construct.start
        slot.thread = walk.trace.scope.construct if is_private and is_shared else None
    return around.slots[key].whole


def _bound(walk: Walk, size: Term) -> Term:
    """Return what a plan may have reserved for `size`. Any upper bound would be sound."""
    entry = walk.programs.contracts[walk.function].entry
    if isinstance(size, int):
        return size
    clamps = walk.scalars.clamps
    if born(size) <= entry:
        return clamps.get(size, size)
    if (number := _largest(size, _DEPTH)) is not None:
        return max(number, 0)
    found = [each for each in clamps if born(each) <= entry and at_most(size, each)]
    least = next((a for a in found if all(at_most(a, b) for b in found)), size)
    return clamps[least] if least in found else size


def _largest(term: Term, depth: int) -> int | None:
    """Return a number that a linear `term` does not exceed."""
    if isinstance(term, int):
        return term
    symbol = max(symbols(term))
    if not depth or any(symbol in each and len(each) > 1 for each in term.monomials):
        return None
    bounds = symbol.upper if term.monomials[(symbol,)] > 0 else symbol.lower
    found = (_largest(substitute(term, {symbol: bound}), depth - 1) for bound in bounds)
    return min((each for each in found if each is not None), default=None)


def _is_share(walk: Walk, op: Op, start: Term, bytes: Term, room: Term) -> bool:
    """Say whether `room` is cut into one share of `bytes` for each thread, in row-major order."""
    parent, scalars = op.parent, walk.scalars
    if parent.name not in ("scf.forall", "scf.parallel"):
        return False
    rest, counters = iter(walk.terms(parent)), op.block.arguments
    if parent.name == "scf.forall":
        names = ("staticLowerBound", "staticUpperBound", "staticStep")
        bounds = [mixed(parent.integers(name), rest) for name in names]
    else:
        bounds = [[next(rest) for _ in counters] for _ in range(3)]
    number: Term = 0
    threads: Term = 1
    for counter, low, high, step in zip(counters, *bounds, strict=True):
        if not (isinstance(step, int) and step > 0):
            return False
        trips = scalars.quotient(scalars.clamp(high - low) + (step - 1), step)
        number = number * trips + scalars.quotient(walk.term(counter) - low, step)
        threads *= trips
    return start == number * bytes and room == threads * bytes


def slots_apart(a: Root, b: Root, since: int) -> bool:
    """Scalars that are born from `since` on may differ between the two, unless that is 0."""
    return any(_are_ordered(x, y, since) for x in a.chain() for y in b.chain())


def _are_ordered(a: Root, b: Root, since: int) -> bool:
    assert a.slot and b.slot
    (_, x, m), (_, y, n) = a.slot, b.slot
    if 0 < since <= born(x, m, y, n):
        return False
    if a.around is b.around and a.around and a.around.slot:
        x, y = x - a.around.slot[1], y - a.around.slot[1]
    return reaches(x + m, y) or reaches(y + n, x)


def in_own_share(region: Construct, a: Root, b: Root) -> bool:
    """Say whether each thread of `region` has both slots in a share that no other thread has."""
    return any(each.thread is region and each in b.chain() for each in a.chain())
