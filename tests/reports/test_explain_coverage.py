"""No copy or allocation in the output lacks a reason."""

import json
import re

import pytest
from explain_support import CASES, MODELS, options_of
from support.programs import program

from bufferize.ir.source import Source
from bufferize.job import Job
from bufferize.memory import Plan
from bufferize.options import Options
from bufferize.reports.explanation import Explanation

VARIANTS = {
    "default": {},
    "bottom-up": {"analysis_heuristic": "bottom-up"},
    "top-down": {"analysis_heuristic": "top-down"},
    "copy-before-write": {"copy_before_write": True},
    "identity": {"function_boundary_type_conversion": "identity-layout-map"},
    "planned": {"plan_memory": True, "create_deallocs": True},
    "partial": {"bufferize_function_boundaries": False},
}


def check_all_explained(text, **options):
    job = Job(Source(text, "f.mlir"), Options(**{"bufferize_function_boundaries": True} | options))
    rewritten = job.rewrite()
    explanation = Explanation(job, rewritten)
    report, output = explanation.report, rewritten.module.text()

    def added(op):
        pattern = re.compile(rf"(?m)^[^/\n]*\bmemref\.{op}\b")
        return len(pattern.findall(output)) - len(pattern.findall(text))

    assert len(report.copies) == added("copy")
    plan = rewritten.plan or Plan()
    packed = sum(buffer.role == "buffer" for arena in plan.arenas for buffer in arena.buffers)
    arenas = sum(arena.kind in ("heap", "result") for arena in plan.arenas)
    assert len(report.allocations) + plan.spares - packed + arenas == added("alloc")
    lines = text.split("\n")
    for item in report.copies + report.allocations:
        assert item.reasons
        for reason in item.reasons:
            assert reason.message and reason.cure and reason.notes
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
def test_every_copy_in_a_case_has_a_reason(case):
    check_all_explained(case.read_text(), **options_of(case))


@pytest.mark.parametrize("model", MODELS, ids=lambda path: path.stem)
def test_every_copy_in_a_model_has_a_reason(model):
    check_all_explained(model.read_text())


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("turn", range(4))
def test_every_copy_in_a_random_program_has_a_reason(variant, turn):
    seed = 4 * list(VARIANTS).index(variant) + turn
    check_all_explained(program(seed, size=6)[0], **VARIANTS[variant])
