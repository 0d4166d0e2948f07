"""Scatter, sort and scan of IREE and torch-mlir. IREE's own passes lower them, so that they run."""

from collections.abc import Iterator
from dataclasses import replace

import pytest
from support.core import (
    EVERY_MODE,
    READ_ONLY,
    Compiled,
    digest,
    function,
    merged,
    with_calls,
)
from support.execution import execute

import bufferize
from bufferize.extensions import unregister
from bufferize.ir.bindings import ir, passmanager

pytestmark = pytest.mark.parametrize("dialect", ["iree_linalg_ext", "tm_tensor"])

TO_LOOPS = "builtin.module(func.func(torch-iree-tm-tensor-to-linalg-ext,iree-linalg-ext-to-loops))"
INDICES, SCALAR = "tensor<2x1xi32>", "tensor<i32>"


def body(dialect: str, op: str = "arith.addi", type: str = "i32") -> str:
    return f"{{ ^bb0(%x: i32, %y: i32): %z = {op} %x, %y : i32\n{dialect}.yield %z : {type} }}"


def scatter(dialect: str, updates: str, into: str) -> str:
    """In generic form, which is the same for both dialects."""
    return f"""%r = "{dialect}.scatter"({updates}, %i, {into}) <{{dimension_map = array<i64: 0>,
        operandSegmentSizes = array<i32: 2, 1>, unique_indices = false}}> ({body(dialect)})
        : ($H, {INDICES}, $T) -> $T"""


def scan(dialect: str, source: str, into: str, inclusive: bool = True, type: str = "$T") -> str:
    return f"""%r:2 = {dialect}.scan dimension(0) inclusive({str(inclusive).lower()})
        ins({source} : {type}) outs({into}, %a : {type}, {SCALAR}) {body(dialect)}
        -> {type}, {SCALAR}"""


def lowered(text: str) -> str:
    with ir.Context():
        module = ir.Module.parse(text)
        passmanager.PassManager.parse(TO_LOOPS).run(module.operation)
        return str(module)


def assert_gives(compiled: Compiled, arguments: list, results: list) -> None:
    """Each mode is also proved by the verifier, and frees must leave nothing behind."""
    source = with_calls(compiled.source, [(arguments, results)])
    outputs = [Compiled(source, **vars(replace(compiled.options, **mode))) for mode in EVERY_MODE]
    outcomes = execute(merged([lowered(output.text) for output in outputs]))
    for m, output in enumerate(outputs):
        value, leaked = outcomes[f"main_0{m:03}"]
        assert value == digest(results), output.body()
        assert not (output.options.create_deallocs and leaked), output.body()


@pytest.mark.mlir
@pytest.mark.parametrize(("also", "cost"), [("%r", (0, 0)), ("%t", (1, 1))])
def test_a_scatter_updates_its_table_in_place_unless_the_old_one_is_needed(dialect, also, cost):
    code = f"{scatter(dialect, '%u', '%t')}\nreturn %r, {also} : $T, $T"
    compiled = Compiled(function(f"%t: $T, %u: $H, %i: {INDICES}", code))
    assert compiled.cost == cost
    old, new = [1, 2, 3, 4], [1, 2, 33, 4]
    assert_gives(compiled, [old, [10, 20], [[2], [2]]], [new, new if also == "%r" else old])


@pytest.mark.mlir
def test_a_scatter_does_not_overwrite_its_own_updates(dialect):
    code = f"""%u = tensor.extract_slice %t[0] [2] [1] : $T to $H
        {scatter(dialect, "%u", "%t")}
        return %r : $T"""
    compiled = Compiled(function(f"%t: $T, %i: {INDICES}", code))
    assert_gives(compiled, [[1, 2, 3, 4], [[1], [3]]], [[1, 3, 3, 6]])


