"""What a section has found, as Markdown, and its place in the manual and the README."""

import os
import platform
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from support.tools import mlir_tool, pipe

from benchmarks.inputs import Model

_R = TypeVar("_R")

NONE = "-"
NOISE = 1.05
"""Times within this factor of each other count as equal."""


@dataclass
class Results:
    """A table, the sentences under it, and rows for the README: mlir-opt's figure, and ours."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    sentences: list[str] = field(default_factory=list)
    headlines: dict[str, tuple[str, str]] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    """Pictures to put beside the page, by name."""

    def __str__(self) -> str:
        return "\n\n".join(filter(None, [table(self.header, self.rows), " ".join(self.sentences)]))

    def loses(self, how: str, where: Iterable[str]) -> None:
        """Name the inputs on which mlir-opt does better, if there are any."""
        if names := [f"`{name}`" for name in where]:
            self.sentences.append(f"{how} on {', '.join(names)}.")


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---", *["---:"] * (len(header) - 1)], *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def each(models: Sequence[Model], measure: Callable[[str], _R]) -> dict[str, _R]:
    """Measure the text of each model, and say which one is next."""
    found = {}
    for model in models:
        progress(model.name)
        is_taken = model.name in found
        found[f"{model.path.parent.name}/" * is_taken + model.name] = measure(model.text)
    return found


def progress(subject: str) -> None:
    print(f"  {subject}", file=sys.stderr, flush=True)


def machine() -> str:
    """Describe the processor and the versions that the figures depend on."""
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text() if info.exists() else "")
    peer = re.search(r"version (\S+)", pipe(mlir_tool("mlir-opt"), ["--version"], ""))
    return (
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, "
        f"{platform.system()}, Python {platform.python_version()}, "
        f"mlir-opt {peer[1] if peer else 'of unknown version'}"
    )


def split(page: str, name: str) -> tuple[str, str, str]:
    """Return the text up to, between and from the markers of the part called `name`."""
    start, end = f"<!-- bench: {name} -->\n", "<!-- end of bench -->"
    before, _, rest = page.partition(start)
    inside, found, after = rest.partition(end)
    if not found:
        raise ValueError(f"it lacks '{start.strip()}' with '{end}' after it")
    return before + start, inside, end + after


def with_part(page: str, name: str, text: str) -> str:
    before, _, after = split(page, name)
    return f"{before}\n{text}\n\n{after}"


def with_headlines(readme: str, new: Mapping[str, tuple[str, str]], labels: Sequence[str]) -> str:
    """Put rows into the README's table. It keeps its others, if they are among the `labels`."""
    old = re.findall(r"(?m)^\| (.+?) \| (.+?) \| (.+?) \|$", split(readme, "summary")[1])
    rows = {label: (theirs, ours) for label, theirs, ours in old} | dict(new)
    kept = ([label, *rows[label]] for label in labels if label in rows)
    return with_part(readme, "summary", table(["", "`mlir-opt`", "`bufferize-opt`"], kept))
