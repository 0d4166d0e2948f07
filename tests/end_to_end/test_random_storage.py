"""Programs of every generator run right and leak nothing, also with every cap lowered to 1."""

import pytest

from tools.fuzz.judges import REFUSED
from tools.fuzz.settings import Setting
from tools.fuzz.trial import faults_of, samples_of

pytestmark = pytest.mark.mlir
EXTRAS = ("", "create-deallocs", "create-deallocs plan-memory")
COUNTS = {"ops": 6, "storage": 20, "spaces": 10, "donations": 10}
SETTINGS = [
    Setting(family, extra, low_caps)
    for family, extras in {"ops": EXTRAS, "storage": EXTRAS, "spaces": ("", "plan-memory")}.items()
    for extra in extras
    for low_caps in (False, True)
]
SETTINGS += [
    Setting("storage", "optimize-for=memory create-deallocs"),
    Setting("donations"),
    Setting("donations", "out-params create-deallocs"),
]


@pytest.mark.parametrize("setting", SETTINGS, ids=str)
@pytest.mark.sampled(4)
def test_programs_give_their_results_and_are_rarely_refused(setting):
    first = 100 * SETTINGS.index(setting)
    faults = faults_of(setting, samples_of(setting, range(first, first + COUNTS[setting.family])))
    assert {name: fault for name, fault in faults.items() if fault.kind != REFUSED} == {}
    assert len(faults) <= 2
