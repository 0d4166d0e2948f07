"""Manual and asynchronously used buffers are left alone, and each leak gets one warning."""

import pytest
from memory_support import check_runs, freed, parse, program

from bufferize.memory import free_buffers, plan_arenas

MANUAL = "{bufferization.manual_deallocation}"
FILLED = "%k = arith.constant 5 : i32\nlinalg.fill ins(%k : i32) outs(%a : $T)"
ALLOCATED = f"%a = memref.alloc() {MANUAL} : $T\n{FILLED}"
TENSOR = "%t = bufferization.to_tensor %a : $T to tensor<4xi32>"
TOKEN = "!gpu.async.token"


def warnings(source):
    """Return the line and the message of each warning."""
    module = parse(source)
    plan_arenas(module)
    return [(warning.place.line, warning.message) for warning in free_buffers(module)]


def line_of(source, words):
    return source[: source.index(words)].count("\n") + 1


# The body of `@f`, the functions before it, and the buffers that three calls leave allocated.
MANUALS = {
    "alloc": (f"{ALLOCATED}\n%x = READ %a", "", 3),
    "clone": (f"%a = bufferization.clone %arg {MANUAL} : $T to $T\n%x = READ %a", "", 3),
    "view": (
        f"{ALLOCATED}\n%v = memref.subview %a[0] [2] [1] : $T to memref<2xi32, strided<[1]>>\n"
        "%x = memref.load %v[%c0] : memref<2xi32, strided<[1]>>",
        "",
        3,
    ),
    "branch beside an ordinary buffer": (
        f"""%r = scf.if %c -> $T {{
          {ALLOCATED}
          scf.yield %a : $T
        }} else {{
          %b = NEW 2
          scf.yield %b : $T
        }}
        %x = READ %r""",
        "",
        2,
    ),
    "loop that goes on with ordinary buffers": (
        f"""{ALLOCATED}
        %r = scf.for %i = %c0 to %n step %c1 iter_args(%p = %a) -> $T {{
          %b = NEW 2
          scf.yield %b : $T
        }}
        %x = READ %r""",
        "",
        3,
    ),
    "result of a call": (
        "%r = call @make() : () -> $T\n%x = READ %r",
        f"func.func private @make() -> $T {{\n{ALLOCATED}\nreturn %a : $T }}",
        3,
    ),
}


@pytest.mark.mlir
@pytest.mark.parametrize("name", MANUALS)
def test_a_manual_buffer_is_neither_freed_nor_packed(name):
    body, before, leaked = MANUALS[name]
    source = program(body, before)
    check_runs(source, freed(source, plan=True), leaked)
    assert warnings(source) == []


def task(body):
    return f"""%done = "async.execute"() ({{
      {body}
      "async.yield"() : () -> ()
    }}) : () -> !async.token"""


EXTRACT = "%y = tensor.extract %t[%c0] : tensor<4xi32>"
CALLEES = f"""
func.func private @start(%t: tensor<4xi32>, %c0: index) {{
  {task(EXTRACT).replace("async.execute", "my.task")}
  return
}}
func.func private @relay(%t: tensor<4xi32>, %c0: index) {{
  call @start(%t, %c0) : (tensor<4xi32>, index) -> ()
  return
}}
ml_program.global private mutable @slot : $T"""
# What uses `%a`, the op in the way, and a part of the reason.
OBSTACLES = {
    "task": (task("%y = READ %a"), "async.execute", "region"),
    "task on a view": (
        "%v = memref.cast %a : $T to memref<?xi32>\n"
        + task("%y = memref.load %v[%c0] : memref<?xi32>"),
        "async.execute",
        "region",
    ),
    "task on a tensor": (f"{TENSOR}\n{task(EXTRACT)}", "async.execute", "region"),
    "task in a callee's callee": (
        f"{TENSOR}\ncall @relay(%t, %c0) : (tensor<4xi32>, index) -> ()",
        "my.task",
        "region",
    ),
    "tensor in a future": (
        f"""{TENSOR}
        %f = "async.runtime.create"() : () -> !async.value<tensor<4xi32>>
        "async.runtime.store"(%t, %f) : (tensor<4xi32>, !async.value<tensor<4xi32>>) -> ()""",
        "async.runtime.store",
        "not known",
    ),
    "tensor behind a token": (
        f'{TENSOR}\n%e = "my.send"(%t) : (tensor<4xi32>) -> {TOKEN}',
        "my.send",
        "not known",
    ),
    "tensor as a region's argument": (
        f"""{TENSOR}
        "my.spawn"(%t) ({{ ^bb(%u: tensor<4xi32>): "my.end"() : () -> () }})
          : (tensor<4xi32>) -> ()""",
        "my.spawn",
        "not known",
    ),
    "kernel": (
        """%e = gpu.launch async blocks(%i, %j, %k) in (%gi = %c1, %gj = %c1, %gk = %c1)
                          threads(%u, %v, %w) in (%bu = %c1, %bv = %c1, %bw = %c1) {
          %y = READ %a
          gpu.terminator
        }""",
        "gpu.launch",
        "region",
    ),
    "transfer": (
        "%s = gpu.wait async\n%e = gpu.memcpy async [%s] %arg, %a : $T, $T",
        "gpu.memcpy",
        "not known",
    ),
    "global": ("ml_program.global_store @slot = %a : $T", "ml_program.global_store", "stores"),
    "free of what an unknown op gives": (
        f"""{TENSOR}
        %b = "my.buffer"(%t) : (tensor<4xi32>) -> $T
        memref.dealloc %b : $T""",
        "memref.dealloc",
        "may or may not",
    ),
}


