"""Take mutants through batches of recorded inputs, quick tests first, until a test kills them."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from tools.mutate.cache import Cache, digest
from tools.mutate.mutants import Mutant, Rules
from tools.mutate.processes import confined, spread
from tools.mutate.screening import Batch, Effect, Screen
from tools.mutate.suite import Input, Suite

_BATCH_ROWS = 24_000
_SCREEN_SECONDS = 3
_BLOW_UPS = 2
"""Screening stops when a mutant has used up its time on so many batches."""
_SECONDS_PER_TRY = 1.5
"""No more tests are run on a mutant once they have taken so long, for each that may be run."""
_SUSPECTS_PER_TRY = 4
"""Screening stops when there are so many tests to choose from, for each that may be run."""


@dataclass
class Verdict:
    """What is known of a mutant. `suspects` counts the relations that it changes for a test."""

    killer: str = ""
    never_ends: bool = False
    reached: int = 0
    suspects: Counter[str] = field(default_factory=Counter)
    tried: list[str] = field(default_factory=list)
    blow_ups: int = 0

    def after(self, earlier: "Verdict") -> "Verdict":
        """Add what other tests, none of which killed the mutant, have shown."""
        return replace(
            self,
            reached=max(self.reached, earlier.reached),
            suspects=Counter({**earlier.suspects, **self.suspects}),
            tried=[*earlier.tried, *self.tried],
            blow_ups=self.blow_ups + earlier.blow_ups,
        )


_Case = tuple[Mutant, Verdict]
_Inputs = list[tuple[Input, list[str]]]
"""Inputs, each with the tests that gave it."""


class Campaign:
    """`tries` is the largest number of tests that are run under one mutant."""

    def __init__(self, rules: Rules, suite: Suite, cache: Cache, tries: int, jobs: int) -> None:
        self._rules, self._suite, self._cache = rules, suite, cache
        self._tries, self._jobs = tries, jobs
        self._everything = digest(tries, sorted(map(suite.state, suite.recordings)))

    def judge(self, mutants: Sequence[Mutant], progress: Callable[[str], None]) -> list[Verdict]:
        """Return the verdict on each mutant."""
        verdicts = [self._cache.get("survives", self._everything, m.key) for m in mutants]
        alive = [k for k, verdict in enumerate(verdicts) if verdict is None]

        def step(work: Callable[[list[_Case]], list[Verdict]], some: list[int]) -> None:
            cases = [(mutants[k], verdicts[k] or Verdict()) for k in some]
            for k, verdict in zip(some, work(cases), strict=True):
                verdicts[k] = verdict
            alive[:] = [k for k in alive if not verdicts[k].killer]

        progress("trying the tests that have killed before")
        step(partial(spread, self._recall, jobs=self._jobs), list(alive))
        batches = list(self._batches())
        screen = Screen(self._rules) if alive else None
        for number, inputs in enumerate(batches, 1):
            some = [k for k in alive if self._is_worth_screening(verdicts[k])]
            if screen and some:
                progress(f"batch {number} of {len(batches)}: {len(alive)} mutants are alive")
                step(partial(self._through_batch, screen, inputs), some)
        progress(f"running more tests on {len(alive)} mutants")
        step(partial(spread, self._finish, jobs=self._jobs), list(alive))
        return verdicts

    def _is_worth_screening(self, verdict: Verdict) -> bool:
        has_few_suspects = len(verdict.suspects) < _SUSPECTS_PER_TRY * self._tries
        return has_few_suspects and verdict.blow_ups < _BLOW_UPS

    def _batches(self) -> Iterator[_Inputs]:
        found: dict[str, tuple[Input, list[str]]] = {}
        for test, recording in sorted(self._suite.recordings.items(), key=lambda x: x[1].seconds):
            for key, given in recording.inputs.items():
                found.setdefault(digest(key, sorted(given.wanted)), (given, []))[1].append(test)
        batch: _Inputs = []
        rows = 0
        for given, tests in found.values():
            if batch and rows + given.rows > _BATCH_ROWS:
                yield batch
                batch, rows = [], 0
            batch.append((given, tests))
            rows += given.rows
        if batch:
            yield batch

    def _through_batch(self, screen: Screen, inputs: _Inputs, cases: list[_Case]) -> list[Verdict]:
        def work(_: int) -> list[Verdict]:
            batch = Batch(screen, [given for given, _ in inputs])
            return spread(partial(self._screen, batch, inputs), cases, self._jobs)

        return spread(work, [0], 1)[0]  # Only the end of a process frees the grounder's memory.

    def _screen(self, batch: Batch, inputs: _Inputs, case: _Case) -> Verdict:
        mutant, verdict = case
        effect = confined(partial(batch.effect, mutant), _SCREEN_SECONDS).value
        if effect is None:  # It may be wrong, or just slow. Only tests can tell.
            verdict.blow_ups += 1
            effect = Effect(len(inputs), dict.fromkeys(range(len(inputs)), 0))
        verdict.reached += effect.reached
        for which, relations in effect.changed.items():
            for test in inputs[which][1]:
                verdict.suspects[test] = max(verdict.suspects[test], relations)
        if effect.changed:  # Half of the tries are kept for when all suspects are known.
            self._try(case, min(len(verdict.tried) + 2, (self._tries + 1) // 2))
        return verdict

    def _finish(self, case: _Case) -> Verdict:
        mutant, verdict = case
        self._try(case, self._tries)
        if not verdict.killer:
            self._cache.put(verdict, "survives", self._everything, mutant.key)
        return verdict

    def _try(self, case: _Case, until: int) -> None:
        """Run the suspects that change most for their time, from different files if possible."""
        verdict = case[1]

        def promise(test: str) -> float:
            alike = sum(
                other.partition("::")[0] == test.partition("::")[0] for other in verdict.tried
            )
            seconds = 0.3 + self._suite.recordings[test].seconds
            return (0.1 + verdict.suspects[test]) / seconds / (1 + alike)

        while not verdict.killer and len(verdict.tried) < until:
            left = [test for test in verdict.suspects if test not in verdict.tried]
            spent = sum(self._suite.recordings[test].seconds for test in verdict.tried)
            if not left or spent > _SECONDS_PER_TRY * self._tries:
                break
            self._run(case, max(left, key=promise))

    def _run(self, case: _Case, test: str) -> None:
        mutant, verdict = case
        verdict.tried.append(test)
        outcome = self._suite.run(test, mutant)
        if outcome in ("fails", "never ends"):
            verdict.killer, verdict.never_ends = test, outcome == "never ends"
            self._cache.put((self._suite.state(test), verdict), "killed", mutant.key)

    def _recall(self, case: _Case) -> Verdict:
        """A kill stands while nothing has changed. After a change, that test is run again."""
        old: Verdict
        state, old = self._cache.get("killed", case[0].key) or ("", Verdict())
        if old.killer in self._suite.recordings:
            if state == self._suite.state(old.killer):
                return old
            self._run(case, old.killer)
        return case[1]
