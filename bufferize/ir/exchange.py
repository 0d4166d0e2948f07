"""IR on its way between the bindings and mlir-opt, as generic text with locations.

The bindings refuse an op that is new to a dialect of theirs. Such names get a prefix while the
bindings hold the IR, which makes them those of an unregistered dialect.
"""

import re
from contextlib import suppress

from bufferize.ir import ops
from bufferize.ir.bindings import ir, load_dialects, load_hidden_dialects, new_context
from bufferize.ir.diagnostics import InvalidIR, raising_errors
from bufferize.ir.dialects import bindings_dialects
from bufferize.ir.module import Module
from bufferize.support.patterns import lazy

_PREFIX = "bufferize_opaque__"
_STRING = rb'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"'
_NAME = lazy(rb'"(?P<op>\w++\.[\w.$]++)"(?=\()|[#!](?P<dialect>\w++)(?=[.<])|' + _STRING)
_HIDDEN = lazy(rf'(?<=["#!]){_PREFIX}')
_UNDERSTOOD = ops.DIALECTS | {"builtin", "complex", "index", "ub"}


def generic_text(module: Module) -> bytes:
    """Print a module for mlir-opt."""
    return revealed(module.text(generic=True, locations=True)).encode()


def revealed(text: str) -> str:
    """Give hidden ops, types and attributes their own names back."""
    return _HIDDEN.sub("", text) if _PREFIX in text else text


def own_name(op: ir.Operation) -> str:
    """Return the name of an op that may be hidden."""
    return str(op.name).removeprefix(_PREFIX)


def read_generic(data: bytes, name: str, context: ir.Context | None = None) -> tuple[Module, bool]:
    """Parse generic text. Also say whether it has parts that only mlir-opt verifies and prints."""
    context = context or new_context()
    load_hidden_dialects(context, data)
    context.allow_unregistered_dialects = False
    try:
        with suppress(InvalidIR):
            return _parse(data, name, context), False
    finally:
        context.allow_unregistered_dialects = True
    new_ops = _new_ops(data, context)
    with suppress(InvalidIR):
        return _parse(_hiding(data, new_ops, set()), name, context), True
    # A type, an attribute or a verifier differs. Bufferizing needs none of these dialects.
    others = bindings_dialects() - _UNDERSTOOD
    return _parse(_hiding(data, new_ops, others), name, context), True


def _parse(data: bytes, name: str, context: ir.Context) -> Module:
    with raising_errors(context, name):
        return Module(ir.Module.parse(data, context), name)


def _new_ops(data: bytes, context: ir.Context) -> set[str]:
    """Return the ops that the bindings lack although they have their dialects."""
    names = {match["op"].decode() for match in _NAME.finditer(data) if match["op"]}
    names = {name for name in names if name.partition(".")[0] in bindings_dialects() - {"index"}}
    load_dialects(context, *{name.partition(".")[0] for name in names})
    return {name for name in names if not context.is_registered_operation(name)}


def _hiding(data: bytes, op_names: set[str], dialects: set[str] | frozenset[str]) -> bytes:
    def hide(match: re.Match[bytes]) -> bytes:
        name = (match["op"] or match["dialect"] or b"").decode()
        if name in op_names or name.partition(".")[0] in dialects:
            return match[0][:1] + _PREFIX.encode() + match[0][1:]
        return match[0]

    return _NAME.sub(hide, data) if op_names or dialects else data
