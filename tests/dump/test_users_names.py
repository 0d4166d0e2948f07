"""A user's relation hides any built-in one that was no input or output in format 1."""

import shutil
from pathlib import Path

import pytest
from support.commands import BOUNDARIES, ROOT, contents

from bufferize import BufferizeError, Options, analyze, explain, rewrite
from bufferize.analysis.relations import main_program
from bufferize.analysis.user_rules import program_with
from bufferize.datalog import evaluate, load_program
from bufferize.datalog.fixed_names import FIXED_NAMES
from bufferize.dump.folder import newer_inputs

FORMAT_1 = ROOT / "tests/fixtures/format_1"
# Its copy rests on inputs that format 1 lacks.
SOURCE = ROOT / "tests/cases/to_tensor_without_restrict_overwritten.mlir"
RELATIONS = main_program().relations
FREE = sorted(RELATIONS.keys() - FIXED_NAMES)
PUBLIC = [name for name in FREE if RELATIONS[name].is_input or RELATIONS[name].is_output]
ENGINES = ["clingo", pytest.param("souffle", marks=pytest.mark.souffle)]


def declared(names, more='{0}("{0}").'):
    """Write rules that declare each name. By default, the name is also its only row."""
    path = Path("mine.dl")
    path.write_text("".join(f".decl {n}(s: symbol)\n{more.format(n)}\n" for n in names))
    return path


def as_format_1(cli):
    """Write a dump of format 1, to which a user has added a file for each free public name."""
    cli("facts", SOURCE, "-o", "old", BOUNDARIES).ok()
    Path("old/format-version").write_text("1\n")
    for name in PUBLIC:
        Path(f"old/{name}.facts").write_text(f"{name}\n")
    return Path("old")


def assert_own_rows(analysis, names):
    assert {n: analysis.relation(n)["s"].tolist() for n in names} == {n: [n] for n in names}


def test_the_fixed_names_are_those_of_format_1():
    fixed = [RELATIONS[name] for name in FIXED_NAMES]
    assert {r.name for r in fixed if r.is_input} == {p.stem for p in FORMAT_1.glob("*.facts")}
    assert sum(r.is_output for r in fixed) == sum(not r.is_input for r in fixed) == 25
    assert {"copy", "decisions_given", "memref_view", "model_shape", "window_span"} < {*PUBLIC}


@pytest.mark.parametrize("name", ["operand", "in_place"])
def test_a_fixed_name_is_refused(cli, name):
    with pytest.raises(BufferizeError, match=f"'{name}' is already declared"):
        program_with([declared([name])])


def test_an_input_and_an_output_give_way_without_being_listed(cli):
    Path("main.dl").write_text(".decl a(n: number) .input a .decl b(n: number) .output b")
    program = load_program(Path("main.dl"), declared("ab"))
    assert evaluate(program, {}, "ab") == {"a": [("a",)], "b": [("b",)]}
    assert program.keyed("a").is_input
    assert program.keyed("b").is_output


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("heuristic", ["default", "bottom-up"])
def test_every_other_name_may_be_taken_in_python(cli, engine, heuristic):
    options = Options(
        bufferize_function_boundaries=True, analysis_heuristic=heuristic, engine=engine
    )
    plain, mine = analyze(SOURCE, options), analyze(SOURCE, options, rules=declared(FREE))
    assert_own_rows(mine, PUBLIC)
    assert mine.query("memref_access(s)")["s"].tolist() == ["memref_access"]
    assert len(plain.relation("value_snapshot")) > 0
    assert mine.query("value_snapshot(v, why)").equals(plain.query("value_snapshot(v, why)"))
    assert str(rewrite(mine)) == str(rewrite(plain))
    assert str(explain(mine)) == str(explain(plain))
    plain.save("plain")
    mine.save("mine")
    assert contents("mine") == contents("plain")


def test_pydatalog_gets_the_user_s_relation_alone(cli):
    from pyDatalog import pyDatalog

    analyze(SOURCE, rules=declared(PUBLIC, '.output {0} {0}("{0}").')).to_pydatalog()
    assert pyDatalog.ask("memref_access(S)").answers == [("memref_access",)]


