"""Write the decisions into the IR as the attributes of upstream's `test-analysis-only`."""

from collections import defaultdict
from collections.abc import Iterable

from bufferize.analysis.relations import Relations, Rows
from bufferize.datalog import numbers, pairs
from bufferize.ir.attributes import argument_attributes
from bufferize.ir.bindings import ir
from bufferize.ir.nodes import Op, Use, Value
from bufferize.ir.outline import Outline
from bufferize.ir.types import read_tensor
from bufferize.options import Options

_ACCESS = "bufferization.access"


def annotate(outline: Outline, relations: Relations, options: Options) -> None:
    """Mark the outline's module in place. Nothing else in it changes."""
    ordered = options.analysis_heuristic != "default"
    wanted = {
        "out_of_place": True,
        "use_decidable": ordered,
        "alias_set": options.bufferize_function_boundaries
        or options.print_conflicts
        or options.dump_alias_sets,
        **dict.fromkeys(
            ["op_opaque", "value_read", "overwrites", "equivalent"],
            options.bufferize_function_boundaries,
        ),
        **dict.fromkeys(
            ["copy_conflict", "copy_reason", "value_read_only"], options.print_conflicts
        ),
    }
    rows = relations.fetch(name for name, needed in wanted.items() if needed)
    # Upstream's analysis leaves these in place, and copies them afterwards.
    late = {use for use, is_late in numbers(rows.get("use_decidable", ())) if is_late}
    marks = _Marks(outline, rows, {use for (use,) in numbers(rows["out_of_place"])} - late)
    with outline.module.context:
        marks.operands()
        if options.bufferize_function_boundaries:
            marks.functions()
        if options.print_conflicts:
            marks.conflicts(latest_first=options.analysis_heuristic != "top-down")
        if options.dump_alias_sets:
            marks.alias_sets()


def _strings(texts: Iterable[str]) -> ir.Attribute:
    return ir.ArrayAttr.get([ir.StringAttr.get(text) for text in texts])


def _flag(op: Op, name: str) -> None:
    op.handle.attributes[name] = ir.UnitAttr.get()


def _flag_definition(value: Value, label: str) -> None:
    kind = "result" if value.op else "bbArg"
    _flag(value.op or value.block.region.op, f"{label}: {kind} {value.index}]")


class _Marks:
    """Each method writes one family of attributes, with the module's context current."""

    def __init__(self, outline: Outline, rows: Rows, copied: set[int]) -> None:
        self._outline = outline
        self._rows = rows
        self._copied = copied
        self._values = {value.id: value for value in outline.values}
        self._uses: dict[int, Use] = {use.id: use for op in outline.ops for use in op.uses}
        self._set = pairs(rows.get("alias_set", ()))

    def _ids(self, relation: str) -> set[int]:
        return {int(row[0]) for row in self._rows[relation]}

    def _members(self, values: Iterable[int]) -> defaultdict[int, list[Value]]:
        """Group values by alias set, the latest first."""
        groups = defaultdict(list)
        for value in sorted(values, reverse=True):
            groups[self._set[value]].append(self._values[value])
        return groups

    def operands(self) -> None:
        for op in self._outline.ops:
            if op.uses:
                marks = ["none"] * len(op.handle.operands)
                for use in op.uses:
                    marks[use.index] = "false" if use.id in self._copied else "true"
                op.handle.attributes["__inplace_operands_attr__"] = _strings(marks)

    def functions(self) -> None:
        opaque, read = self._ids("op_opaque"), self._ids("value_read")
        written = {self._set[self._uses[use].value.id] for use in self._ids("overwrites")}
        classes = pairs(self._rows["equivalent"])
        for op in self._outline.ops:
            if op.name == "func.func" and op.id not in opaque:
                arguments = op.regions[0].blocks[0].arguments if op.regions else []
                effects = {a.index: (a.id in read, self._set[a.id] in written) for a in arguments}
                self._access(op, effects)
                index_of = {classes[a.id]: a.index for a in reversed(arguments)}
                for block in op.regions[0].blocks if op.regions else []:
                    if block.ops and (end := block.ops[-1]).name == "func.return":
                        same = {u.index: index_of.get(classes[u.value.id], -1) for u in end.uses}
                        self._equivalent_arguments(end, same)

    @staticmethod
    def _access(function: Op, effects: dict[int, tuple[bool, bool]]) -> None:
        """Declare (reads, writes) for each tensor argument. One without a body does both."""
        types = function.handle.attributes["function_type"].value.inputs
        lists = [argument_attributes(function, index) for index in range(len(types))]
        for index, type in enumerate(types):
            if read_tensor(type):
                reads, writes = effects.get(index, (True, True))
                access = "-".join(["read"] * reads + ["write"] * writes) or "none"
                lists[index].setdefault(_ACCESS, ir.StringAttr.get(access))
        if any(lists):
            dictionaries = [ir.DictAttr.get(own) for own in lists]
            function.handle.attributes["arg_attrs"] = ir.ArrayAttr.get(dictionaries)

    @staticmethod
    def _equivalent_arguments(end: Op, arguments: dict[int, int]) -> None:
        if any(index >= 0 for index in arguments.values()):
            indices = [arguments.get(k, -1) for k in range(len(end.handle.operands))]
            end.handle.attributes["__equivalent_func_args__"] = ir.Attribute.parse(str(indices))

    def conflicts(self, latest_first: bool) -> None:
        """Number the conflicts in the order of the decisions, one for each copied operand."""
        causes = {row[0]: row[1:] for row in sorted(numbers(self._rows["copy_conflict"]))}
        for n, use in enumerate(sorted(causes.keys() & self._copied, reverse=latest_first)):
            definition, write, read = causes[use]
            _flag_definition(self._values[definition], f"C_{n}[DEF")
            for label, operand in (("CONFL-WRITE", self._uses[write]), ("READ", self._uses[read])):
                _flag(operand.op, f"C_{n}[{label}: {operand.index}]")
        read_only = self._members(self._ids("value_read_only"))
        blocked = {int(use) for use, reason in self._rows["copy_reason"] if reason == "read-only"}
        order = sorted(blocked & self._copied, reverse=latest_first)
        sets = (self._set[self._uses[use].value.id] for use in order)
        for n, value in enumerate(value for key in sets for value in read_only[key]):
            _flag_definition(value, f"W_{n}[NOT-WRITABLE")

    def alias_sets(self) -> None:
        printer = ir.AsmState(self._outline.module.operation)
        names = {
            key: _strings(value.handle.get_name(printer) for value in members)
            for key, members in self._members(self._set).items()
        }

        def sets(values: list[Value]) -> ir.Attribute:
            return ir.ArrayAttr.get([names[self._set[value.id]] for value in values])

        for op in self._outline.ops:
            if op.results:
                op.handle.attributes["__opresult_alias_set_attr__"] = sets(op.results)
            if any(block.arguments for region in op.regions for block in region.blocks):
                regions = [[sets(block.arguments) for block in r.blocks] for r in op.regions]
                nested = ir.ArrayAttr.get([ir.ArrayAttr.get(blocks) for blocks in regions])
                op.handle.attributes["__bbarg_alias_set_attr__"] = nested
