"""`linalg.pack` and `linalg.unpack`, which MLIR 22 has only on tensors, as loop nests."""

from typing import NamedTuple, Self

from bufferize.emit.rewriter import OpModel, Rewriter
from bufferize.facts import OpFacts, model
from bufferize.ir.builder import Index, mixed
from bufferize.ir.nodes import Op


class _Tiling(NamedTuple):
    """The dimensions of the plain tensor: in the order of the outer ones, and with their tiles."""

    outer: list[int]
    tiles: dict[int, Index]

    @classmethod
    def of(cls, op: Op, rank: int) -> Self:
        static, operands = op.integers("static_inner_tiles"), op.operands()
        count = sum(size < 0 for size in static)
        sizes = mixed(static, operands[len(operands) - count :])
        tiles = dict(zip(op.integers("inner_dims_pos"), sizes, strict=True))
        return cls(op.integers("outer_dims_perm") or list(range(rank)), tiles)


class _Relayout(OpModel):
    def describe(self, op: Op, facts: OpFacts) -> None:
        facts.reads(op.uses[0])
        facts.overwrites(op.uses[1], op.results[0])


@model("linalg.pack")
class Pack(_Relayout):
    """Stores each element of the destination, from the source or the padding."""

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        build, memory = rewriter.build, rewriter.memory
        source, packed = map(rewriter.buffer, op.uses)
        bounds, padding = memory.sizes(source), op.segments()[2]
        tiling = _Tiling.of(op, len(bounds))
        with memory.each_index(memory.sizes(packed)) as at:
            position: list[Index] = [at[tiling.outer.index(dim)] for dim in range(len(bounds))]
            for (dim, tile), within in zip(tiling.tiles.items(), at[len(bounds) :], strict=True):
                position[dim] = build.add(build.multiply(position[dim], tile), within)
            if padding:
                memory.store(padding[0], packed, at)
            limits = [(position[dim], bounds[dim]) for dim in tiling.tiles if padding]
            with memory.only_if([build.compare("ult", index, bound) for index, bound in limits]):
                memory.store(memory.load(source, position), packed, at)
        rewriter.replace(op, packed)


@model("linalg.unpack")
class Unpack(_Relayout):
    """Stores each element of the destination, from its tile of the source."""

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        build, memory = rewriter.build, rewriter.memory
        packed, plain = map(rewriter.buffer, op.uses)
        sizes = memory.sizes(plain)
        outer, tiles = _Tiling.of(op, len(sizes))
        with memory.each_index(sizes) as at:
            position = [
                build.arithmetic("arith.divui", at[dim], tiles[dim]) if dim in tiles else at[dim]
                for dim in outer
            ]
            position += [build.arithmetic("arith.remui", at[dim], n) for dim, n in tiles.items()]
            memory.store(memory.load(packed, position), plain, at)
        rewriter.replace(op, plain)
