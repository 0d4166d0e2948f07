"""The command line of `make mutate`, and its report."""

import argparse
import importlib
import os
import pkgutil
import random
import shlex
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import pytest

import bufferize
from bufferize.errors import BufferizeError
from bufferize.support.rules_path import RULES
from tools.mutate.cache import Cache, stamp
from tools.mutate.campaign import Campaign, Verdict
from tools.mutate.mutants import Mutant, Rules, spelt
from tools.mutate.suite import Suite

_FOLDERS = ("analysis", "storage")
_OTHER_SUBJECTS = "datalog test_benchmarks.py test_generator.py test_mutate.py test_wheel.py"
_TESTS = "tests --all -m 'not browser and not souffle'" + "".join(
    f" --ignore=tests/{name}" for name in _OTHER_SUBJECTS.split()
)
_PYTEST = "-qq -s --tb=no --assert=plain --disable-warnings -p no:cacheprovider"
_DIALECTS = ("cf", "func", "linalg", "memref", "scf", "tensor")
_WHAT = {"alternative": "the alternative ", "case": "the case that starts with "}
_ROUNDS = ("pinned", "budget", "other")
"""Tests by their marker. Each round takes the mutants that the rounds before it have left alive."""


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "python -m tools.mutate", description="Report the conditions that no test misses."
    )
    add = parser.add_argument
    add("paths", nargs="*", type=Path, help="rule files or folders (default: analysis and storage)")
    add("--mutants", type=int, metavar="N", help="take a sample of this many valid mutants")
    add("--cases", action="store_true", help="delete whole rules and alternatives, not conditions")
    add("--seed", type=int, default=0, help="the seed of the sample (default: 0)")
    add("--tests", default=_TESTS, metavar="ARGS", help="pytest's arguments that choose the tests")
    add("--tries", type=int, default=8, metavar="N", help="tests for one mutant (default: 8)")
    add("--slow", type=int, default=15, metavar="S", help="leave out slower tests (default: 15 s)")
    add("--jobs", type=int, default=os.cpu_count() or 1, metavar="N", help="default: all cores")
    add("--main", type=Path, default=RULES / "main.dl", help="the file that includes the rules")
    add("--cache", type=Path, default=Path("out/mutate"), metavar="DIR", help="default: out/mutate")
    add("--at-least", type=float, default=0, metavar="PERCENT", help="fail below this kill rate")
    return parser


def _progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


class _Plugin:
    """Takes over from pytest once it has collected the tests."""

    def __init__(self, args: argparse.Namespace, rules: Rules, mutants: Sequence[Mutant]) -> None:
        self._args, self._rules, self._mutants = args, rules, mutants
        self.verdicts: list[Verdict] | None = None
        self.outcomes: dict[str, str] = {}
        self.budgets: set[str] = set()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        if session.testsfailed or not session.items:
            return True
        _import_for_children()
        args, cache = self._args, Cache(self._args.cache)
        folders = {*map(Path, bufferize.__path__), session.config.rootpath / "tests"}
        shared = (path for folder in folders for path in folder.rglob("*.py"))
        code = stamp(path for path in shared if not path.name.startswith("test_"))
        verdicts = [Verdict() for _ in self._mutants]
        for name in _ROUNDS:
            items = [item for item in session.items if _round_of(item) == name]
            alive = [k for k, verdict in enumerate(verdicts) if not verdict.killer]
            if not (items and alive):
                continue
            _progress(f"{name} tests: {len(alive)} mutants are alive")
            suite = Suite(items, self._rules, cache, code)
            suite.record(args.slow, args.jobs, _progress)
            self.outcomes |= {test: each.outcome for test, each in suite.recordings.items()}
            campaign = Campaign(self._rules, suite, cache, args.tries, args.jobs)
            found = campaign.judge([self._mutants[k] for k in alive], _progress)
            for k, verdict in zip(alive, found, strict=True):
                verdicts[k] = verdict.after(verdicts[k])
        self.verdicts = verdicts
        self.budgets = {item.nodeid for item in session.items if _round_of(item) == "budget"}
        return True


