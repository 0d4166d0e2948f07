"""Pieces of tensor programs that need buffers of their own, whatever the bufferizer saves."""

from itertools import pairwise

from support.core import function


def scaled(name: str, source: str, size: str, factor: int = 2) -> str:
    """Define `name` as the first `size` elements of `source` in reverse, times `factor`."""
    return f"""{name} = tensor.generate {size} {{
    ^bb0(%at: index):
      %top = arith.subi {size}, %c1 : index
      %from = arith.subi %top, %at : index
      %old = tensor.extract {source}[%from] : $D
      %new = arith.muli %old, %k{factor} : i32
      tensor.yield %new : i32
    }} : $D
    """


def spread(name: str, scalar: str, size: int) -> str:
    """Define `name` as the numbers from `scalar` on."""
    return f"""{name} = tensor.generate {{
    ^bb0(%at: index):
      %step = arith.index_cast %at : index to i32
      %new = arith.addi {scalar}, %step : i32
      tensor.yield %new : i32
    }} : tensor<{size}xi32>
    """


CHAIN = (
    "%n = tensor.dim %t, %c0 : $D\n"
    + scaled("%a", "%t", "%n")
    + scaled("%b", "%a", "%n")
    + scaled("%d", "%b", "%n")
    + "%x = tensor.extract %d[%c0] : $D\n"
)


def threads(bounds: str, size: int) -> str:
    body = f"""%e = tensor.empty() : $L
    %zero = linalg.fill ins(%k0 : i32) outs(%e : $L) -> $L
    %r = scf.forall {bounds} shared_outs(%o = %zero) -> $L {{
      %seed = arith.index_cast %i : index to i32
      {spread("%a", "%seed", size)}
      %v = tensor.extract %a[%c3] : tensor<{size}xi32>
      {spread("%b", "%v", size)}
      %w = tensor.extract %a[%c1] : tensor<{size}xi32>
      %u = tensor.insert %w into %b[%c1] : tensor<{size}xi32>
      %part = tensor.extract_slice %u[0] [2] [1] : tensor<{size}xi32> to $H
      %to = affine.apply affine_map<(i) -> (2 * i)>(%i)
      scf.forall.in_parallel {{
        tensor.parallel_insert_slice %part into %o[%to] [2] [1] : $H into $L
      }}
    }}
    return %r : $L"""
    return function("%n: index", body)


def private(arguments: str, body: str, name: str) -> str:
    return function(arguments, body, name).replace("func.func", "func.func private")


TWICE = "%n = tensor.dim %t, %c0 : $D\n" + scaled("%a", "%t", "%n") + scaled("%b", "%a", "%n")
CALLEES = private("%t: $D", TWICE + "return %b : $D", "inner") + private(
    "%t: $D",
    """%a = call @inner(%t) : ($D) -> $D
    %b = call @inner(%a) : ($D) -> $D
    return %b : $D""",
    "outer",
)


def stages(*sizes: int) -> str:
    """Each stage is made from an element of the one before, while that is live."""
    lines = [spread("%s0", "%x", sizes[0])]
    for k, (before, size) in enumerate(pairwise(sizes)):
        read = f"%e = tensor.extract %s{k}[%c1] : tensor<{before}xi32>\n%step ="
        lines.append(spread(f"%s{k + 1}", "%e", size).replace("%step =", read))
    return function("%x: i32", f"{''.join(lines)} return %s{len(sizes) - 1} : tensor<{size}xi32>")
