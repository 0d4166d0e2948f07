"""Create ops from text, which is the only way to give an unregistered op its properties."""

from collections.abc import Iterator, Mapping, Sequence

from bufferize.ir.bindings import ir, items, load_dialects
from bufferize.ir.builder import Builder, TypeLike

Named = ir.Value | ir.Type | ir.Attribute


def nested_ops(op: ir.Operation) -> Iterator[ir.Operation]:
    """Yield `op` and all ops inside it, in the order of the text."""
    pending = [op]
    while pending:
        op = pending.pop()
        yield op
        inner = [view.operation for block in _blocks(op) for view in block.operations]
        pending += reversed(inner)


def _blocks(op: ir.Operation) -> list[ir.Block]:
    return [block for region in op.regions for block in region.blocks]


def emit_text(build: Builder, text: str, names: Mapping[str, Named]) -> list[ir.Operation]:
    """Emit the ops in `text`, and return those at its top level. `ir.MLIRError` reports a fault.

    In the text, a value of `names` is `%name` and has the type `!name`. A type is `!name`, and an
    attribute is `#name`.
    """
    values = {name: value for name, value in names.items() if isinstance(value, ir.Value)}
    aliases = [
        f"#{name} = {thing}"
        if isinstance(thing, ir.Attribute)
        else f"!{name} = {thing.type if isinstance(thing, ir.Value) else thing}"
        for name, thing in names.items()
    ]
    arguments = ", ".join(f"%{name}: !{name}" for name in values)
    lines = [*aliases, f"func.func @fragment({arguments}) {{", text, "func.return", "}"]
    wrapper = ir.Module.parse("\n".join(lines), build.context)
    body = wrapper.body.operations[0].regions[0].blocks[0]
    for argument, value in zip(items(body.arguments), values.values(), strict=True):
        argument.replace_all_uses_with(value)
    ops = [view.operation for view in body.operations][:-1]
    for op in ops:
        build.insert(op.detach_from_parent())
        for inner in nested_ops(op):
            inner.location = build.location
            for block in _blocks(inner):
                for argument in items(block.arguments):
                    argument.set_location(build.location)
    return ops


def properties_of(op: ir.Operation) -> ir.Attribute | None:
    """Return the attribute in the `<...>` of an unregistered op. Only printing reveals it."""
    if op.context.is_registered_operation(op.name):
        return None
    # Detached ops print in time that does not depend on the function around them.
    own = op.clone(False).operation
    for name in dict(own.attributes.items()):
        del own.attributes[name]
    parts = op.name, op.results.types, items(op.operands)
    bare = ir.Operation.create(*parts, regions=len(op.regions), loc=op.location, ip=False).operation
    long, short = (each.get_asm(skip_regions=True, use_local_scope=True) for each in (own, bare))
    own.erase()
    bare.erase()
    if long == short:
        return None
    start = next(k for k, (a, b) in enumerate(zip(long, short, strict=False)) if a != b)
    text = long[start : start + len(long) - len(short)].strip()
    return ir.Attribute.parse(text[1:-1], op.context)


def all_attributes(op: ir.Operation) -> dict[str, ir.Attribute]:
    """Return the attributes and the named properties of `op`. A property wins, as in MLIR."""
    properties = properties_of(op)
    named = items(properties) if isinstance(properties, ir.DictAttr) else []
    return dict(op.attributes.items()) | {entry.name: op.attributes[entry.name] for entry in named}


def create_like(
    build: Builder,
    old: ir.Operation,
    name: str,
    operands: Sequence[ir.Value],
    results: Sequence[TypeLike],
) -> ir.Operation:
    """Create an op with the attributes and properties of `old`, and as many empty regions."""
    regions, attributes = len(old.regions), dict(old.attributes.items())
    if _is_registered(build.context, name):
        return build.create(name, operands, results, all_attributes(old), regions)
    properties = properties_of(old)
    if properties is None:
        return build.create(name, operands, results, attributes, regions)
    values = {f"v{k}": operand for k, operand in enumerate(operands)}
    text = (
        f"{build.string(name)}({', '.join(f'%{v}' for v in values)}) <{properties}> "
        + (f"({', '.join(['{}'] * regions)}) " if regions else "")
        + f"{ir.DictAttr.get(attributes, build.context)} : "
        + f"({', '.join(f'!{v}' for v in values)}) -> ({', '.join(map(str, results))})"
    )
    (new,) = emit_text(build, text, values)
    for key, value in all_attributes(old).items():  # Parsing has lost the data of resources.
        new.attributes[key] = value
    return new


def _is_registered(context: ir.Context, name: str) -> bool:
    try:
        load_dialects(context, name.partition(".")[0])
    except ValueError:
        return False
    return bool(context.is_registered_operation(name))
