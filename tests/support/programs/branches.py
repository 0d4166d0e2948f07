"""Steps that add blocks and `cf` branches to a function or an scf.execute_region."""

from collections.abc import Callable, Sequence

from support.programs.builder import Builder
from support.programs.conditionals import emit_execute
from support.programs.functions import call, declare_function
from support.programs.ir import INDEX, Block, Edge, Type, Value, types
from support.programs.kinds import kind, variation
from support.programs.loops import iteration

Pattern = Callable[[Builder], None]
SHUFFLED = variation("cf_out_of_order")


def _in_new_region(b: Builder, pattern: Pattern) -> None:
    """Build `pattern` in a new function or scf.execute_region, either of which may end early."""
    values = b.carried()
    results = types(values)

    def body(*_: Value) -> list[Value]:
        pattern(b)
        return b.values(results)

    if b.chance(0.5):
        region = b.build([], "scf.yield", body, results=results, allows_branches=True)
        emit_execute(b, region)
    else:
        b.functions.append(b.define(declare_function(b, results, results), body))
        call(b, b.functions[-1], values)


def branching(name: str, weight: float = 1, ends_early: bool = False) -> Callable[..., Pattern]:
    """Register a pattern of blocks as a kind, which finds or makes a region that can hold it."""

    def register(pattern: Pattern) -> Pattern:
        def place(b: Builder) -> None:
            pattern(b)
            if b.varies(SHUFFLED, 0.4):
                rest = b.region.blocks[1:]
                b.region.blocks[1:] = b.rng.sample(rest, len(rest))

        @kind(name, weight, nests=True)
        def step(b: Builder) -> None:
            possible = b.region.allows_branches and (b.region.results or not ends_early)
            if possible and b.chance(0.6):
                with b.deeper():
                    place(b)
            else:
                _in_new_region(b, place)

        return step

    return register


def _br(b: Builder, target: Block, args: Sequence[Value]) -> None:
    b.branch(f"cf.br {Edge(target, args)}", [Edge(target, args)])


def _cond_br(b: Builder, c: Value, true: Edge, false: Edge) -> None:
    b.branch(f"cf.cond_br {c}, {true}, {false}", [false, true], c)


def _fork(b: Builder, count: int, end: Callable[[list[Edge]], None]) -> None:
    """Branch `count` ways, each straight to one join block or through a block of its own."""
    results = types(b.carried())
    passed = [b.carried() if b.chance(0.5) else [] for _ in range(count)]
    arms = [Edge(b.add_block(types(args)), args) for args in passed if b.chance(0.8)]
    merge = b.add_block(results)
    direct = [Edge(merge, b.values(results)) for _ in range(count - len(arms))]
    end(b.rng.sample(arms + direct, count))
    dominating = b.scope
    for arm in arms:
        b.enter(arm.target, dominating)
        _br(b, merge, b.outcome(results))
    b.enter(merge, dominating)


@branching("cf_diamond", 1.5)
def diamond(b: Builder) -> None:
    _fork(b, 2, lambda edges: _cond_br(b, b.condition(), *edges))


@branching("cf_switch", 0.7)
def switch(b: Builder) -> None:
    def end(edges: list[Edge]) -> None:
        flag = b.widen(b.index(4))
        text = f"cf.switch {flag} : i64, [default: {edges[2]}, 0: {edges[0]}, 1: {edges[1]}]"
        b.branch(text, edges, flag)

    _fork(b, 3, end)


@branching("cf_same_target", 0.7)
def same_target(b: Builder) -> None:
    """Both edges lead to one block, with the arguments swapped or replaced."""
    first = b.pick()
    args = [first, b.of(first.type)]
    other = args[::-1] if b.chance(0.6) else b.values(types(args))
    target = b.add_block(types(args))
    _cond_br(b, b.condition(), Edge(target, args), Edge(target, other))
    b.enter(target, b.scope)
    b.some_steps(2)


@branching("cf_returns", ends_early=True)
def returns(b: Builder) -> None:
    """Leave the function or the scf.execute_region from several blocks."""
    for _ in range(b.rng.randint(1, 2)):
        b.some_steps(1)
        early, onward = b.add_block([]), b.add_block([])
        _cond_br(b, b.condition(), *b.rng.sample([Edge(early, []), Edge(onward, [])], 2))
        dominating = b.scope
        b.enter(early, dominating)
        b.leave(b.outcome(b.region.results))
        b.enter(onward, dominating)
    b.some_steps(2)


def _loop_start(b: Builder) -> tuple[Value, list[Value], list[Type]]:
    """The trip count, the counter and carried values at the start, and the carried types."""
    n, inits = b.trips(), b.carried()
    return n, [b.constant(0), *inits], types(inits)


def _trip(b: Builder, i: Value, *args: Value) -> list[Value]:
    return [b.arith("addi", i, 1), *iteration(b, i, *args)]


@branching("cf_while", 1.2)
def while_loop(b: Builder) -> None:
    """Test at the top. The body may take its own arguments, and may break out."""
    n, start, carried = _loop_start(b)
    header = b.add_block(types(start))
    _br(b, header, start)
    b.enter(header, b.scope)
    i, *args = header.args
    b.perhaps_step(0.3)
    forwarded = args if b.chance(0.5) else []
    body, done = b.add_block(types(forwarded)), b.add_block(carried)
    _cond_br(b, b.less(i, n), Edge(body, forwarded), Edge(done, args))
    dominating = b.scope
    b.enter(body, dominating)
    state = _trip(b, i, *(body.args or args))
    if b.chance(0.3):
        _cond_br(b, b.condition(), Edge(header, state), Edge(done, b.values(carried)))
    else:
        _br(b, header, state)
    b.enter(done, dominating)


@branching("cf_do_while", 1.2)
def do_while_loop(b: Builder) -> None:
    """Test at the bottom. The values of the last trip stay in scope after the loop."""
    n, start, carried = _loop_start(b)
    body = b.add_block(types(start))
    _br(b, body, start)
    b.enter(body, b.scope)
    state = _trip(b, *body.args)
    done = b.add_block(carried)
    _cond_br(b, b.less(state[0], n), Edge(body, state), Edge(done, state[1:]))
    b.enter(done, b.scope)


@branching("cf_irreducible", 0.5)
def irreducible_loop(b: Builder) -> None:
    """Two blocks that branch to each other, either of which may be entered first."""
    n, start, carried = _loop_start(b)
    pair = [b.add_block([INDEX, *carried]) for _ in range(2)]
    done = b.add_block(carried)
    _cond_br(b, b.condition(), Edge(pair[0], start), Edge(pair[1], start))
    dominating = b.scope
    for block, other in (pair, pair[::-1]):
        b.enter(block, dominating)
        state = _trip(b, *block.args)
        _cond_br(b, b.less(state[0], n), Edge(other, state), Edge(done, state[1:]))
    b.enter(done, dominating)
