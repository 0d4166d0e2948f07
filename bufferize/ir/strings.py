"""Read MLIR's strings, which are bytes. The bindings fail on those that are not UTF-8."""

import re

from bufferize.ir.bindings import Handle, ir

_QUOTED = re.compile(rb'"([^"]*)"')
_ESCAPE = re.compile(rb"\\(\\|[0-9A-Fa-f]{2})")
_STRAY_BYTE = re.compile(r"[\udc80-\udcff]")


def symbol_name(attribute: Handle) -> str:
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
