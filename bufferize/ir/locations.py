"""Read MLIR's locations, and deal with those that the source spells out.

Names and files are read from the printed location. Asking the bindings for one that is not UTF-8
ends the process.
"""

import re

from bufferize.errors import Place
from bufferize.ir.bindings import ir
from bufferize.ir.limits import STRING_OR_COMMENT
from bufferize.ir.strings import first_string, readable, unescaped
from bufferize.support.patterns import lazy

_UNNAMED = "-"  # What the bindings call all text that they parse.
_LOCATION_START = lazy(
    rf"{STRING_OR_COMMENT}|(?P<start>(?:#[\w$.-]++\s*+=\s*+)?(?<![\w$.%@#^!-])loc\()"
)
_PARENTHESIS = lazy(rf"{STRING_OR_COMMENT}|[()]")
_NAME_OR_ANGLE = lazy(rb'"[^"]*+":|"([^"]*+)"|->|[<>]=?')
_LONGEST_DESCRIPTION = 10_000  # In parts. Locations that share parts can unfold exponentially.


def place_of(location: ir.Location, name: str) -> Place:
    """Return the first file position inside `location`. Parsed text is called `name`."""
    pending = [location]
    while pending:
        location = pending.pop()
        if location.is_a_file():
            file = readable(first_string(str(location)))
            return Place(
                name if file == _UNNAMED else file, location.start_line, location.start_col
            )
        if location.is_a_name():
            pending.append(location.child_loc)
        elif location.is_a_callsite():
            pending += [location.caller, location.callee]
        elif location.is_a_fused():
            pending += reversed(location.locations)
    return Place(name)


def describe_location(location: ir.Location, file: str) -> str:
    """Spell a location for people, with its names, as in `fc1 at model.py:12:8`."""
    parts: list[tuple[ir.Location, str]] = []
    pending = [(location, "")]  # Each with the joint that goes before its first word.
    for _ in range(_LONGEST_DESCRIPTION):
        part, joint = pending.pop()
        if part.is_a_file():
            parts.append((part, joint))
        elif part.is_a_name():
            parts.append((part, joint))
            pending.append((part.child_loc, " at "))
        elif part.is_a_callsite():
            pending += [(part.caller, ", called from "), (part.callee, joint)]
        elif part.is_a_fused():
            pending += reversed([(p, "; " if k else joint) for k, p in enumerate(part.locations)])
        if not pending:
            break
    words: list[str] = []
    names: list[str] = []
    for part, joint in parts:
        if part.is_a_file():
            words += [joint, str(place_of(part, file))]
        elif not pending:  # Else the location is too long to print.
            names = names or _names_in(part)[::-1]
            words += [joint, names.pop()]
    return "".join(words[1:])


def _names_in(location: ir.Location) -> list[str]:
    """Return the names in a location, in order, without the strings of its metadata."""
    names, depth = [], 0
    for match in _NAME_OR_ANGLE.finditer(str(location).encode()):
        depth += {b"<": 1, b">": -1}.get(match[0], 0)
        if match[1] is not None and not depth:
            names.append(readable(unescaped(match[1])))
    return names


def without_locations(text: str) -> str:
    """Blank out each `loc(...)`, so that the parser records positions in the text itself."""
    if "loc(" not in text:
        return text
    pieces, done, at = [], 0, 0
    while match := _LOCATION_START.search(text, at):
        at = match.end()
        if match["start"]:
            depth = 1
            while depth and (token := _PARENTHESIS.search(text, at)):
                depth += {"(": 1, ")": -1}.get(token[0], 0)
                at = token.end()
            lines = text[match.start() : at].split("\n")
            blanks = (" " * len(line.encode(errors="replace")) for line in lines)
            pieces += [text[done : match.start()], "\n".join(blanks)]
            done = at
    return "".join([*pieces, text[done:]])


def with_file_name(text: str, name: str, old: str = _UNNAMED) -> str:
    """Put `name` into the printed locations that point into parsed text, or into the file `old`."""
    plain = range(0x20, 0x7F)
    data = name.encode(errors="replace")
    quoted = "".join(chr(b) if b in plain and b not in b'"\\' else f"\\{b:02X}" for b in data)
    pattern = re.compile(rf'(?P<file>"{re.escape(old)}"(?=:\d))|{STRING_OR_COMMENT}')
    return pattern.sub(lambda match: f'"{quoted}"' if match["file"] else match[0], text)
