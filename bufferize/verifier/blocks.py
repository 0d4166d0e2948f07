"""Walk a block of the output, and keep pace with the source's by the locations of the ops."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property

from bufferize.ir import ops
from bufferize.ir.nodes import Block, Op, Use
from bufferize.models import DESCRIBED
from bufferize.verifier import buffers, memory, shapes, tensors, twins
from bufferize.verifier.expansions import Expansion
from bufferize.verifier.layouts import require_layout
from bufferize.verifier.scalars import is_pure, is_shaped
from bufferize.verifier.terms import Term
from bufferize.verifier.trace import Buffer
from bufferize.verifier.walk import Walk

Control = Callable[[Op | None, Op], bool]
"""Takes an op of the output, and its twin, if it has to do with control flow. Says if it did."""

SYMBOLS = frozenset({"func.func", "memref.global", "ml_program.global"})
"""These are paired by name."""

_NO_TWIN = frozenset(
    {"bufferization.to_buffer", "bufferization.to_tensor", "memref.dealloc", "memref.dim"}
    | {"memref.rank", "tensor.dim", "tensor.rank", "vector.yield"}
)
_NEVER_EXPANDED = frozenset(
    {"linalg.softmax", "tensor.extract", "vector.transfer_read", "vector.transfer_write"}
)
_STORES = ("bufferization.materialize_in_destination", "ml_program.global_store")
_FLATTENED = ("scf.forall.in_parallel", "vector.mask")


def _flat(block: Block | None) -> Iterator[Op]:
    for op in block.ops if block else ():
        if op.name in _FLATTENED:
            yield from op.regions[0].blocks[0].ops if op.regions else ()
        elif op.name not in SYMBOLS:
            yield op


class BlockWalk:
    """Each op of the source is opened, has the output's ops with its location, and is closed."""

    def __init__(
        self,
        walk: Walk,
        source: Block | None,
        output: Block,
        control: Control,
        outer: BlockWalk | None,
    ) -> None:
        self._walk, self._control, self._outer = walk, control, outer
        self._ops, self._emitted = list(_flat(source)), list(_flat(output))
        self._location = walk.programs.location
        self._at: defaultdict[str, list[int]] = defaultdict(list)
        for index, op in enumerate(self._ops):
            self._at[self._location(op)].append(index)
            if op.parent.name == "vector.mask":
                own = self._at[walk.programs.own_location(op)]
                own += [index] * (index not in own)
        self._index = -1
        self._is_open = self._is_paired = False
        self._expansion: Expansion | None = None

    def run(self) -> None:
        for op in self._emitted:
            self._walk.trace.output = op
            self._step(op)
        self._advance(len(self._ops))

    # The output

    def _step(self, op: Op) -> None:
        walk = self._walk
        if is_pure(op):
            self._evaluate(op)
            return
        index = self._find(op)
        source = None if index is None else self._ops[index]
        if op.name == "vector.yield":
            walk.output.update(zip(op.parent.results, map(self._meaning, op.uses), strict=True))
        elif op.name == "memref.dealloc" or self._is_guarded_free(op, source):
            self._free(op, source)
        elif index is not None and self._is_twin(index, op):
            self._advance(index)
            self._pair(self._ops[index], op)
        elif op.name in buffers.VIEWS:
            if index is not None and self._ops[index].name == "tensor.reshape":
                self._advance(index)  # Only that op says that the sizes hold all the elements.
            require_layout(walk, op)
            buffers.VIEWS[op.name](walk, op)
            self._note(op)
        else:
            if index is not None:
                self._advance(turn := self._turn(index, op))
                source = source if turn == index else None
            self._stand_in(source, op)

    def _turn(self, index: int, op: Op) -> int:
        """Return how far the source has come. A copy or a fill may run before its op's turn."""
        if not (buffers.is_copy(op) or op.name == "linalg.fill"):
            return index
        pending = (k for k in range(max(self._index, 0), index) if self._last_seen[k] > op.id)
        return next(pending, index)

    @cached_property
    def _last_seen(self) -> list[int]:
        """For each op of the source that keeps its turn, the id of the last op made of it, or 0."""
        ids = {self._location(op): op.id for op in self._emitted if _does_work(op)}
        keys = ((op, self._location(op)) for op in self._ops)
        return [ids.get(at, 0) if len(self._at[at]) == 1 and _is_due(op) else 0 for op, at in keys]

    def _meaning(self, use: Use) -> Term | Buffer:
        return self._walk.output[use.value]

    def _evaluate(self, op: Op) -> None:
        walk = self._walk
        operands = [walk.iteration] if op.name == "linalg.index" else walk.terms(op)
        walk.output.update(zip(op.results, walk.scalars.evaluate(op, operands), strict=True))
        self._note(op)
        if walk.scalars.may_trap:
            located = [self._ops[k] for k in self._at[self._location(op)]]
            located = self._ops if op.parent.dialect == "linalg" else located
            if not any(each.name == op.name for each in located):
                raise walk.mismatch("the output divides where the source may not")

    def _note(self, op: Op) -> None:
        if self._expansion and self._location(op) == self._location(self._ops[self._index]):
            self._expansion.note(op)

    def _find(self, op: Op) -> int | None:
        """Return the op of the source that `op` comes from, unless that has been closed."""
        if op is self._emitted[-1] and op.name == "linalg.yield" and self._ops:
            return len(self._ops) - 1  # A body that is not printed loses its locations.
        first = self._index + (not self._is_open)
        ahead = [k for k in self._at[self._location(op)] if k >= first]
        if len(ahead) > 1:
            ahead = [k for k in ahead if not is_pure(self._ops[k])]
            if not buffers.is_copy(op) and op.name not in ("linalg.fill", "memref.store"):
                ahead = [k for k in ahead if self._is_twin(k, op)] or ahead
        return ahead[0] if ahead else None

    def _is_twin(self, index: int, op: Op) -> bool:
        source = self._ops[index]
        if (index == self._index and self._is_paired) or source.name in _NO_TWIN:
            return False
        if tensors.only_moves(source):
            return source.name == op.name and twins.has_tensors(op)
        if not twins.are_twins(source, op):
            return False
        is_refill = op.name == "scf.for" and not op.results and twins.has_tensors(source)
        return not is_refill

    def _is_guarded_free(self, op: Op, source: Op | None) -> bool:
        inner = buffers.guarded_free(op)
        if not inner or self._location(inner[-1]) != self._location(op):
            return False
        if source is None or source.name != op.name or self._is_paired:
            return True
        alike = Counter((each.name, self._location(each)) for each in self._emitted)
        return alike[op.name, self._location(op)] > 1

    def _free(self, op: Op, source: Op | None) -> None:
        walk, guard = self._walk, None
        self._finish_expansion()
        if op.name == "scf.if":
            guard, (*views, op) = walk.term(op.uses[0].value), buffers.guarded_free(op) or [op]
            for view in views:
                buffers.VIEWS[view.name](walk, view)
        is_asked = source is not None and "dealloc" in source.name
        if is_asked:
            self._advance(self._find(op) or 0)
        buffers.free(walk, op, guard, is_asked)
        if source is not None and source.name == "memref.dealloc":
            walk.trace.add("free_named", walk.trace.now)

    def _pair(self, source: Op, op: Op) -> None:
        self._is_paired, self._walk.trace.source = True, source
        ours, theirs = (
            x.parent.uses if x.parent.name == "vector.mask" else [] for x in (source, op)
        )
        if len(ours) != len(theirs):
            raise self._walk.mismatch("the op has another mask in the output")
        for a, b in zip(ours, theirs, strict=True):
            twins.pair_operand(self._walk, a.value, b.value)
        if tensors.only_moves(source) and source.name not in tensors.OPENS:
            twins.declare(self._walk, source)
        if not self._control(source, op):
            twins.pair(self._walk, source, op)

    def _stand_in(self, source: Op | None, op: Op) -> None:
        """Take an op that does not have the form of any of the source's."""
        walk = self._walk
        expands = source is not None and self._expands(source)
        if buffers.is_copy(op):
            self._finish_expansion()
            buffers.copy(walk, op)
        elif not (expands and op.name == "memref.store") and (fill := buffers.filled(walk, op)):
            self._finish_expansion()
            walk.trace.add("fills", buffers.write(walk, *fill[:2]), (fill[2],))
        elif op.name == "memref.reshape" and op.uses[1].value in walk.size_tables:
            shape = walk.size_tables[op.uses[1].value]
            walk.output[op.results[0]] = walk.buffer(op.uses[0].value)._replace(shape=shape)
        elif source and source.name == "tensor.reshape" and op.name.startswith("memref."):
            self._read_shape(source, op)
        elif source and source.name in ("tensor.generate", "tensor.pad") and buffers.is_map(op):
            target = walk.buffer(op.uses[0].value)
            twins.defines(walk, source.results[0], target, buffers.write(walk, target))
            self._control(source, op)
        elif op.name == "arith.select" and is_shaped(op.results[0].type):
            buffers.select(walk, op, may_merge=True)
        elif buffers.lists_sizes(op):
            dim, store, *_ = op.regions[0].blocks[0].ops
            buffers.write(walk, walk.buffer(store.uses[1].value))
            walk.size_tables[store.uses[1].value] = walk.buffer(dim.uses[0].value).shape
            walk.output[op.results[0]] = walk.fresh()
        elif op.name == "memref.reshape":
            buffers.reshaped(walk, op, walk.fresh())
        elif source and expands:
            self._expansion = self._expansion or Expansion(walk, source)
            self._expansion.add(op)
        else:
            self._out_of_turn(op)

    def _out_of_turn(self, op: Op) -> None:
        """Take an op that runs later than in the source, or control flow that the output adds."""
        walk = self._walk
        self._finish_expansion()
        if delayed := self._delayed(op):
            walk.trace.source = delayed
            if not self._control(delayed, op):
                twins.pair(walk, delayed, op)
        elif not self._control(None, op):
            raise walk.mismatch(f"no op of the source accounts for this '{op.name}'")

    def _expands(self, source: Op) -> bool:
        if self._is_paired or not twins.has_tensors(source) or tensors.only_moves(source):
            return False
        if source.name == "arith.select":
            return twins.is_tensor(source.uses[0].value)
        if source.name in DESCRIBED:
            return DESCRIBED[source.name].twin is None
        has_twin = source.name in _NEVER_EXPANDED or source.dialect in ("cf", "func", "scf")
        return not (source.regions or has_twin)

    def _read_shape(self, source: Op, op: Op) -> None:
        walk, is_load = self._walk, op.name == "memref.load"
        table, elements = walk.buffer(op.uses[not is_load].value), tensors.table_of(walk, source)
        walk.trace.read(walk.tensor(source.uses[1].value).version, table.place)
        if is_load:
            walk.output[op.results[0]] = walk.scalars.element(elements, *walk.terms(op, 1))
        else:
            buffers.reshaped(walk, op, elements)

    def _delayed(self, op: Op) -> Op | None:
        """Return the twin of an op that runs later than in the source, if it may."""
        block: BlockWalk | None = self
        while block:
            for index in block._at[self._location(op)]:
                source = block._ops[index]
                is_passed = index < block._index + block._is_paired and source.name == op.name
                if is_passed and source.dialect == "linalg" and source.results and _may_go(source):
                    return source
            block = block._outer
        return None

    # The source

    def _advance(self, index: int) -> None:
        while self._index < index:
            if self._is_open:
                self._close(self._ops[self._index])
            self._index += 1
            self._is_open, self._is_paired = self._index < len(self._ops), False
            if self._is_open:
                self._open(self._ops[self._index])

    def _open(self, op: Op) -> None:
        walk = self._walk
        walk.trace.source = op
        if is_pure(op):
            operands = [walk.iteration] if op.name == "linalg.index" else walk.terms(op)
            walk.source.update(zip(op.results, walk.scalars.evaluate(op, operands), strict=True))
        elif op.name in ("memref.dim", "memref.rank"):
            shape = memory.shape_of(walk.name(op.uses[0].value))
            walk.source[op.results[0]] = shapes.queried(walk, op, shape)
        elif op.name == "vector.yield":
            walk.source.update({r: walk.source[op.uses[r.index].value] for r in op.parent.results})
        elif not tensors.only_moves(op):
            if op.name not in ops.CHOICES | ops.LOOPS | {"scf.forall"}:
                twins.declare(walk, op)
        elif op.name in tensors.OPENS and not walk.programs.keeps_tensor(op, walk.function):
            tensors.OPENS[op.name](walk, op)

    def _close(self, op: Op) -> None:
        walk = self._walk
        walk.trace.source = op
        self._finish_expansion()
        if self._is_paired or is_pure(op):
            return
        if op.name == "tensor.parallel_insert_slice":
            self._contribute(op)
        elif tensors.only_moves(op):
            if op.name in tensors.CLOSES:
                tensors.CLOSES[op.name](walk, op)
        elif op.name == "memref.alloc":
            tensors.allocated_elsewhere(walk, op)
        elif op.name == "linalg.transpose" and op.results:
            tensors.transposed(walk, op)
        elif (
            op.dialect == "linalg"
            and op.results
            and (effects := walk.programs.effects(op))
            and effects.relays
        ):
            tensors.relayed(walk, op)
        elif op.name not in _NO_TWIN and not _may_go(op):
            raise walk.mismatch("the output lacks this op", wrong=True)
        elif op.name not in _NO_TWIN:
            twins.skip(walk, op)

    def _finish_expansion(self) -> None:
        if self._expansion:
            self._expansion.finish()
            self._expansion, self._is_paired = None, True

    def _contribute(self, op: Op) -> None:
        walk, shared = self._walk, op.uses[1].value
        old = walk.contributed.get(shared) or walk.tensor(shared)
        walk.contributed[shared], window = tensors.inserted(walk, op, old)
        region = walk.trace.scope.construct
        region.shares.append((shared.index, window))
        if any(use.op.name not in (op.name, "tensor.dim") for use in shared.uses):
            region.worked_in.add(shared.index)


