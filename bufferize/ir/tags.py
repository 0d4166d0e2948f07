"""Give ops locations that tell them apart, for a while."""

from collections.abc import Iterator
from contextlib import contextmanager

from bufferize.ir.bindings import ir
from bufferize.ir.module import Module, all_operations


@contextmanager
def unique_locations(module: Module) -> Iterator[None]:
    """Tag each location that several ops share. What is made from them meanwhile inherits that."""
    originals: dict[ir.Attribute, ir.Location] = {}
    seen: set[ir.Attribute] = set()
    for number, op in enumerate(all_operations(module.operation)):
        if (key := op.location.attr) in seen:
            tagged = ir.Location.name(f"op {number}", op.location, module.context)
            originals[tagged.attr], op.location = op.location, tagged
        seen.add(key)
    try:
        yield
    finally:
        for op in all_operations(module.operation) if originals else ():
            op.location = originals.get(op.location.attr, op.location)
            for value in (a for region in op.regions for b in region.blocks for a in b.arguments):
                value.set_location(originals.get(value.location.attr, value.location))
