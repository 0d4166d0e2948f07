"""Control flow: pair the blocks of both programs, and send an edge to each join."""

from __future__ import annotations

from collections import defaultdict

from bufferize.ir import ops
from bufferize.ir.builder import mixed
from bufferize.ir.control import Transfer, transfers
from bufferize.ir.nodes import Block, Op, Region, Value
from bufferize.verifier import buffers, calls, coverage, joins, twins
from bufferize.verifier.blocks import BlockWalk
from bufferize.verifier.joins import Arrival, Target
from bufferize.verifier.parts import Counter
from bufferize.verifier.scalars import is_shaped
from bufferize.verifier.terms import Symbol, Term, at_most
from bufferize.verifier.trace import Construct, Edge
from bufferize.verifier.walk import Walk


class Flow:
    def __init__(self, walk: Walk) -> None:
        self._walk = walk
        self._trace = walk.trace
        self._block: BlockWalk | None = None
        self._waiting: defaultdict[Target, list[Arrival]] = defaultdict(list)
        self._entered: dict[Target, int] = {}
        self._constructs: dict[Op, Construct] = {}
        self._detour: Arrival | None = None

    def function(self, source: Op, output: Op) -> None:
        """Walk the body of a function, or of the outermost module."""
        construct = self._constructs[output] = self._trace.open()
        for ours, theirs in zip(source.regions, output.regions, strict=False):
            self._trace.enter(construct)
            calls.enter(self._walk, source, output)
            self._body(ours.blocks[0], theirs.blocks[0])
            self._later_blocks(theirs, construct)
        self._trace.close(construct)

    def _body(self, source: Block | None, output: Block) -> None:
        outer = self._block
        self._block = BlockWalk(self._walk, source, output, self._control, outer)
        self._block.run()
        self._block = outer

    def _later_blocks(self, region: Region, construct: Construct) -> None:
        for block in region.blocks[1:]:
            if arrivals := self._waiting.get(block):
                last, source = block.ops[-1], arrivals[0].target
                assert isinstance(source, Block)
                self._trace.enter(construct)
                is_detour = last.name == "cf.br" and len(arrivals) == 1
                is_detour = is_detour and self._is_added(last, source)
                if is_detour:
                    self._detour = arrival = arrivals[0]
                    self._waiting[block] = [arrival._replace(target=None)]
                    for value, given in zip(block.arguments, arrival.output, strict=True):
                        if not is_shaped(value.type):
                            self._walk.output[value] = self._walk.term(given)
                self._enter(block)
                self._body(None if is_detour else source, block)

    def _is_added(self, branch: Op, source: Block) -> bool:
        """Say whether `branch` ends a block that the output has put on an edge to `source`."""
        location = self._walk.programs.location
        return source.ops[-1].name != branch.name or location(source.ops[-1]) != location(branch)

    def _control(self, source: Op | None, output: Op) -> bool:
        name = output.name
        if name in ops.BRANCHES or (name in ops.YIELDS and transfers(output)):
            self._leave(source, output)
        elif source is None:
            return False
        elif name == "func.return":
            calls.leave(self._walk, source, output)
        elif name == source.name == "func.call":
            calls.call(self._walk, source, output)
        elif name == "arith.select" and not is_shaped(source.uses[0].value.type):
            joins.select(self._walk, source, output)
        elif name in ops.CHOICES or name in ops.LOOPS:
            self._structured(source, output)
        elif name == "scf.forall" and not output.results:
            self._forall(source, output)
        elif source.regions and not _has_implied_body(source):
            self._any_regions(source, output)
        else:
            return False
        return True

    # Edges

    def _leave(self, source: Op | None, output: Op) -> None:
        """Pair the operands of an op that passes control on, and send an edge to each target."""
        walk, ways = self._walk, transfers(output)
        if source is None:
            if output.name == "cf.br" and (detour := self._detour):
                self._detour = None
                self._send(output, ways[0], detour.target, detour.source)
            elif output.name == "scf.yield" and not output.parent.results:
                self._send(output, ways[0], None, [])
            else:
                raise walk.mismatch(f"no op of the source accounts for this '{output.name}'")
            return
        ours = transfers(source)
        if output.name != "cf.switch":
            twins.same_attributes(walk, source, output)
        elif str(source.attribute("case_values")) != str(output.attribute("case_values")):
            raise walk.mismatch("the switch has other cases in the output", wrong=True)
        handed = {k for way in ours for k in way.operands}
        for use in source.uses:
            if use.index not in handed:
                twins.pair_operand(walk, use.value, output.uses[use.index].value)
        if len(ours) != len(ways):
            raise walk.mismatch("the op has other successors in the output", wrong=True)
        for our, way in zip(ours, ways, strict=True):
            if self._may_take(output, way):
                is_added = isinstance(way.target, Block) and our.target is source
                operands = [source.uses[k].value for k in our.operands]
                self._send(output, way, None if is_added else our.target, operands)

    def _may_take(self, op: Op, way: Transfer) -> bool:
        """A `scf.for` may be known to run at least once, or at most once."""
        loop = op.parent if op.name == "scf.yield" else op
        if loop.name != "scf.for" or (op is loop) != (way.target is loop):
            return True
        low, high, step = self._walk.bounds(loop)
        is_known = at_most(low + 1, high) if op is loop else at_most(high, low + step)
        return not (is_known and at_most(0, low))

    def _send(self, op: Op, way: Transfer, target: Target | None, operands: list[Value]) -> None:
        owner = way.target if isinstance(way.target, Op) else way.target.region.op
        construct = self._constructs[owner]
        edge = Edge(construct.start if op is owner else self._trace.tick())
        construct.edges.append(edge)
        passed = [op.uses[k].value for k in way.operands]
        arrival = Arrival(edge, target, way.first, operands, passed)
        if way.target in self._entered:
            edge.counter = construct.counters[0] if construct.counters else None
            joins.arrive(self._walk, way.target, arrival, self._entered[way.target])
        else:
            self._waiting[way.target].append(arrival)

    def _enter(self, target: Target) -> None:
        self._entered[target] = now = self._trace.now
        joins.enter(self._walk, target, self._waiting.pop(target, []), now)

    # Ops with regions

    def _structured(self, source: Op, output: Op) -> None:
        walk, trace = self._walk, self._trace
        construct = self._constructs[output] = trace.open()
        self._leave(source, output)
        for region in output.regions:
            entry = region.blocks[0]
            twin = self._waiting[entry][0].target
            assert not isinstance(twin, Op)
            trace.enter(construct)
            if output.name in ("scf.for", "affine.for"):
                low, high, step = (
                    walk.bounds(output) if output.dialect == "scf" else _affine(output)
                )
                walk.output[entry.arguments[0]] = self._count(construct, low, high, step)
            self._enter(entry)
            self._body(twin, entry)
            self._later_blocks(region, construct)
        trace.source, trace.output = source, output
        trace.close(construct)
        self._enter(output)
        if source.name == "scf.for":
            coverage.forget_dead_inits(walk, source, construct)

    def _count(self, construct: Construct, low: Term | None, high: Term | None, step: Term) -> Term:
        symbol = Symbol(self._trace.now)
        symbol.lower += [] if low is None else [low]
        symbol.upper += [] if high is None else [high - 1]
        if isinstance(low, int) and isinstance(high, int) and isinstance(step, int) and step > 0:
            symbol.upper[:] = [low + (high - 1 - low) // step * step]
        construct.counters.append(Counter.of(symbol, step if at_most(1, step) else 1))
        return symbol.term

    def _forall(self, source: Op, output: Op) -> None:
        """Each thread is walked as if it ran alone. That is right if there is no race."""
        walk, trace, (ours, theirs) = self._walk, self._trace, _entries(source, output)
        twins.same_attributes(walk, source, output)
        for a, b in zip(source.uses, output.uses, strict=False):
            twins.pair_operand(walk, a.value, b.value)
        rest = iter(walk.terms(output))
        names = ("staticLowerBound", "staticUpperBound", "staticStep")
        bounds = list(zip(*(mixed(output.integers(name), rest) for name in names), strict=True))
        is_single = all(at_most(high, low + step) for low, high, step in bounds)
        construct = trace.open(is_parallel=not is_single)
        entry, past = Edge(construct.start, trace.enter(construct)), Edge(construct.start)
        for our, their, each in zip(ours.arguments, theirs.arguments, bounds, strict=False):
            walk.source[our] = walk.output[their] = self._count(construct, *each)
        shared = ours.arguments[len(bounds) :]
        inits = [walk.tensor(use.value) for use in source.uses[len(output.uses) :]]
        for value, init in zip(shared, inits, strict=True):
            joins.continues(walk, value, init, {entry: init.version})
        self._body(ours, theirs)
        last = Edge(trace.tick())
        last.to = past.to = trace.close(construct)
        construct.edges += [entry, past, last]
        trace.add("thread_entry", construct.start, entry)
        for result, value, init in zip(source.results, shared, inits, strict=True):
            new = walk.contributed.get(value) or walk.tensor(value)
            joins.continues(walk, result, init, {past: init.version, last: new.version})

    def _any_regions(self, source: Op, output: Op) -> None:
        """The regions may run any number of times, in parallel, and after the op's own writes."""
        walk, trace, outer = self._walk, self._trace, self._walk.iteration
        generates = source.name != output.name and buffers.is_map(output)
        if not generates:
            twins.pair(walk, source, output)
        if len(source.regions) != len(output.regions):
            raise walk.mismatch("the op has other regions in the output")
        construct = self._constructs[output] = trace.open(is_parallel=output.dialect != "builtin")
        exits = [Edge(construct.start)]
        for ours, theirs in zip(source.regions, output.regions, strict=True):
            start = trace.enter(construct)
            walk.iteration = walk.fresh()
            self._unknown_arguments(source, ours.blocks[0], theirs.blocks[0], generates)
            self._body(ours.blocks[0], theirs.blocks[0])
            self._later_blocks(theirs, construct)
            exits.append(Edge(trace.tick()))
            construct.edges += [Edge(construct.start, start), Edge(trace.now, start)]
        walk.iteration, trace.source, trace.output = outer, source, output
        end = trace.close(construct)
        for edge in exits:
            edge.to = end
        construct.edges += exits
        if ops.outlives(output.handle):
            touched = [*trace.typed.access, *trace.typed.write]
            touched += [(point, place) for point, _, place in trace.typed.call_argument]
            trace.lingering += [(end, at, place) for at, place in touched if at > construct.start]

    def _unknown_arguments(self, op: Op, ours: Block, theirs: Block, generates: bool) -> None:
        walk = self._walk
        for value in theirs.arguments:
            if is_shaped(value.type):
                walk.root("read-only" if twins.is_tensor(value) else "unknown", value)
            else:
                walk.output[value] = walk.fresh()
        for value in ours.arguments:
            if generates:
                key = "linalg.index", (("dim", f"{value.index} : i64"),), 0, "index"
                walk.source[value] = walk.scalars.apply(key, walk.iteration)
            elif not is_shaped(value.type):
                walk.source[value] = walk.term(theirs.arguments[value.index])
            else:
                calls.name_argument(walk, value, walk.buffer(theirs.arguments[value.index]))


def _has_implied_body(op: Op) -> bool:
    """Say whether the name and the attributes of `op` say what its body is."""
    return op.dialect == "linalg" and op.name not in (
        "linalg.generic",
        "linalg.map",
        "linalg.reduce",
    )


def _entries(source: Op, output: Op) -> tuple[Block, Block]:
    return source.regions[0].blocks[0], output.regions[0].blocks[0]


def _affine(loop: Op) -> tuple[None, None, int]:
    return None, None, loop.attribute("step").value
