"""Judge the in-place marks that another tool has left on a module."""

import json
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from bufferize.ir.source import Source
from bufferize.job import Job
from bufferize.models.extract import outline_of
from bufferize.options import Options
from bufferize.reports import marks, operands
from bufferize.reports.causes import store_reason
from bufferize.reports.cures import Advisor
from bufferize.reports.data import audit_data
from bufferize.reports.index import Index, ids, keyed
from bufferize.reports.listing import Listing
from bufferize.reports.report import Audit, Finding, Reason
from bufferize.reports.text import audit_text
from bufferize.reports.trials import Checker, Verdict


class Auditor:
    """Reads the marks of `source`. `function_boundaries` is inferred from them if it is None."""

    def __init__(
        self, source: Source, options: Options, function_boundaries: bool | None = None
    ) -> None:
        outline = outline_of(source.parse())
        self._marked = marks.out_of_place_uses(outline)
        if function_boundaries is None:
            function_boundaries = marks.has_function_boundaries(outline, self._marked)
        marks.forget_access(outline)
        options = replace(
            options, bufferize_function_boundaries=function_boundaries, copy_before_write=False
        )
        self._job = job = Job(source, options, module=outline.module)
        self._index = Index(job.relations.facts, source.name)
        self._advisor = Advisor(job, self._index)
        self._late = Checker(job.relations, self._marked).late_copies()
        self.out_of_place = self._marked | self._late
        self._checker = Checker(job.relations, self.out_of_place)
        self._rows = self._checker.derive([*operands.RELATIONS, "use_initialized", "store_in_way"])
        self._copied = ids(self._rows["use_initialized"])

    @cached_property
    def faults(self) -> tuple[Finding, ...]:
        """The decisions that are wrong. These take much less time than the whole `audit`."""
        found = [
            finding._replace(reasons=tuple(_with_mark_cure(finding, r) for r in finding.reasons))
            for finding in self._findings(self._checker.faults(), happens=True)
        ]
        for value, stores in keyed(self._rows["store_in_way"], tuple[int]).items():
            if self._index.holds("model_loads", value):
                reason = store_reason(self._index, self._advisor, value, stores[0][0], None)
                found.append(self._finding(value, [reason]))
        return tuple(sorted(found, key=lambda finding: finding.spot.point))

    @cached_property
    def audit(self) -> Audit:
        forced = {u: v for u, v in self._checker.sure_verdicts().items() if u in self._marked}
        forced |= self._checker.tried_verdicts(self._marked - forced.keys())
        wary = Checker(self._job.relations, self.out_of_place, as_upstream=True)
        cautious = wary.tried_verdicts(self._marked - forced.keys())
        unforced = self._marked - forced.keys() - cautious.keys()
        return Audit(
            file=self._job.source.name,
            function_boundaries=self._job.options.bufferize_function_boundaries,
            operands=len(self._index.operands),
            faults=self.faults,
            forced=self._findings(forced),
            cautious=self._findings(cautious),
            unforced=tuple(map(self._finding, sorted(unforced))),
            late_copies=tuple(map(self._finding, sorted(self._late))),
        )

    def text(self, full: bool = False) -> str:
        return audit_text(self.audit, Listing(self._job.source, self._index), full)

    def json(self) -> str:
        return json.dumps(audit_data(self.audit), indent=1) + "\n"

    def _findings(self, verdicts: dict[int, Verdict], happens: bool = False) -> tuple[Finding, ...]:
        why = operands.OperandReasons(self._index, self._rows, self._advisor, happens)
        return tuple(self._finding(use, why.of(use, *verdicts[use])) for use in sorted(verdicts))

    def _finding(self, point: int, reasons: Iterable[Reason] = ()) -> Finding:
        index = self._index
        copied = point in self._copied
        return Finding(
            index.spot(point), index.function(point), index.bytes(point), copied, (*reasons,)
        )


def _with_mark_cure(fault: Finding, reason: Reason) -> Reason:
    """A fault is cured by a copy, where a forced copy is cured by a change to the program."""
    cure = (
        f"this operand must not be in place; to force a copy, give {fault.spot.op} the result of "
        f"bufferization.alloc_tensor() copy({fault.spot.value})"
    )
    return reason._replace(cure=cure, remedy=None)
