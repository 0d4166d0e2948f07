"""What the generated code costs: bytes copied, mallocs, peak memory and run time."""

from functools import partial
from statistics import fmean, geometric_mean
from tempfile import NamedTemporaryFile
from typing import NamedTuple

from support.tools import ToolError, opt

from benchmarks.compilers import apart, best_of_peer, by_us
from benchmarks.footprint import Footprint, footprint
from benchmarks.inputs import Choice
from benchmarks.native import Call, Signature, call, signature
from benchmarks.results import NOISE, NONE, Results, each

COPIED = "Bytes copied by small programs as they run, relative, on average"
MALLOCS = "Their calls of `malloc`, by default and with `plan-memory`"
PEAK = "Their peak memory, relative, by default and with `plan-memory`"
RUN_TIME = "Run time of generated code, relative, on average and at worst"
COPIES = "Copies in networks exported from PyTorch"
FLOOR = "Their peak memory over its floor, by default and with `plan-memory`"

_SLACK = 8 * 64
"""Peaks that differ by the alignment of a few buffers count as equal."""
_UNIT_STRIDE_INNERMOST = {
    "linalg.matmul": [0, 2, 1],
    "linalg.batch_matmul": [0, 1, 3, 2],
    "linalg.conv_2d_nchw_fchw": [0, 1, 4, 5, 6, 2, 3],
    "linalg.depthwise_conv_2d_nchw_chw": [0, 3, 4, 5, 1, 2],
}
_PEAKS = {"ours": "", "planned": "plan-memory", "for memory": "plan-memory optimize-for=memory"}


def agreeing(reference: Call, code: str, sig: Signature, timed: bool = False) -> Call:
    """Run `code`, whose results must have the bits of the reference."""
    done = call(code, sig, timed)
    if done.results != reference.results:
        raise ToolError("run", 1, "the results differ from mlir-opt's")
    return done


class Traffic(NamedTuple):
    peer: Call
    ours: Call
    planned: Call


def _traffic(text: str) -> Traffic:
    sig = signature(text)
    peer = call(best_of_peer(text), sig)
    codes = (by_us(text, "create-deallocs" + more) for more in ("", " plan-memory"))
    return Traffic(peer, *(agreeing(peer, code, sig) for code in codes))


def _share(ours: float, theirs: float) -> float:
    return ours / theirs if theirs else float(ours > 0)


def traffic(choice: Choice) -> Results:
    return traffic_results(each(choice.models("programs"), _traffic))


def traffic_results(found: dict[str, Traffic]) -> Results:
    sides = ("mlir-opt", "ours", "planned")
    header = ["Program", "Bytes copied: mlir-opt", "ours", "planned"]
    header += [
        cell for what in ("Mallocs", "Peak bytes") for cell in (f"{what}: {sides[0]}", *sides[1:])
    ]
    rows = [
        [name, *(f"{getattr(c, what):,}" for what in ("copied", "mallocs", "peak") for c in calls)]
        for name, calls in found.items()
    ]
    copied = fmean(_share(t.ours.copied, t.peer.copied) for t in found.values())
    mallocs = [sum(t[k].mallocs for t in found.values()) for k in range(3)]
    ours, planned = (
        geometric_mean(max(t[k].peak, 64) / max(t.peer.peak, 64) for t in found.values())
        for k in (1, 2)
    )
    results = Results(header, rows)
    results.headlines = {
        COPIED: ("1", f"{copied:.2f}"),
        MALLOCS: (f"{mallocs[0]:,}", f"{mallocs[1]:,} and {mallocs[2]:,}"),
        PEAK: ("1", f"{ours:.2f} and {planned:.2f}"),
    }
    results.sentences.append(
        f"We copy {copied:.2f} of mlir-opt's bytes, on average. On geometric mean, our peak is "
        f"{ours:.2f} of its peak, and {planned:.2f} with a plan."
    )
    cases = found.items()
    results.loses("We copy more", (n for n, t in cases if t.ours.copied > t.peer.copied))
    results.loses("We call `malloc` more", (n for n, t in cases if t.ours.mallocs > t.peer.mallocs))
    results.loses("We peak higher", (n for n, t in cases if t.ours.peak > t.peer.peak + _SLACK))
    results.loses(
        "A plan raises our peak", (n for n, t in cases if t.planned.peak > t.ours.peak + _SLACK)
    )
    return results


