"""Conditions that are folded while they are static, and computed at run time otherwise."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeAlias

from bufferize.ir.bindings import ir
from bufferize.ir.builder import Builder

Flag: TypeAlias = bool | ir.Value
"""A static truth value, or a value of type `i1`."""


class Logic:
    """Emits the ops for flags at a builder's insertion point."""

    def __init__(self, builder: Builder) -> None:
        self._builder = builder

    def value(self, flag: Flag) -> ir.Value:
        if not isinstance(flag, bool):
            return flag
        return self._builder.value("arith.constant", (), "i1", {"value": str(flag).lower()})

    def both(self, a: Flag, b: Flag) -> Flag:
        if a is False or b is True:
            return a
        if b is False or a is True:
            return b
        return self._builder.value("arith.andi", [a, b], "i1")

    def either(self, a: Flag, b: Flag) -> Flag:
        if a is True or b is False:
            return a
        if b is True or a is False:
            return b
        return self._builder.value("arith.ori", [a, b], "i1")

    def negate(self, flag: Flag) -> Flag:
        if isinstance(flag, bool):
            return not flag
        return self._builder.value("arith.xori", [flag, self.value(True)], "i1")

    def choose(self, condition: ir.Value, a: Flag, b: Flag) -> Flag:
        if a is b:
            return a
        if a is True and b is False:
            return condition
        return self._builder.value("arith.select", [condition, self.value(a), self.value(b)], "i1")

    def pointer(self, buffer: ir.Value) -> ir.Value:
        """Return the base pointer, which all views of one allocation share."""
        return self._builder.value("memref.extract_aligned_pointer_as_index", [buffer], "index")

    def equal(self, a: ir.Value, b: ir.Value) -> ir.Value:
        return self._builder.value("arith.cmpi", [a, b], "i1", {"predicate": "0 : i64"})

    def differ(self, a: ir.Value, b: ir.Value) -> ir.Value:
        return self._builder.value("arith.cmpi", [a, b], "i1", {"predicate": "1 : i64"})

    @contextmanager
    def when(self, flag: Flag) -> Iterator[None]:
        """Emit ops that run only if `flag` holds."""
        builder, outside = self._builder, self._builder.save()
        if flag is not True:
            guard = builder.create("scf.if", [self.value(flag)], regions=2)
            builder.block(guard.regions[0], [])
            builder.before(builder.create("scf.yield"))
        yield
        builder.restore(outside)
