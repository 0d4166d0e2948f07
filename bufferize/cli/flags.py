"""The flags that set options and the op filter, which most subcommands share."""

import argparse
from dataclasses import replace
from pathlib import Path

from bufferize.dump.settings import joined_filter
from bufferize.options import OLDER_NAMES, TEXT_OPTIONS, Options, TextOption, parse_options
from bufferize.options.op_filter import OpFilter

_FILTER_FLAGS = {
    "allow-dialect": "bufferize the ops of these dialects",
    "deny-dialect": "leave the ops of these dialects alone",
    "allow-op": "bufferize these ops",
    "deny-op": "leave these ops alone",
    "preset": "allow what a partial pass does, such as linalg or arith-constants",
}


def add_option_flags(parser: argparse.ArgumentParser) -> None:
    """Add a flag for each option and each kind of filter entry, and `--ops`."""
    parser.set_defaults(settings=[])
    group = parser.add_argument_group("options of One-Shot Bufferize (a switch also takes =false)")
    for name, spec in TEXT_OPTIONS.items():
        _add_option(group, name, spec, spec.help)
    for older, name in OLDER_NAMES.items():
        _add_option(group, older, TEXT_OPTIONS[name], argparse.SUPPRESS)
    group = parser.add_argument_group("ops (each flag can be repeated)")
    for name, help in _FILTER_FLAGS.items():
        group.add_argument(f"--{name}", action="append", default=[], metavar="NAME,...", help=help)
    help = "read descriptions of your own ops from a TOML or Python file"
    group.add_argument("--ops", action="append", default=[], type=Path, metavar="FILE", help=help)


def options_from(arguments: argparse.Namespace, base: Options | None = None) -> Options:
    """Return `base` as the flags change it. Filter entries are added to those of `base`."""
    base = base or Options()
    named = (
        OpFilter()
        .allow_dialect(*_names(arguments.allow_dialect))
        .deny_dialect(*_names(arguments.deny_dialect))
        .allow_operation(*_names(arguments.allow_op))
        .deny_operation(*_names(arguments.deny_op))
    )
    presets = [OpFilter.preset(name) for name in _names(arguments.preset)]
    op_filter = joined_filter(base.op_filter, *presets, named)
    return replace(base, op_filter=op_filter, **parse_options(arguments.settings))


def _names(words: list[str]) -> list[str]:
    return [name.strip() for word in words for name in word.split(",") if name.strip()]


def _add_option(group: argparse._ArgumentGroup, name: str, spec: TextOption, help: str) -> None:
    if isinstance(spec.default, bool):
        # An optional value would swallow the input's name, so each value is a flag of its own.
        group.add_argument(f"--{name}", action=_Setting, nargs=0, help=help)
        spelled = [f"--{name}={word}" for word in ("true", "false", "True", "False", "1", "0")]
        group.add_argument(*spelled, action=_Setting, nargs=0, help=argparse.SUPPRESS)
        return
    if spec.choices:
        help += f": {', '.join(spec.choices)}"
    metavar = {int: "N", tuple: "NAME,..."}.get(type(spec.default), "NAME")
    group.add_argument(f"--{name}", action=_Setting, metavar=metavar, help=help)


class _Setting(argparse.Action):
    """Collects (name, text) pairs, as `parse_options` takes them."""

    def __call__(
        self, parser: object, namespace: argparse.Namespace, values: object, flag: str | None = None
    ) -> None:
        name, _, text = str(flag).removeprefix("--").partition("=")
        namespace.settings = [*namespace.settings, (name, text if self.nargs == 0 else values)]
