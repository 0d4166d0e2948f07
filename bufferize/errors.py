"""The one error that users see, and the place that it points to."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple


class Place(NamedTuple):
    """A position in a file. Lines and columns count from 1, and 0 means unknown."""

    file: str
    line: int = 0
    column: int = 0

    def __str__(self) -> str:
        return ":".join(str(part) for part in self if part)


class BufferizeError(Exception):
    """A fault in the input, the options or the environment. `str()` is the whole diagnostic."""

    def __init__(self, message: str, place: Place | None = None, notes: Iterable[str] = ()) -> None:
        self.message = message
        self.place = place
        self.notes = tuple(notes)
        super().__init__(message, place, self.notes)

    def __str__(self) -> str:
        prefix = f"{self.place}: " if self.place else ""
        return "\n".join([f"{prefix}error: {self.message}", *(f"note: {n}" for n in self.notes)])


@contextmanager
def blaming(culprit: str, place: Place | None = None) -> Iterator[None]:
    """Turn an exception in a user's code into an error that names `culprit`."""
    try:
        yield
    except BufferizeError:
        raise
    except Exception as error:
        raise BufferizeError(f"{culprit} raised {type(error).__name__}: {error}", place) from error


def suggestion(word: str, known: Iterable[str]) -> str:
    """Return "; did you mean 'x'?" for the closest known word, or nothing if none is close."""
    import difflib

    close = difflib.get_close_matches(word, sorted(known), n=1)
    return f"; did you mean '{close[0]}'?" if close else ""
