"""`-verify-diagnostics`: compare what was reported with the `expected-*` comments of the input."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bufferize.errors import BufferizeError, Place
from bufferize.ir.diagnostics import Diagnostic, InvalidIR

_EXPECTED = re.compile(
    r"expected-(error|note|remark|warning)(-re)? *(?:@([+-]\d{1,9}|above|below|unknown))? *"
    r"\{\{(.*)\}\}\s*$"
)


class _Expectation(NamedTuple):
    severity: str
    line: int
    text: str
    pattern: re.Pattern[str]
    written_at: Place


def diagnostics_of(error: BufferizeError, file: str) -> list[Diagnostic]:
    """Return the diagnostics behind an error. Our own notes are advice, and are left out."""
    if isinstance(error, InvalidIR):
        return list(error.diagnostics)
    return [Diagnostic("error", error.place or Place(file), error.message)]


def mismatches(
    text: str, file: str, reported: Iterable[Diagnostic], only_expected: bool
) -> list[BufferizeError]:
    """Return an error for each diagnostic that was not expected, and each that did not come."""
    expected = list(_expectations(text, file))
    met: set[_Expectation] = set()
    errors = []
    for severity, place, message in reported:
        line = place.line if place.file == file else -1
        matching = [
            e
            for e in expected
            if (e.severity, e.line) == (severity, line) and e.pattern.search(message)
        ]
        if matching:
            met.add(next((e for e in matching if e not in met), matching[0]))
        elif not only_expected:
            errors.append(BufferizeError(f"unexpected {severity}: {message}", place))
    return errors + [
        BufferizeError(f'expected {e.severity} "{e.text}" was not produced', e.written_at)
        for e in expected
        if e not in met
    ]


def _expectations(text: str, file: str) -> Iterator[_Expectation]:
    lines = enumerate(text.split("\n"), 1)
    found = {n: m for n, line in lines if "expected-" in line and (m := _EXPECTED.search(line))}
    for number, match in found.items():
        severity, is_regex, where, words = match.groups()
        place, line = Place(file, number, match.start() + 1), number
        if where in ("above", "below"):
            while line in found:
                line += 1 if where == "below" else -1
        elif where:
            line = 0 if where == "unknown" else number + int(where)
        yield _Expectation(severity, line, words, _pattern(words, bool(is_regex), place), place)


def _pattern(words: str, is_regex: bool, place: Place) -> re.Pattern[str]:
    """In the `-re` form, the parts in double braces are regular expressions."""
    parts = re.split(r"\{\{(.*?)\}\}(?!\})", words) if is_regex else [words]
    try:
        return re.compile(
            "".join(f"(?:{p})" if k % 2 else re.escape(p) for k, p in enumerate(parts))
        )
    except re.error as error:
        raise BufferizeError(f"invalid regular expression: {error.msg}", place) from None
