"""Each kind of fault is found in a damaged output, whose twin is proved."""

import pytest
from verifier_support import Pair, fails_with

UPDATE = Pair(
    """func.func @f(%t: $4, %i: index) -> ($4, i32) {
      %new = tensor.insert %k1 into %t[%i] : $4
      %old = tensor.extract %t[%i] : $4
      return %new, %old : $4, i32
    }""",
    """func.func @f(%t: &4, %i: index) -> (&4, i32) {
      %b = memref.alloc() : &4
      memref.copy %t, %b : &4 to &4 ~new
      memref.store %k1, %b[%i] : &4 ~new
      %old = memref.load %t[%i] : &4
      return %b, %old : &4, i32
    }""",
)
IN_PLACE = UPDATE.changed("memref.alloc() : &4", "memref.cast %t : &4 to &4")
DEAD = UPDATE.both("return %new", "return %t").changed("return %b", "return %t")

CHAIN = Pair(
    """func.func @f(%t: $4) -> i32 {
      %e = tensor.empty() : $4
      %a = linalg.add ins(%t, %t : $4, $4) outs(%e : $4) -> $4
      %m = linalg.mul ins(%t, %t : $4, $4) outs(%e : $4) -> $4
      %s = linalg.sub ins(%a, %m : $4, $4) outs(%a : $4) -> $4
      %x = tensor.extract %s[%c0] : $4
      return %x : i32
    }""",
    """func.func @f(%t: &4) -> i32 {
      %arena = memref.alloc() : memref<32xi8>
      %u = memref.view %arena[%c0][] : memref<32xi8> to &4
      %v = memref.view %arena[%c16][] : memref<32xi8> to &4
      linalg.add ins(%t, %t : &4, &4) outs(%u : &4) ~a
      linalg.mul ins(%t, %t : &4, &4) outs(%v : &4) ~m
      linalg.sub ins(%u, %v : &4, &4) outs(%u : &4) ~s
      %x = memref.load %u[%c0] : &4
      memref.dealloc %arena : memref<32xi8>
      return %x : i32
    }""",
)
FREE = "memref.dealloc %arena : memref<32xi8>\n"

LOOP = Pair(
    """func.func @f(%t: $4, %n: index) -> i32 {
      %r = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %k0) -> i32 {
        %old = tensor.extract %t[%c0] : $4
        %new = tensor.insert %sum into %t[%c0] : $4
        %x = tensor.extract %new[%i] : $4
        %y = arith.addi %old, %x : i32
        scf.yield %y : i32
      } ~loop
      return %r : i32
    }""",
    """func.func @f(%t: &4, %n: index) -> i32 {
      %b = memref.alloc() : &4
      %r = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %k0) -> i32 {
        %old = memref.load %t[%c0] : &4
        memref.copy %t, %b : &4 to &4 ~new
        memref.store %sum, %b[%c0] : &4 ~new
        %x = memref.load %b[%i] : &4
        %y = arith.addi %old, %x : i32
        scf.yield %y : i32
      } ~loop
      return %r : i32
    }""",
)

THREADS = Pair(
    """func.func @f(%t: $4, %out: &4) {
      scf.forall (%i) in (4) {
        %w = tensor.insert %k1 into %t[%i] : $4
        %x = tensor.extract %w[%c0] : $4
        memref.store %x, %out[%i] : &4 ~store
      } ~threads
      return
    }""",
    """func.func @f(%t: &4, %out: &4) {
      %shared = memref.alloc() : &4
      scf.forall (%i) in (4) {
        %b = memref.alloc() : &4
        memref.copy %t, %b : &4 to &4 ~w
        memref.store %k1, %b[%i] : &4 ~w
        %x = memref.load %b[%c0] : &4
        memref.store %x, %out[%i] : &4 ~store
      } ~threads
      return
    }""",
)
RACE = THREADS.changed("%b = memref.alloc() : &4", "%b = memref.cast %shared : &4 to &4")

