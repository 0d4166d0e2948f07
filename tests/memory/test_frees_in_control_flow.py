"""Buffers are freed once, right after their last use, with run-time checks only where needed."""

import pytest
from memory_support import check_runs, freed, is_static, program
from support.execution import opt

pytestmark = pytest.mark.mlir

SWAP = """
%r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%p = {init}, %q = %spare) -> ($T, $T) {{
  linalg.add ins(%p, %p : $T, $T) outs(%q : $T)
  scf.yield %q, %p : $T, $T
}}
%x = READ %r#0
"""
RENEW = """
%r = scf.for %i = %c0 to %n step %c1 iter_args(%p = {init}) -> $T {{
  %q = NEW 0
  linalg.add ins(%p, %p : $T, $T) outs(%q : $T)
  scf.yield %q : $T
}}
%x = READ %r
"""

STATIC = {
    "both arms allocate": """
        %r = scf.if %c -> $T {
          %a = NEW 1
          scf.yield %a : $T
        } else {
          %b = NEW 2
          scf.yield %b : $T
        }
        %x = READ %r""",
    "one arm replaces an owned buffer": """
        %a = NEW 1
        %r = scf.if %c -> $T {
          %b = NEW 2
          scf.yield %b : $T
        } else {
          scf.yield %a : $T
        }
        %x = READ %r""",
    "select of two new buffers": """
        %a = NEW 1
        %b = NEW 2
        %r = arith.select %c, %a, %b : $T
        %x = READ %r""",
    "select of a new buffer and an argument": """
        %a = NEW 1
        %r = arith.select %c, %a, %arg : $T
        %x = READ %r""",
    "loop renews an owned buffer": "%a = NEW 1" + RENEW.format(init="%a"),
    "loop swaps owned buffers": "%a = NEW 1\n%spare = NEW 0" + SWAP.format(init="%a"),
    "loop swaps an argument": "%spare = NEW 0" + SWAP.format(init="%arg"),
    "branch loop renews an owned buffer": """
        %a = NEW 1
        cf.br ^head(%c0, %a : index, $T)
        ^head(%i: index, %p: $T):
        %more = arith.cmpi ult, %i, %n : index
        cf.cond_br %more, ^body, ^exit
        ^body:
        %q = NEW 0
        linalg.add ins(%p, %p : $T, $T) outs(%q : $T)
        %j = arith.addi %i, %c1 : index
        cf.br ^head(%j, %q : index, $T)
        ^exit:
        %x = READ %p""",
    "scratch in parallel loops": """
        %sum = NEW 0
        scf.forall (%i) in (2) {
          %a = NEW 3
          scf.parallel (%j) = (%c0) to (%c1) step (%c1) {
            %b = NEW 4
            %y = READ %b
            memref.store %y, %a[%j] : $T
          }
          %z = READ %a
          memref.store %z, %sum[%i] : $T
        }
        %x = READ %sum""",
    "scratch in a linalg body": """
        %out = NEW 0
        linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
            outs(%out : $T) {
        ^body(%old: i32):
          %a = NEW 5
          %y = READ %a
          linalg.yield %y : i32
        }
        %x = READ %out""",
    "view of a new buffer leaves its region": """
        %r = scf.execute_region -> memref<2xi32, strided<[1], offset: 2>> {
          %a = NEW 6
          %v = memref.subview %a[2] [2] [1] : $T to memref<2xi32, strided<[1], offset: 2>>
          scf.yield %v : memref<2xi32, strided<[1], offset: 2>>
        }
        %x = memref.load %r[%c0] : memref<2xi32, strided<[1], offset: 2>>""",
    "affine.if without else": """
        %a = NEW 1
        affine.if affine_set<()[s] : (s - 1 >= 0)>()[%n] {
          %y = READ %a
          %b = NEW 2
          memref.store %y, %arg[%c0] : $T
        }
        %x = READ %arg""",
}

