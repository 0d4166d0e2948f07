"""Numbers and sizes as people read them."""

from collections.abc import Sequence

from bufferize.reports.report import Finding, Item, Link, Loop, Saving, static_bytes

_UNITS = ("B", "KiB", "MiB", "GiB", "TiB")
LINKS = {
    "view": "is a view of",
    "update": "is written into",
    "join": "may be",
    "call": "may lie in",
    "argument": "is passed",
    "return": "is the returned",
}


def counted(n: int, noun: str) -> str:
    """Return "1 copy" or "2 copies"."""
    plural = noun[:-1] + "ies" if noun.endswith("y") else noun + "s"
    return f"{n:,} {noun if n == 1 else plural}"


def listed(parts: Sequence[str]) -> str:
    """Return "a", "a and b" or "a, b and c"."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def size(bytes: int | None) -> str:
    if bytes is None:
        return "dynamic size"
    power = min(max(bytes.bit_length() - 1, 0) // 10, len(_UNITS) - 1)
    return f"{bytes / 1024**power:.1f}".removesuffix(".0") + f" {_UNITS[power]}"


def total_size(sized: Sequence[Item | Saving | Finding]) -> str:
    """Add up the static sizes, and say how many are not."""
    dynamic = sum(each.bytes is None for each in sized)
    if dynamic and dynamic == len(sized):
        return size(None)
    return size(static_bytes(sized)) + (f" and {dynamic} of dynamic size" if dynamic else "")


def tally(sized: Sequence[Item | Saving | Finding], noun: str) -> str:
    """Return "2 copies (32 B)"."""
    return counted(len(sized), noun) + (f" ({total_size(sized)})" if sized else "")


def link(step: Link) -> str:
    return f"{step.value} {LINKS[step.how]} {step.source}"


def repetition(loops: Sequence[Loop]) -> str:
    """Say how often an item inside `loops` runs."""
    if not loops:
        return "not in a loop"
    parts = []
    for spot, trips in loops:
        line = f" on line {spot.place.line}" if spot.place.line else ""
        parts.append(
            spot.op + line + ("" if trips is None else f" ({counted(trips, 'iteration')})")
        )
    return "in a loop: " + ", in ".join(parts)
