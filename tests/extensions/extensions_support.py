"""Bufferize and run small programs with described ops."""

import pytest
from support.execution import execute

from bufferize.errors import BufferizeError
from bufferize.ir.source import Source
from bufferize.job import Job
from bufferize.options import Options

T = "tensor<4xi32>"
STRIDED = "memref<?xi32, strided<[?], offset: ?>>"

DIGITS = f"""
func.func private @digits(%t: {T}, %start: i32) -> i32 {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %ten = arith.constant 10 : i32
  %r = scf.for %i = %c0 to %c4 step %c1 iter_args(%sum = %start) -> i32 {{
    %x = tensor.extract %t[%i] : {T}
    %moved = arith.muli %sum, %ten : i32
    %next = arith.addi %moved, %x : i32
    scf.yield %next : i32
  }}
  return %r : i32
}}"""


def job(text: str, **options: object) -> Job:
    return Job(Source(text, "in.mlir"), Options(bufferize_function_boundaries=True, **options))


def bufferized(text: str, **options: object) -> str:
    """Return the memref IR, once the check layer has certified the decisions."""
    work = job(text, **options)
    assert list(work.relations["violation"]) == []
    return str(work.rewrite().module)


def failure(text: str, **options: object) -> str:
    with pytest.raises(BufferizeError) as caught:
        job(text, **options).rewrite()
    return str(caught.value)


def program(body: str, *shown: str, functions: str = "") -> str:
    """Return a `@main` that starts with `%t` = [1, 2, 3, 4], and gives the digits of `shown`."""
    constants = "\n".join(f"%n{k} = arith.constant {k} : i32" for k in range(10))
    calls = "\n".join(
        f"%d{k + 1} = func.call @digits({value}, %d{k}) : ({T}, i32) -> i32"
        for k, value in enumerate(shown)
    )
    return f"""{DIGITS}
    {functions}
    func.func @main() -> i32 {{
      {constants}
      %c0 = arith.constant 0 : index
      %d0 = arith.constant 0 : i32
      %t = tensor.from_elements %n1, %n2, %n3, %n4 : {T}
      {body}
      {calls}
      return %d{len(shown)} : i32
    }}"""


def result_of(memrefs: str) -> int:
    return execute(memrefs)["main"].value


def unary(name: str = "my.op") -> str:
    """Return a function whose line 2 applies `name` to a tensor, a destination and a scalar."""
    return f"""func.func @f(%a: {T}, %b: {T}, %x: i32) -> {T} {{
  %r = "{name}"(%a, %b, %x) : ({T}, {T}, i32) -> {T}
  return %r : {T}
}}"""
