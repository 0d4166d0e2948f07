"""A return puts results into donated arguments and out-parameters, with as few copies as it can."""

import pytest
from storage_support import DONOR, OUT, H, M, T, U, check, donated, program, put
from support.core import FREED, IDENTITY, READ_ONLY, Compiled

pytestmark = pytest.mark.mlir
# With out-parameters, the caller finds a donated result only in the argument.
MODES = [OUT | FREED]
BOTH = f"%t: $T {donated(0)}, %u: $T {donated(1)}"
FIRST = f"%t: $T {donated(0)}, %u: $T"


@pytest.mark.parametrize(
    ("body", "cost", "results"),
    [
        ("return %t, %u : $T, $T", (0, 0), [T, U]),
        ("return %u, %t : $T, $T", (3, 1), [U, T]),
        ("return %t, %t : $T, $T", (1, 0), [T, T]),
        ("return %u, %u : $T, $T", (1, 0), [U, U]),
        ("%a = sub %t, %u : $T\n return %a, %u : $T, $T", (0, 0), [T - U, U]),
        ("%a = sub %t, %u : $T\n return %a, %a : $T, $T", (1, 0), [T - U, T - U]),
        ("%a = sub %t, %u : $T\n return %a, %t : $T, $T", (2, 1), [T - U, T]),
        ("%a = sub %t, %u : $T\n return %u, %a : $T, $T", (2, 1), [U, T - U]),
        ("%a = flip %t : $T\n return %a, %u : $T, $T", (1, 1), [T[::-1], U]),
        ("%a = flip %u : $T\n return %a, %u : $T, $T", (0, 0), [U[::-1], U]),
        (
            "%a = sub %t, %u : $T\n %b = mul %a, %u : $T\n return %a, %b : $T, $T",
            (0, 0),
            [T - U, (T - U) * U],
        ),
        (
            "%a = sub %t, %u : $T\n %b = mul %t, %u : $T\n return %a, %b : $T, $T",
            (1, 1),
            [T - U, T * U],
        ),
        (
            "%a = tensor.insert %k9 into %t[%c0] : $T\n return %u, %a : $T, $T",
            (3, 1),
            [U, put(T, 0, 9)],
        ),
    ],
)
def test_two_donated_arguments_hold_their_results(body, cost, results):
    check(program(BOTH, body), cost, ([T, U], results), modes=MODES)


@pytest.mark.parametrize(
    ("other", "type", "cost", "value"),
    [
        ("tensor.cast %u : $T to $T", "$T", (0, 0), U),
        ("tensor.cast %t : $T to $T", "$T", (2, 2), T),
        ("tensor.extract_slice %t[1] [2] [1] : $T to $H", "$H", (2, 2), T[1:3]),
        ("tensor.expand_shape %t [[0, 1]] output_shape [2, 2] : $T into $M", "$M", (2, 2), None),
        ("arith.select %p, %t, %u : $T", "$T", (2, 2), T),
        ("func.call @same(%t) : ($T) -> $T", "$T", (2, 2), T),
    ],
)
def test_another_result_that_shows_a_donated_argument_is_saved(other, type, cost, value):
    body = f"%v = {other}\n %a = add %u, %u : $T\n return %a, %v : $T, {type}"
    source = program("%x: $T", "return %x : $T", "same") + program(f"{FIRST}, %p: i1", body)
    value = T.reshape(2, 2) if value is None else value
    check(source, cost, ([T, U, 1], [U + U, value]), modes=MODES)


def test_three_donated_arguments_rotate():
    source = program(f"{BOTH}, %v: $T {donated(2)}", "return %u, %v, %t : $T, $T, $T")
    check(source, (4, 1), ([T, U, T + U], [U, T + U, T]), modes=MODES)


