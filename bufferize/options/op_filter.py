"""Which ops to bufferize. The entries become facts, and the rules apply them."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, Self

from bufferize.errors import BufferizeError, suggestion

_PRESETS = ("arith", "arith-constants", "bufferization", "linalg", "shape", "tensor", "vector")


class Entry(NamedTuple):
    """A row of the relation `op_filter`, with the predicate that it names, if any."""

    effect: str
    kind: str
    name: str
    predicate: Callable[[Any], bool] | None = None


class OpFilter:
    """Allow and deny entries. A deny always wins; with no allow entry, all else is allowed.

    Each method adds entries and returns the filter, so that calls can be chained.
    """

    def __init__(self) -> None:
        self._entries: list[Entry] = []

    def __repr__(self) -> str:
        return f"OpFilter({', '.join(' '.join(entry[:3]) for entry in self._entries)})"

    @classmethod
    def preset(cls, name: str) -> Self:
        """Return the filter of a partial pass: one dialect, or "arith-constants"."""
        if name not in _PRESETS:
            known = f"the presets are {', '.join(_PRESETS)}"
            raise BufferizeError(
                f"unknown preset '{name}'{suggestion(name, _PRESETS)}", None, [known]
            )
        if name == "arith-constants":
            return cls().allow_operation("arith.constant")
        return cls().allow_dialect(name)

    def allow_dialect(self, *dialects: str) -> Self:
        """Allow all ops of these dialects."""
        return self._add("allow", "dialect", dialects)

    def deny_dialect(self, *dialects: str) -> Self:
        """Deny all ops of these dialects."""
        return self._add("deny", "dialect", dialects)

    def allow_operation(self, *ops: str | Callable[[Any], bool]) -> Self:
        """Allow ops by name, or by a predicate that is given the bindings' `Operation`."""
        return self._add("allow", "operation", ops)

    def deny_operation(self, *ops: str | Callable[[Any], bool]) -> Self:
        """Deny ops by name, or by a predicate that is given the bindings' `Operation`."""
        return self._add("deny", "operation", ops)

    def _add(self, effect: str, kind: str, targets: tuple[object, ...]) -> Self:
        for target in targets:
            if isinstance(target, str):
                self._entries.append(Entry(effect, kind, target))
            elif callable(target) and kind == "operation":
                name = f"{getattr(target, '__name__', 'predicate')}#{len(self._entries)}"
                self._entries.append(Entry(effect, "predicate", name, target))
            else:
                raise BufferizeError(f"{effect}_{kind} takes names, not {target!r}")
        return self


def entries(op_filter: OpFilter | None, dialects: tuple[str, ...] = ()) -> list[Entry]:
    """Return the entries of a filter, with an allow entry for each of `dialects`."""
    own = [] if op_filter is None else op_filter._entries
    return [*own, *(Entry("allow", "dialect", name) for name in dialects)]


def filter_of(rows: Iterable[Entry]) -> OpFilter | None:
    """Return a filter with these entries, or None if there are none."""
    joined = OpFilter()
    for entry in rows:
        if entry.predicate:  # It is numbered again, so that its name stays unique.
            joined._add(entry.effect, "operation", (entry.predicate,))
        else:
            joined._entries.append(entry)
    return joined if joined._entries else None
