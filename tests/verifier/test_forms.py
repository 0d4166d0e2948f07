"""Outputs that save a copy are proved, and a near twin in which the saving is unsafe is not."""

import pytest
from support.core import READ_ONLY, Compiled, function
from verifier_support import Pair, fails_with

SCAN = Pair(
    """func.func @f(%cache: $3x4, %zeros: $3x4) -> $3x4 {
      %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%stack = %zeros) -> $3x4 {
        %row = tensor.extract_slice %cache[%i, 0] [1, 4] [1, 1] : $3x4 to $4
        %new = linalg.add ins(%row, %row : $4, $4) outs(%row : $4) -> $4
        %next = tensor.insert_slice %new into %stack[%i, 0] [1, 4] [1, 1] : $4 into $3x4
        scf.yield %next : $3x4
      } ~loop
      return %r : $3x4
    }""",
    """func.func @f(%cache: &3x4, %zeros: &3x4) -> &3x4 {
      %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%stack = %cache) -> &3x4 {
        %row = memref.subview %cache[%i, 0] [1, 4] [1, 1] : &3x4 to &4@?
        linalg.add ins(%row, %row : &4@?, &4@?) outs(%row : &4@?) ~new
        scf.yield %stack : &3x4
      } ~loop
      return %r : &3x4
    }""",
)
BACKWARDS = SCAN.both("%row =", "%j = arith.subi %c2, %i : index\n %row =").both("[%i,", "[%j,")
SCAN_READS_STACK = SCAN.both(
    "%row =", "%x = tensor.extract %stack[%c2, %c0] : $3x4\n %row ="
).changed("tensor.extract %stack[%c2, %c0] : $3x4", "memref.load %stack[%c2, %c0] : &3x4")

PREFIX = Pair(
    """func.func @f(%t: $2) -> $8 {
      %e = tensor.empty() : $2
      %e4 = tensor.empty() : $4
      %p = linalg.add ins(%t, %t : $2, $2) outs(%e : $2) -> $2
      %q = linalg.mul ins(%p, %p : $2, $2) outs(%e : $2) -> $2
      %pq = tensor.concat dim(0) %p, %q : ($2, $2) -> $4
      %s = linalg.add ins(%pq, %pq : $4, $4) outs(%e4 : $4) -> $4
      %r = tensor.concat dim(0) %p, %q, %s : ($2, $2, $4) -> $8
      return %r : $8
    }""",
    """func.func @f(%t: &2) -> &8 {
      %all = memref.alloc() : &8
      %head = memref.subview %all[0] [4] [1] : &8 to &4@0
      %tail = memref.subview %all[4] [4] [1] : &8 to &4@4
      %own = memref.alloc() : &4
      %pq = memref.cast %head : &4@0 to &4@0
      %p = memref.subview %pq[0] [2] [1] : &4@0 to &2@0
      %q = memref.subview %pq[2] [2] [1] : &4@0 to &2@2
      linalg.add ins(%t, %t : &2, &2) outs(%p : &2@0) ~p
      linalg.mul ins(%p, %p : &2@0, &2@0) outs(%q : &2@2) ~q
      linalg.add ins(%pq, %pq : &4@0, &4@0) outs(%tail : &4@4) ~s
      return %all : &8
    }""",
)
PREFIX_APART = PREFIX.changed("cast %head : &4@0", "cast %own : &4")
PREFIX_COPIED = PREFIX_APART.changed("return", "memref.copy %pq, %head : &4@0 to &4@0 ~r\n return")

HALVES = Pair(
    """func.func @f(%t: $8) -> $4 {
      %a = tensor.extract_slice %t[2] [2] [1] : $8 to $2
      %b = tensor.extract_slice %t[4] [2] [1] : $8 to $2
      %new = tensor.insert %k1 into %b[%c0] : $2
      %r = tensor.concat dim(0) %a, %new : ($2, $2) -> $4
      return %r : $4
    }""",
    """func.func @f(%t: &8) -> &4@2 {
      %b = memref.subview %t[4] [2] [1] : &8 to &2@4
      memref.store %k1, %b[%c0] : &2@4 ~new
      %r = memref.subview %t[2] [4] [1] : &8 to &4@2
      return %r : &4@2
    }""",
)

