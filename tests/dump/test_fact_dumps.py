"""Writing dumps, editing them, and the mistakes that they can hold."""

import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.commands import (
    BOUNDARIES,
    COMMAND,
    NO_CONFLICT,
    ROOT,
    append,
    contents,
    python,
    replace,
)

from bufferize.analysis.relations import main_program
from bufferize.dump.folder import newer_inputs

EXAMPLES = sorted(path.name for path in (ROOT / "facts").iterdir() if path.is_dir())


def analyzed(cli, *words):
    """Return the files that `analyze` writes."""
    cli("analyze", *words, "-o", "out").ok()
    return contents("out")


def test_a_dump_has_every_input_and_gives_what_its_source_gives(cli, dump):
    relations = main_program().relations.values()
    inputs = {f"{r.name}.facts" for r in relations if r.is_input}
    assert set(contents(dump)) == inputs | {"format-version", "source.mlir"}
    files = analyzed(cli, dump)
    assert set(files) == {f"{r.name}.csv" for r in relations if r.is_output} | {"fingerprint"}
    assert files == analyzed(cli, "in.mlir", BOUNDARIES)
    assert cli("rewrite", dump).ok() == cli("rewrite", "in.mlir", BOUNDARIES).ok()


def test_a_dump_is_analyzed_without_mlir_or_its_source(dump):
    (dump / "source.mlir").unlink()
    append(dump / "op_filter.facts", "deny\toperation\ttensor.pad\n")
    code = f"import sys; sys.modules['iree.compiler._mlir_libs'] = None; {COMMAND}"
    assert "3 of 4 tensor operands in place, 1 copy" in python(code, "analyze", dump).ok()


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_examples_are_current(cli, name):
    """Refresh them with: for d in facts/*/; do bufferize facts $d -o $d; done"""
    shutil.copytree(ROOT / "facts" / name, f"facts/{name}")
    cli("facts", f"facts/{name}", "-o", "fresh").ok()
    assert contents("fresh") == contents(f"facts/{name}")


def test_a_dump_of_format_1_still_opens(cli):
    fixture = ROOT / "tests/fixtures/format_1"
    assert (fixture / "format-version").read_text() == "1\n"
    assert "1 copy\n" in cli("analyze", fixture).ok()
    assert cli("rewrite", fixture).ok().count("memref.copy") == 1


def test_a_dump_of_format_1_gets_the_facts_that_it_lacks_from_its_source(cli):
    case = ROOT / "tests/cases/to_tensor_without_restrict_overwritten.mlir"
    cli("facts", case, "-o", "old", BOUNDARIES).ok()
    files, code = analyzed(cli, "old"), cli("rewrite", "old").ok()
    Path("old/format-version").write_text("1\n")
    for name in newer_inputs():
        Path(f"old/{name}.facts").unlink()
    assert cli("rewrite", "old", "--decisions", "out").ok().count("memref.copy") >= 1
    assert (analyzed(cli, "old"), cli("rewrite", "old").ok()) == (files, code)
    assert "memref" in cli("query", "old", "value_snapshot(_, why)").ok()


def test_a_folder_of_dumps_gets_a_summary_and_a_folder_for_each(cli):
    text = cli("analyze", ROOT / "facts", "-o", "out").ok()
    assert sorted(path.name for path in Path("out").iterdir()) == EXAMPLES
    assert "tiled_loop: 7 of 7 tensor operands in place, 0 copies" in text
    assert "Filled again in a new buffer, with no copy:\n    %zeros" in text
    assert "Ops left on tensors:\n    linalg.fill at line 4" in text


