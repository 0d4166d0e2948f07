"""`rewrite --decisions`: saved decisions are followed only if they are safe."""

import json
from pathlib import Path

import pytest
from support.commands import BOUNDARIES, NO_CONFLICT, append
from support.execution import execute

IN_PLACE, OUT_OF_PLACE = Path("out/in_place.csv"), Path("out/out_of_place.csv")

RUNNABLE = """\
func.func @main() -> i32 {
  %i = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %ten = arith.constant 10 : i32
  %t = tensor.from_elements %one, %one : tensor<2xi32>
  %a = tensor.insert %ten into %t[%i] : tensor<2xi32>
  %slice = tensor.extract_slice %a[1] [1] [1] : tensor<2xi32> to tensor<1xi32>
  %b = tensor.insert %ten into %slice[%i] : tensor<1xi32>
  %x = tensor.extract %t[%i] : tensor<2xi32>
  %y = tensor.extract %b[%i] : tensor<1xi32>
  %sum = arith.addi %x, %y : i32
  return %sum : i32
}
"""


@pytest.fixture(autouse=True)
def saved(cli):
    cli("analyze", "in.mlir", BOUNDARIES, "-o", "out").ok()


def rewrite(cli):
    return cli("rewrite", "in.mlir", BOUNDARIES, "--decisions", "out")


def use_in_line(cli, line):
    query = f"operand(use, op, _), source_place(op, _, {line}, _)"
    return json.loads(cli("query", "in.mlir", query, "--ids", "--format=json").ok())[0]["use"]


def flip(use):
    for path in (IN_PLACE, OUT_OF_PLACE):
        path.write_text("".join(f"{u}\n" for u in sorted({*path.read_text().split()} ^ {str(use)})))


def test_unchanged_decisions_give_the_same_output(cli):
    IN_PLACE.write_text("\ufeffuse\r\n" + IN_PLACE.read_text().replace("\n", "\r\n"), "utf-8")
    assert rewrite(cli).ok() == cli("rewrite", "in.mlir", BOUNDARIES).ok()


def test_a_safe_edit_is_followed(cli):
    flip(use_in_line(cli, 3))
    assert rewrite(cli).ok().count("memref.copy") == 2


def test_an_edit_into_a_conflict_is_refused(cli):
    flip(use_in_line(cli, 2))
    error = rewrite(cli).error()
    assert error.startswith(f"{IN_PLACE}:")
    assert "%t (operand 1 of tensor.insert at in.mlir:2) cannot be in place" in error
    assert "%t is still needed by %t (operand 0 of tensor.extract at in.mlir:4)" in error


def test_decisions_of_other_options_are_checked(cli):
    error = cli("rewrite", "in.mlir", "--decisions", "out", "--deny-op=tensor.extract", BOUNDARIES)
    assert "allow-unknown-ops" in error.error()
    Path("in.mlir").write_text(NO_CONFLICT)
    cli("analyze", "in.mlir", BOUNDARIES, "-o", "out").ok()
    assert "read-only" in cli("rewrite", "in.mlir", "--decisions", "out").error()


def test_decisions_of_another_source_are_refused(cli):
    Path("in.mlir").write_text(NO_CONFLICT)
    assert "these decisions belong to another source" in rewrite(cli).error()


def test_without_a_fingerprint_the_ids_must_fit(cli):
    Path("out/fingerprint").unlink()
    assert rewrite(cli).ok().count("memref.copy") == 1
    Path("in.mlir").write_text(RUNNABLE)
    assert "the source has no tensor operand with the id" in rewrite(cli).error()


def test_each_use_is_in_exactly_one_file(cli):
    append(OUT_OF_PLACE, f"{use_in_line(cli, 3)}\n")
    assert rewrite(cli).error().startswith(f"{OUT_OF_PLACE}:2: error: %a (operand 1")
    OUT_OF_PLACE.write_text("")
    assert "neither in_place.csv nor out_of_place.csv lists" in rewrite(cli).error()
    OUT_OF_PLACE.unlink()
    assert f"{OUT_OF_PLACE}: error: cannot read" in rewrite(cli).error()


@pytest.mark.mlir
def test_no_edit_changes_the_result(cli):
    Path("in.mlir").write_text(RUNNABLE)
    cli("analyze", "in.mlir", BOUNDARIES, "-o", "out").ok()
    results = {}
    for line in range(6, 11):
        flip(use := use_in_line(cli, line))
        outcome = rewrite(cli)
        results[line] = execute(outcome.out)["main"].value if not outcome.status else "refused"
        flip(use)
    assert (results[6], results[7], results[8]) == ("refused", 11, 11)
    assert set(results.values()) == {11, "refused"}


@pytest.mark.parametrize("has_own_copy", [False, True])
def test_decisions_of_format_1_are_checked_without_their_fingerprint(cli, has_own_copy):
    code = rewrite(cli).ok()
    Path("out/copy.csv").unlink()
    if has_own_copy:
        Path("out/copy.csv").write_text("mine\n")
    Path("out/fingerprint").write_text("0" * 64)
    assert rewrite(cli).ok() == code
    Path("in.mlir").write_text(RUNNABLE)
    assert "the source has no tensor operand with the id" in rewrite(cli).error()


@pytest.mark.parametrize("is_output", [False, True])
def test_a_user_s_relation_may_be_called_copy(cli, is_output):
    expected, built_in = rewrite(cli).ok(), Path("out/copy.csv").read_text()
    Path("mine.dl").write_text(
        '.decl copy(s: symbol)\ncopy("mine").\n' + ".output copy" * is_output
    )
    Path("out/copy.csv").unlink()
    cli("analyze", "in.mlir", BOUNDARIES, "--rules", "mine.dl", "-o", "out").ok()
    assert Path("out/copy.csv").read_text() == ("mine\n" if is_output else built_in)
    assert rewrite(cli).ok() == expected
