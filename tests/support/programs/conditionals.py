"""Steps that run one of several single-block regions."""

from support.programs.builder import Builder
from support.programs.ir import Region, Type, Value, join, types
from support.programs.kinds import kind

THEN_ELSE = "{\nBODY\n} else {\nBODY\n}"


def _arms(b: Builder, count: int, end: str = "scf.yield") -> tuple[list[Type], list[Region]]:
    results = types(b.carried())
    return results, [b.build([], end, lambda: b.outcome(results)) for _ in range(count)]


def emit_if(b: Builder, c: Value, results: list[Type], arms: list[Region]) -> list[Value]:
    text = f"scf.if {c} -> ({join(results)}) {THEN_ELSE}"
    return b.emit_many(results, text, [c], lambda p, f, g: f() if p else g(), *arms)


def emit_execute(b: Builder, region: Region) -> list[Value]:
    text = f"scf.execute_region -> ({join(region.results)}) {{\nBODY\n}}"
    return b.emit_many(region.results, text, [], lambda f: f(), region)


def affine_symbol(b: Builder, bound: int) -> Value:
    """An index below `bound` for an affine op. Only a function's top level may compute one."""
    return b.index(bound) if b.region.symbol else b.constant(b.rng.randrange(bound))


@kind("if", 3, nests=True)
def step_if(b: Builder) -> None:
    emit_if(b, b.condition(), *_arms(b, 2))


@kind("switch", nests=True)
def step_switch(b: Builder) -> None:
    i, (results, arms) = b.index(4), _arms(b, 3)
    cases = "".join(f"\n{case} {{\nBODY\n}}" for case in ("case 0", "case 1", "default"))
    text = f"scf.index_switch {i} -> {join(results)}{cases}"
    b.emit_many(results, text, [i], lambda k, *fs: fs[min(k, 2)](), *arms)


@kind("execute", nests=True)
def step_execute(b: Builder) -> None:
    emit_execute(b, _arms(b, 1)[1][0])


@kind("affine_if", nests=True)
def step_affine_if(b: Builder) -> None:
    visible = [i for i in b.affine_indices if i in b.scope]
    i = b.rng.choice(visible) if visible else affine_symbol(b, 2)
    results, arms = _arms(b, 2, "affine.yield")
    text = f"affine.if affine_set<(d0) : (d0 - 1 >= 0)>({i}) -> ({join(results)}) {THEN_ELSE}"
    b.emit_many(results, text, [i], lambda k, f, g: f() if k >= 1 else g(), *arms)
