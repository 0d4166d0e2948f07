"""An engine that is interrupted or dies leaves no process and no file behind."""

import os
import signal
import threading

import pytest
from datalog_support import load

from bufferize.datalog import evaluate
from bufferize.datalog.isolation import capture
from bufferize.errors import BufferizeError


def test_ctrl_c_stops_rules_that_never_end(tmp_path, monkeypatch):
    program = load(tmp_path, ".decl n(a: number) n(0). n(a + 1) :- n(a).")
    children = []
    fork = os.fork

    def fork_then_interrupt():
        child = fork()
        if child:
            children.append(child)
            signal.pthread_kill(threading.get_ident(), signal.SIGINT)
        return child

    monkeypatch.setattr(os, "fork", fork_then_interrupt)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            evaluate(program, {}, ["n"])
    finally:
        signal.signal(signal.SIGINT, previous)
    with pytest.raises(ChildProcessError):
        os.waitpid(children[0], os.WNOHANG)


def test_a_killed_grounder_is_reported():
    with pytest.raises(BufferizeError, match="killed by signal 9"):
        capture(lambda path: signal.raise_signal(signal.SIGKILL))


def test_a_grounder_without_memory_is_reported():
    def exhaust(path):
        raise MemoryError

    with pytest.raises(BufferizeError, match="failed: out of memory"):
        capture(exhaust)


def test_a_failing_souffle_is_quoted_and_leaves_no_files(tmp_path, monkeypatch):
    program = load(tmp_path, ".decl a() a().")
    (tmp_path / "souffle").write_text("#!/bin/sh\necho 'no space' >&2\nexit 3\n")
    (tmp_path / "souffle").chmod(0o755)
    (tmp_path / "scratch").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "scratch"))
    with pytest.raises(BufferizeError, match="failed with status 3\nnote: no space"):
        evaluate(program, {}, ["a"], "souffle")
    assert not list((tmp_path / "scratch").iterdir())
