"""`-buffer-deallocation-pipeline`: the caller owns every result, and reallocations are expanded."""

import sys
from pathlib import Path

import pytest
from memory_support import T, check_runs, program
from memref_programs import batch
from support.execution import execute
from support.tools import opt, pipe

TOOL = Path(sys.executable).with_name("bufferize-opt")
PIPELINE = "-buffer-deallocation-pipeline"
INFER = f"{PIPELINE}=private-function-dynamic-ownership"
NESTED = "-pass-pipeline=builtin.module(func.func(buffer-deallocation-pipeline))"
GLOBAL = f'memref.global "private" constant @k : {T} = dense<5>'

pytestmark = pytest.mark.mlir


def freed(text, flag=PIPELINE):
    return pipe(TOOL, ["-opt-tool=none", "-allow-unregistered-dialect", flag], text)


def with_callee(body, visibility=""):
    """`@g` has `body`, and returns `%p` and `%q`. Its caller reads both."""
    callee = f"""{GLOBAL}
    func.func {visibility} @g(%arg: $T, %c: i1) -> ($T, $T) {{
      {body}
      return %p, %q : $T, $T
    }}"""
    caller = """%p, %q = func.call @g(%arg, %c) : ($T, i1) -> ($T, $T)
      %y = READ %p
      %z = READ %q
      %x = arith.addi %y, %z : i32"""
    return program(caller, callee)


def same(name, source):
    return f"{name} = memref.cast {source} : $T to $T"


NEW_P = "%p = NEW 1\n"
CALLEES = {
    "new": (f"{NEW_P}%q = NEW 2", 0, False),
    "argument": (NEW_P + same("%q", "%arg"), 1, False),
    "constant": (f"{NEW_P}%q = memref.get_global @k : $T", 1, False),
    "twice": (NEW_P + same("%q", "%p"), 1, False),
    "stack": (f"{NEW_P}%q = memref.alloca() : $T\n memref.copy %p, %q : $T to $T", 2, False),
    "new or argument": (f"{NEW_P}%n = NEW 2\n%q = arith.select %c, %n, %arg : $T", 1, True),
    "new or constant": (
        f"{NEW_P}%n = NEW 2\n%k = memref.get_global @k : $T\n%q = arith.select %c, %k, %n : $T",
        1,
        True,
    ),
    "new or twice": (f"{NEW_P}%n = NEW 2\n%q = arith.select %c, %n, %p : $T", 1, True),
}


@pytest.mark.parametrize(("body", "copies", "compares"), CALLEES.values(), ids=CALLEES)
def test_a_caller_may_free_every_result(body, copies, compares):
    source = with_callee(body)
    frees = f"memref.dealloc %p : {T} memref.dealloc %q : {T} %x = arith.addi"
    text = freed(source.replace("%x = arith.addi", frees))
    callee = text.partition("func.func @f")[0]
    assert (callee.count("memref.copy"), "scf.if" in callee) == (copies, compares)
    assert execute(text)["main"].leaked == 0
    if "alloca" not in body:
        check_runs(source, text)
        check_runs(source, freed(source, NESTED))


VIEW = """%at = arith.constant 16 : index
  %bytes = memref.alloc() : memref<32xi8>
  %n = memref.view %bytes[%at][] : memref<32xi8> to $T
"""
KEPT = '%n = NEW 2\n"my.keep"(%n) : ($T) -> ()\n'


@pytest.mark.parametrize(
    ("body", "copies"),
    [
        (VIEW + same("%q", "%n"), 0),
        (VIEW + "%q = arith.select %c, %n, %arg : $T", 1),
        (KEPT + same("%q", "%n"), 0),
        (KEPT + "%q = arith.select %c, %n, %arg : $T", 1),
        (KEPT + "%o = NEW 3\n%q = arith.select %c, %n, %o : $T", 1),
        ("%q = memref.alloc() {bufferization.manual_deallocation} : $T", 1),
        ("%n = NEW 2\n%s = memref.alloca() : $T\n%q = arith.select %c, %n, %s : $T", 1),
    ],
)
def test_a_result_that_no_comparison_identifies_is_always_copied(body, copies):
    callee = freed(with_callee(NEW_P + body)).partition("func.func @f")[0]
    assert callee.count("memref.copy") == callee.count("\n    memref.copy") == copies


def test_private_functions_can_be_spared_their_copies():
    source = with_callee(CALLEES["argument"][0], "private")
    assert "memref.copy" in freed(source)
    text = freed(source, INFER)
    assert "memref.copy" not in text
    check_runs(source, text)
    assert "memref.copy" in freed(with_callee(CALLEES["argument"][0]), INFER)
    taken = f"func.func @h() {{ %g = func.constant @g : ({T}, i1) -> ({T}, {T}) return }}"
    assert "memref.copy" in freed(source + taken, INFER)


def test_a_result_that_is_handed_on_is_copied_once():
    source = f"""func.func @inner(%a: {T}) -> {T} {{ return %a : {T} }}
    func.func @outer(%a: {T}) -> {T} {{
      %r = call @inner(%a) : ({T}) -> {T}
      return %r : {T}
    }}"""
    assert freed(source).count("memref.copy") == 1
    inner, outer = freed(source.replace("func @inner", "func private @inner"), INFER).split(
        "@outer"
    )
    assert (inner.count("memref.copy"), outer.count("memref.copy")) == (0, 1)


def test_a_copy_keeps_a_layout_with_an_offset():
    view = "memref<2xi32, strided<[2], offset: 1>>"
    callee = f"""func.func @g(%a: $T) -> {view} {{
      %v = memref.subview %a[1] [2] [2] : $T to {view}
      return %v : {view}
    }}"""
    source = program(
        f"%v = func.call @g(%arg) : ($T) -> {view}\n%x = memref.load %v[%c1] : {view}", callee
    )
    check_runs(source, freed(source))


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_reallocation_is_expanded_and_nothing_leaks(by_hand):
    source = program(f"""%a = NEW 6
      %size = arith.addi %n, %n : index
      %more = arith.addi %size, %c1 : index
      %b = memref.realloc %a(%more) : $T to memref<?xi32>
      %d = memref.realloc %b : memref<?xi32> to memref<6xi32>
      %x = memref.load %d[%c0] : memref<6xi32>
      {"memref.dealloc %d : memref<6xi32>" * by_hand}""")
    text = freed(source)
    assert "memref.realloc" not in text
    check_runs(opt(source, "-expand-realloc"), text)


def test_a_nested_pipeline_leaves_other_functions_alone():
    function = f"func.func @f(%a: {T}) -> {T} {{ %n = memref.alloc() : {T} return %a : {T} }}"
    outer, inner = freed(f"{function} module @inner {{ {function} }}", NESTED).split("@inner")
    assert (outer.count("memref.dealloc"), outer.count("memref.copy")) == (1, 1)
    assert (inner.count("memref.dealloc"), inner.count("memref.copy")) == (0, 0)


def test_random_programs_leak_nothing():
    """Their results are kept only without the copies, since they write through aliases."""
    source = batch(range(20))
    outcomes = execute(freed(source))
    assert {outcome.leaked for outcome in outcomes.values()} == {0}
    check_runs(source, freed(source, INFER))
