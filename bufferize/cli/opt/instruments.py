"""Dumps of the IR around passes, and the reports of their times and statistics."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter

from bufferize.cli.common import write_stderr
from bufferize.cli.opt.arguments import Arguments
from bufferize.cli.opt.flags import DUMP_FLAGS
from bufferize.cli.opt.tool_messages import Messages, Time
from bufferize.errors import BufferizeError
from bufferize.support.files import write_files

_TITLES = {
    "one-shot-bufferize": "OneShotBufferizePass",
    "eliminate-empty-tensors": "EmptyTensorEliminationPass",
}
_RULE = f"==={'-' * 73}==="
_LISTS = ("mlir-print-ir-before", "mlir-print-ir-after")


class Instruments:
    """Watches one input go through the passes, as `arguments` ask."""

    def __init__(self, arguments: Arguments) -> None:
        self.counts = arguments.has("mlir-pass-statistics")
        self._arguments = arguments
        self._start = perf_counter()
        self._times: list[Time] = []
        self._statistics: list[str] = []
        self._folders = 0

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        """Give the enclosed work a row. The rows that it adds go below that one."""
        at, start = len(self._times), perf_counter()
        try:
            yield
        finally:
            inner = [time._replace(depth=time.depth + 1) for time in self._times[at:]]
            self._times[at:] = [Time(name, perf_counter() - start), *inner]

    @contextmanager
    def watching(self, name: str, text: Callable[[], str]) -> Iterator[None]:
        """Time and dump a pass that runs in this process. `text` prints the module."""
        has, title = self._arguments.has, _TITLES.get(name, name)
        before, after = (has(f"{f}-all") or name in self._arguments.names(f) for f in _LISTS)
        old = text() if before or (after and has("mlir-print-ir-after-change")) else None
        if before and old is not None:
            self._dump(f"Before {title} ({name})", name, old)
        try:
            with self.timing(title):
                yield
        except BufferizeError:
            if after or has("mlir-print-ir-after-failure"):
                self._dump(f"After {title} Failed ({name})", name, text())
            raise
        if after and not has("mlir-print-ir-after-failure"):
            new = text()
            if new != old or not has("mlir-print-ir-after-change"):
                self._dump(f"After {title} ({name})", name, new)

    def count(self, name: str, counts: Mapping[tuple[str, str], int]) -> None:
        """Note the statistics of a pass, by their names and descriptions."""
        self._statistics.append(_TITLES.get(name, name))
        self._statistics += (f"  (S) {n} {key} - {help}" for (key, help), n in counts.items())

    def dump_flags(self, passes: set[str]) -> list[str]:
        """Return the flags that make mlir-opt dump the IR around those of `passes` that are due."""
        arguments = self._arguments
        words = arguments.words(flag for flag in DUMP_FLAGS if flag not in _LISTS)
        for flag in _LISTS:
            words += (f"--{flag}={name}" for name in arguments.names(flag) if name in passes)
        if words and (folder := self._next_folder()):
            words.append(f"--mlir-print-ir-tree-dir={folder}")
        return words

    def report_flags(self) -> list[str]:
        """Return the flags that make mlir-opt report what `add` takes."""
        flags = ("mlir-timing", "mlir-pass-statistics", "mlir-pass-statistics-display")
        return self._arguments.words(flags)

    def add(self, messages: Messages) -> None:
        self._times += messages.times
        self._statistics += messages.statistics

    def report(self) -> None:
        """Print the statistics and the times."""
        if self.counts:
            write_stderr("\n".join([_heading("Pass statistics report"), *self._statistics, ""]))
        if self._arguments.has("mlir-timing"):
            total, times = perf_counter() - self._start, self._times
            rest = Time("Rest", total - sum(time.seconds for time in times if not time.depth))
            if self._arguments.text("mlir-timing-display") == "list":
                times = _summed(times)
            as_json = self._arguments.text("mlir-output-format") == "json"
            write_stderr((_json if as_json else _table)([*times, rest, Time("Total", total)]))

    def _dump(self, title: str, name: str, text: str) -> None:
        text = f"// -----// IR Dump {title} //----- //\n{text}"
        if folder := self._next_folder():
            write_files(folder, {f"{name}.mlir": text})
        else:
            write_stderr(text)

    def _next_folder(self) -> Path | None:
        """Each launch of mlir-opt numbers its files from 0, so each gets a folder of its own."""
        if (root := self._arguments.text("mlir-print-ir-tree-dir")) is None:
            return None
        self._folders += 1
        write_files(Path(root), {})
        return Path(root, str(self._folders - 1))


def _heading(title: str) -> str:
    return f"{_RULE}\n{' ' * 25}... {title} ...\n{_RULE}"


def _summed(times: list[Time]) -> list[Time]:
    sums: defaultdict[str, float] = defaultdict(float)
    for time in times:
        sums[time.name] += time.seconds
    return [Time(name, seconds) for name, seconds in Counter(sums).most_common()]


def _table(times: list[Time]) -> str:
    total = times[-1].seconds
    rows = (f"{s:10.4f} ({s / total:6.1%})  {'  ' * depth}{name}" for name, s, depth in times)
    head = f"  Total Execution Time: {total:.4f} seconds\n\n  ----Wall Time----  ----Name----"
    return "\n".join([_heading("Execution time report"), head, *rows])


def _json(times: list[Time]) -> str:
    import json

    levels: list[list[object]] = [[]]
    for name, seconds, depth in times:
        wall = {"duration": round(seconds, 4), "percentage": round(100 * seconds / times[-1][1], 1)}
        levels[depth + 1 :] = [[]]
        levels[depth].append({"wall": wall, "name": name, "passes": levels[-1]})
    return json.dumps(levels[0], indent=2)