TILES = Pair(
    """func.func @f(%t: $3) -> $3 {
      %r = scf.forall (%i) in (2) shared_outs(%shared = %t) -> $3 {
        %s = tensor.extract_slice %t[%i] [2] [1] : $3 to $2
        %own = tensor.empty() : $2
        %a = linalg.add ins(%s, %s : $2, $2) outs(%own : $2) -> $2
        %m = linalg.mul ins(%a, %a : $2, $2) outs(%own : $2) -> $2
        scf.forall.in_parallel {
          tensor.parallel_insert_slice %m into %shared[%i] [2] [1] : $2 into $3 ~put
        } ~end
      } ~threads
      return %r : $3
    }""",
    """func.func @f(%t: &3) -> &3 {
      %b = memref.alloc() : &3
      memref.copy %t, %b : &3 to &3 ~threads
      scf.forall (%i) in (2) {
        %s = memref.subview %t[%i] [2] [1] : &3 to &2@?
        %w = memref.subview %b[%i] [2] [1] : &3 to &2@?
        %own = memref.alloc() : &2
        %first = memref.cast %own : &2 to &2@?
        linalg.add ins(%s, %s : &2@?, &2@?) outs(%first : &2@?) ~a
        linalg.mul ins(%first, %first : &2@?, &2@?) outs(%w : &2@?) ~m
      } ~threads
      return %b : &3
    }""",
)
OWN_TILES = TILES.both(
    "%own = tensor.empty() : $2", "%own = tensor.extract_slice %shared[%i] [2] [1] : $3 to $2"
)
IN_INIT = "memref.alloc() : &3", "memref.cast %t : &3 to &3"

STRIDE_0 = Pair(
    """func.func @f(%t: $4) -> i32 {
      %s = tensor.extract_slice %t[1] [4] [0] : $4 to $4
      %new = tensor.insert %k1 into %s[%c0] : $4
      %x = tensor.extract %new[%c1] : $4
      return %x : i32
    }""",
    """func.func @f(%t: &4) -> i32 {
      %s = memref.subview %t[1] [4] [0] : &4 to &4@1/0
      %b = memref.alloc() : &4
      memref.copy %s, %b : &4@1/0 to &4 ~new
      memref.store %k1, %b[%c0] : &4 ~new
      %x = memref.load %b[%c1] : &4
      return %x : i32
    }""",
)

FREES = Pair(
    """func.func @f() {
      %a = bufferization.alloc_tensor() : $4
      %b = bufferization.alloc_tensor() : $4
      bufferization.dealloc_tensor %a : $4 ~first
      bufferization.dealloc_tensor %b : $4 ~second
      return
    }""",
    """func.func @f() {
      %a = memref.alloc() : &4
      %b = memref.alloc() : &4
      memref.dealloc %a : &4 ~first
      memref.dealloc %b : &4 ~second
      return
    }""",
)

STAGED = Pair(
    """func.func @f() -> i32 {
      %a = memref.alloc() : &4
      memref.store %k1, %a[%c0] : &4 ~first
      %t = bufferization.to_tensor %a restrict : &4 to $4
      %b = memref.alloc() : &4
      memref.store %k2, %b[%c0] : &4 ~second
      %x = tensor.extract %t[%c0] : $4
      return %x : i32
    }""",
    """func.func @f() -> i32 {
      %arena = memref.alloc() : memref<32xi8>
      %a = memref.view %arena[%c0][] : memref<32xi8> to &4
      memref.store %k1, %a[%c0] : &4 ~first
      %b = memref.view %arena[%c16][] : memref<32xi8> to &4
      memref.store %k2, %b[%c0] : &4 ~second
      %x = memref.load %a[%c0] : &4
      return %x : i32
    }""",
)
TWO_NAMES = Pair(
    """func.func @f(%t: $4) -> i32 {
      %a = memref.alloc() : &4
      memref.store %k1, %a[%c0] : &4 ~first
      %b = memref.alloc() : &4
      bufferization.materialize_in_destination %t in writable %b : ($4, &4) -> () ~second
      %x = memref.load %a[%c0] : &4
      return %x : i32
    }""",
    """func.func @f(%t: &4) -> i32 {
      %a = memref.alloc() : &4
      memref.store %k1, %a[%c0] : &4 ~first
      %b = memref.alloc() : &4
      memref.copy %t, %b : &4 to &4 ~second
      %x = memref.load %a[%c0] : &4
      return %x : i32
    }""",
)
PROMISE = Pair(
    """func.func @f(%t: $4) -> i32 {
      %x = tensor.extract %t[%c1] : $4
      return %x : i32
    }""",
    """func.func @f(%t: &4@?) -> i32 {
      %x = memref.load %t[%c1] : &4@?
      return %x : i32
    }""",
)
HOISTED = STAGED.changed("%b", "%spare")