@pytest.mark.mlir
@pytest.mark.parametrize(("values", "cost"), [("%v", (0, 0)), ("%t", (1, 1))])
def test_a_sort_works_in_place_on_destinations_that_are_apart(dialect, values, cost):
    code = f"""%r:2 = {dialect}.sort dimension(0) outs(%t, {values} : $T, $T) {{
        ^bb0(%x: i32, %y: i32, %p: i32, %q: i32):
          %z = arith.cmpi sle, %x, %y : i32
          {dialect}.yield %z : i1
        }} -> $T, $T
        return %r#0, %r#1 : $T, $T"""
    compiled = Compiled(function("%t: $T, %v: $T", code))
    assert compiled.cost == cost
    second = [8, 6, 5, 7] if values == "%v" else [1, 2, 3, 4]
    assert_gives(compiled, [[3, 2, 4, 1], [5, 6, 7, 8]], [[1, 2, 3, 4], second])


@pytest.mark.mlir
@pytest.mark.parametrize(
    ("inclusive", "cost", "sums"), [(True, (0, 0), [1, 3, 6, 10]), (False, (0, 1), [5, 6, 8, 11])]
)
def test_only_an_inclusive_scan_overwrites_its_input(dialect, inclusive, cost, sums):
    code = f"{scan(dialect, '%t', '%t', inclusive)}\nreturn %r#0, %r#1 : $T, {SCALAR}"
    compiled = Compiled(function(f"%t: $T, %a: {SCALAR}", code))
    assert compiled.cost == cost
    assert_gives(compiled, [[1, 2, 3, 4], 5], [sums, sums[-1]])


@pytest.mark.mlir
def test_a_scan_of_one_element_keeps_its_accumulator(dialect):
    code = f"{scan(dialect, '%t', '%t', type='$D')}\nreturn %r#0, %r#1 : $D, {SCALAR}"
    assert_gives(Compiled(function(f"%t: $D, %a: {SCALAR} {READ_ONLY}", code)), [[7], 5], [[7], 5])


@pytest.mark.mlir
def test_a_cumulative_sum_as_pytorch_exports_it_needs_no_copy_and_frees_its_scratch(dialect):
    code = f"""%e = tensor.empty() : $T
        %o = linalg.fill ins(%k0 : i32) outs(%e : $T) -> $T
        %s = tensor.empty() : {SCALAR}
        %a = linalg.fill ins(%k0 : i32) outs(%s : {SCALAR}) -> {SCALAR}
        {scan(dialect, "%t", "%o")}
        return %r#0 : $T"""
    compiled = Compiled(function(f"%t: $T {READ_ONLY}", code))
    assert compiled.cost == (0, 2)
    assert_gives(compiled, [[1, 2, 3, 4]], [[1, 3, 6, 10]])


@pytest.mark.mlir
def test_a_body_may_read_the_old_value_of_the_destination(dialect):
    code = f"""%r:2 = {dialect}.scan dimension(0) inclusive(true) ins(%t : $T)
        outs(%t, %a : $T, {SCALAR}) {{ ^bb0(%x: i32, %y: i32):
          %old = tensor.extract %t[%c1] : $T
          %z = arith.addi %x, %old : i32
          {dialect}.yield %z : i32
        }} -> $T, {SCALAR}
        return %r#0 : $T"""
    compiled = Compiled(function(f"%t: $T, %a: {SCALAR}", code))
    assert_gives(compiled, [[1, 2, 3, 4], 0], [[1, 3, 5, 7]])


@pytest.fixture
def described(dialect, tmp_path) -> Iterator[None]:
    file = tmp_path / "ops.toml"
    file.write_text(f'[{dialect}.scatter]\nreads = [0, 1]\nupdates = [2]\nrename = "my.scatter"\n')
    names = bufferize.load_descriptions(file)
    yield
    unregister(*names)


def test_a_description_of_the_user_wins(dialect, described):
    code = f"{scatter(dialect, '%u', '%t')}\nreturn %r : $T"
    text = Compiled(function(f"%t: $T, %u: $H, %i: {INDICES}", code)).body()
    assert '"my.scatter"' in text
    assert f"{dialect}.scatter" not in text
