"""`bufferize.analyze`, `bufferize.rewrite` and what they return."""

import gc
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
from support.commands import CONFLICT, NO_CONFLICT, contents, python

import bufferize
from bufferize import BufferizeError, OpFilter, Options, analyze, rewrite
from bufferize.ir.source import Source

OPTIONS = Options(bufferize_function_boundaries=True)


def test_every_public_name_exists():
    assert [name for name in bufferize.__all__ if not hasattr(bufferize, name)] == []
    assert not hasattr(bufferize, "analyse")


def test_rewrite_is_the_function_even_after_its_namesake_is_imported():
    code = "import bufferize.emit.driver; from bufferize import rewrite; print(callable(rewrite))"
    assert python(code).ok() == "True\n"


def test_a_relation_is_a_frame_with_its_columns():
    frame = analyze(CONFLICT, OPTIONS).relation("raw_conflict")
    assert frame.to_dict("records") == [
        {
            "definition": "%t",
            "write": "%t (operand 1 of tensor.insert at <string>:2)",
            "read": "%t (operand 0 of tensor.extract at <string>:4)",
        }
    ]
    empty = analyze(NO_CONFLICT, OPTIONS).relation("raw_conflict", ids=True)
    assert (len(empty), list(empty.columns)) == (0, list(frame.columns))
    assert {str(kind) for kind in empty.dtypes} == {"int64"}


def test_the_check_layer_can_be_asked():
    analysis = analyze(CONFLICT, OPTIONS)
    assert len(analysis.relation("violation")) == len(analysis.relation("violated_read")) == 0
    assert len(analysis.query("!violation(_, _)")) == 1


def test_all_kinds_of_source_give_one_result(tmp_path):
    module = Source(CONFLICT).parse()
    (tmp_path / "in.mlir").write_text(CONFLICT)
    analyze(module.bytecode()).save(tmp_path / "dump")
    sources = [
        "\ufeff" + CONFLICT.replace("\n", "\r\n"),
        CONFLICT.encode("utf-16"),
        module.bytecode(),
        module.handle,
        tmp_path / "in.mlir",
        tmp_path / "dump",
    ]
    expected = str(rewrite(CONFLICT, OPTIONS))
    assert [str(rewrite(source, OPTIONS)) for source in sources] == [expected] * len(sources)
    assert str(rewrite(analyze(CONFLICT, OPTIONS))) == expected


def test_a_module_is_unchanged_by_success_and_by_failure():
    def broken(*_):
        raise ValueError("no type")

    module = Source(CONFLICT).parse()
    before = module.text(locations=True)
    assert rewrite(module.handle, OPTIONS).module.operation.verify()
    options = Options(bufferize_function_boundaries=True, function_arg_type_converter=broken)
    with pytest.raises(BufferizeError, match="function_arg_type_converter"):
        rewrite(module.handle, options)
    assert module.text(locations=True) == before


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: analyze("model.mlir"), r"pass Path\('model.mlir'\)"),
        (lambda: analyze(7), "not int"),
        (lambda: analyze(CONFLICT, {"allow_unknown_ops": True}), "must be an Options, not dict"),
        (lambda: analyze("func.func @f( {"), "<string>:1:"),
        (lambda: analyze(CONFLICT).relation("inplace"), "did you mean 'in_place'"),
        (lambda: analyze(CONFLICT, Options(dialect_filter=["linlag"])), "did you mean 'linalg'"),
        (lambda: rewrite(analyze(CONFLICT), OPTIONS), "has its options already"),
    ],
)
def test_a_mistake_raises_the_one_error(call, message):
    with pytest.raises(BufferizeError, match=message):
        call()


def test_the_plan_and_the_marks_come_with_their_options():
    assert rewrite(CONFLICT).plan is None
    assert rewrite(CONFLICT, Options(plan_memory=True)).plan.to_json().startswith("{")
    analysis = analyze(CONFLICT, Options(test_analysis_only=True))
    assert str(rewrite(analysis)) == str(rewrite(analysis))
    assert "__inplace_operands_attr__" in str(rewrite(analysis))


