"""The benchmark measures what its page says. No test here depends on how long anything takes."""

import re
import shlex
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support.tools import ToolError, opt

from benchmarks import ROOT, generated_code
from benchmarks.__main__ import HEADLINES, PAGE, README, SECTIONS, main
from benchmarks.compile_time import PLOT, measure_scaling, scaling_results
from benchmarks.compilers import PEER, Compiler, best_of_peer
from benchmarks.floor import least_peak
from benchmarks.footprint import Footprint, footprint
from benchmarks.generated_code import Traffic, interchanged, traffic_results
from benchmarks.inputs import MODELS, models_in
from benchmarks.native import Call, call, signature
from benchmarks.results import split, with_headlines
from benchmarks.wide_workloads import WIDE
from benchmarks.workloads import FAMILIES, workload

T, M = "tensor<8x8xf32>", "memref<8x8xf32>"
MODEL = f"""func.func @forward(%a: {T}) -> {T} {{
  %e = tensor.empty() : {T}
  %x = linalg.exp ins(%a : {T}) outs(%e : {T}) -> {T}
  %r = linalg.matmul ins(%x, %x : {T}, {T}) outs(%a : {T}) -> {T}
  return %r : {T}
}}"""


@pytest.fixture
def checkout(tmp_path: Path) -> Path:
    """The two pages, and a model of the user's."""
    (tmp_path / "docs").mkdir()
    for page in (PAGE, README):
        shutil.copy(ROOT / page, tmp_path / page)
    (tmp_path / "mine.mlir").write_text(MODEL)
    return tmp_path


@pytest.mark.mlir
@pytest.mark.parametrize("family", [*FAMILIES, *WIDE])
def test_each_family_is_valid_grows_and_is_documented(family):
    texts = (
        workload(family, n) if family in FAMILIES else "\n".join(WIDE[family](n))
        for n in (100, 1000)
    )
    small, large = (opt(text).count("tensor<") for text in texts)
    assert 5 * small < large < 20 * small
    assert f"| `{family}` |" in (ROOT / PAGE).read_text()


@pytest.mark.mlir
@pytest.mark.parametrize("folder", ["full", "programs", "timed"])
def test_the_shipped_models_are_valid_and_can_be_called(folder):
    models = models_in(MODELS / folder)
    assert models
    assert all(signature(model.text).results for model in models)


@pytest.mark.mlir
def test_the_footprint_follows_views_and_lifetimes():
    text = """func.func @f() {
      %a = memref.alloc() : memref<100xf32>
      %view = memref.subview %a[0] [10] [1] : memref<100xf32> to memref<10xf32, strided<[1]>>
      %b = memref.alloc() : memref<10xf32>
      memref.copy %view, %b : memref<10xf32, strided<[1]>> to memref<10xf32>
      %c = memref.alloc() : memref<50xi8>
      "use"(%b, %c) : (memref<10xf32>, memref<50xi8>) -> ()
      return
    }"""
    assert footprint(text) == Footprint(copies=1, peak=440, is_exact=True)


def test_the_floor_counts_what_must_be_live_at_once():
    assert least_peak(MODEL) == 2 * 256


@pytest.mark.mlir
@pytest.mark.gcc
def test_a_call_is_counted_as_it_runs_and_must_not_leak():
    code = f"""func.func @forward(%a: {M}) -> {M} {{
      %r = memref.alloc() : {M}
      affine.for %i = 0 to 3 {{
        %b = memref.alloc() : {M}
        memref.copy %a, %b : {M} to {M}
        linalg.copy ins(%b : {M}) outs(%r : {M})
        memref.dealloc %b : {M}
      }}
      return %r : {M}
    }}"""
    done = call(code, signature(MODEL))
    assert (done.mallocs, done.copied, done.peak) == (4, 6 * 256, 2 * 256)
    with pytest.raises(ToolError, match="3 buffers leak"):
        call(code.replace("memref.dealloc", "//"), signature(MODEL))


@pytest.mark.mlir
def test_interchanged_loops_have_the_reduction_in_the_middle():
    assert '["parallel", "reduction", "parallel"]' in interchanged(best_of_peer(MODEL))


@pytest.mark.mlir
@pytest.mark.gcc
def test_other_results_than_the_peers_fail_and_write_nothing(checkout, monkeypatch, capsys):
    wrong = best_of_peer(MODEL.replace("linalg.exp", "linalg.tanh"))
    monkeypatch.setattr(generated_code, "by_us", lambda *_: wrong)
    assert main(["traffic", "--models", str(checkout / "mine.mlir"), "--write"], checkout) == 1
    assert "the results differ from mlir-opt's" in capsys.readouterr().err
    assert (checkout / PAGE).read_text() == (ROOT / PAGE).read_text()


def test_a_peer_that_is_stopped_is_spared_larger_sizes(tmp_path):
    endless = tmp_path / "endless"
    endless.write_text("#!/bin/sh\nwhile :; do :; done\n")
    endless.chmod(0o755)
    scaling = measure_scaling({"ladder": (10, 20)}, workload, {PEER: Compiler(endless)}, 1)
    table = str(scaling_results(scaling, "Ops", [PEER]))
    assert "| ladder | 10 | over 1 | - |\n| ladder | 20 | - | - |" in table


def test_the_results_say_where_we_lose():
    def did(copied: int, peak: int) -> Call:
        return Call([], mallocs=1, peak=peak, copied=copied, seconds=0)

    found = {
        "won": Traffic(did(100, 8000), did(0, 2000), did(0, 1000)),
        "lost": Traffic(did(100, 1000), did(150, 4000), did(150, 8000)),
    }
    assert traffic_results(found).sentences == [
        "We copy 0.75 of mlir-opt's bytes, on average. "
        "On geometric mean, our peak is 1.00 of its peak, and 1.00 with a plan.",
        "We copy more on `lost`.",
        "We peak higher on `lost`.",
        "A plan raises our peak on `lost`.",
    ]


def test_a_section_replaces_only_its_own_rows_of_the_readme():
    old, (first, second, *_) = (ROOT / README).read_text(), HEADLINES
    new = with_headlines(old, {second: ("1", "2"), first: ("3", "4")}, HEADLINES)
    before, table, after = split(with_headlines(new, {first: ("5", "6")}, HEADLINES), "summary")
    assert f"| {first} | 5 | 6 |\n| {second} | 1 | 2 |\n" in table
    assert (before, after) == split(old, "summary")[::2]


@pytest.mark.mlir
@pytest.mark.gcc
@pytest.mark.parametrize("name", SECTIONS)
@pytest.mark.sampled(3)
def test_a_section_writes_only_its_part_of_the_page(name, checkout, capsys):
    assert (
        main([name, "--quick", "--write", "--models", str(checkout / "mine.mlir")], checkout) == 0
    )
    before, part, after = split((checkout / PAGE).read_text(), name)
    assert (before, after) == split((ROOT / PAGE).read_text(), name)[::2]
    assert part.strip() == capsys.readouterr().out.strip()
    assert re.search(r"(?m)^\| (mine|insert_chain|live_updates) \| .*\d", part)
    assert str(checkout) not in part
    assert (checkout / README).read_text() == (ROOT / README).read_text()
    if name == "growth":
        assert "insert_chain" in ElementTree.parse(checkout / "docs" / PLOT).getroot().itertext()


@pytest.mark.parametrize(
    ("words", "message"),
    [("--models .", "there is no .mlir file"), ("speed", "there is no section 'speed'")],
)
def test_a_wrong_command_is_an_error(words, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit):
        main(shlex.split(words))
    assert message in capsys.readouterr().err
