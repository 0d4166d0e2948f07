"""Read the attributes and payloads that op models need."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from bufferize.ir.bindings import ir, items
from bufferize.ir.nodes import Op
from bufferize.ir.strings import unreadable, unreadable_key

_T = TypeVar("_T")


class Access(NamedTuple):
    """An affine map over `loops` dimensions: for each result, the dimension that it is, or None."""

    loops: int
    dims: tuple[int | None, ...]
    zeros: frozenset[int]
    """The results that are the constant 0."""


def read_access(affine_map: ir.AffineMap) -> Access:
    """Classify the results of an affine map."""
    results = [_classified(expression)[1] for expression in items(affine_map.results)]
    dims = tuple(e.position if isinstance(e, ir.AffineDimExpr) else None for e in results)
    zeros = (
        k for k, e in enumerate(results) if isinstance(e, ir.AffineConstantExpr) and not e.value
    )
    return Access(affine_map.n_dims, dims, frozenset(zeros))


def _classified(expression: ir.AffineExpr) -> tuple[str, Any]:
    """Return the kind of an affine expression, and the expression as an object of that class."""
    for kind in ("Dim", "Constant", "Add", "Mul", "Symbol", "Mod", "FloorDiv", "CeilDiv"):
        if (cls := getattr(ir, f"Affine{kind}Expr")).isinstance(expression):
            return kind, cls(expression)
    raise AssertionError(f"'{expression}' is of no known kind")


def affine_map_text(loops: int, dims: list[int]) -> str:
    """Return the attribute of the map from `loops` dimensions to the given ones."""
    inputs, results = (", ".join(f"d{dim}" for dim in side) for side in (range(loops), dims))
    return f"affine_map<({inputs}) -> ({results})>"


def payload(op: Op) -> ir.Block:
    """Return the only block of the op's first region."""
    return op.handle.regions[0].blocks[0]


def terminator(block: ir.Block) -> ir.Operation:
    """Return the last op of a block."""
    return block.operations[-1].operation


def is_used(value: ir.Value) -> bool:
    """Say whether any op uses `value`."""
    return next(iter(value.uses), None) is not None


def is_inside(value: ir.Value, block: ir.Block) -> bool:
    """Say whether `value` is an argument of `block`, or a result of an op directly in it."""
    owner = value.owner
    return bool(block == (owner if isinstance(owner, ir.Block) else owner.operation.block))


def splat_value(elements: ir.Attribute | str) -> ir.Attribute | None:
    """Return the integer or float attribute that fills a dense constant, if there is one."""
    if not isinstance(elements, ir.DenseElementsAttr) or not elements.is_splat:
        return None
    type = elements.type.element_type
    is_signless = isinstance(type, ir.IntegerType) and type.is_signless
    if is_signless or isinstance(type, ir.FloatType | ir.IndexType):
        return elements.get_splat_value()
    return None


def element_type(shaped: ir.Value) -> ir.Type:
    """Return the type of the elements of a vector, a tensor or a memref."""
    return ir.ShapedType(shaped.type).element_type


def is_elements(attribute: ir.Attribute | None) -> bool:
    """Say whether `attribute` holds the elements of a tensor."""
    is_dense = isinstance(attribute, ir.DenseElementsAttr | ir.DenseResourceElementsAttr)
    return is_dense or str(attribute).startswith("sparse<")  # The bindings have no class for it.


def vector_shape(type: ir.Type) -> tuple[int, ...] | None:
    """Return the shape of a vector type, unless it is scalable."""
    return tuple(type.shape) if isinstance(type, ir.VectorType) and not type.scalable else None


def argument_attributes(function: Op, index: int) -> dict[str, ir.Attribute]:
    """Return the attributes of a function's argument."""
    lists = function.attribute("arg_attrs")
    if lists is None:
        return {}
    if (key := unreadable_key(lists[index])) is not None:
        raise function.error(unreadable("the name of an argument's attribute", key))
    return {named.name: named.attr for named in items(lists[index])}


def argument_attribute(function: Op, index: int, name: str) -> ir.Attribute | None:
    """Return the named attribute of a function's argument, or None if it lacks it."""
    lists = function.attribute("arg_attrs")
    return lists[index][name] if lists is not None and name in lists[index] else None


def without_argument_attributes(function: Op, names: tuple[str, ...]) -> None:
    """Remove the named attributes from all arguments of a function."""
    if (lists := function.attribute("arg_attrs")) is None:
        return
    context = function.handle.context
    dictionaries = items(lists)
    for index, own in enumerate(dictionaries):
        if any(name in own for name in names):
            kept = {k: a for k, a in argument_attributes(function, index).items() if k not in names}
            dictionaries[index] = ir.DictAttr.get(kept, context)
    if any(map(len, dictionaries)):
        function.handle.attributes["arg_attrs"] = ir.ArrayAttr.get(dictionaries, context)
    else:
        del function.handle.attributes["arg_attrs"]


def results_to_arguments(function: Op, moved: list[int], kept: list[int]) -> None:
    """Give the last arguments the attributes of the results `moved`, and mark them as results."""
    context, attributes = function.handle.context, function.handle.attributes
    count = len(function.attribute("function_type").value.inputs) - len(moved)
    empty, old = ir.DictAttr.get({}, context), function.attribute("res_attrs")
    arguments = items(attributes["arg_attrs"]) if "arg_attrs" in attributes else [empty] * count
    for index in moved:
        own = {named.name: named.attr for named in ([] if old is None else items(old[index]))}
        own["bufferize.result"] = ir.Attribute.parse(f"{index} : i64", context)
        arguments.append(ir.DictAttr.get(own, context))
    if arguments:
        attributes["arg_attrs"] = ir.ArrayAttr.get(arguments, context)
    if old is not None and kept:
        attributes["res_attrs"] = ir.ArrayAttr.get([old[index] for index in kept], context)
    elif old is not None:
        del attributes["res_attrs"]


def set_function_type(function: Op, inputs: list[ir.Type], results: list[ir.Type]) -> None:
    """Change the signature of a function."""
    context = function.handle.context
    type = ir.FunctionType.get(inputs, results, context)
    function.handle.attributes["function_type"] = ir.TypeAttr.get(type, context)


def affine_terms(
    affine_map: ir.AffineMap, operands: Sequence[_T], divide: Callable[[str, _T, _T], _T]
) -> list[_T]:
    """Evaluate a map on values that have `+` and `*`. `divide` does the other three operators."""

    def evaluate(generic: ir.AffineExpr) -> Any:
        kind, expression = _classified(generic)
        if kind == "Constant":
            return expression.value
        if kind in ("Dim", "Symbol"):
            return operands[expression.position + affine_map.n_dims * (kind == "Symbol")]
        a, b = evaluate(expression.lhs), evaluate(expression.rhs)
        return a + b if kind == "Add" else a * b if kind == "Mul" else divide(kind.lower(), a, b)

    return [evaluate(expression) for expression in items(affine_map.results)]
