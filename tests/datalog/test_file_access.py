"""Reading text in any usual encoding, and writing files all or nothing."""

import errno
import os
from pathlib import Path

import pytest

from bufferize.errors import BufferizeError
from bufferize.support.files import decode, read_text, write_file, write_files


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_marks_and_line_ends_are_removed(encoding):
    assert decode("\ufeffé\r\nb\rc\n".encode(encoding)) == "é\nb\nc\n"


def test_a_stray_byte_is_replaced():
    assert decode(b"// caf\xe9\n") == "// caf\ufffd\n"


def test_an_os_error_names_the_file(tmp_path):
    with pytest.raises(BufferizeError, match="none: error: cannot read: no such file"):
        read_text(tmp_path / "none")
    with pytest.raises(BufferizeError, match="cannot write: is a directory"):
        write_file(tmp_path, "text")


def test_writing_keeps_the_mode_and_the_link(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.write_text("old")
    target.chmod(0o640)
    link.symlink_to(target)
    write_file(link, b"new")
    assert contents(tmp_path) == {"target": "new", "link": "new"}
    assert link.is_symlink()
    assert target.stat().st_mode & 0o777 == 0o640


def test_streams_are_written_directly(capfd):
    write_file(Path(os.devnull), "gone")
    write_file(Path("/dev/stdout"), "one ")
    write_file(Path("/dev/stdout"), "two")
    assert capfd.readouterr().out == "one two"


def test_other_files_stay(tmp_path):
    write_files(tmp_path / "new" / "dump", {"a": "1", "notes": "mine"})
    write_files(tmp_path / "new" / "dump", {"a": "2", "b": b"3"})
    assert contents(tmp_path / "new" / "dump") == {"a": "2", "b": "3", "notes": "mine"}


def fail_second_call(monkeypatch, method, error):
    original, calls = getattr(Path, method), []

    def failing(*arguments):
        calls.append(arguments)
        if len(calls) == 2:
            raise error
        return original(*arguments)

    monkeypatch.setattr(Path, method, failing)


@pytest.mark.parametrize("folder", [".", "new/dump"])
@pytest.mark.parametrize("error", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left")])
def test_a_failure_while_writing_changes_nothing(tmp_path, monkeypatch, error, folder):
    write_files(tmp_path, {"a": "old", "b": "old"})
    fail_second_call(monkeypatch, "open", error)
    with pytest.raises(BufferizeError if isinstance(error, OSError) else KeyboardInterrupt):
        write_files(tmp_path / folder, {"a": "new", "b": "new"})
    monkeypatch.undo()
    assert contents(tmp_path) == {"a": "old", "b": "old"}


def test_ctrl_c_while_renaming_mixes_nothing(tmp_path, monkeypatch):
    write_files(tmp_path, {"a": "old", "b": "old"})
    fail_second_call(monkeypatch, "replace", KeyboardInterrupt())
    with pytest.raises(KeyboardInterrupt):
        write_files(tmp_path, {"a": "new", "b": "new"})
    assert contents(tmp_path) == {"a": "new", "b": "new"}
