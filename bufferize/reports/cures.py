"""The changes that a report can advise. Each is offered only where it can be made, and helps.

A change is tried by bufferizing the program again with it. An audit has no output to compare that
with, so it only checks that the change can be made.
"""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from bufferize.emit.driver import Rewritten
from bufferize.emit.ledger import Cost
from bufferize.errors import BufferizeError
from bufferize.ir.attributes import argument_attributes, without_argument_attributes
from bufferize.ir.bindings import ir
from bufferize.ir.nodes import Op
from bufferize.ir.outline import Outline
from bufferize.job import Job
from bufferize.models.signatures import ACCESS, WRITABLE, has_body
from bufferize.reports import motion, words
from bufferize.reports.index import Index
from bufferize.reports.report import Cure, Remedy

_MOST_REORDERINGS = 8
"""Each costs a compile. Later ones are offered on the strength of their preconditions alone."""

_Changes = dict[str, Any]
"""Keyword arguments of `Options`."""

_IDENTITY = "identity-layout-map"
_OPTIONS: dict[Remedy, tuple[_Changes, str]] = {
    "function-boundaries": (
        {"bufferize_function_boundaries": True},
        "pass 'bufferize-function-boundaries', so that arguments and call results can be written",
    ),
    "no-filter": ({"dialect_filter": (), "op_filter": None}, "drop the op filter"),
    "identity-boundaries": (
        {"function_boundary_type_conversion": _IDENTITY},
        f"pass 'function-boundary-type-conversion={_IDENTITY}', if callers can do without strides",
    ),
    "identity-unknown": (
        {"unknown_type_conversion": _IDENTITY},
        f"pass 'unknown-type-conversion={_IDENTITY}'",
    ),
    "strided-boundaries": (
        {"function_boundary_type_conversion": "infer-layout-map"},
        "drop 'function-boundary-type-conversion', so that signatures can have strides",
    ),
    "out-params": ({"out_params": True}, "pass 'out-params', so that the caller provides it"),
    "optimize-for-memory": (
        {"optimize_for": "memory"},
        "pass 'optimize-for=memory', which may make the code slower",
    ),
}
_DEFAULT_ANALYSIS = {
    "analysis_heuristic": "default",
    "analysis_fuzzer_seed": 0,
    "copy_before_write": False,
    "no_analysis_func_filter": (),
}
# A trial must not call the user's callbacks again, and needs no frees and no proof.
_UNTRIED: _Changes = {
    "allocation_fn": None,
    "deallocation_fn": None,
    "memcpy_fn": None,
    "create_deallocs": False,
    "verify": False,
}


class Goal(NamedTuple):
    """The entries of the ledger that a cure should remove."""

    kind: str
    cause: str
    subject: int


def needed(since: str) -> Cure:
    """Say that no cure is known."""
    return Cure(f"no cure is known; it is needed since {since}")


def heap_allocations(rewritten: Rewritten) -> int:
    """Count the allocations that bufferization has added to the output, after any planning."""
    made = sum(1 + cost.has_table for cost in rewritten.costs if cost.kind == "allocation")
    if rewritten.plan is None:
        return made
    arenas = rewritten.plan.arenas
    packed = sum(buffer.role == "buffer" for arena in arenas for buffer in arena.buffers)
    return made + rewritten.plan.spares - packed + sum(a.kind in ("heap", "result") for a in arenas)


def _tally(costs: Iterable[Cost]) -> Counter[Hashable]:
    """Count by goal, and by kind."""
    return Counter(key for c in costs for key in (c.kind, Goal(c.kind, c.cause, c.subject)))


