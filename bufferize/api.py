"""The Python interface. docs/python-api.md describes it."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from bufferize.analysis.relations import main_program
from bufferize.analysis.tables import Labels, Table, public_relations, query_table, relation_table
from bufferize.analysis.user_rules import program_with, require_no_own_inputs, require_own_decisions
from bufferize.datalog import Program
from bufferize.dump.folder import SOURCE_FILE, Dump, write_dump
from bufferize.dump.replay import job_of, open_dump
from bufferize.dump.settings import joined_filter
from bufferize.errors import BufferizeError
from bufferize.options import Options
from bufferize.support.files import read_bytes

if TYPE_CHECKING:
    import pandas

    from bufferize.ir.module import Module
    from bufferize.ir.source import Source
    from bufferize.job import Job
    from bufferize.memory import Plan
    from bufferize.reports.results import Audited, Explained
    from bufferize.reports.verdict import Verified


class _BindingsModule(Protocol):
    @property
    def operation(self) -> Any: ...


_Path: TypeAlias = "str | os.PathLike[str]"
_Input: TypeAlias = "str | bytes | os.PathLike[str] | _BindingsModule | Bufferized"


class Analysis:
    """The relations of one program, as `analyze` returns them. Each is derived on first use."""

    def __init__(self, subject: Job | Dump) -> None:
        self._subject = subject
        self._relations = subject.relations
        self._labels = Labels(subject.relations.facts)

    def __repr__(self) -> str:
        subject = self._subject
        name = subject.directory if isinstance(subject, Dump) else subject.source.name
        return f"<Analysis of {name}>"

    @property
    def options(self) -> Options:
        """The options of the analysis, with those that a dump supplied."""
        return self._subject.options

    def relation(self, name: str, *, ids: bool = False) -> pandas.DataFrame:
        """Return an input or derived relation. With `ids`, cells hold ids in place of names."""
        return _frame(relation_table(self._relations, name, None if ids else self._labels))

    def query(self, body: str, *, ids: bool = False) -> pandas.DataFrame:
        """Answer a rule body, such as "out_of_place(u)", with a column for each variable."""
        return _frame(query_table(self._relations, body, None if ids else self._labels))

    def to_pydatalog(self, *names: str, ids: bool = False) -> None:
        """Replace this thread's pyDatalog database by these relations, or by all public ones."""
        from pyDatalog import Logic, pyDatalog

        names = names or tuple(r.name for r in public_relations(self._relations.program))
        self._relations.fetch_named(names)
        Logic()
        for name in names:
            table = relation_table(self._relations, name, None if ids else self._labels)
            # pyDatalog raises an error for a relation that has never had a row.
            pyDatalog.assert_fact(name, *table.columns)
            pyDatalog.retract_fact(name, *table.columns)
            for row in table.rows:
                pyDatalog.assert_fact(name, *row)

    def save(self, directory: _Path) -> None:
        """Write a fact dump, which `analyze` and the `bufferize` command can open."""
        subject = self._subject
        if isinstance(subject, Dump):
            write_dump(
                Path(directory), self._relations, read_bytes(subject.directory / SOURCE_FILE)
            )
        else:
            write_dump(Path(directory), self._relations, subject.source.content)


@dataclass(frozen=True, repr=False)
class Bufferized:
    """What `rewrite` returns. `str()` is the IR, and `plan` is set by the option `plan_memory`."""

    _module: Module
    plan: Plan | None

    def __str__(self) -> str:
        return self._module.text()

    def __repr__(self) -> str:
        return f"<Bufferized {self._module.name}>"

    @property
    def module(self) -> Any:
        """The result as an `iree.compiler.ir.Module`, in a context of its own."""
        return self._module.handle


def analyze(
    source: _Input, options: Options | None = None, *, rules: _Path | Iterable[_Path] = ()
) -> Analysis:
    """Analyze MLIR text, bytes, a module, or the `Path` of an MLIR file or of a fact dump.

    `rules` names files of more rules. A dump keeps the options that are left at their defaults.
    """
    paths = [rules] if isinstance(rules, str | os.PathLike) else rules
    program = program_with([Path(path) for path in paths])
    return Analysis(_open(source, options, program, named=True))


