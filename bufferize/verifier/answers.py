"""The arithmetic that rules/verify/overlap.dl asks for: are two places of one memory apart?"""

from __future__ import annotations

from bufferize.verifier.arenas import in_own_share, slots_apart
from bufferize.verifier.parts import Part, earlier, shifted
from bufferize.verifier.terms import Term, born
from bufferize.verifier.trace import Construct, Place
from bufferize.verifier.windows import ALL, Window, compose, disjoint, within

_LOCKSTEP = 1


def are_apart(a: Place, part: Part, b: Place, how: int | Construct, since: int) -> bool:
    """Say whether `part` of `a` is known to miss `b`. The arguments are those of `question`."""
    if isinstance(how, Construct) and in_own_share(how, a.root, b.root):
        return True
    if a.root is not b.root:
        changing = how.start if isinstance(how, Construct) else since
        return slots_apart(a.root, b.root, changing)
    if isinstance(how, Construct):
        return _threads_apart(how, a, b)
    if how == _LOCKSTEP and a is b and not 0 < since <= a.window.born:
        return True
    if a.window.path and part != Part() and are_apart(a, Part(), b, 0, since):
        return True
    # What is touched through a view lies in the view's base.
    needed = [part.inside(a.window) if a.window.path else part]
    needed += [Part(base.window) for base in a.bases if base.window.path]
    written = [place.window for place in (b, *b.bases)]
    if since:
        needed, written = [earlier(x, since) for x in needed], [shifted(y, since) for y in written]
    return any(x.misses(y) for x in needed for y in written)


def misses_other_threads(a: Place, part: Part, b: Place, region: Construct) -> bool:
    """Say whether `part` of `a`, which one thread needs, is apart from the `b` of all others."""
    if in_own_share(region, a.root, b.root):
        return True
    if a.root is not b.root:
        return slots_apart(a.root, b.root, region.start)
    needed = compose(a.window, part.focus)
    if needed.born < region.start and max(part.births, default=0) < region.start:
        return True  # It is the same for all threads, so each has been shown to miss it.
    return any(_tiles_apart(region, needed, each.window) for each in (b, *b.bases))


def surely_overlap(a: Place, part: Part, b: Place) -> bool:
    """Say whether places that are not known to be apart are known not to be."""
    if a.root is not b.root:
        bounds = [term for root in (a.root, b.root) if root.slot for term in root.slot[1:]]
        return not born(*bounds) and not (a.window.path or b.window.path or part != Part())
    needed = compose(a.window, part.focus)
    if part.holes:
        return within(needed, b.window)
    if needed.path and born(*(each.size for box in b.window.path for each in box.ranges)):
        return False  # The write may be the one that is needed, with its sizes spelt another way.
    is_static = not needed.born and not b.window.born
    return is_static or within(needed, b.window) or within(b.window, needed)


def _threads_apart(region: Construct, a: Place, b: Place) -> bool:
    xs, ys = ([each.window for each in (place, *place.bases)] for place in (a, b))
    return _within_shares(region, a, b) or any(_tiles_apart(region, x, y) for x in xs for y in ys)


def _tiles_apart(region: Construct, a: Window, b: Window) -> bool:
    """Two threads differ in some counter, and either may have the later one."""
    if disjoint(shifted(a, region.start), shifted(b, region.start)):
        return True
    moving = [c for c in region.counters if not _is_fixed(c.symbol.lower, c.symbol.upper)]
    return bool(moving) and all(
        disjoint(shifted(x, region.start, counter), y)
        for counter in moving
        for x, y in ((a, b), (b, a))
    )


def _is_fixed(lower: list[Term], upper: list[Term]) -> bool:
    return any(bound in upper for bound in lower)


def _within_shares(region: Construct, a: Place, b: Place) -> bool:
    """Threads may contribute equal elements twice. They race only if they read them meanwhile.

    If the source works in its shared output, that is its own business.
    """
    for base in (a.root.whole, *a.bases):
        outer = ALL if base is a.root.whole else base.window
        if outer.born < region.start:
            shares = [(k, compose(outer, window)) for k, window in region.shares]
            xs, ys = ({k for k, share in shares if within(p.window, share)} for p in (a, b))
            if xs & ys & region.worked_in or (xs & ys and a.root not in region.roots_read):
                return True
    return False
