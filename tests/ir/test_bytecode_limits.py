"""Bytecode has the limits of text, in every version of its format."""

import io

import pytest
from support import tools
from support.opt import BUFFERIZE, TESTS, TOOL, failure, output, run
from test_input_limits import KINDS, holding

from bufferize.ir.bindings import ir, new_context
from bufferize.ir.limits import MAX_DEPTH, MAX_REGIONS


def bytecode(text, version=None):
    """Write bytecode without asking for our limits."""
    stream = io.BytesIO()
    ir.Module.parse(text, new_context()).operation.write_bytecode(stream, version)
    return stream.getvalue()


def wrapped(before, after, core, n):
    return before * n + core + after * n


def fused(n):
    """MLIR merges nested locations that have the same metadata."""
    return "loc(" + "".join(f"fused<{k % 2}>[" for k in range(n)) + "unknown" + "]" * n + ")"


ENTRIES = {
    "arrays": lambda n: wrapped("[", "]", "", n),
    "dictionaries": lambda n: wrapped("{a = ", "}", "1", n),
    "tuples": lambda n: wrapped("tuple<", ">", "", n),
    "functions": lambda n: wrapped("(", ") -> i1", "", n),
    "memrefs": lambda n: wrapped("memref<2x", ", 1>", "i1", n - 1),
    "encodings": lambda n: wrapped("tensor<2xi1, ", ">", "1", n),
    "typed strings": lambda n: wrapped('"a" : tensor<i1, ', ">", "1", n),
    "names": lambda n: "loc(" + wrapped('"a"(', ")", "unknown", n) + ")",
    "call sites": lambda n: f"loc({wrapped('callsite(unknown at ', ')', 'unknown', n)})",
    "fused locations": fused,
    "text": lambda n: wrapped("!llvm.array<1 x ", ">", "i1", n),
}
BRANCHES = """
func.func @g(%a: i1, %b: i1 loc(unknown)) -> (i1, i1) {
  %r:2 = "test.two"(%b, %a) <{p = 1}> ({}, {"test.use"(%a, %b) : (i1, i1) -> ()}) {q}
    : (i1, i1) -> (i1, i1)
  cf.br ^second
^first:
  "test.use"(%s, %r#0, %r#1, %a, %b) : (i1, i1, i1, i1, i1) -> ()
  return %s, %r#1 : i1, i1
^second:
  %s = arith.andi %r#0, %r#1 : i1
  cf.cond_br %s, ^first, ^second
}
"""


@pytest.mark.parametrize("version", range(7))
def test_regions_are_counted_behind_every_part_of_an_op(version):
    make = KINDS["generic regions"][1]
    before = BRANCHES if version >= 5 else BRANCHES.replace("<{p = 1}>", "")
    message = failure(bytecode(before + make(MAX_REGIONS + 1), version))
    assert message == "<stdin>: " + failure(make(MAX_REGIONS + 1)).split(": ", 1)[1]
    arrays = holding(ENTRIES["arrays"](MAX_DEPTH))
    assert "brackets are nested" in failure(bytecode(before + arrays, version))


def test_regions_are_counted_behind_a_model():
    model = (TESTS / "models/tiled/resnet_tile_forall.mlir").read_text()
    deep = KINDS["generic regions"][1](MAX_REGIONS + 1)
    assert "regions are nested" in failure(bytecode(model + deep))


@pytest.mark.parametrize("kind", ENTRIES)
def test_attributes_types_and_locations_past_the_limit_are_refused(kind):
    data = bytecode(holding(ENTRIES[kind](MAX_DEPTH + 1)))
    assert f"nested more than {MAX_DEPTH:,} deep" in failure(data)


def test_a_long_affine_expression_is_refused():
    limit, make = KINDS["divisions"]
    assert "operators, which is the limit" in failure(bytecode(make(limit + 1)))


def test_the_deepest_attributes_and_the_deepest_regions_work(tmp_path):
    deepest = holding(f"[{', '.join(make(MAX_DEPTH - 2) for make in ENTRIES.values())}]")
    regions = KINDS["generic regions"][1](MAX_REGIONS)
    (tmp_path / "in.mlirbc").write_bytes(bytecode(regions + deepest))
    text = tools.pipe(TOOL, [str(tmp_path / "in.mlirbc"), BUFFERIZE], "")
    assert text.count('"test.op"') == MAX_REGIONS + 1


@pytest.mark.parametrize("kind", ["dictionaries", "tuples", "functions", "memrefs", "encodings"])
def test_a_type_deep_inside_an_attribute_is_read(kind):
    text = f"""module {{
      {holding(f"[{ENTRIES[kind](8)}]")} loc("op")
      %0 = arith.constant dense_resource<r> : tensor<1xi32> loc("constant")
    }} loc(fused["a":1:1, "b":2:2])
    {{-# dialect_resources: {{builtin: {{r: "0x4000000007000000"}}}} #-}}"""
    assert output(bytecode(text), "-mlir-print-debuginfo") == output(text, "-mlir-print-debuginfo")


def test_truncated_bytecode_is_left_to_the_reader():
    data = bytecode(BRANCHES)
    assert "@g" in output(data)
    for size in range(20, len(data), 23):
        assert "may be damaged" in run(data[:size]).errors
