"""Ops of the `tensor` dialect that read or write single elements, or ask for the shape."""

from bufferize.emit.rewriter import OpModel, Rewriter
from bufferize.facts import OpFacts, model
from bufferize.ir.bindings import ir
from bufferize.ir.builder import Index
from bufferize.ir.nodes import Op, Use, constant_integer
from bufferize.ir.window import Window


@model("tensor.extract")
class Extract(OpModel):
    """Loads one element."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        source = op.uses[0]
        facts.reads(source)
        # A thread may read its own share of a shared output. Elsewhere, windows of one element
        # would cost more time than they save copies.
        if source.value.op is None and source.value.block.region.op.name == "scf.forall":
            at = op.operands(1)
            facts.window(source, Window.dense(at, [1] * len(at)))

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        rewriter.replace(op, rewriter.memory.load(rewriter.buffer(op.uses[0]), op.operands(1)))


@model("tensor.insert")
class Insert(OpModel):
    """Stores one element into the destination's buffer."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        facts.updates(op.uses[0], op.results[0])

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        element, _, *at = op.operands()
        buffer = rewriter.buffer(op.uses[0])
        rewriter.memory.store(element, buffer, at)
        rewriter.replace(op, buffer)


@model("tensor.dim", "tensor.rank")
class ShapeQuery(OpModel):
    """Asks the buffer for its shape, and reads no element."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        facts.add("model_shape_only", op.uses[0])

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        source, build = op.uses[0], rewriter.build
        if rewriter.has_buffer(source.value):
            operands = [rewriter.buffer(source).handle, *op.operands(1)]
            rewriter.replace(
                op, build.value(op.name.replace("tensor", "memref"), operands, "index")
            )
        elif op.name == "tensor.rank":
            rewriter.replace(op, build.index(len(source.value.shape)))
        else:
            rewriter.replace(
                op, self._pick(rewriter.sizes(source.value), op.operands()[1], rewriter)
            )

    @staticmethod
    def _pick(sizes: list[Index], dim: ir.Value, rewriter: Rewriter) -> ir.Value:
        build, known = rewriter.build, constant_integer(dim)
        if known is not None and 0 <= known < len(sizes):
            return build.index(sizes[known])
        size = build.index(0)
        for k, other in enumerate(sizes):
            size = build.value(
                "arith.select", [build.compare("eq", dim, k), build.index(other), size], "index"
            )
        return size


def _scattered(
    op: Op, attribute: str, indices: Use, rank: int, at: list[ir.Value], rewriter: Rewriter
) -> list[ir.Value]:
    """Map the index `at` of a gathered tensor to the index in the whole tensor of `rank`."""
    dims, table = op.integers(attribute), rewriter.buffer(indices)
    batch = len(indices.value.shape) - 1
    rest = at[batch:]
    if len(rest) == rank:  # The gathered dimensions are kept, with size 1.
        rest = [index for dim, index in enumerate(rest) if dim not in dims]
    position = []
    for dim in range(rank):
        if dim not in dims:
            position.append(rest.pop(0))
            continue
        index = rewriter.memory.load(table, [*at[:batch], dims.index(dim)])
        if table.type.element != "index":
            index = rewriter.build.value("arith.index_cast", [index], "index")
        position.append(index)
    return position


@model("tensor.gather")
class Gather(OpModel):
    """Loads the chosen slices into a new buffer, in a loop nest."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        facts.reads(*op.uses)
        facts.new(op.results[0])

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        source, indices = op.uses
        dims, whole = op.integers("gather_dims"), rewriter.sizes(source.value)
        sizes = rewriter.sizes(indices.value)[:-1]
        keeps_dims = len(op.results[0].shape) == len(sizes) + len(whole)
        sizes += [
            1 if dim in dims else n for dim, n in enumerate(whole) if keeps_dims or dim not in dims
        ]
        buffer, memory = rewriter.buffer(source), rewriter.memory
        result = rewriter.allocate(op.results[0], sizes)
        with memory.each_index(sizes) as at:
            position = _scattered(op, "gather_dims", indices, len(whole), at, rewriter)
            memory.store(memory.load(buffer, position), result, at)
        rewriter.replace(op, result)


@model("tensor.scatter")
class Scatter(OpModel):
    """Stores the source's slices into the destination's buffer, in a loop nest."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        facts.reads(op.uses[0], op.uses[2])
        facts.updates(op.uses[1], op.results[0])

    def rewrite(self, op: Op, rewriter: Rewriter) -> None:
        source, destination = map(rewriter.buffer, op.uses[:2])
        rank, memory = len(op.results[0].shape), rewriter.memory
        with memory.each_index(memory.sizes(source)) as at:
            position = _scattered(op, "scatter_dims", op.uses[2], rank, at, rewriter)
            memory.store(memory.load(source, at), destination, position)
        rewriter.replace(op, destination)
