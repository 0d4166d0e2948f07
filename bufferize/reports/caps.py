"""Say where a cap of rules/limits.dl has made the rules give up a saving: the rows of `capped`."""

from bufferize.reports.index import Index
from bufferize.reports.report import Reason

_PAST = {
    "windows": "more than {most} windows of {name} are in use, so all are taken to overlap",
    "joins": "{name} is handed to more than {most} joins, so it is taken to be read-only",
    "overwrites": "more than {most} ops overwrite {name}, so only the first may do that in place",
    "insertions": "the rules follow {name} through no more than {most} insertions or loop slots",
    "wait": "this is over {most} ops, operands and results before the concat",
    "transposed": "{name} has under {most} elements, so a copy is taken to be faster than a view",
}


def with_cap(index: Index, reason: Reason, cap: str, most: int, culprit: int) -> Reason:
    """Name the cap in a reason, which then no longer claims that its cost is needed."""
    past = _PAST[cap].format(most=f"{most:,}", name=index.name(culprit))
    cure = reason.cure if reason.remedy else "no cure is known, but it may not be needed"
    return reason._replace(
        message=f"{reason.message}; the rules gave up at the cap '{cap}'",
        cure=cure,
        notes=(*reason.notes, index.note("related", culprit, past)),
        cap=cap,
    )
