"""Compile time against the number of ops, as SVG."""

import io

import matplotlib
from matplotlib.figure import Figure

from benchmarks.compilers import OURS, PEER, SOUFFLE, Scaling

_LINES = {
    PEER: ("mlir-opt", "#d55e00", "s"),
    OURS: ("ours, clingo", "#0072b2", "o"),
    SOUFFLE: ("ours, Soufflé", "#009e73", "D"),
}


def scaling_figure(scaling: Scaling) -> Figure:
    """Draw a panel for each family that was measured at several sizes."""
    families = {family: counts for family, counts in scaling.items() if len(counts) > 1}
    figure = Figure(figsize=(3.6 * len(families) + 0.6, 3.6), layout="constrained")
    panels = figure.subplots(1, len(families), sharey=True, squeeze=False)[0]
    for panel, (family, counts) in zip(panels, families.items(), strict=True):
        for name, (label, color, marker) in _LINES.items():
            points = {n: usages[name] for n, usages in counts.items() if name in usages}
            done = {n: usage.seconds for n, usage in points.items() if not usage.stopped}
            if done:
                panel.plot([*done], [*done.values()], color=color, marker=marker, label=label)
            for n in points.keys() - done.keys():
                point = (n, points[n].seconds)
                xs, ys = zip(*[*done.items()][-1:], point, strict=True)
                panel.plot(xs, ys, ":", color=color)
                panel.plot(*point, "^", color=color, fillstyle="none")
                panel.annotate("stopped", point, (-8, 0), textcoords="offset points", ha="right")
        panel.set(title=family, xscale="log", yscale="log", xlabel="tensor ops")
        panel.xaxis.set_major_formatter("{x:,.0f}")
        panel.yaxis.set_major_formatter("{x:g}")
        panel.grid(alpha=0.3)
    panels[0].set_ylabel("CPU seconds")
    panels[0].legend(loc="lower right")
    return figure


def scaling_svg(scaling: Scaling) -> str:
    """Return the plot. The same results give the same text."""
    text = io.StringIO()
    with matplotlib.rc_context({"svg.hashsalt": "bufferize", "svg.fonttype": "none"}):
        scaling_figure(scaling).savefig(text, format="svg", metadata={"Date": None})
    return text.getvalue()
