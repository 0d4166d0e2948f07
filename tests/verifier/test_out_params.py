"""Results that a function leaves in its arguments: out-parameters and donations."""

import pytest
from verifier_support import Pair, fails_with

STEP = Pair(
    """func.func @step(%t: $4, %state: $4 {tf.aliasing_output = 2}) -> ($4, i32, $4) {
      %e = tensor.empty() : $4
      %a = linalg.add ins(%t, %state : $4, $4) outs(%e : $4) -> $4
      %m = linalg.mul ins(%t, %state : $4, $4) outs(%e : $4) -> $4
      return %a, %k1, %m : $4, i32, $4
    }
    func.func @f(%t: $4, %u: $4) -> $4 {
      %r:3 = func.call @step(%t, %u) : ($4, $4) -> ($4, i32, $4)
      %s = linalg.sub ins(%r#0, %r#2 : $4, $4) outs(%r#0 : $4) -> $4
      return %s : $4
    }""",
    """func.func @step(%t: &4, %state: &4, %out: &4) -> i32 {
      linalg.add ins(%t, %state : &4, &4) outs(%out : &4) ~a
      linalg.mul ins(%t, %state : &4, &4) outs(%state : &4) ~m
      return %k1 : i32
    }
    func.func @f(%t: &4, %u: &4, %result: &4) {
      %r = func.call @step(%t, %u, %result) : (&4, &4, &4) -> i32
      linalg.sub ins(%result, %u : &4, &4) outs(%result : &4) ~s
      return
    }""",
)

TWICE = Pair(
    """func.func @twice(%t: $2x?) -> $2x? {
      %r = tensor.concat dim(1) %t, %t : ($2x?, $2x?) -> $2x?
      return %r : $2x?
    }
    func.func @f(%t: $2x?) -> i32 {
      %both = func.call @twice(%t) : ($2x?) -> $2x?
      %x = tensor.extract %both[%c0, %c0] : $2x?
      return %x : i32
    }""",
    """func.func @twice(%t: &2x?, %out: &2x?) {
      %n = memref.dim %t, %c1 : &2x?
      %left = memref.subview %out[0, 0] [2, %n] [1, 1] : &2x? to &2x?@0/?,1
      memref.copy %t, %left : &2x? to &2x?@0/?,1 ~r
      %right = memref.subview %out[0, %n] [2, %n] [1, 1] : &2x? to &2x?@?/?,1
      memref.copy %t, %right : &2x? to &2x?@?/?,1 ~r
      return
    }
    func.func @f(%t: &2x?) -> i32 {
      %n = memref.dim %t, %c1 : &2x?
      %size = arith.muli %n, %c2 : index
      %b = memref.alloc(%size) : &2x?
      func.call @twice(%t, %b) : (&2x?, &2x?) -> () ~both
      %x = memref.load %b[%c0, %c0] : &2x?
      return %x : i32
    }""",
)

RETURNED = Pair(
    """func.func @f(%t: $4, %state: $4 {iree.abi.output = 0 : index}) -> $4 {
      %a = linalg.add ins(%t, %t : $4, $4) outs(%t : $4) -> $4
      return %a : $4
    }""",
    """func.func @f(%t: &4, %state: &4) -> &4 {
      linalg.add ins(%t, %t : &4, &4) outs(%t : &4) ~a
      memref.copy %t, %state : &4 to &4
      return %state : &4
    }""",
)
LEFT = RETURNED.changed(") -> &4 {", ") {", "return %state : &4", "return")

CASES = {
    "an out-parameter is written": (STEP, STEP.changed("outs(%out", "outs(%t"), "no-contents"),
    "a donated result is left in its argument": (
        STEP,
        STEP.changed("outs(%state", "outs(%t"),
        "no-contents",
    ),
    "a caller keeps them apart": (
        STEP,
        STEP.changed("(%t, %u, %result)", "(%t, %u, %t)", "ins(%result", "ins(%t"),
        "overlap",
    ),
    "a caller knows that a donated argument is written": (
        STEP,
        STEP.both("%r#0, %r#2", "%r#0, %u"),
        "overwritten",
    ),
    "a caller gives the right size": (TWICE, TWICE.changed("(%size)", "(%n)"), "differs"),
    "all of a dynamic result is written": (
        TWICE,
        TWICE.without("memref.copy %t, %right"),
        "no-contents",
    ),
    "a donated result may be returned": (RETURNED, RETURNED.without("memref.copy"), "no-contents"),
    "iree.abi.output donates too": (LEFT, LEFT.without("memref.copy"), "no-contents"),
}


@pytest.mark.parametrize("name", CASES)
def test_results_in_arguments(name):
    fails_with(*CASES[name])
