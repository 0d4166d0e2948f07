"""What compiling costs: CPU time and memory, on models and on generated modules."""

import tempfile
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import geometric_mean

from benchmarks.compilers import (
    BOUNDARIES,
    OURS,
    PEER,
    Compiler,
    Scaling,
    Usage,
    apart,
    available,
    command_of_ours,
    measure,
)
from benchmarks.inputs import Choice
from benchmarks.results import NOISE, NONE, Results, each, progress
from benchmarks.wide_workloads import WIDE
from benchmarks.workloads import FAMILIES, workload

TOTAL = "Compile time of all these models and programs"
FREED = "The same with frees, and for us a plan"
FASTER = "Of those files, how many compile faster"
WORST = "Compile time, relative, on average and at worst"
LONG = "Of the families of generated modules, how many take too long at 2,000 ops"

PLOT = "scaling.svg"
_OUR_LIMIT = 120
_SIZES: dict[str, Sequence[int]] = dict.fromkeys(FAMILIES, (200, 2000, 20_000))
_SIZES["insert_chain"] = (200, 2000, 20_000, 100_000)
_PLOTTED = ("insert_chain", "shared_empty", "loop_seq")


def _least(run: Callable[[], Usage], repeats: int) -> Usage:
    """A run of over three seconds is not repeated, since noise matters little to it."""
    best = run()
    for _ in range(repeats - 1 if best.seconds < 3 else 0):
        best = min(best, run(), key=lambda usage: usage.seconds)
    return best


def _seconds(usage: Usage | None) -> str:
    if usage is None:
        return NONE
    return f"over {usage.seconds:g}" if usage.stopped else f"{usage.seconds:.2f}"


def _mebibytes(usage: Usage | None) -> str:
    return NONE if usage is None or usage.stopped else f"{usage.memory / 2**20:,.0f}"


def _compile_times(repeats: int, text: str) -> list[Usage]:
    peer, ours = available()[PEER], available()[OURS]
    runs = [
        lambda: peer.run(text)[1],
        lambda: ours.run(text)[1],
        lambda: peer.run(text, after=["-buffer-deallocation-pipeline"])[1],
        lambda: ours.run(text, "create-deallocs plan-memory")[1],
    ]
    return [_least(run, repeats) for run in runs]


def compiling(choice: Choice) -> Results:
    found = each(choice.models("full", "programs"), partial(_compile_times, choice.repeats))
    header = ["Model", "Seconds: mlir-opt", "ours", "With frees: mlir-opt", "ours"]
    rows = [[name, *map(_seconds, u), *map(_mebibytes, u[:2])] for name, u in found.items()]
    totals = [f"{sum(usages[k].seconds for usages in found.values()):.1f}" for k in range(4)]
    results = Results([*header, "MiB: mlir-opt", "ours"], [*rows, ["Total", *totals, NONE, NONE]])
    ratios = [ours.seconds / max(peer.seconds, 1e-3) for peer, ours, *_ in found.values()]
    slower, faster = sum(r > NOISE for r in ratios), sum(r < 1 / NOISE for r in ratios)
    mean, worst = geometric_mean(ratios), max(ratios)
    results.headlines = {
        TOTAL: (f"{totals[0]} s", f"{totals[1]} s"),
        FREED: (f"{totals[2]} s", f"{totals[3]} s"),
        FASTER: (f"{slower} of {len(ratios)}", f"{faster} of {len(ratios)}"),
        WORST: ("1", f"{mean:.1f} and {worst:.1f}"),
    }
    results.sentences.append(
        f"Without frees, we are faster on {faster} of {len(ratios)} files, and slower on {slower}. "
        f"We take {mean:.1f} times as long on geometric mean, and {worst:.1f} times at worst."
    )
    return results


def _verify_times(repeats: int, text: str) -> tuple[Usage, Usage]:
    ours = available()[OURS]
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "in.mlir"), Path(folder, "out.mlir")
        source.write_text(text, encoding="utf-8")
        compile = [ours.program, source, *ours.flags(), "-mlir-print-debuginfo", "-o", output]
        verify = [command_of_ours("bufferize"), "verify", source, output, f"--{BOUNDARIES}"]
        return _least(partial(measure, compile), repeats), _least(partial(measure, verify), repeats)


