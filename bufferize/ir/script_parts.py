"""Run a transform script in parts, which end where it asks for one of our passes.

A handle does not outlive the interpreter. So a part marks the payload ops of each handle that is
still needed, and the next part picks them out again by their places among the ops of their name.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bufferize.errors import BufferizeError
from bufferize.ir.bindings import ir, items
from bufferize.ir.builder import Builder
from bufferize.ir.exchange import generic_text, own_name
from bufferize.ir.module import Module, all_operations, operations_in
from bufferize.ir.nodes import defining_op
from bufferize.ir.script import SEQUENCE, Script
from bufferize.ir.script_requests import TO_ALLOCATION, Request

ENTRY = "__bufferize_part"
_MARK = "bufferize.handle_"
_RANK = ".rank"
_FOREACH = "transform.foreach"
_MATCH = "transform.structured.match"
_ANY = "!transform.any_op"
_NOT_OPS = re.compile(r"!\w*transform\.(any_value|any_param|param|affine_map|type)\b")


class Part(NamedTuple):
    """A library whose sequence `ENTRY` is to be run. All parts but the last end in a request."""

    library: bytes
    request: Request | None


class Parts:
    """Cuts parts off the front of a script. Each must be run before the next is asked for.

    The first part keeps the script's arguments. The others get the whole payload.
    """

    def __init__(self, script: Script) -> None:
        self._script = script
        self._build = Builder(script.module.context)
        self._done: list[ir.Operation] = []
        self._live: list[ir.Value] = []
        self._checked: list[ir.Operation] = []

    def cut(self) -> Part:
        """Return the ops up to the next request."""
        script = self._script
        ops = list(operations_in(script.entry))
        stop = next((op for op in ops if op not in self._checked and script.stop(op)), None)
        if stop is None:
            return Part(self._library(len(ops) - 1), None)
        self._done, rest = ops[: ops.index(stop)], ops[ops.index(stop) :]
        request, target = script.stop(stop), stop.operands[0]
        assert request is not None
        if request.op == TO_ALLOCATION:  # It runs in the next part, if its targets allow that.
            self._checked = [stop]
        else:
            self._checked = []
            for result in items(stop.results):
                result.replace_all_uses_with(target)
            rest.pop(0).erase()
        needed = self._needed(rest, request)
        self._live = list(dict.fromkeys([target, *needed]))
        self._build.before(rest[0])
        for number, handle in enumerate(self._live):
            self._mark(handle, f"{_MARK}{number}", is_ordered=handle in needed)
        ops = list(operations_in(script.entry))
        self._done = ops[: ops.index(rest[0])]
        return Part(self._library(len(self._done)), request)

    def targets(self, payload: Module) -> list[ir.Operation]:
        """Return the ops that the last part's request is for."""
        return [op for op in all_operations(payload.operation) if f"{_MARK}0" in op.attributes]

    def resume(self, payload: Module) -> bool:
        """Take the marks off the payload, and drop the last part. Say whether any work is left."""
        script, build = self._script, self._build
        first, *others = list(operations_in(script.entry))[len(self._done) :]
        build.before(first)
        root = script.body.add_argument(build.type(_ANY), first.location)
        by_name: dict[str, list[ir.Operation]] = {}
        for op in all_operations(payload.operation, inner_first=True):
            by_name.setdefault(own_name(op), []).append(op)
        for number, handle in enumerate(self._live):
            marked = _unmarked(payload, f"{_MARK}{number}")
            handle.replace_all_uses_with(self._find(root, marked, by_name, handle.type))
        for op in reversed(self._done):
            op.erase()
        while len(script.body.arguments) > 1:
            script.body.erase_argument(0)
        return bool(others)

    def _needed(self, rest: Sequence[ir.Operation], request: Request) -> list[ir.Value]:
        """Return the handles from before the cut that `rest` uses. Constants are made again."""
        earlier = {*items(self._script.body.arguments)}
        earlier.update(result for op in self._done for result in items(op.results))
        needed = []
        for user, index, value in _uses(rest):
            if value not in earlier:
                continue
            source = defining_op(value)
            if source is not None and own_name(source) == "transform.param.constant":
                user.operands[index] = source.clone(ip=ir.InsertionPoint(user)).results[0]
            elif not _NOT_OPS.match(str(value.type)):
                needed.append(value)
            else:
                message = f"only a handle to ops can be kept across '{request.op}'"
                place = self._script.module.place(user.location)
                raise BufferizeError(message, place, [f"compute this '{value.type}' after it"])
        return needed

    def _mark(self, handle: ir.Value, mark: str, is_ordered: bool) -> None:
        """Annotate the ops of `handle`, and with their ranks in it if it `is_ordered`."""
        build = self._build
        name = {"name": build.string(mark)}
        if not is_ordered:
            build.create("transform.annotate", [handle], (), name)
            return
        outer, outside = build.create(_FOREACH, [handle], regions=1), build.save()
        op = build.block(outer.regions[0], [handle.type]).arguments[0]
        inner, between = build.create(_FOREACH, [handle], [_ANY], regions=1), build.save()
        other = build.block(inner.regions[0], [handle.type]).arguments[0]
        marked = build.value(_MATCH, [other], _ANY, {"op_attrs": f"{{{mark}}}"})
        build.create("transform.yield", [marked])
        build.restore(between)
        count = build.value("transform.num_associations", [inner.result], "!transform.param<i64>")
        build.create("transform.annotate", [op], (), name)
        build.create("transform.annotate", [op, count], (), {"name": build.string(mark + _RANK)})
        build.create("transform.yield")
        build.restore(outside)

    def _find(
        self,
        root: ir.Value,
        ops: list[ir.Operation],
        by_name: dict[str, list[ir.Operation]],
        type: ir.Type,
    ) -> ir.Value:
        """Return a handle of `type` to `ops`. `by_name` is what matching each name gives."""
        build = self._build

        def match(name: str) -> ir.Value:
            names = ir.ArrayAttr.get([build.string(name)], build.context)
            return build.value(_MATCH, [root], _ANY, {"ops": names})

        single: dict[ir.Operation, ir.Value] = {}
        for name in dict.fromkeys(map(own_name, ops)):
            kin = by_name[name]
            split = build.create("transform.split_handle", [match(name)], [_ANY] * len(kin))
            single.update(zip(kin, items(split.results), strict=True))
        handles = [single[op] for op in ops] or [match(_MARK)]
        merged = build.value("transform.merge_handles", handles, _ANY)
        return build.value("transform.cast", [merged], type)

    def _library(self, count: int) -> bytes:
        """Print the script's module, with a sequence of the entry's first `count` ops."""
        script, build = self._script, self._build
        copy = script.entry.clone(ip=False).operation
        block = copy.regions[0].blocks[0]
        for op in reversed(list(operations_in(copy))[count:]):
            op.erase()
        build.location = copy.location
        build.at_end(block)
        build.create("transform.yield")
        type = ir.FunctionType.get(list(block.arguments.types), [], build.context)
        attributes = {
            "sym_name": build.string(ENTRY),
            "function_type": ir.TypeAttr.get(type, build.context),
        }
        build.at_end(script.module.body)
        part = build.create(SEQUENCE, (), (), attributes, regions=1)
        block.append_to(part.regions[0])
        text = generic_text(script.module)
        part.erase()
        return text


def _uses(ops: Sequence[ir.Operation]) -> Iterator[tuple[ir.Operation, int, ir.Value]]:
    """Yield each op that is one of `ops` or inside one, with each operand and its number."""
    for user in (inner for op in ops for inner in all_operations(op)):
        for index, value in enumerate(items(user.operands)):
            yield user, index, value


def _unmarked(payload: Module, mark: str) -> list[ir.Operation]:
    """Take `mark` off the ops that have it, and return them in the order of their handle."""
    ops = [op for op in all_operations(payload.operation) if mark in op.attributes]
    rank = mark + _RANK
    ops.sort(key=lambda op: op.attributes[rank].value if rank in op.attributes else 0)
    for op in ops:
        del op.attributes[mark]
        if rank in op.attributes:
            del op.attributes[rank]
    return ops
