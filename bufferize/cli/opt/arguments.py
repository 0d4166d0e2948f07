"""Read a command line as LLVM's tools do: one dash or two, and `=value` or a word of its own."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from bufferize.cli.opt.flags import FLAGS, HARMLESS_PASS_FLAGS, IGNORED, REFUSED, TOOL_FLAGS, Flag
from bufferize.cli.opt.pipeline import Step
from bufferize.errors import BufferizeError, Place

_KNOWN = FLAGS | TOOL_FLAGS
_SHORT = {"h": "help", "help-hidden": "help", "help-list": "help", "p": "pass-pipeline"}
_TRUTH = {"": True, "1": True, "true": True, "0": False, "false": False}


class Arguments:
    """The input's name, the values of the known flags, and the other flags in order.

    Those others are `steps`. They are passes, unless mlir-opt says that one is a flag of its own.
    """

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

    def names(self, flag: str) -> list[str]:
        """Return the items of all of a flag's values, which are lists."""
        return [name for text in self.values.get(flag, ()) for name in text.split(",") if name]

    def words(self, flags: Iterable[str]) -> list[str]:
        """Spell those of `flags` that were given, for another tool."""
        given = ((flag, text) for flag in flags for text in self.values.get(flag, ()))
        return [Step(None, flag, text).as_flag() for flag, text in given]


def read_arguments(argv: Sequence[str]) -> Arguments:
    """Read the words. `@FILE` stands for the words in that file."""
    arguments, words, flags_ended = Arguments(), _expanded(argv, ()), False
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
    return arguments


def _expanded(words: Iterable[str], open_files: tuple[Path, ...]) -> Iterator[str]:
    for word in words:
        if not (word.startswith("@") and (path := Path(word[1:])).is_file()):
            yield word
            continue
        import shlex

        from bufferize.support.files import read_text

        if path.resolve() in open_files:
            raise BufferizeError("this file of flags includes itself", Place(str(path)))
        try:
            inner = shlex.split(read_text(path))
        except ValueError as error:
            raise BufferizeError(str(error).lower(), Place(str(path))) from None
        yield from _expanded(inner, (*open_files, path.resolve()))


def _read_flag(word: str, rest: Iterator[str], arguments: Arguments) -> None:
    name, equals, text = word[1:].removeprefix("-").partition("=")
    name = _SHORT.get(name, name)
    if name in REFUSED:
        raise BufferizeError(f"'-{name}' is not supported", notes=[REFUSED[name]])
    if name in HARMLESS_PASS_FLAGS:
        arguments.values[name] = [text]
    elif name in _KNOWN:
        flag = _KNOWN[name]
        given = text if equals else next(rest, None) if flag.value else ""
        if (value := _checked(name, flag, given)) is None:
            arguments.values.pop(name, None)
        else:
            arguments.values.setdefault(name, []).append(value)
    elif name not in IGNORED:
        arguments.steps.append(Step(None, name, text))


def _checked(name: str, flag: Flag, value: str | None) -> str | None:
    """Return the value of a flag, or None if it is a switch that is turned off."""
    if value is None:
        raise BufferizeError(f"'-{name}' needs a value, as in -{name}={flag.value}")
    if flag.value is None and value.lower() in _TRUTH:
        return (flag.implied or "") if _TRUTH[value.lower()] else None
    if flag.value is None and flag.implied is None:
        expected = "true or false"
    elif flag.value == "N" and not (value.isascii() and value.isdigit() and len(value) < 10):
        expected = "a whole number"
    elif flag.choices and value not in flag.choices:
        expected = " or ".join(flag.choices)
    else:
        return value
    raise BufferizeError(f"'-{name}' must be {expected}, not '{value}'")
