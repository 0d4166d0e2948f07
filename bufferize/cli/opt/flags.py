"""The flags of `bufferize-opt`, and which of them it hands to mlir-opt."""

from typing import NamedTuple

SPLIT_MARKER = "// -----"


class Flag(NamedTuple):
    """`value` names what the flag must be given. `implied` is its value if it stands alone."""

    help: str = ""
    value: str | None = None
    implied: str | None = None
    choices: tuple[str, ...] = ()


OUTPUT_FLAGS = {
    "emit-bytecode": Flag("write bytecode"),
    "emit-bytecode-version": Flag("write this version of the bytecode format", "N"),
    "mlir-print-op-generic": Flag("print ops in generic form"),
    "mlir-print-debuginfo": Flag("print locations"),
    "mlir-print-local-scope": Flag("print no aliases"),
    "mlir-print-skip-regions": Flag("print no regions"),
    "mlir-use-nameloc-as-prefix": Flag("name values after their locations"),
    "mlir-elide-elementsattrs-if-larger": Flag("leave out constants of more elements", "N"),
    "mlir-elide-resource-strings-if-larger": Flag("leave out resources of more characters", "N"),
}
DUMP_FLAGS = {
    "mlir-print-ir-before": Flag("print the IR to standard error before these passes", "PASS,..."),
    "mlir-print-ir-after": Flag("print it after these passes", "PASS,..."),
    "mlir-print-ir-before-all": Flag("print it before each pass"),
    "mlir-print-ir-after-all": Flag("print it after each pass"),
    "mlir-print-ir-after-change": Flag("leave out the passes that change nothing"),
    "mlir-print-ir-after-failure": Flag("print it after a pass that fails"),
}
FLAGS = {
    "o": Flag("write the result to this file, not to standard output", "FILE"),
    "pass-pipeline": Flag("the passes, as in 'builtin.module(func.func(cse))'", "TEXT"),
    "opt-tool": Flag("the mlir-opt that runs the passes that are not ours, or 'none'", "PATH"),
    "ops": Flag("read descriptions of your own ops from a TOML or Python file", "FILE"),
    "memory-plan": Flag("write the arenas of plan-memory to a .json or .csv file", "FILE"),
    "allow-unregistered-dialect": Flag("accept dialects that mlir-opt does not have"),
    "split-input-file": Flag("treat each part between markers on its own", implied=SPLIT_MARKER),
    "output-split-marker": Flag("the line between the results of the parts", "TEXT"),
    "verify-diagnostics": Flag(
        "compare diagnostics with expected-* comments", None, "all", ("all", "only-expected")
    ),
    "mlir-diagnostic-verbosity-level": Flag(
        "the least that is shown", "LEVEL", choices=("errors", "warnings", "remarks")
    ),
    "mlir-disable-diagnostic-notes": Flag("show no notes"),
    **OUTPUT_FLAGS,
    **DUMP_FLAGS,
    "mlir-print-ir-tree-dir": Flag("print it to files under this directory", "DIR"),
    "mlir-timing": Flag("report the time of each pass"),
    "mlir-timing-display": Flag("its form", "FORM", choices=("tree", "list")),
    "mlir-output-format": Flag("its format", "FORMAT", choices=("text", "json")),
    "mlir-pass-statistics": Flag("report what the passes count"),
    "mlir-pass-statistics-display": Flag("its form", "FORM", choices=("pipeline", "list")),
    "dump-pass-pipeline": Flag("print each pass, and what runs it"),
    "list-passes": Flag("list the passes"),
    "show-dialects": Flag("list the dialects"),
    "help": Flag("print this text"),
    "version": Flag("print the versions"),
}

# Only mlir-opt knows the rest. Any other flag that it has is treated like the first group.
TOOL_SETUP_FLAGS = {
    "irdl-file": Flag(value="FILE"),
    "load-dialect-plugin": Flag(value="FILE"),
    "load-pass-plugin": Flag(value="FILE"),
}
TOOL_OUTPUT_FLAGS = {
    "elide-resource-data-from-bytecode": Flag(),
    "mlir-pretty-debuginfo": Flag(),
    "mlir-print-elementsattrs-with-hex-if-larger": Flag(value="COUNT"),
    "mlir-print-unique-ssa-ids": Flag(),
    "mlir-print-value-users": Flag(),
}
TOOL_PASS_FLAGS = {
    "log-actions-to": Flag(value="FILE"),
    "mlir-generate-reproducer": Flag(value="FILE"),
    "mlir-pass-pipeline-crash-reproducer": Flag(value="FILE"),
    "mlir-pass-pipeline-local-reproducer": Flag(),
    "profile-actions-to": Flag(value="FILE"),
    "remarks-output-file": Flag(value="FILE"),
}
TOOL_FLAGS = TOOL_SETUP_FLAGS | TOOL_OUTPUT_FLAGS | TOOL_PASS_FLAGS

HARMLESS_PASS_FLAGS = (
    "mlir-disable-threading",
    "mlir-print-ir-module-scope",
    "verify-each",
    "verify-roundtrip",
)
"""These cannot change the result. They are handed on with passes, and are ignored otherwise."""

IGNORED = (
    "color",
    "mlir-print-assume-verified",
    "mlir-print-op-on-diagnostic",
    "mlir-print-stacktrace-on-diagnostic",
)
REFUSED = {
    "no-implicit-module": "a module is always put around other ops",
    "run-reproducer": "give the reproducer's pipeline with -pass-pipeline",
}
