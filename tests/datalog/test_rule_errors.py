"""Each fault in a rule file is reported at its place, and sound rules are accepted."""

import subprocess

import pytest
from datalog_support import load

from bufferize.errors import BufferizeError

SCHEMA = (
    ".type Value <: number .type Use <: number .type Result <: Value .type Any = Value | Use "
    ".type Name <: symbol .decl value(v: Value) .decl use(u: Use) .decl result(r: Result) "
    ".decl any(a: Any) .decl name(v: Value, n: Name) .decl edge(from: Value, to: Value) "
    ".decl out(v: Value) .decl total(n: number) .output out, total\n"
)

# In each rule, "»" marks the place of the error.
REJECTED_BY_BOTH = [
    ("out(x) :- »valeu(x).", "unknown relation 'valeu'; did you mean 'value'?"),
    ("out(x) :- »value(x, x).", "'value' takes 1 argument, not 2"),
    (".output »outt", "did you mean 'out'?"),
    (".decl »out(v: Value)", "already declared"),
    (".decl p(a: Value, »a: Use)", "already has a column 'a'"),
    (".decl p(a: »Valeu)", "unknown type 'Valeu'; did you mean 'Value'?"),
    (".type »Use <: number", "already defined"),
    (".type »A <: B .type B <: A", "circular"),
    (".type »A = Value | Name", "mixes numbers and symbols"),
    (".type »A <: Any", "is a union"),
    ("out(»vall) :- value(val).", "variable 'vall' is unbound; did you mean 'val'?"),
    ("out(x) :- value(x), !edge(x, »y).", "'y' is unbound"),
    ("out(1) :- value(»x + 1).", "'x' is unbound"),
    ("out(x) :- value(as(»x, Value)). value(1).", "'x' is unbound"),
    ("out(»x) :- value(x) ; value(y).", "'x' is unbound"),
    ("out(»_) :- value(_).", "'_' can only be"),
    ("out(x) :- value(x), use(»x).", "'x' has type Value, but is used as Use"),
    ("out(x) :- value(x), use(y), »x < y.", "'x' has type Value, but is used as Use"),
    ("out(x) :- value(x), use(y), »x != y.", "'x' has type Value, but is used as Use"),
    ("out(»x) :- any(x).", "column 'v' of 'out' has type Value, but 'x' has type Any"),
    ("out(»m) :- m = max u : use(u).", "but 'm' has type Use"),
    ("out(x) :- name(x, »1).", "is used as Name"),
    ("out(x) :- value(x), !name(x, »x).", "column 'n' of 'name' has type Name"),
    ("out(»n + 1) :- name(_, n).", "'+' takes numbers"),
    ("out(x) :- value(x), !»out(x).", "depends on itself through negation"),
    ("out(n) :- n = count : »edge(_, _). edge(x, x) :- out(x).", "through an aggregate"),
    ("out(x) :- value(x)»", "found the end"),
    ("out(x) :- value(x), ».", "expected an atom or a comparison, found '.'"),
    ("out(»2147483648).", "does not fit in 32 bits"),
    ('name(1, »"open).', "not closed"),
    ("»/* open", "never closed"),
    ("».dcl p(a: Value)", "did you mean '.decl'?"),
    ('.include »"rule.dl"', "did you mean 'rules.dl'?"),
    (".decl p(»count: number)", "expected"),
]

OUTSIDE_THE_SUBSET = [
    "».comp C {}",
    ".decl p(a: number, b: number) »eqrel",
    ".decl p(a: »float)",
    ".type R = »[a: number]",
    ".input value(»IO=file)",
    '»#include "other.dl"',
    "total(»1.5).",
    "total(»0x10).",
    "total(2 »^ 3).",
    "total(»strlen(n)) :- name(_, n).",
    "out(x) :- value(x), !»(use(1), use(2)).",
    "out(x) »<= out(y) :- x < y.",
    "total(n) :- n = »count : { value(1) ; use(1) }.",
    "total(n) :- n = »max m : { m = count : use(_) }.",
    "total(n) :- value(v), n = max »v : value(v).",
    "total(n) :- n = count : { value(v), edge(v, »_) }.",
    "total(n) :- m = max v : value(v), n = count : edge(»m, _).",
    "total(a + b) :- a = max v + 1 : value(v), b = »max u + 1 : use(u).",
    "out(n) :- out(x), n = max b : { value(a), edge(a, b), a < »x }.",
]

ACCEPTED = [
    "out(x) :- result(x).",
    "any(x) :- result(x).",
    "total(x) :- any(x).",
    "out(x) :- any(x), value(x).",
    "out(x) :- value(x), !use(x).",
    "out(u + 1) :- use(u).",
    "out(max(u, v)) :- use(u), value(v).",
    "out(as(u, Value)) :- use(u).",
    "out(v) :- value(v), use(u), v < as(u, number).",
    "out(n) :- n = count : use(_).",
    "out(X?) :- value(X?), edge(X?, _unused).",
    "out(1).out(2).",
    ".type Alias = Value .type Part <: Alias .decl part(p: Part) out(p) :- part(p).",
]


def fault(tmp_path, marked):
    with pytest.raises(BufferizeError) as caught:
        load(tmp_path, SCHEMA + marked.replace("»", ""))
    assert caught.value.place == (str(tmp_path / "rules.dl"), 2, marked.index("»") + 1)
    return caught.value


@pytest.mark.parametrize(("marked", "message"), REJECTED_BY_BOTH)
def test_a_fault_is_located_and_explained(tmp_path, marked, message):
    assert message in fault(tmp_path, marked).message


@pytest.mark.parametrize("marked", OUTSIDE_THE_SUBSET)
def test_the_rest_of_souffle_is_refused_by_name(tmp_path, marked):
    assert "outside the supported subset" in fault(tmp_path, marked).message


@pytest.mark.parametrize("text", ACCEPTED)
def test_sound_rules_load(tmp_path, text):
    assert load(tmp_path, SCHEMA + text).rules


def test_a_cycle_through_negation_is_spelled_out(tmp_path):
    error = fault(tmp_path, "out(x) :- value(x), !»total(x). total(x) :- out(x).")
    assert error.notes == ("the cycle is out -> total -> out",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("total(" + "-(" * 5000 + "1" + ")" * 5000 + ").", "nested too deeply"),
        ("out(1) :- " + "(" * 5000 + "use(1)" + ")" * 5000 + ".", "nested too deeply"),
        ("out(1) :- " + ", ".join(["(use(1) ; use(2))"] * 40) + ".", "alternatives"),
        ("total(" + "9" * 5000 + ").", "32 bits"),
    ],
    ids=["term", "body", "disjunctions", "digits"],
)
def test_a_huge_rule_is_refused(tmp_path, text, message):
    with pytest.raises(BufferizeError, match=message):
        load(tmp_path, SCHEMA + text)


@pytest.mark.souffle
@pytest.mark.parametrize(
    ("text", "accepted"),
    [(text, True) for text in ACCEPTED] + [(text, False) for text, _ in REJECTED_BY_BOTH],
)
def test_souffle_gives_the_same_verdict(tmp_path, text, accepted):
    (tmp_path / "rules.dl").write_text(SCHEMA + text.replace("»", ""))
    command = ["souffle", "--no-preprocessor", "rules.dl"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert (done.returncode == 0) == accepted