def test_a_donated_argument_gets_a_shifted_view_of_itself():
    body = """%s = tensor.extract_slice %t[0] [2] [1] : $T to $H
      %r = tensor.concat dim(0) %h, %s : ($H, $H) -> $T
      return %r : $T"""
    source = program(f"%t: $T {donated(0)}, %h: $H", body)
    check(source, (3, 1), ([T, H], [[*H, *T[:2]]]), modes=MODES)


@pytest.mark.parametrize(
    ("yields", "cost", "after_one", "after_two"),
    [
        ("%a, %b", (0, 0), [T, U], [T, U]),
        ("%b, %a", (3, 1), [U, T], [T, U]),
        ("%new, %b", (0, 0), [T + U, U], [T + 2 * U, U]),
        ("%b, %new", (3, 1), [U, T + U], [T + U, T + 2 * U]),
    ],
)
def test_a_loop_leaves_its_results_in_donated_arguments(yields, cost, after_one, after_two):
    body = f"""%r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %t, %b = %u) -> ($T, $T) {{
        {"%new = add %a, %b : $T" * ("new" in yields)}
        scf.yield {yields} : $T, $T
      }}
      return %r#0, %r#1 : $T, $T"""
    calls = [([T, U, n], results) for n, results in enumerate([[T, U], after_one, after_two])]
    check(program(f"{BOTH}, %n: index", body), cost, *calls, modes=MODES)


@pytest.mark.parametrize(("read", "cost", "value"), [("%u", (0, 0), U[0]), ("%t", (1, 1), T[0])])
def test_a_donated_argument_is_not_written_before_its_last_read(read, cost, value):
    body = f"%a = add %u, %u : $T\n %x = tensor.extract {read}[%c0] : $T\n return %a, %x : $T, i32"
    check(program(FIRST, body), cost, ([T, U], [U + U, value]), modes=MODES)


@pytest.mark.parametrize(
    ("arguments", "returned", "cost", "value"),
    [("%t, %u", "%u", (0, 0), U), ("%t, %u", "%t", (0, 1), T), ("%t, %t", "%u", (0, 1), U)],
)
def test_a_caller_keeps_what_it_still_needs_from_a_donation(arguments, returned, cost, value):
    callee = program(FIRST, "%a = flip %u : $T\n return %a : $T", "step")
    body = f"%r = func.call @step({arguments}) : ($T, $T) -> $T\n return %r, {returned} : $T, $T"
    flipped = (U if "%u" in arguments else T)[::-1]
    check(callee + program("%t: $T, %u: $T", body), cost, ([T, U], [flipped, value]), modes=MODES)


def test_a_donated_argument_of_dynamic_size_is_updated_where_it_lies():
    source = program(f"%t: $D {donated(0)}, %u: $D", "%a = sub %t, %u : $D\n return %a : $D")
    check(source, (0, 0), ([T, U], [T - U]), modes=MODES)


def test_each_of_two_returns_fills_a_donated_argument():
    body = """cf.cond_br %p, ^new, ^old
      ^new: %a = sub %t, %u : $T
      return %a : $T
      ^old: return %u : $T"""
    calls = [([T, U, 1], [T - U]), ([T, U, 0], [U])]
    check(program(f"{FIRST}, %p: i1", body), (1, 0), *calls, modes=MODES)


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        (f"%t: $T {donated(1)}, %h: $H", "there is no result 1"),
        (f"%t: $T, %h: $H {donated(0)}", "it has the type 'tensor<2xi32>'"),
        ("%t: $T {tf.aliasing_output = 0, bufferization.writable = false}, %h: $H", "read-only"),
    ],
)
def test_a_donation_that_cannot_be_honoured_gets_a_warning(arguments, why):
    source = program(arguments, "%a = add %t, %t : $T\n return %a : $T")
    [warning] = check(source, (0, 1), ([T, H], [T + T]), modes=[OUT]).rewritten.warnings
    assert why in warning.message
    assert warning.place.line == 1