FILL = Pair(
    """func.func @f(%t: $2, %x: i32) -> $4 {
      %e = tensor.empty() : $2
      %e4 = tensor.empty() : $4
      %a = linalg.add ins(%t, %t : $2, $2) outs(%e : $2) -> $2
      %full = linalg.fill ins(%x : i32) outs(%e4 : $4) -> $4
      %r = tensor.insert_slice %a into %full[0] [2] [1] : $2 into $4
      return %r : $4
    }""",
    """func.func @f(%t: &2, %x: i32) -> &4 {
      %b = memref.alloc() : &4
      linalg.fill ins(%x : i32) outs(%b : &4) ~full
      %w = memref.subview %b[0] [2] [1] : &4 to &2@0
      linalg.add ins(%t, %t : &2, &2) outs(%w : &2@0) ~a
      return %b : &4
    }""",
)
FILLING = "linalg.fill ins(%x : i32) outs(%b : &4) ~full\n"
FILLED_LATE = FILL.changed(FILLING, "", "return", FILLING + "return")
SPLAT = FILL.both(
    "%full = linalg.fill ins(%x : i32) outs(%e4 : $4) -> $4",
    """%v = vector.broadcast %x : i32 to vector<4xi32>
    %full = vector.transfer_write %v, %e4[%c0] : vector<4xi32>, $4""",
)
EARLY_COPY = FILL.both("%x: i32", "%x: $4").both(
    "%full = linalg.fill ins(%x : i32)", "%full = linalg.copy ins(%x : $4)"
)
EARLY_COPY = EARLY_COPY.changed("$4", "&4", "fill ins(%x : i32)", "copy ins(%x : &4)")

BROADCAST = Pair(
    """func.func @f(%bias: $2, %t: $2x2) -> $2x2 {
      %e = tensor.empty() : $2x2
      %wide = linalg.broadcast ins(%bias : $2) outs(%e : $2x2) dimensions = [0]
      %a = linalg.add ins(%t, %t : $2x2, $2x2) outs(%t : $2x2) -> $2x2
      %r = linalg.matmul ins(%a, %a : $2x2, $2x2) outs(%wide : $2x2) -> $2x2
      return %r : $2x2
    }""",
    """func.func @f(%bias: &2, %t: &2x2) -> &2x2 {
      linalg.add ins(%t, %t : &2x2, &2x2) outs(%t : &2x2) ~a
      %b = memref.alloc() : &2x2
      linalg.broadcast ins(%bias : &2) outs(%b : &2x2) dimensions = [0] ~wide
      linalg.matmul ins(%t, %t : &2x2, &2x2) outs(%b : &2x2) ~r
      return %b : &2x2
    }""",
)
WIDENING = "linalg.broadcast ins(%bias : &2) outs(%b : &2x2) dimensions = [0] ~wide\n"
REPEATED = BROADCAST.changed(
    "linalg.add",
    f"%own = memref.alloc() : &2x2\n {WIDENING.replace('%b ', '%own ') * 2} linalg.add",
)

DYNAMIC = Pair(
    """func.func @f(%s: $?x?, %t: $?x?) -> $?x? {
      %m = tensor.dim %s, %c0 : $?x?
      %n = tensor.dim %t, %c0 : $?x?
      %w = tensor.dim %s, %c1 : $?x?
      %v = tensor.dim %t, %c1 : $?x?
      %es = tensor.empty(%m, %w) : $?x?
      %et = tensor.empty(%n, %v) : $?x?
      %p = linalg.add ins(%s, %s : $?x?, $?x?) outs(%es : $?x?) -> $?x?
      %q = linalg.mul ins(%t, %t : $?x?, $?x?) outs(%et : $?x?) -> $?x?
      %r = tensor.concat dim(0) %p, %q : ($?x?, $?x?) -> $?x?
      return %r : $?x?
    }""",
    """func.func @f(%s: &?x?, %t: &?x?) -> &?x? {
      %m = memref.dim %s, %c0 : &?x?
      %n = memref.dim %t, %c0 : &?x?
      %w = memref.dim %s, %c1 : &?x?
      %v = memref.dim %t, %c1 : &?x?
      %rows = affine.apply affine_map<()[a, b] -> (a + b)>()[%n, %m]
      %b = memref.alloc(%rows, %w) : &?x?
      %p = memref.subview %b[0, 0] [%m, %w] [1, 1] : &?x? to &?x?@0/?,1
      linalg.add ins(%s, %s : &?x?, &?x?) outs(%p : &?x?@0/?,1) ~p
      %q = memref.subview %b[%m, 0] [%n, %v] [1, 1] : &?x? to &?x?@?/?,1
      linalg.mul ins(%t, %t : &?x?, &?x?) outs(%q : &?x?@?/?,1) ~q
      return %b : &?x?
    }""",
)
EQUAL = DYNAMIC.changed("[%n, %v]", "[%n, %w]")