def interchanged(code: str) -> str:
    """Order the loops of products and convolutions as a vectorizing back end would."""
    op = "!transform.any_op"
    lines = ["module attributes {transform.with_named_sequence} {"]
    lines.append(
        f"transform.named_sequence @__transform_main(%root: {op} {{transform.readonly}}) {{"
    )
    for k, (name, order) in enumerate(_UNIT_STRIDE_INNERMOST.items()):
        steps = {
            f"%m{k}": f'match ops{{["{name}"]}} in %root',
            f"%g{k}": f"generalize %m{k}",
            f"%i{k}": f"interchange %g{k} iterator_interchange = {order}",
        }
        lines += [
            f"{v} = transform.structured.{step} : ({op}) -> {op}" for v, step in steps.items()
        ]
    with NamedTemporaryFile("w", suffix=".mlir") as script:
        print(*lines, "transform.yield } }", sep="\n", file=script, flush=True)
        preload = f"-transform-preload-library=transform-library-paths={script.name}"
        return opt(code, preload, "-transform-interpreter")


def _run_times(text: str) -> dict[str, tuple[float, float]]:
    sig, codes, times = signature(text), (best_of_peer(text), by_us(text, "create-deallocs")), {}
    for order, (theirs, ours) in {
        "as written": codes,
        "interchanged": map(interchanged, codes),
    }.items():
        peer = call(theirs, sig, timed=True)
        times[order] = peer.seconds, agreeing(peer, ours, sig, timed=True).seconds
    return times


def runtime(choice: Choice) -> Results:
    rows, ratios = [], {}
    for name, orders in each(choice.models("timed"), _run_times).items():
        for order, (peer, ours) in orders.items():
            ratio = ratios[f"{name}, {order}"] = max(ours, 1e-6) / max(peer, 1e-6)
            rows.append([name, order, f"{1e3 * peer:.2f}", f"{1e3 * ours:.2f}", f"{ratio:.2f}"])
    results = Results(["Model", "Loops", "mlir-opt, ms", "Ours, ms", "Ours / mlir-opt"], rows)
    mean, worst = geometric_mean(ratios.values()), max(ratios.values())
    results.headlines[RUN_TIME] = "1", f"{mean:.2f} and {worst:.2f}"
    results.sentences.append(f"On geometric mean, our code takes {mean:.2f} of the time.")
    results.loses("It is slower", (name for name, ratio in ratios.items() if ratio > NOISE))
    return results


def _least_peak(text: str) -> int | None:
    from benchmarks.floor import least_peak  # Only this process should load the bindings.

    try:
        return least_peak(text)
    except ValueError:
        return None


def _footprints(text: str) -> tuple[list[Footprint], int | None]:
    codes = [best_of_peer(text, frees=False), *(by_us(text, more) for more in _PEAKS.values())]
    floor = None if "tensor<?" in text else apart(partial(_least_peak, text))
    return list(map(footprint, codes)), floor


def memory(choice: Choice) -> Results:
    found, rows = each(choice.models("full"), _footprints), []
    for name, (prints, floor) in found.items():
        peaks = [*(p.peak if floor and p.is_exact else None for p in prints), floor]
        cells = (NONE if peak is None else f"{peak / 1e6:.3g}" for peak in peaks)
        rows.append([name, *(f"{p.copies:,}" for p in prints[:2]), *cells])
    header = ["Model", "Copies: mlir-opt", "ours", "Peak MB: mlir-opt", *_PEAKS, "floor"]
    results = Results(header, rows)
    peer, ours = (f"{sum(prints[k].copies for prints, _ in found.values()):,}" for k in (0, 1))
    results.headlines[COPIES] = peer, ours
    static = {name: (prints, floor) for name, (prints, floor) in found.items() if floor}
    if static:
        means = [
            f"{geometric_mean(max(p[k].peak, 1) / floor for p, floor in static.values()):.2f}"
            for k in range(1 + len(_PEAKS))
        ]
        results.headlines[FLOOR] = means[0], f"{means[1]} and {means[2]}"
        listed = f"{', '.join(means[:-1])} and {means[-1]}"
        results.sentences.append(f"On geometric mean, the peaks are {listed} times the floor.")
    results.loses("We copy more", (n for n, (p, _) in found.items() if p[1].copies > p[0].copies))
    results.loses("We peak higher", (n for n, (p, _) in static.items() if p[1].peak > p[0].peak))
    return results
