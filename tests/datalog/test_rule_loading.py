"""Declarations, includes, users' rule files, queries and the cache."""

import subprocess
import sys
from pathlib import Path

import pytest
from datalog_support import each_engine, load

from bufferize.datalog import evaluate, load_program, with_query
from bufferize.errors import BufferizeError

GRAPH = """
.type Node <: number
.type Port <: number
.type End = Node | Port
/**
 * `from` points at `to`.
 * Loops are allowed.
 */
.decl edge(from: Node, to: Node)
.input edge
// Not a doc comment.
.decl label(node: Node, text: symbol)
.decl port(port: Port)
.input label, port
.decl source(node: Node)
.output source
source(node) :- edge(node, _).
"""
FACTS = {"edge": [(1, 2), (2, 3)], "label": [(2, "two")], "port": [(9,)]}


def test_relations_keep_their_declarations(tmp_path):
    edge, label, _, source = load(tmp_path, GRAPH).relations.values()
    assert (edge.doc, label.doc) == ("`from` points at `to`.\nLoops are allowed.", "")
    assert label.columns == (("node", "Node", False), ("text", "symbol", True))
    assert [(r.is_input, r.is_output) for r in (edge, source)] == [(True, False), (False, True)]
    assert edge.place == (str(tmp_path / "rules.dl"), 9, 7)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_rule_file_saved_on_windows_loads(tmp_path, encoding):
    clean = load(tmp_path, GRAPH)
    (tmp_path / "rules.dl").write_bytes(GRAPH.replace("\n", "\r\n").encode(encoding))
    assert load_program(tmp_path / "rules.dl") == clean


@pytest.mark.parametrize("include", ["", '.include "rules.dl"'])
def test_a_users_file_elsewhere_sees_the_main_rules(tmp_path, include):
    load(tmp_path, GRAPH)
    more = tmp_path / "mine" / "more.dl"
    more.parent.mkdir()
    more.write_text(include + "\n.decl sink(n: Node) sink(n) :- edge(_, n), !source(n).")
    assert evaluate(load_program(tmp_path / "rules.dl", more), FACTS, ["sink"]) == {"sink": [(3,)]}


def test_a_missing_rule_file_is_named(tmp_path):
    with pytest.raises(BufferizeError, match=r"none\.dl: error: cannot read"):
        load_program(tmp_path / "none.dl")


def test_editing_an_included_file_takes_effect(tmp_path):
    for number in (1, 2):
        (tmp_path / "part.dl").write_text(f"a({number}).")
        program = load(tmp_path, '.decl a(n: number) .include "part.dl"')
        assert evaluate(program, {}, ["a"]) == {"a": [(number,)]}


def load_afresh(path):
    """Load in a new process. Return the program as text, and the costly modules it imported."""
    script = (
        "import sys, pathlib, bufferize.datalog as d;"
        "p = d.load_program(pathlib.Path(sys.argv[1]));"
        "print(p.relations, p.rules); print(*{'lark', 'clingo', 'subprocess'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", script, path], text=True)
    return output.splitlines()


def test_a_warm_start_needs_no_parser_and_a_damaged_cache_is_rebuilt(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    path = tmp_path / "rules.dl"
    path.write_text(GRAPH)
    program, imported = load_afresh(path)
    assert "lark" in imported
    assert load_afresh(path) == [program, ""]
    [entry] = (tmp_path / "cache" / "bufferize").iterdir()
    entry.write_bytes(entry.read_bytes().replace(b"r_edge", b"r_port"))
    assert load_afresh(path) == [program, imported]


def test_an_unwritable_cache_is_harmless(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    assert load(tmp_path, GRAPH) is load_program(tmp_path / "rules.dl")


@each_engine
@pytest.mark.parametrize(
    ("body", "columns", "rows"),
    [
        ("edge(z, a), label(a, text)", "z:Node a:Node text:symbol", [(1, 2, "two")]),
        ('label(_, "two").', "", [()]),
        ('label(_, "ten")', "", []),
        ("n = count : edge(a, _)", "n:number", [(2,)]),
        ("source(x) ; port(x)", "x:End", [(1,), (2,), (9,)]),
    ],
)
def test_a_query_answers_with_its_variables(tmp_path, engine, body, columns, rows):
    program, answer = with_query(load(tmp_path, GRAPH), body)
    assert " ".join(f"{column.name}:{column.type}" for column in answer.columns) == columns
    assert evaluate(program, FACTS, [answer.name], engine)[answer.name] == rows


def test_a_query_leaves_its_program_alone(tmp_path):
    program = load(tmp_path, GRAPH)
    extended, first = with_query(program, "source(n)")
    assert with_query(extended, "port(p)")[1].name != first.name
    assert first.name not in program.relations


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("edge(a, b), sorce(a)", "<query>:1:13: error: unknown relation 'sorce'; did you mean"),
        ("edge(a)", "takes 2 arguments, not 1\nnote: it is declared as edge(from: Node, to: Node)"),
        ("source(node), !edge(nod, _)", "1:21: error: variable 'nod' is unbound; did you mean"),
        ("source(x) ; label(_, x)", "a number in one alternative"),
        ("__import__('os')", "1:12: error: unexpected character"),
        ("source(a). source(7)", "1:12: error: expected the end"),
        ("", "1:1: error: expected an atom or a comparison"),
    ],
)
def test_a_faulty_query_is_explained(tmp_path, body, message):
    with pytest.raises(BufferizeError) as caught:
        with_query(load(tmp_path, GRAPH), body)
    assert message in str(caught.value)


def test_the_manuals_example_runs(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "rule-language.md").read_text(encoding="utf-8")
    program = load(tmp_path, manual.split("```souffle")[1].split("```")[0])
    assert evaluate(program, {"edge": FACTS["edge"]}, ["root"]) == {"root": [(1, 2)]}
