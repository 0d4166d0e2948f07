"""Run the memory passes on text, and execute what they give."""

from support.execution import execute

from bufferize.ir.module import Module
from bufferize.ir.source import Source
from bufferize.memory import free_buffers, plan_arenas

T = "memref<4xi32>"
MAIN = """
func.func @main() -> i32 {
  %yes = arith.constant true
  %no = arith.constant false
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %nine = arith.constant 9 : i32
  %arg = memref.alloca() : $T
  linalg.fill ins(%nine : i32) outs(%arg : $T)
  %a = call @f(%arg, %yes, %c0) : ($T, i1, index) -> i32
  %b = call @f(%arg, %no, %c2) : ($T, i1, index) -> i32
  %c = call @f(%arg, %yes, %c3) : ($T, i1, index) -> i32
  %ab = arith.muli %a, %b : i32
  %abc = arith.addi %ab, %c : i32
  return %abc : i32
}
"""


def program(body: str, before: str = "") -> str:
    """Return a module whose `@main` calls `@f(%arg, %c, %n)`, which has `body` and returns `%x`.

    `$T` is a memref type, `%a = NEW k` allocates one and fills it with k, and `%x = READ %a` loads.
    """
    text = f"""{before}
    func.func @f(%arg: $T, %c: i1, %n: index) -> i32 {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      {body}
      return %x : i32
    }}{MAIN}"""
    return "\n".join(map(_expand, text.splitlines())).replace("$T", T)


def _expand(line: str) -> str:
    match line.split():
        case [name, "=", "NEW", number]:
            return (
                f"{name} = memref.alloc() : $T {name}_k = arith.constant {number} : i32"
                f" linalg.fill ins({name}_k : i32) outs({name} : $T)"
            )
        case [name, "=", "READ", buffer]:
            return f"{name} = memref.load {buffer}[%c0] : $T"
    return line


def parse(text: str) -> Module:
    return Source(text, "in.mlir").parse()


def freed(text: str, plan: bool = False, engine: str = "clingo") -> str:
    """Return `text` with its buffers freed."""
    module = parse(text)
    if plan:
        plan_arenas(module, engine=engine)
    free_buffers(module, engine)
    module.verify()
    return str(module)


def check_runs(before: str, after: str, leaked: int = 0) -> None:
    """Assert that `after` computes what `before` does, and leaves `leaked` buffers allocated."""
    expected = {name: (outcome.value, leaked) for name, outcome in execute(before).items()}
    assert execute(after) == expected


def is_static(text: str) -> bool:
    """Say whether no flag is carried and no pointer compared, in a program that has none itself."""
    return "extract_aligned_pointer" not in text and ", i1)" not in text