def test_a_result_that_is_longer_than_its_argument_is_not_donated():
    body = """%c = tensor.concat dim(0) %t, %h : ($D, $H) -> $D
      %r = tensor.insert %k9 into %c[%c0] : $D
      return %r : $D"""
    source = program(f"%t: $D {donated(0)}, %h: $H", body)
    [warning] = check(source, (2, 1), ([T, H], [[9, *T[1:], *H]])).rewritten.warnings
    assert "result #0 is longer than it" in warning.message


def test_only_the_first_donation_to_a_result_counts():
    arguments = f"%t: $T {donated(0)}, %u: $T {{iree.abi.output = 0 : index}}"
    source = program(arguments, "%a = sub %t, %u : $T\n return %a : $T")
    [warning] = check(source, (0, 0), ([T, U], [T - U]), modes=MODES).rewritten.warnings
    assert "argument #0 is donated to result #0 already" in warning.message


@pytest.mark.parametrize(
    ("body", "cost", "results"),
    [
        ("%a = add %t, %t : $T\n %b = mul %a, %t : $T\n return %b : $T", (0, 0), [2 * T * T]),
        ("%a = add %t, %t : $T\n %b = flip %a : $T\n return %b : $T", (0, 1), [2 * T[::-1]]),
        ("%a = add %t, %t : $T\n return %a, %a : $T, $T", (1, 0), [2 * T, 2 * T]),
        ("return %t : $T", (1, 0), [T]),
        ("%a = arith.constant dense<[4, 3, 2, 1]> : $T\n return %a : $T", (1, 0), [T[::-1]]),
        (
            "%a = add %t, %t : $T\n %b = mul %a, %t : $T\n return %a, %b : $T, $T",
            (0, 0),
            [2 * T, 2 * T * T],
        ),
        (
            """%a = add %m, %m : $M
            %b = tensor.collapse_shape %a [[0, 1]] : $M into $T
            return %b : $T""",
            (0, 0),
            [2 * M.ravel()],
        ),
        (
            """%a = add %t, %t : $T
            %b = tensor.expand_shape %a [[0, 1]] output_shape [2, 2] : $T into $M
            return %b, %a : $M, $T""",
            (1, 0),
            [2 * T.reshape(2, 2), 2 * T],
        ),
        (
            """%a = add %t, %t : $T
            %b = tensor.extract_slice %a[1] [2] [1] : $T to $H
            return %b, %a : $H, $T""",
            (1, 0),
            [2 * T[1:3], 2 * T],
        ),
        (
            """%z = fill %k1 : $T
            %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%a = %z) -> $T {
              %b = add %a, %t : $T
              scf.yield %b : $T
            }
            return %r : $T""",
            (0, 0),
            [1 + 3 * T],
        ),
        (
            """%z = add %t, %t : $T
            %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%a = %z) -> $T {
              %b = flip %a : $T
              scf.yield %b : $T
            }
            return %r : $T""",
            (1, 2),
            [2 * T[::-1]],
        ),
    ],
)
def test_results_are_computed_in_their_out_parameters(body, cost, results):
    source = program(f"%t: $T {READ_ONLY}, %m: $M {READ_ONLY}", body)
    check(source, cost, ([T, M], results), modes=[FREED | IDENTITY], **OUT)


@pytest.mark.parametrize(
    ("otherwise", "cost", "value"),
    [("%b = mul %t, %t : $T\n scf.yield %b", (0, 0), T * T), ("scf.yield %t", (1, 1), T)],
)
def test_the_arms_of_a_branch_compute_an_out_parameter(otherwise, cost, value):
    body = f"""%r = scf.if %p -> $T {{
        %a = add %t, %t : $T
        scf.yield %a : $T
      }} else {{
        {otherwise} : $T
      }}
      return %r : $T"""
    check(program("%t: $T, %p: i1", body), cost, ([T, 1], [T + T]), ([T, 0], [value]), **OUT)


