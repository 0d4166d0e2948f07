"""Compile a bufferized `@forward` to a shared library, and call it through its C interface.

It needs gcc, and identity layouts in the signature. Each call runs in a process of its own.
"""

import ctypes
import math
import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
from support.execution import LOWERING
from support.tools import ToolError, mlir_tool, opt, pipe

from benchmarks.compilers import apart

_Array = np.ndarray[Any, Any]

_DYNAMIC_SIZE = 5
_GLOBAL = 0xDEADBEEF
"""What a memref of a global has in place of a pointer to free."""
_SHAPED = re.compile(r"(?:tensor|memref)<((?:[\d?]+x)*)(\w+)")
_COPY = re.compile(
    r"\s*(?:memref\.copy (%[\w#]+), \S+ (?:\{.*\} )?: (memref<.*>) to memref"
    r"|linalg\.copy (?:\{.*\} )?ins\((%[\w#]+) : (memref<.*>)\) outs)"
)
_DTYPES = {"f32": "f4", "f64": "f8", "f16": "f2", "bf16": "u2", "i1": "?", "index": "i8"}
_DTYPES |= {f"i{bits}": f"i{bits // 8}" for bits in (8, 16, 32, 64)}
_PREPARE = ("-lower-vector-mask", "-convert-linalg-to-loops", "-arith-expand=include-bf16")
_C_WRAPPERS = "-pass-pipeline=builtin.module(func.func(llvm-request-c-wrappers))"


class Kind(NamedTuple):
    """The shape and the element type of a tensor or a memref."""

    shape: tuple[int, ...]
    element: str

    @property
    def bytes(self) -> int:
        return math.prod(self.shape) * np.dtype(_DTYPES.get(self.element, "i8")).itemsize


class Signature(NamedTuple):
    arguments: list[Kind]
    results: list[Kind]


@dataclass(frozen=True)
class Call:
    """What one call did. `peak` counts the heap with the results, and the stack."""

    results: list[bytes]
    mallocs: int
    peak: int
    copied: int
    seconds: float


class _Heap(ctypes.Structure):
    _fields_ = tuple(
        (name, ctypes.c_int64)
        for name in "mallocs peak copied live_bytes live_blocks bad_frees poison".split()  # noqa: SIM905
    )


def _kinds(text: str) -> list[Kind]:
    return [
        Kind(tuple(_DYNAMIC_SIZE if n == "?" else int(n) for n in dims.split("x")[:-1]), element)
        for dims, element in _SHAPED.findall(text)
    ]


def signature(module: str) -> Signature:
    """Read the signature of `@forward` from tensor IR. It must take and return only tensors."""
    text = opt(module, "-mlir-print-op-generic", "-mlir-print-local-scope")
    line = re.search(
        r'function_type = (\(.*?\)) -> (.*?), (res_attrs.*)?sym_name = "forward"', text
    )
    if not line:
        raise ToolError("run", 1, "the model has no @forward")
    found = Signature(_kinds(line[1]), _kinds(line[2]))
    is_plain = not re.sub(r"tensor<[\d?x]*\w+>", "", line[1] + line[2]).strip("(), ")
    if not is_plain or not found.results or any(k.element not in _DTYPES for s in found for k in s):
        raise ToolError("run", 1, "@forward must take and return only ranked tensors of numbers")
    return found


def _argument(seed: int, kind: Kind) -> _Array:
    random, (shape, element) = np.random.default_rng(seed), kind
    if element.startswith("i"):  # A scalar is a count or a position. Others are token ids.
        return np.array(random.integers(0, 2, shape) if shape else 9, _DTYPES[element], order="C")
    # Positive, because some are variances, and small enough that products stay finite.
    values = np.asarray(random.uniform(0.01, 1, shape) / math.sqrt(math.prod(shape[1:])))
    if element == "bf16":
        return np.array(values.astype("f4").view("u4") >> 16, "u2", order="C")
    return np.array(values, _DTYPES[element], order="C")


def _counting_copies(text: str) -> Iterator[str]:
    for k, line in enumerate(text.splitlines()):
        if copy := _COPY.match(line):
            source, type = copy[1] or copy[3], copy[2] or copy[4]
            shape, element = _kinds(type)[0]
            yield f"%n{k}_0 = arith.constant {Kind((), element).bytes} : index"
            for j in range(len(shape)):
                yield f"%j{k}_{j} = arith.constant {j} : index"
                yield f"%d{k}_{j} = memref.dim {source}, %j{k}_{j} : {type}"
                yield f"%n{k}_{j + 1} = arith.muli %n{k}_{j}, %d{k}_{j} : index"
            yield f"func.call @note_copy(%n{k}_{len(shape)}) : (index) -> ()"
        yield line
        if line.startswith("module"):
            yield "func.func private @note_copy(index)"
            yield "llvm.func @nothing() { llvm.return }"


