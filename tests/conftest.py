"""Markers for tests that need external programs, and a repeatable Hypothesis profile."""

import os
import shutil
from collections.abc import Callable
from typing import NamedTuple

import pytest
from hypothesis import settings
from support import tools


class Need(NamedTuple):
    """A program behind a marker. With BUFFERIZE_REQUIRE_TOOLS=1, a `required` one must exist."""

    what: str
    find: Callable[[], object]
    required: bool


NEEDS = {
    "mlir": Need(f"MLIR's tools ({tools.HOW_TO_INSTALL})", tools.mlir_bin, required=True),
    "souffle": Need("souffle on PATH", lambda: shutil.which("souffle"), required=False),
    "gcc": Need("gcc on PATH", lambda: shutil.which("gcc"), required=True),
    "llc": Need("llc, from Debian's llvm-22", tools.llc, required=True),
    "browser": Need("chromium on PATH", tools.chromium, required=True),
}

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


def pytest_configure(config: pytest.Config) -> None:
    for marker, need in NEEDS.items():
        config.addinivalue_line("markers", f"{marker}: needs {need.what}")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item: pytest.Item) -> None:
    missing = [n for name, n in NEEDS.items() if item.get_closest_marker(name) and not n.find()]
    if not missing:
        return
    reason = "needs " + " and ".join(need.what for need in missing)
    if os.environ.get("BUFFERIZE_REQUIRE_TOOLS") == "1" and any(n.required for n in missing):
        pytest.fail(f"BUFFERIZE_REQUIRE_TOOLS=1, and this test {reason}", pytrace=False)
    pytest.skip(reason)
