"""`make mutate` finds the conditions that no test needs, and only a failing test kills a mutant."""

import marshal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from support.pins.files import Pin, paths

from bufferize.datalog import evaluate
from bufferize.support.rules_path import RULES
from tools.mutate.mutants import Rules, spelt
from tools.mutate.processes import confined
from tools.mutate.screening import Batch, Screen
from tools.mutate.suite import Input

ROOT = Path(__file__).resolve().parents[1]
GRAPH = """.decl edge(a: number, b: number)
.decl closed, toll, open, far(a: number)
.decl exits(a: number, n: number)
.input edge, closed, toll
open(b) :- edge(a, b), !closed(b), !toll(b), (a = 0; open(a)).
far(b) :- open(b), b > 2.
exits(a, n) :- open(a), n = count : { edge(a, b), b > a }.
"""
TESTS = """from pathlib import Path
from bufferize.datalog import evaluate, load_program

def derived(name, **facts):
    program = load_program(Path("graph.dl").resolve())
    facts["edge"] = [(0, 1), (1, 2), (1, 3), (3, 1)]
    return evaluate(program, facts, [name])[name]

def test_open():
    assert derived("open", closed=[(2,)]) == [(1,), (3,)]

def test_far_but_loosely():
    assert (3,) in derived("far")

def test_that_always_fails():
    assert derived("far") == []
"""
MORE_TESTS = """from test_graph import derived

def test_toll():
    assert derived("open", toll=[(1,)]) == []
"""
MARKED_TESTS = """import pytest
from test_graph import derived

@pytest.mark.budget
def test_rows():
    assert len(derived("far")) <= 1 and len(derived("open", toll=[(1,)])) <= 0

@pytest.mark.pinned
def test_toll():
    assert derived("open", toll=[(1,)]) == []
"""


def _killed(count: int, rate: str, by_budget: int) -> str:
    how = f"{by_budget} by a row budget and 0 by a test's time limit"
    return f"Killed {count} of 6 ({rate}%), of which {how}."


@pytest.fixture
def graph(tmp_path: Path) -> Path:
    (tmp_path / "graph.dl").write_text(GRAPH)
    return tmp_path / "graph.dl"


def test_each_literal_is_a_condition_and_those_that_bind_a_variable_are_skipped(graph):
    rules = Rules(graph)
    assert [(spelt(m.condition), m.kind) for m in rules.mutants([graph]) if rules.is_valid(m)] == [
        ("!closed(b)", "conjunct"),
        ("!toll(b)", "conjunct"),
        ("a = 0", "alternative"),
        ("open(a)", "alternative"),
        ("b > 2", "conjunct"),
        ("b > a", "aggregated"),
    ]


def test_each_rule_and_each_alternative_is_a_case(graph):
    rules = Rules(graph)
    cases = rules.cases([graph])
    assert [spelt(case.condition) for case in cases] == [
        *("edge(a, b)", "a = 0", "open(a)"),
        *("open(b)", "open(a)"),
    ]
    programs = [rules.mutated(rules.program, case) for case in cases[:4]]
    found = [evaluate(each, {"edge": [(0, 1), (1, 3)]}, ["open"])["open"] for each in programs]
    assert found == [[], [], [(1,)], [(1,), (3,)]]


def test_a_run_reports_the_survivors_and_notices_a_new_test(graph):
    def mutate(*more: str) -> tuple[int, list[str]]:
        start = f"import sys; sys.path[:0] = [{str(ROOT)!r}]; import tools.mutate.__main__ as m;"
        words = ["graph.dl", "--main=graph.dl", "--tests=.", "--jobs=1", *more]
        command = [sys.executable, "-c", f"{start} sys.exit(m.main(sys.argv[1:]))", *words]
        done = subprocess.run(command, cwd=graph.parent, capture_output=True, text=True)
        assert "Killed" in done.stdout, done.stdout + done.stderr
        return done.returncode, done.stdout.splitlines()

    graph.with_name("test_graph.py").write_text(TESTS)
    status, lines = mutate("--at-least=60")
    assert [line for line in lines if "survives" in line] == [
        "graph.dl:5:37: !toll(b) survives: it matters to its rule on no input",
        "graph.dl:6:22: b > 2 survives: 1 of 1 tests whose relations change were run, and pass",
        "graph.dl:7:53: b > a survives: it matters to its rule on no input",
    ]
    assert "left out: test_graph.py::test_that_always_fails fails as it is" in lines
    assert (status, lines[-1]) == (1, _killed(3, "50.0", by_budget=0))

    graph.with_name("test_more.py").write_text(MORE_TESTS)
    status, lines = mutate("--at-least=60")
    assert (status, lines[-1]) == (0, _killed(4, "66.7", by_budget=0))

    # The budget would kill the mutant without `!toll(b)` too, but the pin is tried first.
    graph.with_name("test_more.py").unlink()
    graph.with_name("test_marked.py").write_text(MARKED_TESTS)
    assert mutate()[1][-1] == _killed(5, "83.3", by_budget=1)


@pytest.mark.long
def test_a_batch_finds_what_evaluating_each_input_alone_does():
    rules = Rules(RULES / "main.dl")
    wanted = frozenset(name for name, each in rules.program.relations.items() if each.is_output)
    programs = [dict(Pin(path).job().relations.facts) for path in paths()[::32]]
    programs.append({**programs[-1], "out_of_place": []})
    expected = [evaluate(rules.program, facts, wanted) for facts in programs]
    batch = Batch(Screen(rules), [Input(marshal.dumps(facts), 0, wanted) for facts in programs])
    changes = []
    for mutant in [*filter(rules.is_valid, rules.mutants(rules.files))][::60]:
        program, changed = rules.mutated(rules.program, mutant), {}
        for k, facts in enumerate(programs):
            if (rows := confined(partial(evaluate, program, facts, wanted), 20).value) is None:
                break  # Without this condition, the rules never end.
            if count := sum(rows[name] != expected[k][name] for name in wanted):
                changed[k] = count
        else:
            assert confined(partial(batch.effect, mutant), 60).value.changed == changed, (
                mutant.place
            )
            changes.append(changed)
    assert any(changes)
