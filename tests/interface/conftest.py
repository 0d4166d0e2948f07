"""A scratch folder with a program and its dump, and the command run in this process."""

from pathlib import Path

import pytest
from interface_support import BOUNDARIES, CONFLICT, Cli, Outcome

from bufferize.cli.main import main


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