def test_a_deny_row_changes_the_analysis_and_the_rewrite(cli, dump):
    append(dump / "op_filter.facts", "deny\toperation\ttensor.insert\n")
    text = cli("analyze", dump).ok()
    assert "0 copies" in text
    assert "left to the pass that bufferizes the op:\n    %t (operand 1" in text
    assert "allow-unknown-ops" in cli("rewrite", dump).error()
    replace(dump / "option.facts", "allow-unknown-ops\tfalse", "allow-unknown-ops\tTRUE")
    assert cli("rewrite", dump).ok().count("tensor.insert") == 2


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("copy-before-write", "false", "true"),
        ("function-boundary-type-conversion", "infer-layout-map", "identity-layout-map"),
    ],
)
def test_an_edited_option_acts_like_its_flag(cli, name, old, new):
    call = "func.func private @g(tensor<4xf32>)\n" + NO_CONFLICT.replace(
        "  return", "  call @g(%b) : (tensor<4xf32>) -> ()\n  return"
    )
    Path("in.mlir").write_text(call)
    cli("facts", "in.mlir", "-o", "dump", BOUNDARIES).ok()
    flag, before = f"--{name}={new}", cli("rewrite", "dump").ok()
    assert analyzed(cli, "dump", flag) == analyzed(cli, "in.mlir", BOUNDARIES, flag)
    replace(Path("dump/option.facts"), f"{name}\t{old}", f"{name}\t{new}")
    assert before != cli("rewrite", "dump").ok() == cli("rewrite", "in.mlir", BOUNDARIES, flag).ok()


def test_an_option_without_a_row_has_its_default(cli, dump):
    (dump / "option.facts").write_text("")
    assert analyzed(cli, dump) == analyzed(cli, "in.mlir")


def _spreadsheet(text, relation):
    rows = [[c.name for c in relation.columns], *(line.split("\t") for line in text.splitlines())]
    return "".join(";".join(f'"{cell}"' for cell in row) + "\r\n" for row in rows).encode(
        "utf-8-sig"
    )


@pytest.mark.parametrize(
    "saved",
    [
        _spreadsheet,
        lambda text, _: text.replace("\n", "\t\r\n\r\n").encode("utf-16"),
        lambda text, _: "".join(reversed(text.splitlines(True) * 2)).replace("\t", ",").encode(),
    ],
)
def test_a_dump_survives_editors_and_spreadsheets(cli, dump, saved):
    expected = analyzed(cli, dump), cli("rewrite", dump).ok()
    for path in dump.glob("*.facts"):
        path.write_bytes(saved(path.read_text(), main_program().relation(path.stem)))
    (dump / "format-version").write_text("\ufeff1\r\n", encoding="utf-8")
    assert (analyzed(cli, dump), cli("rewrite", dump).ok()) == expected


@pytest.mark.parametrize(
    ("file", "row", "message"),
    [
        ("op_filter", "denny\tdialect\ttensor", "unknown effect 'denny'; did you mean 'deny'?"),
        ("op_filter", "deny\top\ttensor.pad", "unknown kind 'op'; did you mean 'operation'?"),
        ("op_filter", "deny\tdialect\tlinlag", "did you mean 'linalg'?"),
        ("op_filter", "deny\toperation\ttensor.insrt", "did you mean 'tensor.insert'?"),
        ("op_filter", "deny\tpredicate\tbig", "lists no op for 'big'"),
        ("op_filter", "deny dialect tensor", "expected 3 cells, found 1"),
        ("option", "copy-befor-write\ttrue", "did you mean 'copy-before-write'?"),
        ("option", "copy-before-write\tmaybe", "must be true or false"),
        ("option", "copy-before-write\ttrue", "already has another value, in line"),
        ("operand", "900\t901", "expected 3 cells, found 2"),
        ("operand", "900\t1\t901", "the id 901, which is not defined in result.facts or block_"),
        ("model_writes", "1", "the id 1, which is not defined in operand.facts"),
        ("model_writes", "4294967296", "does not fit in 32 bits"),
        ("result", "1\t1", "the id 1 is defined twice"),
    ],
)
def test_a_bad_row_is_located(cli, dump, file, row, message):
    path = dump / f"{file}.facts"
    append(path, f"{row}\n")
    error = cli("analyze", dump, "-o", "out").error()
    assert error.startswith(f"{path}:{len(path.read_text().splitlines())}: error: ")
    assert message in error
    assert not Path("out").exists()


def test_a_missing_relation_is_named(cli, dump):
    (dump / "operand.facts").rename(dump / "operand.facts.txt")
    error = cli("analyze", dump).error()
    assert "the relation 'operand' is missing" in error
    assert "operand.facts.txt" in error


@pytest.mark.parametrize(("text", "message"), [("3", "this release reads 2"), ("v1", "found 'v1'")])
def test_another_format_version_is_refused(cli, dump, text, message):
    (dump / "format-version").write_text(text)
    assert message in cli("analyze", dump).error()