PAD = Pair(
    """func.func @f(%t: $?, %low: index) -> $? {
      %n = tensor.dim %t, %c0 : $?
      %e = tensor.empty(%n) : $?
      %a = linalg.add ins(%t, %t : $?, $?) outs(%e : $?) -> $?
      %r = tensor.pad %a low[%low] high[2] {
      ^bb0(%i: index):
        tensor.yield %k0 : i32
      } : $? to $? ~r
      return %r : $?
    }""",
    """func.func @f(%t: &?, %low: index) -> &? {
      %n = memref.dim %t, %c0 : &?
      %end = arith.addi %n, %low : index
      %size = arith.addi %end, %c2 : index
      %b = memref.alloc(%size) : &?
      %w = memref.subview %b[%low] [%n] [1] : &? to &?@?
      linalg.add ins(%t, %t : &?, &?) outs(%w : &?@?) ~a
      %front = memref.subview %b[0] [%low] [1] : &? to &?@0
      linalg.fill ins(%k0 : i32) outs(%front : &?@0) ~r
      %back = memref.subview %b[%end] [2] [1] : &? to &2@?
      linalg.fill ins(%k0 : i32) outs(%back : &2@?) ~r
      return %b : &?
    }""",
)

LISTED = Pair(
    """func.func @f(%t: $?, %m: i64, %n: i64) -> $?x? {
      %sizes = tensor.from_elements %m, %n : tensor<2xi64>
      %r = tensor.reshape %t(%sizes) : ($?, tensor<2xi64>) -> $?x?
      return %r : $?x?
    }""",
    """func.func @f(%t: &?, %m: i64, %n: i64) -> &?x? {
      %rows = arith.index_cast %m : i64 to index
      %width = arith.index_cast %n : i64 to index
      %r = memref.reinterpret_cast %t to SIZES : &? to &?x?
      return %r : &?x?
    }""".replace("SIZES", "offset: [0], sizes: [%rows, %width], strides: [%width, 1]"),
)

RESHAPED = Pair(
    """func.func @f(%t: $2x2, %into: $8, %i: index) -> $8 {
      %e = tensor.empty() : $2x2
      %a = linalg.add ins(%t, %t : $2x2, $2x2) outs(%e : $2x2) -> $2x2
      %flat = tensor.collapse_shape %a [[0, 1]] : $2x2 into $4
      %any = tensor.cast %flat : $4 to $?
      %r = tensor.insert_slice %any into %into[%i] [%c4] [1] : $? into $8
      return %r : $8
    }""",
    """func.func @f(%t: &2x2, %into: &8, %i: index) -> &8 {
      %w = memref.subview %into[%i] [%c4] [1] : &8 to &?@?
      %four = memref.cast %w : &?@? to &4@?
      %square = memref.expand_shape %four [[0, 1]] output_shape [2, 2] : &4@? into &2x2@?
      linalg.add ins(%t, %t : &2x2, &2x2) outs(%square : &2x2@?) ~a
      return %into : &8
    }""",
)

ARMS = Pair(
    """func.func @f(%t: $2, %into: $8, %i: index, %flag: i1) -> $8 {
      %e = tensor.empty() : $2
      %v = scf.if %flag -> $2 {
        %a = linalg.add ins(%t, %t : $2, $2) outs(%e : $2) -> $2
        scf.yield %a : $2
      } else {
        %z = linalg.fill ins(%k0 : i32) outs(%e : $2) -> $2
        scf.yield %z : $2
      } ~if
      %r = tensor.insert_slice %v into %into[%i] [2] [1] : $2 into $8
      return %r : $8
    }""",
    """func.func @f(%t: &2, %into: &8, %i: index, %flag: i1) -> &8 {
      %w = memref.subview %into[%i] [2] [1] : &8 to &2@?
      %v = scf.if %flag -> &2@? {
        linalg.add ins(%t, %t : &2, &2) outs(%w : &2@?) ~a
        scf.yield %w : &2@?
      } else {
        linalg.fill ins(%k0 : i32) outs(%w : &2@?) ~z
        scf.yield %w : &2@?
      } ~if
      return %into : &8
    }""",
)

