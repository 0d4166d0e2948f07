"""Turn traces into the facts of rules/verify, and run the rules."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple

from bufferize.datalog import Row, evaluate, load_program
from bufferize.ir.nodes import Op
from bufferize.support.rules_path import RULES
from bufferize.verifier import answers
from bufferize.verifier.guards import ALWAYS, Guards
from bufferize.verifier.parts import WHOLE, Part
from bufferize.verifier.programs import Programs
from bufferize.verifier.tables import Tables, is_composite
from bufferize.verifier.terms import born
from bufferize.verifier.timeline import Groups, link_points
from bufferize.verifier.trace import Construct, Place, Root, Trace

_TAGGED = ("access", "read", "call_value")


class Fault(NamedTuple):
    """A row of the relation `fault`."""

    what: str
    point: int
    cause: int
    is_sure: bool


def find_faults(programs: Programs, traces: Mapping[Op, Trace]) -> list[Fault]:
    """Return what the rules cannot prove of these functions."""
    rules, engine = load_program(RULES / "verify" / "main.dl"), programs.options.engine
    numbered = _Facts(programs, traces)
    facts = numbered.rows | {name: [(*row, 0) for row in numbered.rows[name]] for name in _TAGGED}
    derived = evaluate(rules, facts, ["question", "fault"], engine)
    facts["overlapping"] = numbered.answer(derived["question"])
    if not facts["overlapping"] and not derived["fault"]:
        return []
    # Needs of different reads are kept apart only now, since that may take quadratic time.
    facts |= {name: [(*row, row[0]) for row in numbered.rows[name]] for name in _TAGGED}
    rows = evaluate(rules, facts, ["fault"], engine)["fault"]
    return [Fault(str(what), int(at), int(cause), bool(sure)) for what, at, cause, sure in rows]


def _note_reads(trace: Trace, regions: Mapping[int, Construct]) -> None:
    """Give each `scf.forall` the roots that its threads may read."""
    if not any(region.shares for region in regions.values()):
        return
    inputs: defaultdict[Root, set[Root]] = defaultdict(set)
    for _, join, place in trace.typed.edge_gives:
        inputs[join].add(place.root)
    reads = [(point, place) for point, _, place, _ in trace.needs()]
    for point, place in (*reads, *((point, source) for point, source, _ in trace.copies)):
        for region in (scope.construct for scope in trace.moments[point].scope.chain()):
            pending = [place.root] if region.shares else []
            while pending:
                if (root := pending.pop()) not in region.roots_read:
                    region.roots_read.add(root)
                    pending += inputs[root]


class _Numbers(dict[Hashable, int | str]):
    """Gives each object a number when it is first asked for. Numbers and text stay as they are."""

    def __init__(self) -> None:
        super().__init__({WHOLE: 0, ALWAYS: 0})
        self.objects: list[Hashable] = [WHOLE]

    def __missing__(self, cell: Hashable) -> int | str:
        if isinstance(cell, int | str):
            self[cell] = cell
        else:
            self[cell] = len(self.objects)
            self.objects.append(cell)
        return self[cell]


class _Facts:
    def __init__(self, programs: Programs, traces: Mapping[Op, Trace]) -> None:
        self.rows: defaultdict[str, list[Row]] = defaultdict(list)
        self._numbers = _Numbers()
        self._regions: dict[int, Construct] = {}
        called = {callee for trace in traces.values() for _, callee in trace.typed.call}
        groups = Groups(programs.outside, traces.values(), called)
        for function, trace in traces.items():
            self._complete(programs, trace, groups, function.id if function.id in called else 0)
            for name, rows in (*trace.rows.items(), *vars(trace.typed).items()):
                self._add(name, rows)
        self._add("root_place", [(programs.outside, programs.outside.whole)])
        self._add("guard", [(-1, 0, 0)])
        self._describe_memory(groups)

    def _add(self, name: str, rows: Iterable[Iterable[Hashable]]) -> None:
        number = self._numbers.__getitem__
        self.rows[name] += {tuple(map(number, row)) for row in rows}

    def _complete(self, programs: Programs, trace: Trace, groups: Groups, callee: int) -> None:
        rows, typed = trace.rows, trace.typed
        link_points(trace, groups, programs.outside)
        Guards(trace)
        for version, components in Tables(programs, trace).components.items():
            scalar = version.scalar
            trace.add("value", version, version.born if scalar is None else born(scalar))
            rows["uniform"] += [] if scalar is None else [(version, (scalar,))]
            rows["composite"] += [(version,)] * is_composite(version)
            rows["component"] += [(version, each, each.input) for each in components]
            rows["component_edge"] += [(each, each.edge) for each in components if each.edge]
        rows["read"] += trace.reads
        rows["name_created"] += [(at, name, groups.of(p.root)) for at, name, p in trace.created]
        rows["name_place"] += [(name, place) for _, name, place in trace.created]
        rows["lingers"] += [(end, point) for end, point, _ in trace.lingering]
        typed.access += typed.write
        events = (typed.access, typed.call, typed.free, typed.store)
        points = {row[0] for each in events for row in each}
        rows["in_function"] += [(point, callee) for point in points if callee]
        regions = {each.start: each for each in trace.constructs if each.is_parallel}
        regions = regions if programs.options.check_parallel_regions else {}
        self._regions |= regions
        _note_reads(trace, regions)
        for point in points if regions else ():
            around = (scope.construct for scope in trace.moments[point].scope.chain())
            rows["parallel"] += [(point, each.start) for each in around if each.is_parallel]

    def _describe_memory(self, groups: Groups) -> None:
        objects = self._numbers.objects
        places = [each for each in objects if isinstance(each, Place)]
        roots = {each.memory for each in objects if isinstance(each, Root)}
        roots |= {place.root.memory for place in places}
        self._add("root", [(root, root.kind, root.born, groups.of(root)) for root in roots])
        self._add("root_place", [(root, root.whole) for root in roots])
        around = (outer for place in places if place.born for outer in (place, *place.around))
        bases = {place: place.older_base for place in around if place.born}
        self._add("place_base", list(bases.items()))
        everywhere = {*places, *bases, *bases.values(), *(root.whole for root in roots)}
        self._add("place", [(place, place.root.memory, place.born) for place in everywhere])

    def answer(self, questions: list[Row]) -> list[Row]:
        """Return the rows of `overlapping`."""
        rows: list[Row] = []
        for question in questions:
            a, part, b = (self._numbers.objects[int(cell)] for cell in question[:3])
            assert isinstance(a, Place) and isinstance(part, Part) and isinstance(b, Place)
            how, since = map(int, question[3:])
            if how < 0:
                if not answers.misses_other_threads(a, part, b, self._regions[-how]):
                    rows.append((*question, 0))
            elif not answers.are_apart(a, part, b, self._regions.get(how, how), since):
                rows.append((*question, int(not since and answers.surely_overlap(a, part, b))))
        return rows
