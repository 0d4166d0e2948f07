"""A report together with the source that it is about."""

import json

from bufferize.emit import decisions
from bufferize.emit.driver import Rewritten
from bufferize.errors import BufferizeError, Place
from bufferize.job import Job
from bufferize.models.extract import facts_for_people
from bufferize.reports import build, words
from bufferize.reports.data import report_data
from bufferize.reports.index import Index
from bufferize.reports.listing import Listing
from bufferize.reports.text import copies_text, report_text


class Explanation:
    """Why each copy and allocation of a rewrite exists."""

    def __init__(self, job: Job, rewritten: Rewritten | None = None) -> None:
        facts = job.relations.facts
        if not facts.get("source_place"):
            facts = {**facts, **facts_for_people(job.source, job.outline())}
        self._index = Index(facts, job.source.name)
        self._listing = Listing(job.source, self._index)
        if rewritten is None:
            job.relations.fetch(
                [*decisions.EMITTER_READS, *build.RELATIONS]
            )  # One run serves both.
            rewritten = job.rewrite()
        self._plan = rewritten.plan
        self.report = build.build_report(job, self._index, rewritten)

    def text(self, full: bool = False) -> str:
        return report_text(self.report, self._listing, full)

    def json(self) -> str:
        return json.dumps(report_data(self.report), indent=1) + "\n"

    def html(self) -> str:
        from bufferize.reports.page import report_page

        return report_page(self.report, self._index, self._listing, self._plan)

    def check_copies(self, limit: int, with_reasons: bool = True) -> None:
        """Raise an error if there are more than `limit` copies."""
        if (found := len(self.report.copies)) > limit:
            message = f"{words.counted(found, 'copy')}, and --max-copies allows {limit:,}"
            if with_reasons:
                message += f"\n\n{copies_text(self.report, self._listing).rstrip()}"
            raise BufferizeError(message, Place(self.report.file))
