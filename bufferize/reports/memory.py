"""The memory that each value is in, and how long each allocation is needed, as it was emitted."""

from bufferize.analysis.relations import Rows
from bufferize.datalog import numbers, typed
from bufferize.emit.ledger import Cost
from bufferize.emit.pooling import Pools
from bufferize.reports.index import Index

RELATIONS = ("point_memory", "memory_span", "site_rotates")


def final_owner(pools: Pools, site: int) -> int:
    """Return the site whose allocation `site` uses. That of a loop may take turns outside too."""
    while site in pools.owner:
        site = pools.owner[site]
    return site


class Memory:
    """`rows` holds the `RELATIONS`. `owners` gives the allocation or the value of each point."""

    def __init__(self, index: Index, rows: Rows, pools: Pools) -> None:
        self._index = index
        self.owners = {
            point: final_owner(pools, home) for point, home in numbers(rows["point_memory"])
        }
        self._spans = dict(pools.spans)
        for home, first, last in numbers(rows["memory_span"]):
            owner = final_owner(pools, home)
            earliest, latest = self._spans.get(owner, (first, last))
            self._spans[owner] = min(earliest, first), max(latest, last)
        self._before = pools.before
        self._rotated = {
            site: index.op(init)
            for site, init, _ in typed(rows["site_rotates"], tuple[int, int, str])
        }

    def emitted_at(self, cost: Cost) -> int:
        """Return the op in front of which a copy or an allocation stands, as far as loops go."""
        if cost.cause == "spare":
            return self._rotated[cost.subject]
        is_site = cost.kind == "allocation" and cost.cause in ("operand", "result")
        return self._before.get(cost.subject, cost.op) if is_site else cost.op

    def span(self, cause: str, subject: int) -> tuple[int, int]:
        """Return the first and the last id at which an allocation is needed."""
        first, last = self._spans.get(self.owners.get(subject, subject), (subject, subject))
        # The rules know nothing of these copies. Each lasts no longer than its original.
        if cause in ("layout", "snapshot", "staging"):
            return self._index.op(subject), max(last, subject)
        return first, last
