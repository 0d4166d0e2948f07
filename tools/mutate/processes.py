"""Run work in forked children, which inherit all that has been loaded and leave nothing behind."""

import math
import os
import pickle
import resource
import signal
import sys
import tempfile
import traceback
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from typing import IO, Generic, NamedTuple, TypeVar

_T = TypeVar("_T")
_R = TypeVar("_R")

_MEMORY = 3 * 2**30
_WAITING = 10
"""A child that uses no CPU time is ended after so many times its limit."""


class Done(NamedTuple, Generic[_R]):
    """`value` is None if the child died. `seconds` is its CPU time, with that of its children."""

    value: _R | None
    seconds: float


class _Child(Generic[_R]):
    def __init__(self, work: Callable[[], _R], file: IO[bytes], limit: float | None) -> None:
        sys.stdout.flush()
        self._file, self._pid = file, os.fork()
        if self._pid:
            return
        try:
            if limit is not None:
                _confine(math.ceil(limit))
            pickle.dump(work(), file)
            file.flush()
            os._exit(0)
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(1)

    def wait(self) -> Done[_R]:
        _, status, used = os.wait4(self._pid, 0)
        self._pid = 0
        self._file.seek(0)
        return Done(None if status else pickle.load(self._file), used.ru_utime + used.ru_stime)

    def stop(self) -> None:
        if self._pid:
            with suppress(ProcessLookupError, ChildProcessError):
                os.kill(self._pid, signal.SIGKILL)
                os.waitpid(self._pid, 0)


def _confine(seconds: int) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # There is a lower limit already.
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY, _MEMORY))
    signal.alarm(_WAITING * seconds)
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)


def _run(works: Sequence[Callable[[], _R]], limit: float | None) -> list[Done[_R]]:
    with ExitStack() as stack:
        children = []
        for work in works:
            children.append(_Child(work, stack.enter_context(tempfile.TemporaryFile()), limit))
            stack.callback(children[-1].stop)
        return [child.wait() for child in children]


def confined(work: Callable[[], _R], seconds: float) -> Done[_R]:
    """Run `work` in silence. It and each of its children get `seconds` of CPU time, and 3 GiB."""
    return _run([work], seconds)[0]


def spread(work: Callable[[_T], _R], items: Sequence[_T], jobs: int) -> list[_R]:
    """Return `work` of each item, as computed by `jobs` children."""

    def share(first: int) -> list[_R]:
        return [work(item) for item in items[first::jobs]]

    shares = []
    for done in _run([partial(share, k) for k in range(min(jobs, len(items)))], None):
        if done.value is None:
            raise RuntimeError("a worker has died")
        shares.append(done.value)
    return [shares[k % jobs][k // jobs] for k in range(len(items))]