def test_edited_facts_can_be_analyzed_but_not_rewritten(cli, dump):
    (dump / "model_reads.facts").write_text("")
    assert "0 copies" in cli("analyze", dump).ok()
    assert "model_reads.facts: error: the facts do not match" in cli("rewrite", dump).error()


def test_an_edited_source_needs_its_facts_extracted_again(cli, dump):
    (dump / "source.mlir").write_text(NO_CONFLICT)
    assert "'bufferize facts dump -o dump'" in cli("rewrite", dump).error()
    cli("facts", dump, "-o", dump).ok()
    assert "memref.copy" not in cli("rewrite", dump).ok()


def test_a_comment_in_the_source_changes_nothing(cli, dump):
    before = cli("rewrite", dump).ok()
    replace(dump / "source.mlir", "func.func", "// A remark.\nfunc.func")
    assert cli("rewrite", dump).ok() == before


def test_writing_a_dump_spares_other_files(cli):
    Path("mine").mkdir()
    for name in ("notes.txt", "mine.facts", "source.mlir"):
        Path("mine", name).write_text("mine")
    before = contents("mine")
    assert "is not part of a dump" in cli("facts", "in.mlir", "-o", "mine").error()
    assert contents("mine") == before
    Path("mine/source.mlir").unlink()
    cli("facts", "in.mlir", "-o", "mine").ok()
    assert Path("mine/notes.txt").read_text() == Path("mine/mine.facts").read_text() == "mine"


def test_weights_stay_out_of_the_facts(cli):
    Path("in.mlir").write_text(
        "func.func @f() -> tensor<4096xi8> {\n"
        "  %w = arith.constant dense_resource<w> : tensor<4096xi8>\n"
        "  return %w : tensor<4096xi8>\n}\n"
        f'{{-# dialect_resources: {{ builtin: {{ w: "0x01000000{"AB" * 4096}" }} }} #-}}\n'
    )
    cli("facts", "in.mlir", "-o", "dump").ok()
    assert [name for name, data in contents("dump").items() if b"ABAB" in data] == ["source.mlir"]
    assert "AB" * 4096 in cli("rewrite", "dump").ok()


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(data=st.data())
def test_a_damaged_dump_is_refused_or_gives_the_same_code(cli, dump, data):
    files = {name: text for name, text in contents(dump).items() if text}
    name = data.draw(st.sampled_from(sorted(files.keys() - {"source.mlir", "option.facts"})))
    at = data.draw(st.integers(0, len(files[name]) - 1))
    patch = data.draw(st.sampled_from([b"", b"0", b"7", b"-", b"\t", b"\n", b'"', b"\xff", b"\0"]))
    expected = cli("rewrite", dump).ok()
    try:
        (dump / name).write_bytes(files[name][:at] + patch + files[name][at + 1 :])
        assert "internal error" not in cli("analyze", dump).err
        outcome = cli("rewrite", dump)
    finally:
        (dump / name).write_bytes(files[name])
    assert outcome.error() if outcome.status else outcome.out == expected


def test_output_does_not_depend_on_the_hash_seed(cli):
    source = ROOT / "facts/shared_fill/source.mlir"
    code = (
        "import sys; from bufferize.cli.main import main\n"
        "source, out = sys.argv[1:]\n"
        "for name, target in ('facts', out), ('analyze', out), ('rewrite', out + '/out.mlir'):\n"
        "    assert main([name, source, '-o', target, '--create-deallocs']) == 0"
    )
    for seed in "12":
        python(code, source, seed, PYTHONHASHSEED=seed).ok()
    assert contents("1") == contents("2")


@pytest.mark.souffle
def test_both_engines_and_plain_souffle_agree(cli):
    dump = ROOT / "facts/shared_fill"
    files, code = analyzed(cli, dump), cli("rewrite", dump).ok()
    assert analyzed(cli, dump, "--engine=souffle") == files
    assert cli("rewrite", dump, "--engine=souffle").ok() == code
    Path("plain").mkdir()
    command = ["souffle", "-F", dump, "-D", "plain", "--no-preprocessor", ROOT / "rules/main.dl"]
    subprocess.run(command, check=True, capture_output=True)
    del files["fingerprint"]
    plain = {file: sorted(text.splitlines()) for file, text in contents("plain").items()}
    assert plain == {file: sorted(text.splitlines()) for file, text in files.items()}
    assert cli("rewrite", dump, "--decisions", "plain").ok() == code
