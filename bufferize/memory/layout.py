"""Give each buffer of a frame its offset, as a number or as a formula."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bufferize.ir.nodes import Op
from bufferize.memory.formulas import Formula, largest, quotient, sample
from bufferize.memory.hosts import share_out
from bufferize.memory.packing import lower_bound
from bufferize.memory.placement import Item


@dataclass(eq=False)
class Piece:
    """What `op` needs from `first` to `last`: a buffer, or the `inner` block of a callee or thread.

    `bytes` is a multiple of `unit`. Pieces with one `slot` are never in use together. `certain` is
    a part of the range that no plan could avoid, and `certain_slot` is one for the whole slot.
    """

    op: Op
    bytes: Formula
    unit: int
    alignment: int
    first: int
    last: int
    slot: Hashable = None
    inner: Block | None = None
    certain: tuple[int, int] | None = None
    certain_slot: tuple[int, int] | None = None


@dataclass(eq=False)
class Block:
    """Bytes that each call or thread of `owner` has. `kind` is as in `Arena`.

    A block of the kind "result" is the memory of its first piece. One that a caller lends for a
    result has the number of that `result`.
    """

    owner: Op
    space: str | None
    kind: str
    alignment: int
    bytes: Formula = 0
    bound: int | None = 0
    pieces: list[tuple[Piece, Formula]] = field(default_factory=list)
    result: int | None = None


class _Slot(NamedTuple):
    pieces: list[Piece]
    sizes: list[Formula]
    item: Item


def padded(piece: Piece, alignment: int) -> Formula:
    if piece.unit % alignment == 0:
        return piece.bytes
    return quotient(piece.bytes + (alignment - 1), alignment) * alignment


def lay_out(like: Block, pieces: Sequence[Piece], results: Sequence[Piece] = ()) -> list[Block]:
    """Place `pieces` in a block `like` this one, or in `results` while those are not in use."""
    alignment = max(like.alignment, *(piece.alignment for piece in (*pieces, *results)))
    sharing: defaultdict[Hashable, list[Piece]] = defaultdict(list)
    for piece in pieces:
        sharing[piece.slot or piece].append(piece)
    slots = [_slot(each, alignment) for each in sharing.values()]
    hosts = [_slot([piece], alignment) for piece in results]
    blocks = []
    for host, offsets in share_out(
        [slot.item for slot in slots], [slot.item for slot in hosts], like.kind == "heap"
    ):
        placed = [(slots[k], offset) for k, offset in offsets.items()]
        placed.sort(key=lambda each: each[0].pieces[0].op.id)
        kind = like.kind if host is None else "result"
        block = Block(like.owner, like.space, kind, alignment, result=like.result)
        _settle(block, placed if host is None else [(hosts[host], 0), *placed])
        blocks.append(block)
    _bound(blocks, alignment)
    for block in blocks:
        (piece, _), *others = block.pieces
        # Padding only serves to align the next buffer.
        if block.kind == "heap" and not others and block.bound is not None:
            block.bytes, block.bound = piece.bytes, min(block.bound, sample(piece.bytes))
    return blocks


def _slot(pieces: list[Piece], alignment: int) -> _Slot:
    sizes = list(dict.fromkeys(padded(piece, alignment) for piece in pieces))
    typical = max(n if isinstance(n, int) else max(sample(n), alignment) for n in sizes)
    first, last = min(piece.first for piece in pieces), max(piece.last for piece in pieces)
    return _Slot(pieces, sizes, Item(typical, first, last))


def _settle(block: Block, placed: list[tuple[_Slot, int]]) -> None:
    offsets: Sequence[Formula] = [offset for _, offset in placed]
    if all(isinstance(size, int) for slot, _ in placed for size in slot.sizes):
        block.bytes = max(offset + slot.item.size for slot, offset in placed)
    else:
        offsets, block.bytes = _stacked(placed)
    for (slot, _), offset in zip(placed, offsets, strict=True):
        block.pieces += [(piece, offset) for piece in slot.pieces]


def _stacked(placed: list[tuple[_Slot, int]]) -> tuple[list[Formula], Formula]:
    """Keep only the order of a packing: each slot starts where the last of those below it ends.

    So the offsets are right for all sizes, and as tight as the packing for the typical ones.
    """
    offsets: list[Formula] = [0] * len(placed)
    times: list[int] = [0]
    tops: list[list[Formula]] = [[]]  # The ends of the highest slot, from each of `times` on.
    bits: dict[Formula, int] = {}
    below: defaultdict[Formula, int] = defaultdict(int)  # The bits of the ends that it exceeds.

    def highest(levels: list[list[Formula]]) -> tuple[Formula, int]:
        ends = dict.fromkeys(end for level in levels for end in level)
        covered = reached = 0
        for end in ends:
            covered |= below[end]
            reached |= bits[end]
        return largest(end for end in ends if not bits[end] & covered), covered | reached

    for k in sorted(range(len(placed)), key=lambda k: placed[k][1]):
        _, sizes, (size, first, last) = placed[k][0]
        if not size:
            continue
        low, high = bisect_right(times, first) - 1, bisect_right(times, last)
        offsets[k], under = highest(tops[low:high])
        ends = [offsets[k] + each for each in sizes]
        for end in ends:
            if end not in bits:
                bits[end], below[end] = 1 << len(bits), under
        low, after = bisect_left(times, first), bisect_right(times, last + 1)
        times[low:after], tops[low:after] = [first, last + 1], [ends, tops[after - 1]]
    return offsets, highest(tops)[0]


def _bound(blocks: list[Block], alignment: int) -> None:
    """Share the least that all blocks together need: each host answers for its own result."""
    if not all(isinstance(block.bytes, int) for block in blocks):
        for block in blocks:
            block.bound = None
        return
    needs: dict[Hashable, Item] = {}
    for piece in (piece for block in blocks for piece, _ in block.pieces):
        for key, span in ((piece, piece.certain), (piece.slot, piece.certain_slot)):
            if span and span[0] <= span[1]:
                item = Item(sample(padded(piece, alignment)), *span)
                needs[key] = max(item, needs.get(key, item))
    total = lower_bound(list(needs.values()))
    for block in reversed(blocks):
        block.bound = total if block is blocks[0] else min(total, sample(block.bytes))
        total -= block.bound