def _does_work(op: Op) -> bool:
    return not (is_pure(op) or op.name in buffers.VIEWS or op.name == "memref.dealloc")


def _is_due(op: Op) -> bool:
    """Say whether what the output makes of `op` must come before what it makes of later ops."""
    if tensors.only_moves(op):
        is_generated = op.name in ("tensor.generate", "tensor.pad") and _computes(op)
        return is_generated or op.name in _STORES
    if op.name in ("linalg.broadcast", "linalg.generic", "linalg.transpose") and op.results:
        return _computes(op)
    return True


def _computes(op: Op) -> bool:
    return len(op.regions[0].blocks[0].ops) > 1


def _may_go(op: Op) -> bool:
    """Say whether `op` does nothing but give its results. Whatever needs those will miss them."""
    if any(memory.is_named(value) for value in (*op.results, *(use.value for use in op.uses))):
        return False
    if op.dialect == "func" or op.name in ops.BRANCHES or op.name in ops.GLOBAL_STORES:
        return False
    if op.regions and op.dialect in ("scf", "affine"):
        return False
    inner = (each for region in op.regions for block in region.blocks for each in block.ops)
    is_known = op.dialect in ops.DIALECTS and op.name != "vector.print" and op.name != "cf.assert"
    return is_known and all(is_pure(each) or _may_go(each) for each in inner)
