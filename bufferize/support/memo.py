"""Keeps what is worked out once for many ops."""

from functools import lru_cache
from typing import TypeVar

Memo = dict[object, object]
_Table = TypeVar("_Table")

by_type = lru_cache(maxsize=1024)
"""Decorates arithmetic on types, of which a model repeats a few many times."""


def table(memo: Memo, kind: type[_Table]) -> _Table:
    """Return the one object of class `kind` in `memo`, which starts out as `kind()`."""
    found = memo.get(kind)
    if not isinstance(found, kind):
        found = memo[kind] = kind()
    return found
