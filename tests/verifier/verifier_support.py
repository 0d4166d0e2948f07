"""Write a source and an output by hand, and damage the output.

`$4x2` is a tensor of i32, `&4x2` a memref, and `&4@2` one with the offset 2. `%c3` is the index 3
and `%k3` the i32 3. An op is located at its result's name, or at the `~name` that ends its line.
Returns and yields are located at their numbers.
"""

import re
from collections import Counter
from dataclasses import dataclass, replace
from math import prod
from typing import Any

import bufferize
from bufferize import Options

_TYPE = re.compile(r"([$&])([\d?x]+)(?:@([\d?]+)(?:/([\d?,]+))?)?")


def _type(match: re.Match[str]) -> str:
    kind, shape, offset, strides = match.groups()
    if offset is None:
        return f"{'tensor' if kind == '$' else 'memref'}<{shape}xi32>"
    inner = shape.split("x")[1:]
    strides = strides or ",".join(str(prod(map(int, inner[k:]))) for k in range(len(inner) + 1))
    return f"memref<{shape}xi32, strided<[{strides}], offset: {offset}>>"


def module(text: str) -> str:
    """Spell out the types, the constants and the locations."""
    constants = [
        f"%{kind}{n} = arith.constant {n} : {'index' if kind == 'c' else 'i32'} loc(unknown)"
        for kind, n in sorted(set(re.findall(r"%([ck])(\d+)\b", text)))
    ]
    lines, seen = [], Counter[str]()
    for line in filter(None, map(str.strip, _TYPE.sub(_type, text).splitlines())):
        code, _, name = line.partition(" ~")
        if result := re.match(r"%(\w+)", code):
            name = name or result[1]
        elif end := re.match(r"return|[\w.]+\.yield", code):
            seen[end[0]] += 1
            name = name or f"{end[0]} {seen[end[0]]}"
        is_open = code.endswith("{") or code.startswith("^")
        lines.append(code if is_open else f'{code} loc("{name or "nothing"}")')
        lines += constants if code.startswith("func.func") and is_open else []
    return "\n".join(lines)


@dataclass(frozen=True)
class Pair:
    """A source, and an output that is right unless it has been changed."""

    source: str
    output: str

    def changed(self, *texts: str) -> "Pair":
        """Replace, in the output, the first text with the second, and so on."""
        output = self.output
        for old, new in zip(texts[::2], texts[1::2], strict=True):
            assert old in output
            output = output.replace(old, new)
        return replace(self, output=output)

    def both(self, old: str, new: str) -> "Pair":
        """Replace a text in both programs."""
        assert old in self.source
        return Pair(self.source.replace(old, new), self.output.replace(old, new))

    def without(self, start: str) -> "Pair":
        """Leave out the one line of the output that starts so."""
        (line,) = (each for each in self.output.splitlines() if each.strip().startswith(start))
        return self.changed(line + "\n", "")

    def verified(self, **options: Any) -> Any:
        return bufferize.verify(module(self.source), module(self.output), Options(**options))

    def faults(self, **options: Any) -> set[str]:
        """Return the codes of the findings."""
        return set(re.findall(r'"code": "(.*)"', self.verified(**options).to_json()))


def fails_with(right: Pair, damaged: Pair, code: str, **options: Any) -> None:
    """Assert that `right` is proved, and that `damaged` has a finding with `code`."""
    verified = right.verified(**options)
    assert verified.ok, str(verified)
    assert code in damaged.faults(**options), str(damaged.verified(**options))
