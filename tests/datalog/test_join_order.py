"""clingo joins in the written order. A call after each atom shows when its turn comes."""

import re
from itertools import permutations

import clingo
import pytest
from datalog_support import load

SIZES = {"a": 40, "b": 4, "c": 400, "d": 1}
DECLARATIONS = ".decl a, b, c, d(k: number, v: number)"


def observed_order(statement):
    """Return the relations of a star join on key 0, from the outermost loop to the innermost."""
    visits = []

    class Probe:
        def visit(self, name, *values):
            visits.append(name.name)
            return clingo.Number(0)

    rule, body = statement.rstrip(".").split(":-")
    probes = [
        f"1!=@visit({name},{value})" for name, value in re.findall(r"r_(\w)\([^,]+,--(\w+)\)", body)
    ]
    facts = "".join(f"r_{name}(0,0). r_{name}(1..{size},1)." for name, size in SIZES.items())
    control = clingo.Control(["--warn=none"])
    control.add(f"{facts} {rule}:-{';'.join([body, *probes])}.")
    control.ground(context=Probe())
    return "".join(dict.fromkeys(visits))


@pytest.mark.parametrize("order", ["".join(order) for order in permutations("abcd")])
def test_sizes_do_not_reorder_a_join(tmp_path, order):
    body = ", ".join(f"{name}(k, v{name})" for name in order)
    program = load(tmp_path, f"{DECLARATIONS} .decl out(v: number) out(va+vb+vc+vd) :- {body}.")
    assert observed_order(*program.rules[0].clingo) == order


@pytest.mark.parametrize("head", "abcd")
def test_the_recursive_atom_goes_first(tmp_path, head):
    rule = f"{head}(k, min(0, va+vb+vc+vd)) :- a(k, va), b(k, vb), c(k, vc), d(k, vd)."
    program = load(tmp_path, f"{DECLARATIONS} {rule}")
    assert observed_order(*program.rules[0].clingo) == head + "abcd".replace(head, "")
