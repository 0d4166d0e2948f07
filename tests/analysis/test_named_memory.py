"""Memrefs that the program names show what its source would, whatever is placed or reused."""

import re

import pytest
from support.core import Compiled, function

from bufferize.errors import BufferizeError

pytestmark = pytest.mark.mlir
M, ANY = "memref<4xi32>", "memref<4xi32, strided<[?], offset: ?>>"
ONES = f"%m = memref.alloc() : {M}\nlinalg.fill ins(%k1 : i32) outs(%m : {M})\n"
SEVENS = "%e = tensor.empty() : $T\n%v = linalg.fill ins(%k7 : i32) outs(%e : $T) -> $T\n"
DELIVER = f"bufferization.materialize_in_destination %v in restrict writable %m : ($T, {M}) -> ()\n"
PEEK = function(f"%m: {M}", f"%x = memref.load %m[%c0] : {M}\nreturn %x : i32", "peek")
POKE = function(f"%m: {M}", f"memref.store %k9, %m[%c0] : {M}\nreturn", "poke")
LOADS = {
    "directly": f"%old = memref.load %m[%c0] : {M}",
    "through a view": f"""%s = memref.subview %m[0] [2] [1] : {M} to memref<2xi32, strided<[1]>>
        %old = memref.load %s[%c0] : memref<2xi32, strided<[1]>>""",
    "in a callee": f"%old = func.call @peek(%m) : ({M}) -> i32",
    "under another name": f"""%s = arith.select %b, %m, %m : {M}
        %old = memref.load %s[%c0] : {M}""",
}


@pytest.mark.parametrize("load", LOADS.values(), ids=LOADS)
def test_a_memref_is_not_written_before_it_is_materialized_in(load):
    body = f"{ONES}{SEVENS}{load}\n{DELIVER}%new = memref.load %m[%c0] : {M}"
    source = PEEK + function("%b: i1", f"{body}\nreturn %old, %new : i32, i32")
    Compiled(source).gives(([1], [1, 7]))


def test_a_load_from_another_allocation_sees_that_one():
    other = ONES.replace("%m", "%n")
    body = f"{ONES}{other}{SEVENS}%old = memref.load %n[%c0] : {M}\n{DELIVER}"
    body += f"%new = memref.load %m[%c0] : {M}\nreturn %old, %new : i32, i32"
    Compiled(function("", body)).gives(([], [1, 7]))


STORES = {
    "directly": f"memref.store %k9, %m[%c0] : {M}",
    "in a callee": f"func.call @poke(%m) : ({M}) -> ()",
    "by materializing": SEVENS + DELIVER.replace("restrict ", ""),
}


@pytest.mark.parametrize("store", STORES.values(), ids=STORES)
def test_a_tensor_without_restrict_does_not_see_a_later_store(store):
    body = f"{ONES}%t = bufferization.to_tensor %m : {M} to $T\n{store}\n"
    body += "%x = tensor.extract %t[%c0] : $T\nreturn %x : i32"
    Compiled(POKE + function("", body)).gives(([], [1]))


def test_a_tensor_that_is_dead_at_the_store_is_not_copied():
    body = f"{ONES}%t = bufferization.to_tensor %m : {M} to $T\n"
    body += f"%x = tensor.extract %t[%c0] : $T\n{STORES['directly']}\nreturn %x : i32"
    result = Compiled(function("", body))
    result.gives(([], [1]))
    assert result.cost == (0, 1)


def test_a_memref_whose_tensor_is_not_used_is_freed():
    body = f"{ONES}%x = memref.load %m[%c0] : {M}\n"
    body += f"%t = bufferization.to_tensor %m restrict writable : {M} to $T\nreturn %x : i32"
    Compiled(function("", body)).gives(([], [1]))


def test_a_store_through_a_writable_to_buffer_leaves_the_tensor_as_it_was():
    body = f"{SEVENS}%m = bufferization.to_buffer %v : $T to {M}\n{STORES['directly']}\n"
    body += f"%x = tensor.extract %v[%c0] : $T\n%y = memref.load %m[%c0] : {M}\n"
    Compiled(function("", body + "return %x, %y : i32, i32")).gives(([], [7, 9]))


def test_a_materialization_reaches_a_memref_through_a_branch():
    body = f"""{ONES}%t = bufferization.to_tensor %m restrict writable : {M} to $T
        %d = scf.if %b -> $T {{ scf.yield %t : $T }} else {{ scf.yield %t : $T }}
        {SEVENS}%r = bufferization.materialize_in_destination %v in %d : ($T, $T) -> $T
        %x = memref.load %m[%c0] : {M}
        return %x : i32"""
    Compiled(function("%b: i1", body)).gives(([0], [7]), ([1], [7]))


def test_a_materialization_that_cannot_reach_its_memref_is_refused():
    body = f"""{ONES}%t = bufferization.to_tensor %m restrict writable : {M} to $T
        %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%d = %t) -> $T {{
          {SEVENS}%n = bufferization.materialize_in_destination %v in %d : ($T, $T) -> $T
          scf.yield %n : $T
        }}
        %x = tensor.extract %t[%c0] : $T
        return %x : i32"""
    with pytest.raises(BufferizeError, match="cannot avoid RaW conflict"):
        Compiled(function("", body)).job.rewrite()


def test_alloc_tensor_is_a_new_buffer():
    body = """%a = tensor.splat %k1 : $T
        %x = tensor.extract %a[%c0] : $T
        %e = bufferization.alloc_tensor() : $T
        %v = linalg.fill ins(%x : i32) outs(%e : $T) -> $T
        return %v : $T"""
    result = Compiled(function("", body))
    result.gives(([], [[1, 1, 1, 1]]))
    assert result.cost == (0, 2)