def rewrite(source: Analysis | _Input, options: Options | None = None) -> Bufferized:
    """Bufferize what an analysis is about, or anything that `analyze` takes. It is not changed."""
    job = _job(source, options, named=False)
    if job.options.test_analysis_only:
        from bufferize.emit.marks import annotate

        outline = job.outline()
        annotate(outline, job.relations, job.options)
        return Bufferized(outline.module, None)
    rewritten = job.rewrite()
    for warning in rewritten.warnings:
        warnings.warn(f"{warning.place}: {warning.message}", stacklevel=2)
    return Bufferized(rewritten.module, rewritten.plan)


def explain(source: Analysis | _Input, options: Options | None = None) -> Explained:
    """Say why each copy and allocation exists in what `rewrite` returns for the same arguments."""
    from bufferize.reports.explanation import Explanation
    from bufferize.reports.results import Explained

    return Explained(Explanation(_job(source, options, named=True)))


def audit(
    source: _Input, options: Options | None = None, *, function_boundaries: bool | None = None
) -> Audited:
    """Check the in-place marks that `test-analysis-only` has left on a module.

    Whether they were made with function boundaries is inferred, unless an argument says so.
    """
    from bufferize.reports.audit import Auditor
    from bufferize.reports.results import Audited

    given = _checked(options)
    if function_boundaries is None and given.bufferize_function_boundaries:
        function_boundaries = True
    return Audited(Auditor(_source(source), given, function_boundaries))


def verify(source: _Input, output: _Input, options: Options | None = None) -> Verified:
    """Prove that `output`, which any tool has made of `source`, does what that does."""
    from bufferize.reports.verdict import Verified

    return Verified(_source(source), _source(output), _checked(options))


def _job(source: Analysis | _Input, options: Options | None, named: bool) -> Job:
    if not isinstance(source, Analysis):
        subject = _open(source, options, main_program(), named)
    elif options is None:
        subject = source._subject
        require_own_decisions(subject.relations)
    else:
        raise BufferizeError("an analysis has its options already; pass them to 'analyze'")
    return job_of(subject, named) if isinstance(subject, Dump) else subject


def _checked(options: Options | None) -> Options:
    given = Options() if options is None else options
    if not isinstance(given, Options):
        raise BufferizeError(f"'options' must be an Options, not {type(given).__name__}")
    return given


def _open(source: _Input, options: Options | None, program: Program, named: bool) -> Job | Dump:
    given = _checked(options)
    if isinstance(source, os.PathLike) and os.path.isdir(source):
        return open_dump(Path(source), program, lambda saved: _overlaid(saved, given))
    from bufferize.job import Job

    require_no_own_inputs(program)
    return Job(_source(source), given, named=named, program=program)


def _overlaid(saved: Options, given: Options) -> Options:
    changes = {f.name: getattr(given, f.name) for f in fields(given)}
    changes = {name: value for name, value in changes.items() if value != getattr(Options, name)}
    changes["op_filter"] = joined_filter(saved.op_filter, given.op_filter)
    return replace(saved, **changes)


def _source(source: _Input) -> Source:
    from bufferize.ir.source import Source

    if isinstance(source, os.PathLike):
        return Source.from_file(Path(source))
    if isinstance(source, bytes):
        return Source.from_bytes(source, "<bytes>")
    if isinstance(source, str):
        if "\n" not in source and (source.endswith((".mlir", ".mlirbc")) or os.path.exists(source)):
            raise BufferizeError(f"a str is MLIR text; for a file, pass Path({source!r})")
        return Source.from_bytes(source.encode(errors="replace"), "<string>")
    module = source.module if isinstance(source, Bufferized) else source
    if not hasattr(module, "operation"):
        expected = "MLIR text, bytes, a Path or a module"
        raise BufferizeError(f"the source must be {expected}, not {type(source).__name__}")
    # Printing it leaves the module as it is, and suits the bindings of any project.
    return Source(module.operation.get_asm(enable_debug_info=True), "<module>")


def _frame(table: Table) -> pandas.DataFrame:
    import pandas

    frame = pandas.DataFrame(list(table.rows), columns=table.columns)
    kinds = zip(table.columns, table.is_text, strict=True)
    return frame.astype({column: str if is_text else "int64" for column, is_text in kinds})
