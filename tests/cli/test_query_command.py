"""`bufferize query` and `bufferize relations`, and how ids are shown."""

import csv
import io
import json
from pathlib import Path

import pytest
from support.commands import BOUNDARIES, CONFLICT, NO_CONFLICT

ENGINES = ["clingo", pytest.param("souffle", marks=pytest.mark.souffle)]
AWKWARD = 'a\tb"c\\d\ne é"). in_place(1). //\x1b[2J'


def answers(cli, *words):
    return json.loads(cli("query", *words, "--format=json").ok())


def declarations(*names):
    """Return MLIR that declares functions with these names."""
    spelt = ("".join(f"\\{byte:02x}" for byte in name.encode()) for name in names)
    return "".join(f'func.func private @"{name}"(tensor<4xf32>)\n' for name in spelt)


@pytest.mark.parametrize("engine", ENGINES)
def test_ids_are_shown_by_their_type(cli, dump, engine):
    query = "out_of_place(u), operand(u, o, v), op(o, _, b, e), use_index(u, k)"
    assert answers(cli, dump, query, "--engine", engine) == [
        {
            "u": "%t (operand 1 of tensor.insert at in.mlir:2)",
            "o": "tensor.insert at in.mlir:2",
            "v": "%t",
            "b": "block 0 of func.func at in.mlir:1",
            "e": "end of tensor.insert at in.mlir:2",
            "k": 1,
        }
    ]
    assert {type(cell) for cell in answers(cli, dump, query, "--ids")[0].values()} == {int}


def test_equal_names_are_told_apart(cli):
    Path("in.mlir").write_text(CONFLICT + CONFLICT.replace("@f", "@g"))
    found = answers(cli, "in.mlir", 'value_name(v, "%a")')
    assert found == [{"v": "%a at in.mlir:2"}, {"v": "%a at in.mlir:8"}]
    Path("in.mlir").write_text(CONFLICT.replace("\n", " "))
    first, second = (row["o"] for row in answers(cli, "in.mlir", 'op(o, "tensor.insert", _, _)'))
    assert first != second
    assert first.startswith("tensor.insert at in.mlir:1 #")


def test_a_query_without_variables_is_true_or_false(cli):
    assert cli("query", "in.mlir", BOUNDARIES, "raw_conflict(_, _, _)").ok() == "true\n"
    Path("in.mlir").write_text(NO_CONFLICT)
    assert cli("query", "in.mlir", BOUNDARIES, "raw_conflict(_, _, _)").ok() == "false\n"


def test_a_query_sees_the_decisions_of_an_upstream_order(cli):
    Path("in.mlir").write_text(NO_CONFLICT)
    flags = ["--analysis-heuristic=bottom-up", "!violation(_, _), copy_reason(_, why)"]
    assert answers(cli, "in.mlir", *flags) == [{"why": "read-only"}]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("inplace(u)", "did you mean 'in_place'"),
        ("in_place(u, v)", "in_place"),
        ("!in_place(u)", "'u'"),
        ("__import__('os').mkdir('ran')", "<query>:1:"),
        ("", "<query>"),
    ],
)
def test_a_bad_query_is_an_error(cli, dump, query, message):
    assert message in cli("query", dump, query).error()
    assert not Path("ran").exists()


@pytest.mark.parametrize("engine", ENGINES)
def test_awkward_names_stay_text(cli, engine):
    Path("in.mlir").write_text(declarations(AWKWARD))
    cli("facts", "in.mlir", "-o", "dump").ok()
    assert answers(cli, "dump", "function(_, n)", "--engine", engine) == [{"n": AWKWARD}]
    table = cli("query", "dump", "function(_, n)").ok()
    assert len(table.splitlines()) == 4
    assert "\x1b" not in table


def test_csv_cannot_start_a_formula(cli):
    names = ["+1", "-1", "=1+1", "@SUM(A1)"]
    Path("in.mlir").write_text(declarations(*names))
    text = cli("query", "in.mlir", "function(_, n), k = -1", "--format=csv").ok()
    assert list(csv.reader(io.StringIO(text))) == [["n", "k"], *([f"'{n}", "-1"] for n in names)]


def test_own_rules_are_listed_queried_and_written(cli, dump):
    Path("more.dl").write_text(
        ".decl watched(name: symbol)\n.input watched\n"
        "/** `value` is watched. */\n.decl seen(value: Value)\n.output seen\n"
        "seen(value) :- watched(name), value_name(value, name).\n"
    )
    rules = ["--rules", "more.dl"]
    assert "seen(value: Value)  [output]\n    `value` is watched." in cli("relations", *rules).ok()
    assert "only a dump can supply" in cli("query", "in.mlir", "seen(v)", *rules).error()
    assert "'watched' is missing" in cli("query", dump, "seen(v)", *rules).error()
    (dump / "watched.facts").write_text("%b\n")
    assert answers(cli, dump, "seen(v)", *rules) == [{"v": "%b"}]
    cli("analyze", dump, "-o", "out", *rules).ok()
    [row] = answers(cli, dump, "seen(v)", "--ids", *rules)
    assert Path("out/seen.csv").read_text() == f"{row['v']}\n"


def test_intermediate_relations_are_listed_on_request(cli):
    public, everything = cli("relations").ok(), cli("relations", "--all").ok()
    for name in ("op_filter", "alias_set", "last_write", "raw_conflict", "violation"):
        assert f"\n{name}(" in public
    assert "\nop_matches(" in everything
    assert "\nop_matches(" not in public
