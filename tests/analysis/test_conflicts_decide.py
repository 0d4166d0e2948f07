"""A row that a user's rule adds to `raw_conflict` moves that write, and the output stays right."""

import pytest
from support.core import function
from support.execution import execute

from bufferize import Options, analyze, rewrite
from tools.fuzz.settings import Setting
from tools.fuzz.trial import samples_of

OPTIONS = Options(bufferize_function_boundaries=True, verify=True)


def _rewritten(tmp_path, source, condition):
    rules = tmp_path / "mine.dl"
    rules.write_text(f"raw_conflict(v, w, w) :- use_writes(w), operand(w, _, v), {condition}.\n")
    analysis = analyze(source, OPTIONS, rules=[rules])
    return analysis, str(rewrite(analysis))


def test_the_write_is_out_of_place_and_copies(tmp_path):
    source = function("%t: $T", "%a = tensor.insert %k1 into %t[%c0] : $T\n return %a : $T")
    assert "memref.copy" not in str(rewrite(source, OPTIONS))
    analysis, text = _rewritten(tmp_path, source, "function_argument(_, _, v)")
    assert analysis.query("out_of_place(u), operand(u, _, v)")["v"].tolist() == ["%t"]
    assert text.count("memref.copy") == 1


@pytest.mark.mlir
def test_programs_stay_right_with_a_third_of_their_writes_moved(tmp_path):
    samples = samples_of(Setting("ops"), range(12))
    source = "".join(sample.text for sample in samples)
    _, text = _rewritten(tmp_path, source, "w % 3 = 0, !model_pinned(w)")
    assert text.count("memref.copy") > str(rewrite(source, OPTIONS)).count("memref.copy")
    outcomes = execute(text)
    assert [outcomes[each.name][0] for each in samples] == [each.expected for each in samples]