def test_a_predicate_survives_in_a_dump_and_can_be_added_to_one(tmp_path):
    def denying(name):
        only = OpFilter().deny_operation(lambda op: op.name == name)
        return Options(op_filter=only, allow_unknown_ops=True)

    analysis = analyze(CONFLICT, denying("tensor.insert"))
    analysis.save(tmp_path / "a")
    assert str(rewrite(tmp_path / "a")) == str(rewrite(analysis))
    analyze(tmp_path / "a").save(tmp_path / "b")
    assert contents(tmp_path / "a") == contents(tmp_path / "b")
    both = str(rewrite(analyze(tmp_path / "a", denying("tensor.extract"))))
    assert "tensor.insert" in both
    assert "tensor.extract" in both


def test_own_rules_may_add_relations_but_not_decisions(tmp_path):
    rules = tmp_path / "more.dl"
    rules.write_text(".decl moved(v: Value)\nmoved(v) :- out_of_place(u), operand(u, _, v).\n")
    analysis = analyze(CONFLICT, OPTIONS, rules=rules)
    assert analysis.relation("moved")["v"].tolist() == ["%t"]
    assert str(rewrite(analysis)) == str(rewrite(CONFLICT, OPTIONS))
    rules.write_text("in_place(u) :- operand(u, _, _).\n")
    with pytest.raises(BufferizeError, match="built-in relation 'in_place'"):
        rewrite(analyze(CONFLICT, OPTIONS, rules=[rules]))


@pytest.mark.parametrize("heuristic", ["default", "bottom-up"])
def test_own_relations_hide_private_ones_of_the_same_name(tmp_path, heuristic):
    options = replace(OPTIONS, analysis_heuristic=heuristic)
    names = ("wish", "lifetime", "use_on_trial", "use_suspected", "copy")
    rules = tmp_path / "more.dl"
    rules.write_text("".join(f'.decl {name}(s: symbol)\n{name}("mine").\n' for name in names))
    analysis = analyze(CONFLICT, options, rules=rules)
    assert analysis.relation("wish")["s"].tolist() == ["mine"]
    assert analysis.query("lifetime(s)")["s"].tolist() == ["mine"]
    assert str(rewrite(analysis)) == str(rewrite(CONFLICT, options))
    rules.write_text(".decl in_place(s: symbol)\n")
    with pytest.raises(BufferizeError, match="'in_place' is already declared"):
        analyze(CONFLICT, options, rules=rules)


def test_pydatalog_joins_the_relations_of_the_latest_analysis():
    from pyDatalog import pyDatalog

    analyze(CONFLICT, OPTIONS).to_pydatalog()
    pyDatalog.load("moved(V) <= out_of_place(U) & operand(U, O, V)")
    assert pyDatalog.ask("moved(V)").answers == [("%t",)]
    analyze(NO_CONFLICT, OPTIONS).to_pydatalog("out_of_place")
    assert pyDatalog.ask("out_of_place(U)") is None


def test_threads_get_the_results_of_serial_calls():
    shared = analyze(CONFLICT, OPTIONS)
    calls = [
        lambda: str(rewrite(shared)),
        lambda: shared.query("in_place(u)").to_csv(),
        lambda: str(rewrite(NO_CONFLICT, OPTIONS)),
        lambda: analyze(NO_CONFLICT).relation("alias_set").to_csv(),
    ] * 3
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda call: call(), calls)) == [call() for call in calls]


def test_repeated_calls_keep_nothing():
    def blocks_after(sizes):
        for size in sizes:
            analysis = analyze(CONFLICT.replace("4x", f"{size}x"), OPTIONS)
            analysis.query(f"in_place(u{size})")
            rewrite(analysis)
        del analysis
        gc.collect()
        return sys.getallocatedblocks()

    warm = blocks_after(range(10, 15))
    assert blocks_after(range(20, 28)) - warm < 400  # Eight analyses take far more.


def test_a_path_is_named_in_errors(tmp_path):
    with pytest.raises(BufferizeError) as caught:
        analyze(tmp_path / "absent.mlir")
    assert Path(caught.value.place.file).name == "absent.mlir"