def _build(bufferized: str, folder: Path, level: int) -> Path:
    """`mlir-runner` is the one tool of the package that writes an object file."""
    text = opt(opt(bufferized, "-convert-bufferization-to-memref"), _C_WRAPPERS)
    lowered = opt("\n".join(_counting_copies(text)), "-memref-expand", *_PREPARE, *LOWERING)
    runner = mlir_tool("mlir-runner")
    runtime = min(runner.parent.parent.glob("lib/libmlir_c_runner_utils.*"))
    stub, code, library = folder / "stub.so", folder / "code.o", folder / "code.so"
    link = ["-shared", "-fPIC", "-O2", str(Path(__file__).with_name("heap.c"))]
    link += ["-Wl,-Bsymbolic,--wrap=malloc,--wrap=free"]
    pipe(Path("gcc"), [*link, "-o", str(stub)], "")
    run = [f"-O{level}", "-e", "nothing", "-entry-point-result=void", "-dump-object-file"]
    run += [f"-object-filename={code}", f"-shared-libs={runtime},{stub}"]
    pipe(runner, run, lowered, timeout=600)
    link += [str(runtime), f"-Wl,-rpath,{runtime.parent}", "-lm"]
    pipe(Path("gcc"), [str(code), *link, "-o", str(library)], "")
    return library


def _descriptor(array: _Array) -> _Array:
    strides = [math.prod(array.shape[k + 1 :]) for k in range(array.ndim)]
    return np.array([array.ctypes.data, array.ctypes.data, 0, *array.shape, *strides], np.int64)


def _once(code: ctypes.CDLL, sig: Signature, given: Sequence[_Array]) -> tuple[list[bytes], float]:
    """Call the function on copies of the arguments, and free the results that are new."""
    arguments = [argument.copy() for argument in given]
    words = np.zeros(sum(3 + 2 * len(shape) for shape, _ in sig.results), np.int64)
    descriptors = [words, *map(_descriptor, arguments)]
    pointers = [ctypes.c_void_p(descriptor.ctypes.data) for descriptor in descriptors]
    function, start = code["_mlir_ciface_forward"], time.process_time()
    function(*pointers)
    seconds, results, owned, at = time.process_time() - start, [], set(), 0
    for shape, element in sig.results:
        allocated, data, offset, *sizes = map(int, words[at : at + 3 + len(shape)])
        first = data + offset * Kind((), element).bytes
        results.append(ctypes.string_at(first, Kind(tuple(sizes), element).bytes))
        owned.add(allocated)
        at += 3 + 2 * len(shape)
    for pointer in owned - {argument.ctypes.data for argument in arguments} - {_GLOBAL}:
        code.release(ctypes.c_void_p(pointer))
    return results, seconds


def _call(library: Path, sig: Signature, timed: bool) -> Call:
    code = ctypes.CDLL(str(library))
    heap = _Heap.in_dll(code, "heap")
    heap.poison = not timed
    arguments = [_argument(k, kind) for k, kind in enumerate(sig.arguments)]
    results, seconds = _once(code, sig, arguments)
    if heap.live_blocks or heap.bad_frees:
        raise RuntimeError(f"{heap.live_blocks} buffers leak, and {heap.bad_frees} frees are bad")
    counts = heap.mallocs, heap.peak, heap.copied
    for _ in range(min(20, max(2, int(1 / (seconds + 1e-9)))) if timed else 0):
        seconds = min(seconds, _once(code, sig, arguments)[1])
    return Call(results, *counts, seconds)


def call(bufferized: str, sig: Signature, timed: bool = False) -> Call:
    """Run `@forward` on fixed inputs. `timed` optimizes it, and keeps the best of a few calls."""
    with TemporaryDirectory() as folder:
        library = _build(bufferized, Path(folder), 3 if timed else 0)
        try:
            done = apart(partial(_call, library, sig, timed))
        except (RuntimeError, OSError) as error:  # A crash is a RuntimeError too.
            raise ToolError("run", 1, str(error)) from None
    stack = _kinds(" ".join(re.findall(r"memref\.alloca\(.*", bufferized)))
    return replace(done, peak=done.peak + sum(kind.bytes for kind in stack))
