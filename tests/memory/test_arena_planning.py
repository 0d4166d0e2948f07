"""Temporaries share one arena where their lifetimes allow it."""

import csv
import io
import json

import pytest
from memory_support import check_runs, freed, parse, program
from support.execution import execute, lower

from bufferize.errors import BufferizeError
from bufferize.memory import plan_arenas

CHAIN = """
%a = NEW 1
%b = NEW 0
linalg.add ins(%a, %arg : $T, $T) outs(%b : $T)
%d = NEW 0
linalg.add ins(%b, %b : $T, $T) outs(%d : $T)
%x = READ %d
"""


def offsets(source: str, **options) -> list[list[int]]:
    plan = plan_arenas(parse(source), **options)
    return [[buffer.offset for buffer in arena.buffers] for arena in plan.arenas]


def scratch(*types: str, name: str = "f") -> str:
    """Return a function whose buffers are all in use at once."""
    lines = [f"%b{k} = memref.alloc() : {type}" for k, type in enumerate(types)]
    lines += 2 * [f"memref.copy %b{k}, %b{k} : {t} to {t}" for k, t in enumerate(types)]
    return "\n".join([f'func.func @"{name}"() {{', *lines, "return }"])


@pytest.mark.mlir
def test_a_dead_buffer_gives_its_bytes_to_a_later_one():
    source = program(CHAIN)
    assert offsets(source) == [[0, 64, 0]]
    result = freed(source, plan=True)
    assert (result.count("memref.alloc("), result.count("memref.dealloc")) == (1, 1)
    check_runs(source, result)


def test_a_buffer_that_is_read_later_keeps_its_bytes():
    assert offsets(program(CHAIN + "%y = READ %a")) == [[0, 64, 128]]


@pytest.mark.mlir
def test_planning_works_without_freeing():
    module = parse(program(CHAIN))
    plan_arenas(module)
    assert execute(str(module))["main"] == (execute(program(CHAIN))["main"].value, 3)


@pytest.mark.mlir
@pytest.mark.parametrize(
    ("body", "expected"),
    [
        pytest.param(
            """%a = NEW 1
            scf.for %i = %c0 to %n step %c1 {
              linalg.add ins(%a, %arg : $T, $T) outs(%arg : $T)
              %b = NEW 2
            }
            %x = READ %arg""",
            [[0, 64]],
            id="an outer buffer lives through the whole loop",
        ),
        pytest.param(
            """%r = scf.for %i = %c0 to %n step %c1 iter_args(%p = %arg) -> $T {
              %q = NEW 2
              linalg.add ins(%p, %q : $T, $T) outs(%q : $T)
              scf.yield %q : $T
            }
            %x = READ %r""",
            [[0, 64]],
            id="a buffer outlives its iteration",
        ),
        pytest.param(
            """%r = scf.if %c -> $T {
              %a = NEW 1
              scf.yield %a : $T
            } else {
              scf.yield %arg : $T
            }
            %b = NEW 2
            %x = READ %r""",
            [[0, 64]],
            id="a buffer outlives its arm",
        ),
        pytest.param(
            """%a = NEW 1
            cf.cond_br %c, ^join(%a, %a : $T, $T), ^join(%arg, %arg : $T, $T)
            ^join(%p: $T, %q: $T):
            %b = NEW 2
            %x = READ %q""",
            [[0, 64]],
            id="a buffer becomes two block arguments",
        ),
        pytest.param(
            """scf.forall (%i) in (4) {
              %a = NEW 1
              scf.for %j = %c0 to %n step %c1 {
                %b = NEW 2
              }
            }
            %x = READ %arg""",
            [[0, 0]],
            id="each thread has an arena of its own",
        ),
    ],
)
def test_lifetimes_follow_control_flow(body, expected):
    source = program(body)
    assert offsets(source) == expected
    check_runs(source, freed(source, plan=True))


def test_a_result_and_a_buffer_whose_size_is_data_stay_out():
    source = """func.func @f(%size: memref<index>) -> memref<4xf32> {
      %n = memref.load %size[] : memref<index>
      %a = memref.alloc() : memref<4xf32>
      %b = memref.alloc(%n) : memref<?xf32>
      return %a : memref<4xf32>
    }"""
    assert offsets(source) == []


def test_each_memory_space_has_an_arena():
    module = parse(scratch("memref<4xf32>", "memref<4xf32, 1>", "memref<4xf32, 1>"))
    plan = plan_arenas(module)
    module.verify()
    assert [(a.memory_space, a.bytes) for a in plan.arenas] == [(None, 16), ("1 : i64", 128)]


def test_the_strictest_alignment_holds():
    source = scratch("memref<3xi8>", "memref<4xf32>")
    assert offsets(source, alignment=1) == [[0, 4]]
    assert offsets(source.replace("alloc()", "alloc() {alignment = 256}", 1)) == [[0, 256]]
    with pytest.raises(BufferizeError, match="power of two, not 48"):
        offsets(source, alignment=48)


@pytest.mark.mlir
def test_an_arena_may_exceed_four_gibibytes():
    module = parse(scratch(*["memref<1073741824xf32>"] * 3))
    (arena,) = plan_arenas(module).arenas
    assert [buffer.offset for buffer in arena.buffers] == [0, 2**32, 2**33]
    assert f"{3 * 2**32} : index" in lower(str(module))


def test_the_plan_is_written_as_json_and_csv():
    plan = plan_arenas(parse(scratch("memref<4xf32>", "memref<20xf32>", name="=cmd()")))
    (arena,) = json.loads(plan.to_json())["arenas"]
    assert (arena["function"], arena["bytes"], arena["lower_bound"]) == ("=cmd()", 192, 192)
    assert [(b["place"], b["offset"], b["bytes"]) for b in arena["buffers"]] == [
        ("in.mlir:2:7", 0, 16),
        ("in.mlir:3:7", 64, 80),
    ]
    rows = list(csv.DictReader(io.StringIO(plan.to_csv())))
    assert [(r["function"], r["offset"], r["bytes"], r["arena_bytes"]) for r in rows] == [
        ("'=cmd()", "0", "16", "192"),
        ("'=cmd()", "64", "80", "192"),
    ]
