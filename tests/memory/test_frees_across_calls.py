"""A caller frees a result exactly when it is new. Nothing is cloned, and no signature changes."""

import re

import pytest
from memory_support import check_runs, freed, is_static, program

from bufferize.errors import BufferizeError

CALL = """
%a = NEW 1
%r:2 = call @g(%a, %c) : ($T, i1) -> ($T, $T)
%y = READ %r#1
%z = READ %r#0
%x = arith.subi %y, %z : i32
"""
TABLE = 'memref.global "private" constant @table : $T = dense<7>'
WINDOW = "to offset: [0], sizes: [4], strides: [1] : $T to $T"


def calling(body: str) -> str:
    return program(
        CALL, f"{TABLE}\nfunc.func private @g(%p: $T, %c: i1) -> ($T, $T) {{\n{body}\n}}"
    )


STATIC = {
    "argument and new buffer": "%b = NEW 2\nreturn %p, %b : $T, $T",
    "global and view of the argument": f"""
        %t = memref.get_global @table : $T
        %v = memref.reinterpret_cast %p {WINDOW}
        return %t, %v : $T, $T""",
    "view of a new buffer": f"""
        %b = NEW 2
        %v = memref.reinterpret_cast %b {WINDOW}
        return %v, %p : $T, $T""",
    "memref.view of a new buffer": """
        %bytes = memref.alloc() : memref<32xi8>
        %at = arith.constant 16 : index
        %v = memref.view %bytes[%at][] : memref<32xi8> to $T
        memref.copy %p, %v : $T to $T
        return %v, %p : $T, $T""",
    "recursion": """
        cf.cond_br %c, ^again, ^done
        ^again:
        %no = arith.constant false
        %r:2 = call @g(%p, %no) : ($T, i1) -> ($T, $T)
        return %r#0, %r#1 : $T, $T
        ^done:
        %b = NEW 2
        return %b, %p : $T, $T""",
}
DYNAMIC = {
    "one buffer twice": "%b = NEW 2\nreturn %b, %b : $T, $T",
    "argument or new buffer": """
        %b = NEW 2
        %s = arith.select %c, %p, %b : $T
        return %s, %p : $T, $T""",
    "global or new buffer": """
        %b = NEW 2
        %t = memref.get_global @table : $T
        %s = arith.select %c, %t, %b : $T
        return %s, %p : $T, $T""",
    "two returns in either order": """
        %b = NEW 2
        cf.cond_br %c, ^one, ^other
        ^one:
        return %b, %p : $T, $T
        ^other:
        return %p, %b : $T, $T""",
}


@pytest.mark.mlir
@pytest.mark.parametrize("name", [*STATIC, *DYNAMIC])
def test_the_caller_frees_what_is_new(name):
    source = calling({**STATIC, **DYNAMIC}[name])
    result = freed(source)
    assert ("extract_aligned_pointer" not in result) == (name in STATIC)
    assert "clone" not in result
    assert result.count("memref.copy") == source.count("memref.copy")
    check_runs(source, result)


def test_a_function_that_never_returns_frees_its_scratch():
    result = freed(calling("cf.br ^spin\n^spin:\n%b = NEW 2\ncf.br ^spin"))
    assert re.search(r"linalg.fill.*\n *memref.dealloc.*\n *cf.br", result)
    assert is_static(result[result.index("@f") :].replace("(memref<4xi32>, i1)", ""))


@pytest.mark.mlir
@pytest.mark.parametrize("name", ["one buffer twice", "argument or new buffer"])
def test_an_external_result_is_new_unless_it_is_an_argument_or_an_earlier_result(name):
    declaration = "func.func private @g(memref<4xi32>, i1) -> (memref<4xi32>, memref<4xi32>)"
    source = calling(DYNAMIC[name])
    callee = freed(source)
    definition = callee[callee.index("func.func private @g") : callee.index("func.func @f")]
    caller = freed(program(CALL, declaration))
    check_runs(source, caller.replace(declaration, definition))


def test_a_result_that_no_pointer_identifies_is_refused_at_the_call():
    source = calling("""
        %b = NEW 2
        %u = "my.buffer"() : () -> $T
        %s = arith.select %c, %u, %b : $T
        return %s, %p : $T, $T""")
    with pytest.raises(BufferizeError, match="cannot tell whether result #0") as raised:
        freed(source)
    assert "call @g" in source.splitlines()[raised.value.place.line - 1]


def test_nested_modules_have_their_own_functions():
    inner = """module {{
      func.func private @g(%p: $T) -> $T {{ {} }}
      func.func @h(%p: $T) {{
        %r = call @g(%p) : ($T) -> $T
        return
      }}
    }}"""
    new = inner.format("%b = memref.alloc() : $T\nreturn %b : $T")
    same = inner.format("return %p : $T")
    first, second = freed((new + same).replace("$T", "memref<4xi32>")).split("module")[2:]
    assert (first.count("dealloc"), second.count("dealloc")) == (1, 0)
