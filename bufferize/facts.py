"""What a model can say about its op, and which model each op has."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import TypeVar

from bufferize.errors import blaming
from bufferize.ir.bindings import ir
from bufferize.ir.builder import Index
from bufferize.ir.nodes import Block, Op, Use, Value
from bufferize.ir.outline import Outline
from bufferize.ir.shapes import Shapes, Size, dims
from bufferize.ir.window import Window
from bufferize.options import Options
from bufferize.support.memo import Memo

_LARGEST = 2**28
_CELL = (int, str)


class OpFacts:
    """Collects the facts of one module. Each method adds rows that rules/schema.dl describes."""

    def __init__(self, outline: Outline, options: Options) -> None:
        self.outline = outline
        self.options = options
        self.rows: defaultdict[str, list[tuple[int | str, ...]]] = defaultdict(list)
        self.with_tensors: set[Op] = set()
        self.memo: Memo = {}
        """What models have worked out once for many ops."""
        self._updated: dict[int, Value] = {}
        self.shapes = Shapes(outline, self._updated, result_shape)
        self._windows: dict[tuple[tuple[int, ...], ...], int] = {}

    def add(self, relation: str, *columns: int | str | Op | Use | Value | Block) -> None:
        """Add a row to any input relation. Nodes stand for their ids."""
        self.rows[relation].append(tuple([c if isinstance(c, _CELL) else c.id for c in columns]))

    # The verbs that `extensions.Effects` offers to users.

    def reads(self, *uses: Use) -> None:
        """The op may load any element of `uses`, at any time while it runs."""
        self.rows["model_reads"] += [(use.id,) for use in uses]

    def elementwise(self, source: Use, *destinations: Use) -> None:
        """The op loads element i of `source` only before it stores element i of `destinations`."""
        self.reads(source)
        self.rows["model_lockstep"] += [(source.id, use.id) for use in destinations]

    def updates(self, use: Use, *values: Value) -> None:
        """`values` are the buffer of `use` after the op has written it. Old elements matter."""
        self.reads(use)
        self.writes(use, *values)

    def overwrites(self, use: Use, value: Value, window: Window[Index] | None = None) -> None:
        """As `updates`, but the op stores to every element, or to all of `window` and no other."""
        self.writes(use, value)
        if window is not None and self.window(use, window):
            self.reads(use)
            self.add("model_replaces_window", use)

    def view(self, use: Use, value: Value, *, writable: bool = False) -> None:
        """`value` shows elements of `use`, in any order. It is `writable` if none shows twice."""
        self.reads(use)
        self.add("model_aliases", use, value, 0)
        if not writable:
            self.read_only(value)

    def new(self, value: Value) -> None:
        """The op puts `value` into a new buffer."""
        self.rows["model_allocates"].append((value.id,))

    def contiguous(self, *uses: Use) -> None:
        """The op needs the identity layout for `uses`."""
        self.rows["model_needs_dense"] += [(use.id,) for use in uses]

    # The verbs that only built-in models have.

    def writes(self, use: Use, *values: Value) -> None:
        """As `updates`, for an op of which other facts say whether the old elements matter."""
        self.rows["model_writes"].append((use.id,))
        for value in values:
            self.rows["model_updates"].append((use.id, value.id))
            self._updated[value.id] = use.value

    def ordered_view(self, use: Use, value: Value, reshapes: bool = False) -> None:
        """As a writable `view`, but the op reads nothing, and the elements keep their order."""
        self.rows["model_view"].append((use.id, value.id))
        if reshapes:
            self.rows["model_reshapes"].append((use.id,))

    def forwards(self, uses: Iterable[Use], values: Iterable[Value]) -> None:
        """Each of `values` may be the corresponding use, unchanged."""
        self.rows["model_forwards"] += [(u.id, v.id) for u, v in zip(uses, values, strict=True)]

    def moves(self, source: Use, destination: Use) -> None:
        """The op only copies `source` into `destination`, or into its window."""
        self.elementwise(source, destination)
        self.add("model_moves", source, destination)

    def read_only(self, value: Value) -> None:
        self.add("model_read_only", value)

    def places(self, source: Use, window: Window[Size] | None, whole: Value) -> None:
        """The op moves or embeds `source` to `window` of `whole`, or to all of it."""
        layout = window.layout_in(whole.shape) if window else 0
        self.add("model_place", source, layout, self.shapes.born(chain(*window or ())))

    def uniform(self, value: Value, scalar: ir.Value | None = None) -> None:
        """All elements of `value` are `scalar`, or one constant."""
        self.add("model_uniform", value)
        self.add("model_scalar", value, self.shapes.born([] if scalar is None else [scalar]))

    def in_space(self, value: Value, space: object) -> None:
        """The buffer of `value` is in a memory space other than the default, or may be."""
        self.add("model_memory_space", value)
        self.add("model_space", value, "" if space is None else str(space))

    def space_of(self, value: Value) -> str:
        """Return the memory space of a new buffer with the type of `value`."""
        is_encoded = self.options.use_encoding_for_memory_space
        return str(value.tensor.encoding or "") if is_encoded else ""

    def sized(self, value: Value) -> None:
        """State when the dynamic sizes of `value` are known."""
        self.rows["model_shape"].append((value.id, *self.shapes.of(value)))

    def is_all(self, window: Window[Index], value: Value) -> bool:
        """Say whether `window` is known to be all of `value`."""
        known = (
            [self.shapes.known(size).key for size in sizes] for sizes in (*window, dims(value))
        )
        offsets, sizes, strides, whole = known
        steps = zip(offsets, sizes, strides, strict=True)
        return sizes == whole and all(at == 0 and 1 in (size, step) for at, size, step in steps)

    def holds_tensors(self, op: Op) -> None:
        """`op` has tensor types somewhere else than in its operands and results."""
        self.with_tensors.add(op)

    def refuse(self, op: Op) -> None:
        """This instance of the op cannot be bufferized."""
        self.add("op_unmodelled", op)

    def window(self, use: Use, window: Window[Index]) -> bool:
        """The op touches only `window` of `use`. Return whether that is less than all of it."""
        window = window.folded()
        if not window.offsets or self.is_all(window, use.value):
            return False
        if window.may_repeat():
            self.add("model_repeats", use)
        # Values are told apart from numbers by a flag, since either can be any integer.
        key = tuple(self._term(index) for indices in window for index in indices)
        if key not in self._windows:
            self._windows[key] = use.id
            self.add("window", use, len(window.offsets), self.shapes.born(chain(*window)))
            self._describe_dimensions(use.id, key)
        self.add("model_window", use, self._windows[key])
        return True

    def rejoins(self, source: Use, window: Window[Size]) -> None:
        """A concat puts `source` into `window`, from which a slice may have cut it."""
        key = tuple((0, n) for numbers in window for n in numbers if isinstance(n, int))
        if len(key) == 3 * len(window.offsets) and key in self._windows:
            self.add("model_rejoins", source, self._windows[key])

    def position(self, value: ir.Value) -> int:
        """Return the id of a value that is not a tensor."""
        return self.outline.position(value)

    def undefined(self, value: Value, sizes: Iterable[ir.Value]) -> None:
        """`value` only gives a shape, with these dynamic sizes."""
        self.add("model_undefined", value, self.shapes.born(sizes))

    def _term(self, index: Index) -> tuple[int, int]:
        """Return (id of the value, 0) or (0, the number)."""
        return (0, index) if isinstance(index, int) else (self.position(index), 0)

    def _describe_dimensions(self, id: int, terms: tuple[tuple[int, ...], ...]) -> None:
        rank = len(terms) // 3
        for dim in range(rank):
            (base, offset), (size_id, size), (stride_id, stride) = terms[dim::rank]
            if min(offset, size, stride) >= 0 and offset + max(size, 1) * max(stride, 1) < _LARGEST:
                self.add("window_dim", id, dim, base, offset, size - size_id, stride - stride_id)
            elif stride < 0 < size and not base and 0 <= offset + (size - 1) * stride < _LARGEST:
                self.add(
                    "window_span", id, dim, offset + (size - 1) * stride, min(offset, _LARGEST)
                )


class Model:
    """What one kind of op does to buffers. `emit.rewriter.OpModel` adds how it is rewritten."""

    replaceable = False
    """Whether a user may describe the op. That description is then taken in place of this model."""

    emits: str | None = None
    """For an op of an unknown dialect, its name on memrefs. It keeps no buffer that it is given."""

    twin: str | None = None
    """The op that takes the same operands on memrefs, if that has another name."""

    def describe(self, op: Op, facts: OpFacts) -> None:
        """State the op's local facts. This never walks the IR."""
        raise NotImplementedError

    def shape(self, op: Op) -> Sequence[Size] | None:
        """Return the sizes of the op's only result, if they follow from its operands."""
        return None