def test_what_an_unknown_region_reads_is_neither_overwritten_nor_reused():
    body = f"""{SEVENS}"some.task"() ({{
          %x = tensor.extract %v[%c0] : $T
          "some.end"(%x) : (i32) -> ()
        }}) : () -> ()
        %w = tensor.insert %k1 into %v[%c0] : $T
        %s = tensor.splat %k2 : $T
        return %w, %s : $T, $T"""
    text = Compiled(function("", body)).body()
    [read] = re.findall(r"memref\.load (%\w+)", text)
    later = text[text.index("some.end") :]
    assert not re.search(rf"(store %\w+, |outs\(|copy %\w+, ){read}\b", later)


def test_a_slice_whose_stride_may_be_0_is_not_written_in_place():
    body = """%s = tensor.extract_slice %t[0] [2] [%n] : $T to $H
        %w = tensor.insert %k9 into %s[%c0] : $H
        return %w : $H"""
    Compiled(function("%t: $T, %n: index", body)).gives(
        ([[1, 2, 3, 4], 0], [[9, 1]]), ([[1, 2, 3, 4], 2], [[9, 3]])
    )


def test_a_long_chain_of_concats_needs_no_recursion():
    lines = ["%v1 = tensor.splat %k1 : tensor<1xi32>"]
    for n in range(1, 400):
        types = f"(tensor<{n}xi32>, tensor<1xi32>) -> tensor<{n + 1}xi32>"
        lines.append(f"%v{n + 1} = tensor.concat dim(0) %v{n}, %t : {types}")
    lines.append("%x = tensor.extract %v400[%c399] : tensor<400xi32>\nreturn %x : i32")
    Compiled(function("%t: tensor<1xi32>", "\n".join(lines))).gives(([[5]], [5]), modes=[{}])


EXPOSE = function(
    "%x: $T",
    f"%b = bufferization.to_buffer %x read_only : $T to {ANY}\nreturn %b : {ANY}",
    "expose",
)
SECOND_NAMES = {
    "of the tensor": f"%b = bufferization.to_buffer %w read_only : $T to {ANY}",
    "of its update": f"""%new = tensor.insert %k2 into %w[%c1] : $T
      %b = bufferization.to_buffer %new read_only : $T to {ANY}""",
    "from a callee": f"%b = func.call @expose(%w) : ($T) -> {ANY}",
}


@pytest.mark.parametrize("name", SECOND_NAMES.values(), ids=SECOND_NAMES)
def test_nothing_is_built_in_a_memref_that_has_a_second_name_through_a_tensor(name):
    body = f"""{ONES}%w = bufferization.to_tensor %m restrict writable : {M} to $T
      {name}
      {SEVENS}%x = memref.load %b[%c0] : {ANY}
      {DELIVER.replace("restrict ", "")}%y = memref.load %m[%c0] : {M}
      return %x, %y : i32, i32"""
    Compiled(EXPOSE + function("", body)).gives(([], [1, 7]))


@pytest.mark.parametrize(
    ("start", "between", "arguments"),
    [
        (
            f'{ONES}%w = bufferization.to_tensor %m restrict : {M} to $T\n"a.b"(%w) : ($T) -> ()',
            "",
            "",
        ),
        ("", "func.call @unseen(%t) : ($T) -> ()", f"%t: $T, %m: {M}"),
    ],
    ids=["an unknown op", "an unseen callee"],
)
def test_nothing_is_built_in_a_memref_that_unknown_code_may_read(start, between, arguments):
    body = f"{start}\n{SEVENS}{between}\n{DELIVER}return"
    source = "func.func private @unseen($T)\n" + function(arguments, body)
    assert Compiled(source, allow_unknown_ops=True).rows("site_placed") == set()


def test_a_value_is_not_built_in_a_memref_that_is_allocated_later():
    body = f"""{SEVENS}%m = memref.alloc() : {M}
      {DELIVER}%x = memref.load %m[%c0] : {M}
      return %x : i32"""
    Compiled(function("", body)).gives(([], [7]))


def test_nothing_else_is_put_in_a_memref_that_an_update_shows():
    body = f"""{ONES}%w = bufferization.to_tensor %m restrict writable : {M} to $T
      %new = tensor.insert %k2 into %w[%c1] : $T
      {SEVENS}%x = memref.load %m[%c0] : {M}
      %r = bufferization.materialize_in_destination %v in %new : ($T, $T) -> $T
      %y = memref.load %m[%c0] : {M}
      return %x, %y : i32, i32"""
    Compiled(function("", body)).gives(([], [1, 7]))


@pytest.mark.parametrize(
    "way",
    [
        "%d = tensor.insert %k2 into %s[%c1] : $T",
        "%d = func.call @same(%s) : ($T) -> $T",
    ],
    ids=["an update", "a call"],
)
def test_a_materialization_is_refused_if_a_copy_lies_further_back_on_its_way(way):
    body = f"""{ONES}%w = bufferization.to_tensor %m restrict writable : {M} to $T
      %s = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %w) -> $T {{
        %b = tensor.insert %k3 into %a[%i] : $T
        scf.yield %b : $T
      }}
      {way}
      {SEVENS}%r = bufferization.materialize_in_destination %v in %d : ($T, $T) -> $T
      %x = tensor.extract %w[%c0] : $T
      return %x : i32"""
    same = function("%x: $T", "return %x : $T", "same")
    with pytest.raises(BufferizeError, match="cannot avoid RaW conflict"):
        _ = Compiled(same + function("", body)).text
