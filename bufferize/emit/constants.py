"""The globals that hold tensor constants."""

import re
from collections.abc import Mapping

from bufferize.ir.bindings import ir
from bufferize.ir.builder import Builder
from bufferize.ir.nodes import Op
from bufferize.ir.strings import symbol_name
from bufferize.ir.types import MemRef

_SYMBOL_TABLES = ("builtin.module", "gpu.module")


class Constants:
    """Makes one `memref.global` for each distinct constant of a symbol table."""

    def __init__(self, build: Builder, alignment: int) -> None:
        self._build = build
        self._alignment = alignment
        self._symbols: dict[tuple[Op, ir.Attribute | str, MemRef], str] = {}
        self._taken: dict[Op, set[str]] = {}
        self._counts: dict[str, int] = {}

    def symbol(self, user: Op, type: MemRef, elements: ir.Attribute | str) -> str:
        """Return a reference to the global that holds `elements`."""
        table = next(op for op in user.ancestors() if op.name in _SYMBOL_TABLES)
        if (table, elements, type) not in self._symbols:
            name = self._new_name(table, type)
            attributes: dict[str, ir.Attribute | str] = {
                "sym_name": self._build.string(name),
                "sym_visibility": '"private"',
                "type": str(type),
                "initial_value": elements,
                "constant": "unit",
            }
            if self._alignment:
                attributes["alignment"] = f"{self._alignment} : i64"
            outside = self._build.save()
            self._build.before(
                table.handle.regions[0].blocks[0].operations[0], user.handle.location
            )
            self.define(attributes)
            self._build.restore(outside)
            self._symbols[table, elements, type] = f"@{name}"
        return self._symbols[table, elements, type]

    def define(self, attributes: Mapping[str, ir.Attribute | str]) -> None:
        """Emit a `memref.global`. Initial elements that are text can only be parsed with it."""
        build, elements = self._build, attributes.get("initial_value")
        if not isinstance(elements, str) or elements == "unit":
            build.create("memref.global", attributes=attributes)
            return
        properties = ", ".join(f"{name} = {value}" for name, value in attributes.items())
        with build.lent():
            text = f'"memref.global"() <{{{properties}}}> : () -> () {build.location}'
            build.insert(ir.Operation.parse(text))

    def _new_name(self, table: Op, type: MemRef) -> str:
        if table not in self._taken:
            lists = (op.attributes for op in table.handle.regions[0].blocks[0].operations)
            self._taken[table] = {
                symbol_name(own["sym_name"]) for own in lists if "sym_name" in own
            }
        shape = "x".join(map(str, type.shape or ()))
        name = stem = re.sub(r"\W", "_", f"__constant_{shape}x{type.element}", flags=re.ASCII)
        while name in self._taken[table]:
            self._counts[stem] = self._counts.get(stem, -1) + 1
            name = f"{stem}_{self._counts[stem]}"
        self._taken[table].add(name)
        return name
