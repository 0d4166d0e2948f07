"""clingo and Soufflé derive the same rows for every output relation."""

from pathlib import Path

import pytest
from support.programs import batch

from bufferize.ir.source import Source
from bufferize.job import Job
from bufferize.options import Options

pytestmark = pytest.mark.souffle
TESTS = Path(__file__).parents[1]


def _cases() -> str:
    cases = sorted((TESTS / "cases").glob("*.mlir"))
    texts = [case.read_text() for case in cases]
    # Attribute aliases cannot be defined in a nested module.
    return "\n".join(f"module {{\n{text}\n}}" for text in texts if "\n#" not in text)


SOURCES = {
    "cases": _cases,
    "model": (TESTS / "models/tiny/mlp_train.mlir").read_text,
    "random": lambda: batch(range(2), size=4)[0],
}


def _derived(source: str, **options) -> dict[str, set]:
    relations = Job(
        Source(source), Options(bufferize_function_boundaries=True, **options)
    ).relations
    outputs = [name for name, each in relations.program.relations.items() if each.is_output]
    return {name: set(rows) for name, rows in relations.fetch([*outputs, "violation"]).items()}


@pytest.mark.parametrize("heuristic", ["default", "bottom-up"])
@pytest.mark.parametrize("name", SOURCES)
def test_every_output_relation_is_equal(name, heuristic):
    source = SOURCES[name]()
    embedded = _derived(source, analysis_heuristic=heuristic)
    assert embedded["in_place"]
    assert embedded["violation"] == set()
    assert _derived(source, analysis_heuristic=heuristic, engine="souffle") == embedded
