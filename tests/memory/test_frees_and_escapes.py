"""What the input frees or lets escape is left alone, and callbacks take part."""

import pytest
from memory_support import check_runs, freed, parse, program

from bufferize.errors import BufferizeError
from bufferize.ir.outline import Outline
from bufferize.ir.types import read_memref
from bufferize.memory import free_buffers, plan_arenas

KEEP = 'func.func private @keep(%p: $T) {\n"my.keep"(%p) : ($T) -> ()\nreturn }'
ESCAPES = {
    "freed": "memref.dealloc %a : $T",
    "freed through a select": "%s = arith.select %c, %a, %arg : $T\nmemref.dealloc %s : $T",
    "stored": "%box = memref.alloca() : memref<$T>\nmemref.store %a, %box[] : memref<$T>",
    "given to an unknown op": '"my.keep"(%a) : ($T) -> ()',
    "kept by a callee": "call @keep(%a) : ($T) -> ()",
    "used in an unknown region": """
        "my.later"() ({
          %y = READ %a
          "my.end"() : () -> ()
        }) : () -> ()""",
    "address taken": """
        %p = memref.extract_aligned_pointer_as_index %a : $T -> index
        "my.keep"(%p) : (index) -> ()""",
}


@pytest.mark.parametrize("name", ESCAPES)
def test_an_escaping_buffer_is_neither_freed_nor_packed(name):
    source = program(f"%a = NEW 1\n%x = READ %a\n{ESCAPES[name]}", KEEP)
    assert freed(source, plan=True) == str(parse(source))


def test_a_wrapped_buffer_lives_as_long_as_the_tensors_made_from_it():
    body = """
    %a = NEW 1
    %t = bufferization.to_tensor %a : $T to tensor<4xi32>
    %u = "my.view"(%t) : (tensor<4xi32>) -> tensor<4xi32>
    %b = bufferization.to_buffer %u : tensor<4xi32> to $T
    %x = READ %b"""
    lines = freed(program(body)).splitlines()
    assert [("memref.load" in lines[k - 1]) for k, s in enumerate(lines) if "dealloc" in s] == [
        True
    ]


def test_a_buffer_that_is_returned_as_a_tensor_is_not_freed():
    source = """
    func.func @f() -> tensor<4xi32> {
      %a = memref.alloc() : memref<4xi32>
      %t = bufferization.to_tensor %a : memref<4xi32> to tensor<4xi32>
      return %t : tensor<4xi32>
    }"""
    assert freed(source, plan=True) == str(parse(source))


def test_realloc_frees_its_operand_and_gives_a_new_buffer():
    result = freed(program("%a = NEW 1\n%b = memref.realloc %a : $T to $T\n%x = READ %b"))
    assert [line.split()[1] for line in result.splitlines() if "dealloc" in line] == ["%0"]


@pytest.mark.mlir
def test_a_second_run_changes_nothing():
    source = program("%a = NEW 1\n%s = arith.select %c, %a, %arg : $T\n%x = READ %s")
    once = freed(source)
    assert freed(once) == once
    check_runs(source, once)


@pytest.mark.parametrize("run", [free_buffers, plan_arenas])
def test_an_unknown_branch_is_refused(run):
    source = program('%a = NEW 1\n"my.jump"()[^next] : () -> ()\n^next:\n%x = READ %a')
    with pytest.raises(BufferizeError, match=r"in.mlir:6:1: .* the branch 'my.jump'"):
        run(parse(source))


def test_callbacks_free_custom_allocations_but_not_the_stack():
    body = '%a = "my.alloc"() : () -> $T\n%b = memref.alloca() : $T\n%y = READ %b\n%x = READ %a'
    module = parse(program(body))
    made = [
        op.results[0].handle
        for op in Outline(module, read_memref).ops
        if op.name in ("my.alloc", "memref.alloca")
    ]
    free_buffers(
        module, deallocate=lambda b, buffer: b.create("my.free", [buffer]), allocations=made
    )
    lines = str(module).splitlines()
    assert [lines[k - 1].split()[2:4] for k, line in enumerate(lines) if "my.free" in line] == [
        ["memref.load", "%0[%c0]"]
    ]
    assert "dealloc" not in str(module)
