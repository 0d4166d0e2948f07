"""The options of a run, under upstream's names, and their spelling as text."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from bufferize.errors import BufferizeError, suggestion
from bufferize.options.op_filter import OpFilter

_Value = bool | int | str | tuple[str, ...]

_LAYOUTS = ("infer-layout-map", "identity-layout-map", "fully-dynamic-layout-map")
_HEURISTICS = ("default", "bottom-up", "top-down", "bottom-up-from-terminators", "fuzzer")
OLDER_NAMES = {
    "allow-return-allocs": "allow-return-allocs-from-loops",
    "allow-return-memref": "allow-return-allocs-from-loops",
}


def _option(default: _Value, help: str, choices: tuple[str, ...] = ()) -> Any:
    """Declare an option that can be written as text."""
    return field(default=default, metadata={"default": default, "help": help, "choices": choices})


@dataclass(frozen=True, kw_only=True)
class Options:
    """What to bufferize, and how. docs/options.md describes each field."""

    allow_return_allocs_from_loops: bool = _option(True, "let a loop yield another buffer")
    allow_unknown_ops: bool = _option(False, "leave ops that cannot be bufferized on tensors")
    analysis_fuzzer_seed: int = _option(0, "decide operands in the random order of this seed")
    analysis_heuristic: str = _option("default", "the order of decisions", _HEURISTICS)
    buffer_alignment: int = _option(64, "the alignment of new buffers in bytes, or 0 for none")
    bufferize_function_boundaries: bool = _option(False, "bufferize signatures and calls too")
    check_parallel_regions: bool = _option(True, "keep threads from writing to one buffer")
    copy_before_write: bool = _option(False, "skip the analysis, and never write in place")
    create_deallocs: bool = _option(False, "free every buffer that is not returned")
    dialect_filter: Sequence[str] = _option((), "bufferize only the ops of these dialects")
    dump_alias_sets: bool = _option(False, "with test-analysis-only, annotate alias sets")
    engine: str = _option("clingo", "the Datalog engine", ("clingo", "souffle"))
    function_boundary_type_conversion: str = _option(
        "infer-layout-map", "the layouts in function signatures", _LAYOUTS
    )
    memcpy_op: str = _option("memref.copy", "the op that copies", ("memref.copy", "linalg.copy"))
    must_infer_memory_space: bool = _option(False, "refuse to assume the default memory space")
    no_analysis_func_filter: Sequence[str] = _option((), "copy before write in these functions")
    optimize_for: str = _option("speed", "what to prefer where they differ", ("speed", "memory"))
    out_params: bool = _option(False, "let callers give public functions their results' buffers")
    plan_memory: bool = _option(False, "pack each function's temporaries into one arena")
    print_conflicts: bool = _option(False, "with test-analysis-only, annotate conflicts")
    test_analysis_only: bool = _option(False, "mark the in-place decisions, and rewrite nothing")
    unknown_type_conversion: str = _option(
        "fully-dynamic-layout-map", "the layout of buffers that come from unknown ops", _LAYOUTS[1:]
    )
    use_encoding_for_memory_space: bool = _option(False, "take memory spaces from tensor encodings")
    verify: bool = _option(False, "prove the output right, or else compile more cautiously")
    workspace_argument: bool = _option(False, "plan memory, and take the arena from the caller")

    op_filter: OpFilter | None = None
    infer_function_result_layout: bool | None = None
    function_arg_type_converter: Callable[..., object] | None = None
    unknown_type_converter: Callable[..., object] | None = None
    allocation_fn: Callable[..., object] | None = None
    deallocation_fn: Callable[..., object] | None = None
    memcpy_fn: Callable[..., object] | None = None

    def __post_init__(self) -> None:
        for spec in TEXT_OPTIONS.values():
            object.__setattr__(self, spec.field, spec.checked(getattr(self, spec.field)))
        if self.analysis_fuzzer_seed and self.analysis_heuristic == "default":
            object.__setattr__(self, "analysis_heuristic", "fuzzer")
        if self.workspace_argument:
            object.__setattr__(self, "plan_memory", True)
        if self.buffer_alignment & (self.buffer_alignment - 1):
            raise BufferizeError(
                f"'buffer-alignment' is {self.buffer_alignment}, not a power of two"
            )
        for a, b in (
            ("must-infer-memory-space", "use-encoding-for-memory-space"),
            ("copy-before-write", "test-analysis-only"),
        ):
            if self._is_set(a) and self._is_set(b):
                raise BufferizeError(f"'{a}' cannot be used with '{b}'")
        if self.out_params and not self.bufferize_function_boundaries:
            raise BufferizeError("'out-params' requires 'bufferize-function-boundaries'")
        for name in ("print-conflicts", "dump-alias-sets"):
            if self._is_set(name) and not self.test_analysis_only:
                raise BufferizeError(f"'{name}' requires 'test-analysis-only'")

    def _is_set(self, name: str) -> bool:
        return bool(getattr(self, TEXT_OPTIONS[name].field))


class TextOption(NamedTuple):
    """An option that a command line or a dump can hold. Its type is that of its default."""

    name: str
    default: _Value
    help: str
    choices: tuple[str, ...]

    @property
    def field(self) -> str:
        return self.name.replace("-", "_")

    def checked(self, value: object) -> _Value:
        """Return `value` in its normal form, or raise an error that says what is expected."""
        if isinstance(self.default, tuple):
            names = value.split(",") if isinstance(value, str) else value
            if isinstance(names, Iterable) and all(isinstance(n, str) for n in names):
                return tuple(name.strip() for name in names if name.strip())
            expected = "a list of names"
        elif isinstance(self.default, bool):
            if value in (True, False):
                return bool(value)
            expected = "true or false"
        elif isinstance(self.default, int):
            if isinstance(value, int) and value >= 0:
                return value
            expected = "a whole number"
        elif isinstance(value, str) and value in self.choices:
            return value
        else:
            expected = f"one of {', '.join(self.choices)}"
        hint = suggestion(str(value), self.choices)
        raise BufferizeError(f"'{self.name}' must be {expected}, not {value!r}{hint}")

    def parse(self, text: str | None) -> _Value:
        """Convert the text after `name=`, which is None if the name stands alone."""
        value: object = text
        if isinstance(self.default, bool):
            words = {"": True, "1": True, "true": True, "0": False, "false": False}
            value = words.get((text or "").lower(), text)
        elif text is None:
            raise BufferizeError(f"'{self.name}' needs a value, as in {self.name}=...")
        elif isinstance(self.default, int) and text.isascii() and text.isdigit():
            value = int(text)
        return self.checked(value)


TEXT_OPTIONS = {
    spec.name: spec
    for spec in (
        TextOption(f.name.replace("_", "-"), **f.metadata) for f in fields(Options) if f.metadata
    )
}


def parse_options(pairs: Iterable[tuple[str, str | None]]) -> dict[str, Any]:
    """Convert (name, text) pairs to arguments of `Options`. The items of a list add up."""
    values: dict[str, Any] = {}
    for written, text in pairs:
        name = OLDER_NAMES.get(written, written)
        if name not in TEXT_OPTIONS:
            raise BufferizeError(f"unknown option '{name}'{suggestion(name, TEXT_OPTIONS)}")
        spec = TEXT_OPTIONS[name]
        value = spec.parse(text)
        values[spec.field] = (
            values.get(spec.field, ()) + value if isinstance(value, tuple) else value
        )
    return values


def option_rows(options: Options) -> list[tuple[str, str]]:
    """Return the rows of the relation `option`. Only options that change decisions have one."""
    rows = []
    for name, spec in TEXT_OPTIONS.items():
        value = getattr(options, spec.field)
        if name not in ("engine", "dialect-filter", "verify"):
            for item in value if isinstance(value, tuple) else (value,):
                rows.append((name, str(item).lower() if isinstance(item, bool) else str(item)))
    return rows
