"""Check a command line's passes before any input is read, and group them by what runs them."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from typing import NamedTuple

from bufferize.cli.common import write_stderr
from bufferize.cli.opt.arguments import Arguments
from bufferize.cli.opt.flags import FLAGS, TOOL_FLAGS, TOOL_PASS_FLAGS
from bufferize.cli.opt.foreign import check_for_bindings, refuse_bufferizers, run_foreign
from bufferize.cli.opt.passes import OWN_PASSES, prepare
from bufferize.cli.opt.pipeline import Step, parse_pipeline
from bufferize.cli.opt.tool import HOW_TO_INSTALL, Tools
from bufferize.cli.opt.unit import Unit
from bufferize.errors import BufferizeError, suggestion
from bufferize.ir.passes import INTERPRETER, PASSES, PRELOAD
from bufferize.options import TEXT_OPTIONS


class Stage(NamedTuple):
    """One of our passes, a transform script, or a run of other passes."""

    steps: list[Step]
    run: Callable[[Unit], None]
    plans_memory: bool = False


def schedule(arguments: Arguments, tools: Tools) -> list[Stage]:
    """Return the stages of a command line."""
    steps = [inner for step in _steps(arguments, tools) for inner in _checked(step, tools)]
    _check_flags(arguments, tools, steps)
    stages: list[Stage] = []
    has_script = any(step.name == INTERPRETER for step in steps)
    libraries: list[Step] = []
    for (is_alone, _), group in groupby(steps, _kind):
        run = list(group)
        if not is_alone:
            stages.append(Stage(run, partial(run_foreign, run)))
            continue
        for step in run:
            if step.name == PRELOAD and has_script:
                libraries.append(step)
            elif step.name == PRELOAD:
                stages.append(Stage([step], partial(run_foreign, [step])))
            elif step.name == INTERPRETER:
                stages.append(Stage([*libraries, step], partial(_run_script, [*libraries], step)))
            else:
                own = prepare(step)
                stages.append(Stage([step], own.run, own.plans_memory))
    return stages


def describe(stages: list[Stage], tools: Tools) -> str:
    """Return the text of `-dump-pass-pipeline`."""
    steps = [step for stage in stages for step in stage.steps]
    lines = []
    for k, step in enumerate(steps, 1):
        runner = "bufferize" if step.name in OWN_PASSES else tools.runner
        lines.append(f"  {step.as_element()}{',' * (k < len(steps))}  // {runner}\n")
    return f"Pass Manager with {len(steps)} passes:\nbuiltin.module(\n{''.join(lines)})\n"


def _kind(step: Step) -> tuple[bool, bool]:
    """A library stays loaded only in one process, so it is loaded along with each script."""
    return step.name in OWN_PASSES or step.name in (INTERPRETER, PRELOAD), step.anchors is None


def _run_script(libraries: list[Step], step: Step, unit: Unit) -> None:
    from bufferize.cli.opt.scripts import run_script

    run_script(libraries, step, unit)


def _steps(arguments: Arguments, tools: Tools) -> list[Step]:
    """Return the passes, and give the tool the flags that turn out to be its own."""
    steps = []
    for step in arguments.steps:
        if step.name in TEXT_OPTIONS:
            usage = f'-one-shot-bufferize="{step.name}"'
            raise BufferizeError(f"'{step.name}' is an option of a pass; write {usage}")
        is_known = step.name in OWN_PASSES or step.name in PASSES
        if not is_known and tools.found and step.name in tools.found.catalog.flags:
            tools.add_flag(step.as_flag())
        else:
            steps.append(step)
    if (pipeline := arguments.text("pass-pipeline")) is None:
        return steps
    if steps:
        name = steps[0].name
        raise BufferizeError(f"'-pass-pipeline' cannot be used with a pass such as '-{name}'")
    return parse_pipeline(pipeline)


def _checked(step: Step, tools: Tools) -> Iterator[Step]:
    """Yield the step, or its passes if it is a pipeline of the tool's that holds any of ours."""
    if step.name in OWN_PASSES:
        yield step
        return
    refuse_bufferizers(step)
    if tools.found is None:
        if step.name not in PASSES:
            raise _unknown(step, tools)
        check_for_bindings(step)
        yield step
        return
    if (inner := tools.expansion(step)) is None:
        if tools.found.catalog.passes:
            raise _unknown(step, tools)
        inner = []  # The tool will say what is wrong with it.
    for part in inner:
        if part.name not in OWN_PASSES:
            refuse_bufferizers(part)
    yield from inner if any(_kind(part)[0] for part in inner) else [step]


def _unknown(step: Step, tools: Tools) -> BufferizeError:
    names = [*PASSES, *OWN_PASSES, *FLAGS, *TOOL_FLAGS]
    if tool := tools.found:
        names += (*tool.catalog.passes, *tool.catalog.pipelines)
        note = f"{tool.path} does not have it; name your project's tool with -opt-tool=PATH"
    else:
        note = f"if it is one of mlir-opt's, {HOW_TO_INSTALL}"
    hint = suggestion(step.name, names)
    return BufferizeError(f"there is no pass or flag '{step.name}'{hint}", notes=[note])


def _check_flags(arguments: Arguments, tools: Tools, steps: list[Step]) -> None:
    """Warn of the flags that will have no effect."""
    foreign = [step for step in steps if step.name not in OWN_PASSES]
    for flag in filter(arguments.has, TOOL_FLAGS):
        if tools.found is None:
            write_stderr(
                f"warning: '-{flag}' has no effect without mlir-opt\nnote: {HOW_TO_INSTALL}"
            )
        elif flag in TOOL_PASS_FLAGS and not foreign:
            write_stderr(f"warning: '-{flag}' has no effect, since mlir-opt runs no pass")
    for flag in ("mlir-print-ir-before", "mlir-print-ir-after"):
        for name in arguments.names(flag):
            if name not in tools.passes_in(steps) | {*OWN_PASSES, *PASSES} and not (
                tools.found and name in tools.found.catalog.passes
            ):
                raise _unknown(Step(None, name, ""), tools)
