"""Compare what `bufferize audit` says of mlir-opt's decisions with what mlir-opt's output does.

    python -m benchmarks.audit_accuracy [--programs 500] [--first 0] [--size 6]

Random programs come with their right results. They are tried in order until enough of them have
been bufferized by mlir-opt and run. docs/audit.md gives the method and the results.
"""

import argparse
import itertools
import sys
from collections import defaultdict
from pathlib import Path

from bufferize.errors import BufferizeError
from bufferize.ir.source import Source
from bufferize.job import Job
from bufferize.options import Options
from bufferize.reports.audit import Auditor
from bufferize.reports.report import Reason

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from support.execution import execute
from support.programs import generate, program
from support.tools import ToolError, opt

PASS = "-one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops"
# mlir-opt has no model for these, or refuses nearly every program that has them.
REFUSED = ("affine_*", "gather", "scatter", "pack*", "vector_mask", "materialize*", "forall_peek")
# mlir-opt takes these to need nothing of an operand, and so allocates for it without copying.
MISREAD = ("generic_diagonal", "global_store")


def runs_right(memrefs: str, expected: int) -> bool | None:
    """Say whether a program returns `expected`. None means that it could not be lowered."""
    try:
        return execute(memrefs, timeout=20)["main"].value == expected
    except ToolError as error:
        return False if error.step in ("mlir-runner", "execute") else None


def peer_outcome(seed: int, size: int) -> tuple[str, int, bool] | None:
    """Return mlir-opt's marks, the right result, and whether mlir-opt's output gives it."""
    text, expected = program(seed, size, REFUSED)
    try:
        right = runs_right(opt(text, PASS), expected)
        return None if right is None else (opt(text, f"{PASS} test-analysis-only"), expected, right)
    except ToolError:
        return None


def replay(auditor: Auditor, source: Source, expected: int) -> str:
    """Carry out the audited decisions with our own rewriter, and run that."""
    options = Options(bufferize_function_boundaries=True, analysis_heuristic="bottom-up")
    decided = {"out_of_place": [(use,) for use in sorted(auditor.out_of_place)]}
    try:
        module = Job(source, options, decided=decided).rewrite().module
    except BufferizeError:
        return "not replayed"
    outcomes = {True: "right when replayed", False: "wrong when replayed", None: "not replayed"}
    return outcomes[runs_right(module.text(), expected)]


def classify(seed: int, size: int) -> str | None:
    """Return the kind of outcome, or None if mlir-opt refuses the program or crashes."""
    if (outcome := peer_outcome(seed, size)) is None:
        return None
    marked, expected, right = outcome
    source = Source(marked)
    auditor = Auditor(source, Options(), function_boundaries=True)
    reasons = [reason for fault in auditor.faults for reason in fault.reasons]
    if bool(reasons) != right:
        return "caught" if reasons else "quiet and right"
    if reasons:
        kind = f"alarm on a right result, {min(map(alarm_kind, reasons))}"
    else:
        steps = generate(seed, size, REFUSED).kinds
        kind = f"missed, with {next((s for s in MISREAD if s in steps), 'other steps')}"
    return f"{kind}, {replay(auditor, source, expected)}"


def alarm_kind(reason: Reason) -> str:
    if any(link.how not in ("view", "update") for link in reason.chain):
        return "through a join or a call"
    return "direct conflict" if reason.code == "conflict" else reason.code


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--programs", type=int, default=500, help="how many to measure")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--size", type=int, default=6, help="the steps in each program")
    arguments = parser.parse_args()
    seeds: defaultdict[str, list[int]] = defaultdict(list)
    measured = 0
    for seed in itertools.count(arguments.first):
        if measured >= arguments.programs:
            break
        kind = classify(seed, arguments.size)
        seeds[kind or "left out: mlir-opt fails on it"].append(seed)
        measured += kind is not None
    for kind, found in sorted(seeds.items()):
        print(f"{len(found):5}  {kind}; first seeds: {', '.join(map(str, found[:8]))}")


if __name__ == "__main__":
    main()
