"""Typed tables of what models work out once for many ops."""

from typing import TypeVar

Memo = dict[object, object]
_Table = TypeVar("_Table")


def table(memo: Memo, kind: type[_Table]) -> _Table:
    """Return the one object of class `kind` in `memo`, which starts out as `kind()`."""
    found = memo.get(kind)
    if not isinstance(found, kind):
        found = memo[kind] = kind()
    return found
