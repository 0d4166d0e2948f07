"""Find the formula of each size in a function, on memrefs or on tensors."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from math import prod

from bufferize.ir import ops
from bufferize.ir.attributes import affine_terms, read_access
from bufferize.ir.bindings import ir, items
from bufferize.ir.builder import mixed
from bufferize.ir.control import transfers
from bufferize.ir.layouts import kept_dimensions
from bufferize.ir.nodes import Block, Op, Value, constant_integer, defining_op
from bufferize.ir.outline import Outline
from bufferize.memory import formulas
from bufferize.memory.formulas import Formula, Node, Substitution

Shape = tuple[Formula, ...]

_INTEGER = re.compile(r"index|i\d+")
_OPERATORS = {
    **{f"arith.{name}i": name for name in ("add", "sub", "mul")},
    **{f"index.{name}": name for name in ("add", "sub", "mul")},
    **{f"arith.{name}si": name for name in ("min", "max")},
}
_REPEATABLE = re.compile(
    r"arith\.(constant|select|cmpi|index_cast(ui)?|(add|sub|mul|and|x?or|trunc)i"
    r"|(min|max|ext|rem|(ceil|floor)?div)[su]i)|index\.(cast|min|max|rem|(ceil|floor)?div)[su]"
)
_SIZED_BY_OPERANDS = {
    **dict.fromkeys(("memref.alloc", "memref.alloca", "bufferization.alloc_tensor"), 0),
    **dict.fromkeys(("tensor.empty", "tensor.generate"), 0),
    "tensor.splat": 1,
    "memref.view": 2,
}
"""The operands from this number on are the dynamic sizes."""
_SHAPED_LIKE = {
    **dict.fromkeys(("memref.cast", "memref.assume_alignment", "memref.memory_space_cast"), 0),
    **dict.fromkeys(("bufferization.to_tensor", "bufferization.to_buffer"), 0),
    **dict.fromkeys(("tensor.cast", "tensor.bitcast", "bufferization.clone"), 0),
    **dict.fromkeys(("tensor.insert", "tensor.insert_slice", "tensor.scatter"), 1),
    **dict.fromkeys(("vector.transfer_write", "bufferization.materialize_in_destination"), 1),
}
"""The result has the shape of this operand."""


class Sizes:
    """The sizes in `function`. `callees` gives those of the function that each call calls.

    `parameter` gives each size of an argument, by the number of both.
    """

    def __init__(
        self,
        outline: Outline,
        function: Op,
        callees: Mapping[Op, Sizes],
        parameter: Callable[[int, int], Formula],
    ) -> None:
        self._outline, self._callees, self._parameter = outline, callees, parameter
        self._entry = function.handle.regions[0].blocks[0]
        self._changing: set[tuple[Value, int]] = set()
        self._shapes: dict[Value, Shape]
        self._scalars: dict[ir.Value, Formula]
        known = -1
        while known < len(self._changing):
            known = len(self._changing)
            self._shapes = {}
            self._scalars = {}
            self._calls: dict[Op, Substitution] = {}
            self._returns: list[Op] = []
            self._walk(function)

    def shape(self, value: Value) -> Shape:
        """Return the sizes of a value. An unranked one has none."""
        static = value.type.shape or ()
        if None not in static:
            return value.static_shape if static else ()
        if value not in self._shapes:
            is_argument = value.op is None and value.block.handle == self._entry
            count = len(static) * is_argument
            self._define(value, [self._parameter(value.index, dim) for dim in range(count)])
        return self._shapes[value]

    def returned(self, index: int) -> Shape:
        """Return the sizes of a result of the function, or none if its returns disagree."""
        shapes = {self.shape(op.use(index).value) for op in self._returns}
        return shapes.pop() if len(shapes) == 1 else ()

    def at_call(self, call: Op) -> Substitution:
        """Return what turns a formula of the callee into one of this function."""

        def given(argument: Node) -> Formula:
            index, dim = argument.origin
            if index >= len(call.handle.operands):
                return formulas.data()
            if dim is None:
                return self.scalar(call.handle.operands[index])
            return self.shape(call.use(index).value)[dim]

        return self._calls.setdefault(call, Substitution(given))

    def bounds(self, loop: Op) -> list[tuple[Formula, Formula, Formula]]:
        """Return the start, end and step of each counter of a loop, if it has any."""
        if loop.name == "scf.for":
            low, high, step = map(self.scalar, loop.operands(0, 3))
            return [(low, high, step)]
        if loop.name == "scf.parallel":
            return list(zip(*(map(self.scalar, each) for each in loop.segments()[:3]), strict=True))
        if loop.name != "scf.forall":
            return []
        rest = map(self.scalar, loop.operands())
        names = ("staticLowerBound", "staticUpperBound", "staticStep")
        return list(zip(*(mixed(loop.integers(name), rest) for name in names), strict=True))

    # Scalars

    def scalar(self, value: ir.Value) -> Formula:
        stack = [value]
        while stack:
            if stack[-1] in self._scalars:
                stack.pop()
                continue
            op = defining_op(stack[-1])
            inputs = list(op.operands) if op is not None and _is_repeatable(op) else []
            if waiting := [each for each in inputs if each not in self._scalars]:
                stack += waiting
            else:
                known = [self._scalars[each] for each in inputs]
                self._scalars[stack[-1]] = self._evaluate(stack[-1], op, known)
        return self._scalars[value]

    def _evaluate(self, value: ir.Value, op: ir.Operation | None, inputs: list[Formula]) -> Formula:
        type = str(value.type)
        if op is None:
            is_argument = value.owner == self._entry and _INTEGER.fullmatch(type)
            index = list(self._entry.arguments).index(value) if is_argument else None
            return formulas.data() if index is None else formulas.argument(index, None, type)
        if type == "index" and (number := constant_integer(value)) is not None:
            return number
        if op.name in ("memref.dim", "tensor.dim"):
            shape, dim = (
                self.shape(self._outline.value(op.operands[0])),
                self.scalar(op.operands[1]),
            )
            return shape[dim] if isinstance(dim, int) and 0 <= dim < len(shape) else formulas.data()
        if not _is_repeatable(op):
            return formulas.data()
        if op.name.startswith("affine."):
            terms = affine_terms(op.attributes["map"].value, inputs, _divide)
            return terms[0] if len(terms) == 1 else formulas.apply(op.name[-3:], *terms)
        if type == "index" and (name := _OPERATORS.get(op.name)):
            return inputs[0] + inputs[1] * -1 if name == "sub" else formulas.apply(name, *inputs)
        attributes = tuple(sorted((name, str(each)) for name, each in op.attributes.items()))
        return formulas.node(op.name, inputs, attributes, type)

    def _numbers(self, op: Op, first: int, *names: str) -> list[list[Formula]]:
        """Merge each named array with the operands that stand for its dynamic entries."""
        rest = map(self.scalar, op.operands(first))
        return [mixed(op.integers(name), rest) for name in names]

    # Shapes

    def _define(self, value: Value, sizes: Sequence[Formula]) -> None:
        static = value.type.shape or ()
        if len(sizes) != len(static):
            sizes = [formulas.data() for _ in static]
        self._shapes[value] = tuple(
            a if n is None else n for a, n in zip(sizes, static, strict=True)
        )

    def _walk(self, function: Op) -> None:
        """A join is taken to keep the sizes that it first gets, unless they are `_changing`."""
        stack = [_ops_in(function)]
        while stack:
            op = next(stack[-1], None)
            if op is None:
                stack.pop()
                continue
            if op.name == "func.return":
                self._returns.append(op)
            if op.name in _CONTROL and any(_is_dynamic(use.value) for use in op.uses):
                self._pass_on(op)
            for result in filter(_is_dynamic, op.results):
                if sizes := self._sizes(op, result):
                    self._define(result, sizes)
            if op.regions:
                self._enter(op)
                stack.append(_ops_in(op))

    def _enter(self, op: Op) -> None:
        body = op.regions[0].blocks[0]
        for counter, (low, high, _) in zip(body.handle.arguments, self.bounds(op), strict=False):
            if str(counter.type) == "index":
                self._scalars[counter] = formulas.counter(low, high)
        if op.name == "scf.forall":
            for value, use in zip(body.arguments, op.uses, strict=False):
                self._define(value, self.shape(use.value))

    def _pass_on(self, op: Op) -> None:
        for way in transfers(op):
            joins = way.target.arguments if isinstance(way.target, Block) else way.target.results
            for join in filter(_is_dynamic, joins):
                if join.index >= way.first:
                    self._join(join, op.use(way.operands[join.index - way.first]).value)

    def _join(self, join: Value, source: Value) -> None:
        given = self.shape(source)
        if join not in self._shapes:
            sizes = enumerate(given)
            self._define(
                join, [formulas.data() if (join, d) in self._changing else n for d, n in sizes]
            )
        pairs = enumerate(zip(self._shapes[join], given, strict=True))
        self._changing.update((join, dim) for dim, (a, b) in pairs if a != b)

    def _sizes(self, op: Op, result: Value) -> Sequence[Formula]:
        name = op.name
        kind = name.partition(".")[2] if op.dialect in ("memref", "tensor") else None
        if name == "bufferization.alloc_tensor" and op.uses:
            return self.shape(op.uses[0].value)
        if name in _SIZED_BY_OPERANDS:
            return mixed(result.shape, map(self.scalar, op.operands(_SIZED_BY_OPERANDS[name])))
        if name in _SHAPED_LIKE:
            return self.shape(op.use(_SHAPED_LIKE[name]).value)
        if op.dialect == "linalg" or name == "scf.forall":
            inits = op.uses[-len(op.results) :]
            return self.shape(inits[op.results.index(result)].value) if op.uses else ()
        if name == "func.call" and op in self._callees:
            return [*map(self.at_call(op), self._callees[op].returned(result.index))]
        if name == "arith.select":
            shapes = {self.shape(use.value) for use in op.uses[-2:]}
            return shapes.pop() if len(shapes) == 1 else ()
        if op.dialect in ("arith", "math") and op.uses:
            return self.shape(op.uses[0].value)
        if kind == "expand_shape":
            return self._numbers(op, 1, "static_output_shape")[0]
        if kind in ("subview", "extract_slice", "reinterpret_cast"):
            sizes = self._numbers(op, 1, "static_offsets", "static_sizes")[1]
            written = tuple(n if n >= 0 else None for n in op.integers("static_sizes"))
            return [sizes[dim] for dim in kept_dimensions(written, result.shape)]
        return self._rearranged(op, kind) if op.uses else ()

    def _rearranged(self, op: Op, kind: str | None) -> Sequence[Formula]:
        source = self.shape(op.uses[0].value)
        if kind == "collapse_shape":
            groups = map(items, items(op.attribute("reassociation")))
            return [prod(source[dim.value] for dim in group) for group in groups]
        if kind == "transpose":
            return [source[dim or 0] for dim in read_access(op.attribute("permutation").value).dims]
        if kind == "pad":
            low, high = self._numbers(op, 1, "static_low", "static_high")
            return [a + b + c for a, b, c in zip(source, low, high, strict=True)]
        if kind == "concat":
            dim = op.attribute("dim").value
            total = sum(self.shape(use.value)[dim] for use in op.uses)
            return [*source[:dim], total, *source[dim + 1 :]]
        table = op.uses[1].value.op if op.name == "tensor.reshape" else None
        if table is None or table.name != "tensor.from_elements":
            return ()
        sizes = [self.scalar(each) for each in table.operands()]
        if table.results[0].type.element == "index":
            return sizes
        return [formulas.node("arith.index_cast", [size]) for size in sizes]


_CONTROL = ops.BRANCHES | ops.LOOPS | ops.YIELDS


def _ops_in(op: Op) -> Iterator[Op]:
    return (each for region in op.regions for block in region.blocks for each in block.ops)


def _is_dynamic(value: Value) -> bool:
    return None in (value.type.shape or ())


def _is_repeatable(op: ir.Operation) -> bool:
    """Say whether `op` computes an integer from integers, and does nothing else."""
    if op.name in ("affine.apply", "affine.min", "affine.max"):
        return True
    is_known = op.name in _OPERATORS or _REPEATABLE.fullmatch(op.name)
    return bool(is_known and _INTEGER.fullmatch(str(op.result.type)))


def _divide(how: str, a: Formula, b: Formula) -> Formula:
    return formulas.apply(how, a, b) if isinstance(b, int) and b > 0 else formulas.data()
