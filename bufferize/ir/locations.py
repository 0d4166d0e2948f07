"""Read MLIR's locations, and deal with those that the source spells out."""

import re

from bufferize.errors import Place
from bufferize.ir.bindings import Handle
from bufferize.ir.limits import STRING_OR_COMMENT

_UNNAMED = "-"  # What the bindings call all text that they parse.
_LOCATION_START = re.compile(
    rf"{STRING_OR_COMMENT}|(?P<start>(?:#[\w$.-]++\s*+=\s*+)?(?<![\w$.%@#^!-])loc\()"
)
_PARENTHESIS = re.compile(rf"{STRING_OR_COMMENT}|[()]")
_UNNAMED_FILE = re.compile(rf'(?P<file>"{_UNNAMED}"(?=:\d))|{STRING_OR_COMMENT}')
_LONGEST_DESCRIPTION = 10_000  # In parts. Locations that share parts can unfold exponentially.


def place_of(location: Handle, name: str) -> Place:
    """Return the first file position inside `location`. Parsed text is called `name`."""
    pending = [location]
    while pending:
        location = pending.pop()
        if location.is_a_file():
            file = name if location.filename == _UNNAMED else location.filename
            return Place(file, location.start_line, location.start_col)
        if location.is_a_name():
            pending.append(location.child_loc)
        elif location.is_a_callsite():
            pending += [location.caller, location.callee]
        elif location.is_a_fused():
            pending += reversed(location.locations)
    return Place(name)


def describe_location(location: Handle, file: str) -> str:
    """Spell a location for people, with its names, as in `fc1 at model.py:12:8`."""
    words: list[str] = []
    pending = [(location, "")]  # Each with the joint that goes before its first word.
    while pending and len(words) < _LONGEST_DESCRIPTION:
        location, joint = pending.pop()
        if location.is_a_file():
            words += [joint, str(place_of(location, file))]
        elif location.is_a_name():
            words += [joint, location.name_str]
            pending.append((location.child_loc, " at "))
        elif location.is_a_callsite():
            pending += [(location.caller, ", called from "), (location.callee, joint)]
        elif location.is_a_fused():
            parts = [(part, "; " if k else joint) for k, part in enumerate(location.locations)]
            pending += reversed(parts)
    return "".join(words[1:])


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


def with_file_name(text: str, name: str) -> str:
    """Put `name` into the printed locations that point into parsed text."""
    plain = range(0x20, 0x7F)
    data = name.encode(errors="replace")
    quoted = "".join(chr(b) if b in plain and b not in b'"\\' else f"\\{b:02X}" for b in data)
    return _UNNAMED_FILE.sub(lambda match: f'"{quoted}"' if match["file"] else match[0], text)
