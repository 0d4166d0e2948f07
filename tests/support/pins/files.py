"""A pinned program: a header, the function `@f` with what it needs, and then the generated part.

// OPTIONS: plan-memory              as on the command line
// DENY: linalg.add                  ops that the filter denies, and a second run bufferizes
// CAPS: joins=1                     caps of rules/limits.dl that are lowered
// CALL: [[1, 2], 0] -> [[7, 2]]     the arguments and the right results of a call of `@f`
// REFUSED: cannot avoid RaW         the error, if the program must not compile
"""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from bufferize import OpFilter
from bufferize.analysis.relations import Relations
from bufferize.ir.source import Source
from bufferize.job import Job
from bufferize.options import Options, parse_options

FOLDER = Path(__file__).parents[2] / "pins"
GENERATED = "// ---- Written by support.pins ----\n"


class Pin:
    """One file. `source` is all that comes before `GENERATED`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.source, _, generated = path.read_text().partition(GENERATED)
        budget, _, self.decisions = generated.partition("\n")
        self.budget = {stage: int(rows) for rows, stage in re.findall(r"(\d+) in (\w+)", budget)}

    def header(self, key: str) -> list[str]:
        """Return the text of each line with this key."""
        return re.findall(rf"(?m)^// {key}: (.*)$", self.source)

    def _words(self, key: str) -> list[str]:
        return " ".join(self.header(key)).split()

    @property
    def calls(self) -> list[tuple[Sequence[Any], Sequence[Any]]]:
        sides = (line.partition(" -> ") for line in self.header("CALL"))
        return [(json.loads(arguments), json.loads(results)) for arguments, _, results in sides]

    def job(self, source: str | None = None, **more: Any) -> Job:
        """Start to compile the program, or `source`, as the header says."""
        words = (word.partition("=") for word in self._words("OPTIONS"))
        options = parse_options((name, value or None) for name, _, value in words)
        if denied := self._words("DENY"):
            options["op_filter"] = OpFilter().deny_operation(*denied)
        job = Job(Source(source or self.source, self.path.name), Options(**options, **more))
        if lowered := {k: int(n) for k, n in (word.split("=") for word in self._words("CAPS"))}:
            caps = dict(job.relations["limit"])
            assert lowered.keys() <= caps.keys(), f"{self.path.name} names an unknown cap"
            job.relations = Relations({**job.relations.facts, "limit": [*(caps | lowered).items()]})
        return job

    def write(self, budget: dict[str, int], decisions: str) -> None:
        """Replace the generated part."""
        rows = ", ".join(f"{rows} in {stage}" for stage, rows in budget.items())
        self.path.write_text(f"{self.source}{GENERATED}// Rows at most: {rows}\n{decisions}")


def paths() -> list[Path]:
    return sorted(FOLDER.glob("*.mlir"))
