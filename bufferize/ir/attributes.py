"""Read the attributes and payloads that op models need."""

from typing import NamedTuple

from bufferize.ir.bindings import Handle, ir, items
from bufferize.ir.nodes import Op


class Access(NamedTuple):
    """An affine map over `loops` dimensions: for each result, the dimension that it is, or None."""

    loops: int
    dims: tuple[int | None, ...]
    zeros: frozenset[int]
    """The results that are the constant 0."""


def read_access(affine_map: Handle) -> Access:
    """Classify the results of an affine map."""
    results = [_downcast(expression) for expression in items(affine_map.results)]
    dims = tuple(e.position if isinstance(e, ir.AffineDimExpr) else None for e in results)
    zeros = (
        k for k, e in enumerate(results) if isinstance(e, ir.AffineConstantExpr) and not e.value
    )
    return Access(affine_map.n_dims, dims, frozenset(zeros))


def _downcast(expression: Handle) -> Handle:
    for kind in (ir.AffineDimExpr, ir.AffineConstantExpr):
        try:
            return kind(expression)
        except ValueError:
            continue
    return expression


def affine_map_text(loops: int, dims: list[int]) -> str:
    """Return the attribute of the map from `loops` dimensions to the given ones."""
    inputs, results = (", ".join(f"d{dim}" for dim in side) for side in (range(loops), dims))
    return f"affine_map<({inputs}) -> ({results})>"


def payload(op: Op) -> Handle:
    """Return the only block of the op's first region."""
    return op.handle.regions[0].blocks[0]


def terminator(block: Handle) -> Handle:
    """Return the last op of a block."""
    return block.operations[-1].operation


def is_used(value: Handle) -> bool:
    """Say whether any op uses `value`."""
    return next(iter(value.uses), None) is not None


def is_inside(value: Handle, block: Handle) -> bool:
    """Say whether `value` is an argument of `block`, or a result of an op directly in it."""
    owner = value.owner
    return bool(block == (owner if isinstance(owner, ir.Block) else owner.operation.block))


def splat_value(elements: Handle) -> Handle | None:
    """Return the integer or float attribute that fills a dense constant, if there is one."""
    if not isinstance(elements, ir.DenseElementsAttr) or not elements.is_splat:
        return None
    if not isinstance(elements.type.element_type, ir.IntegerType | ir.FloatType | ir.IndexType):
        return None
    signed = isinstance(elements.type.element_type, ir.IntegerType)
    if signed and not elements.type.element_type.is_signless:
        return None
    return elements.get_splat_value()


def is_elements(attribute: Handle | None) -> bool:
    """Say whether `attribute` holds the elements of a tensor."""
    is_dense = isinstance(attribute, ir.DenseElementsAttr | ir.DenseResourceElementsAttr)
    return is_dense or str(attribute).startswith("sparse<")  # The bindings have no class for it.


def vector_shape(type: Handle) -> tuple[int, ...] | None:
    """Return the shape of a vector type, unless it is scalable."""
    return None if type.scalable else tuple(type.shape)


def argument_attributes(function: Op, index: int) -> dict[str, Handle]:
    """Return the attributes of a function's argument."""
    lists = function.attribute("arg_attrs")
    return {} if lists is None else {named.name: named.attr for named in items(lists[index])}


def without_argument_attributes(function: Op, names: tuple[str, ...]) -> None:
    """Remove the named attributes from all arguments of a function."""
    if (lists := function.attribute("arg_attrs")) is None:
        return
    context = function.handle.context
    kept = [{a.name: a.attr for a in items(own) if a.name not in names} for own in items(lists)]
    if any(kept):
        dictionaries = [ir.DictAttr.get(own, context) for own in kept]
        function.handle.attributes["arg_attrs"] = ir.ArrayAttr.get(dictionaries, context)
    else:
        del function.handle.attributes["arg_attrs"]


def set_function_type(function: Op, inputs: list[Handle], results: list[Handle]) -> None:
    """Change the signature of a function."""
    context = function.handle.context
    type = ir.FunctionType.get(inputs, results, context)
    function.handle.attributes["function_type"] = ir.TypeAttr.get(type, context)
