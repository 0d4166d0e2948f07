"""Both engines give the rules the same meaning."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from datalog_support import each_engine, load, naive_evaluate, random_program, run_souffle_on_source

from bufferize.datalog import evaluate
from bufferize.errors import BufferizeError

LOW, HIGH = -(2**31), 2**31 - 1
AWKWARD = ["", " ", "a\tb", '"', '"a"', "\\", "\\n", "a\r\nb", "é→😀", '"). out("x', "\0", "s"]
COPY = ".decl in(s: symbol) .input in .decl out(s: symbol) .output out out(s) :- in(s)."
PATHS = """
.decl edge(a: number, b: number) .input edge
.decl path(a: number, b: number)
.decl start(a: number)
path(a, b) :- edge(a, b).
path(a, c) :- path(a, b), edge(b, c).
start(a) :- path(a, _), !path(_, a).
"""


@each_engine
@pytest.mark.parametrize("seed", range(25))
def test_a_random_program_has_its_naive_meaning(tmp_path, engine, seed):
    text, facts = random_program(seed)
    program = load(tmp_path, text)
    assert evaluate(program, facts, program.relations, engine) == naive_evaluate(text, facts)


@pytest.mark.souffle
@pytest.mark.parametrize("seed", range(25, 50))
def test_souffle_reads_the_source_as_we_do(tmp_path, seed):
    text, facts = random_program(seed)
    program = load(tmp_path, text)
    expected = run_souffle_on_source(tmp_path, program, facts)
    assert evaluate(program, facts, expected) == expected


@each_engine
@pytest.mark.parametrize(
    ("body", "values"),
    [
        ("v = -7 / 2 ; v = -7 % 4 - 10 ; v = 2 + 3 * 4", [-13, -3, 14]),
        (f"v = {LOW} / -1 ; v = {LOW} % -1 ; v = 7 / -1", [LOW, -7, 0]),
        (f"n(a, _), v = {LOW} / -a", [LOW, -(LOW // 2)]),
        (f"n(a, _), v = {LOW} % -a ; n(a, _), v = 7 % (a - 3)", [0, 1]),
        (f"n(a, _), v = {HIGH} / ({HIGH} - 2 + a) ; n(a, _), v = {LOW} / ({LOW} - 1 + a)", [1]),
        (f"v = min({LOW}, {HIGH}) ; v = max({HIGH}, -5)", [LOW, HIGH]),
        (f"n(a, _), v = {HIGH} + a", [LOW, LOW + 1]),
        (f"n(v, _), v >= 0, v < {HIGH}", [1, 2]),
        ("v = count : n(_, _)", [3]),
        ("v = sum a : n(a, _)", [4]),
        ("v = sum a : { n(a, 9) }", [0]),
        ("v = max a : { n(a, 9) } ; v = min a : { n(a, 9) }", []),
        ("v = count : none(_)", [0]),
        ("n(v, _), 2 = count : n(v, _)", [1]),
        ("n(v, _), !none(_), !n(v, 6)", [2]),
        ("n(v, _), n(v + 1, _)", [1]),
    ],
)
def test_arithmetic_and_aggregates(tmp_path, engine, body, values):
    text = ".decl n(a: number, b: number) n(1, 5). n(1, 6). n(2, 5). .decl none(a: number)"
    program = load(tmp_path, f"{text} .decl out(v: number) out(v) :- {body}.")
    assert evaluate(program, {}, ["out"], engine)["out"] == [(value,) for value in values]


@each_engine
def test_any_text_survives(tmp_path, engine):
    program = load(tmp_path, COPY + r' out("q\"\\\t").')
    rows = [(text,) for text in AWKWARD]
    assert evaluate(program, {"in": rows}, ["out"], engine)["out"] == sorted([*rows, ('q"\\\t',)])


@pytest.mark.souffle
def test_any_text_survives_souffle_run_by_hand(tmp_path):
    rows = [(text,) for text in AWKWARD]
    found = run_souffle_on_source(tmp_path, load(tmp_path, COPY), {"in": rows})
    assert found == {"out": sorted(rows)}


@each_engine
def test_given_rows_replace_a_derived_relation(tmp_path, engine):
    program = load(tmp_path, PATHS)
    for given, starts in ([(8, 9)], [(8,)]), ([], []):
        found = evaluate(program, {"edge": [(1, 2)], "path": given}, ["start", "path"], engine)
        assert found == {"start": starts, "path": given}


@each_engine
def test_rules_add_to_an_input_relation(tmp_path, engine):
    program = load(tmp_path, ".decl on, both() .input on, both both() :- on().")
    assert evaluate(program, {"on": [()], "both": []}, ["both"], engine) == {"both": [()]}


@each_engine
def test_a_long_chain_is_followed(tmp_path, engine):
    program = load(
        tmp_path, PATHS + ".decl seen(a: number) seen(0). seen(b) :- edge(a, b), seen(a)."
    )
    facts = {"edge": [(node, node + 1) for node in range(20_000)]}
    assert evaluate(program, facts, ["seen"], engine)["seen"] == [(n,) for n in range(20_001)]


def test_only_needed_rules_that_can_fire_are_run(tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("BUFFERIZE_PROFILE", "1")
    program = load(
        tmp_path,
        PATHS
        + """.decl option() .input option .decl out(a: number)
        out(a) :- edge(a, _).
        out(a) :- option(), start(a).""",
    )

    def profile(facts):
        assert evaluate(program, {"edge": [(1, 2), (2, 3)], **facts}, ["out"])["out"] == [
            (1,),
            (2,),
        ]
        lines = (line.split() for line in capfd.readouterr().err.splitlines()[1:])
        return {name: int(rows) for _, rows, name in lines if not name.startswith("(")}

    assert profile({}) == {"out": 2}
    assert profile({"option": [()]}) == {"out": 2, "path": 3, "start": 1}


@pytest.mark.parametrize(
    ("facts", "message"),
    [
        ({"edge": [(1, HIGH + 1)]}, "column 'b' of 'edge' holds 2147483648, which does not fit"),
        ({"edge": [(LOW - 1, 1)]}, "does not fit in 32 bits"),
        ({"edge": [(1, "2")]}, "has type number, but holds '2'"),
        ({"edge": [(1, 2), (3,)]}, "must have length 2"),
        ({"egde": []}, "did you mean 'edge'"),
    ],
)
def test_unfit_facts_are_refused(tmp_path, facts, message):
    with pytest.raises(BufferizeError, match=message):
        evaluate(load(tmp_path, PATHS), facts, ["path"])


def test_a_missing_engine_is_explained(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    program = load(tmp_path, PATHS)
    with pytest.raises(BufferizeError, match="install Soufflé from"):
        evaluate(program, {}, ["path"], "souffle")
    with pytest.raises(BufferizeError, match="did you mean 'clingo'"):
        evaluate(program, {}, ["path"], "clngo")


@each_engine
def test_threads_do_not_mix_their_results(tmp_path, engine):
    program = load(tmp_path, PATHS)

    def starts(node):
        return evaluate(program, {"edge": [(node, -1)]}, ["start"], engine)["start"]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(starts, range(16))) == [[(node,)] for node in range(16)]


def test_clingo_runs_where_there_is_no_fork(tmp_path, monkeypatch):
    monkeypatch.delattr(os, "fork")
    assert evaluate(load(tmp_path, PATHS), {"edge": [(1, 2)]}, ["start"]) == {"start": [(1,)]}
