"""The line that shows the progress of long work."""

import os
import pty
import re
import subprocess
import sys
from contextlib import suppress

# The script raises the timer's signal itself, so that nothing depends on the clock.
SCRIPT = """
import signal
from bufferize.support import progress
with progress.shown(delay=3600):
    progress.stage("quick")
    progress.stage("slow")
    if callable(signal.getsignal(signal.SIGALRM)):
        signal.raise_signal(signal.SIGALRM)
        progress.hide()
        signal.raise_signal(signal.SIGALRM)
"""
ENVIRONMENT = {**os.environ, "TERM": "xterm"}


def on_terminal(script):
    ours, theirs = pty.openpty()
    subprocess.run([sys.executable, "-c", script], stderr=theirs, env=ENVIRONMENT, check=True)
    os.close(theirs)
    shown = b""
    with suppress(OSError):  # Linux ends a terminal's output with an error.
        while data := os.read(ours, 4096):
            shown += data
    os.close(ours)
    return shown


def test_a_terminal_sees_the_stage_and_then_a_clean_line():
    assert re.fullmatch(rb"\r\x1b\[Kslow\.\.\. \d+ s\r\x1b\[K", on_terminal(SCRIPT))


def test_the_timer_draws_the_line():
    script = """
import signal
from bufferize.support import progress
with progress.shown(delay=0.001):
    progress.stage("waiting")
    signal.pause()
"""
    assert b"waiting... " in on_terminal(script)


def test_a_pipe_sees_nothing():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, env=ENVIRONMENT)
    assert (done.returncode, done.stderr) == (0, b"")