CARRIED = Pair(
    """func.func @f(%m: &4, %n: index, %t: $4) {
      %r = scf.for %i = %c0 to %n step %c1 iter_args(%old = %m) -> &4 {
        %k = arith.index_cast %i : index to i32
        %full = linalg.fill ins(%k : i32) outs(%t : $4) -> $4
        %new = bufferization.to_buffer %full read_only : $4 to &4
        %x = memref.load %old[%c0] : &4
        scf.yield %new : &4
      } ~loop
      return
    }""",
    """func.func @f(%m: &4, %n: index, %t: &4) {
      %r = scf.for %i = %c0 to %n step %c1 iter_args(%old = %m) -> &4 {
        %k = arith.index_cast %i : index to i32
        %b = memref.alloc() : &4
        linalg.fill ins(%k : i32) outs(%b : &4) ~full
        %x = memref.load %old[%c0] : &4
        scf.yield %b : &4
      } ~loop
      return
    }""",
)

NAMED = Pair(
    """func.func @f(%m: &4) -> (i32, i32) {
      %t = bufferization.to_tensor %m restrict : &4 to $4
      %new = tensor.insert %k1 into %t[%c0] : $4
      %x = tensor.extract %new[%c1] : $4
      %y = memref.load %m[%c0] : &4
      return %x, %y : i32, i32
    }""",
    """func.func @f(%m: &4) -> (i32, i32) {
      %b = memref.alloc() : &4
      memref.copy %m, %b : &4 to &4 ~new
      memref.store %k1, %b[%c0] : &4 ~new
      %x = memref.load %b[%c1] : &4
      %y = memref.load %m[%c0] : &4
      return %x, %y : i32, i32
    }""",
)

CALL = Pair(
    """func.func private @g(%t: $4) -> $4 {
      %new = tensor.insert %k1 into %t[%c0] : $4
      return %new : $4
    }
    func.func @f(%t: $4) -> ($4, i32) {
      %r = func.call @g(%t) : ($4) -> $4
      %old = tensor.extract %t[%c0] : $4
      return %r, %old : $4, i32
    }""",
    """func.func private @g(%t: &4) -> &4 {
      memref.store %k1, %t[%c0] : &4 ~new
      return %t : &4
    }
    func.func @f(%t: &4) -> (&4, i32) {
      %b = memref.alloc() : &4
      memref.copy %t, %b : &4 to &4 ~r
      %r = func.call @g(%b) : (&4) -> &4
      %old = memref.load %t[%c0] : &4
      return %r, %old : &4, i32
    }""",
)

SIZED = Pair(
    """func.func @f(%t: $?, %n: index, %other: index) -> $? {
      %e = tensor.empty(%n) : $?
      %a = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%e : $?) {
      ^bb0(%old: i32):
        %at = linalg.index 0 : index
        %x = arith.index_cast %at : index to i32
        linalg.yield %x : i32
      } -> $? ~a
      %s = linalg.add ins(%a, %a : $?, $?) outs(%a : $?) -> $?
      return %s : $?
    }""",  # noqa: E501
    """func.func @f(%t: &?, %n: index, %other: index) -> &? {
      %b = memref.alloc(%n) : &?
      linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%b : &?) {
      ^bb0(%old: i32):
        %at = linalg.index 0 : index
        %x = arith.index_cast %at : index to i32
        linalg.yield %x : i32
      } ~a
      linalg.add ins(%b, %b : &?, &?) outs(%b : &?) ~s
      return %b : &?
    }""",  # noqa: E501
)

SHIFT = Pair(
    """func.func @f(%t: $8) -> $8 {
      %s = tensor.extract_slice %t[0] [4] [1] : $8 to $4
      %r = tensor.insert_slice %s into %t[2] [4] [1] : $4 into $8
      return %r : $8
    }""",
    """func.func @f(%t: &8) -> &8 {
      %s = memref.subview %t[0] [4] [1] : &8 to &4@0
      %w = memref.subview %t[2] [4] [1] : &8 to &4@2
      %b = memref.alloc() : &4
      memref.copy %s, %b : &4@0 to &4 ~r
      memref.copy %b, %w : &4 to &4@2 ~r
      return %t : &8
    }""",
)

STORE = Pair(
    """func.func @f(%t: $4, %m: &4) {
      bufferization.materialize_in_destination %t in writable %m : ($4, &4) -> () ~put
      return
    }""",
    """func.func @f(%t: &4, %m: &4) {
      memref.copy %t, %m : &4 to &4 ~put
      return
    }""",
)

ELEMENTS = Pair(
    f"""func.func @f() -> $70 {{
      %r = tensor.from_elements {", ".join(f"%k{k}" for k in range(70))} : $70
      return %r : $70
    }}""",
    "func.func @f() -> &70 {\n %b = memref.alloc() : &70\n"
    + "".join(f"memref.store %k{k}, %b[%c{k}] : &70 ~r\n" for k in range(70))
    + "return %b : &70\n}",
)