class Advisor:
    """Each method returns a cure, or None. Without a `goal`, a change is not tried."""

    def __init__(self, job: Job, index: Index, rewritten: Rewritten | None = None) -> None:
        self.options = job.options
        self._job = job
        self._index = index
        self._rewritten = rewritten
        self._now = _tally(rewritten.costs if rewritten else ())
        self._trials: dict[Hashable, Counter[Hashable] | None] = {}
        self._reorderings = 0

    @cached_property
    def ops(self) -> dict[int, Op]:
        """The ops of the source, which is parsed again for this."""
        self._kept = self._job.outline()  # The ops are valid only while their module lives.
        return {op.id: op for op in self._kept.ops}

    # Options.

    def option(self, goal: Goal | None, *remedies: Remedy) -> Cure | None:
        """Offer the first of some changes to the options that helps."""
        cures = (self._option(goal, remedy, *_OPTIONS[remedy]) for remedy in remedies)
        return next(filter(None, cures), None)

    def default_analysis(self, goal: Goal | None) -> Cure | None:
        changes = self._changes(_DEFAULT_ANALYSIS)
        if "analysis_fuzzer_seed" in changes and self.options.analysis_heuristic == "fuzzer":
            del changes["analysis_heuristic"]
        names = words.listed([f"'{name.replace('_', '-')}'" for name in changes])
        text = f"drop {names}, so that the default analysis decides"
        return goal and self._option(goal, "default-analysis", _DEFAULT_ANALYSIS, text)

    def _changes(self, wanted: _Changes) -> _Changes:
        return {k: value for k, value in wanted.items() if getattr(self.options, k) != value}

    def _option(
        self, goal: Goal | None, remedy: Remedy, wanted: _Changes, text: str
    ) -> Cure | None:
        if not self._changes(wanted):
            return None
        return self._if_gone(goal, Cure(text, remedy), lambda: self._run(wanted))

    @cached_property
    def planning(self) -> Cure | None:
        """The cure for a function's temporaries."""
        if self.options.plan_memory or self._rewritten is None:
            return None
        now, planned = heap_allocations(self._rewritten), self._run({"plan_memory": True})
        if planned is None or (left := heap_allocations(planned)) >= now:
            return None
        effect = f"leaves {words.counted(left, 'allocation')} in place of {now:,}"
        return Cure(f"pass 'plan-memory', which packs temporaries and {effect}", "plan-memory")

    # Changes to the source.

    def writable(self, goal: Goal | None, argument: int) -> Cure | None:
        """Offer to give up the buffer of a function's argument."""
        function = self.ops[self._index.op(argument)]
        (position,) = (a.index for a in function.regions[0].blocks[0].arguments if a.id == argument)
        attributes = {k: str(v) for k, v in argument_attributes(function, position).items()}
        if attributes.get(WRITABLE) == "true" and ACCESS not in attributes:
            return None
        text = f"if callers can spare {self._index.name(argument)}, mark it '{WRITABLE} = true'"
        if ACCESS in attributes:
            text += f" and remove its '{ACCESS}'"

        def trial() -> Rewritten | None:
            outline = self._job.outline()
            _give_up_arguments(outline)
            return self._run({}, outline)

        return self._if_gone(goal, Cure(text, "writable-argument"), trial)

    def move_up(self, goal: Goal | None, points: Collection[int], above: int) -> Cure | None:
        """Offer to move the ops of `points` in front of the op of `above`."""
        index = self._index
        later = {index.op(point) for point in points}
        if not later <= self.ops.keys():
            return None
        pair = motion.siblings((self.ops[op] for op in later), self.ops[index.op(above)])
        if pair is None:
            return None
        ids, anchor = tuple(op.id for op in pair[0]), pair[1].id

        def plan(ops: dict[int, Op]) -> motion.Motion | None:
            return motion.raising([ops[id].handle for id in ids], ops[anchor].handle)

        if (found := plan(self.ops)) is None:
            return None
        what = words.listed([index.at(id) for id in ids])
        if more := len(found.moved) - len(ids):
            needs = "it needs" if len(ids) == 1 else "they need"
            what += f", with the {words.counted(more, 'op') if more > 1 else 'op'} that {needs},"
        cure = Cure(f"move {what} above {index.at(anchor)}", "move-up")
        return self._if_fewer(goal, cure, plan)

    def compute_early(
        self, goal: Goal | None, source: int, above: int, with_tensors: bool
    ) -> Cure | None:
        """Offer to compute the other operands of the op of `source` before the op `above`."""
        op = self._index.op(source)

        def plan(ops: dict[int, Op]) -> motion.Motion | None:
            late = {use.index for use in ops[op].uses if use.id == source or not with_tensors}
            operands = [value for k, value in enumerate(ops[op].operands()) if k not in late]
            return motion.raising(motion.definers(operands), ops[above].handle)

        if (found := plan(self.ops)) is None:
            return None
        what = "the destination" if with_tensors else "the offsets and sizes"
        text = (
            f"compute {what} of {self._index.at(op)} above {self._index.at(above)}, "
            f"by moving {words.counted(len(found.moved), 'op')}"
        )
        return self._if_fewer(goal, Cure(text, "compute-early"), plan)

    # Trials.

    def _if_gone(
        self, goal: Goal | None, cure: Cure, trial: Callable[[], Rewritten | None]
    ) -> Cure | None:
        """Try a change that keeps the ids. One trial serves all goals."""
        if goal is None:
            return cure
        now, then = self._now, self._tried(cure.remedy, trial)
        if then is None or then[goal] >= now[goal] or then[goal.kind] >= now[goal.kind]:
            return None
        if (more := then["copy"] - now["copy"]) > 0:
            return cure._replace(text=f"{cure.text}; that adds {words.counted(more, 'copy')}")
        return cure

    def _if_fewer(
        self, goal: Goal | None, cure: Cure, plan: Callable[[dict[int, Op]], motion.Motion | None]
    ) -> Cure | None:
        """Try a new order of ops. It changes the ids, so only the totals can be compared."""

        def trial() -> Rewritten | None:
            self._reorderings += 1
            outline = self._job.outline()
            found = plan({op.id: op for op in outline.ops})
            assert found is not None, "the same source has been planned before"
            found.apply()
            return self._run({}, outline)

        if goal is None or (self._reorderings == _MOST_REORDERINGS and cure not in self._trials):
            return cure
        now, then = self._now, self._tried(cure, trial)
        helps = then is not None and then[goal.kind] < now[goal.kind]
        return cure if then is not None and helps and then["copy"] <= now["copy"] else None

    def _tried(
        self, key: Hashable, trial: Callable[[], Rewritten | None]
    ) -> Counter[Hashable] | None:
        if key not in self._trials:
            rewritten = trial()
            self._trials[key] = None if rewritten is None else _tally(rewritten.costs)
        return self._trials[key]

    def _run(self, changes: _Changes, edited: Outline | None = None) -> Rewritten | None:
        """Return None if the change is refused."""
        job, module = self._job, edited.module if edited else None
        try:
            options = replace(job.options, **_UNTRIED | changes)
            program = job.relations.program
            return Job(job.source, options, module=module, named=False, program=program).rewrite()
        except BufferizeError:
            return None


def _give_up_arguments(outline: Outline) -> None:
    context = outline.module.context
    for function in (op for op in outline.ops if op.name == "func.func" and has_body(op)):
        without_argument_attributes(function, (ACCESS,))
        entry = function.regions[0].blocks[0]
        lists: Sequence[dict[str, ir.Attribute]] = [
            argument_attributes(function, k) for k in range(len(entry.handle.arguments))
        ]
        for argument in entry.arguments:
            lists[argument.index][WRITABLE] = ir.BoolAttr.get(True, context)
        dictionaries = [ir.DictAttr.get(each, context) for each in lists]
        function.handle.attributes["arg_attrs"] = ir.ArrayAttr.get(dictionaries, context)
