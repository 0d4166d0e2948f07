"""What `bufferize.explain` and `bufferize.audit` return. docs/python-api.md describes them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bufferize.reports import tables
from bufferize.reports.text import audit_summary, report_summary

if TYPE_CHECKING:
    import pandas

    from bufferize.reports.audit import Auditor
    from bufferize.reports.explanation import Explanation


class Explained:
    """Why each copy and allocation exists. `str()` is what `bufferize explain` prints."""

    def __init__(self, explanation: Explanation) -> None:
        self._explanation = explanation

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return f"<Explained {report_summary(self._explanation.report)[0]}>"

    def _repr_html_(self) -> str:
        return tables.report_table(self._explanation.report)

    def to_frame(self) -> pandas.DataFrame:
        """Return a row for each copy and each allocation."""
        return tables.report_frame(self._explanation.report)

    def to_text(self, *, all: bool = False) -> str:
        """Return the report as text. With `all`, it shows every entry and every saving."""
        return self._explanation.text(all)

    def to_json(self) -> str:
        """Return the whole report as JSON."""
        return self._explanation.json()

    def to_html(self) -> str:
        """Return the self-contained page."""
        return self._explanation.html()


class Audited:
    """The verdict on another tool's marks. `str()` is what `bufferize audit` prints."""

    def __init__(self, auditor: Auditor) -> None:
        self._auditor = auditor
        self._audit = auditor.audit

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return f"<Audited {audit_summary(self._audit)[0]}>"

    def _repr_html_(self) -> str:
        return tables.audit_table(self._audit)

    @property
    def ok(self) -> bool:
        """Whether no decision is wrong."""
        return not self._audit.faults

    def to_frame(self) -> pandas.DataFrame:
        """Return a row for each operand that is wrongly in place, or is not in place."""
        return tables.audit_frame(self._audit)

    def to_text(self, *, all: bool = False) -> str:
        """Return the report as text. With `all`, it shows every entry."""
        return self._auditor.text(all)

    def to_json(self) -> str:
        """Return the whole report as JSON."""
        return self._auditor.json()
