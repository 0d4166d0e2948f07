"""One source and its options on the way through the pipeline, for the API and the tools."""

from bufferize.analysis.relations import Relations, Rows
from bufferize.datalog import Program
from bufferize.emit.driver import Rewritten, rewrite_module
from bufferize.ir.filter_names import check_filter_names, filter_entries
from bufferize.ir.module import Module
from bufferize.ir.outline import Outline
from bufferize.ir.source import Source
from bufferize.models import MODELS
from bufferize.models.extract import extract, facts_for_people, outline_of
from bufferize.options import Options
from bufferize.support import progress


class Job:
    """Parses a source and extracts its facts. Relations are derived as they are needed.

    `module` is the source if it is parsed already, and belongs to the job from then on. `named`
    adds the facts that only people read. `program` and `decided` are as in `Relations`.
    """

    def __init__(
        self,
        source: Source,
        options: Options,
        *,
        module: Module | None = None,
        named: bool = True,
        program: Program | None = None,
        decided: Rows | None = None,
    ) -> None:
        self.source = source
        self.options = options
        outline = outline_of(module or source.parse())
        progress.stage("extracting facts")
        check_filter_names(filter_entries(options), {*MODELS, *(op.name for op in outline.ops)})
        facts = extract(outline, options)
        if named:
            facts |= facts_for_people(source, outline)
        self.relations = Relations(facts, options.engine, program, decided)
        self._unused: list[Outline] = [outline]
        progress.stage("analyzing")

    def outline(self) -> Outline:
        """Return an outline of the source, with the ids of the facts, for the caller to change."""
        try:
            return self._unused.pop()
        except IndexError:
            return outline_of(self.source.parse())

    def rewrite(self, skip_filtered: bool = False) -> Rewritten:
        """Bufferize a module of its own."""
        progress.stage("analyzing and rewriting")
        if self.options.verify:
            from bufferize.verifier.option import rewrite_verified

            return rewrite_verified(self.outline(), self.relations, self.options, skip_filtered)
        return rewrite_module(self.outline(), self.relations, self.options, skip_filtered)