_Model = TypeVar("_Model", bound=type[Model])

MODELS: dict[str, Model] = {}
"""The built-in models, by op name. `dialect.*` stands for the other ops of a dialect."""

ALWAYS_KEPT: set[str] = set()
"""The ops that are described even if they touch no tensor."""

DESCRIBED: dict[str, Model] = {}
"""The models of users' own ops, by op name. `bufferize.extensions` fills it."""


def model(*names: str, always: bool = False) -> Callable[[_Model], _Model]:
    """Register the decorated class as the model of the named ops."""

    def register(kind: _Model) -> _Model:
        MODELS.update(dict.fromkeys(names, kind()))
        built_in_model.cache_clear()
        if always:
            ALWAYS_KEPT.update(names)
        return kind

    return register


@lru_cache(maxsize=1024)
def built_in_model(name: str) -> Model | None:
    """Return the model that the package has for ops of this name."""
    return MODELS.get(name) or MODELS.get(f"{name.partition('.')[0]}.*")


def find_model(op: Op) -> Model | None:
    """Return the model of `op`, if it has one."""
    model = built_in_model(op.name)
    if model and not model.replaceable:
        return model
    if op.name not in DESCRIBED and (op.uses or op.results):
        load_entry_points()
    return DESCRIBED.get(op.name, model)


def result_shape(op: Op) -> Sequence[Size] | None:
    """Return the sizes of the only result of `op`, if a built-in model can tell."""
    return MODELS[op.name].shape(op) if op.name in MODELS else None


@cache
def load_entry_points() -> None:
    """Import the descriptions that installed packages offer, which registers them."""
    from importlib.metadata import entry_points

    for entry in sorted(entry_points(group="bufferize.models"), key=lambda e: (e.name, e.value)):
        with blaming(f"the entry point '{entry.name} = {entry.value}' of 'bufferize.models'"):
            entry.load()