COUNTER = """ml_program.global private mutable @g(0 : i32) : i32
    func.func @f() {
      ml_program.global_store @g = %k1 : i32 ~store
      return
    }"""
SCALAR = Pair(COUNTER, COUNTER)

MASK = 'vector.mask %m {{ {} loc("read") }} : vector<4xi1> -> vector<4xi32> ~mask'
READ = "vector.transfer_read %t[%c0], %k0 : {}, vector<4xi32>"
MASKED = Pair(
    *(
        f"""func.func @f(%t: {type}, %m: vector<4xi1>) -> vector<4xi32> {{
          %v = {MASK.format(READ.format(type))}
          return %v : vector<4xi32>
        }}"""
        for type in ("$4", "&4")
    )
)

DESTINATION = Pair(
    """func.func @f(%m: &4, %t: $4) {
      %d = bufferization.to_tensor %m restrict writable : &4 to $4
      %a = linalg.add ins(%t, %t : $4, $4) outs(%d : $4) -> $4
      %r = bufferization.materialize_in_destination %t in %a : ($4, $4) -> $4
      return
    }""",
    """func.func @f(%m: &4, %t: &4) {
      memref.copy %t, %m : &4 to &4 ~r
      return
    }""",
)

WRITABLE_ONLY = UPDATE.both("tensor.extract %t", "tensor.extract %new").changed(
    "load %t", "load %b"
)
READ_ONLY = WRITABLE_ONLY.both("%t: $4", "%t: $4 {bufferization.writable = false}")
ALIASED = "memref.alloc() : &4", "memref.cast %t : &4 to &4"
HALF = "memref.reinterpret_cast %{} to offset: [0], sizes: [2], strides: [1] : &4 to &2"

