"""A transform script, gathered from the payload and the libraries into a module of its own."""

from collections.abc import Callable, Iterator, Sequence

from bufferize.errors import BufferizeError
from bufferize.ir.bindings import ir, items, new_context
from bufferize.ir.exchange import generic_text, own_name, read_generic
from bufferize.ir.module import Module, all_operations, operations_in
from bufferize.ir.script_requests import Request, read_request
from bufferize.ir.strings import symbol_name

SEQUENCE = "transform.named_sequence"
_INCLUDE = "transform.include"
_PROPAGATE = 1
_EMPTY = b"module attributes {transform.with_named_sequence} {}"


class Script:
    """`entry` is the sequence that the interpreter starts with, and `module` has all the others.

    `stops_at` says whether the interpreter must stop at a request. The ops where it must are all
    brought into the entry's own block, and `module` holds none of them.
    """

    def __init__(
        self, sources: Sequence[Module], entry: ir.Operation, stops_at: Callable[[Request], bool]
    ) -> None:
        self._stops_at = stops_at
        context, name = new_context(), sources[0].name
        self.module = read_generic(_EMPTY, name, context)[0]
        self._symbols: dict[str, ir.Operation] = {}
        self._copies: list[Module] = []
        for source in sources:
            self._copies.append(read_generic(generic_text(source), name, context)[0])
            self._gather(self._copies[-1])
        self.entry = self._symbols[_name(entry)].clone(ip=False).operation
        self._stopping = self._stopping_symbols()
        self._flatten()
        for symbol in self._stopping:
            self._symbols.pop(symbol).erase()

    @property
    def body(self) -> ir.Block:
        return self.entry.regions[0].blocks[0]

    def stop(self, op: ir.Operation) -> Request | None:
        """Return the request of `op`, if the interpreter must stop there."""
        request = read_request(op, self.module)
        return request if request and self._stops_at(request) else None

    def _gather(self, source: Module) -> None:
        """Take the symbols of a script. A definition takes the place of a declaration."""
        for op in list(operations_in(source.operation)):
            is_library = op.name == "builtin.module" and "sym_name" in op.attributes
            if own_name(op) != SEQUENCE and not (is_library and sequences_in(op)):
                continue
            if (known := self._symbols.get(_name(op))) is not None:
                if not _is_defined(op):
                    continue
                if _is_defined(known):
                    message = f"the transform script defines '@{_name(op)}' twice"
                    raise BufferizeError(message, source.place(op.location))
                known.erase()
            self.module.body.append(op)
            self._symbols[_name(op)] = op

    def _stopping_symbols(self) -> set[str]:
        """Return the symbols that hold a stop, or refer to one that does."""
        inner = {name: all_operations(op) for name, op in self._symbols.items()}
        found = {name for name, ops in inner.items() if any([*map(self.stop, ops)])}
        used = {name: {s for op in ops for s in _references(op)} for name, ops in inner.items()}
        while more := {name for name in used if used[name] & found} - found:
            found |= more
        return found

    def _holds_stop(self, op: ir.Operation) -> bool:
        return any(
            (inner != op and self.stop(inner)) or self._stopping.intersection(_references(inner))
            for inner in all_operations(op)
        )

    def _flatten(self) -> None:
        """Inline each op that holds a stop. `path` has the sequences that it was inlined from."""
        pending: list[tuple[ir.Operation, tuple[str, ...]]] = [
            (op, ()) for op in operations_in(self.entry)
        ]
        while pending:
            op, path = pending.pop()
            if not self._holds_stop(op):
                continue
            holder = self._inlinable(op, path)
            path = (*path, _name(holder)) if own_name(op) == _INCLUDE else path
            *inner, last = operations_in(holder)
            arguments = items(holder.regions[0].blocks[0].arguments)
            given = items(op.operands) or items(self.body.arguments)
            for argument, value in zip(arguments, given, strict=False):
                argument.replace_all_uses_with(value)
            for result, value in zip(items(op.results), items(last.operands), strict=True):
                result.replace_all_uses_with(value)
            for moved in inner:
                moved.move_before(op)
                pending.append((moved, path))
            if holder != op:
                holder.erase()
            op.erase()

    def _inlinable(self, op: ir.Operation, path: tuple[str, ...]) -> ir.Operation:
        """Return `op`, or a copy of the sequence that it includes."""
        kind, note = own_name(op), "only in a sequence or an include with failures(propagate)"
        if (
            kind in (_INCLUDE, "transform.sequence")
            and op.attributes["failure_propagation_mode"].value == _PROPAGATE
        ):
            if kind != _INCLUDE:
                return op
            target = symbol_name(op.attributes["target"])
            if target in self._symbols and target not in path:
                return self._symbols[target].clone(ip=False).operation
            note = "only in a sequence that is neither recursive nor in a nested module"
        message = f"cannot bufferize inside this '{kind}'"
        raise BufferizeError(message, self.module.place(op.location), [f"that works {note}"])


def sequences_in(op: ir.Operation) -> list[ir.Operation]:
    """Return the named sequences inside `op` that have a body, the outermost first."""
    found, modules = [], [op]
    for module in modules:
        for inner in operations_in(module):
            if own_name(inner) == SEQUENCE and _is_defined(inner):
                found.append(inner)
            elif inner.name == "builtin.module":
                modules.append(inner)
    return found


def find_entry(modules: Sequence[Module], name: str) -> tuple[Module, ir.Operation] | None:
    """Return the first sequence called `name`, after the module that it stands in."""
    for module in modules:
        for op in sequences_in(module.operation):
            if _name(op) == name and op.parent is not None:
                return Module(op.parent, module.name), op
    return None


def _name(op: ir.Operation) -> str:
    return symbol_name(op.attributes["sym_name"])


def _is_defined(op: ir.Operation) -> bool:
    return bool(len(op.regions[0].blocks))


def _references(op: ir.Operation) -> Iterator[str]:
    """Yield the outermost name of each reference to a symbol in the attributes of `op`."""
    pending = [named.attr for named in items(op.attributes)]
    while pending:
        attribute = pending.pop()
        if isinstance(attribute, ir.ArrayAttr):
            pending += items(attribute)
        elif isinstance(attribute, ir.FlatSymbolRefAttr):
            yield symbol_name(attribute)
        elif isinstance(attribute, ir.SymbolRefAttr):
            yield attribute.value[0]
