"""Emit the frees, flags and pointer comparisons that the rules derive."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Sequence
from functools import partial

from bufferize.ir import ops
from bufferize.ir.bindings import ir
from bufferize.ir.builder import Builder, segment_sizes
from bufferize.ir.diagnostics import Diagnostic
from bufferize.ir.module import Module
from bufferize.ir.nodes import Op, Value
from bufferize.ir.types import MemRef
from bufferize.memory.facts import Facts, Rows
from bufferize.memory.flags import Flag, Logic
from bufferize.memory.leaks import LEAK_RELATIONS, leak_warnings
from bufferize.memory.widening import Widener

Deallocate = Callable[[Builder, ir.Value], None]

_DECISIONS = (
    "call_compares",
    "call_compares_global",
    "call_undecidable",
    "edge_compares",
    "edge_hands",
    "edge_releases",
    "root_flagged",
    "root_freed",
    "root_partial",
)


def free_buffers(
    module: Module,
    engine: str = "clingo",
    deallocate: Deallocate | None = None,
    allocations: Sequence[ir.Value] = (),
    skipped: Container[ir.Operation] = (),
) -> list[Diagnostic]:
    """Free, in place, every heap buffer that is not returned, right after its last use.

    `deallocate` emits a free in place of `memref.dealloc`. `allocations` are further values to
    treat as new heap buffers, unless they are on the stack. Return a warning for each buffer that
    has to stay unfreed. The functions in `skipped` stay as they are.
    """
    facts = Facts(module, allocations, skipped)
    derived = facts.derive((*_DECISIONS, *LEAK_RELATIONS), engine)
    warnings = leak_warnings(facts.outline, derived)
    if any(derived[name] for name in _DECISIONS):
        _Emitter(facts, derived, deallocate or memref_dealloc).run()
    return warnings


def memref_dealloc(builder: Builder, buffer: ir.Value) -> None:
    builder.create("memref.dealloc", [buffer])


def _grouped(rows: Iterable[tuple[int, ...]]) -> dict[int, list[int]]:
    groups = defaultdict(list)
    for key, member in rows:
        groups[key].append(member)
    return groups


class _Emitter:
    """Visits the places that get code in program order, so that each flag exists before its use."""

    def __init__(self, facts: Facts, derived: dict[str, Rows], deallocate: Deallocate) -> None:
        self._facts = facts
        self._deallocate = deallocate
        self._builder = Builder(facts.outline.module.context)
        self._logic = Logic(self._builder)
        self._widener = Widener(self._builder)
        self._values = {value.id: value for value in facts.outline.values}
        self._ops = {op.id: op for op in facts.outline.ops}
        self._undecidable = derived["call_undecidable"]
        self._flagged = {root for (root,) in derived["root_flagged"]}
        self._partial = {root for (root,) in derived["root_partial"]}
        self._freed = _grouped((point, root) for root, point in derived["root_freed"])
        self._released = _grouped(derived["edge_releases"])
        self._candidates = _grouped(derived["call_compares"])
        self._globals = _grouped(derived["call_compares_global"])
        self._heir = {(edge, root): use for edge, root, use in derived["edge_hands"]}
        self._claims: dict[tuple[int, int], list[int]] = defaultdict(list)
        for edge, root, use in derived["edge_compares"]:
            self._claims[edge, root].append(use)
        self._edges = _grouped((edge.op.id, id) for id, edge in enumerate(facts.edges))
        self._flags: dict[int, Flag] = {}

    def run(self) -> None:
        for (result,) in self._undecidable:
            raise self._cannot_tell(self._values[result])
        steps: list[tuple[int, Callable[[], None]]] = []
        for block in self._facts.blocks.values():
            for argument in self._with_flags(block.arguments):
                flag = block.handle.add_argument(self._builder.type("i1"), argument.handle.location)
                self._flags[argument.id] = flag
        for point in self._freed.keys() - self._ops.keys():
            steps.append((point, partial(self._enter_block, point)))
        for op in self._ops.values():
            if op.name in ops.CHOICES or op.name in ops.LOOPS:
                steps.append((op.id, partial(self._enter_op, op)))
            elif op.id in self._edges and op.name != "arith.select":
                steps.append((op.id, partial(self._leave_block, op)))
            if op.id in self._freed or op.name in ("arith.select", "func.call"):
                steps.append((op.end, partial(self._leave_op, op)))
        # A missing arm has the id of its op's end. The two steps are independent.
        for _, step in sorted(steps, key=lambda step: step[0]):
            step()
        self._widener.finish()
        for op in self._ops.values():
            if op.name == "cf.switch":
                self._widener.reroute_default(op)

    def _cannot_tell(self, result: Value) -> Exception:
        assert result.op is not None
        return self._facts.outline.error(
            result.op,
            f"cannot tell whether result #{result.index} of this call must be freed",
            "the callee returns a new buffer on some paths, and on others one that no pointer"
            " identifies: it is from an unknown op, from memory or a memref.view, or it escapes"
            " or is freed by hand",
            "return a copy of that buffer",
        )

    def _with_flags(self, values: Iterable[Value]) -> list[Value]:
        return [value for value in values if value.id in self._flagged]

    def _owns(self, root: int) -> Flag:
        return self._flags[root] if root in self._flagged else True

    def _enter_block(self, point: int) -> None:
        builder = self._builder
        if choice := self._facts.missing_arms.get(point):
            builder.location = choice.handle.location
            builder.block(choice.handle.regions[1], [])
            builder.before(builder.create(ops.OPTIONAL_ELSE[choice.name]))
        else:
            builder.before(self._facts.blocks[point].handle.operations[0])
        for root in self._freed[point]:
            self._free(root, self._owns(root))

    def _enter_op(self, op: Op) -> None:
        self._builder.before(op.handle)
        operands = [flag for id in self._edges.get(op.id, ()) for flag in self._cross(id)]
        results = self._with_flags(op.results)
        if operands or results:
            flags = self._widener.widen(op, operands, ["i1"] * len(results))
            self._flags.update(zip((result.id for result in results), flags, strict=True))

    def _leave_block(self, terminator: Op) -> None:
        for successor, id in enumerate(self._edges[terminator.id]):
            edge, last = self._facts.edges[id], terminator
            flagged = any(self._with_flags(slots.values) for slots in edge.receivers)
            if not flagged and all((id, root) in self._heir for root in self._released[id]):
                continue
            if edge.target and terminator.name != "cf.br":
                last = self._widener.split(edge, successor)
            self._builder.before(last.handle)
            if flags := self._cross(id):
                self._widener.widen(last, flags)

    def _leave_op(self, op: Op) -> None:
        self._builder.after(op.handle)
        if op.name == "func.call":
            for result in self._with_flags(op.results):
                self._flags[result.id] = self._is_new(result)
        elif op.name == "arith.select" and op.id in self._edges:
            self._select(op)
        for root in self._freed.get(op.id, ()):
            self._free(root, self._owns(root))

    def _cross(self, id: int) -> list[ir.Value]:
        """Emit what happens on an edge, and return the flags that go with its operands."""
        edge, logic = self._facts.edges[id], self._logic
        operands = {use.id: use.value for use in edge.uses()}
        slots = edge.receivers[0].pairs(edge.op) if edge.receivers else ()
        taken: dict[int, Flag] = {use.id: False for use, slot in slots if slot.id in self._flagged}
        pointers: dict[int, ir.Value] = {}

        def pointer(value: Value) -> ir.Value:
            if value.id not in pointers:
                pointers[value.id] = logic.pointer(value.handle)
            return pointers[value.id]

        for root in self._released[id]:
            owns = self._owns(root)
            if (heir := self._heir.get((id, root))) is not None:
                if heir in taken:
                    taken[heir] = logic.either(taken[heir], owns)
                continue
            for use in self._claims.get((id, root), ()):
                pair = pointer(self._values[root]), pointer(operands[use])
                if use in taken:
                    taken[use] = logic.either(taken[use], logic.both(owns, logic.equal(*pair)))
                owns = logic.both(owns, logic.differ(*pair))
            self._free(root, owns)
        return [logic.value(flag) for flag in taken.values()]

    def _select(self, op: Op) -> None:
        """Free the operand that was not chosen, where the result takes over the other."""
        logic, condition = self._logic, op.handle.operands[0]
        first, second = (
            next((root for root in self._released[id] if (id, root) in self._heir), None)
            for id in self._edges[op.id]
        )
        if op.results[0].id in self._flagged:
            owned = (False if root is None else self._owns(root) for root in (first, second))
            self._flags[op.results[0].id] = logic.choose(condition, *owned)
        if first == second:
            return
        if first and second and not {first, second} & (self._flagged | self._partial):
            a, b = self._values[first], self._values[second]
            if a.type == b.type:
                operands = [condition, b.handle, a.handle]
                rejected = self._builder.value("arith.select", operands, a.handle.type)
                self._deallocate(self._builder, rejected)
                return
        if first:
            self._free(first, logic.both(self._owns(first), logic.negate(condition)))
        if second:
            self._free(second, logic.both(self._owns(second), condition))

    def _is_new(self, result: Value) -> Flag:
        logic = self._logic
        others = [self._values[id].handle for id in self._candidates[result.id]]
        for getter in (self._ops[id] for id in self._globals[result.id]):
            type = getter.results[0].handle.type
            others.append(self._builder.value(getter.name, (), type, getter.attributes()))
        pointer = logic.pointer(result.handle)
        new: Flag = True
        for other in others:
            new = logic.both(new, logic.differ(pointer, logic.pointer(other)))
        return new

    def _free(self, root: int, condition: Flag) -> None:
        value = self._values[root]
        with self._logic.when(condition):
            buffer = _base(self._builder, value) if root in self._partial else value.handle
            self._deallocate(self._builder, buffer)


def _base(builder: Builder, view: Value) -> ir.Value:
    """Return the allocation that `view` points into, as a memref of rank 0."""
    type = view.memref
    base = MemRef((), type.element, None, type.space)
    if type.shape is not None and type.strided is not None:
        results: list[MemRef | str] = [base, *["index"] * (1 + 2 * len(type.shape))]
        return builder.create("memref.extract_strided_metadata", [view.handle], results).results[0]
    attributes = {
        "operandSegmentSizes": segment_sizes(1, 0, 0, 0),
        "static_offsets": "array<i64: 0>",
        "static_sizes": "array<i64>",
        "static_strides": "array<i64>",
    }
    return builder.value("memref.reinterpret_cast", [view.handle], base, attributes)
