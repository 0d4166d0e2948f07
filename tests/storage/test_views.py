"""With optimize-for=memory, a transpose is a view and a broadcast waits, if their source stays."""

import pytest
from storage_support import DONOR, OUT, H, M, check, donated, program
from support.core import Compiled, late, run

pytestmark = pytest.mark.mlir
MEMORY = {"optimize_for": "memory"}
TRANSPOSE = """%e = tensor.empty() : $M
      %v = linalg.transpose ins({0} : $M) outs(%e : $M) permutation = [1, 0]"""
BROADCAST = """%e = tensor.empty() : $M
      %v = linalg.broadcast ins({0} : $H) outs(%e : $M) dimensions = [0]"""


@pytest.mark.parametrize(("goal", "transposes"), [("memory", 0), ("speed", 1)])
def test_a_transposed_activation_is_a_view_only_to_save_memory(goal, transposes):
    body = (
        f"%a = add %m, %m : $M\n {TRANSPOSE.format('%a')}\n %r = sub %v, %a : $M\n return %r : $M"
    )
    result = check(program("%m: $M", body), (0, 2), ([M], [2 * (M.T - M)]), optimize_for=goal)
    assert result.body().count("linalg.transpose") == transposes


@pytest.mark.parametrize(
    ("then", "cost", "value"),
    [
        ("%b = mul %a, %m : $M", (0, 2), 2 * M * M),
        ("%b = tensor.insert %k9 into %a[%c0, %c1] : $M", (0, 2), [[2, 9], [6, 10]]),
        ("%b = mul %m, %m : $M", (0, 2), M * M),
    ],
)
def test_the_source_of_a_transpose_is_kept_for_as_long_as_that_is_read(then, cost, value):
    body = f"""%a = add %m, %m : $M
      {TRANSPOSE.format("%a")}
      {then}
      %r = sub %v, %b : $M
      return %r : $M"""
    check(program("%m: $M", body), cost, ([M], [2 * M.T - value]), **MEMORY)


@pytest.mark.parametrize(("mark", "cost"), [("", (0, 1)), (DONOR, (0, 1)), (donated(0), (0, 1))])
def test_an_argument_is_not_overwritten_through_its_own_transpose(mark, cost):
    body = f"{TRANSPOSE.format('%m')}\n %r = sub %m, %v : $M\n return %r : $M"
    check(program(f"%m: $M {mark}", body), cost, ([M], [M - M.T]), modes=[OUT], **MEMORY)


def test_a_result_is_not_built_in_the_global_that_it_reads_transposed():
    body = f"""%m = ml_program.global_load @g : $M
      {TRANSPOSE.format("%m")}
      %r = sub %m, %v : $M
      ml_program.global_store @g = %r : $M
      %x = tensor.extract %r[%c1, %c0] : $M
      return %x : i32"""
    source = f"ml_program.global private mutable @g(dense<{M.tolist()}> : $M) : $M\n"
    check(source + program("", body), (0, 1), ([], [1]), **MEMORY)


@pytest.mark.parametrize(
    ("between", "is_delayed", "value"),
    [
        ("%b = mul %h, %h : $H", True, H * H),
        ("%b = mul %a, %h : $H", True, 2 * H * H),
        ("%b = tensor.insert %k9 into %a[%c0] : $H", False, [9, 40]),
    ],
)
def test_a_broadcast_waits_for_its_use_unless_its_source_is_written(between, is_delayed, value):
    body = f"""%a = add %h, %h : $H
      {BROADCAST.format("%a")}
      {between}
      %r = sub %v, %m : $M
      return %r, %b : $M, $H"""
    cost = (0, 2 + is_delayed)
    text = check(
        program("%m: $M, %h: $H", body), cost, ([M, H], [2 * H - M, value]), **MEMORY
    ).body()
    assert (text.index("linalg.broadcast") > text.find("linalg.mul") > 0) == is_delayed


@pytest.mark.parametrize(("mark", "cost"), [(DONOR, (0, 2)), (donated(1), (0, 1))])
def test_a_broadcast_reads_an_argument_before_that_is_given_up(mark, cost):
    body = f"""{BROADCAST.format("%h")}
      %b = mul %h, %h : $H
      %r = sub %v, %m : $M
      return %r, %b : $M, $H"""
    check(program(f"%m: $M, %h: $H {mark}", body), cost, ([M, H], [H - M, H * H]), **MEMORY)


@pytest.mark.parametrize(
    ("use", "cost"),
    [
        ("%r = tensor.insert_slice %v into %m[0, 0] [2, 2] [1, 1] : $M into $M", (1, 1)),
        ("%r = tensor.cast %v : $M to $M", (0, 0)),
        ("%r = linalg.copy ins(%v : $M) outs(%m : $M) -> $M", (0, 1)),
    ],
)
def test_a_delayed_broadcast_reaches_its_place(use, cost):
    body = f"{BROADCAST.format('%h')}\n %x = tensor.extract %m[%c0, %c0] : $M\n {use}\n"
    source = program(f"%m: $M {donated(0)}, %h: $H", body + "return %r, %x : $M, i32")
    check(source, cost, ([M, H], [[H, H], 1]), **MEMORY)


TRANSPOSED_USES = {
    "a sum": "%r = add %v, %m : $M",
    "a load": "%r = tensor.extract %v[%c0, %c1] : $M",
    "a memref": "%r = bufferization.to_buffer %v read_only : $M to memref<2x2xi32>",
    "a region that runs late": late("%r = add %v, %m : $M"),
}


@pytest.mark.parametrize("use", TRANSPOSED_USES)
def test_a_transpose_is_a_view_only_for_readers_that_take_any_strides(use):
    source = program("%m: $M", f"{TRANSPOSE.format('%m')}\n{TRANSPOSED_USES[use]}\nreturn")
    viewed = Compiled(source, allow_unknown_ops=True, **MEMORY).rows("transpose_viewed")
    assert bool(viewed) == (use == "a sum")


@pytest.mark.parametrize("is_in_loop", [False, True])
def test_for_speed_a_transpose_that_a_loop_reads_again_is_no_view(is_in_loop):
    large, use = "tensor<128x128xi32>", "scf.if %p { %r = add %v, %m : tensor<128x128xi32>\n }"
    body = f"""%e = tensor.empty() : {large}
      %v = linalg.transpose ins(%m : {large}) outs(%e : {large}) permutation = [1, 0]
      {f"scf.for %i = %c0 to %c2 step %c1 {{ {use} }}" if is_in_loop else use}
      return"""
    viewed = Compiled(program(f"%m: {large}, %p: i1", body)).rows("transpose_viewed")
    assert bool(viewed) != is_in_loop


def test_a_thread_does_not_build_its_share_in_the_tile_that_it_reads_transposed():
    body = f"""%r = scf.forall (%i) in (2) shared_outs(%o = %t) -> tensor<2x2x2xi32> {{
        %tile = tensor.extract_slice %o[%i, 0, 0] [1, 2, 2] [1, 1, 1] : tensor<2x2x2xi32> to $M
        {TRANSPOSE.format("%tile")}
        %new = add %v, %v : $M
        scf.forall.in_parallel {{
          tensor.parallel_insert_slice %new into %o[%i, 0, 0] [1, 2, 2] [1, 1, 1]
            : $M into tensor<2x2x2xi32>
        }}
      }}
      return %r : tensor<2x2x2xi32>"""
    run(program("%t: tensor<2x2x2xi32>", body), [([[M, -M]], [[2 * M.T, -2 * M.T]])], [MEMORY])
