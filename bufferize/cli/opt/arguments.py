"""Read a command line as LLVM's tools do: one dash or two, and `=value` or a word of its own."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bufferize.cli.opt.pipeline import Step, parse_pipeline
from bufferize.errors import BufferizeError

SPLIT_MARKER = "// -----"


class Flag(NamedTuple):
    """`value` names what the flag must be given. `implied` is its value if it stands alone."""

    help: str
    value: str | None = None
    implied: str | None = None


FLAGS = {
    "o": Flag("write the result to this file, not to standard output", "FILE"),
    "pass-pipeline": Flag("the passes, as in 'builtin.module(func.func(cse))'", "TEXT"),
    "ops": Flag("read descriptions of your own ops from a TOML or Python file", "FILE"),
    "memory-plan": Flag("write the arenas of plan-memory to a .json or .csv file", "FILE"),
    "allow-unregistered-dialect": Flag("accept dialects that mlir-opt does not have"),
    "split-input-file": Flag("treat each part between markers on its own", implied=SPLIT_MARKER),
    "output-split-marker": Flag("the line between the results of the parts", "TEXT"),
    "verify-diagnostics": Flag("compare diagnostics with expected-* comments", implied="all"),
    "emit-bytecode": Flag("write bytecode"),
    "emit-bytecode-version": Flag("write this version of the bytecode format", "N"),
    "mlir-print-op-generic": Flag("print ops in generic form"),
    "mlir-print-debuginfo": Flag("print locations"),
    "mlir-print-local-scope": Flag("print no aliases"),
    "mlir-print-skip-regions": Flag("print no regions"),
    "mlir-use-nameloc-as-prefix": Flag("name values after their locations"),
    "mlir-elide-elementsattrs-if-larger": Flag("leave out constants of more elements", "N"),
    "mlir-elide-resource-strings-if-larger": Flag("leave out resources of more characters", "N"),
    "mlir-print-ir-before-all": Flag("print the module to standard error before each pass"),
    "mlir-print-ir-after-all": Flag("print the module to standard error after each pass"),
    "help": Flag("print this text"),
    "version": Flag("print the versions"),
}
IGNORED = (
    "color",
    "mlir-disable-threading",
    "mlir-print-ir-module-scope",
    "mlir-print-op-on-diagnostic",
    "mlir-print-stacktrace-on-diagnostic",
    "verify-each",
    "verify-roundtrip",
)
_SHORT = {"h": "help", "p": "pass-pipeline", "list-passes": "help"}
_TRUTH = {"": True, "1": True, "true": True, "0": False, "false": False}


class Arguments:
    """The input's name, the passes in order, and the values of the other flags."""

    def __init__(self) -> None:
        self.input: str | None = None
        self.steps: list[Step] = []
        self.values: dict[str, list[str]] = {}

    def has(self, flag: str) -> bool:
        return flag in self.values

    def text(self, flag: str) -> str | None:
        """Return the last value of a flag."""
        return self.values[flag][-1] if flag in self.values else None

    def number(self, flag: str) -> int | None:
        text = self.text(flag)
        return None if text is None else int(text)


def read_arguments(argv: Sequence[str]) -> Arguments:
    """Read the words. Any flag that is not in `FLAGS` or `IGNORED` is taken for a pass."""
    arguments, words, flags_ended = Arguments(), iter(argv), False
    for word in words:
        if word == "--" and not flags_ended:
            flags_ended = True
        elif word.startswith("-") and word != "-" and not flags_ended:
            _read_flag(word, words, arguments)
        elif arguments.input is None:
            arguments.input = word
        else:
            note = 'a pass takes its options in one word, as in -one-shot-bufferize="a b=c"'
            message = f"there can be only one input, not '{arguments.input}' and '{word}'"
            raise BufferizeError(message, notes=[note] if arguments.steps else [])
    if (pipeline := arguments.text("pass-pipeline")) is not None:
        if arguments.steps:
            name = arguments.steps[0].name
            raise BufferizeError(f"'-pass-pipeline' cannot be used with a pass such as '-{name}'")
        arguments.steps = parse_pipeline(pipeline)
    return arguments


def _read_flag(word: str, rest: Iterator[str], arguments: Arguments) -> None:
    name, equals, text = word[1:].removeprefix("-").partition("=")
    name = _SHORT.get(name, name)
    if name in IGNORED:
        return
    if name not in FLAGS:
        arguments.steps.append(Step(None, name, text))
        return
    flag = FLAGS[name]
    value = text if equals else next(rest, None) if flag.value else flag.implied or ""
    if value is None:
        raise BufferizeError(f"'-{name}' needs a value, as in -{name}={flag.value}")
    if flag.value == "N" and not (value.isascii() and value.isdigit() and len(value) < 10):
        raise BufferizeError(f"'-{name}' must be a whole number, not '{value}'")
    if flag.value is None and flag.implied is None and value.lower() not in _TRUTH:
        raise BufferizeError(f"'-{name}' must be true or false, not '{value}'")
    if flag.value is None and not _TRUTH.get(value.lower(), True):
        arguments.values.pop(name, None)
    else:
        is_bare = flag.implied is not None and value.lower() in _TRUTH
        arguments.values.setdefault(name, []).append(str(flag.implied) if is_bare else value)
