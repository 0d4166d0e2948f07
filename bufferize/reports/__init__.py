"""Reasons for copies and allocations, and audits of other tools' decisions."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bufferize.emit.driver import Rewritten
    from bufferize.job import Job

__all__ = ["check_max_copies"]


def check_max_copies(job: Job, rewritten: Rewritten, limit: int) -> None:
    """Raise an error that gives the reasons if `rewritten` has more than `limit` copies.

    Well within the limit this costs nothing, so the job need not have the facts for people.
    """
    # The ledger lacks a `linalg.copy` that converts its elements.
    unrecorded = sum(row[1] == "linalg.copy" for row in job.relations.facts.get("op", ()))
    if sum(cost.kind == "copy" for cost in rewritten.costs) + unrecorded > limit:
        from bufferize.reports.explanation import Explanation

        Explanation(job, rewritten).check_copies(limit)
