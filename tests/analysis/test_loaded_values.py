"""A tensor that shows a global or a memref is copied exactly if a store could change it."""

import pytest
from support.core import Compiled, function, late

pytestmark = pytest.mark.mlir
M = "memref<4xi32>"
GLOBALS = "".join(
    f"ml_program.global private mutable @{name}(dense<1> : $T) : $T\n" for name in "gh"
)
ONES = f"%m = memref.alloc() : {M}\nlinalg.fill ins(%k1 : i32) outs(%m : {M})"
MEMORIES = {
    "global": (
        "",
        "%v = ml_program.global_load @g : $T",
        "ml_program.global_store @g = %t : $T",
    ),
    "memref": (
        ONES,
        f"%v = bufferization.to_tensor %m : {M} to $T",
        f"memref.store %k9, %m[%c0] : {M}",
    ),
}
SAME = function("%x: $T", "return %x : $T", "same")
RENAMES = {
    "select": "%w = arith.select %p, %v, %t : $T",
    "branch": "%w = scf.if %p -> $T { scf.yield %v : $T } else { scf.yield %t : $T }",
    "loop": """%w = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %v) -> $T {
        scf.yield %a : $T
      }""",
    "call": "%w = func.call @same(%v) : ($T) -> $T",
}
NINES = [9, 9, 9, 9]
each_memory = pytest.mark.parametrize("memory", MEMORIES)


def _check(body: str, snapshots: set[tuple[str, str]], *results: int, callees: str = SAME) -> None:
    result = Compiled(GLOBALS + callees + function("%t: $T, %p: i1", body))
    assert result.rows("value_snapshot") == snapshots
    result.gives(([NINES, 1], results), modes=[{}])


@each_memory
@pytest.mark.parametrize("rename", RENAMES.values(), ids=RENAMES)
def test_a_value_that_goes_on_under_another_name_does_not_see_a_later_store(memory, rename):
    make, load, store = MEMORIES[memory]
    body = f"{make}\n{load}\n{rename}\n{store}\n%x = tensor.extract %w[%c0] : $T\nreturn %x : i32"
    _check(body, {("%v", memory)}, 1)


@each_memory
def test_a_value_that_goes_on_is_not_copied_if_nothing_stores(memory):
    make, load, _ = MEMORIES[memory]
    other = f"ml_program.global_store @h = %t : $T\n{ONES.replace('%m', '%n')}"
    body = f"{make}\n{load}\n{RENAMES['select']}\n{other}\n%x = tensor.extract %w[%c0] : $T"
    _check(f"{body}\nreturn %x : i32", set(), 1)


def test_a_store_before_the_load_is_not_in_its_way():
    make, load, store = MEMORIES["memref"]
    body = f"{make}\n{store}\n{load}\n{RENAMES['select']}\n%x = tensor.extract %w[%c0] : $T"
    _check(f"{body}\nreturn %x : i32", set(), 9)


def test_a_value_that_a_loop_yields_does_not_see_the_next_iteration_s_store():
    body = f"""{ONES}
      %r:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%old = %t, %y = %k0) -> ($T, i32) {{
        %now = arith.index_cast %i : index to i32
        memref.store %now, %m[%c0] : {M}
        %x = tensor.extract %old[%c0] : $T
        %v = bufferization.to_tensor %m : {M} to $T
        scf.yield %v, %x : $T, i32
      }}
      return %r#1 : i32"""
    _check(body, {("%v", "memref")}, 1)


def test_a_returned_global_does_not_see_the_caller_s_store():
    getter = function("", "%v = ml_program.global_load @g : $T\nreturn %v : $T", "get")
    body = """%w = func.call @get() : () -> $T
      ml_program.global_store @g = %t : $T
      %x = tensor.extract %w[%c0] : $T
      return %x : i32"""
    _check(body, {("%v", "global")}, 1, callees=getter)


@pytest.mark.parametrize(("stored", "snapshots"), [("g", {("%v", "global")}), ("h", set())])
def test_a_callee_stores_only_into_its_own_global(stored, snapshots):
    setters = "".join(
        function("%x: $T", f"ml_program.global_store @{name} = %x : $T\nreturn", f"set_{name}")
        for name in "gh"
    )
    body = f"""%v = ml_program.global_load @g : $T
      func.call @set_{stored}(%t) : ($T) -> ()
      %x = tensor.extract %v[%c0] : $T
      return %x : i32"""
    _check(body, snapshots, 1, callees=setters)


def test_a_region_that_may_run_later_keeps_the_value_that_was_loaded():
    region = late("%x = tensor.extract %v[%c0] : $T\nvector.print %x : i32")
    body = f"""%v = ml_program.global_load @g : $T
      {region}
      ml_program.global_store @g = %t : $T
      return"""
    result = Compiled(GLOBALS + function("%t: $T", body))
    assert result.rows("value_snapshot") == {("%v", "global")}
    assert result.cost == (2, 1)


