"""What we use of MLIR's Python bindings, which ship no types. `bindings.ir` has these.

The bindings return each attribute as its own subclass, and the verifier has checked which one that
is. So `Attribute` offers `value` and items for all of them, with no type.
"""

from abc import ABCMeta
from collections.abc import Callable, Iterable, Iterator, Mapping, MutableSequence, Sequence
from contextlib import AbstractContextManager
from enum import Enum
from typing import Any, BinaryIO, Literal, Self, overload

class _Scope:
    def __enter__(self) -> Self: ...
    def __exit__(self, *exception: object) -> None: ...

class Context(_Scope):
    allow_unregistered_dialects: bool
    emit_error_diagnostics: bool
    def __init__(self, load_on_create_dialects: list[str] = ...) -> None: ...
    def attach_diagnostic_handler(
        self, handler: Callable[[Diagnostic], bool]
    ) -> AbstractContextManager[object, None]: ...
    def enable_multithreading(self, enable: bool) -> None: ...
    def get_dialect_descriptor(self, name: str) -> object: ...
    def is_registered_operation(self, name: str) -> bool: ...

class Location(_Scope):
    attr: Attribute
    start_line: int
    start_col: int
    child_loc: Location
    callee: Location
    caller: Location
    locations: list[Location]
    @staticmethod
    def name(name: str, child: Location, context: Context) -> Location: ...
    @staticmethod
    def unknown(context: Context) -> Location: ...
    def is_a_callsite(self) -> bool: ...
    def is_a_file(self) -> bool: ...
    def is_a_fused(self) -> bool: ...
    def is_a_name(self) -> bool: ...

class DiagnosticSeverity(Enum):
    ERROR = ...
    WARNING = ...

class Diagnostic:
    severity: DiagnosticSeverity
    location: Location
    message: str
    notes: Sequence[Diagnostic]

class MLIRError(Exception):
    message: str
    error_diagnostics: list[Diagnostic]

# Types

class Type:
    context: Context
    @staticmethod
    def parse(text: str, context: Context) -> Type: ...

class IndexType(Type): ...
class FloatType(Type): ...

class IntegerType(Type):
    is_signless: bool
    width: int

class FunctionType(Type):
    inputs: list[Type]
    results: list[Type]
    @staticmethod
    def get(inputs: Sequence[Type], results: Sequence[Type], context: Context) -> FunctionType: ...

class ShapedType(Type):
    has_static_shape: bool
    element_type: Type
    rank: int
    shape: list[int]
    def __init__(self, type: Type) -> None: ...

class RankedTensorType(ShapedType): ...
class UnrankedTensorType(ShapedType): ...

class VectorType(ShapedType):
    scalable: bool

class UnrankedMemRefType(ShapedType):
    memory_space: Attribute | None

class MemRefType(ShapedType):
    memory_space: Attribute | None
    layout: Attribute
    affine_map: AffineMap
    def get_strides_and_offset(self) -> tuple[list[int], int]: ...

# Attributes

class Attribute:
    type: Type
    @property
    def value(self) -> Any: ...
    @staticmethod
    def parse(text: str, context: Context = ...) -> Attribute: ...
    def __len__(self) -> int: ...
    def __getitem__(self, key: int | str) -> Any: ...
    def __iter__(self) -> Iterator[Any]: ...
    def __contains__(self, name: str) -> bool: ...

class NamedAttribute:
    name: str
    attr: Attribute

class IntegerAttr(Attribute): ...
class SymbolRefAttr(Attribute): ...
class DenseResourceElementsAttr(Attribute): ...

class ArrayAttr(Attribute):
    @staticmethod
    def get(items: Sequence[Attribute], context: Context = ...) -> ArrayAttr: ...

class BoolAttr(Attribute):
    @staticmethod
    def get(value: bool, context: Context = ...) -> BoolAttr: ...

class DenseElementsAttr(Attribute):
    type: ShapedType
    is_splat: bool
    def get_splat_value(self) -> Attribute: ...

class DictAttr(Attribute):
    @staticmethod
    def get(items: Mapping[str, Attribute], context: Context = ...) -> DictAttr: ...

class FlatSymbolRefAttr(Attribute):
    @staticmethod
    def get(name: str, context: Context) -> FlatSymbolRefAttr: ...

class StridedLayoutAttr(Attribute):
    strides: list[int]
    offset: int

class StringAttr(Attribute):
    value_bytes: bytes
    @staticmethod
    def get(text: str, context: Context = ...) -> StringAttr: ...

class TypeAttr(Attribute):
    @staticmethod
    def get(type: Type, context: Context) -> TypeAttr: ...

