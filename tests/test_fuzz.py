"""`make fuzz` finds the program at fault in a batch, and saves a small case for it."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.core import Compiled, function
from support.execution import execute

from tools.fuzz import campaign, judges
from tools.fuzz.__main__ import main
from tools.fuzz.cases import reduced_case
from tools.fuzz.damage import Damage, random_damage
from tools.fuzz.judges import Fault, Sample
from tools.fuzz.settings import Setting
from tools.fuzz.trial import faults_of, samples_of

pytestmark = pytest.mark.mlir
PLAIN, FREEING = Setting("ops"), Setting("ops", "create-deallocs")
ALLOC = "%m = memref.alloc() : memref<4xi32>\n"
FREE = "memref.dealloc %m : memref<4xi32>\n"
CONFLICT = """
    %t = bufferization.to_tensor %m restrict writable : memref<4xi32> to $T
    %s = tensor.splat %k1 : $T
    %r = bufferization.materialize_in_destination %s in %t : ($T, $T) -> $T
    %old = tensor.extract %t[%c0] : $T
    memref.store %old, %m[%c1] : memref<4xi32>
"""


def kinds(setting, bodies, expected=7):
    samples = [
        Sample(f"main_{k}", function("", f"{body}\nreturn %k7 : i32", f"main_{k}"), expected)
        for k, body in enumerate(bodies)
    ]
    return {name: fault.kind for name, fault in faults_of(setting, samples).items()}


def test_another_result_is_a_wrong_value():
    assert kinds(PLAIN, [""], expected=8) == {"main_0": "wrong values"}


def test_a_leak_counts_only_if_buffers_are_to_be_freed():
    used = ALLOC + "memref.store %k1, %m[%c0] : memref<4xi32>"  # Lowering drops an unused one.
    kept = used.replace("()", "() {bufferization.manual_deallocation}")
    assert kinds(FREEING, [used, kept]) == {"main_1": "leaks"}
    assert kinds(PLAIN, [used, kept]) == {}


def test_each_fault_of_a_whole_batch_is_traced_to_its_program():
    unknown = '%t = "some.op"() : () -> $T'
    assert kinds(PLAIN, ["", ALLOC + CONFLICT, ALLOC + FREE + FREE, "", unknown]) == {
        "main_1": "refusals",
        "main_2": "failed runs",
        "main_4": "compile errors",
    }


def test_low_caps_reach_the_rules():
    text = "".join(sample.text for sample in samples_of(PLAIN, range(5)))
    assert Setting("ops", low_caps=True).compile(text).text() != PLAIN.compile(text).text()


def stores_twice(name):
    body = f"""{ALLOC}memref.store %k1, %m[%c0] : memref<4xi32>
      memref.store %k7, %m[%c0] : memref<4xi32>
      %x = memref.load %m[%c0] : memref<4xi32>
      return %x : i32"""
    return Sample(name, function("", body, name), 7)


def test_a_damaged_output_is_a_fault_only_if_it_is_proved_and_runs_wrong(monkeypatch):
    setting, samples = Setting("ops", damages=3), [stores_twice("main")]
    assert faults_of(setting, samples) == {}
    monkeypatch.setattr(judges, "verify_modules", lambda *_: [])
    assert faults_of(setting, samples)["main"].kind == "wrong proofs"


def test_damage_that_leaves_invalid_ir_does_not_spare_the_other_programs(monkeypatch):
    def damage(functions, random):
        if "main_1" not in str(functions[0].attributes["sym_name"]):
            return random_damage(functions, random)
        return Damage("without its return", functions[0].regions[0].blocks[0].operations[-1].erase)

    monkeypatch.setattr(judges, "random_damage", damage)
    monkeypatch.setattr(judges, "verify_modules", lambda *_: [])
    faults = faults_of(Setting("ops", damages=3), [stores_twice("main"), stores_twice("main_1")])
    assert {name: fault.kind for name, fault in faults.items()} == {"main": "wrong proofs"}


def dislikes_loops(batch):
    fault = Fault("not proved", "has a loop")
    return {sample.name: fault for sample in batch.samples if "scf.for " in sample.text}


def test_a_case_is_small_and_states_its_result(monkeypatch):
    monkeypatch.setattr(judges, "JUDGES", [dislikes_loops])
    case = reduced_case(PLAIN, 0, Fault("not proved", ""), trials=30)
    assert case.startswith("// OPTIONS: bufferize-function-boundaries\n// EXPECT: ")
    assert "scf.for " in case
    assert len(case) < len(samples_of(PLAIN, [0])[0].text) / 3
    assert execute(Compiled(case).text)["main"].value == int(re.search(r"EXPECT: (.*)", case)[1])


def test_a_run_goes_on_after_a_failure_and_then_fails(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(campaign, "ProcessPoolExecutor", ThreadPoolExecutor)
    monkeypatch.setattr(judges, "JUDGES", [dislikes_loops])
    arguments = ["--seed=38", "--programs=3", "--jobs=1", "--trials=0", f"--out={tmp_path}"]
    assert main(arguments) == 1
    assert "3 programs, 0 refusals, 0 wrong values, 0 leaks, 3 not" in capsys.readouterr().out
    assert len(list(tmp_path.iterdir())) == 3


def test_a_run_without_failures_saves_nothing(tmp_path, capsys):
    assert main(["--seed=20", "--programs=2", "--jobs=1", f"--out={tmp_path}"]) == 0
    assert "2 programs, 0 refusals, 0 wrong values" in capsys.readouterr().out
    assert list(tmp_path.iterdir()) == []
