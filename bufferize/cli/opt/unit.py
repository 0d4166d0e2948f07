"""One input on its way through the passes, between the bindings and mlir-opt.

The IR changes hands only when it must, as generic text with locations. Passes for mlir-opt wait
until the next step says in which form it needs their result.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from bufferize.cli.opt import flags
from bufferize.cli.opt.arguments import Arguments
from bufferize.cli.opt.instruments import Instruments
from bufferize.cli.opt.pipeline import Step, pipeline_flags
from bufferize.cli.opt.tool import Tools
from bufferize.cli.opt.tool_messages import Messages
from bufferize.errors import BufferizeError
from bufferize.ir.diagnostics import Diagnostic, InvalidIR
from bufferize.ir.exchange import generic_text, read_generic, revealed
from bufferize.ir.locations import with_file_name
from bufferize.ir.module import Module
from bufferize.ir.source import Source
from bufferize.support import progress
from bufferize.support.patterns import lazy

if TYPE_CHECKING:
    from bufferize.memory import Plan

_GENERIC = ("--mlir-print-op-generic", "--mlir-print-debuginfo")
_PRINTING_PASSES = ("print-ir", "snapshot-op-locations", "transform-interpreter")
_UNKNOWN_DIALECT = lazy(r"is unknown|unregistered dialect|not found for|not registered")


class Unit:
    """The IR, and the plans and diagnostics that the passes have made so far.

    `aloud` is false when the passes are repeated only to locate an error.
    """

    def __init__(self, source: Source, arguments: Arguments, tools: Tools, aloud: bool) -> None:
        self.source = source
        self.arguments = arguments
        self.tools = tools
        self.instruments = Instruments(arguments if aloud else Arguments())
        self.plans: list[Plan] = []
        self.remarks: list[Diagnostic] = []
        self._aloud = aloud
        self._ir: Source | Module | bytes = source
        self._waiting: Sequence[Step] = ()
        self._is_opaque = False
        """Whether the module has parts that only mlir-opt can verify and print."""

    def module(self) -> Module:
        """Return the IR in the bindings, to be changed in place."""
        self._catch_up()
        if not isinstance(self._ir, Module):
            with self.instruments.timing("Parser"):
                self._ir = self._parsed(self._ir)
        return self._ir

    def renew(self) -> None:
        """Move the IR to a new context, which has no transform libraries yet."""
        self._ir = generic_text(self.module())

    def data(self) -> bytes:
        """Return the IR as text or bytecode, whichever is at hand."""
        self._catch_up()
        if isinstance(self._ir, Source):
            return self._ir.checked()[0]
        if isinstance(self._ir, Module):
            self._ir = generic_text(self._ir)
        return self._ir

    def run_in_tool(self, steps: Sequence[Step]) -> None:
        """Have mlir-opt run passes, before anything else is done with the IR."""
        self._catch_up()
        self._waiting = steps

    def finish(self) -> None:
        """Do all that is left and may fail at an op. If mlir-opt has a part in that, it prints."""
        if not self._waiting and not self.tools.is_needed:
            self.module()
            if not self._is_opaque:
                return
        self._ir = self._launch(self.arguments.words(flags.OUTPUT_FLAGS | flags.TOOL_OUTPUT_FLAGS))

    def output(self) -> bytes:
        """Return the finished IR as the flags ask for it."""
        if isinstance(self._ir, bytes):
            return self._ir
        self.source = Source("", self.source.name)  # Printing a large constant needs the room.
        progress.stage("printing")
        with self.instruments.timing("Output"):
            if self.arguments.has("emit-bytecode"):
                return self.module().bytecode(self.arguments.number("emit-bytecode-version"))
            return self.text().encode() + b"\n"

    def text(self) -> str:
        """Print the IR with the bindings."""
        arguments = self.arguments
        text = self.module().text(
            generic=arguments.has("mlir-print-op-generic"),
            locations=arguments.has("mlir-print-debuginfo"),
            local=arguments.has("mlir-print-local-scope"),
            skip_regions=arguments.has("mlir-print-skip-regions"),
            use_name_loc_as_prefix=arguments.has("mlir-use-nameloc-as-prefix"),
            large_elements_limit=arguments.number("mlir-elide-elementsattrs-if-larger"),
            large_resource_limit=arguments.number("mlir-elide-resource-strings-if-larger"),
        )
        return revealed(text) if self._is_opaque else text

    def read(self, source: Source) -> Module:
        """Parse another file, such as a transform library, as the input would be."""
        return Unit(source, self.arguments, self.tools, aloud=False).module()

    def _parsed(self, ir: Source | bytes) -> Module:
        if isinstance(ir, Source):
            try:
                return ir.parse(self.arguments.has("allow-unregistered-dialect"))
            except BufferizeError as error:
                ir = self._read_by_tool(error)
        module, self._is_opaque = read_generic(ir, self.source.name)
        return module

    def _read_by_tool(self, ours: BufferizeError) -> bytes:
        """The bindings have refused the source. mlir-opt has more dialects, and may take it."""
        if self.tools.found is None:
            raise ours
        try:
            return self._launch(_GENERIC)
        except InvalidIR as theirs:
            same_line = ours.place and theirs.place and ours.place.line == theirs.place.line
            got_further = not (same_line and _UNKNOWN_DIALECT.search(theirs.message))
            raise (
                theirs if _UNKNOWN_DIALECT.search(ours.message) and got_further else ours
            ) from None
        except BufferizeError:
            raise ours from None

    def _catch_up(self) -> None:
        if not self._waiting:
            return
        names = {step.name for step in self._waiting}
        if any(map(self.arguments.has, flags.DUMP_FLAGS)) or names & {*_PRINTING_PASSES}:
            # The flags that shape the result shape all that the passes print, too.
            shapes = (flag for flag in flags.OUTPUT_FLAGS if not flag.startswith("emit-"))
            printing = (flag for flag in flags.TOOL_OUTPUT_FLAGS if flag.startswith("mlir-"))
            self._ir = self._launch(
                ["--emit-bytecode", *self.arguments.words([*shapes, *printing])]
            )
        self._ir = self._launch(_GENERIC)

    def _launch(self, output: Sequence[str]) -> bytes:
        """Run the waiting passes, if there are any, and return the result."""
        from bufferize.cli.opt.handover import STDIN, Input, file_with, hand_over

        tool, name = self.tools.found, self.source.name
        assert tool is not None
        steps, self._waiting = self._waiting, ()
        progress.stage(f"running {tool.name}")
        run = partial(hand_over, tool, name=name, listen=self._listen if self._aloud else None)
        with self.instruments.timing(tool.name):
            lenient, data = ["--allow-unregistered-dialect"], self.data()
            words = [*output, *self._pass_flags(steps)]
            if not isinstance(self._ir, Source):
                return run([*lenient, *words], Input(data))
            strictness = self.arguments.words(["allow-unregistered-dialect"])
            try:
                if file := file_with(data, name):
                    return run([*strictness, *words], Input(data, file))
                text = run([*strictness, *_GENERIC], Input(data, "-")).decode(errors="replace")
            except InvalidIR as error:
                raise self._ir.with_parser_hints(error) from None
            named = with_file_name(text, name, STDIN).encode()
            return named if words == [*_GENERIC] else run([*lenient, *words], Input(named))

    def _pass_flags(self, steps: Sequence[Step]) -> list[str]:
        if not steps:
            return []
        words = self.arguments.words([*flags.HARMLESS_PASS_FLAGS, *flags.TOOL_PASS_FLAGS])
        dumps = self.instruments.dump_flags(self.tools.passes_in(steps))
        if dumps and not self.arguments.has("mlir-disable-threading"):
            dumps.append("--mlir-disable-threading")  # So that the dumps come in order.
        return [*words, *dumps, *self.instruments.report_flags(), *pipeline_flags(steps)]

    def _listen(self, messages: Messages) -> None:
        self.remarks += (diagnostic for group in messages.diagnostics for diagnostic in group)
        self.instruments.add(messages)
