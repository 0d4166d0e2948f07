"""Regular expressions that cost nothing until they are used, since most runs need few of them."""

import re
from typing import AnyStr, cast


class _Pattern:
    def __init__(self, pattern: str | bytes) -> None:
        self.pattern = pattern

    def __getattr__(self, name: str) -> object:
        found: object = getattr(re.compile(self.pattern), name)
        setattr(self, name, found)
        return found


def lazy(pattern: AnyStr) -> re.Pattern[AnyStr]:
    """As `re.compile`, on first use. The result is not for the functions of `re`."""
    return cast("re.Pattern[AnyStr]", _Pattern(pattern))
