"""Read MLIR's strings, which are bytes. The bindings fail on those that are not UTF-8."""

import re

from bufferize.errors import BufferizeError, Place
from bufferize.ir.bindings import ir
from bufferize.ir.limits import STRING_OR_COMMENT
from bufferize.support.patterns import lazy

_QUOTED = lazy(rb'"([^"]*)"')
_ESCAPE = lazy(rb"\\(\\|[0-9A-Fa-f]{2})")
_HIGH_ESCAPE = lazy(rb"\\[89A-Fa-f]")
_OP_NAME = lazy(rf'(?<!@)"((?:[^"\\\n]++|\\.)*+)"(?=\s*+\(\s*+[%)])|{STRING_OR_COMMENT}'.encode())
_ARRAY_OR_KEY = lazy(rb'\[(?:"[^"]*+"|[^"\]])*+|(?:^\{|, )"([^"]*+)"|"[^"]*+"')
_STRAY_BYTE = lazy(r"[\udc80-\udcff]")


def symbol_name(attribute: ir.Attribute) -> str:
    """Return the name in a `sym_name` or in a reference to it. Distinct names stay distinct.

    A reference into a nested table gives its printed form, such as `@outer::@inner`.
    """
    if isinstance(attribute, ir.StringAttr):
        data = attribute.value_bytes
    elif isinstance(attribute, ir.FlatSymbolRefAttr):
        printed = str(attribute)
        data = first_string(printed) if printed.endswith('"') else printed[1:].encode()
    else:
        return str(attribute)
    if data.isascii() and b"\\" not in data:
        return data.decode()
    return readable(re.sub(rb"\\(?=[0-9A-F]{2})", rb"\\5C", data))


def first_string(printed: str) -> bytes:
    """Return the contents of the first string in what MLIR has printed."""
    return unescaped(_QUOTED.findall(printed.encode())[0])


def unescaped(spelt: bytes) -> bytes:
    r"""Undo the escapes that MLIR's printer uses, `\\` and those like `\FF`."""
    return _ESCAPE.sub(lambda m: m[1] if m[1] == b"\\" else bytes([int(m[1], 16)]), spelt)


def readable(data: bytes) -> str:
    r"""Decode `data`, and spell each byte that is not UTF-8 as MLIR does, like `\FF`."""
    text = data.decode(errors="surrogateescape")
    return _STRAY_BYTE.sub(lambda match: f"\\{ord(match[0]) & 0xFF:02X}", text)


def is_utf8(data: bytes) -> bool:
    """Say whether the bindings can read `data` as a string."""
    return data.decode(errors="ignore").encode() == data


def unreadable(what: str, data: bytes) -> str:
    """Return the message for a name that only works as UTF-8."""
    return f"{what} must be UTF-8, and '{readable(data)}' is not"


def unreadable_key(dictionary: ir.Attribute) -> bytes | None:
    """Return a key of a dictionary attribute that is not UTF-8, if there is one."""
    keys = map(unescaped, _ARRAY_OR_KEY.findall(str(dictionary).encode()))
    return next((key for key in keys if not is_utf8(key)), None)


def check_op_names(text: bytes, name: str) -> None:
    """Refuse text with an op whose name is not UTF-8. Asking for that name ends the process."""
    for match in _OP_NAME.finditer(text) if _HIGH_ESCAPE.search(text) else ():
        if not is_utf8(op := unescaped(match[1] or b"")):
            at = match.start()
            place = Place(name, text.count(b"\n", 0, at) + 1, at - text.rfind(b"\n", 0, at))
            raise BufferizeError(unreadable("an op's name", op), place)
