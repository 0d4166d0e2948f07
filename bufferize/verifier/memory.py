"""Memory that the source names: its memrefs and globals, and the tensors that show them."""

from __future__ import annotations

from itertools import chain

from bufferize.ir.nodes import Op, Value
from bufferize.ir.types import MemRef
from bufferize.verifier.trace import Buffer, Name, Place, Root, Shape, Tensor, Version
from bufferize.verifier.walk import Walk
from bufferize.verifier.windows import ALL, Window


def origin(walk: Walk, buffer: Buffer, is_own: bool) -> Name:
    """Name new memory, or, unless it `is_own`, memory that other names may show too."""
    name = Name(buffer)
    if is_own:
        walk.trace.created.append((walk.trace.tick(), name, buffer.place))
        if walk.trace.source and walk.trace.source.name in ("memref.alloc", "memref.alloca"):
            walk.trace.add("name_allocated", walk.trace.now, buffer.place)
    else:
        walk.trace.add("name_from", name, 0)
    return name


def pair(walk: Walk, name: Name, buffer: Buffer) -> None:
    """Require that the output uses `buffer` where the source uses `name`."""
    if name.buffer is None:
        assert name.exports is not None
        (point, tensor), name.buffer = name.exports, buffer
        walk.same_shape(tensor.shape, buffer.shape)
        walk.trace.created.append((point, name, buffer.place))
        walk.trace.rows["name_allocated"] += [(point, buffer.place)] * name.is_allocated
        walk.trace.read(tensor.version, buffer.place, point=point, touches=None)
        for version in walk.unbound.pop(name, ()):
            version.parent, version.is_made_of_others = None, False
            _shows(walk, version, name)
    elif name.buffer.place is not buffer.place:
        raise walk.mismatch("the output has another memref than the source", wrong=True)


def touches(walk: Walk, name: Name, writes: bool, point: int = 0) -> None:
    """Note that an op of the source, which both sides have, reads or writes `name`."""
    assert name.buffer is not None
    point, place = point or walk.trace.tick(), name.buffer.place
    walk.trace.typed.name_access.append((point, name.first, place))
    walk.trace.typed.access.append((point, place))
    if writes:
        walk.trace.typed.write.append((point, place))


def touches_outside(walk: Walk) -> None:
    """Note that code that we cannot see runs."""
    place = walk.programs.outside.whole
    touches(walk, origin(walk, Buffer(place, ()), is_own=False), writes=True)


def shape_of(name: Name) -> Shape:
    if name.buffer is not None:
        return name.buffer.shape
    assert name.exports is not None
    return name.exports[1].shape


def stores(walk: Walk, version: Version, place: Place) -> None:
    """Note that the source puts a tensor into `place`, so that the output must have by now."""
    walk.trace.read(version, place, touches=None)
    walk.trace.typed.store.append((walk.trace.now, place))


def _guess_twin(walk: Walk, name: Name, op: Op | None) -> None:
    """Take the twin of `name` to be what the output last wrote for `op`, or else its tensor."""
    assert name.exports is not None
    moments = walk.trace.moments
    targets = (place for point, place in reversed(walk.written) if moments[point].source is op)
    if target := next(chain(targets, walk.likely(name.exports[1].version)), None):
        pair(walk, name, Buffer(target, shape_of(name)))


def materializes(walk: Walk, tensor: Tensor, name: Name, op: Op) -> None:
    if name.buffer is None:
        _guess_twin(walk, name, op)
    if name.buffer is None:
        raise walk.mismatch("the destination is a memref that the output has not used yet")
    if isinstance(tensor.shape, tuple) and isinstance(name.buffer.shape, tuple):
        walk.given(tensor.shape, name.buffer.shape)
    if op.attribute("restrict") is not None:
        _restricts(walk, name.buffer.place.root)
    stores(walk, tensor.version, name.buffer.place)
    walk.trace.add("store_name", walk.trace.now, name.first)


def _restricts(walk: Walk, root: Root) -> None:
    """A promise about one slot of an arena says nothing of those that share its bytes."""
    if not root.slot:
        walk.trace.add("restricted", root)


def exported(walk: Walk, tensor: Tensor, is_read_only: bool) -> Name:
    return Name(None, None, (walk.trace.tick(), tensor), is_read_only)


def imported(walk: Walk, op: Op) -> tuple[Version, Shape]:
    """Return the tensor of a `to_tensor`."""
    name = walk.name(op.uses[0].value)
    if name.buffer is None and walk.is_retry and op.attribute("writable") is not None:
        _guess_twin(walk, name, op.uses[0].value.op)  # Updates of the tensor need to know it.
    version = Version(walk.trace.tick())
    if name.buffer is None:
        assert name.exports is not None
        version.parent, version.is_made_of_others = name.exports[1].version, True
        walk.unbound[name].append(version)
        return version, shape_of(name)
    _shows(walk, version, name)
    if op.attribute("restrict") is not None:
        _restricts(walk, name.buffer.place.root)
        walk.trace.add("restricted_value", version)
    if op.attribute("writable") is not None:
        version.home, version.home_name = name.buffer.place, name.first
    return version, name.buffer.shape


def _shows(walk: Walk, version: Version, name: Name) -> None:
    assert name.buffer is not None
    point, version.born = version.born, version.born + 1
    if name.buffer.place.root.memory.kind == "heap":
        # The output runs nothing here, so it may have freed a buffer that is never read again.
        walk.trace.typed.name_access.append((point, name.first, name.buffer.place))
    else:
        touches(walk, name, writes=False, point=point)
    holds(walk, version, name.buffer.place)


def holds(walk: Walk, version: Version, place: Place) -> None:
    """Note that `place` holds `version` when that is born."""
    walk.trace.add("born_in", version, place)
    walk.seen(version, place)


def global_place(walk: Walk, op: Op) -> Place:
    root = walk.programs.global_root(walk.function, op.attribute("global"))
    if root is None:
        raise walk.mismatch("the output lacks this global")
    return root.whole


def loaded(walk: Walk, op: Op) -> Version:
    name = origin(walk, Buffer(global_place(walk, op), ()), is_own=False)
    version = Version(walk.trace.tick())
    _shows(walk, version, name)
    return version


# A tensor's home is a writable memref that it was made of, or an argument. An update may write a
# memref there, and a materialization must write either.


def descends(walk: Walk, version: Version, parent: Version, window: Window = ALL) -> None:
    if parent.home is not None:
        version.home, version.home_name = parent.home.cut(window), parent.home_name
        walk.trace.add("descends", version, parent)


def updates(walk: Walk, version: Version, old: Version, window: Window = ALL) -> None:
    if old.memref is not None and old.memref.root.kind != "read-only":
        descends(walk, version, old)
        walk.trace.typed.store.append((walk.trace.tick(), old.memref.cut(window)))
        walk.trace.add("store_name", walk.trace.now, old.home_name)


def reaches_home(walk: Walk, version: Version, old: Version) -> None:
    if old.home is not None:
        walk.trace.read(version, old.home, touches=None)
        walk.trace.add("materializes", walk.trace.now, old)


def is_named(value: Value) -> bool:
    """Say whether a value of the source is a memref."""
    return isinstance(value.type, MemRef)
