"""The text of pass pipelines and of pass options."""

from collections.abc import Sequence
from typing import NamedTuple

from bufferize.errors import BufferizeError
from bufferize.support.patterns import lazy

_NAME = lazy(r"\s*([\w.$-]+)\s*")
_CLOSER = lazy(r"\s*\)\s*")
_ROOTS = ("builtin.module", "any")


class Step(NamedTuple):
    """A pass and the text of its options.

    `anchors` names the ops that lead from the module to those that it runs on. It is None for a
    pass that was given as a flag, which is nested as it needs.
    """

    anchors: tuple[str, ...] | None
    name: str
    options: str

    def as_flag(self) -> str:
        return f"--{self.name}={self.options}" if self.options else f"--{self.name}"

    def as_element(self) -> str:
        """Spell the step for a pipeline, inside its anchors."""
        anchors = self.anchors or ()
        options = _unwrapped(self.options.strip())
        inner = f"{self.name}{{{options}}}" if options else self.name
        return "".join(f"{anchor}(" for anchor in anchors) + inner + ")" * len(anchors)


def pipeline_flags(steps: Sequence[Step]) -> list[str]:
    """Spell steps for mlir-opt. Either all have anchors or none has."""
    if all(step.anchors is None for step in steps):
        return [step.as_flag() for step in steps]
    # mlir-opt joins neighbours that have the same anchors.
    return [f"--pass-pipeline=builtin.module({','.join(step.as_element() for step in steps)})"]


def parse_pipeline(text: str) -> list[Step]:
    """Flatten a pipeline such as `builtin.module(func.func(cse), inline{max-iterations=1})`."""
    steps: list[Step] = []
    anchors: list[str] = []
    root, at = _NAME.match(text), 0
    if root is None or root[1] not in _ROOTS or text[root.end() : root.end() + 1] != "(":
        raise BufferizeError("a pass pipeline must have the form 'builtin.module(...)'")
    while True:
        if not _CLOSER.match(text, at):
            if (name := _NAME.match(text, at)) is None:
                raise _malformed("a pass", text, at)
            at, options = name.end(), ""
            if text.startswith("(", at):
                anchors.append(name[1])
                at += 1
                continue
            if text.startswith("{", at):
                end = _group_end(text, at)
                at, options = end, text[at + 1 : end - 1]
            steps.append(Step(tuple(anchors[1:]), name[1], options))
        while anchors and (closer := _CLOSER.match(text, at)):
            anchors.pop()
            at = closer.end()
        rest = text[at:].lstrip()
        if not anchors:
            if rest:
                raise _malformed("the end", text, at)
            return steps
        if not rest.startswith(","):
            raise _malformed("',' or ')'", text, at)
        at = len(text) - len(rest) + 1


def option_pairs(text: str) -> list[tuple[str, str | None]]:
    """Split `a b=1 c={x, y} d="z"` into names and values. A name that stands alone has None."""
    words, start, at = [], 0, 0
    text = _unwrapped(text.strip()) + " "
    while at < len(text):
        if text[at] in "{\"'":
            at = _group_end(text, at)
        elif text[at].isspace():
            words.append(text[start:at])
            start = at = at + 1
        else:
            at += 1
    parts = (word.partition("=") for word in words if word)
    return [(name, _unwrapped(value) if equals else None) for name, equals, value in parts]


def _unwrapped(text: str) -> str:
    wrapped = text.startswith(("{", '"', "'")) and _group_end(text, 0) == len(text)
    return text[1:-1] if wrapped else text


def _group_end(text: str, start: int) -> int:
    """Return the index after the quote or the brace that closes the one at `start`."""
    depth, quote = 0, ""
    for at in range(start, len(text)):
        if quote:
            quote = "" if text[at] == quote else quote
        elif text[at] in "\"'":
            quote = text[at]
        else:
            depth += {"{": 1, "}": -1}.get(text[at], 0)
        if not depth and not quote:
            return at + 1
    raise BufferizeError(f"nothing closes the {text[start]} of '{text[start:].strip()}'")


def _malformed(expected: str, text: str, at: int) -> BufferizeError:
    return BufferizeError(f"expected {expected} after '{text[:at]}' in the pass pipeline")
