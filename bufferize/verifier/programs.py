"""The source and the output as wholes: their symbols, their globals and their locations."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import count
from typing import NamedTuple, cast

from bufferize.facts import OpFacts
from bufferize.ir.attributes import is_elements, splat_value
from bufferize.ir.bindings import ir
from bufferize.ir.builder import Index
from bufferize.ir.module import Module
from bufferize.ir.nodes import Op, Use
from bufferize.ir.outline import Outline
from bufferize.ir.strings import symbol_name
from bufferize.ir.types import MemRef, Tensor, read_memref, read_tensor
from bufferize.ir.window import Window
from bufferize.models import find_model
from bufferize.models.arith import elements_of
from bufferize.models.extract import outline_of
from bufferize.options import Options
from bufferize.verifier.scalars import Scalars
from bufferize.verifier.signatures import Result
from bufferize.verifier.terms import Term
from bufferize.verifier.trace import Contract, Root

_FILE = re.compile(r'"(?:[^"\\]|\\.)*":(?=\d)')


class _Everything:
    def __contains__(self, name: object) -> bool:
        return True


class Effects(NamedTuple):
    """What the model of an op that computes says of it. Operands and results go by number."""

    reads: set[int]
    updates: dict[int, int | None]
    """The result that each written operand becomes."""
    lockstep: set[tuple[int, int]]
    windows: dict[int, Window[Index]]
    replaces: set[int]
    aliases: dict[int, list[int]]
    """The operands that each result may be a view of."""
    relays: bool


class _Recorder(OpFacts):
    """Keeps windows as they are given."""

    windows: dict[int, Window[Index]]

    def window(self, use: Use, window: Window[Index]) -> bool:
        self.windows[use.index] = window
        return True


class Programs:
    """Both modules, with every op and value outlined."""

    def __init__(self, source: Module, output: Module, options: Options) -> None:
        self.options = options
        self.source, self.output = (Outline(m, _read, _Everything()) for m in (source, output))
        self.scalars = Scalars()
        self.clock = count(2, 2)
        self.outside = Root("outside", 1)
        """Any memory that code we cannot see may name."""
        self.globals: dict[Op, Root] = {}
        self.constants: dict[Root, tuple[str, Term | None]] = {}
        """The text of each constant global, and its element if it has only one."""
        self.returns: dict[Op, list[Result]] = {}
        """What is known of the results of each function of the output that has been walked."""
        self.failures: Counter[Op] = Counter()
        """How many attempts have not proved each function of the output."""
        self.contracts: dict[Op, Contract] = {}
        self.given_nothing: set[Op] = set()
        """The functions that are called with a workspace before they have said what they need."""
        self._keys: dict[Op, str] = {}
        self._effects: dict[Op, Effects | None] = {}

    def location(self, op: Op) -> str:
        """Return what pairs `op` with the ops of the other side. A file may be called anything."""
        if op not in self._keys:
            is_masked = hasattr(op, "block") and op.parent.name == "vector.mask"
            self._keys[op] = _FILE.sub("", str((op.parent if is_masked else op).handle.location))
        return self._keys[op]

    def own_location(self, op: Op) -> str:
        """As `location`, which for a masked op is that of its mask."""
        return _FILE.sub("", str(op.handle.location))

    def functions(self, outline: Outline) -> dict[tuple[str, ...], Op]:
        return {path(op): op for op in outline.ops if op.name == "func.func"}

    def callee(self, outline: Outline, call: Op) -> Op | None:
        return outline.symbol(call, symbol_name(call.attribute("callee")))

    def global_root(self, user: Op, name: ir.Attribute) -> Root | None:
        """Return the memory of the output's global that `user`, an op of the output, calls so."""
        definition = self.output.symbol(user, symbol_name(name))
        if definition is None or definition.name != "memref.global":
            return None
        if definition not in self.globals:
            is_constant = definition.attribute("constant") is not None
            root = self.globals[definition] = Root("constant" if is_constant else "global", 1)
            if is_constant:
                self.constants[root] = self.elements(definition, "initial_value")
        return self.globals[definition]

    def keeps_tensor(self, op: Op, user: Op) -> bool:
        """Say whether `op` loads or stores a global that is a tensor for the output's `user`."""
        if not op.name.startswith("ml_program.global_"):
            return False
        definition = self.output.symbol(user, symbol_name(op.attribute("global")))
        return definition is not None and definition.name == "ml_program.global"

    def elements(self, op: Op, name: str = "value") -> tuple[str, Term | None]:
        """Return the text of a constant, and its element if it has only one."""
        value = elements_of(op, name)
        splat = splat_value(value)
        return _text(value), None if splat is None else self.scalars.constant(splat)

    def initial(self, op: Op, name: str) -> str | None:
        """Return the text of the elements that a global starts with, if it is given any."""
        value = elements_of(op, name)
        return _text(value) if isinstance(value, str) or is_elements(value) else None

    @cached_property
    def _models(self) -> tuple[dict[ir.Operation, Op], _Recorder]:
        outline = outline_of(self.source.module)
        return {op.handle: op for op in outline.ops}, _Recorder(outline, self.options)

    def effects(self, op: Op) -> Effects | None:
        """Ask the model of a source op, if it has one."""
        if op not in self._effects:
            self._effects[op] = self._ask_model(op)
        return self._effects[op]

    def _ask_model(self, op: Op) -> Effects | None:
        ops, facts = self._models
        op = ops[op.handle]
        if (model := find_model(op)) is None:
            return None
        facts.rows.clear()
        facts.windows = {}
        model.describe(op, facts)
        if "op_unmodelled" in facts.rows:
            return None
        numbers = {node.id: node.index for node in op.uses} | {v.id: v.index for v in op.results}

        def rows(name: str) -> Iterator[list[int]]:
            return ([numbers[int(cell)] for cell in row[:2]] for row in facts.rows[name])

        aliases: dict[int, list[int]] = {}
        for operand, result in rows("model_aliases"):
            aliases.setdefault(result, []).append(operand)
        updates = {row[0]: row[1] for row in rows("model_updates")}
        return Effects(
            {k for (k,) in rows("model_reads")},
            {k: None for (k,) in rows("model_writes")} | updates,
            {(read, write) for read, write in rows("model_lockstep")},
            facts.windows,
            {k for (k,) in rows("model_replaces_window")},
            aliases,
            bool(facts.rows["model_relays"]),
        )


def _text(elements: ir.Attribute | str) -> str:
    """Spell elements without the encoding of their tensor, which a global does not keep."""
    text, _, type = str(elements).rpartition(" : tensor<")
    return text + type.partition(",")[0].removesuffix(">")


def _read(type: ir.Type) -> Tensor | MemRef:
    """Follow every value. Other types are text, so ask `is_shaped` before reading a shape."""
    return read_tensor(type) or read_memref(type) or cast("Tensor", str(type))


def path(op: Op) -> tuple[str, ...]:
    """Name a symbol by the modules around it. One without a name goes by its number."""
    names = []
    for each in (op, *op.ancestors())[:-1]:
        name = each.attribute("sym_name")
        siblings = (other for other in each.block.ops if other.name == each.name)
        names.append(str(list(siblings).index(each)) if name is None else symbol_name(name))
    return tuple(reversed(names))