@pytest.mark.parametrize("mark", ["", DONOR, donated(0)])
def test_an_out_parameter_is_not_the_argument_that_its_callee_reads(mark):
    callee = program("%t: $T", "%a = flip %t : $T\n return %a : $T", "flipped")
    body = """%r = scf.for %i = %c0 to %n step %c1 iter_args(%a = %t) -> $T {
        %b = func.call @flipped(%a) : ($T) -> $T
        scf.yield %b : $T
      }
      return %r : $T"""
    calls = [([T, n], [T[::-1] if n % 2 else T]) for n in range(3)]
    check(callee + program(f"%t: $T {mark}, %n: index", body), (1, 1), *calls, **OUT | IDENTITY)


def test_a_caller_hands_on_its_own_out_parameter():
    callee = program("%t: $T", "%a = flip %t : $T\n return %a : $T", "flipped")
    body = "%r = func.call @flipped(%t) : ($T) -> $T\n return %r : $T"
    check(callee + program("%t: $T", body), (0, 0), ([T], [T[::-1]]), **OUT)


def test_an_out_parameter_in_a_window_gets_a_dense_stand_in():
    callee = program("%h: $H", "%a = flip %h : $H\n return %a : $H", "flipped")
    body = """%v = func.call @flipped(%h) : ($H) -> $H
      %r = tensor.insert_slice %v into %t[0] [2] [2] : $H into $T
      return %r : $T"""
    source = callee + program(f"%t: $T {donated(0)}, %h: $H", body)
    check(source, (1, 1), ([T, H], [[20, 2, 10, 4]]), **OUT)


def test_memcpy_op_chooses_the_op_that_copies():
    source = program(BOTH, "return %u, %t : $T, $T")
    result = check(source, (0, 1), ([T, U], [U, T]), modes=MODES, memcpy_op="linalg.copy")
    assert result.body().count("linalg.copy") == len(Compiled(source).rows("copy")) == 3


@pytest.mark.parametrize("written", [0, 1])
def test_a_result_that_lies_in_a_donated_one_does_not_see_it_change(written):
    body = "%a = tensor.insert %k7 into %t[%c1] : $T\n return %a, %a : $T, $T"
    callee = program(f"%t: $T {donated(0)}", body, "twice")
    body = f"""%r:2 = func.call @twice(%t) : ($T) -> ($T, $T)
      %w = tensor.insert %k9 into %r#{written}[%c0] : $T
      return %w, %r#{1 - written} : $T, $T"""
    check(callee + program("%t: $T", body), (1, 1), ([T], [[9, 7, 3, 4], [1, 7, 3, 4]]))


@pytest.mark.parametrize(
    "shown",
    [
        "bufferization.to_tensor %m : memref<4xi32> to $T",
        "func.call @show(%m) : (memref<4xi32>) -> $T",
    ],
)
def test_a_result_that_shows_a_donated_argument_through_a_memref_is_copied_aside(shown):
    show = "%r = bufferization.to_tensor %m : memref<4xi32> to $T\n return %r : $T"
    body = f"""
      %m = bufferization.to_buffer %t read_only : $T to memref<4xi32>
      %shown = {shown}
      return %shown, %u : $T, $T"""
    source = program("%m: memref<4xi32>", show, "show") + program(
        f"%t: $T {donated(1)}, %u: $T", body
    )
    Compiled(source, **IDENTITY).gives(([T, U], [T, U]))


def test_a_donation_is_ignored_if_a_returned_memref_may_show_the_argument():
    leak = """
      %m = bufferization.to_buffer %t read_only : $T to memref<4xi32>
      return %m, %u : memref<4xi32>, $T"""
    body = """
      %m, %r = func.call @leak(%t, %u) : ($T, $T) -> (memref<4xi32>, $T)
      %x = memref.load %m[%c0] : memref<4xi32>
      return %x, %r : i32, $T"""
    source = program(f"%t: $T {donated(1)}, %u: $T", leak, "leak") + program("%t: $T, %u: $T", body)
    result = Compiled(source, **IDENTITY)
    result.gives(([T, U], [T[0], U]))
    assert "returns a memref" in result.rewritten.warnings[0].message
