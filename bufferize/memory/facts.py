"""State the facts of `rules/dealloc/schema.dl` about a module, and run the rules on them."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple, cast

from bufferize.datalog import Row, evaluate, load_program
from bufferize.facts import DESCRIBED
from bufferize.ir import ops
from bufferize.ir.bindings import ir
from bufferize.ir.module import Module
from bufferize.ir.nodes import Block, Op, Region, Use, Value, constant_integer
from bufferize.ir.outline import Outline
from bufferize.ir.strings import symbol_name
from bufferize.ir.types import MemRef, Tensor, read_memref, read_tensor
from bufferize.memory.edges import Edge, dominators, edges_of
from bufferize.support.rules_path import RULES

Rows = list[tuple[int, ...]]

_ALWAYS_OUTLINED = ops.BRANCHES | {"func.call", "func.func"}
_ON_SCALARS = ("arith.", "math.", "linalg.yield", "linalg.index")


class _Scope(NamedTuple):
    """What encloses a block: its symbol table, and the id of the nearest op of unknown meaning."""

    symbols: Op
    unknown: int


class Facts:
    """The input relations, and the nodes that their ids stand for.

    An edge's id is its place in `edges`. A global's is that of the first op that gets it. An `else`
    region that is left out has the id of its op's end. `skipped` functions count as declarations.
    """

    def __init__(
        self,
        module: Module,
        allocations: Sequence[ir.Value] = (),
        skipped: Container[ir.Operation] = (),
    ) -> None:
        self.outline = Outline(module, _read_type, _ALWAYS_OUTLINED, _only_computes)
        self.edges: list[Edge] = []
        self.blocks: dict[int, Block] = {}
        self.missing_arms: dict[int, Op] = {}
        self._rows: defaultdict[str, list[Row]] = defaultdict(list)
        self._skipped = skipped
        self._allocations = set(allocations)
        self._described = {model.emits for model in DESCRIBED.values()} | ops.FRONT_ENDS
        self._scopes: dict[Block, _Scope] = {}
        self._dominator: dict[Block, Block] = {}
        self._globals: dict[tuple[Op, str], int] = {}
        self._unknown_branches: list[ir.Operation] = []
        self._functions = {
            (op.parent, symbol_name(op.attribute("sym_name"))): op
            for op in self.outline.ops[1:]
            if op.name == "func.func"
        }
        root = self.outline.root
        self._regions(root, _Scope(root, 0))
        for op in self.outline.ops[1:]:
            self._op(op)

    def derive(
        self, wanted: Iterable[str], engine: str, more: Mapping[str, Sequence[Row]] | None = None
    ) -> dict[str, Rows]:
        """Return the rows of the wanted relations. `more` has the inputs that only plans need."""
        has_heap = "value_allocated" in self._rows or "external_result" in self._rows
        if not has_heap and not (more and "call" in self._rows):
            return {name: [] for name in wanted}
        for branch in self._unknown_branches if has_heap else ():
            message = f"cannot follow buffers through the branch '{branch.name}'"
            notes = "the known branches are " + ", ".join(sorted(ops.BRANCHES))
            raise self.outline.error(Op(0, branch, branch.name), message, notes)
        program = load_program(RULES / "dealloc" / "main.dl")
        rows = {**self._rows, **(more or {})}
        return cast(dict[str, Rows], evaluate(program, rows, wanted, engine))

    def ask(
        self, file: str, rows: Mapping[str, Sequence[Row]], wanted: Iterable[str], engine: str
    ) -> dict[str, Rows]:
        """Derive relations with another file of `rules/dealloc/`, whose own inputs are `rows`."""
        program = load_program(RULES / "dealloc" / file)
        return cast(dict[str, Rows], evaluate(program, {**self._rows, **rows}, wanted, engine))

    def _add(self, relation: str, *row: int | str) -> None:
        self._rows[relation].append(row)

    def _op(self, op: Op) -> None:
        edges = edges_of(op, self._dominator)
        scope = None if op.handle in self._skipped else self._scopes.get(op.block)
        if scope is None:  # It is unreachable, but its branches must still fit their targets.
            self.edges += edges
            return
        self._add("op", op.id, op.block.id, op.end)
        for result in op.results:
            self._add("value", result.id, op.block.id, op.id)
        for use in op.uses:
            self._add("use", use.id, op.id, use.value.id)
            if use.value.id < scope.unknown:
                self._add("use_kept", use.id, "region", scope.unknown)
        for edge in edges:
            self._edge(edge)
        self._regions(op, scope)
        if op.name in ops.CHOICES or op.name in ops.LOOPS:
            self._control(op)
        elif self._allocations and any(map(self._is_custom_allocation, op.results)):
            self._custom_allocation(op)
        elif op.name == "func.func":
            self._function(op)
        elif op.name == "func.call":
            self._call(op, self._functions[scope.symbols, symbol_name(op.attribute("callee"))])
        elif op.name == "memref.get_global":
            key = scope.symbols, symbol_name(op.attribute("name"))
            self._add("value_global", op.results[0].id, self._globals.setdefault(key, op.id))
        elif op.name in ops.CASTS or op.name in ops.VIEWS:
            self._view(op)
        elif op.name in ops.ALLOCATIONS:
            self._allocation(op)
        elif op.name == "arith.select" and edges:
            self._add("op_selects", op.id)
        elif not edges:
            self._other(op)

    def _regions(self, op: Op, outer: _Scope) -> None:
        if not op.regions:
            return
        inner = _Scope(
            op.parent if op.name == "func.func" else outer.symbols,
            outer.unknown if op.dialect in ops.DIALECTS or op.name in ops.FRONT_ENDS else op.id,
        )
        if op.name in ("builtin.module", "gpu.module"):
            inner = _Scope(op, 0)
        for region in op.regions:
            self._add("region", region.id, op.id)
            self._dominator.update(dominators(region))
            for block in region.blocks:
                if block in self._dominator:
                    self._scopes[block] = inner
                    self._block(block, region)

    def _block(self, block: Block, region: Region) -> None:
        self.blocks[block.id] = block
        self._add("block", block.id, region.id, block.end)
        for argument in block.arguments:
            self._add("value", argument.id, block.id, block.id)
        operations = block.handle.operations
        if region.op.name in ops.WITHOUT_TERMINATOR or not len(operations):
            return
        last = operations[len(operations) - 1].operation
        if block.successors and last.name not in ops.BRANCHES:
            self._unknown_branches.append(last)
        if block.ops and block.ops[-1].handle == last:
            self._add("block_terminator", block.id, block.ops[-1].id)

    def _edge(self, edge: Edge) -> None:
        id, op = len(self.edges), edge.op
        self.edges.append(edge)
        self._add("edge", id, op.id, edge.horizon)
        for use in edge.uses():
            self._add("use_edge", use.id, id)
        for slots in edge.receivers:
            for use, slot in slots.pairs(edge.op):
                self._add("use_slot", use.id, slot.id)
        if edge.target:
            self._add("edge_target", id, edge.target.id)
            if edge.target.id < op.id:
                self._add("edge_repeats", id)
        elif op.name == "func.return":
            self._add("edge_repeats", id)
            for use in op.uses:
                self._add("function_return", op.parent.id, use.index, use.id)
        elif op.name in ops.YIELDS and op.parent.name in ops.LOOPS:
            self._add("edge_repeats", id)
            self._add("edge_loop", id, op.parent.id)
            if op.name != "scf.condition":
                self._add("edge_ends_iteration", id)

    def _control(self, op: Op) -> None:
        self._add("op_sequential", op.id)
        if op.name in ops.LOOPS or any(len(region.blocks) > 1 for region in op.regions):
            return
        for region in op.regions:
            self._add("op_arm", op.id, region.id)
        if op.name in ops.OPTIONAL_ELSE and len(op.regions) == 1:
            self.missing_arms[op.end] = op
            self._add("op_arm", op.id, op.end)

    def _function(self, op: Op) -> None:
        for body in op.regions:
            self._add("function_body", op.id, body.id)
            for argument in body.blocks[0].arguments:
                self._add("function_parameter", op.id, argument.index, argument.id)

    def _call(self, op: Op, callee: Op) -> None:
        self._add("call", op.id, callee.id)
        for use in op.uses:
            self._add("call_argument", op.id, use.index, use.id)
        for result in op.results:
            self._add("call_result", op.id, result.index, result.id)
        if callee.handle in self._skipped or not len(callee.handle.regions[0].blocks):
            for result in op.results:
                self._external_result(op, callee, result)

    def _external_result(self, call: Op, callee: Op, result: Value) -> None:
        if isinstance(result.type, Tensor):
            self._foreign(result, call.uses)
            return
        self._add("external_result", callee.id, result.index)
        if result.type.layout is not None or result.type.shape is None:
            self._add("external_partial", callee.id, result.index)
        for use in call.uses:
            if _may_overlap(result, use.value):
                self._add("external_forwards", callee.id, result.index, use.index)
        for earlier in call.results:
            if earlier.index < result.index and _may_overlap(result, earlier):
                self._add("external_shares", callee.id, result.index, earlier.index)

    def _view(self, op: Op) -> None:
        if op.name != "memref.reshape":  # That reads its table of sizes.
            self._add("op_inert", op.id)
        for result in op.results:
            self._add("use_viewed", op.use(result.index).id, result.id)
            if op.name in ops.VIEWS:
                self._add("value_partial", result.id)
            if op.name == "memref.view" and constant_integer(op.handle.operands[1]) != 0:
                self._add("value_shifted", result.id)

    def _allocation(self, op: Op) -> None:
        result = op.results[0]
        self._allocated(op, result)
        if op.name in ops.KEEPERS:
            self._keep(op.uses, ops.KEEPERS[op.name])

    def _allocated(self, op: Op, result: Value) -> None:
        self._add("value_allocated", result.id)
        if op.attribute("bufferization.manual_deallocation") is not None:
            self._add("value_manual", result.id, op.id)

    def _is_custom_allocation(self, value: Value) -> bool:
        if value.handle not in self._allocations:
            return False
        op = value.op
        while op and (op.name in ops.CASTS or op.name in ops.VIEWS):
            op = op.uses[0].value.op
        return not (op and op.name in ("memref.alloca", "memref.get_global"))

    def _custom_allocation(self, op: Op) -> None:
        """The result is what gets freed, so a buffer that it is carved from is left alone."""
        if op.name != "bufferization.clone":
            self._keep(op.uses, "freed")
        for result in op.results:
            if self._is_custom_allocation(result):
                self._allocated(op, result)
            else:
                self._add("value_foreign", result.id)

    def _other(self, op: Op) -> None:
        buffers = [use for use in op.uses if isinstance(use.value.type, MemRef)]
        if op.name in ops.SHAPE_QUERIES:
            self._add("op_inert", op.id)
        elif op.name in ops.KEEPERS:
            self._keep(op.uses, ops.KEEPERS[op.name])
        elif op.dialect not in ops.DIALECTS and op.name not in self._described:
            self._keep(op.uses if _may_hold_tensors(op) else buffers, "unknown op")
        elif _leaks_pointer(op):
            self._keep(buffers, "address")
        elif op.name in ops.GLOBAL_STORES:
            self._keep(buffers, "stored")
        elif op.name in ops.CONVERSIONS:
            for use in op.uses:
                self._add("use_converted", use.id)
        elif stored := {u.value.type.element for u in buffers if "memref" in u.value.type.element}:
            self._keep((use for use in buffers if str(use.value.handle.type) in stored), "stored")
        if op.uses and op is op.block.ops[-1] and self._is_terminator(op):
            self._keep(op.uses, "terminator")
        entries = (region.blocks[0] for region in op.regions)
        for value in (*op.results, *(value for entry in entries for value in entry.arguments)):
            self._foreign(value, op.uses)

    def _is_terminator(self, op: Op) -> bool:
        operations = op.block.handle.operations
        last = operations[len(operations) - 1].operation
        return bool(last == op.handle) and op.parent.name not in ops.WITHOUT_TERMINATOR

    def _foreign(self, value: Value, sources: Iterable[Use]) -> None:
        self._add("value_foreign", value.id)
        for use in sources:
            self._add("use_wrapped", use.id, value.id)

    def _keep(self, uses: Iterable[Use], why: str) -> None:
        for use in uses:
            self._add("use_kept", use.id, why, use.op.id)


def _read_type(type: ir.Type) -> MemRef | Tensor | None:
    return read_memref(type) or read_tensor(type)


def _only_computes(op: Op) -> bool:
    """Say whether `op` is a linalg op whose body has no buffers. Most ops are in such bodies."""
    if op.dialect != "linalg" or any("memref" in use.value.type.element for use in op.uses):
        return False
    operations = op.handle.regions[0].blocks[0].operations
    inner = (each.operation.name for each in islice(operations, len(operations)))
    return all(name.startswith(_ON_SCALARS) for name in inner)


def _may_overlap(a: Value, b: Value) -> bool:
    if not isinstance(b.type, MemRef):
        return False
    return (a.type.element, a.memref.space) == (b.type.element, b.type.space)


def _may_hold_tensors(op: Op) -> bool:
    """Say whether an unknown op may need a tensor operand later, other than as a tensor result.

    Its region may get the tensor, and a result such as a token or a future may stand for its use.
    """
    return (
        op.dialect == "async"
        or any(region.blocks[0].arguments for region in op.regions)
        or any(str(type).startswith(("!", "tuple<")) for type in op.handle.results.types)
    )


def _leaks_pointer(op: Op) -> bool:
    """Say whether `op` takes a buffer's address for anything but a comparison."""
    if op.name != "memref.extract_aligned_pointer_as_index":
        return False
    return any(use.owner.operation.name != "arith.cmpi" for use in op.handle.result.uses)
