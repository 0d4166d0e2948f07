"""The programs in tests/cases give their stated results, and the models give mlir-opt's bits."""

import re
from pathlib import Path

import pytest
from support.core import FREED, Compiled, merged
from support.execution import execute, opt
from support.model_driver import with_main

from bufferize.options import parse_options

TESTS = Path(__file__).parents[1]
CASES = sorted((TESTS / "cases").glob("*.mlir"))
# The vectorized LSTM is left out, because lowering it takes as long as all the others.
MODELS = sorted(m for m in (TESTS / "models").glob("*/*.mlir") if "vectorize" not in m.stem)
PEER = "-one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops"


def _header(case: Path) -> dict[str, str]:
    return dict(re.findall(r"(?m)^// ([A-Z-]+): (.*)$", case.read_text()))


def _compiled(case: Path, **more) -> Compiled:
    words = (word.partition("=") for word in _header(case)["OPTIONS"].split())
    options = parse_options((name, value or None) for name, _, value in words)
    return Compiled(case.read_text(), **options | more)


@pytest.mark.mlir
@pytest.mark.parametrize("first", range(0, len(CASES), 10), ids=lambda k: f"from {CASES[k].stem}")
def test_cases_give_their_results_and_free_all_that_they_should(first):
    texts, expected, frees = {}, {}, set()
    for case in CASES[first : first + 10]:
        header = _header(case)
        for mode, options in {"as stated": {}, "freed": FREED}.items():
            result, key = _compiled(case, **options), (case.stem, mode)
            after = header.get("AFTER", "").split()
            texts[key] = opt(result.text, *after) if after else result.text
            expected[key] = int(header["EXPECT"])
            if result.options.create_deallocs:
                frees.add(key)
    outcomes = dict(zip(texts, execute(merged([*texts.values()])).values(), strict=True))
    assert {key: outcome.value for key, outcome in outcomes.items()} == expected
    assert {key for key in frees if outcomes[key].leaked} == set()


@pytest.mark.parametrize(
    "case", [case for case in CASES if "MAX-COPIES" in _header(case)], ids=lambda case: case.stem
)
def test_a_case_stays_within_its_bounds(case):
    header, (copies, allocations) = _header(case), _compiled(case).cost
    assert copies <= int(header["MAX-COPIES"])
    assert allocations <= int(header["MAX-ALLOCS"])


@pytest.mark.mlir
@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.stem)
@pytest.mark.sampled(3)
def test_a_model_gives_the_bits_that_mlir_opt_does(model):
    source = with_main(model.read_text())
    expected = execute(opt(source, PEER), timeout=300)["main"].value
    assert execute(Compiled(source, **FREED).text, timeout=300) == {"main": (expected, 0)}
