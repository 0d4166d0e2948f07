"""The functions of a module, who calls whom, and which sizes each can know beforehand."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from functools import partial

from bufferize.ir import ops
from bufferize.ir.attributes import argument_attribute
from bufferize.ir.nodes import Op
from bufferize.ir.outline import Outline
from bufferize.ir.strings import symbol_name
from bufferize.ir.types import read_memref
from bufferize.memory import formulas
from bufferize.memory.formulas import Formula, Node, Substitution
from bufferize.memory.sizes import Sizes

RESULT = "bufferize.result"
"""Marks an out-parameter with the number of its result."""

ResultSizes = Mapping[tuple[str, ...], Mapping[tuple[int, int], Formula]]
"""For the path of each function, each dynamic size of a result, by its number and dimension."""

_REFERENCE = re.compile(r'@(?:([\w$.]+)|")')


def is_entry(function: Op) -> bool:
    """Say whether `function` is meant to be called from outside the module."""
    visibility = function.attribute("sym_visibility")
    is_private = visibility is not None and visibility.value == "private"
    return not is_private or function.attribute("llvm.emit_c_interface") is not None


def name_of(function: Op) -> str:
    return symbol_name(function.attribute("sym_name"))


def path_of(function: Op) -> tuple[str, ...]:
    """Name a function by the modules around it. One without a name goes by its place."""
    names = ((op, op.attribute("sym_name")) for op in (function, *function.ancestors()))
    return tuple(str(op.handle.location if name is None else name) for op, name in names)


def function_of(op: Op) -> Op | None:
    return next((each for each in op.ancestors() if each.name == "func.func"), None)


class CallGraph:
    """`functions` have a body, and each comes after its callees unless it is `recursive`.

    `calls` lists the calls in each, and `callers` the calls of each. Only those reach a function
    that is `internal`, and all of them are in blocks whose ids are `reachable`.
    """

    def __init__(
        self, outline: Outline, reachable: Container[int] = (), results: ResultSizes | None = None
    ) -> None:
        self.outline, self._results = outline, results
        bodies = [op for op in outline.ops if op.name == "func.func" and _has_body(op)]
        self.callee: dict[Op, Op] = {}
        self.calls: dict[Op | None, list[Op]] = defaultdict(list)
        self.callers: dict[Op, list[Op]] = {function: [] for function in bodies}
        for op in outline.ops:
            if op.name == "func.call":
                callee = outline.symbol(op, symbol_name(op.attribute("callee")))
                if callee is not None and callee in self.callers:
                    self.callee[op] = callee
                    self.callers[callee].append(op)
                    self.calls[function_of(op)].append(op)
        self.recursive: set[Op] = set()
        self.functions = list(self._callees_first(bodies))
        self._references: dict[str | None, Op] | None = None
        self.internal = {
            function
            for function, calls in self.callers.items()
            if calls
            and not (is_entry(function) or function in self.recursive or self.reference(function))
            and all(call.block.id in reachable for call in calls)
        }
        self.sizes: dict[Op, Sizes] = {}
        for function in self.functions:
            called = ((call, self.callee[call]) for call in self.calls[function])
            known = {call: self.sizes[each] for call, each in called if each not in self.recursive}
            self.sizes[function] = Sizes(outline, function, known, partial(self._size, function))
        self._given = {each: Substitution(partial(self._passed, each)) for each in self.internal}
        for function in reversed(self.functions):  # Else `_passed` would recurse through callers.
            for index, type in enumerate(function.attribute("function_type").value.inputs):
                buffer = read_memref(type) if function in self.internal else None
                for dim, size in enumerate(buffer.shape or () if buffer else ()):
                    self.is_known(function, size or formulas.argument(index, dim))
                if function in self.internal and str(type) == "index":
                    self.is_known(function, formulas.argument(index, None))

    def _size(self, function: Op, index: int, dim: int) -> Formula:
        """A size function is not given the out-parameters, so their sizes come from `results`."""
        mark = None if self._results is None else argument_attribute(function, index, RESULT)
        if self._results is None or mark is None:
            return formulas.argument(index, dim)
        return self._results.get(path_of(function), {}).get((mark.value, dim), formulas.data())

    def reference(self, function: Op) -> Op | None:
        """Return an op other than a call that may name `function`."""
        if self._references is None:
            self._references = {}
            for op in (*self.outline.ops, *self.outline.others):
                if op.name == "func.constant" or op.dialect not in ops.DIALECTS:
                    for name in _REFERENCE.findall(" ".join(map(str, op.attributes().values()))):
                        self._references.setdefault(name or None, op)
        name = name_of(function)
        return self._references.get(name if re.fullmatch(r"[A-Za-z_][\w$.]*", name, re.A) else None)

    def is_known(self, function: Op, formula: Formula) -> bool:
        """Say whether whoever provides the memory of `function` can compute `formula` early."""
        given = self._given.get(function)
        return not formulas.varies(given(formula) if given else formula)

    def _passed(self, function: Op, argument: Node) -> Formula:
        for call in self.callers[function]:
            caller = function_of(call)
            if not (caller and self.is_known(caller, self.sizes[caller].at_call(call)(argument))):
                return formulas.data()
        return argument

    def _callees_first(self, bodies: list[Op]) -> Iterator[Op]:
        """This is the path-based search for strongly connected components."""
        depth: dict[Op, int] = {}
        path: list[Op] = []
        starts: list[int] = []
        done: set[Op] = set()
        stack: list[tuple[Op | None, Iterator[Op]]] = [(None, iter(bodies))]
        while stack:
            function, callees = stack[-1]
            callee = next(callees, None)
            if callee is None:
                stack.pop()
                if function and starts[-1] == depth[function]:
                    component = path[starts.pop() :]
                    del path[depth[function] :]
                    done.update(component)
                    self.recursive.update(component if len(component) > 1 else ())
                    yield from component
            elif callee not in depth:
                depth[callee] = len(path)
                starts.append(len(path))
                path.append(callee)
                stack.append((callee, (self.callee[call] for call in self.calls[callee])))
            elif callee not in done:
                self.recursive.add(callee)
                del starts[sum(start <= depth[callee] for start in starts) :]


def _has_body(function: Op) -> bool:
    return bool(len(function.handle.regions[0].blocks))
