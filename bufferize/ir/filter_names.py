"""Catches misspelt names in an op filter, which would otherwise match nothing and say nothing.

One filter often serves many files, so a name may be absent from a module. It is refused only if it
is also unknown, and nearly the same as a name that is not.
"""

from collections.abc import Collection, Iterable

from bufferize.errors import BufferizeError, Place
from bufferize.options import Options
from bufferize.options.op_filter import Entry, entries

_DIALECTS = """
    acc affine amdgpu amx arith arm_neon arm_sme arm_sve async bufferization builtin cf chlo complex
    dlti emitc flow func gpu hal index irdl linalg llvm math memref mesh mhlo ml_program mpi nvgpu
    nvvm omp pdl pdl_interp ptr quant rocdl scf shape shard smt sparse_tensor spirv stablehlo stream
    tensor test tm_tensor torch tosa transform ub util vector vhlo wasmssa x86vector xegpu xevm
"""


def filter_entries(options: Options) -> list[Entry]:
    """Return the entries of the op filter, with those that `dialect-filter` stands for."""
    return entries(options.op_filter, tuple(options.dialect_filter))


def check_filter_names(
    chosen: Iterable[Entry], op_names: Collection[str], place: Place | None = None
) -> None:
    """Refuse an entry that looks misspelt. `op_names` are ops that are known to exist."""
    for _, kind, name, _ in chosen:
        dialects = {*_DIALECTS.split(), *(op.partition(".")[0] for op in op_names)}
        dialect, dot, _ = name.partition(".")
        problem = None
        if kind == "predicate" or (kind == "operation" and name in op_names and "*" not in name):
            continue
        if kind == "dialect" and dot:
            problem = f"'{name}' is not a dialect; did you mean '{dialect}', or a filter by op?"
        elif kind == "operation" and (not dot or "*" in name):
            problem = f"'{name}' is not an op's name, such as 'tensor.pad'; filter by dialect?"
        elif dialect not in dialects and (meant := _near(dialect, dialects)):
            problem = f"unknown dialect '{dialect}'; did you mean '{meant}'?"
        elif kind == "operation" and (meant := _near_op(name, op_names)):
            problem = f"unknown op '{name}'; did you mean '{meant}'?"
        if problem:
            raise BufferizeError(f"in the op filter: {problem}", place)


def _near(name: str, known: Collection[str]) -> str | None:
    import difflib

    name = name.lower()
    shuffled = [word for word in sorted(known) if sorted(word) == sorted(name)]
    return next(iter(shuffled + difflib.get_close_matches(name, sorted(known), 1, 0.75)), None)


def _near_op(name: str, op_names: Collection[str]) -> str | None:
    dialect, _, rest = name.partition(".")
    siblings = [op.partition(".")[2] for op in op_names if op.startswith(f"{dialect}.")]
    meant = _near(rest, siblings)
    return f"{dialect}.{meant}" if meant and not _may_exist(name) else None


def _may_exist(op_name: str) -> bool:
    from bufferize.ir.bindings import load_dialects, new_context

    context = new_context()
    try:
        load_dialects(context, op_name.partition(".")[0])
    except ValueError:  # Nobody lists the ops of an unregistered dialect.
        return True
    return bool(context.is_registered_operation(op_name))
