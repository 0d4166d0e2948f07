"""Random programs, and two independent ways to evaluate them."""

import subprocess
from pathlib import Path
from random import Random

import pytest

from bufferize.datalog import format_rows, load_program, read_rows
from bufferize.datalog.parser import parse_file
from bufferize.datalog.syntax import Aggregate, Atom, Clause, Constant, Variable, Wildcard
from bufferize.support.files import write_files

each_engine = pytest.mark.parametrize(
    "engine", ["clingo", pytest.param("souffle", marks=pytest.mark.souffle)]
)


def load(folder: Path, text: str):
    (folder / "rules.dl").write_text(text, encoding="utf-8")
    return load_program(folder / "rules.dl")


def run_souffle_on_source(folder: Path, program, facts):
    """Run `rules.dl` as it is written, on relation files, and read the outputs back."""
    relations = program.relations.values()
    inputs = {f"{r.name}.facts": format_rows(r, facts[r.name]) for r in relations if r.is_input}
    write_files(folder, inputs)
    command = ["souffle", "--no-preprocessor", "rules.dl"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return {
        r.name: sorted(read_rows(folder / f"{r.name}.csv", r)) for r in relations if r.is_output
    }


def random_program(seed: int):
    """Return rule text and facts. Relation `dN` reads only itself and those declared before it."""
    random = Random(seed)
    arities = {"i0": 1, "i1": 2, "i2": 2, "i3": 3}
    facts = {
        name: [tuple(random.randint(-1, 3) for _ in range(arity)) for _ in range(3 * arity)]
        for name, arity in arities.items()
    }
    lines = [f".input {name}" for name in arities]
    for index in range(6):
        name, lower = f"d{index}", dict(arities)
        arities[name] = random.choice([0, 1, 2, 2, 3])
        lines.append(f".output {name}")
        for number in range(random.randint(1, 3)):
            positive = arities if number else lower
            lines.append(_RuleWriter(random, lower).rule(name, arities[name], positive))
    for name, arity in arities.items():
        lines.append(f".decl {name}({', '.join(f'c{i}: number' for i in range(arity))})")
    return "\n".join(lines), facts


class _RuleWriter:
    def __init__(self, random, lower):
        self.random = random
        self.lower = lower

    def rule(self, name, arity, positive):
        bound = []
        body = [self.atom(positive, "abcd", bound) for _ in range(self.random.randint(1, 3))]
        joined = list(bound)
        for result in "xyz"[: self.random.randint(0, 3)]:
            kind = self.random.randrange(5)
            if kind == 0:
                body.append(f"({self.test(bound)} ; {self.test(bound)})")
            elif kind == 1:
                body.append(self.test(bound))
            else:
                value = self.term(bound) if kind == 2 else self.aggregate(joined, result)
                body.append(f"{result} = {value}")
                bound.append(result)
        # The remainder keeps recursion finite.
        head = ", ".join(f"{self.term(bound)} % 4" for _ in range(arity))
        return f"{name}({head}) :- {', '.join(body)}."

    def atom(self, relations, names, bound, wildcards=True):
        name = self.random.choice(list(relations))
        before = list(bound)
        choices = [*names, *names, *["_"] * 2 * wildcards, self.term(before)]
        arguments = [self.random.choice(choices) for _ in range(relations[name])]
        bound += [argument for argument in arguments if argument in list(names)]
        return f"{name}({', '.join(arguments)})"

    def test(self, bound, wildcards=True):
        if self.random.random() < 0.5:
            operator = self.random.choice(["=", "!=", "<", "<=", ">", ">="])
            return f"{self.term(bound)} {operator} {self.term(bound)}"
        name = self.random.choice(list(self.lower))
        choices = [self.term(bound), self.term(bound), *["_"] * wildcards]
        arguments = self.random.choices(choices, k=self.lower[name])
        return f"!{name}({', '.join(arguments)})"

    def aggregate(self, outer, result):
        function = self.random.choice(["count", "sum", "min", "max"])
        names = [f"{result}1", f"{result}2", *outer[-1:]]
        is_join = self.random.random() < 0.5
        bound = [] if is_join else list(outer)
        if is_join:
            body = [self.atom(self.lower, names, bound, function[0] == "m") for _ in range(2)]
        else:
            name = self.random.choice(list(self.lower))
            arguments = self.random.sample([*names, "_", "_", "1"], self.lower[name])
            bound += [argument for argument in arguments if argument in names]
            body = [f"{name}({', '.join(arguments)})"]
        local = [name for name in bound if name not in outer]
        if result == "x":  # Only one aggregate in a rule may be of a computed value.
            target = self.term(local)
        elif function == "count" or local:
            target = local.pop() if local else ""
        else:
            return self.aggregate(outer, result)
        if self.random.random() < 0.4:
            body.append(self.test([name for name in bound if name != target], not is_join))
        return f"{function} {'' if function == 'count' else target} : {{ {', '.join(body)} }}"

    def term(self, bound):
        roll = self.random.random()
        if roll < 0.6 and bound:
            return self.random.choice(bound)
        if roll < 0.8:
            return str(self.random.randint(-1, 3))
        shapes = ["({} + {})", "({} - {})", "({} * {})", "(-{} / 2)", "min({}, {})", "max({}, {})"]
        return self.random.choice(shapes).format(self.term(bound), self.term(bound))


def naive_evaluate(text: str, facts):
    """Evaluate a `random_program` from the definitions: each body from left to right."""
    clauses = [statement for statement in parse_file(text, "") if isinstance(statement, Clause)]
    rows = {name: set(given) for name, given in facts.items()}
    for name in dict.fromkeys(clause.head.relation for clause in clauses):
        rows[name], size = set(), -1
        while size != len(rows[name]):
            size = len(rows[name])
            rows[name] |= {
                tuple(_value(term, binding) for term in head.arguments)
                for head, body in clauses
                if head.relation == name
                for binding in _solve(body, {}, rows)
            }
    return {name: sorted(found) for name, found in rows.items()}


_OPERATORS = {
    "+": int.__add__,
    "-": int.__sub__,
    "*": int.__mul__,
    "/": lambda a, b: int(a / b),
    "%": lambda a, b: a - b * int(a / b),
    "min": min,
    "max": max,
    "=": int.__eq__,
    "!=": int.__ne__,
    "<": int.__lt__,
    "<=": int.__le__,
    ">": int.__gt__,
    ">=": int.__ge__,
}


def _value(term, binding):
    if isinstance(term, Variable):
        return binding[term.name]
    if isinstance(term, Constant):
        return term.value
    return _OPERATORS[term.operator](_value(term.left, binding), _value(term.right, binding))


def _match(terms, row, binding):
    extended = dict(binding)
    for term, cell in zip(terms, row, strict=True):
        if isinstance(term, Variable):
            extended.setdefault(term.name, cell)
        if not isinstance(term, Wildcard) and _value(term, extended) != cell:
            return []
    return [extended]


def _solve(body, binding, rows):
    bindings = [binding]
    for literal in body:
        bindings = [after for before in bindings for after in _step(literal, before, rows)]
    return bindings


def _step(literal, binding, rows):
    if isinstance(literal, Atom):
        found = [
            b for row in rows[literal.relation] for b in _match(literal.arguments, row, binding)
        ]
        return [binding] * (not found) if literal.negated else found
    if isinstance(literal, Aggregate):
        inner = _solve(literal.body, binding, rows)
        values = [1 if literal.target is None else _value(literal.target, b) for b in inner]
        if not values and literal.function in ("min", "max"):
            return []
        return _match([literal.result], [_OPERATORS.get(literal.function, sum)(values)], binding)
    if literal.operator == "=":
        return _match([literal.left], [_value(literal.right, binding)], binding)
    return [binding] * _value(literal, binding)
