"""Show the stage and the elapsed time of long work on a terminal.

A timer signal redraws the line, so there is no thread to be caught in the engine's fork.
"""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_DELAY = 2.0
_INTERVAL = 0.25
_STDERR = 2


class _Line:
    """The line on the terminal. It is hidden while `stage` is None."""

    def __init__(self) -> None:
        self.stage: str | None = None
        self._start = time.monotonic()
        self._drawn = False

    def draw(self, *_: object) -> None:
        if self.stage is not None:
            self._drawn = True
            _write(f"{self.stage}... {time.monotonic() - self._start:.0f} s")

    def erase(self) -> None:
        self.stage = None
        if self._drawn:
            self._drawn = False
            _write("")


_line: _Line | None = None


def _write(text: str) -> None:
    with suppress(OSError):
        os.write(_STDERR, f"\r\x1b[K{text}".encode(errors="replace"))


def stage(name: str) -> None:
    """Say what is being done from now on. Outside `shown`, this does nothing."""
    if _line is not None:
        _line.stage = name


def hide() -> None:
    """Erase the line until the next stage begins, so that something else can be printed."""
    if _line is not None:
        _line.erase()


@contextmanager
def shown(delay: float = _DELAY) -> Iterator[None]:
    """Show the enclosed work's stages after `delay` seconds, if standard error is a terminal."""
    import signal

    global _line
    line, previous = _Line(), None
    if os.isatty(_STDERR) and os.environ.get("TERM") != "dumb" and hasattr(signal, "setitimer"):
        with suppress(ValueError):  # Only the main thread can take signals.
            previous = signal.signal(signal.SIGALRM, line.draw)
    if previous is None:
        yield
        return
    _line = line
    signal.setitimer(signal.ITIMER_REAL, delay, _INTERVAL)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
        _line = None
        line.erase()
