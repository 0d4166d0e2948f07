"""Run single tests of a pytest session, each in a child: to record them, or under a mutant."""

import marshal
import os
import sys
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import pytest

from bufferize.datalog import Program, Row, engines
from bufferize.datalog.plan import Plan, SymbolTable, make_plan
from bufferize.support.rules_path import RULES
from tools.mutate.cache import Cache, digest, stamp
from tools.mutate.mutants import Mutant, Rules
from tools.mutate.processes import confined, spread

Outcome = Literal["passes", "fails", "never ends", "is skipped"]
Facts = Mapping[str, Sequence[Row]]
_Hook = Callable[[Program, Facts, Sequence[str]], Program]

_MOST_INPUTS = 60
"""Upstream's orders run the engine once for each operand, on nearly the same facts."""


class Input(NamedTuple):
    """Facts that a test gave to the rules, and all relations that it wanted of them."""

    facts: bytes
    rows: int
    wanted: frozenset[str]


class Recording(NamedTuple):
    """One run of a test with the rules as they are. `stamp` is that of the `files` that it read."""

    outcome: Outcome
    seconds: float
    inputs: dict[str, Input]
    files: list[Path]
    stamp: str


class Suite:
    """The collected tests. `code` is the stamp of all Python that they share."""

    def __init__(self, items: Iterable[pytest.Item], rules: Rules, cache: Cache, code: str) -> None:
        self.recordings: dict[str, Recording] = {}
        self._items = {item.nodeid: item for item in items}
        self._rules, self._cache, self._code = rules, cache, code
        self._rule_text = stamp({*rules.files, *RULES.rglob("*.dl")})

    def record(self, limit: float, jobs: int, progress: Callable[[str], None]) -> None:
        """Find out what each test gives to the rules, unless that is known."""
        missing = []
        for test in self._items:
            known = self._cache.get("recording", self._code, str(limit), test)
            if known and known.stamp == stamp(known.files):
                self.recordings[test] = known
            else:
                missing.append(test)

        def work(test: str) -> Recording:
            recording = self.recordings[test] = self._record(test, limit)
            if recording.outcome == "passes":
                self._cache.put(True, "passes", self.state(test))
            if recording.outcome != "fails":  # A change to the rules may mend it.
                self._cache.put(recording, "recording", self._code, str(limit), test)
            return recording

        for first in range(0, len(missing), 100):
            progress(f"recording tests: {first} of {len(missing)}")
            some = missing[first : first + 100]
            self.recordings.update(zip(some, spread(work, some, jobs), strict=True))

    def state(self, test: str) -> str:
        """Return a name for all that the outcome of a recorded test depends on."""
        return digest(test, self.recordings[test].stamp, self._code, self._rule_text)

    def run(self, test: str, mutant: Mutant) -> Outcome:
        """Run a test under a mutant. One that does not pass without it is skipped."""
        limit = 5 + 3 * self.recordings[test].seconds
        if not self._cache.get("passes", self.state(test)):
            if self._confined(test, lambda program, *_: program, limit) != "passes":
                return "is skipped"
            self._cache.put(True, "passes", self.state(test))
        return self._confined(test, lambda program, *_: self._rules.mutated(program, mutant), limit)

    def _confined(self, test: str, hook: _Hook, limit: float) -> Outcome:
        with tempfile.TemporaryDirectory() as folder:
            done = confined(lambda: self._run_here(test, hook, folder), limit)
        return _outcome(done.value, done.seconds, limit)

    def _record(self, test: str, limit: float) -> Recording:
        item, inputs = self._items[test], dict[str, Input]()
        opened, root = {item.path}, str(item.config.rootpath)

        def note(program: Program, facts: Facts, wanted: Sequence[str]) -> Program:
            known = self._rules.program.relations
            given = {name: list(map(tuple, facts[name])) for name in sorted(facts) if name in known}
            key = digest(given)
            if key in inputs:
                inputs[key] = inputs[key]._replace(wanted=inputs[key].wanted.union(wanted))
            elif len(inputs) < _MOST_INPUTS:
                rows = sum(map(len, given.values()))
                inputs[key] = Input(marshal.dumps(given), rows, frozenset(wanted))
            # What a query or a user's rule reads is wanted too.
            for rule in program.rules[len(self._rules.clauses) :] if key in inputs else ():
                inputs[key] = inputs[key]._replace(wanted=inputs[key].wanted.union(rule.reads))
            return program

        def note_file(event: str, arguments: tuple[object, ...]) -> None:
            path = str(arguments[0]) if event == "open" else ""
            if path.startswith(root) and not path.endswith((".py", ".pyc", ".dl")):
                opened.add(Path(path))

        def work() -> tuple[Outcome, dict[str, Input], set[Path]]:
            sys.addaudithook(note_file)
            return self._run_here(test, note, folder), inputs, opened

        with tempfile.TemporaryDirectory() as folder:
            done = confined(work, limit)
        outcome, found, files = done.value or (None, {}, opened)
        outcome = _outcome(outcome, done.seconds, limit)
        found = found if outcome == "passes" else {}
        return Recording(outcome, done.seconds, found, sorted(files), stamp(files))

    def _run_here(self, test: str, hook: _Hook, folder: str) -> Outcome:
        """Every evaluation makes a plan, under whatever name its caller has imported `evaluate`."""

        def plan(program: Program, facts: Facts, wanted: Sequence[str], table: SymbolTable) -> Plan:
            if self._rules.are_in(program):
                program = hook(program, facts, wanted)
            return make_plan(program, facts, wanted, table)

        item, listener = self._items[test], _Listener()
        pytest.MonkeyPatch().setattr(engines, "make_plan", plan)
        os.environ["PYTEST_DEBUG_TEMPROOT"] = folder
        item.config.pluginmanager.register(listener)
        item.config.hook.pytest_runtest_protocol(item=item, nextitem=None)
        if "failed" in listener.outcomes:
            return "fails"
        return "is skipped" if "skipped" in listener.outcomes else "passes"


class _Listener:
    def __init__(self) -> None:
        self.outcomes: set[str] = set()

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.outcomes.add(report.outcome)


def _outcome(reported: Outcome | None, seconds: float, limit: float) -> Outcome:
    """A test whose engine has used up the time fails, but not by anything that it asserts."""
    if reported in ("passes", "is skipped"):
        return reported
    return "never ends" if seconds > 0.95 * limit else "fails"
