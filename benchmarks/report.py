"""The results as Markdown."""

import os
import platform
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import geometric_mean

from support.tools import mlir_tool, pipe

from benchmarks.compilers import CLINGO, PEER, Usage
from benchmarks.suite import PLANNED, ModelResult, Scaling

START, END = "<!-- results: start -->", "<!-- results: end -->"
_NOISE = 1.05
_NONE = "-"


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


def report(models: Sequence[ModelResult], scaling: Scaling, compilers: Sequence[str]) -> str:
    """Return all tables, and where the package loses."""
    costs = [f"{name}, {unit}" for unit in ("s", "MiB") for name in compilers]
    sizes = [f"{what}: {who}" for what in ("Copies", "Allocated MB", "Peak MB") for who in _SIDES]
    sections = {
        "Copies and memory": _table(
            ["Model", *sizes, "Peak MB: planned"], map(_memory_row, models)
        ),
        "Run time of the generated code": _table(
            ["Model", "mlir-opt, ms", "Ours, ms", "Ours / mlir-opt"],
            (_run_row(model) for model in models if len(model.run_seconds) == 2),
        ),
        "Compile time and memory on models": _table(
            ["Model", *costs], ([m.name, *_usage_cells(m.usage, compilers)] for m in models)
        ),
        "Compile time and memory on generated modules": _table(
            ["Family", "Ops", *costs],
            (
                [family, f"{count:,}", *_usage_cells(usages, compilers)]
                for family, counts in scaling.items()
                for count, usages in counts.items()
            ),
        ),
        "Where we lose": _bullets(_losses(models)) or "Nowhere in this run.",
        "Notes": _bullets(f"{m.name}: {note}" for m in models for note in (*m.faults, *m.notes)),
    }
    return "\n\n".join(f"### {title}\n\n{body}" for title, body in sections.items() if body)


def with_results(page: str, results: str) -> str:
    """Return `page` with `results` between its markers."""
    before, start, rest = page.partition(START)
    _, end, after = rest.partition(END)
    if not end:
        raise ValueError(f"the page needs the markers {START} and {END}")
    return f"{before}{start}\n\n{results}\n\n{end}{after}"


_SIDES = ("mlir-opt", "ours")


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---", *["---:"] * (len(header) - 1)], *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) if len(lines) > 2 else ""


def _bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _memory_row(model: ModelResult) -> list[str]:
    peer, ours, planned = (model.footprints.get(name) for name in (PEER, CLINGO, PLANNED))
    copies = [str(each.copies) if each else _NONE for each in (peer, ours)]
    totals = [each.total if each and each.is_exact else None for each in (peer, ours)]
    peaks = [each.peak if each and each.is_exact else None for each in (peer, ours, planned)]
    megabytes = [_NONE if size is None else _number(size / 1e6) for size in totals + peaks]
    return [model.name, *copies, *megabytes]


def _run_row(model: ModelResult) -> list[str]:
    peer, ours = model.run_seconds[PEER], model.run_seconds[CLINGO]
    return [model.name, _number(1e3 * peer), _number(1e3 * ours), f"{ours / peer:.2f}"]


def _usage_cells(usages: dict[str, Usage], compilers: Sequence[str]) -> list[str]:
    seconds, memory = [], []
    for usage in map(usages.get, compilers):
        if usage is None or usage.stopped:
            seconds.append(f"over {usage.seconds:g}" if usage else _NONE)
            memory.append(_NONE)
        else:
            seconds.append(f"{usage.seconds:.2f}")
            memory.append(f"{usage.memory / 2**20:,.0f}")
    return seconds + memory


def _losses(models: Sequence[ModelResult]) -> list[str]:
    both = [m.usage for m in models if PEER in m.usage and CLINGO in m.usage]
    ratios = [usage[CLINGO].seconds / max(usage[PEER].seconds, 1e-3) for usage in both]
    losses = []
    if slower := [ratio for ratio in ratios if ratio > _NOISE]:
        losses.append(
            f"Compiling on clingo takes longer than with mlir-opt on {len(slower)} of "
            f"{len(ratios)} models, by a factor of {geometric_mean(slower):.1f} (geometric mean)."
        )
    for model in models:
        times = model.run_seconds
        if len(times) == 2 and times[CLINGO] > _NOISE * times[PEER]:
            losses.append(f"{model.name} runs {times[CLINGO] / times[PEER] - 1:.0%} longer.")
        peer, ours = model.footprints.get(PEER), model.footprints.get(CLINGO)
        if peer and ours:
            is_exact = peer.is_exact and ours.is_exact
            worse = {
                "has more copies": ours.copies > peer.copies,
                "allocates more": is_exact and ours.total > peer.total,
                "peaks higher": is_exact and ours.peak > peer.peak,
            }
            losses += [f"{model.name} {what}." for what, holds in worse.items() if holds]
    return losses
