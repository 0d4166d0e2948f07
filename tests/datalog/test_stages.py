"""However a plan is cut into stages, the rows are the same, and a dead rule costs nothing."""

import pytest
from datalog_support import load, naive_evaluate, random_program

from bufferize.analysis.relations import main_program
from bufferize.datalog import evaluate, stages
from bufferize.datalog.plan import SymbolTable, make_plan
from bufferize.datalog.specialize import Specializer

INPUTS = """
.decl a(x: number, y: number) .input a
.decl b(x: number) .input b
.decl out(x: number, y: number)
.decl costly(x: number, y: number)
costly(x, z) :- a(x, y), a(y, z).
"""
A = [(1, 2), (2, 3)]


@pytest.mark.parametrize("seed", range(100, 140))
def test_a_stage_for_each_relation_gives_the_naive_meaning(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(stages, "_STAGE_COST", 0)
    text, facts = random_program(seed)
    facts = {name: rows if (seed + k) % 3 else [] for k, (name, rows) in enumerate(facts.items())}
    program, expected = load(tmp_path, text), naive_evaluate(text, facts)
    last = list(program.relations)[-1]
    assert evaluate(program, facts, program.relations) == expected
    assert evaluate(program, facts, [last]) == {last: expected[last]}


class _Recorder:
    """Stands in for the grounder, and takes its answers from a whole evaluation."""

    def __init__(self, program, facts):
        plan = make_plan(program, facts, ["out"], SymbolTable(program))
        self.rows, self.heads = evaluate(program, facts, program.relations), []
        schedule = stages.Stages(plan)
        self._specializer = Specializer(plan, schedule.has_rows)
        schedule.derive(self)

    def queue(self, rules):
        self.heads += [text[2 : text.index("(")] for text in self._specializer.statements(rules)]

    def run(self):
        pass

    def has_rows(self, relation):
        return bool(self.rows[relation])


@pytest.mark.parametrize(
    ("rules", "spared", "needed"),
    [
        ("out(x, y) :- a(1, 9), costly(x, y).", A, [*A, (1, 9)]),
        ("out(x, y) :- !a(2, _), costly(x, y).", A, [(1, 3), (3, 3)]),
        (".decl on() on() :- a(x, x). out(x, y) :- on(), costly(x, y).", A, [*A, (3, 3)]),
        (
            '.decl often_empty(name: symbol) often_empty("same").'
            ".decl same(x: number) same(x) :- a(x, x). out(x, y) :- same(y), costly(x, y).",
            A,
            [*A, (3, 3)],
        ),
        (
            ".decl kind(k: number) kind(1) :- a(_, _). kind(2) :- a(3, 3)."
            "out(x, y) :- kind(k), k = 2, costly(x, y).",
            A,
            [*A, (3, 3)],
        ),
    ],
)
def test_what_only_a_dead_rule_reads_is_not_derived(tmp_path, rules, spared, needed):
    program = load(tmp_path, INPUTS + rules)
    without, with_rows = (_Recorder(program, {"a": rows}) for rows in (spared, needed))
    assert "costly" not in without.heads and not without.rows["out"]
    assert "costly" in with_rows.heads and with_rows.rows["out"]


@pytest.mark.parametrize(
    ("rule", "b", "heads", "rows"),
    [
        ("out(x, y) :- a(x, y), !b(x).", [], [], A),
        ("out(x, y) :- a(x, y), !b(x).", [(1,)], ["out"], [(2, 3)]),
        ("out(y, x) :- a(x, y), !b(x).", [], ["out"], [(2, 1), (3, 2)]),
        ("out(x, x) :- a(x, x).", [], ["out"], []),
    ],
)
def test_a_mere_copy_is_read_from_its_source(tmp_path, rule, b, heads, rows):
    found = _Recorder(load(tmp_path, INPUTS + rule), {"a": A, "b": b})
    assert (found.heads, found.rows["out"]) == (heads, rows)


def test_the_hints_name_relations():
    program = main_program()
    hints = make_plan(program, {}, [], SymbolTable(program)).often_empty
    assert hints and hints <= {rule.head for rule in program.rules}
