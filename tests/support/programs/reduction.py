"""Make a program smaller while it keeps a property, and keeps a defined result.

An op is taken out if nothing uses its results, or if each used result can be replaced: by an
operand with the same type and ties, or by a constant. The evaluator then gives the new result, and
turns down a program that reads what is no longer defined.
"""

import math
import re
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from support.programs.evaluation import evaluate
from support.programs.ir import U64, Block, Op, Program, Type, Value, walk
from support.programs.printing import render

NAME = re.compile(r"%v\d+\b")
ALIAS = re.compile(r"(?m)^ *(%v\d+) = alias (%v\d+)\n")
INTEGER = re.compile(r"i(8|16|32|64)")
TENSOR = re.compile(r"tensor<(?:[\d?]+x)+(i(?:8|16|32|64))>")
# These go as soon as they are unused, since they have no bearing on buffers.
TRIVIAL = re.compile(r"alias |arith\.(?!select)|affine\.apply|tensor\.empty")


def _blocks(program: Program) -> list[Block]:
    return [block for region in walk(program.main) for block in region.blocks]


def _in_order(program: Program) -> list[tuple[Block, Op]]:
    """Return all ops. Each comes after those in its regions, and after those that it uses."""
    seen = {program.main}

    def visit(blocks: Sequence[Block]) -> Iterator[tuple[Block, Op]]:
        for block in blocks:
            for op in block.ops:
                for region in op.regions:
                    if region not in seen:
                        seen.add(region)
                        yield from visit(region.blocks)
                yield block, op

    return list(visit(program.main.blocks))


def _is_note(op: Op) -> bool:
    """A comment that tells the evaluator something about its operands, for as long as they stay."""
    return op.text.startswith("//")


def _used(program: Program) -> set[str]:
    """Return the names that the text mentions or that the evaluator needs."""
    blocks = _blocks(program)
    ops = [op for block in blocks for op in block.ops if not _is_note(op)]
    text = " ".join([*(block.end for block in blocks), *(op.text for op in ops)])
    needed = [*(v for b in blocks for v in b.yields), *(v for op in ops for v in op.operands)]
    return {*NAME.findall(text), *(v.name for v in needed)}


def _alias(result: Value, source: Value) -> Op:
    return Op([result], f"alias {source}", [source], lambda a: [a], [])


def _constant(result: Value) -> list[Op] | None:
    type = str(result.type)
    if INTEGER.fullmatch(type):
        # The generators hold an i64 either as an int or as a uint64.
        one = U64(1) if isinstance(result.type, Type) else 1
        return [Op([result], f"arith.constant 1 : {type}", [], lambda: [one], [])]
    if not (tensor := TENSOR.fullmatch(type)):
        return None
    data = np.arange(math.prod(result.shape), dtype=U64).reshape(result.shape) % U64(100)
    static = f"tensor<{''.join(f'{n}x' for n in result.shape)}{tensor[1]}>"
    text = f"arith.constant dense<{data.tolist()}> : {static}"
    if static == type:
        return [Op([result], text, [], lambda: [data], [])]
    plain = Value(f"%v0{result.name[2:]}", Type(static, result.shape), ties=frozenset(["static"]))
    cast = f"tensor.cast {plain} : {static} to {type}"
    return [Op([plain], text, [], lambda: [data], []), Op([result], cast, [plain], _same, [])]


def _same(array: object) -> list[object]:
    return [array]


def _replacement(op: Op, used: set[str], constants: bool) -> list[Op] | None:
    """Return simpler ops that define the used results of `op`, or None if there are none."""
    ops: list[Op] = []
    for result in op.results:
        if result.name not in used:
            continue
        type = str(result.type)
        # A remainder keeps an index within its bounds.
        if op.text.startswith(("alias", "arith.constant", "arith.remui")) or op.run is _same:
            return None
        if not (result.readable and (INTEGER.fullmatch(type) or TENSOR.fullmatch(type))):
            return None
        alike = [
            v for v in op.operands if v.readable and (v.type, v.ties) == (result.type, result.ties)
        ]
        if alike:
            # A hash is an op's first integer, and a destination is its last tensor.
            ops.append(_alias(result, alike[0 if INTEGER.fullmatch(type) else -1]))
        elif (constants or INTEGER.fullmatch(type)) and not result.ties:
            ops += _constant(result) or []
        else:
            return None
    return ops


def _sweep(program: Program) -> None:
    """Drop trivial ops that are unused, and the notes on values that are gone."""
    while True:
        used, blocks = _used(program), _blocks(program)
        defined = {v for b in blocks for op in b.ops for v in op.results}
        defined.update(arg for b in blocks for arg in b.args)
        spare = {
            op
            for block in blocks
            for op in block.ops
            if (_is_note(op) and not defined.issuperset(op.operands))
            or (TRIVIAL.match(op.text) and op.results[0].name not in used)
        }
        if not spare:
            return
        for block in blocks:
            block.ops = [op for op in block.ops if op not in spare]


def _take_out(program: Program, chosen: Sequence[tuple[Block, Op]], constants: bool) -> bool:
    """Simplify each of the chosen ops, from the last to the first. Return whether any changed."""
    changed, used = False, _used(program)
    for block, op in reversed(chosen):
        if op in block.ops and (ops := _replacement(op, used, constants)) is not None:
            at = block.ops.index(op)
            block.ops = [*block.ops[:at], *ops, *block.ops[at + 1 :]]
            changed, used = True, _used(program)
    _sweep(program)
    return changed


def text_of(program: Program, name: str = "main") -> str:
    """Print a program that may have been reduced."""
    text = render(program, name)
    aliases = dict(ALIAS.findall(text))

    def resolved(found: re.Match[str]) -> str:
        value = found[0]
        while value in aliases:
            value = aliases[value]
        return value

    text = NAME.sub(resolved, ALIAS.sub("", text))
    for variable in program.globals:
        if len(re.findall(rf"@{variable.symbol}\b", text)) == 1:
            text = re.sub(rf"(?m)^.*@{variable.symbol}\b.*\n", "", text)
    return text


def reduce(program: Program, holds: Callable[[str, int], bool], trials: int = 250) -> None:
    """Shrink `program` in place. `holds` takes a text and its result, at most `trials` times."""

    def candidates() -> list[tuple[Block, Op]]:
        return [
            (block, op)
            for block, op in _in_order(program)
            if not _is_note(op) and not op.text.startswith(("alias", "arith.constant", "affine.ap"))
        ]

    def attempt(chosen: Sequence[tuple[Block, Op]], constants: bool) -> bool:
        nonlocal trials
        before = [(block, block.ops) for block in _blocks(program)]
        if _take_out(program, chosen, constants) and (result := _result(program)) is not None:
            trials -= 1
            if holds(text_of(program), result):
                return True
        for block, ops in before:
            block.ops = ops
        return False

    width, constants = len(candidates()), False
    while trials > 0:
        width, progress, ops = max(1, width // 3), False, candidates()
        for end in range(len(ops), 0, -width):
            present = set(candidates())
            chosen = [each for each in ops[max(0, end - width) : end] if each in present]
            progress |= bool(chosen) and trials > 0 and attempt(chosen, constants)
        if width == 1 and constants and not progress:
            return
        constants = constants or width == 1


def _result(program: Program) -> int | None:
    try:
        return evaluate(program)
    except (AttributeError, IndexError, TypeError, ValueError):
        return None
