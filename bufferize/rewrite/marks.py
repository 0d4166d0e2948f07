"""Write the decisions into the IR as the attributes of upstream's `test-analysis-only`."""

from bufferize.analysis import Relations
from bufferize.ir.builder import Builder
from bufferize.ir.outline import Outline
from bufferize.options import Options


def annotate(outline: Outline, relations: Relations, options: Options) -> None:
    """Mark the outline's module in place. Nothing else in it changes."""
    rows = relations.fetch(["out_of_place", "use_decidable"])
    copied = {use for (use,) in rows["out_of_place"]}
    if options.analysis_heuristic != "default":
        copied -= {use for use, late in rows["use_decidable"] if late}
    build = Builder(outline.module.context)
    for op in outline.ops:
        if op.uses:
            marks = ['"none"'] * len(op.handle.operands)
            for use in op.uses:
                marks[use.index] = '"false"' if use.id in copied else '"true"'
            op.handle.attributes["__inplace_operands_attr__"] = build.attribute(
                f"[{', '.join(marks)}]"
            )
