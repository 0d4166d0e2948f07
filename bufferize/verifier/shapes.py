"""The shapes of views, which are the same on tensors and on memrefs."""

from bufferize.ir.bindings import items
from bufferize.ir.builder import mixed
from bufferize.ir.layouts import kept_dimensions
from bufferize.ir.nodes import Op
from bufferize.verifier.terms import Term, product
from bufferize.verifier.trace import Shape
from bufferize.verifier.walk import Walk

_INERT = ("arith.constant", "linalg.index")


def reshaped(walk: Walk, op: Op, shape: Shape) -> Shape:
    """Return the shape after a cast, an `expand_shape` or a `collapse_shape`."""
    if op.name.endswith(".expand_shape"):
        shape = tuple(mixed(op.integers("static_output_shape"), walk.terms(op, 1)))
    elif op.name.endswith(".collapse_shape"):
        sizes, groups = walk.sizes(shape), items(op.attribute("reassociation"))
        shape = tuple(product(sizes[dim.value] for dim in items(group)) for group in groups)
    return walk.scalars.cast(shape, op.results[0].type.shape)


def kept_sizes(walk: Walk, op: Op, shape: Shape) -> tuple[list[Term], list[Term]]:
    """Return sizes before and after a cast or a reshape, which must be equal."""
    after = reshaped(walk, op, shape)
    if not isinstance(shape, tuple) or not isinstance(after, tuple):
        return [], []
    if (reassociation := op.attribute("reassociation")) is None:
        return list(shape), list(after)
    few, many = (shape, after) if op.name.endswith(".expand_shape") else (after, shape)
    groups = items(reassociation)
    return list(few), [product(many[dim.value] for dim in items(group)) for group in groups]


def sliced(op: Op, sizes: list[Term], static: tuple[int | None, ...]) -> tuple[Term, ...]:
    """Return the `sizes` of a slice without the dimensions that its shape `static` drops."""
    written = tuple(n if n >= 0 else None for n in op.integers("static_sizes"))
    return tuple(sizes[dim] for dim in kept_dimensions(written, static))


def queried(walk: Walk, op: Op, shape: Shape) -> Term:
    """Return the answer of a `dim` or a `rank`."""
    if op.name.endswith(".rank"):
        return walk.scalars.rank(shape)
    return walk.scalars.size(shape, walk.term(op.uses[1].value))


def read_sizes(walk: Walk, table: Term, type: str, static: tuple[int | None, ...] | None) -> Shape:
    """Return the shape that a `reshape` reads from `table`, whose elements have `type`."""
    if static is None:
        return walk.scalars.apply("shape", table)
    sizes = [walk.scalars.element(table, dim) for dim in range(len(static))]
    if type != "index":
        sizes = list(map(walk.scalars.as_index, sizes))
    return walk.scalars.cast(tuple(sizes), static)


def uniform_body(walk: Walk, op: Op) -> Term | None:
    """Return the scalar that the body of `op` yields for every element, if there is one."""
    *constants, end = op.regions[0].blocks[0].ops
    if len(end.uses) != 1 or any(each.name not in _INERT for each in constants):
        return None
    value = end.uses[0].value
    if value.block is not end.block:
        return walk.term(value)
    is_constant = value.op is not None and value.op.name == "arith.constant"
    return walk.scalars.evaluate(value.op, [])[0] if value.op and is_constant else None
