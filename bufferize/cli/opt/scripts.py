"""`-transform-interpreter`: run a script, with our passes wherever it asks for upstream's."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bufferize.cli.opt.foreign import refuse_bufferizers, run_foreign
from bufferize.cli.opt.passes import OWN_PASSES, prepare
from bufferize.cli.opt.pipeline import Step, option_pairs
from bufferize.cli.opt.tool import HOW_TO_INSTALL
from bufferize.cli.opt.unit import Unit
from bufferize.errors import BufferizeError
from bufferize.ir.bindings import ir
from bufferize.ir.diagnostics import Diagnostic
from bufferize.ir.module import Module, all_operations
from bufferize.ir.passes import INTERPRETER, PASSES, PRELOAD, shortcoming
from bufferize.ir.script import Script, find_entry
from bufferize.ir.script_parts import ENTRY, Parts
from bufferize.ir.script_requests import ELIMINATE_INPUTS, Request, read_request
from bufferize.ir.source import Source
from bufferize.support.files import temporary_folder, write_file

_MAY_ASK = re.compile(
    rb"bufferize|eliminate_empty_tensors|apply_registered_pass|buffer_loop_hoisting"
    rb"|\\[5-7][0-9A-Fa-f]"  # An escape could hide one of the others in an op's name.
)


def run_script(libraries: list[Step], step: Step, unit: Unit) -> None:
    """Run the interpreter `step`, after the passes in `libraries` have loaded theirs."""
    sources = [Source.from_file(path) for library in libraries for path in _files(library)]
    if not any(map(_MAY_ASK.search, [unit.data(), *(s.checked()[0] for s in sources)])):
        run_foreign([*libraries, step], unit)
        return
    modules = [unit.module(), *map(unit.read, sources)]
    requests = [request for module in modules for request in _requests(module)]
    stops = [request for request in requests if _must_stop(request, unit)]
    if not stops:
        run_foreign([*libraries, step], unit)
        return
    if step.anchors:
        message = f"a script with '{stops[0].op}' cannot be run by a nested '{INTERPRETER}'"
        raise BufferizeError(message, stops[0].place)
    name = dict(option_pairs(step.options)).get("entry-point") or "__transform_main"
    if (found := find_entry(modules, name)) is None:
        message = f"could not find a nested named sequence with name: {name}"
        raise BufferizeError(message, modules[0].place(modules[0].operation.location))
    home, entry = found
    others = [module for module in modules[1:] if module.operation != home.operation]
    stopping = {request[:3] for request in stops}
    _run_parts(Parts(Script([home, *others], entry, lambda r: r[:3] in stopping)), step, unit)


def _run_parts(parts: Parts, step: Step, unit: Unit) -> None:
    options = [(key, text) for key, text in option_pairs(step.options) if key != "entry-point"]
    with temporary_folder() as folder:
        file = folder / "script.mlir"
        preload = step._replace(name=PRELOAD, options=f'transform-library-paths="{file}"')
        while True:
            library, request = parts.cut()
            write_file(file, library)
            words = (key if text is None else f"{key}={{{text}}}" for key, text in options)
            interpret = step._replace(options=" ".join([*words, f"entry-point={ENTRY}"]))
            run_foreign([preload, interpret], unit)
            payload = unit.module()  # The tool has read the file once this returns.
            if request is None:
                return
            _serve(request, parts.targets(payload), unit)
            if not parts.resume(payload):
                return
            # These choose the arguments of the script, which only its first part has.
            options = [(key, text) for key, text in options if not key.startswith("debug-")]


def _serve(request: Request, targets: list[ir.Operation], unit: Unit) -> None:
    request.check_targets(targets)
    if request.name:
        with _blaming(request):
            own = prepare(Step((), request.name, request.options))
        own.run_on(unit, targets)
    elif request.op == ELIMINATE_INPUTS:
        message = f"'{request.op}' is left out, since it runs upstream's analysis"
        unit.remarks.append(Diagnostic("warning", request.place, message))


def _files(library: Step) -> Iterator[Path]:
    for key, text in option_pairs(library.options):
        for name in (text or "").split(",") if key == "transform-library-paths" else ():
            path = Path(name.strip().strip("\"'"))
            yield from sorted(path.glob("*.mlir")) if path.is_dir() else [path]


def _requests(module: Module) -> Iterator[Request]:
    return filter(None, (read_request(op, module) for op in all_operations(module.operation)))


@contextmanager
def _blaming(request: Request) -> Iterator[None]:
    try:
        yield
    except BufferizeError as error:
        raise BufferizeError(error.message, request.place, error.notes) from None


def _must_stop(request: Request, unit: Unit) -> bool:
    """Say whether a request is for us to serve. Refuse one for a pass that hides a bufferizer."""
    if not request.name or request.name in OWN_PASSES:
        return True
    step = Step(None, request.name, request.options)
    pairs = dict(option_pairs(step.options))
    with _blaming(request):
        if any("pipeline" in key and "?" in (text or "") for key, text in pairs.items()):
            raise BufferizeError("a computed pipeline might run upstream's bufferizer")
        for inner in unit.tools.expansion(step) or [step]:
            refuse_bufferizers(inner)
            if inner.name == INTERPRETER:
                raise BufferizeError("a transform script cannot run another")
        if unit.tools.found is not None:
            return False
        if request.name not in PASSES:
            raise BufferizeError(f"there is no pass '{request.name}'", notes=[HOW_TO_INSTALL])
    if warning := shortcoming(step.name, pairs):
        unit.remarks.append(Diagnostic("warning", request.place, f"{warning} without mlir-opt"))
    return False
