"""Lower a module to the input relations of rules/schema.dl."""

from bufferize.datalog import Row
from bufferize.errors import blaming
from bufferize.facts import OpFacts
from bufferize.ir import ops
from bufferize.ir.module import Module
from bufferize.ir.nodes import Block, Op
from bufferize.ir.outline import Outline
from bufferize.ir.source import Source
from bufferize.ir.types import byte_size, element_count, read_tensor
from bufferize.models import ALWAYS_KEPT, find_model
from bufferize.models.memrefs import describe_memrefs
from bufferize.options import Options, option_rows
from bufferize.options.op_filter import entries

Facts = dict[str, list[Row]]


def outline_of(module: Module) -> Outline:
    """Return the ops and values that the analysis is about."""
    return Outline(module, read_tensor, ALWAYS_KEPT)


def extract(outline: Outline, options: Options) -> Facts:
    """Return all facts that the rules read."""
    facts = OpFacts(outline, options)
    facts.rows["option"] += option_rows(options)
    _add_values(outline, facts)
    for op in outline.ops:
        _add_structure(op, facts)
        if model := find_model(op):
            model.describe(op, facts)
        else:
            facts.refuse(op)
            if op.regions and op is not outline.root and ops.outlives(op.handle):
                facts.add("model_outlives", op)
        _add_shapes(op, facts)
        if not (op.uses or op.results or _has_arguments(op) or op in facts.with_tensors):
            facts.add("op_tensor_free", op)
    _add_spaces(outline, facts)
    describe_memrefs(facts)
    for name in sorted({op.name for op in outline.ops}):
        facts.add("name_dialect", name, name.partition(".")[0])
    _add_filter(outline, options, facts)
    return dict(facts.rows)


def _add_values(outline: Outline, facts: OpFacts) -> None:
    names: dict[object, str] = {}
    for value in outline.values:
        if (name := names.get(value.type)) is None:
            name = names[value.type] = str(value.type)
            if "#sparse_tensor." in name:
                owner = value.op or value.block.region.op
                note = "lower them first, with mlir-opt's -sparsification-and-bufferization"
                raise outline.error(owner, f"sparse tensors are not supported: {name}", note)
            if (elements := element_count(value.type.shape)) is not None:
                facts.add("type_size", name, min(elements, 2**30))
        if value.op is None:
            facts.rows["block_argument"].append((value.id, value.block.id))
        else:
            facts.rows["result"].append((value.id, value.op.id))
        facts.rows["value_type"].append((value.id, name))


def _has_arguments(op: Op) -> bool:
    return any(region.blocks[0].arguments for region in op.regions)


def _add_shapes(op: Op, facts: OpFacts) -> None:
    values = op.results
    if op.regions:
        values = [v for region in op.regions for b in region.blocks for v in b.arguments] + values
    for value in values:
        if None in (value.type.shape or ()):
            facts.sized(value)


def _add_spaces(outline: Outline, facts: OpFacts) -> None:
    options, stated = facts.options, {row[0] for row in facts.rows.get("model_memory_space", ())}
    for value in outline.values if options.use_encoding_for_memory_space else ():
        if value.tensor.encoding and value.id not in stated:
            facts.in_space(value, value.tensor.encoding)
    if options.unknown_type_converter:
        facts.add("model_memory_space", 0)
        facts.add("model_unstrided", 0)


def _add_structure(op: Op, facts: OpFacts) -> None:
    block = 0 if op is facts.outline.root else op.block.id
    facts.rows["op"].append((op.id, op.name, block, op.end))
    facts.rows["operand"] += [(use.id, op.id, use.value.id) for use in op.uses]
    for region in op.regions:
        for inner in region.blocks:
            _add_block(inner, facts)
        # The branches of a region agree on the types of its blocks' arguments.
        branches = [b.ops[-1] for b in region.blocks if b.successors and _ends_with_tensors(b)]
        for branch in branches[1:]:
            facts.add("op_tied", branch, branches[0])


def _ends_with_tensors(block: Block) -> bool:
    return bool(block.ops) and block.ops[-1].id == block.last and bool(block.ops[-1].uses)


def _add_block(block: Block, facts: OpFacts) -> None:
    facts.rows["block"].append((block.id, block.region.id, block.region.op.id, block.end))
    if block.last:
        facts.rows["block_terminator"].append((block.id, block.last))
    for successor in dict.fromkeys(block.successors):
        facts.add("block_successor", block, successor)
    if block.cycle:
        facts.add("block_cycle", block, block.cycle[0], block.cycle[1].end)
    points = [block.id, *(point for op in block.ops for point in (op.id, op.end)), block.end]
    facts.rows["point_next"] += zip(points[::2], points[1::2], strict=True)


def _add_filter(outline: Outline, options: Options, facts: OpFacts) -> None:
    for effect, kind, name, predicate in entries(options.op_filter, tuple(options.dialect_filter)):
        facts.add("op_filter", effect, kind, name)
        for op in outline.ops if predicate else ():
            culprit = f"the filter's predicate '{name.partition('#')[0]}'"
            with blaming(culprit, outline.module.place(op.handle.location)):
                if predicate and predicate(op.handle):
                    facts.add("predicate_holds", name, op)


def facts_for_people(source: Source, outline: Outline) -> Facts:
    """Return the facts that no rule reads: names, places and sizes."""
    from bufferize.ir.names import read_names

    names = read_names(source, outline, outline_of)
    sizes = {value.type: byte_size(value.type) for value in outline.values}
    return {
        "value_name": list(names.values.items()),
        "use_index": [(use.id, use.index) for op in outline.ops for use in op.uses],
        "source_place": [(point, *place) for point, place in names.places.items()],
        "op_origin": list(names.origins.items()),
        "type_weight": [
            (str(type), min(-(-(size or elements) // 1024), 2**22))
            for type, size in sizes.items()
            if (elements := element_count(type.shape)) is not None
        ],
        "type_bytes": [(str(type), str(size)) for type, size in sizes.items() if size is not None],
    }
