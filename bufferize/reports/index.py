"""The facts of one program by id, and the words that name its points."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TypeVar

from bufferize.analysis.relations import Rows
from bufferize.datalog import Row, numbers, pairs, typed
from bufferize.errors import Place
from bufferize.reports.report import Note, Spot

_Rest = TypeVar("_Rest", bound=Row)


def keyed(rows: Sequence[Row], rest: type[_Rest]) -> defaultdict[int, list[_Rest]]:
    """Group rows by their first column, which is left out. `rest` is the type of the others."""
    groups = defaultdict(list)
    for row, others in zip(rows, typed([row[1:] for row in rows], rest), strict=True):
        groups[int(row[0])].append(others)
    return groups


def ids(rows: Iterable[Row]) -> set[int]:
    """Return the first column."""
    return {int(row[0]) for row in rows}


class Index:
    """A point is the id of an op, a use or a value."""

    def __init__(self, facts: Rows, file: str) -> None:
        self.facts = facts
        self.file = file
        self._op_rows = ops = typed(self.rows("op"), tuple[int, str, int, int])
        operands, results = self.numbers("operand"), self.numbers("result")
        self.op_names = {op: name for op, name, _, _ in ops}
        self.operands = pairs(operands, 2)
        self.uses_of = keyed([(op, use) for use, op, _ in sorted(operands)], tuple[int])
        self.results_of = keyed([(op, value) for value, op in sorted(results)], tuple[int])
        self._views = pairs(self.rows("model_view"))
        self.names = self._texts("value_name")
        places = typed(self.rows("source_place"), tuple[int, str, int, int])
        self.places = {row[0]: Place(*row[1:]) for row in places}
        self.blocks = pairs(ops, 2)
        self.arguments = pairs(self.rows("block_argument"))
        self._block_ops = pairs(self.rows("block"), 2)
        self.regioned = set(self._block_ops.values())
        self._updates = keyed(self.rows("model_updates"), tuple[int])
        self._ops = {
            **pairs(operands),
            **pairs(results),
            **{value: self._block_ops[block] for value, block in self.arguments.items()},
        }
        self._origins = self._texts("op_origin")
        self._functions = self._texts("function")
        self.types = self._texts("value_type")
        self._sizes = {type: int(size) for type, size in self.rows("type_bytes")}
        self._sets = {
            relation: {use for _, _, use in self.numbers(relation)}
            for relation in ("function_return", "call_operand")
        }

    def rows(self, relation: str) -> Sequence[Row]:
        return self.facts.get(relation, ())

    def numbers(self, relation: str) -> Sequence[tuple[int, ...]]:
        return numbers(self.rows(relation))

    def _texts(self, relation: str) -> dict[int, str]:
        return dict(typed(self.rows(relation), tuple[int, str]))

    def holds(self, relation: str, point: int) -> bool:
        """Say whether an input relation has a row about `point`."""
        if relation not in self._sets:
            self._sets[relation] = ids(self.rows(relation))
        return point in self._sets[relation]

    def op(self, point: int) -> int:
        """Return the op that a point is, or belongs to."""
        return self._ops.get(point, point)

    def near(self, point: int) -> int:
        """Return `point` if it has a spot, or else the op that ends there or comes before it."""
        if point in self._ops or point in self.op_names:
            return point
        ended = self._ends.get(point) or self._ends.get(point + 1)
        return ended or self._ordered[max(bisect(self._ordered, point) - 1, 0)]

    @cached_property
    def _ends(self) -> dict[int, int]:
        return {end: op for op, _, _, end in self._op_rows}

    @cached_property
    def _ordered(self) -> list[int]:
        return sorted(self.op_names)

    @cached_property
    def _takers(self) -> defaultdict[int, list[tuple[int, ...]]]:
        return keyed([(value, use) for use, value in self.operands.items()], tuple[int])

    def readers(self, value: int) -> list[int]:
        """Return the uses of `value` that need more than its shape."""
        return [use for (use,) in self._takers[value] if not self.holds("model_shape_only", use)]

    def op_name(self, point: int) -> str:
        return self.op_names[self.op(point)]

    def value(self, point: int) -> int:
        """Return the value that a point is, or takes."""
        return self.operands.get(point, point)

    def name(self, point: int) -> str:
        return self.names.get(self.value(point), "the tensor")

    def produced(self, point: int) -> str:
        """Name the result that the op of a use or value makes there."""
        results = [value for (value,) in self.results_of.get(self.op(point), ())]
        if point in results:
            return self.name(point)
        if updated := [value for (value,) in self._updates.get(point, ()) if value in results]:
            return self.name(updated[0])
        return self.name(results[0]) if len(results) == 1 else f"a result of {self.at(point)}"

    def bytes(self, point: int) -> int | None:
        """Return the size of a value or an operand. A slice counts only its window."""
        return self._sizes.get(self.types.get(self.value(self._views.get(point, point)), ""))

    def enclosing(self, point: int) -> Iterator[int]:
        """Yield the op of a point, and then the ops around it."""
        op: int | None = self.op(point)
        while op is not None:
            yield op
            op = self._block_ops.get(self.blocks[op])

    def function(self, point: int) -> str | None:
        return next(
            (self._functions[o] for o in self.enclosing(point) if o in self._functions), None
        )

    def spot(self, point: int) -> Spot:
        op = self.op(point)
        place = self.places.get(point) or self.places.get(op) or Place(self.file)
        name = self.names.get(self.value(point))
        return Spot(point, self.op_names[op], name, place, self._origins.get(op))

    def note(self, role: str, point: int, text: str) -> Note:
        return Note(role, text, self.spot(point))

    def at(self, point: int) -> str:
        """Name the op of a point, as in "linalg.fill on line 3"."""
        line = self.spot(point).place.line
        return self.op_name(point) + (f" on line {line}" if line else "")
