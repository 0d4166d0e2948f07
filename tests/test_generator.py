"""The random programs and the executor, on which the differential tests rely."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from support.execution import Outcome, execute
from support.programs import FAMILIES, KINDS, batch, evaluate, generate, program, storage
from support.programs.reduction import reduce, text_of
from support.tools import ToolError, opt

SEEDS = range(100)


def only(*kinds):
    return [name for name in KINDS if name not in kinds]


@pytest.mark.parametrize("family", FAMILIES)
def test_a_seed_gives_the_same_program_in_another_process(family):
    printed = subprocess.run(
        [sys.executable, "-m", "support.programs", "--family", family, *map(str, range(3, 15))],
        cwd=Path(__file__).parent,
        env={**os.environ, "PYTHONHASHSEED": "1"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert printed.stdout == batch(range(3, 15), family=family)[0]


def test_a_batch_has_the_results_of_its_single_programs():
    expected = batch(range(10))[1]
    assert expected == {f"main_{seed}": program(seed)[1] for seed in range(10)}
    assert len(set(expected.values())) == 10


def test_every_kind_occurs():
    assert set().union(*(generate(seed).kinds for seed in SEEDS)) == set(KINDS)


def test_every_storage_step_occurs():
    used = set().union(*(generate(seed, family="storage").kinds for seed in SEEDS))
    assert used == set(storage.STEPS)


def test_a_program_that_writes_globals_has_the_same_result_each_time():
    programs = [generate(seed, family="storage") for seed in range(30)]
    assert any("memref.global" in text_of(each) for each in programs)
    assert [*map(evaluate, programs)] == [*map(evaluate, programs)]


@pytest.mark.mlir
@pytest.mark.parametrize(("family", "op"), [("ops", "tensor.pad"), ("storage", "memref.store")])
def test_a_reduction_keeps_its_property_and_tries_only_valid_programs(family, op):
    built = next(p for seed in SEEDS if op in text_of(p := generate(seed, family=family)))
    before, tried = text_of(built), []
    reduce(built, lambda text, _: tried.append(text) or op in text)
    assert op in text_of(built)
    assert len(text_of(built)) < len(before) / 4
    assert opt("// -----\n".join(tried), "-split-input-file").count("@main(") == len(tried)


def test_kinds_are_left_out_by_name_or_glob():
    text = batch(range(30), without=["cf_*", "gather"])[0]
    assert " cf." not in text
    assert "tensor.gather" not in text
    assert "tensor.scatter" in text


def test_an_unknown_kind_is_refused():
    with pytest.raises(ValueError, match="no kind matches 'loops'"):
        program(0, without=["loops"])


@pytest.mark.mlir
@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.sampled(4)
def test_programs_verify(family):
    printed = opt(batch(SEEDS, family=family)[0])
    assert all(f"@main_{seed}()" in printed for seed in SEEDS)


@pytest.mark.mlir
def test_the_evaluator_agrees_with_mlir_where_mlir_copies_before_every_write():
    kinds = only(
        *("insert", "generic", "tile", "reshape", "transpose", "reduce", "pad_by_index"),
        *("chain_concat", "disjoint_tiles", "tiled_loop", "forall_outputs", "transfer_permuted"),
    )
    text, expected = batch(range(10), size=4, without=kinds)
    flag = "-one-shot-bufferize=copy-before-write allow-return-allocs-from-loops"
    outcomes = execute(opt(text, flag))
    assert {name: outcome.value for name, outcome in outcomes.items()} == expected


def run_on_buffer(*lines):
    """Run the lines between allocating `%m` and returning its second element."""
    body = "\n".join(lines)
    return execute(f"""
    func.func @main() -> i64 {{
      %i = arith.constant 1 : index
      %end = arith.constant 4 : index
      %x = arith.constant 7 : i64
      %m = memref.alloc() : memref<4xi64>
      {body}
      %r = memref.load %m[%i] : memref<4xi64>
      return %r : i64
    }}""")["main"]


STORE = "memref.store %x, %m[%i] : memref<4xi64>"
FREE = "memref.dealloc %m : memref<4xi64>"


@pytest.mark.mlir
class TestExecution:
    def test_counts_a_leak(self):
        assert run_on_buffer(STORE) == Outcome(7, leaked=1)

    def test_poisons_fresh_memory(self):
        assert run_on_buffer().value == 0x5A5A5A5A5A5A5A5A

    def test_poisons_freed_memory(self):
        assert run_on_buffer(STORE, FREE) == Outcome(0xA5A5A5A5A5A5A5A5 - 2**64, leaked=0)

    def test_refuses_a_double_free_even_after_another_allocation(self):
        with pytest.raises(ToolError, match="double free"):
            run_on_buffer(FREE, "%other = memref.alloc() : memref<4xi64>", FREE)

    def test_refuses_a_write_past_the_end(self):
        with pytest.raises(ToolError, match="past the end"):
            run_on_buffer("memref.store %x, %m[%end] : memref<4xi64>", FREE)

    def test_refuses_a_remaining_tensor(self):
        with pytest.raises(ToolError, match="a tensor type remains"):
            run_on_buffer("%t = tensor.empty() : tensor<4xi64>")
