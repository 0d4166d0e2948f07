"""The rules decide exactly what tests/pins says, with no more rows, and the outputs run right.

After an intended change, run `PYTHONPATH=tests python -m support.pins`, and read the diff.
"""

import pytest
from support.core import Compiled, digest, merged, with_calls
from support.execution import execute
from support.pins.files import Pin, paths
from support.pins.rows import STAGES, decisions, row_counts

from bufferize import BufferizeError
from bufferize.analysis.relations import Relations

PATHS = paths()
REFUSED = [path for path in PATHS if Pin(path).header("REFUSED")]
RUN = [path for path in PATHS if path not in REFUSED]
BATCH = 10


def _stem(path) -> str:
    return path.stem


@pytest.mark.pinned
@pytest.mark.parametrize("path", PATHS, ids=_stem)
def test_the_decisions_are_the_pinned_ones(path):
    pin = Pin(path)
    assert decisions(pin.job().relations) == pin.decisions


@pytest.mark.budget
@pytest.mark.sampled(6)
@pytest.mark.parametrize("path", PATHS, ids=_stem)
def test_no_stage_derives_more_rows_than_its_budget(path):
    pin = Pin(path)
    counts = row_counts(pin.job().relations)
    assert [stage for stage in STAGES if counts[stage] > pin.budget[stage]] == [], counts


@pytest.mark.sampled(6)
@pytest.mark.parametrize("path", PATHS, ids=_stem)
def test_analyzing_every_version_changes_no_decision(path):
    usual = Pin(path).job().relations
    every = sorted({(version,) for _, version, _ in usual["value_part"]})
    plain = Relations({**usual.facts, "version_involved": every, "version_tracked": every})
    assert plain["out_of_place"] == usual["out_of_place"]


def _output(pin: Pin) -> str:
    """Bufferize the program with its callers. A second run takes what the first one leaves."""
    job = pin.job(with_calls(pin.source, pin.calls))
    text = str(job.rewrite().module)
    return Compiled(text, verify=False).text if job.options.allow_unknown_ops else text


@pytest.mark.mlir
@pytest.mark.sampled(6)
@pytest.mark.parametrize("first", range(0, len(RUN), BATCH), ids=lambda k: f"from {RUN[k].stem}")
def test_pinned_programs_give_their_results(first):
    pins = [Pin(path) for path in RUN[first : first + BATCH]]
    outcomes = execute(merged([_output(pin) for pin in pins]))
    for m, pin in enumerate(pins):
        assert pin.calls, f"{pin.path.name} has no call"
        for k, (arguments, results) in enumerate(pin.calls):
            assert outcomes[f"main_{k}{m:03}"].value == digest(results), (pin.path.name, arguments)


@pytest.mark.parametrize("path", REFUSED, ids=_stem)
def test_a_pinned_program_is_refused_as_it_says(path):
    pin = Pin(path)
    with pytest.raises(BufferizeError) as refusal:
        pin.job().rewrite()
    assert pin.header("REFUSED") == [refusal.value.message]
