"""Compile and judge many programs at once, and split them up only to find out which one fails."""

from collections.abc import Iterable, Sequence

from support.programs import evaluate, generate, render
from support.tools import ToolError

from bufferize.errors import BufferizeError
from tools.fuzz import judges
from tools.fuzz.judges import REFUSED, Batch, Fault, Sample
from tools.fuzz.settings import Setting

_CONFLICT = "cannot avoid RaW conflict"


def samples_of(setting: Setting, seeds: Iterable[int]) -> list[Sample]:
    programs = {f"main_{seed}": generate(seed, family=setting.family) for seed in seeds}
    return [Sample(name, render(each, name), evaluate(each)) for name, each in programs.items()]


def faults_of(setting: Setting, samples: Sequence[Sample]) -> dict[str, Fault]:
    """Return the refusals and the failures by the program's name."""
    if not samples:
        return {}
    source = "".join(sample.text for sample in samples)
    try:
        batch = Batch(samples, source, setting.options, setting.compile(source), setting.damages)
    except BufferizeError as error:
        culprit = _at_line(samples, error.place.line) if error.place else None
        if culprit is None:
            return _split(setting, samples, Fault("compile errors", error.message))
        fault = Fault(REFUSED if _CONFLICT in error.message else "compile errors", error.message)
        return {culprit.name: fault} | faults_of(setting, [s for s in samples if s is not culprit])
    except Exception as error:
        return _split(setting, samples, Fault("compile errors", _describe(error)))
    faults: dict[str, Fault] = {}
    for judge in judges.JUDGES:
        try:
            faults = judge(batch) | faults
        except Exception as error:
            kind = "failed runs" if isinstance(error, ToolError) else "not proved"
            return _split(setting, samples, Fault(kind, _describe(error))) | faults
    return faults


def _describe(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"


def _at_line(samples: Sequence[Sample], line: int) -> Sample | None:
    for sample in samples:
        lines = sample.text.count("\n")
        if 0 < line <= lines:
            return sample
        line -= lines
    return None


def _split(setting: Setting, samples: Sequence[Sample], fault: Fault) -> dict[str, Fault]:
    """Find the programs behind a fault of the whole batch. Blame the first if none fails alone."""
    half, found = len(samples) // 2, {}
    if half:
        found = faults_of(setting, samples[:half]) | faults_of(setting, samples[half:])
    if all(each.kind == REFUSED for each in found.values()):
        return found | {samples[0].name: fault}
    return found
