"""The registry of kinds: the named constructs from which programs are built."""

from collections.abc import Callable, Iterable, Mapping
from fnmatch import fnmatchcase
from typing import Any, NamedTuple, TypeVar

Step = TypeVar("Step", bound=Callable[[Any], object])


class Kind(NamedTuple):
    """`step` adds the construct to a builder. One that `nests` contains further steps.

    A kind without a step is a variation that other steps apply.
    """

    step: Callable[[Any], object] | None
    weight: float
    nests: bool


KINDS: dict[str, Kind] = {}


def kind(name: str, weight: float = 1, nests: bool = False) -> Callable[[Step], Step]:
    def register(step: Step) -> Step:
        KINDS[name] = Kind(step, weight, nests)
        return step

    return register


def variation(name: str) -> str:
    KINDS[name] = Kind(None, 0, nests=False)
    return name


def remaining(without: Iterable[str], kinds: Mapping[str, Kind] = KINDS) -> dict[str, Kind]:
    """Return the kinds, sorted by name, that match none of the names or globs in `without`."""
    patterns = list(without)
    for pattern in patterns:
        if not any(fnmatchcase(name, pattern) for name in kinds):
            raise ValueError(f"no kind matches {pattern!r}; there are {', '.join(sorted(kinds))}")
    return {n: kinds[n] for n in sorted(kinds) if not any(fnmatchcase(n, p) for p in patterns)}