FAULTS = {
    "a write in place": (UPDATE, IN_PLACE, "overwritten"),
    "no copy": (UPDATE, UPDATE.without("memref.copy"), "no-contents"),
    "no store": (UPDATE, UPDATE.without("memref.store"), "no-contents"),
    "another element": (UPDATE, UPDATE.changed("store %k1", "store %k2"), "overwritten"),
    "another index": (UPDATE, UPDATE.changed("%b[%i]", "%b[%c0]"), "overwritten"),
    "a store out of bounds": (DEAD, DEAD.changed("%b[%i]", "%b[%c4]"), "differs"),
    "another load": (UPDATE, UPDATE.changed("%t[%i]", "%t[%c0]"), "differs"),
    "another op for a load": (
        UPDATE,
        UPDATE.changed("memref.load %t[%i]", "affine.load %t[0]"),
        "differs",
    ),
    "half a copy": (
        UPDATE,
        UPDATE.changed(
            "memref.copy %t, %b : &4 to &4",
            f"%p = {HALF.format('t')}\n %q = {HALF.format('b')}\n memref.copy %p, %q : &2 to &2",
        ),
        "overwritten",
    ),
    "a cast to another size": (
        UPDATE,
        UPDATE.changed(
            "%b = memref.alloc() : &4",
            "%d = memref.alloc(%i) : &?\n %b = memref.cast %d : &? to &4",
        ),
        "differs",
    ),
    "a result on the stack": (UPDATE, UPDATE.changed("alloc(", "alloca("), "stack"),
    "a freed argument": (
        UPDATE,
        UPDATE.changed("return", "memref.dealloc %t : &4\n return"),
        "bad-free",
    ),
    "a read-only argument": (READ_ONLY, READ_ONLY.changed(*ALIASED), "read-only"),
    "another op": (CHAIN, CHAIN.changed("linalg.mul", "linalg.add"), "differs"),
    "swapped operands": (CHAIN, CHAIN.changed("ins(%u, %v", "ins(%v, %u"), "overwritten"),
    "slots that overlap": (CHAIN, CHAIN.changed("%c16", "%c12"), "overwritten"),
    "a slot that juts out": (CHAIN, CHAIN.changed("%c16", "%c20"), "overhang"),
    "an early free": (CHAIN, CHAIN.changed(FREE, "", "%x =", FREE + "%x ="), "use-after-free"),
    "a double free": (CHAIN, CHAIN.changed(FREE, FREE * 2), "use-after-free"),
    "a write before the next iteration": (LOOP, LOOP.changed(*ALIASED), "overwritten"),
    "a free before the next iteration": (
        LOOP,
        LOOP.changed("scf.yield", "memref.dealloc %b : &4\n scf.yield"),
        "use-after-free",
    ),
    "another bound": (LOOP, LOOP.changed("to %n", "to %c4"), "differs"),
    "a race": (THREADS, RACE, "race"),
    "a write to a memref of the source": (
        NAMED,
        NAMED.changed("memref.alloc() : &4", "memref.cast %m : &4 to &4"),
        "foreign-write",
    ),
    "tiles that overlap what is read": (TILES, TILES.changed(*IN_INIT), "race"),
    "the same, in the shared output": (OWN_TILES, OWN_TILES.changed(*IN_INIT), "race"),
    "a temporary in tiles that overlap": (TILES, TILES.changed("%own : &2 ", "%w : &2@? "), "race"),
    "no copy of a repeated element": (STRIDE_0, STRIDE_0.without("memref.copy"), "not-followed"),
    "two tensors freed as one": (FREES, FREES.changed("loc %b", "loc %a"), "use-after-free"),
    "two hoisted memrefs in one slot": (HOISTED, HOISTED.changed("%c16", "%c0"), "overwritten"),
    "two memrefs in one slot": (STAGED, STAGED.changed("%c16", "%c0"), "overwritten"),
    "a memref of the iteration before": (CARRIED, CARRIED.changed(*ALIASED), "foreign-write"),
    "a materialization into another memref": (
        TWO_NAMES,
        TWO_NAMES.changed("%b = memref.alloc() : &4", "%b = memref.cast %a : &4 to &4"),
        "foreign-write",
    ),
    "a cast that promises an offset": (
        PROMISE,
        PROMISE.changed(
            "%x = memref.load %t[%c1] : &4@?",
            "%dense = memref.cast %t : &4@? to &4\n %x = memref.load %dense[%c1] : &4",
        ),
        "differs",
    ),
    "a write by a callee": (CALL, CALL.changed(*ALIASED), "overwritten"),
    "a size that only the output has": (SIZED, SIZED.changed("(%n)", "(%other)"), "differs"),
    "a copy onto itself": (
        SHIFT,
        SHIFT.without("memref.copy %b").changed("%b : &4@0 to &4 ", "%w : &4@0 to &4@2 "),
        "overlap",
    ),
    "no materialization": (STORE, STORE.without("memref.copy"), "no-contents"),
    "no materialization after a dead op": (
        DESTINATION,
        DESTINATION.without("memref.copy"),
        "no-contents",
    ),
    "no store of a scalar": (SCALAR, SCALAR.without("ml_program.global_store"), "differs"),
    "no mask": (
        MASKED,
        MASKED.changed(MASK.format(READ.format("&4")), READ.format("&4") + " ~mask"),
        "differs",
    ),
    "one of many elements": (ELEMENTS, ELEMENTS.without("memref.store %k69"), "differs"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_found(name):
    fails_with(*FAULTS[name])


@pytest.mark.souffle
@pytest.mark.parametrize(
    "name", ["a write by a callee", "a free before the next iteration", "a race"]
)
def test_souffle_finds_the_same(name):
    right, damaged, _ = FAULTS[name]
    assert right.verified(engine="souffle").ok
    assert damaged.faults(engine="souffle") == damaged.faults()


def test_a_later_op_does_not_vouch_for_a_size_of_the_output():
    pair = SIZED.both("ins(%a, %a", "ins(%a, %t").changed("ins(%b, %b", "ins(%b, %t")
    fails_with(pair, pair.changed("(%n)", "(%other)"), "differs")


def test_races_are_not_looked_for_if_the_check_is_off():
    assert RACE.verified(check_parallel_regions=False).ok


def test_a_fault_that_may_not_happen_is_unproved():
    assert IN_PLACE.verified().verdict == "wrong"
    elsewhere = IN_PLACE.both("%t[%i] : $4\n      return", "%t[%c0] : $4\n      return")
    assert elsewhere.changed("%t[%i]", "%t[%c0]").verified().verdict == "unproved"


@pytest.mark.parametrize(
    "change",
    [
        ("%b = memref.alloc() : &4", '%b = "my.alloc"() : () -> &4'),
        ("memref.load %t[%i] : &4", '"memref.load"(%t, %i) : (&4, index) -> i32 ~new'),
        ("%i: index", "%i: index, %more: index"),
        ("return", 'cf.br ^next\n ^next:\n "my.op"() : () -> ()\n return'),
    ],
)
def test_an_output_of_another_form_has_a_finding_with_a_place(change):
    frame = UPDATE.changed(*change).verified().to_frame()
    assert frame["code"].tolist() == ["differs"]
    assert frame["line"][0] > 0
