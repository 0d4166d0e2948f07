"""The derived relations that the rewriter follows, indexed by id. rules/outputs.dl lists them."""

from collections import defaultdict
from typing import NamedTuple

from bufferize.analysis.relations import Relations
from bufferize.datalog import numbers, pairs, typed

_NAMES = """
    op_opaque value_opaque op_rejected write_impossible in_place use_stays_writable use_substituted
    use_relayed use_allocates use_refilled value_unbuffered value_snapshot transpose_viewed
    broadcast_delayed copy there_unless return_turn wish guest_place place_view site_takes
    branch_shared rotation lifetime site_kind first_escapes hoistable site_fresh saved_early
    concat_rejoins site_destination free_replaced value_space
"""
EMITTER_READS = _NAMES.split()


class Place(NamedTuple):
    """A row of `guest_place`: a site lies where the op of `source` would put that."""

    source: int
    kind: str
    host: int
    is_reshaped: int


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
            return {int(row[0]) for row in rows[name]}

        self.op_opaque = ids("op_opaque")
        self.value_opaque = ids("value_opaque")
        self.op_rejected = dict(typed(rows["op_rejected"], tuple[int, str]))
        self.write_impossible = ids("write_impossible")
        self.in_place = ids("in_place")
        self.free_replaced = ids("free_replaced")
        self.use_stays_writable = ids("use_stays_writable")
        self.use_substituted = pairs(rows["use_substituted"])
        self.use_relayed = ids("use_relayed")
        self.use_allocates = ids("use_allocates")
        self.use_refilled = pairs(rows["use_refilled"])
        self.value_unbuffered = ids("value_unbuffered")
        self.value_snapshot = ids("value_snapshot")
        self.transpose_viewed = pairs(rows["transpose_viewed"])
        self.broadcast_delayed = pairs(rows["broadcast_delayed"], 2)
        self.saved_early = pairs(rows["saved_early"], 2)
        self.concat_rejoins = pairs(rows["concat_rejoins"])
        self.copy = set(rows["copy"])
        self.there_unless: defaultdict[int, set[int]] = defaultdict(set)
        for source, use in numbers(rows["there_unless"]):
            self.there_unless[source].add(use)
        self.return_turn = pairs(rows["return_turn"])
        self.wishes = ids("wish")
        places = typed(rows["guest_place"], tuple[int, int, str, int, int])
        self.place = {row[0]: Place(*row[1:]) for row in places}
        self.guest = {place.source: site for site, place in self.place.items()}
        """The site that lies in the place of each granted wish."""
        self.place_view = pairs(rows["place_view"])
        self.site_takes = pairs(rows["site_takes"])
        self.branch_shared = dict(typed(rows["branch_shared"], tuple[int, str]))
        self.value_space = dict(typed(rows["value_space"], tuple[int, str]))
        rotations = typed(rows["rotation"], tuple[int, str, int, int])
        self.rotation = {row[0]: Rotation(*row[1:]) for row in rotations}
