"""Steps that tempt a bufferizer to share a buffer, or to build a result in its final place."""

from support.programs.builder import Builder
from support.programs.elements import digest
from support.programs.ir import Shape, Value, replaced, tensor
from support.programs.kinds import kind
from support.programs.named import binary, matmul
from support.programs.shapes import concat, pad
from support.programs.slices import band, extract_slice, insert_slice, window
from support.programs.structured import generic, pointwise, update

ALLOC_TENSOR = "bufferization.alloc_tensor"


def private_copy(b: Builder, t: Value) -> Value:
    return b.emit(t.type, f"{ALLOC_TENSOR}() copy({t}) : {t.type}", [t], lambda a: a)


def chain(b: Builder, start: Value) -> list[Value]:
    """Elementwise ops that each write the same tensor.empty. Later steps cannot choose them."""
    out, links = b.empty(start.shape), [start]
    for _ in range(b.rng.randint(1, 3)):
        other = b.rng.choice(links) if b.chance(0.5) else b.shaped(start.shape)
        if b.chance(0.4):
            link = binary(b, links[-1], other, out)
        else:
            link = pointwise(b, [links[-1], *[other] * b.chance(0.5)], out)
        links.append(b.hide(link))
    return links[1:]


def revisit(b: Builder, values: list[Value]) -> None:
    """Sometimes read or write one of the values after all, or let later steps do so."""
    value, way = b.rng.choice(values), b.rng.randrange(7)
    if way == 0:
        digest(b, b.scalar(), value)
    elif way == 1:
        update(b, value)
    elif way == 2:
        b.scope.append(value)


@kind("chain_insert", 3)
def step_chain_insert(b: Builder) -> None:
    """The chain may read the tensor it ends up in, and that tensor may be made after it."""
    t = b.pick()
    w = window(b, t.shape)
    if b.chance(0.4):
        other = window(b, t.shape)
        start = extract_slice(b, t, other if other.type == w.type else w)
    else:
        start = b.shaped(w.type.shape)
    links = chain(b, start)
    b.perhaps_step()
    if b.chance(0.3):
        t = update(b, t) if b.chance(0.5) else b.fresh(t.shape)
    result = insert_slice(b, b.hide(b.cast(links[-1], w.type)), t, w)
    if b.chance(0.3):
        update(b, result)
    revisit(b, links)


@kind("chain_concat", 2)
def step_chain_concat(b: Builder) -> None:
    start = b.pick(lambda s: max(s) <= 4)
    first = chain(b, start)
    second = first if b.chance(0.15) else chain(b, b.rng.choice([start, *first]))
    b.perhaps_step()
    parts = b.rng.sample([first[-1], b.rng.choice([second[-1], second[-1], start])], 2)
    result = concat(b, parts, b.rng.randrange(len(start.shape)))
    if b.chance(0.3):
        update(b, result)
    revisit(b, first + second)


@kind("chain_pad", 1.5)
def step_chain_pad(b: Builder) -> None:
    links = chain(b, b.pick(lambda s: max(s) <= 6))
    b.perhaps_step()
    for _ in range(b.rng.choice([1, 1, 2])):
        result = pad(b, links[-1])
        if b.chance(0.3):
            update(b, result)
    revisit(b, links)


@kind("chain_assemble")
def step_chain_assemble(b: Builder) -> None:
    """Fill a tensor.empty with two inserted halves."""
    start = b.pick(lambda s: max(s) <= 4)
    dim = b.rng.randrange(len(start.shape))
    half = start.shape[dim]
    whole, links = b.empty(replaced(start.shape, dim, 2 * half)), []
    for offset in b.rng.sample([0, half], 2):
        links += chain(b, b.rng.choice([start, *links]))
        whole = b.hide(insert_slice(b, links[-1], whole, band(whole.shape, dim, offset, half)))
    b.scope.append(whole)
    revisit(b, links)


@kind("shared_fill", 3)
def step_shared_fill(b: Builder) -> None:
    """One fill with several users that accumulate into it, as an exporter leaves after CSE."""
    shape = b.pick().shape
    filled = b.hide(b.fill(b.destination(shape) if b.chance(0.3) else b.empty(shape)))
    for _ in range(b.rng.randint(2, 3)):
        if len(shape) == 2 and b.chance(0.4):
            matmul(b, filled)
        elif b.chance(0.2):
            b.insert(filled)
        else:
            pointwise(b, [b.shaped(shape)], filled, accumulate=True)
        b.perhaps_step()
    revisit(b, [filled])


@kind("alloc_tensor")
def step_alloc_tensor(b: Builder) -> None:
    t = b.pick()
    if b.chance(0.3):
        generic(b, b.hide(b.uninitialized(tensor(t.shape), ALLOC_TENSOR)))
        return
    duplicate = private_copy(b, t)
    if b.chance(0.5):
        update(b, b.rng.choice([t, duplicate]))


def _local(b: Builder, shape: Shape) -> Value:
    """A readable tensor in a writable buffer of its own."""
    if b.chance(0.5):
        return b.generate(shape)
    return b.fill(b.hide(b.uninitialized(tensor(shape), "tensor.empty")))


def _materialize(b: Builder, source: Value, dest: Value) -> Value:
    """The write must go to the buffer of `dest`, so nothing uses `dest` afterwards."""
    b.hide(dest)
    text = (
        f"bufferization.materialize_in_destination {source} in {dest} : "
        f"({source.type}, {dest.type}) -> {dest.type}"
    )
    return b.emit(dest.type, text, [source, dest], lambda a, _: a)


@kind("materialize")
def step_materialize(b: Builder) -> None:
    source = b.static(b.pick())
    links = chain(b, source) if b.chance(0.5) else [source]
    if b.chance(0.5):
        dest = _local(b, source.shape)
    else:
        dest = b.uninitialized(source.type, b.rng.choice(["tensor.empty", ALLOC_TENSOR]))
    _materialize(b, links[-1], dest)
    revisit(b, links)


@kind("materialize_over_view", 0.7)
def step_materialize_over_view(b: Builder) -> None:
    """A view of the destination outlives the write, which cannot move, so the view must."""
    source = b.static(b.pick())
    dest = _local(b, source.shape)
    view = extract_slice(b, dest, window(b, dest.shape))
    _materialize(b, source, dest)
    digest(b, b.scalar(), view)
