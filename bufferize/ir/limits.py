"""Limits on size and nesting, checked on the text, since MLIR's parser recurses until it crashes.

Each check is a few passes of C over the bytes. Only a refusal takes the time to find its place.
"""

import re
from collections.abc import Callable
from itertools import accumulate

from bufferize.errors import BufferizeError, Place

MAX_BYTES = 2**31 - 1
MAX_REGIONS = 1_100
"""Open braces. A level of regions takes the parser about 3 KiB of a stack of usually 8 MiB."""
MAX_DEPTH = 2_400
"""Open brackets of all kinds. A region takes one in custom form, and two in generic form."""
MAX_OPERATORS = 1_000
"""In one affine expression."""

TOO_MANY_REGIONS = f"regions are nested more than {MAX_REGIONS:,} deep, which is the limit"
TOO_MANY_BRACKETS = f"brackets are nested more than {MAX_DEPTH:,} deep, which is the limit"
TOO_MANY_OPERATORS = f"an expression has more than {MAX_OPERATORS:,} operators, which is the limit"

STRING_OR_COMMENT = r'"(?:[^"\\\n]++|\\.)*+"|//[^\n]*+'

_INERT = re.compile(STRING_OR_COMMENT.encode())
_DEFINITION = re.compile(rb"\n[ \t]*+([#!][\w$-]++)[ \t]*+=([^\n#!]*+[#!][^\n]*+)")
_ALIAS = re.compile(rb"[#!][\w$-]++")
_STEPS = bytes.maketrans(b"([{<)]}>", b"\1\1\1\1\xff\xff\xff\xff")
_OPERATORS = bytes.maketrans(b"-*:={}<>", b"++,,,,,,")
_NOT_BRACES = bytes(set(range(256)) - set(b"{}"))
_NOT_BRACKETS = bytes(set(range(256)) - set(b"([{<)]}>"))
_NOT_OPERATORS = bytes(set(range(256)) - set(b"+-*,:={}<>"))


def check_size(size: int, name: str) -> None:
    """Refuse an input of `size` bytes if it is too large."""
    if size > MAX_BYTES:
        message = f"the input has {size:,} bytes, and the limit is {MAX_BYTES:,}"
        note = "leave the weights out, with mlir-opt's -mlir-elide-resource-strings-if-larger"
        raise BufferizeError(message, Place(name), [note])


def code_of(text: bytes) -> bytes:
    """Return MLIR text without its strings and comments. Its lines keep their numbers."""
    return _INERT.sub(b"", text)


def check_nesting(text: bytes, code: bytes, name: str) -> None:
    """Refuse text that nests too deeply. `code` is `code_of(text)`."""
    for exceeds, message in (
        (_too_braced, TOO_MANY_REGIONS),
        (_too_deep, TOO_MANY_BRACKETS),
        (too_long, TOO_MANY_OPERATORS),
        (_too_chained, f"aliases are nested more than {MAX_DEPTH:,} deep, which is the limit"),
    ):
        if exceeds(code):
            raise BufferizeError(message, _first_excess(text, exceeds, name))


def depth(code: bytes) -> int:
    """Return the most brackets that are open at once in `code`."""
    for operator in (b"->", b">=", b"<="):
        code = code.replace(operator, b"")
    steps = memoryview(code.translate(_STEPS, _NOT_BRACKETS)).cast("b")
    return max(accumulate(steps), default=0)


def _too_braced(code: bytes) -> bool:
    return depth(code.translate(None, _NOT_BRACES)) > MAX_REGIONS


def _too_deep(code: bytes) -> bool:
    return depth(code) > MAX_DEPTH


def too_long(code: bytes) -> bool:
    """Say whether an affine expression in `code` has too many operators."""
    code = code.replace(b"div", b"+").replace(b"mod", b"+")
    return b"+" * (MAX_OPERATORS + 1) in code.translate(_OPERATORS, _NOT_OPERATORS)


def _too_chained(code: bytes) -> bool:
    """Say whether aliases of aliases unfold too deeply for the printer, which recurses too."""
    depths: dict[bytes, int] = {}
    for alias, body in _DEFINITION.findall(b"\n" + code):
        inner = max((depths.get(used, 0) for used in _ALIAS.findall(body)), default=0)
        depths[alias] = inner + depth(body)
    return max(depths.values(), default=0) > MAX_DEPTH


def _first_excess(text: bytes, exceeds: Callable[[bytes], bool], name: str) -> Place:
    """Bisect for the shortest prefix that exceeds a limit."""
    code = _INERT.sub(lambda match: b" " * (match.end() - match.start()), text)
    low, high = 0, 2**12
    while high < len(code) and not exceeds(code[:high]):
        low, high = high, 2 * high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if exceeds(code[:middle]) else (middle, high)
    return Place(name, code.count(b"\n", 0, low) + 1, low - code.rfind(b"\n", 0, low))
