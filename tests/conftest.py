"""Markers for tests that need external programs, and fixtures that run the two commands."""

import os
import shutil
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings
from support import tools
from support.commands import BOUNDARIES, CONFLICT, Cli, Outcome
from support.opt import NO_TOOL, peer_flag

from bufferize.cli.main import main
from bufferize.datalog import isolation
from bufferize.support.memory_file import written_by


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
    config.addinivalue_line("markers", "long: runs only with --all")
    config.addinivalue_line("markers", "sampled(n): without --all, only each nth case runs")
    config.addinivalue_line("markers", "pinned: quick and exact, so `make mutate` tries it first")
    config.addinivalue_line("markers", "budget: bounds the rules' work; its kills count apart")


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--all", action="store_true", help="also run long tests, and every case")


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    if config.getoption("--all"):
        return
    seen, kept, left = Counter[str](), [], []
    for item in items:
        test, sampled = item.nodeid.partition("[")[0], item.get_closest_marker("sampled")
        is_left = item.get_closest_marker("long") or (sampled and seen[test] % sampled.args[0])
        (left if is_left else kept).append(item)
        seen[test] += 1
    config.hook.pytest_deselected(items=left)
    items[:] = kept


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item: pytest.Item) -> None:
    missing = [n for name, n in NEEDS.items() if item.get_closest_marker(name) and not n.find()]
    if not missing:
        return
    reason = "needs " + " and ".join(need.what for need in missing)
    if os.environ.get("BUFFERIZE_REQUIRE_TOOLS") == "1" and any(n.required for n in missing):
        pytest.fail(f"BUFFERIZE_REQUIRE_TOOLS=1, and this test {reason}", pytrace=False)
    pytest.skip(reason)


@pytest.fixture(autouse=True)
def _small_work_without_a_fork(request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch):
    """Ground as `bufferize-opt` does. To fork a test process each time is a fifth of the suite."""

    def capture(work: isolation.Work, is_small: bool) -> bytes:
        return (is_small and written_by(work)) or isolation.capture(work)

    if request.path.parent.name not in ("api", "datalog"):
        monkeypatch.setattr("bufferize.datalog.clingo_engine.capture", capture)


@pytest.fixture
def cli(tmp_path: Path, monkeypatch: pytest.MonkeyPatch, capfd: pytest.CaptureFixture[str]) -> Cli:
    """Run `bufferize` in a scratch folder that holds `in.mlir`."""
    monkeypatch.chdir(tmp_path)
    # The real one would take the op classes from all later tests in this process.
    monkeypatch.setattr("bufferize.ir.bindings.skip_op_classes", lambda: None)
    Path("in.mlir").write_text(CONFLICT)

    def run(*words: object) -> Outcome:
        status = main([str(word) for word in words])
        return Outcome(status, *capfd.readouterr())

    return run


@pytest.fixture
def dump(cli: Cli) -> Path:
    """The dump of `in.mlir`."""
    cli("facts", "in.mlir", "-o", "dump", BOUNDARIES).ok()
    return Path("dump")


@pytest.fixture(params=["bindings", pytest.param("mlir-opt", marks=pytest.mark.mlir)])
def runner(request) -> str:
    """Give the flag for each of the two things that can run passes."""
    return NO_TOOL if request.param == "bindings" else peer_flag()
