"""Build the nodes of a module in one walk."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator
from functools import cache
from itertools import count, islice
from sys import intern
from typing import TypeAlias

from bufferize.errors import BufferizeError
from bufferize.ir.bindings import ir
from bufferize.ir.block_order import ordered
from bufferize.ir.diagnostics import Diagnostic
from bufferize.ir.module import Module
from bufferize.ir.nodes import Block, Op, Region, Use, Value
from bufferize.ir.strings import symbol_name
from bufferize.ir.types import MemRef, Tensor

_Walk: TypeAlias = Iterator["_Walk"]

# Ops share these, since their own empty lists would be a tenth of an outline. Nothing adds to them.
_NO_USES: list[Use] = []
_NO_VALUES: list[Value] = []
_NO_REGIONS: list[Region] = []

_ARITHMETIC = ("arith.", "math.")
"""Most ops are these. They have no regions, and take tensors or memrefs only if they give one."""


class Outline:
    """The ops of a module that touch one kind of type, with all ops that enclose them.

    `read_type` returns None for the types that are not followed. Ops named in `keep` are always
    included, and the rest are in `others`. The same IR always gets the same ids. The regions of an
    op that `skips` accepts are not looked at.
    """

    def __init__(
        self,
        module: Module,
        read_type: Callable[[ir.Type], Tensor | MemRef | None],
        keep: Container[str] = (),
        skips: Callable[[Op], bool] | None = None,
    ) -> None:
        self.module = module
        self.ops: list[Op] = []
        self.others: list[Op] = []
        self.values: list[Value] = []
        self._keep = keep
        self._skips = skips
        self._followed = cache(read_type)
        self._defined: dict[ir.Value, Value | int] = {}
        self._symbols: dict[tuple[Op, str], Op] | None = None
        self._next = count(1).__next__
        self.root = Op(self._next(), module.operation, module.operation.name)
        self.root.file = module.name
        self.ops.append(self.root)
        # Generators take the place of recursion, since regions nest deeper than Python's calls.
        stack = [self._walk_regions(self.root)]
        while stack:
            inner = next(stack[-1], None)
            if inner is None:
                stack.pop()
            else:
                stack.append(inner)

    def position(self, value: ir.Value, default: int = 2**31 - 1) -> int:
        """Return the id of any value, followed or not, or `default` for one that is newer."""
        known = self._defined.get(value, default)
        return known if isinstance(known, int) else known.id

    def value(self, handle: ir.Value) -> Value:
        """Return the node of a value that is followed."""
        value = self._defined[handle]
        assert isinstance(value, Value)
        return value

    def symbol(self, user: Op, name: str) -> Op | None:
        """Return the kept op that defines the symbol `name` in the nearest table around `user`."""
        if self._symbols is None:
            defining = (op for op in self.ops[1:] if op.name in self._keep)
            names = ((op, op.attribute("sym_name")) for op in defining)
            self._symbols = {(op.parent, symbol_name(n)): op for op, n in names if n is not None}
        found = (self._symbols.get((table, name)) for table in user.ancestors())
        return next((op for op in found if op is not None), None)

    def error(self, op: Op, message: str, *notes: str) -> BufferizeError:
        """Return an error that points at `op`."""
        return BufferizeError(message, self.module.place(op.handle.location), notes)

    def warning(self, op: Op, message: str) -> Diagnostic:
        """Return a warning that points at `op`, which must not have been erased."""
        return Diagnostic("warning", self.module.place(op.handle.location), message)

    def _define(self, handles: ir.Values, op: Op | None, block: Block) -> list[Value]:
        values = []
        for index, handle in enumerate(handles):
            if (type := self._followed(handle.type)) is None:
                self._defined[handle] = self._next()
            else:
                self._defined[handle] = value = Value(self._next(), handle, type, index, op, block)
                values.append(value)
        self.values += values
        return values

    def _add_uses(self, op: Op) -> None:
        for index, operand in enumerate(op.handle.operands):
            value = self._defined.get(operand)
            if type(value) is Value:
                use = Use(self._next(), op, index, value)
                op.uses.append(use)
                value.uses.append(use)
            elif value is None and self._followed(operand.type) is not None:
                raise self.error(op, f"operand #{index} is used before its definition")

    def _walk_regions(self, op: Op) -> _Walk:
        regions, op.regions, is_followed = op.handle.regions, [], False
        for index in range(len(regions)):
            region = Region(op, index)
            handles = regions[index].blocks
            if not (length := len(handles)):
                continue
            blocks = [Block(handles[k], region) for k in range(length)]
            region.blocks = blocks if length == 1 else _linked(blocks)
            op.regions.append(region)
            for block in region.blocks:
                yield self._walk_block(block)
                is_followed |= bool(block.ops or block.arguments)
        if not is_followed:
            op.regions = []
        op.end = self._next()

    def _walk_block(self, block: Block) -> _Walk:
        block.id = self._next()
        block.arguments = self._define(block.handle.arguments, None, block)
        operations = block.handle.operations
        # The end of the bindings' iterator is a slow C++ exception.
        for view in islice(operations, len(operations)):
            handle = view.operation
            op = Op(self._next(), handle, intern(handle.name))
            op.block, op.regions, block.last = block, _NO_REGIONS, op.id
            op.results = self._define(handle.results, op, block)
            if is_of_note := bool(op.results) or not op.name.startswith(_ARITHMETIC):
                self._add_uses(op)
            self.ops.append(op)
            if is_of_note and len(handle.regions) and not (self._skips and self._skips(op)):
                yield self._walk_regions(op)
            else:
                op.end = self._next()
            if op.uses or op.results or op.regions or op.name in self._keep:
                block.ops.append(op)
            else:
                op.uses, op.results = _NO_USES, _NO_VALUES
                self.others.append(self.ops.pop())
        block.end = self._next()


def _linked(blocks: list[Block]) -> list[Block]:
    by_handle = {block.handle: block for block in blocks}
    for block in blocks:
        if len(block.handle.operations):
            block.successors = [by_handle[handle] for handle in block.handle.successors]
    return ordered(blocks)