GLOBAL = Pair(
    """ml_program.global private mutable @g(dense<0> : $8) : $8
    func.func @f(%t: $2, %i: index) -> i32 {
      %old = ml_program.global_load @g : $8
      %e = tensor.empty() : $2
      %a = linalg.add ins(%t, %t : $2, $2) outs(%e : $2) -> $2
      %new = tensor.insert_slice %a into %old[%i] [2] [1] : $2 into $8
      ml_program.global_store @g = %new : $8 ~store
      %x = tensor.extract %new[%c0] : $8
      return %x : i32
    }""",
    """memref.global "private" @g : &8 = dense<0>
    func.func @f(%t: &2, %i: index) -> i32 {
      %old = memref.get_global @g : &8
      %w = memref.subview %old[%i] [2] [1] : &8 to &2@?
      linalg.add ins(%t, %t : &2, &2) outs(%w : &2@?) ~a
      %x = memref.load %old[%c0] : &8
      return %x : i32
    }""",
)

ROTATION = Pair(
    """func.func @f(%u: $4, %v: $4, %n: index) -> $4 {
      %e = tensor.empty() : $4
      %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %u, %b = %v) -> ($4, $4) {
        %sum = linalg.add ins(%b, %b : $4, $4) outs(%e : $4) -> $4
        %new = linalg.sub ins(%sum, %a : $4, $4) outs(%sum : $4) -> $4
        scf.yield %b, %new : $4, $4
      } ~loop
      return %r#0 : $4
    }""",
    """func.func @f(%u: &4, %v: &4, %n: index) -> &4 {
      %e = memref.alloc() : &4
      %r:3 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %u, %b = %v, %s = %e) -> (&4, &4, &4) {
        linalg.add ins(%b, %b : &4, &4) outs(%s : &4) ~sum
        linalg.sub ins(%s, %a : &4, &4) outs(%s : &4) ~new
        scf.yield %b, %s, %a : &4, &4, &4
      } ~loop
      return %r#0 : &4
    }""",
)

FORMS = {
    "a scan that leaves a row": (SCAN, SCAN.both("to %c3", "to %c2"), "no-contents"),
    "a scan that skips a row": (SCAN, SCAN.both("step %c1", "step %c2"), "no-contents"),
    "a scan that reads its stack": (SCAN, SCAN_READS_STACK, "no-contents"),
    "a backward scan": (BACKWARDS, BACKWARDS.both("%i = %c0", "%i = %c1"), "no-contents"),
    "a placed prefix": (PREFIX, PREFIX_APART, "no-contents"),
    "a copied prefix": (
        PREFIX_COPIED,
        PREFIX_COPIED.both("%p, %q, %s", "%q, %p, %s"),
        "overwritten",
    ),
    "adjacent windows": (HALVES, HALVES.both("%t[2] [2]", "%t[1] [2]"), "not-followed"),
    "an early fill": (FILL, FILLED_LATE, "overwritten"),
    "a fill for a splat": (SPLAT, SPLAT.both("vector<4x", "vector<3x"), "no-contents"),
    "an early linalg.copy": (EARLY_COPY, EARLY_COPY.without("linalg.copy"), "no-contents"),
    "a late broadcast": (
        BROADCAST,
        BROADCAST.changed("%b =", "memref.store %k0, %bias[%c0] : &2\n %b ="),
        "overwritten",
    ),
    "a repeated broadcast": (REPEATED, REPEATED.changed(WIDENING, ""), "no-contents"),
    "a dynamic concat": (DYNAMIC, DYNAMIC.changed("%b[%m, 0]", "%b[%n, 0]"), "overwritten"),
    "sizes that must be equal": (EQUAL, EQUAL.changed("%b[%m, 0]", "%b[%n, 0]"), "overwritten"),
    "a dynamic pad": (PAD, PAD.changed("%b[%end]", "%b[%n]"), "overwritten"),
    "an inverse reshape": (RESHAPED, RESHAPED.changed("%into[%i]", "%into[%c0]"), "overwritten"),
    "listed sizes": (LISTED, LISTED.changed("cast %m", "cast %n"), "differs"),
    "both arms": (ARMS, ARMS.without("linalg.fill"), "no-contents"),
    "a global in place": (GLOBAL, GLOBAL.both("extract %new", "extract %old"), "overwritten"),
    "a global that is not stored": (GLOBAL, GLOBAL.both("@g = %new", "@g = %old"), "overwritten"),
    "three buffers": (ROTATION, ROTATION.changed("%b, %s, %a", "%b, %s, %b"), "overwritten"),
}


