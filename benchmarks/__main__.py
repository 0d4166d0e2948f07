"""The command line of `make bench`."""

import argparse
import importlib.util
import shlex
import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from support.tools import HOW_TO_INSTALL, ToolError, mlir_bin

from benchmarks import ROOT, compile_time, generated_code
from benchmarks.compilers import available
from benchmarks.inputs import Choice, NothingChosen, models_in
from benchmarks.results import Results, machine, split, with_headlines, with_part
from benchmarks.workloads import workload
from bufferize.errors import BufferizeError
from bufferize.support.files import read_text, write_files

PAGE, README = Path("docs/benchmarks.md"), Path("README.md")

SECTIONS: dict[str, Callable[[Choice], Results]] = {
    "traffic": generated_code.traffic,
    "runtime": generated_code.runtime,
    "memory": generated_code.memory,
    "compile": compile_time.compiling,
    "verify": compile_time.verifying,
    "growth": compile_time.growth,
    "width": compile_time.width,
}
HEADLINES = (
    generated_code.COPIED,
    generated_code.MALLOCS,
    generated_code.PEAK,
    generated_code.COPIES,
    generated_code.FLOOR,
    generated_code.RUN_TIME,
    compile_time.TOTAL,
    compile_time.FREED,
    compile_time.FASTER,
    compile_time.WORST,
    compile_time.LONG,
)
"""The rows of the README's table, in their order."""


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "python -m benchmarks", description="Compare bufferize-opt with mlir-opt."
    )
    add = parser.add_argument
    add("sections", nargs="*", metavar="SECTION", help=f"of {', '.join(SECTIONS)} (default: all)")
    add("--models", action="append", default=[], type=Path, metavar="PATH", help="measure these")
    add("--only", default="*", metavar="PATTERN", help="take the models or families of this name")
    add("--quick", action="store_true", help="take one small input in each section")
    add("--write", action="store_true", help=f"put the results into {PAGE} and {README}")
    add("--peer-limit", type=int, default=10, metavar="S", help="stop mlir-opt (default: 10 s)")
    return parser


def _problem(args: argparse.Namespace, root: Path) -> str | None:
    """Find out now what would otherwise fail after minutes of measuring."""
    if unknown := [name for name in args.sections if name not in SECTIONS]:
        return f"there is no section '{unknown[0]}'; the sections are {', '.join(SECTIONS)}"
    if args.peer_limit <= 0:
        return "a limit must be above 0"
    if empty := [path for path in args.models if not models_in(path)]:
        return f"there is no .mlir file in {empty[0]}"
    if mlir_bin() is None:
        return f"MLIR's tools were not found: {HOW_TO_INSTALL}"
    if {"traffic", "runtime"} & {*args.sections} and not shutil.which("gcc"):
        return "the sections traffic and runtime need gcc"
    if "growth" in args.sections and not importlib.util.find_spec("matplotlib"):
        return "the section growth needs matplotlib: pip install -e '.[bench]'"
    for page, name in [(README, "summary"), *((PAGE, name) for name in args.sections)] * args.write:
        try:
            split(read_text(root / page), name)
        except ValueError as error:
            return f"{page}: {error}"
    return None


def _narrowing(args: argparse.Namespace) -> list[str]:
    """Spell the options that choose other inputs, without the paths of this machine."""
    words = [word for path in args.models for word in ("--models", path.resolve().name)]
    return words + ["--only", args.only] * (args.only != "*") + ["--quick"] * args.quick


def _write(root: Path, name: str, text: str, results: Results, is_whole: bool) -> None:
    page = root / PAGE
    write_files(page.parent, {page.name: with_part(read_text(page), name, text), **results.files})
    if is_whole and results.headlines:
        readme = with_headlines(read_text(root / README), results.headlines, HEADLINES)
        write_files(root, {README.name: readme})


def main(argv: Sequence[str], root: Path = ROOT) -> int:
    """Measure, print and perhaps write each section. Return 1 if any failed, or none had inputs."""
    parser = _parser()
    args = parser.parse_args(argv)
    args.sections = args.sections or [*SECTIONS]
    if problem := _problem(args, root):
        parser.error(problem)
    own = [model for path in args.models for model in models_in(path)]
    choice, failed, measured = Choice(own, args.only, args.quick, args.peer_limit), False, False
    for compiler in available().values():  # Fill the caches of files and of translated rules.
        compiler.run(workload("insert_chain", 10))
    for name in args.sections:
        print(name, file=sys.stderr, flush=True)
        try:
            results = SECTIONS[name](choice)
        except NothingChosen:
            print(f"  no input is called '{args.only}'", file=sys.stderr)
            continue
        except ToolError as error:
            print(f"  error: {error}", file=sys.stderr)
            failed = True
            continue
        words = [name, *_narrowing(args)]
        words += ["--peer-limit", str(choice.limit)] * (choice.limit != Choice.limit)
        text = f'`make bench BENCH_ARGS="{shlex.join(words)}"` on {machine()}.\n\n{results}'
        print(text, end="\n\n", flush=True)
        measured = True
        if args.write:
            _write(root, name, text, results, is_whole=not _narrowing(args))
    return int(failed or not measured)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except (BufferizeError, ToolError) as failure:
        sys.exit(str(failure))
    except KeyboardInterrupt:
        sys.exit(130)
