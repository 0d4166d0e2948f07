"""Reduce a failing program, and write it with the header of the files in tests/cases."""

import re
from collections.abc import Sequence
from pathlib import Path

from support.programs import evaluate, generate
from support.programs.reduction import reduce, text_of

from tools.fuzz.judges import Fault, Sample
from tools.fuzz.settings import Setting
from tools.fuzz.trial import faults_of


def _symptom(fault: Fault | None) -> tuple[str, str] | None:
    """What a reduction must keep. For an error that is how its message starts, less the names."""
    if fault is None:
        return None
    is_error = fault.kind in ("compile errors", "failed runs")
    return fault.kind, re.sub(r"[@%]\w+|\d+", "", fault.text)[:60] if is_error else ""


def reduced_case(setting: Setting, seed: int, fault: Fault, trials: int) -> str | None:
    """Return a small case with this fault, or None if the program does not have it on its own."""
    program = generate(seed, family=setting.family)

    def still_fails(text: str, expected: int) -> bool:
        nonlocal fault
        found = faults_of(setting, [Sample("main", text, expected)]).get("main")
        if found is None or _symptom(found) != _symptom(fault):
            return False
        fault = found
        return True

    if not still_fails(text_of(program), evaluate(program)):
        return None
    reduce(program, still_fails, trials)
    return _header(setting, seed, fault, [f"EXPECT: {evaluate(program)}"]) + text_of(program)


def whole_batch(setting: Setting, seed: int, fault: Fault, samples: Sequence[Sample]) -> str:
    """Return a case for a fault that only shows beside other programs."""
    expected = [f"EXPECT {sample.name}: {sample.expected}" for sample in samples]
    return _header(setting, seed, fault, expected) + "".join(sample.text for sample in samples)


def _header(setting: Setting, seed: int, fault: Fault, expected: Sequence[str]) -> str:
    lines = [f"OPTIONS: {' '.join(setting.words)}", *expected]
    lines += ["CAPS: 1"] * setting.low_caps
    lines += f"From seed {seed} of the family {setting.family}: {fault.text}".splitlines()
    return "".join(f"// {line}\n" for line in lines) + "\n"


def save(folder: Path, setting: Setting, seed: int, fault: Fault, case: str) -> Path:
    path = folder / f"{fault.kind.replace(' ', '_')}_{setting.family}_{seed}.mlir"
    folder.mkdir(parents=True, exist_ok=True)
    path.write_text(case)
    return path
