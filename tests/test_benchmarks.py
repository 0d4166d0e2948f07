"""The benchmark measures what its page says. No test here depends on how long anything takes."""

import re
import shlex
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support.model_driver import with_main
from support.tools import opt

from benchmarks.__main__ import PAGE, PLOT, main
from benchmarks.compilers import CLINGO, PEER, Compiler, Usage, available
from benchmarks.footprint import Footprint, footprint
from benchmarks.generated_code import estimated_seconds, time_forward
from benchmarks.report import END, START, report
from benchmarks.suite import Limits, ModelResult, measure_model, measure_scaling
from benchmarks.workloads import FAMILIES, workload

T = "tensor<8x4xf32>"
LIMITS = Limits(peer=60, run=60, repeat=0)


def model(op: str = "exp") -> str:
    return f"""func.func @forward(%a: {T}) -> {T} {{
      %e = tensor.empty() : {T}
      %r = linalg.{op} ins(%a : {T}) outs(%e : {T}) -> {T}
      return %r : {T}
    }}"""


def script(path: Path, body: str) -> Path:
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


@pytest.mark.mlir
@pytest.mark.parametrize("family", FAMILIES)
def test_each_family_is_valid_grows_and_is_documented(family):
    small, large = (opt(workload(family, n)).count("tensor<") for n in (100, 1000))
    assert 5 * small < large < 20 * small
    assert f"| `{family}` |" in PAGE.read_text()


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
    assert footprint(text) == Footprint(copies=1, total=490, peak=440, is_exact=True)


@pytest.mark.mlir
def test_timed_code_is_told_apart_by_its_results():
    peer = available()[PEER]
    exp, tanh = (
        time_forward(peer.run(with_main(model(op)))[0], budget=0, timeout=120).hashes
        for op in ("exp", "tanh")
    )
    assert len(exp) == len(tanh) == 1
    assert exp != tanh


@pytest.mark.mlir
def test_a_large_model_is_compiled_but_not_run(tmp_path):
    path = tmp_path / "large.mlir"
    path.write_text(model().replace("8x4", "1000000x100000"))
    compilers = {name: available()[name] for name in (PEER, CLINGO)}
    assert estimated_seconds(compilers[PEER].run(path.read_text())[0]) == pytest.approx(100)
    result = measure_model(path, compilers, LIMITS)
    assert (result.notes, result.run_seconds) == (["not run: over 60 s"], {})
    assert result.footprints[CLINGO].total == 4 * 10**11


@pytest.mark.mlir
def test_other_results_than_the_peers_are_a_fault(tmp_path):
    peer, path = available()[PEER], tmp_path / "model.mlir"
    path.write_text(model())
    wrong = f"""sed -i.old s/linalg.exp/linalg.tanh/ "$1"
        exec {shlex.quote(str(peer.program))} "$1" -o "$5" \\
          -one-shot-bufferize=bufferize-function-boundaries"""
    compilers = {PEER: peer, CLINGO: Compiler(CLINGO, script(tmp_path / "wrong", wrong))}
    assert measure_model(path, compilers, LIMITS).faults == ["the results differ from mlir-opt's"]


def test_a_peer_that_is_stopped_is_spared_larger_sizes(tmp_path):
    endless = Compiler(PEER, script(tmp_path / "endless", "while :; do :; done"))
    scaling = measure_scaling({"ladder": (10, 20)}, {PEER: endless}, Limits(1, 1, 0))
    assert "| ladder | 10 | over 1 | - |\n| ladder | 20 | - | - |" in report([], scaling, [PEER])


def test_the_report_says_where_we_lose():
    result = ModelResult(
        "net",
        usage={PEER: Usage(1, 2**20, False), CLINGO: Usage(3, 2**21, False)},
        footprints={PEER: Footprint(5, 100, 50, True), CLINGO: Footprint(0, 100, 60, True)},
        run_seconds={PEER: 1.0, CLINGO: 1.5},
    )
    text = report([result], {}, [PEER, CLINGO])
    assert text.partition("### Where we lose\n\n")[2].splitlines() == [
        "- Compiling on clingo takes longer than with mlir-opt on 1 of 1 models, "
        "by a factor of 3.0 (geometric mean).",
        "- net runs 50% longer.",
        "- net peaks higher.",
    ]


@pytest.mark.mlir
def test_the_commands_of_the_page_update_only_its_results(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("my_models").mkdir()
    Path("my_models/mine.mlir").write_text(model())
    page, old = Path(shutil.copy(PAGE, tmp_path)), PAGE.read_text()
    commands = re.findall(r'(?m)^make bench BENCH_ARGS="(.*)"', old)
    assert main([*shlex.split(" ".join(commands)), str(page)]) == 0
    new = page.read_text()
    assert new.partition(START)[0] == old.partition(START)[0]
    assert new.partition(END)[2] == old.partition(END)[2]
    assert capsys.readouterr().out in new
    assert "| my_models/mine | 0 | 0 |" in new
    assert "insert_chain" in ElementTree.parse(PLOT).getroot().itertext()


@pytest.mark.mlir
def test_a_folder_without_models_is_an_error(tmp_path, capsys):
    with pytest.raises(SystemExit):
        main(["--models", str(tmp_path)])
    assert "there is no .mlir file" in capsys.readouterr().err
