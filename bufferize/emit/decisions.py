"""The derived relations that the rewriter follows, indexed by id."""

from bufferize.analysis.relations import Relations

_SETS = (
    "op_opaque",
    "value_opaque",
    "out_of_place",
    "use_allocates",
    "use_copied",
    "use_stays_writable",
    "value_unbuffered",
)
_MAPS = (
    "use_redirected",
    "use_refilled",
    "value_snapshot",
    "transpose_viewed",
    "site_overwrites",
    "site_reuses",
    "site_hoisted",
    "site_sized_by",
)
_OTHERS = ("site_placed", "site_rotates", "op_rejected", "write_impossible")


class Decisions:
    """Each attribute is the relation of that name, keyed by its first column."""

    def __init__(self, relations: Relations) -> None:
        rows = relations.fetch([*_SETS, *_MAPS, *_OTHERS])

        def ids(name: str) -> set[int]:
            return {row[0] for row in rows[name]}

        def pairs(name: str) -> dict[int, int]:
            return {row[0]: row[1] for row in rows[name]}

        self.op_opaque = ids("op_opaque")
        self.value_opaque = ids("value_opaque")
        self.out_of_place = ids("out_of_place")
        self.use_allocates = ids("use_allocates")
        self.use_copied = ids("use_copied")
        self.use_stays_writable = ids("use_stays_writable")
        self.value_unbuffered = ids("value_unbuffered")
        self.value_snapshot = ids("value_snapshot")
        self.write_impossible = ids("write_impossible")
        self.use_redirected = pairs("use_redirected")
        self.use_refilled = pairs("use_refilled")
        self.transpose_viewed = pairs("transpose_viewed")
        self.site_overwrites = pairs("site_overwrites")
        self.site_reuses = pairs("site_reuses")
        self.site_hoisted = pairs("site_hoisted")
        self.site_sized_by = pairs("site_sized_by")
        self.op_rejected: dict[int, str] = {row[0]: row[1] for row in rows["op_rejected"]}
        self.site_placed: dict[int, tuple[int, int]] = {r[0]: r[1:] for r in rows["site_placed"]}
        self.site_rotates: dict[int, tuple[int, str]] = {r[0]: r[1:] for r in rows["site_rotates"]}
        self.placed_sources = {source for source, _ in self.site_placed.values()}
