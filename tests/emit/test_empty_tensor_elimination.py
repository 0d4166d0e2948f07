"""`-eliminate-empty-tensors`."""

import pytest
from support import tools
from support.execution import execute
from support.opt import BUFFERIZE, output
from support.programs import batch

ELIMINATE = "-eliminate-empty-tensors"
BIG, SMALL = "tensor<8xi32>", "tensor<4xi32>"


def fill(name):
    return f"""%e{name} = tensor.empty() : {SMALL}
      %{name} = linalg.fill ins(%x : i32) outs(%e{name} : {SMALL}) -> {SMALL}"""


def insert(result, source, destination, offset):
    window = f"%{destination}[{offset}] [4] [1]"
    return f"%{result} = tensor.insert_slice %{source} into {window} : {SMALL} into {BIG}"


PLACED = {
    "late offset": [fill("a"), "%k = arith.addi %i, %i : index", insert("r", "a", "t", "%k")],
    "window": [fill("a"), insert("r", "a", "t", "%i")],
    "late constant": [fill("a"), "%k = arith.constant 2 : index", insert("r", "a", "t", "%k")],
    "late destination": [
        fill("a"),
        fill("b"),
        f"%new = tensor.empty() : {BIG}",
        insert("half", "a", "new", 0),
        insert("r", "b", "half", 4),
    ],
    "materialize": [
        f"%e = tensor.empty() : {BIG}",
        f"%a = linalg.fill ins(%x : i32) outs(%e : {BIG}) -> {BIG}",
        f"%r = bufferization.materialize_in_destination %a in %t : ({BIG}, {BIG}) -> {BIG}",
    ],
    "dynamic size": [
        "%e = tensor.empty(%i) : tensor<?xi32>",
        "%a = linalg.fill ins(%x : i32) outs(%e : tensor<?xi32>) -> tensor<?xi32>",
        f"%r = tensor.insert_slice %a into %t[1] [%i] [1] : tensor<?xi32> into {BIG}",
    ],
    "parallel": [
        f"%r = scf.forall (%j) = (0) to (8) step (4) shared_outs(%o = %t) -> {BIG} {{",
        fill("a"),
        "scf.forall.in_parallel {",
        f"tensor.parallel_insert_slice %a into %o[%j] [4] [1] : {SMALL} into {BIG} }} }}",
    ],
}
KEPT = {
    "destination read meanwhile": [
        fill("a"),
        f"%old = tensor.extract %t[%i] : {BIG}",
        f"%b = tensor.insert %old into %a[%i] : {SMALL}",
        insert("r", "b", "t", 0),
    ],
    "late division": [fill("a"), "%k = arith.divui %i, %i : index", insert("r", "a", "t", "%k")],
}


def program(lines):
    body = "\n".join(lines)
    return f"""
    func.func @f(%t: {BIG}, %x: i32, %i: index) -> {BIG} {{
      {body}
      return %r : {BIG}
    }}
    func.func @main() -> i32 {{
      %t = arith.constant dense<[1, 2, 3, 4, 5, 6, 7, 8]> : {BIG}
      %x = arith.constant 9 : i32
      %i = arith.constant 2 : index
      %r = call @f(%t, %x, %i) : ({BIG}, i32, index) -> {BIG}
      %zero = arith.constant dense<0> : tensor<i32>
      %hash = linalg.reduce ins(%r : {BIG}) outs(%zero : tensor<i32>) dimensions = [0]
        (%element: i32, %sum: i32) {{
          %scaled = arith.muli %sum, %x : i32
          %next = arith.addi %scaled, %element : i32
          linalg.yield %next : i32
        }}
      %result = tensor.extract %hash[] : tensor<i32>
      return %result : i32
    }}"""


@pytest.mark.parametrize("name", PLACED)
def test_a_result_is_built_in_its_destination(name):
    text = output(program(PLACED[name]), ELIMINATE)
    assert text.count("tensor.empty") == (name == "late destination")
    assert "memref" not in text


@pytest.mark.parametrize("name", KEPT)
def test_an_empty_tensor_stays_if_its_destination_is_not_free(name):
    assert output(program(KEPT[name]), ELIMINATE) == output(program(KEPT[name]))


def test_the_pass_can_be_nested():
    source = program(PLACED["window"])
    pipeline = "-pass-pipeline=builtin.module({}(eliminate-empty-tensors))"
    assert output(source, pipeline.format("func.func")) == output(source, ELIMINATE)
    assert output(source, pipeline.format("gpu.module")) == output(source)


@pytest.mark.mlir
def test_values_stay_the_same_under_either_bufferizer():
    source = "".join(
        program(lines).replace("@f(", f"@f{k}(").replace("@main", f"@main_{k}")
        for k, lines in enumerate([*PLACED.values(), *KEPT.values()])
    )

    def values(text):
        return {name: outcome.value for name, outcome in execute(text).items()}

    expected, eliminated = values(tools.opt(source, BUFFERIZE)), output(source, ELIMINATE)
    assert values(output(eliminated, BUFFERIZE)) == expected
    assert values(tools.opt(eliminated, BUFFERIZE)) == expected


@pytest.mark.mlir
def test_random_programs_keep_their_values():
    source, expected = batch(range(40, 50))
    generic = "-mlir-print-op-generic"
    eliminated = output(source, ELIMINATE, generic)
    assert eliminated != output(source, generic)
    outcomes = execute(output(eliminated, BUFFERIZE, generic))
    assert {name: outcome.value for name, outcome in outcomes.items()} == expected