LOADING_LOOPS = {
    "in a branch": f"""
      %r:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%old = %t, %y = %k0) -> ($T, i32) {{
        %now = arith.index_cast %i : index to i32
        memref.store %now, %m[%c0] : {M}
        %x = tensor.extract %old[%c0] : $T
        %w = scf.if %p -> $T {{
          %v = bufferization.to_tensor %m : {M} to $T
          scf.yield %v : $T
        }} else {{
          scf.yield %t : $T
        }}
        scf.yield %w, %x : $T, i32
      }}
      return %r#1 : i32""",
    "made of branches": f"""
      cf.br ^loop(%t, %k0 : $T, i32)
    ^loop(%old: $T, %now: i32):
      memref.store %now, %m[%c0] : {M}
      %x = tensor.extract %old[%c0] : $T
      %v = bufferization.to_tensor %m : {M} to $T
      %next = arith.addi %now, %k1 : i32
      %more = arith.cmpi slt, %next, %k3 : i32
      cf.cond_br %more, ^loop(%v, %next : $T, i32), ^end
    ^end:
      return %x : i32""",
}


@pytest.mark.parametrize("loop", LOADING_LOOPS.values(), ids=LOADING_LOOPS)
def test_an_earlier_store_comes_again_in_any_kind_of_loop(loop):
    _check(f"{ONES}\n{loop}", {("%v", "memref")}, 1)


SHOW = function(f"%n: {M}", f"%v = bufferization.to_tensor %n : {M} to $T\nreturn %v : $T", "show")
PUT = f"memref.global @shared : {M} = dense<1>\n" + function(
    "%x: $T",
    f"""%n = memref.get_global @shared : {M}
      bufferization.materialize_in_destination %x in writable %n : ($T, {M}) -> ()
      return""",
    "put",
)
INDIRECT_STORES = {
    "by the caller": (
        SHOW,
        f"{ONES}\n%w = func.call @show(%m) : ({M}) -> $T\nmemref.store %k9, %m[%c0] : {M}",
    ),
    "by a callee that takes only tensors": (
        PUT,
        f"""%m = memref.get_global @shared : {M}
          %v = bufferization.to_tensor %m : {M} to $T
          %w = tensor.cast %v : $T to $T
          func.call @put(%t) : ($T) -> ()""",
    ),
    "through another view": (
        "",
        f"""%all = memref.alloc() : memref<16xi8>
          %m = memref.view %all[%c0][] : memref<16xi8> to {M}
          %n = memref.view %all[%c0][] : memref<16xi8> to {M}
          memref.store %k1, %m[%c0] : {M}
          %v = bufferization.to_tensor %m : {M} to $T
          %w = tensor.cast %v : $T to $T
          memref.store %k9, %n[%c0] : {M}""",
    ),
}


@pytest.mark.parametrize(("callees", "body"), INDIRECT_STORES.values(), ids=INDIRECT_STORES)
def test_a_store_under_another_name_is_not_seen(callees, body):
    body += "\n%x = tensor.extract %w[%c0] : $T\nreturn %x : i32"
    _check(body, {("%v", "memref")}, 1, callees=callees)


def test_a_value_is_not_copied_to_be_stored_where_it_came_from():
    body = f"""{ONES}
      %v = bufferization.to_tensor %m : {M} to $T
      bufferization.materialize_in_destination %v in writable %m : ($T, {M}) -> ()
      %x = memref.load %m[%c0] : {M}
      return %x : i32"""
    _check(body, set(), 1)


SET = function("%x: $T", "ml_program.global_store @g = %x : $T\nreturn", "set")
UNSEEN = "func.func private @unseen($T)\n"


@pytest.mark.parametrize(
    ("load", "memory"),
    [(MEMORIES["global"][1], "global"), (MEMORIES["memref"][1], "memref")],
)
@pytest.mark.parametrize("calls", [True, False])
def test_code_that_we_cannot_see_may_store(load, memory, calls):
    call = "func.call @unseen(%t) : ($T) -> ()" * calls
    body = f"{load}\n{call}\n%x = tensor.extract %v[%c0] : $T\nreturn %x : i32"
    result = Compiled(GLOBALS + SET + UNSEEN + function(f"%t: $T, %m: {M}", body))
    assert result.rows("value_snapshot") == ({("%v", memory)} if calls else set())


@pytest.mark.parametrize("is_nested", [False, True])
@pytest.mark.parametrize("is_late", [False, True])
def test_a_region_that_runs_late_may_store_after_a_later_load(is_late, is_nested):
    _, load, store = MEMORIES["global"]
    store = f"scf.if %p {{ {store} }}" if is_nested else store
    body = f"{late(store) if is_late else store}\n{load}\n%x = tensor.extract %v[%c0] : $T"
    source = GLOBALS + function("%t: $T, %p: i1", f"{body}\nreturn %x : i32")
    assert Compiled(source).rows("value_snapshot") == ({("%v", "global")} if is_late else set())
