"""Write small tensor programs, read their relations by SSA name, and run what they become.

In a program, `$T` and the other keys of `TYPES` stand for tensor types, `%c3` is the index 3 and
`%k3` is the i32 3. A use is named "%operand in %result", or after its op if that gives no tensor.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from bufferize.emit.decisions import EMITTER_READS
from bufferize.emit.driver import Rewritten
from bufferize.ir.source import Source
from bufferize.job import Job
from bufferize.options import Options
from support.execution import execute

TYPES = {
    "$H": "tensor<2xi32>",
    "$T": "tensor<4xi32>",
    "$L": "tensor<8xi32>",
    "$M": "tensor<2x2xi32>",
    "$D": "tensor<?xi32>",
    "$U": "tensor<*xi32>",
}
READ_ONLY = "{bufferization.writable = false}"
FREED = {"create_deallocs": True, "plan_memory": True}
IDENTITY = {"function_boundary_type_conversion": "identity-layout-map"}
ORDERS = ("bottom-up", "top-down", "bottom-up-from-terminators")
EVERY_MODE = ({}, FREED, IDENTITY, {"analysis_heuristic": "bottom-up"}, {"copy_before_write": True})

_TENSOR = r"tensor<((?:[\d?*]+x)*)(\w+)>"
_TYPE = rf"{_TENSOR}|\b(?:index|[if]\d+)\b"


def expand(text: str) -> str:
    """Spell out the keys of `TYPES`."""
    return re.sub(r"\$[A-Z]\b", lambda key: TYPES[key[0]], text)


def function(arguments: str, body: str, name: str = "f") -> str:
    """Return a function with the constants that `body` uses, and the types of its last return."""
    types = re.findall(r"(?m)\breturn\b(?:[^:\n]*:(.*))?", body)[-1]
    constants = [
        f"%{kind}{n} = arith.constant {n} : {'index' if kind == 'c' else 'i32'}"
        for kind, n in sorted(set(re.findall(r"%([ck])(\d+)\b", body)))
    ]
    lines = [f"func.func @{name}({arguments}) -> ({types}) {{", *constants, body, "}\n"]
    return expand("\n".join(lines))


def late(body: str) -> str:
    """Return an `async.execute` of `body`, in the generic form that the bindings can read."""
    segments = "<{operandSegmentSizes = array<i32: 0, 0>}>"
    region = f'({{ {body}\n"async.yield"() : () -> () }})'
    return f'%token = "async.execute"() {segments} {region} : () -> !async.token'


class Compiled:
    """One analysis, which the check layer has certified. Function boundaries are on by default."""

    def __init__(self, source: str, **options: Any) -> None:
        self.source = expand(source)
        self.options = Options(**{"bufferize_function_boundaries": True, "verify": True, **options})
        self.job = Job(Source(self.source, "in.mlir"), self.options)
        # One run of the engine gives these and all that the emitter reads.
        assert not self.job.relations.fetch(["violation", *EMITTER_READS])["violation"]

    @cached_property
    def text(self) -> str:
        """The rewritten module."""
        return str(self.rewritten.module)

    @cached_property
    def rewritten(self) -> Rewritten:
        """What the verifier has proved at the first attempt, with the copies that `copy` lists."""
        rewritten = self.job.rewrite()
        assert not [each.message for each in rewritten.warnings if "compiled again" in each.message]
        copies = [(each.subject, each.cause) for each in rewritten.costs if each.kind == "copy"]
        listed = sorted(self.job.relations["copy"])
        assert sorted(copy for copy in copies if copy[1] != "layout") == listed
        if self._copies_plainly():
            assert cost_of(str(rewritten.module))[0] == len(copies)
        return rewritten

    def _copies_plainly(self) -> bool:
        """Say whether each copy that the rewriter records is a `memref.copy`, and no other is."""
        options = self.options
        if options.memcpy_fn or options.memcpy_op != "memref.copy" or options.create_deallocs:
            return False
        return not re.search(r"\b(?:memref|linalg)\.copy\b", self.source)

    def body(self, name: str = "f") -> str:
        """Return the text of one rewritten function."""
        found = re.search(rf"(?ms)^( *)func\.func (?:private )?@{name}\(.*?^\1}}", self.text)
        assert found
        return found[0]

    @property
    def cost(self) -> tuple[int, int]:
        """The numbers of copies and of allocations in `@f`."""
        return cost_of(self.body())

    @property
    def cost_in_loops(self) -> tuple[int, int]:
        """The same, within the loops of `@f`."""
        loops = r"(?ms)^( *)[^\n]*\b(?:scf|affine)\.(?:for|forall|parallel|while)\b.*?^\1}$"
        return cost_of("".join(loop[0] for loop in re.finditer(loops, self.body())))

    def rows(self, relation: str) -> set[Any]:
        """Return a relation by name. The rows of one with a single column are bare cells."""
        relations = self.job.relations
        program = relations.program
        points = program.types["Point"].members
        is_id = [
            column.type in program.types and program.types[column.type].members <= points
            for column in program.relation(relation).columns
        ]
        rows = {
            tuple(
                self._names.get(x, x) if named else x for x, named in zip(row, is_id, strict=True)
            )
            for row in relations[relation]
        }
        return {row[0] for row in rows} if len(is_id) == 1 else rows

    def classes(self, relation: str) -> list[list[str]]:
        """Return the sorted classes of a relation of (value, representative)."""
        rows = self.rows(relation)
        return sorted(sorted(v for v, r in rows if r == root) for root in {r for _, r in rows})

    @cached_property
    def _names(self) -> dict[int, str]:
        facts = defaultdict(list, self.job.relations.facts)
        values, indices = dict(facts["value_name"]), dict(facts["use_index"])
        ops = {op: name for op, name, _, _ in facts["op"]}
        first = {op: values[value] for value, op in sorted(facts["result"], reverse=True)}
        times = Counter(row[1:] for row in facts["operand"])
        uses = {
            use: f"{values[value]} in {first.get(op, ops[op])}"
            + (f" as operand {indices[use]}" if times[op, value] > 1 else "")
            for use, op, value in facts["operand"]
        }
        return ops | values | uses

    def gives(
        self,
        *calls: tuple[Sequence[Any], Sequence[Any]],
        modes: Sequence[Mapping[str, Any]] = ({}, FREED),
    ) -> None:
        """Assert that `@f` maps the arguments of each call to its results, in each of `modes`."""
        run(self.source, calls, [vars(replace(self.options, **mode)) for mode in modes])


def run(
    source: str,
    calls: Sequence[tuple[Sequence[Any], Sequence[Any]]],
    modes: Sequence[Mapping[str, Any]],
) -> list[Compiled]:
    """Do what `Compiled.gives` does, and return the program with its callers in each mode."""
    outputs = [Compiled(with_calls(expand(source), calls), **mode) for mode in modes]
    outcomes = execute(merged([output.text for output in outputs]))
    for m, output in enumerate(outputs):
        for k, (arguments, results) in enumerate(calls):
            value, leaked = outcomes[f"main_{k}{m:03}"]
            assert value == digest(results), f"mode {m} on {arguments}:\n{output.body()}"
            assert not (output.options.create_deallocs and leaked), output.body()
    return outputs


def cost_of(text: str) -> tuple[int, int]:
    """Count the copies and the allocations in memref IR."""
    return len(re.findall(r"\bmemref\.copy\b", text)), len(re.findall(r"\bmemref\.alloc\b", text))


def merged(modules: Sequence[str]) -> str:
    """Join printed modules. In the second, `@main_7` becomes `@main_7001`."""
    heads, bodies, tail = [], [], ""
    for m, text in enumerate(modules):
        text = re.sub(r"@(\w+)", rf"@\g<1>{m:03}", text.replace("@main(", "@main_("))
        text = re.sub(r"#(map|set)(\d*)\b", rf"#\1\2_{m}", text)
        start, end = re.search(r"(?m)^module\b.*\{$", text), text.rindex("\n}")
        assert start
        heads.append(text[: start.start()])
        bodies.append(text[start.end() : end])
        tail = text[end + 2 :]
    return "".join([*heads, "module {", *bodies, "\n}", tail])


def digest(results: Sequence[Any]) -> int:
    """Hash the shapes and the elements of results, as the `@main` of `with_calls` does."""
    state = 1
    for result in map(np.asarray, results):
        for number in (*result.shape, *result.flat):
            state = (state * 1000003 + int(number)) % 2**64
    return state - 2**64 * (state >= 2**63)


def with_calls(source: str, calls: Sequence[tuple[Sequence[Any], Sequence[Any]]]) -> str:
    """Add a `@main_K` that hashes what `@f` gives for the arguments of the K-th call."""
    signature = re.search(r"func\.func @f\((.*)\) -> (.*) \{", source)
    assert signature
    takes, gives = (
        [t[0] for t in re.finditer(_TYPE, re.sub(r"\{[^}]*\}", "", side))]
        for side in signature.groups()
    )
    lines = [source]
    for k, (arguments, _) in enumerate(calls):
        lines += [f"func.func @main_{k}() -> i64 {{", "%h0 = arith.constant 1 : i64"]
        lines += [f"%c{n} = arith.constant {n} : index" for n in range(5)]
        lines.append("%prime = arith.constant 1000003 : i64")
        for n, (type, value) in enumerate(zip(takes, arguments, strict=True)):
            lines += _argument(f"%a{n}", type, value)
        names = ", ".join(f"%a{n}" for n in range(len(takes)))
        types = f"({', '.join(takes)}) -> ({', '.join(gives)})"
        lines.append(f"%r:{len(gives)} = func.call @f({names}) : {types}")
        for n, type in enumerate(gives):
            lines += _hashed(n, type)
        lines.append(f"return %h{len(gives)} : i64 }}")
    return "\n".join(lines)


def _argument(name: str, type: str, value: Any) -> Iterator[str]:
    tensor = re.fullmatch(_TENSOR, type)
    array = np.asarray(value, float if (tensor[2] if tensor else type)[0] == "f" else int)
    if not tensor:
        yield f"{name} = arith.constant {array.item()} : {type}"
        return
    static = f"tensor<{''.join(f'{n}x' for n in array.shape)}{tensor[2]}>"
    yield f"{name}_ = arith.constant dense<{array.tolist() if array.size else ''}> : {static}"
    yield f"{name} = tensor.cast {name}_ : {static} to {type}"


def _mixed(out: str, state: str, value: str, type: str) -> Iterator[str]:
    cast = {"index": "index_cast", "i1": "extui", "f32": "fptosi"}.get(type, "extsi")
    yield f"{out}_wide = arith.{'bitcast' if type == 'i64' else cast} {value} : {type} to i64"
    yield f"{out}_moved = arith.muli {state}, %prime : i64"
    yield f"{out} = arith.addi {out}_moved, {out}_wide : i64"


def _hashed(n: int, type: str) -> Iterator[str]:
    tensor, state, out = re.fullmatch(_TENSOR, type), f"%h{n}", f"%h{n + 1}"
    if not tensor:
        yield from _mixed(out, state, f"%r#{n}", type)
        return
    dims = range(tensor[1].count("x"))
    for d in dims:
        yield f"%d{n}_{d} = tensor.dim %r#{n}, %c{d} : {type}"
        yield from _mixed(f"%s{n}_{d}", state, f"%d{n}_{d}", "index")
        state = f"%s{n}_{d}"
    outs = [out, *(f"%o{n}_{d}" for d in dims)]
    for d in dims:
        bounds = f"%c0 to %d{n}_{d} step %c1"
        yield f"{outs[d]} = scf.for %i{d} = {bounds} iter_args(%x{d} = {state}) -> i64 {{"
        state = f"%x{d}"
    yield f"%e{n} = tensor.extract %r#{n}[{', '.join(f'%i{d}' for d in dims)}] : {type}"
    yield from _mixed(outs[-1], state, f"%e{n}", tensor[2])
    for d in reversed(dims):
        yield f"scf.yield {outs[d + 1]} : i64 }}"