class UnitAttr(Attribute):
    @staticmethod
    def get(context: Context = ...) -> UnitAttr: ...

class AffineExpr: ...

class AffineConstantExpr(AffineExpr):
    value: int

class AffineDimExpr(AffineExpr):
    position: int

class AffineMap:
    n_dims: int
    results: Sequence[AffineExpr]
    @staticmethod
    def get_identity(rank: int, context: Context) -> AffineMap: ...

# Values, blocks and ops

class AsmState:
    def __init__(self, op: Operation, use_local_scope: bool = ...) -> None: ...

class OpOperand:
    owner: OpView
    operand_number: int

class Value:
    type: Type
    location: Location
    owner: OpView | Block
    uses: Iterable[OpOperand]
    def get_name(self, state: AsmState) -> str: ...
    def replace_all_uses_with(self, other: Value) -> None: ...
    def set_location(self, location: Location) -> None: ...  # Of a block's argument.
    def set_type(self, type: Type) -> None: ...

class Values(Sequence[Value], metaclass=ABCMeta):
    types: list[Type]

class _Attributes:
    def __len__(self) -> int: ...
    def __contains__(self, name: str) -> bool: ...
    @overload
    def __getitem__(self, index: int, /) -> NamedAttribute: ...
    @overload
    def __getitem__(self, name: str, /) -> Attribute: ...
    def __setitem__(self, name: str, value: Attribute) -> None: ...
    def __delitem__(self, name: str) -> None: ...
    def items(self) -> list[tuple[str, Attribute]]: ...

class Block:
    arguments: Values
    operations: Sequence[OpView]
    owner: OpView
    successors: Sequence[Block]
    @staticmethod
    def create_at_start(region: Region, types: list[Type], at: list[Location]) -> Block: ...
    def __iter__(self) -> Iterator[OpView]: ...
    def add_argument(self, type: Type, location: Location) -> Value: ...
    def append(self, op: OpView) -> None: ...
    def append_to(self, region: Region) -> None: ...
    def create_after(self, *types: Type) -> Block: ...
    def erase_argument(self, index: int) -> None: ...

class Region:
    blocks: Sequence[Block]
    def __iter__(self) -> Iterator[Block]: ...

class WalkOrder(Enum):
    PRE_ORDER = ...
    POST_ORDER = ...

class WalkResult(Enum):
    ADVANCE = ...
    SKIP = ...

class OpView:
    """An op as most of the bindings return it, whose own class may hide some of these."""

    operation: Operation
    attributes: _Attributes
    context: Context
    location: Location
    name: str
    operands: MutableSequence[Value]
    regions: Sequence[Region]
    result: Value
    results: Values
    successors: MutableSequence[Block]
    def clone(self, ip: InsertionPoint | Literal[False]) -> OpView: ...
    def detach_from_parent(self) -> OpView: ...
    def erase(self) -> None: ...
    def get_asm(self, **flags: bool | int | None) -> str: ...
    def print(self, *, file: str, **flags: bool | int | None) -> None: ...
    def move_after(self, other: OpView) -> None: ...
    def move_before(self, other: OpView) -> None: ...
    def verify(self) -> bool: ...

class Operation(OpView):
    block: Block
    parent: Operation | None
    @staticmethod
    def create(
        name: str,
        results: Sequence[Type] = ...,
        operands: Sequence[Value] = ...,
        attributes: Mapping[str, Attribute] = ...,
        successors: Sequence[Block] | None = ...,
        regions: int = ...,
        loc: Location = ...,
        ip: InsertionPoint | Literal[False] | None = ...,
    ) -> OpView: ...
    @staticmethod
    def parse(text: str | bytes, *, context: Context = ...) -> OpView: ...
    def is_before_in_block(self, other: OpView) -> bool: ...
    def walk(self, visit: Callable[[Operation], WalkResult], order: WalkOrder) -> None: ...
    def write_bytecode(self, file: BinaryIO, version: int | None = ...) -> None: ...

class Module:
    body: Block
    context: Context
    operation: Operation
    @staticmethod
    def parse(text: str | bytes, context: Context = ...) -> Module: ...
    @staticmethod
    def parseFile(path: str, context: Context) -> Module: ...

class InsertionPoint(_Scope):
    def __init__(self, before: OpView | Block) -> None: ...
    @staticmethod
    def after(op: OpView) -> InsertionPoint: ...
    def insert(self, op: OpView) -> None: ...

# `bindings.passmanager`

class PassManager:
    @staticmethod
    def parse(pipeline: str, context: Context) -> PassManager: ...
    def run(self, op: Operation) -> None: ...