@pytest.mark.parametrize("name", OBSTACLES)
def test_a_buffer_that_may_be_in_use_is_left_alone_with_a_warning(name):
    use, op, reason = OBSTACLES[name]
    source = program(f"%a = NEW 1\n%x = READ %a\n{use}", CALLEES)
    assert freed(source, plan=True) == str(parse(source))
    ((line, message),) = warnings(source)
    assert line == line_of(source, "%a = memref.alloc")
    assert f"'memref<4xi32>' is never freed: '{op}' at in.mlir:{line_of(source, op)}:" in message
    assert reason in message


@pytest.mark.parametrize(
    "free",
    [
        "memref.dealloc %a : $T",
        "%v = memref.cast %a : $T to memref<?xi32>\nmemref.dealloc %v : memref<?xi32>",
        "call @drop(%a) : ($T) -> ()",
    ],
)
def test_a_buffer_that_the_input_frees_gets_no_warning(free):
    drop = "func.func private @drop(%p: $T) {\nmemref.dealloc %p : $T\nreturn }"
    body = f"%a = NEW 1\n%x = READ %a\n{task('%y = READ %a')}\n{free}"
    assert warnings(program(body, drop)) == []


def test_a_returned_buffer_gets_its_warning_where_a_caller_drops_it():
    make = f"""func.func @make(%c0: index) -> $T {{
      %a = NEW 1
      {task("%y = READ %a")}
      return %a : $T
    }}"""
    assert warnings(program("%x = READ %arg", make)) == []
    source = program("%r = call @make(%c0) : (index) -> $T\n%x = READ %r", make)
    ((line, message),) = warnings(source)
    assert line == line_of(source, "call @make")
    assert "'async.execute' at in.mlir:3:" in message


def test_a_new_result_that_the_caller_lets_escape_gets_a_warning():
    body = f"%a = call @make() : () -> $T\n%x = READ %a\n{task('%y = READ %a')}"
    source = program(body, "func.func private @make() -> $T")
    assert [line for line, _ in warnings(source)] == [line_of(source, "call @make")]


@pytest.mark.parametrize(("op", "count"), [('"tensor.cast"', 0), ('"my.op"', 1)])
def test_a_returned_tensor_ends_the_warning_only_if_it_is_known_to_be_the_buffer(op, count):
    source = f"""
    func.func @f() -> tensor<?xi32> {{
      %a = memref.alloc() : memref<4xi32>
      %t = bufferization.to_tensor %a : memref<4xi32> to tensor<4xi32>
      %u = {op}(%t) : (tensor<4xi32>) -> tensor<?xi32>
      return %u : tensor<?xi32>
    }}"""
    assert len(warnings(source)) == count


def test_a_kernel_may_call_a_function_of_its_own_module():
    source = """
    gpu.module @kernels {
      func.func private @use(memref<4xi32>)
      gpu.func @kernel() kernel {
        %a = memref.alloc() : memref<4xi32>
        func.call @use(%a) : (memref<4xi32>) -> ()
        gpu.return
      }
    }"""
    assert freed(source).count("memref.dealloc") == 1