def _import_for_children() -> None:
    """Import once what each child would. The bindings take longer over it than a quick test."""
    for module in pkgutil.walk_packages(bufferize.__path__, "bufferize."):
        importlib.import_module(module.name)
    for dialect in _DIALECTS:
        importlib.import_module(f"iree.compiler.dialects.{dialect}")


def _round_of(item: pytest.Item) -> str:
    return next((name for name in _ROUNDS if item.get_closest_marker(name)), "other")


def _why(verdict: Verdict) -> str:
    if verdict.blow_ups:
        return f"it is very slow, but the {len(verdict.tried)} tests that were run pass"
    if verdict.suspects:
        tried, suspects = len(verdict.tried), len({*verdict.suspects, *verdict.tried})
        return f"{tried} of {suspects} tests whose relations change were run, and pass"
    if verdict.reached:
        return f"it matters to its rule on {verdict.reached} inputs, but to no wanted relation"
    return "it matters to its rule on no input"


def _report(judged: Sequence[tuple[Mutant, Verdict]], outcomes: dict[str, str]) -> Iterator[str]:
    total, killed = Counter[str](), Counter[str]()
    for mutant, verdict in judged:
        file = os.path.relpath(mutant.place.file)
        total[file] += 1
        killed[file] += bool(verdict.killer)
        if not verdict.killer:
            what = _WHAT.get(mutant.kind, "") + spelt(mutant.condition)
            yield f"{mutant.place._replace(file=file)}: {what} survives: {_why(verdict)}"
    yield ""
    yield from (f"{killed[file]:4} of {count:4}  {file}" for file, count in total.items())
    for outcome, why in (("fails", "fails as it is"), ("never ends", "is slow")):
        yield from (f"left out: {test} {why}" for test in outcomes if outcomes[test] == outcome)


def main(argv: Sequence[str]) -> int:
    """Print the survivors and the kill rate. Return 1 if that is below `--at-least`."""
    parser = _parser()
    args = parser.parse_args(argv)
    if min(args.tries, args.slow, args.jobs, 1 if args.mutants is None else args.mutants) < 1:
        parser.error("a count or a limit must be above 0")
    rules, files = Rules(args.main.resolve()), []
    for path in args.paths or [RULES / name for name in _FOLDERS if (RULES / name).is_dir()]:
        found = [file for file in rules.files if file.resolve().is_relative_to(path.resolve())]
        if not found:
            parser.error(f"{args.main} includes nothing from {path}")
        files += found
    conditions = rules.cases(files) if args.cases else rules.mutants(files)
    mutants = valid = list(filter(rules.is_valid, conditions))
    if not valid:
        parser.error("these files have no condition that can be deleted")
    if args.mutants and args.mutants < len(valid):
        mutants = sorted(
            random.Random(args.seed).sample(valid, args.mutants), key=lambda m: m.place
        )
    plugin = _Plugin(args, rules, mutants)
    pytest.main([*_PYTEST.split(), *shlex.split(args.tests)], [plugin])
    if plugin.verdicts is None:
        raise BufferizeError(f"the run did not finish, or 'pytest {args.tests}' collects no tests")
    print(*_report(list(zip(mutants, plugin.verdicts, strict=True)), plugin.outcomes), sep="\n")
    killed = sum(bool(verdict.killer) for verdict in plugin.verdicts)
    endless = sum(verdict.never_ends for verdict in plugin.verdicts)
    by_budget = sum(v.killer in plugin.budgets and not v.never_ends for v in plugin.verdicts)
    rate = 100 * killed / len(mutants)
    noun = "cases" if args.cases else "conditions"
    print(f"\n{len(conditions)} {noun}, of which {len(valid)} can be deleted.")
    print(f"Killed {killed} of {len(mutants)} ({rate:.1f}%), of which", end=" ")
    print(f"{by_budget} by a row budget and {endless} by a test's time limit.")
    return int(rate < args.at_least)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except BufferizeError as failure:
        sys.exit(str(failure))
