"""The derived relations that the rewriter follows, indexed by id. rules/outputs.dl lists them."""

from collections import defaultdict
from typing import NamedTuple

from bufferize.analysis.relations import Relations

_NAMES = """
    op_opaque value_opaque op_rejected write_impossible in_place use_stays_writable use_substituted
    use_relayed use_allocates use_refilled value_unbuffered value_snapshot transpose_viewed
    broadcast_delayed copy there_unless return_turn wish guest_place place_view site_takes
    branch_shared rotation lifetime site_kind first_escapes hoistable site_fresh saved_early
"""
EMITTER_READS = _NAMES.split()


class Place(NamedTuple):
    """A row of `guest_place`: a site lies where the op of `source` would put that."""

    source: int
    kind: str
    host: int
    is_reshaped: bool


class Rotation(NamedTuple):
    """A row of `rotation`."""

    how: str
    dropped: int
    length: int


class Decisions:
    """Each attribute is the relation of that name, keyed by its first column."""

    def __init__(self, relations: Relations) -> None:
        self.rows = rows = relations.fetch(EMITTER_READS)

        def ids(name: str) -> set[int]:
            return {row[0] for row in rows[name]}

        def pairs(name: str) -> dict[int, int]:
            return {row[0]: row[1] for row in rows[name]}

        self.op_opaque = ids("op_opaque")
        self.value_opaque = ids("value_opaque")
        self.op_rejected: dict[int, str] = {row[0]: row[1] for row in rows["op_rejected"]}
        self.write_impossible = ids("write_impossible")
        self.in_place = ids("in_place")
        self.use_stays_writable = ids("use_stays_writable")
        self.use_substituted = pairs("use_substituted")
        self.use_relayed = ids("use_relayed")
        self.use_allocates = ids("use_allocates")
        self.use_refilled = pairs("use_refilled")
        self.value_unbuffered = ids("value_unbuffered")
        self.value_snapshot = ids("value_snapshot")
        self.transpose_viewed = pairs("transpose_viewed")
        self.broadcast_delayed: dict[int, int] = {r[0]: r[2] for r in rows["broadcast_delayed"]}
        self.saved_early: dict[int, int] = {row[0]: row[2] for row in rows["saved_early"]}
        self.copy = set(rows["copy"])
        self.there_unless: defaultdict[int, set[int]] = defaultdict(set)
        for source, use in rows["there_unless"]:
            self.there_unless[source].add(use)
        self.return_turn = pairs("return_turn")
        self.wishes = ids("wish")
        self.place = {site: Place(*rest) for site, *rest in rows["guest_place"]}
        self.guest = {place.source: site for site, place in self.place.items()}
        """The site that lies in the place of each granted wish."""
        self.place_view = pairs("place_view")
        self.site_takes = pairs("site_takes")
        self.branch_shared: dict[int, str] = {row[0]: row[1] for row in rows["branch_shared"]}
        self.rotation = {init: Rotation(*rest) for init, *rest in rows["rotation"]}
