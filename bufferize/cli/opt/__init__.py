"""`bufferize-opt`: takes `mlir-opt`'s command line."""

import sys
from collections.abc import Sequence
from pathlib import Path

from bufferize.errors import BufferizeError
from bufferize.files import write_file


def main(argv: Sequence[str] | None = None) -> int:
    """Run the tool and return its exit status."""
    from bufferize.ir.bindings import skip_op_classes
    from bufferize.ir.source import Source
    from bufferize.job import Job
    from bufferize.options import Options, parse_options
    from bufferize.rewrite.marks import annotate

    skip_op_classes()
    words = iter(sys.argv[1:] if argv is None else argv)
    path, output, passes, flags = "-", "/dev/stdout", [], set()
    for word in words:
        name, _, value = word.lstrip("-").partition("=")
        if word == "-" or word[0] != "-":
            path = word
        elif name == "o":
            output = value or next(words)
        elif name.startswith(("split-", "allow-", "mlir-")):
            flags.add(name)
        else:
            passes.append((name, value))
    data = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
    whole = Source.from_bytes(data, "<stdin>" if path == "-" else path)
    parts = [whole]
    if "split-input-file" in flags and isinstance(whole.content, str):
        parts = [Source(text, whole.name) for text in whole.content.split("// -----")]
    texts, status = [], 0
    for source in parts:
        try:
            module = source.parse()
            for name, value in passes:
                if name != "one-shot-bufferize":
                    module.run_passes(f"any({name}{{{value}}})")
                    continue
                pairs = [w.partition("=") for w in value.split()]
                options = Options(**parse_options((n, v if e else None) for n, e, v in pairs))
                job = Job(source, options, module=module, named=False)
                if options.test_analysis_only:
                    annotate(job.outline(), job.relations, options)
                else:
                    job.rewrite(skip_filtered=True)
            texts.append(module.text("mlir-print-op-generic" in flags) + "\n")
        except BufferizeError as error:
            print(error, file=sys.stderr)
            status = 1
            texts.append("")
    write_file(Path(output), "// -----\n".join(texts))
    return status
