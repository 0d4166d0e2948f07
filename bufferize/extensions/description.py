"""A user's description of one op, and the errors that point back to it."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from bufferize.errors import BufferizeError, Place
from bufferize.extensions.effects import Effects, Fault, OpInfo
from bufferize.extensions.rewrite import Rewrite
from bufferize.ir.nodes import Op
from bufferize.ir.outline import Outline


class Description(NamedTuple):
    """How to bufferize the op `name`. `label` is the Python class that says so, if there is one."""

    name: str
    origin: Place
    describe: Callable[[OpInfo, Effects], object]
    rewrite: Callable[[OpInfo, Rewrite], object] | None = None
    rename: str | None = None
    call: str | None = None
    label: str | None = None

    @contextmanager
    def blamed(self, outline: Outline, op: Op) -> Iterator[None]:
        """Turn a fault, or an exception in the user's code, into an error at `op`."""
        try:
            yield
        except BufferizeError:
            raise
        except Exception as error:
            label = f" {self.label}" if self.label else ""
            what = error if isinstance(error, Fault) else f"raised {type(error).__name__}: {error}"
            message = f"the model{label} of '{self.name}' {what}"
            note = f"see {place_in(error, self.origin)}"
            raise outline.error(op, message, note) from error


def place_in(error: BaseException, origin: Place) -> Place:
    """Return the innermost line of the file `origin` that `error` came through, or `origin`."""
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == origin.file]
    return Place(origin.file, lines[-1]) if lines else origin