@pytest.mark.parametrize("name", FORMS)
def test_a_saving_is_proved_only_if_it_is_safe(name):
    fails_with(*FORMS[name])


def test_an_op_may_not_run_after_the_loops_that_read_its_result():
    add = "linalg.add ins(%t, %t : &2x2, &2x2) outs(%u : &2x2) ~a\n"
    right = Pair(
        """func.func @f(%t: $2x2, %u: $2x2, %out: $4) -> $4 {
          %a = linalg.add ins(%t, %t : $2x2, $2x2) outs(%u : $2x2) -> $2x2
          %r = linalg.unpack %a inner_dims_pos = [0] inner_tiles = [2] into %out : $2x2 -> $4
          return %r : $4
        }""",
        f"""func.func @f(%t: &2x2, %u: &2x2, %out: &4) -> &4 {{
          {add}scf.for %i = %c0 to %c4 step %c1 {{
            %row = arith.divui %i, %c2 : index ~r
            %column = arith.remui %i, %c2 : index ~r
            %x = memref.load %u[%row, %column] : &2x2 ~r
            memref.store %x, %out[%i] : &4 ~r
          }} ~r
          return %out : &4
        }}""",
    )
    fails_with(right, right.changed(add, "", "return", f"{add}return"), "no-contents")


def test_a_slice_of_one_part_of_a_concat_is_apart_from_the_next_part():
    right = Pair(
        """func.func @f(%t: $?) -> $? {
          %a = linalg.add ins(%t, %t : $?, $?) outs(%t : $?) -> $?
          %head = tensor.extract_slice %a[0] [2] [1] : $? to $2
          %b = linalg.mul ins(%head, %head : $2, $2) outs(%head : $2) -> $2
          %r = tensor.concat dim(0) %a, %b : ($?, $2) -> $?
          return %r : $?
        }""",
        """func.func @f(%t: &?) -> &? {
          %n = memref.dim %t, %c0 : &?
          %size = arith.addi %n, %c2 : index
          %all = memref.alloc(%size) : &?
          %first = memref.subview %all[0] [%n] [1] : &? to &?@0
          linalg.add ins(%t, %t : &?, &?) outs(%first : &?@0) ~a
          %head = memref.subview %first[0] [2] [1] : &?@0 to &2@0
          %second = memref.subview %all[%n] [2] [1] : &? to &2@?
          linalg.mul ins(%head, %head : &2@0, &2@0) outs(%second : &2@?) ~b
          return %all : &?
        }""",
    )
    fails_with(right, right.changed("%all[%n] [2]", "%all[%c1] [2]"), "overlap")


@pytest.mark.mlir
def test_two_results_that_may_be_one_argument_are_freed_once():
    callee = """cf.cond_br %p, ^same, ^new
      ^same: return %t, %t : $T, $T
      ^new: %a = tensor.insert %k1 into %t[%c0] : $T
      %b = tensor.insert %k2 into %t[%c0] : $T
      return %a, %b : $T, $T"""
    caller = """%v = tensor.splat %k3 : $T
      %r:2 = func.call @g(%v, %p) : ($T, i1) -> ($T, $T)
      %x = tensor.extract %r#0[%c0] : $T
      %y = tensor.extract %r#1[%c0] : $T
      return %x, %y : i32, i32"""
    source = function(f"%t: $T {READ_ONLY}, %p: i1", callee, "g") + function("%p: i1", caller)
    Compiled(source).gives(([1], [3, 3]), ([0], [1, 2]))


@pytest.mark.mlir
def test_two_functions_may_cut_one_window_of_a_constant_by_their_own_sizes():
    body = """%k = arith.constant dense<7> : $T
      %d = tensor.cast %k : $T to $D
      %m = tensor.expand_shape %d [[0, 1]] output_shape [%n, 2] : $D into tensor<?x2xi32>
      %s = tensor.extract_slice %m[0, 0] [1, 1] [1, 1] : tensor<?x2xi32> to tensor<1x1xi32>
      %x = tensor.extract %s[%c0, %c0] : tensor<1x1xi32>
      return %x : i32"""
    Compiled(function("%n: index", body) + function("%n: index", body, "g")).gives(([2], [7]))