def verifying(choice: Choice) -> Results:
    found = each(choice.models("full"), partial(_verify_times, choice.repeats))
    times = {name: [usage.seconds for usage in usages] for name, usages in found.items()}
    times["Total"] = list(map(sum, zip(*times.values(), strict=True)))
    rows = [[name, f"{a:.2f}", f"{b:.2f}", f"{b / a:.1f}"] for name, (a, b) in times.items()]
    return Results(["Model", "Compile, s", "Verify, s", "Verify / compile"], rows)


def measure_scaling(
    sizes: Mapping[str, Sequence[int]],
    module: Callable[[str, int], str],
    compilers: Mapping[str, Compiler],
    peer_limit: int,
) -> Scaling:
    """Compile each family at its sizes. A compiler that was stopped is spared the larger ones."""
    scaling: Scaling = {}
    for family, counts in sizes.items():
        limits = {name: peer_limit if name == PEER else _OUR_LIMIT for name in compilers}
        for count in counts:
            progress(f"{family}, {count:,}")
            text = module(family, count)
            usages = {n: compilers[n].run(text, limit=limit)[1] for n, limit in limits.items()}
            scaling.setdefault(family, {})[count] = usages
            limits = {name: limits[name] for name, usage in usages.items() if not usage.stopped}
    return scaling


def scaling_results(scaling: Scaling, unit: str, compilers: Sequence[str]) -> Results:
    rows, slower, growths = [], [], []
    for family, counts in scaling.items():
        for count, usages in counts.items():
            cells = (
                show(usages.get(name)) for show in (_seconds, _mebibytes) for name in compilers
            )
            rows.append([family, f"{count:,}", *cells])
        for small, large in pairwise(counts):
            if large == 10 * small and (after := counts[large].get(OURS)):
                factor = after.seconds / counts[small][OURS].seconds
                growths.append((factor, after.stopped, family))
        peer, ours = (counts[max(counts)].get(name) for name in (PEER, OURS))
        if peer and not peer.stopped and (not ours or ours.seconds > NOISE * peer.seconds):
            slower.append(family)
    first, *others = compilers
    header = ["Family", unit, f"Seconds: {first}", *others, f"MiB: {first}", *others]
    results = Results(header, rows)
    if growths:
        factor, stopped, family = max(growths)
        results.sentences.append(
            f"Ten times the size costs us most on `{family}`: "
            f"{'over ' * stopped}{factor:.1f} times the time."
        )
    results.loses("At the largest size, mlir-opt is faster", slower)
    return results


def _plot(scaling: Scaling) -> str:
    from benchmarks.plot import scaling_svg  # Only this process should load matplotlib.

    return scaling_svg(scaling)


def growth(choice: Choice) -> Results:
    compilers = available()
    scaling = measure_scaling(choice.families(_SIZES), workload, compilers, choice.limit)
    results = scaling_results(scaling, "Ops", [*compilers])
    if usages := [counts[2000] for counts in scaling.values() if 2000 in counts]:
        peer, ours = (
            sum(n not in u or u[n].stopped or u[n].seconds > choice.limit for u in usages)
            for n in (PEER, OURS)
        )
        over = f"of {len(usages)} over {choice.limit} s"
        results.headlines[LONG] = f"{peer} {over}", f"{ours} {over}"
    if plotted := {family: scaling[family] for family in _PLOTTED if family in scaling}:
        results.files[PLOT] = apart(partial(_plot, plotted))
    return results


def _wide_module(family: str, count: int) -> str:
    return "\n".join(WIDE[family](count)) + "\n"


def width(choice: Choice) -> Results:
    compilers = {name: available()[name] for name in (PEER, OURS)}
    sizes = choice.families(dict.fromkeys(WIDE, (300, 3000)))
    scaling = measure_scaling(sizes, _wide_module, compilers, choice.limit)
    return scaling_results(scaling, "Live tensors", [*compilers])
