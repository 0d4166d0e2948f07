"""No copy or allocation in the output lacks a reason."""

import json
import re

import pytest
from explain_support import CASES, MODELS, options_of
from support.programs import program

from bufferize.emit import decisions
from bufferize.ir.source import Source
from bufferize.job import Job
from bufferize.options import Options
from bufferize.reports import build
from bufferize.reports.explanation import Explanation

VARIANTS = {
    "default": {},
    "bottom-up": {"analysis_heuristic": "bottom-up"},
    "top-down": {"analysis_heuristic": "top-down"},
    "copy-before-write": {"copy_before_write": True},
    "identity": {"function_boundary_type_conversion": "identity-layout-map"},
    "planned": {"plan_memory": True, "create_deallocs": True},
    "caller's memory": {"out_params": True, "plan_memory": True},
    "least memory": {"optimize_for": "memory", "memcpy_op": "linalg.copy"},
    "partial": {"bufferize_function_boundaries": False},
}


def check_all_explained(text, **options):
    job = Job(Source(text, "f.mlir"), Options(**{"bufferize_function_boundaries": True} | options))
    job.relations.fetch([*decisions.EMITTER_READS, *build.RELATIONS])
    rewritten = job.rewrite()
    explanation = Explanation(job, rewritten)
    report, output = explanation.report, rewritten.module.text()

    def emitted(pattern):
        return len(re.findall(rf"(?m)^[^/\n]*\b{pattern}", output))

    copies = emitted(r"memref\.copy\b") + emitted(r"linalg\.copy\b(?!.*-> tensor)")
    assert len(report.copies) + report.input_copies == copies
    assert report.heap_allocations + report.input_allocations == emitted(r"memref\.alloc\b")
    assert rewritten.plan or len(report.allocations) == report.heap_allocations
    lines = text.split("\n")
    for item in report.copies + report.allocations:
        assert item.reasons
        for reason in item.reasons:
            assert reason.message and reason.notes
            assert bool(reason.remedy) != reason.cure.startswith("no cure is ")
            assert not re.search(
                r"\ba new (the|a) |the tensor|find no way", reason.message + reason.cure
            )
            assert all(0 < note.spot.place.line <= len(lines) for note in reason.notes)
            if reason.code == "move-unoptimized":
                assert job.options.analysis_heuristic != "default" or job.options.copy_before_write
            if reason.code == "conflict":
                _, write, read = reason.notes[:3]
                assert reason.chain or write.spot.value == read.spot.value
    assert len(report.lifetimes) == len(report.allocations)
    assert explanation.text(full=True).count("\n   = help: ") >= len(report.groups)
    assert json.loads(explanation.json())["summary"]["copies"] == len(report.copies)


@pytest.mark.parametrize("case", CASES, ids=lambda path: path.stem)
@pytest.mark.sampled(4)
def test_every_copy_in_a_case_has_a_reason(case):
    check_all_explained(case.read_text(), **options_of(case))


@pytest.mark.parametrize("model", MODELS, ids=lambda path: path.stem)
@pytest.mark.sampled(4)
def test_every_copy_in_a_model_has_a_reason(model):
    check_all_explained(model.read_text())


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("turn", range(2))
@pytest.mark.sampled(5)
def test_every_copy_in_a_random_program_has_a_reason(variant, turn):
    seed = 2 * list(VARIANTS).index(variant) + turn
    check_all_explained(program(seed, size=6)[0], **VARIANTS[variant])