@pytest.mark.parametrize("engine", ENGINES)
def test_every_other_name_may_be_taken_in_commands(cli, engine):
    flags = [BOUNDARIES, f"--engine={engine}"]
    rules = ["--rules", declared(PUBLIC, '.output {0} {0}("{0}").')]
    cli("facts", SOURCE, "-o", "dump", BOUNDARIES).ok()
    cli("analyze", SOURCE, *flags, "-o", "plain").ok()
    expected = contents("plain") | {f"{name}.csv": f"{name}\n".encode() for name in PUBLIC}
    code = cli("rewrite", SOURCE, *flags).ok()
    for input in (SOURCE, "dump"):
        cli("analyze", input, *flags, *rules, "-o", "out").ok()
        assert contents("out") == expected
        answers = cli("query", input, "memref_access(s)", *flags, *rules, "--format=csv").ok()
        assert answers == 's\n"memref_access"\n'
        assert cli("rewrite", input, *flags, *rules, "--decisions", "out").ok() == code
    listing = cli("relations", *rules).ok()
    assert "memref_access(s: symbol)  [output]" in listing
    assert "?" not in listing


@pytest.mark.parametrize("engine", ENGINES)
def test_a_dump_of_format_1_supplies_a_user_s_inputs(cli, engine):
    old, rules = as_format_1(cli), declared(PUBLIC, ".input {0}")
    analysis = analyze(old, Options(engine=engine), rules=rules)
    assert_own_rows(analysis, PUBLIC)
    assert analysis.query("memref_access(s)")["s"].tolist() == ["memref_access"]
    code = cli("rewrite", SOURCE, BOUNDARIES).ok()
    assert str(rewrite(analysis)) == cli("rewrite", old, "--rules", rules).ok() == code
    analysis.save("new")
    assert_own_rows(analyze(Path("new"), rules=rules), PUBLIC)
    assert cli("rewrite", "new").ok() == code


def test_a_user_s_inputs_outlive_the_upgrade_of_their_dump(cli):
    old = as_format_1(cli)
    cli("facts", old, "-o", old).ok()
    cli("facts", old, "-o", old).ok()
    assert_own_rows(analyze(old, rules=declared(PUBLIC, ".input {0}")), PUBLIC)
    assert cli("rewrite", old).ok() == cli("rewrite", SOURCE, BOUNDARIES).ok()


def test_a_user_s_input_never_gets_the_built_in_rows(cli):
    cli("facts", SOURCE, "-o", "dump", BOUNDARIES).ok()
    rules = ["--rules", declared(["memref_access"], ".input {0}")]
    assert "yours needs 'memref_access.own.facts'" in cli("analyze", "dump", *rules).error()
    assert "only a dump can supply" in cli("analyze", SOURCE, *rules).error()
    assert "memref_access.facts: error" in cli("analyze", FORMAT_1, *rules).error()


def test_a_user_s_input_is_checked_against_its_own_columns(cli):
    shutil.copytree(FORMAT_1, "old")
    name = newer_inputs()[0]
    Path("mine.dl").write_text(f".decl {name}(note: symbol, op: Op) .input {name}")
    Path(f"old/{name}.facts").write_text("fine\t1\nwrong\t9999\n")
    message = cli("analyze", "old", "--rules", "mine.dl").error()
    assert f"{name}.facts:2: error: column 'op' holds the id 9999" in message


def test_an_input_named_like_a_private_relation_stays_out_of_the_analysis(cli, dump):
    (dump / "use_on_trial.facts").write_text("use_on_trial\n")
    options = Options(analysis_heuristic="bottom-up")
    analysis = analyze(dump, options, rules=declared(["use_on_trial"], ".input {0}"))
    assert analysis.query("use_on_trial(s)")["s"].tolist() == ["use_on_trial"]
    assert str(rewrite(analysis)) == str(rewrite(analyze(dump, options)))
