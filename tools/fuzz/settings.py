"""The generators and the options that random programs are compiled with."""

from dataclasses import dataclass

from bufferize.analysis.relations import Relations
from bufferize.ir.module import Module
from bufferize.ir.source import Source
from bufferize.job import Job
from bufferize.options import Options, parse_options


@dataclass(frozen=True)
class Setting:
    """A family of programs and the options for it. With `low_caps`, every cap of the rules is 1."""

    family: str
    extra: str = ""
    low_caps: bool = False
    damages: int = 0

    def __str__(self) -> str:
        return " ".join([self.family, *self.extra.split(), *["caps=1"] * self.low_caps])

    @property
    def words(self) -> list[str]:
        return ["bufferize-function-boundaries", *self.extra.split()]

    @property
    def options(self) -> Options:
        pairs = (word.partition("=") for word in self.words)
        return Options(**parse_options((name, value or None) for name, _, value in pairs))

    def compile(self, text: str) -> Module:
        job = Job(Source(text, "fuzz.mlir"), self.options, named=False)
        if self.low_caps:
            facts = job.relations.facts
            caps = [(name, 1) for name, _ in job.relations["limit"]]
            job.relations = Relations({**facts, "limit": caps}, self.options.engine)
        return job.rewrite().module


_EXTRAS = ("", "create-deallocs", "create-deallocs plan-memory")

SETTINGS = (
    *(Setting(family, extra) for extra in _EXTRAS for family in ("storage", "ops")),
    *(Setting("storage", extra, low_caps=True) for extra in _EXTRAS),
    Setting("ops", "create-deallocs plan-memory", low_caps=True),
    # MLIR 22 cannot lower a free in another memory space.
    Setting("spaces"),
    Setting("spaces", "plan-memory", low_caps=True),
    *(Setting("storage", extra) for extra in _EXTRAS),
    Setting("storage", "optimize-for=memory create-deallocs"),
    Setting("ops", "optimize-for=memory memcpy-op=linalg.copy"),
    *(Setting("donations", extra) for extra in ("", "out-params create-deallocs")),
    Setting("donations", "out-params optimize-for=memory create-deallocs plan-memory"),
    Setting("donations", "function-boundary-type-conversion=identity-layout-map create-deallocs"),
    # Upstream's orders rest on rules/spec, so this tests that. It is the slowest by far.
    Setting("donations", "analysis-heuristic=top-down"),
)
"""Batches take these in turn, so a setting that is listed twice gets twice the programs."""
