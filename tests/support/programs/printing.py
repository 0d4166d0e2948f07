"""Print a program as MLIR."""

from support.programs.ir import Global, Op, Program, Region, join, params, walk


def _op(op: Op) -> str:
    text = op.text
    for region in op.regions:
        if not region.symbol:
            text = text.replace("BODY", _body(region), 1)
    return f"{join(op.results)} = {text}" if op.results else text


def _body(region: Region) -> str:
    lines = []
    for block in region.blocks:
        if block is not region.entry:
            lines.append(block.label + (f"({params(block.args)}):" if block.args else ":"))
        lines += [*map(_op, block.ops), block.end]
    return "\n".join(lines)


def _function(region: Region, head: str) -> str:
    marks = {argument: f" {{{mark}}}" for argument, mark in region.marks.items()}
    args = join(params([a]) + marks.get(a, "") for a in region.args)
    return f"func.func {head}({args}) -> ({join(region.results or ())}) {{\n{_body(region)}\n}}"


def _global(variable: Global) -> str:
    data = f"dense<{variable.initial.tolist()}>"
    if variable.type.text.startswith("memref"):
        return f'memref.global "private" @{variable.symbol} : {variable.type} = {data}'
    initial = f"{data} : {variable.type}"
    head = f"private {'mutable ' * variable.mutable}@{variable.symbol}"
    return f"ml_program.global {head}({initial}) : {variable.type}"


def render(program: Program, name: str = "main") -> str:
    """Return the text of the program's globals, its callees and its entry function."""
    callees = [r for r in walk(program.main) if r.symbol and r is not program.main]
    parts = [
        *map(_global, program.globals),
        *(_function(f, "private " * (not f.is_public) + f"@{f.symbol}") for f in callees),
        _function(program.main, f"@{name}"),
    ]
    lines, depth = [], 0
    for line in "\n".join(parts).splitlines():
        lines.append("  " * (depth - line.startswith(("}", "^"))) + line)
        depth += line.count("{") - line.count("}")
    return "\n".join(lines) + "\n"
