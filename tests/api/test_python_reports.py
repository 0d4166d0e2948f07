"""`bufferize.explain`, `bufferize.audit` and the reports that they return."""

from pathlib import Path
from xml.etree import ElementTree

import pytest
from support.commands import BOUNDARIES, CONFLICT, NO_CONFLICT

from bufferize import BufferizeError, Options, analyze, audit, explain, rewrite

OPTIONS = Options(bufferize_function_boundaries=True)

IN_LOOPS = """
func.func @f(%t: tensor<?xf32>, %x: f32, %n: index, %m: memref<f32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  scf.for %i = %c0 to BOUND step %c1 {
    %new = tensor.insert %x into %t[%i] : tensor<?xf32>
    %y = tensor.extract %new[%c0] : tensor<?xf32>
    memref.store %y, %m[] : memref<f32>
  }
  return
}"""


@pytest.fixture(scope="module")
def marked():
    options = Options(bufferize_function_boundaries=True, test_analysis_only=True)
    return str(rewrite(CONFLICT, options))


def cells(report):
    rows = ElementTree.fromstring(report._repr_html_().replace("<br>", "<br/>")).iter("tr")
    return [[cell.text for cell in row] for row in rows][1:]


def test_explain_gives_what_the_command_does(cli):
    report, command = explain(Path("in.mlir"), OPTIONS), ("explain", "in.mlir", BOUNDARIES)
    assert str(report) == cli(*command, "--html", "page.html").ok()
    assert report.to_html() == Path("page.html").read_text()
    assert report.to_text(all=True) == cli(*command, "--all").ok()
    assert report.to_json() == cli(*command, "--format=json").ok()
    assert repr(report).startswith("<Explained in.mlir: 1 copy (")


def test_explain_takes_an_analysis_and_a_dump(dump):
    expected = explain(CONFLICT, OPTIONS).to_frame()
    copies = expected[expected["kind"] == "copy"]
    assert copies[["line", "op", "value", "runs", "code"]].values.tolist() == [
        [2, "tensor.insert", "%t", 1, "conflict"]
    ]
    for source in (analyze(CONFLICT, OPTIONS), dump, analyze(dump)):
        assert explain(source).to_frame().equals(expected)


@pytest.mark.parametrize(("bound", "runs"), [("%c3", [3]), ("%n", [])])
def test_what_is_not_static_is_missing_from_the_frame(bound, runs):
    copies = explain(IN_LOOPS.replace("BOUND", bound), OPTIONS).to_frame().query("kind == 'copy'")
    assert copies["bytes"].isna().tolist() == [True]
    assert copies["runs"].dropna().tolist() == runs


def test_an_empty_frame_keeps_its_columns_and_their_types():
    report = explain(NO_CONFLICT, OPTIONS)
    assert (len(report.to_frame()), cells(report)) == (0, [])
    assert report.to_frame().dtypes.equals(explain(CONFLICT, OPTIONS).to_frame().dtypes)


def test_a_notebook_shows_each_cause_and_names_stay_text(tmp_path):
    path = tmp_path / "<img src=x>&.mlir"
    path.write_text(CONFLICT)
    report = explain(path, OPTIONS)
    ((where, cost, code, why, _),) = cells(report)
    assert (where, code) == ("%t of tensor.insert on line 2", "conflict")
    assert cost.startswith("1 copy")
    assert why in str(report)
    assert "&lt;img src=x&gt;&amp;.mlir: 1 copy" in report._repr_html_()


def test_audit_gives_what_the_command_does(cli, marked):
    Path("marked.mlir").write_text(marked)
    report = audit(Path("marked.mlir"))
    assert report.ok
    assert str(report) == cli("audit", "marked.mlir").ok()
    assert report.to_json() == cli("audit", "marked.mlir", "--format=json").ok()
    assert report.to_frame()[["verdict", "op", "copied"]].values.tolist() == [
        ["forced", "tensor.insert", True]
    ]


def test_a_wrong_decision_is_a_row_and_no_error(marked):
    report = audit(marked.replace('"false"', '"true"'))
    assert not report.ok
    assert report.to_frame()[["verdict", "op"]].values.tolist() == [["error", "tensor.insert"]] * 2
    assert [row[0] for row in cells(report)] == ["error"] * 2
    assert "2 wrong decisions" in repr(report)


def test_function_boundaries_are_inferred_unless_they_are_given():
    plain = rewrite(CONFLICT, Options(test_analysis_only=True))
    assert "read without" in str(audit(plain))
    assert "read with function" in str(audit(plain, OPTIONS))
    assert "read without" in str(audit(plain, OPTIONS, function_boundaries=False))


def test_wrong_arguments_are_refused(tmp_path):
    for call, message in (
        (lambda: audit(CONFLICT), "no decisions to audit"),
        (lambda: audit(tmp_path), "directory"),
        (lambda: audit(CONFLICT, {}), "must be an Options"),
        (lambda: explain(analyze(CONFLICT), OPTIONS), "has its options already"),
    ):
        with pytest.raises(BufferizeError, match=message):
            call()