DYNAMIC = {
    "loop renews an argument": RENEW.format(init="%arg"),
    "loop renews sometimes": """
        %r = scf.for %i = %c0 to %n step %c1 iter_args(%p = %arg) -> $T {
          %q = NEW 3
          %s = arith.select %c, %p, %q : $T
          scf.yield %s : $T
        }
        %x = READ %r""",
    "unranked view": """
        %r = scf.if %c -> memref<*xi32> {
          %a = NEW 1
          %v = memref.reinterpret_cast %a to offset: [0], sizes: [4], strides: [1] : $T to $T
          %u = memref.cast %v : $T to memref<*xi32>
          scf.yield %u : memref<*xi32>
        } else {
          %u = memref.cast %arg : $T to memref<*xi32>
          scf.yield %u : memref<*xi32>
        }
        %ranked = memref.cast %r : memref<*xi32> to $T
        %x = READ %ranked""",
    "switch default takes a flagged result": """
        %r = scf.if %c -> $T {
          %a = NEW 1
          scf.yield %a : $T
        } else {
          scf.yield %arg : $T
        }
        %k = arith.index_cast %n : index to i32
        cf.switch %k : i32, [default: ^exit(%r : $T), 2: ^exit(%arg : $T)]
        ^unreachable:
        cf.br ^exit(%arg : $T)
        ^exit(%p: $T):
        %x = READ %p""",
}


def op_lines(text: str) -> list[str]:
    """Return the lines of `@f`."""
    return [line.strip() for line in text[: text.index("@main")].splitlines()]


@pytest.mark.parametrize("name", STATIC)
def test_static_ownership_needs_no_check(name):
    source = program(STATIC[name])
    result = freed(source)
    assert is_static(result)
    check_runs(source, result)


@pytest.mark.parametrize("name", DYNAMIC)
def test_dynamic_ownership_is_tracked(name):
    source = program(DYNAMIC[name])
    result = freed(source)
    assert not is_static(result)
    check_runs(source, result)


@pytest.mark.parametrize("use", ["%y = READ %a", "%d = memref.dim %a, %c0 : $T"])
def test_the_free_follows_the_last_use(use):
    lines = op_lines(freed(program(f"%a = NEW 1\n%x = READ %a\n{use}\n%z = READ %arg")))
    at = lines.index("memref.dealloc %alloc : memref<4xi32>")
    assert "%alloc" in lines[at - 1]
    assert "memref.load %arg0" in lines[at + 1]


def test_a_buffer_is_freed_inside_the_arm_that_allocates_another():
    lines = op_lines(freed(program(STATIC["one arm replaces an owned buffer"])))
    start = next(k for k, line in enumerate(lines) if "scf.if" in line)
    assert lines[start + 1] == "memref.dealloc %alloc : memref<4xi32>"


@pytest.mark.parametrize("name", ["loop swaps owned buffers", "loop swaps an argument"])
def test_a_swapping_loop_frees_nothing_per_iteration(name):
    result = freed(program(STATIC[name]))
    assert "dealloc" not in result[result.index("scf.for") : result.index("scf.yield")]


def test_a_chain_of_branches_holds_one_buffer_at_a_time():
    steps = "".join(
        f"""cf.cond_br %c, ^new{k}, ^join{k}(%t{k} : $T)
        ^new{k}:
        %u{k} = NEW 0
        memref.copy %t{k}, %u{k} : $T to $T
        cf.br ^join{k}(%u{k} : $T)
        ^join{k}(%t{k + 1}: $T):
        """
        for k in range(3)
    )
    source = program(f"%t0 = NEW 4\n{steps}%x = READ %t3")
    result = freed(source)
    lines = op_lines(result)
    assert all("dealloc" in lines[k + 1] for k, line in enumerate(lines) if "memref.copy" in line)
    assert is_static(result)
    check_runs(source, result)


def test_shape_assuming_passes_a_buffer_on():
    body = """
    %w = shape.const_witness true
    %r = shape.assuming %w -> $T {
      %a = NEW 1
      %s = arith.select %c, %a, %arg : $T
      shape.assuming_yield %s : $T
    }
    %x = READ %r"""
    source = program(body)
    check_runs(opt(source, "-canonicalize"), opt(freed(source), "-canonicalize"))
