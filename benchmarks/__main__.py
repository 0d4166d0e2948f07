"""The command line of `make bench`."""

import argparse
import importlib.util
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from support.tools import HOW_TO_INSTALL, ToolError, mlir_bin

from benchmarks import ROOT
from benchmarks.compilers import available
from benchmarks.report import machine, report, with_results
from benchmarks.suite import Limits, Scaling, measure_model, measure_scaling
from benchmarks.workloads import FAMILIES, workload
from bufferize.errors import BufferizeError
from bufferize.support.files import read_text, write_files

MODELS = ROOT / "tests" / "models"
PAGE = ROOT / "docs" / "benchmarks.md"
PLOT = "scaling.svg"

_PLOTTED = (100, 300, 1000, 10_000)
_SIZES: dict[str, Sequence[int]] = {
    **dict.fromkeys(FAMILIES, (1000,)),
    "insert_chain": (*_PLOTTED, 100_000),
    "shared_empty": _PLOTTED,
    "loop_seq": _PLOTTED,
}
_QUICK_SIZES: dict[str, Sequence[int]] = {"insert_chain": (30, 200)}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "python -m benchmarks", description="Compare bufferize-opt with mlir-opt."
    )
    add = parser.add_argument
    add("--models", action="append", default=[], type=Path, metavar="DIR", help="add these models")
    add("--quick", action="store_true", help="of the project's own workloads, take two small ones")
    add("--write", nargs="?", const=PAGE, type=Path, metavar="PAGE", help="update the docs page")
    add("--peer-limit", type=int, default=10, metavar="S", help="stop mlir-opt (default: 10 s)")
    add("--run-limit", type=float, default=5, metavar="S", help="skip slow models (default: 5 s)")
    return parser


def main(argv: Sequence[str]) -> int:
    """Measure, print and perhaps write the page. Return 1 if the package failed on anything."""
    parser = _parser()
    args = parser.parse_args(argv)
    if mlir_bin() is None:
        parser.error(f"MLIR's tools were not found: {HOW_TO_INSTALL}")
    if min(args.peer_limit, args.run_limit) <= 0:
        parser.error("a limit must be above 0")
    paths = []
    for folder in args.models:
        found = [folder] if folder.is_file() else sorted(folder.rglob("*.mlir"))
        if not found:
            parser.error(f"there is no .mlir file in {folder}")
        paths += found
    paths += [MODELS / "tiny" / "mlp_train.mlir"] if args.quick else sorted(MODELS.rglob("*.mlir"))
    if args.write:  # Better to fail now than after measuring.
        if importlib.util.find_spec("matplotlib") is None:
            parser.error("--write needs matplotlib: pip install -e '.[bench]'")
        try:
            with_results(read_text(args.write), "")
        except ValueError as error:
            parser.error(f"{args.write}: {error}")

    compilers = available()
    for compiler in compilers.values():  # Fill the caches of files and of translated rules.
        compiler.run(workload("insert_chain", 10))
    limits = Limits(args.peer_limit, args.run_limit, repeat=0.05 if args.quick else 0.5)
    models = [measure_model(path, compilers, limits) for path in paths]
    scaling = measure_scaling(_QUICK_SIZES if args.quick else _SIZES, compilers, limits)
    results = f"{_command(args)} on {machine()}.\n\n{report(models, scaling, [*compilers])}"
    print(results)
    if any(model.faults for model in models):
        return 1
    if args.write:
        _write(args.write, results, scaling)
    return 0


def _command(args: argparse.Namespace) -> str:
    """Spell the command without the paths of this machine."""
    words = [word for folder in args.models for word in ("--models", folder.resolve().name)]
    words += ["--quick"] * args.quick
    words += ["--peer-limit", str(args.peer_limit), "--run-limit", f"{args.run_limit:g}"]
    return f'`make bench BENCH_ARGS="{shlex.join(words)}"`'


def _write(page: Path, results: str, scaling: Scaling) -> None:
    from benchmarks.plot import scaling_svg  # Loaded late, since children inherit our peak memory.

    text = with_results(read_text(page), f"![Compile time by number of ops]({PLOT})\n\n{results}")
    write_files(page.parent, {page.name: text, PLOT: scaling_svg(scaling)})


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except (BufferizeError, ToolError) as failure:
        sys.exit(str(failure))
    except KeyboardInterrupt:
        sys.exit(130)
