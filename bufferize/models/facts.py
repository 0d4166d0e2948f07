"""What a model can say about its op. Each method adds rows that rules/schema.dl describes."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from typing import Any

from bufferize.ir.arithmetic import computable_from
from bufferize.ir.bindings import Handle
from bufferize.ir.builder import Index, dynamic
from bufferize.ir.nodes import Op, Use, Value
from bufferize.ir.outline import Outline
from bufferize.models.window import Window
from bufferize.options import Options

_LARGEST = 2**28


class OpFacts:
    """Collects the facts of one module."""

    def __init__(self, outline: Outline, options: Options) -> None:
        self.outline = outline
        self.options = options
        self.rows: defaultdict[str, list[tuple[Any, ...]]] = defaultdict(list)
        self.with_tensors: set[Op] = set()
        self.memo: dict[Any, Any] = {}
        """What models have worked out once for many ops."""
        self._windows: dict[tuple[tuple[int, ...], ...], int] = {}

    def add(self, relation: str, *columns: Any) -> None:
        """Add a row to any input relation. Nodes stand for their ids."""
        self.rows[relation].append(tuple(getattr(column, "id", column) for column in columns))

    def reads(self, *uses: Use) -> None:
        self.rows["model_reads"] += [(use.id,) for use in uses]

    def updates(self, use: Use, *values: Value) -> None:
        """The op writes `use`, and `values` are that buffer afterwards."""
        self.rows["model_writes"].append((use.id,))
        self.rows["model_updates"] += [(use.id, value.id) for value in values]

    def forwards(self, uses: Iterable[Use], values: Iterable[Value]) -> None:
        """Each of `values` may be the corresponding use, unchanged."""
        self.rows["model_forwards"] += [(u.id, v.id) for u, v in zip(uses, values, strict=True)]

    def view(self, use: Use, value: Value, reshapes: bool = False) -> None:
        self.rows["model_view"].append((use.id, value.id))
        if reshapes:
            self.rows["model_reshapes"].append((use.id,))

    def allocates(self, value: Value) -> None:
        self.rows["model_allocates"].append((value.id,))

    def lockstep(self, read: Use, write: Use) -> None:
        self.rows["model_lockstep"].append((read.id, write.id))

    def moves(self, source: Use, destination: Use) -> None:
        """The op only copies `source` into `destination`, or into its window."""
        self.reads(source)
        self.lockstep(source, destination)
        self.add("model_moves", source, destination)

    def replaces(self, use: Use, window: Window) -> None:
        """The write at `use` replaces all of `window`, and keeps the rest."""
        if self.window(use, window):
            self.reads(use)
            self.add("model_replaces_window", use)

    def holds_tensors(self, op: Op) -> None:
        """`op` has tensor types somewhere else than in its operands and results."""
        self.with_tensors.add(op)

    def refuse(self, op: Op) -> None:
        """This instance of the op cannot be bufferized."""
        self.add("op_unmodelled", op)

    def window(self, use: Use, window: Window) -> bool:
        """The op touches only `window` of `use`. Return whether that is less than all of it."""
        window = window.folded()
        if not window.offsets or window.covers(use.value.type.shape):
            return False
        if window.may_repeat():
            self.add("model_repeats", use)
        # Values are told apart from numbers by a flag, since either can be any integer.
        key = tuple(self._term(index) for indices in window for index in indices)
        if key not in self._windows:
            self._windows[key] = use.id
            self.add("window", use, len(window.offsets), self.born(chain(*window)))
            self._describe_dimensions(use.id, key)
        self.add("model_window", use, self._windows[key])
        return True

    def position(self, value: Handle) -> int:
        """Return the id of a value that is not a tensor."""
        return self.outline.position(value)

    def born(self, indices: Iterable[Index]) -> int:
        """Return the id after which all `indices` can be computed."""
        return max((computable_from(self.outline, index) for index in dynamic(indices)), default=0)

    def undefined(self, value: Value, sizes: Iterable[Handle]) -> None:
        """`value` only gives a shape, with these dynamic sizes."""
        self.add("model_undefined", value, self.born(sizes))

    def _term(self, index: Index) -> tuple[int, int]:
        """Return (id of the value, 0) or (0, the number)."""
        return (0, index) if isinstance(index, int) else (self.position(index), 0)

    def _describe_dimensions(self, id: int, terms: tuple[tuple[int, ...], ...]) -> None:
        rank = len(terms) // 3
        for dim in range(rank):
            (base, offset), (size_id, size), (stride_id, stride) = terms[dim::rank]
            if min(offset, size, stride) >= 0 and offset + max(size, 1) * max(stride, 1) < _LARGEST:
                self.add("window_dim", id, dim, base, offset, size - size_id, stride - stride_id)
