"""clingo joins in the written order. A call after each atom shows when its turn comes."""

import re
from itertools import permutations

import clingo
import pytest
from datalog_support import load

SIZES = {"a": 40, "b": 4, "c": 400, "d": 1}
DECLARATIONS = ".decl a, b, c, d(k: number, v: number) .decl key(k: number)"


def observed_order(statement):
    """Return the relations of a join, from the outermost loop to the innermost."""
    visits = []

    class Probe:
        def visit(self, name, *values):
            visits.append(name.name)
            return clingo.Number(0)

    atoms = re.findall(r"r_([a-d])\([^,]+,--(\w+)\)", statement)
    probes = "".join(f",1!=@visit({name},{value})" for name, value in atoms)
    end = "}" if "}" in statement else "."
    facts = "".join(f"r_{name}(0,0). r_{name}(1..{size},-1)." for name, size in SIZES.items())
    control = clingo.Control(["--warn=none"])
    control.add(f"{facts} r_key(0). {statement.replace(end, probes + end)}")
    control.ground(context=Probe())
    return "".join(dict.fromkeys(visits))


@pytest.mark.parametrize("order", ["".join(order) for order in permutations("abcd")])
def test_sizes_do_not_reorder_a_join(tmp_path, order):
    body = ", ".join(f"{name}(k, v{name})" for name in order)
    program = load(tmp_path, f"{DECLARATIONS} .decl out(v: number) out(va+vb+vc+vd) :- {body}.")
    assert observed_order(*program.rules[0].clingo) == order


@pytest.mark.parametrize("head", "abcd")
def test_the_recursive_atom_goes_first(tmp_path, head):
    rule = f"{head}(k, max(0, va+vb+vc+vd)) :- a(k, va), b(k, vb), c(k, vc), d(k, vd)."
    program = load(tmp_path, f"{DECLARATIONS} {rule}")
    assert observed_order(*program.rules[0].clingo) == head + "abcd".replace(head, "")


@pytest.mark.parametrize(
    "columns", [keys.split() for keys in ("k k k k", "k va vb vc", "k va k vb")]
)
@pytest.mark.parametrize("rule", ["out(n) :- ", "out(n) :- key(k), ", "key(n) :- key(k), "])
def test_an_aggregate_joins_in_the_written_order_too(tmp_path, rule, columns):
    body = ", ".join(f"{name}({key}, v{name})" for name, key in zip("abcd", columns, strict=True))
    rule += f"n = min va : {{ {body} }}."
    program = load(tmp_path, f"{DECLARATIONS} .decl out(v: number) {rule}")
    assert observed_order(program.rules[0].clingo[0]) == "abcd"
