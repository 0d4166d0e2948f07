"""Reads text as people really save it, and writes files so that a failure leaves the old ones."""

import codecs
import errno
import os
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from bufferize.errors import BufferizeError, Place

_MARKS = (  # UTF-32 comes first, because its little-endian mark starts with UTF-16's.
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_STREAMS = {"/dev/stdout": 1, "/dev/fd/1": 1, "/dev/stderr": 2, "/dev/fd/2": 2}


def decode(data: bytes) -> str:
    """Return the text in `data`, with "\\n" for each line end and U+FFFD for each stray byte."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8-sig")
    text = data.decode(encoding, errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_bytes(path: Path) -> bytes:
    """Return the contents of a file."""
    with _reporting("read", path):
        return path.read_bytes()


def read_text(path: Path) -> str:
    """Return the text of a file, as `decode` gives it."""
    return decode(read_bytes(path))


def spreadsheet_safe(cell: object) -> object:
    """Keep a spreadsheet from taking the text of a CSV cell for a formula."""
    if isinstance(cell, str) and cell.lstrip(" ").startswith(tuple("=+-@\t\r\n")):
        return f"'{cell}"
    return cell


def write_file(path: Path, content: str | bytes) -> None:
    """Replace a file in one step, keeping its mode and any link to it. Text is written as UTF-8."""
    _write_all({path: content})


def write_files(directory: Path, contents: Mapping[str, str | bytes]) -> None:
    """Replace all the named files or none. The directory is created, and its other files stay."""
    created: list[Path] = []
    try:
        with _reporting("create", directory):
            created = [folder for folder in (directory, *directory.parents) if not folder.exists()]
            directory.mkdir(parents=True, exist_ok=True)
        _write_all({directory / name: content for name, content in contents.items()})
    except BaseException:
        for folder in created:
            with suppress(OSError):
                folder.rmdir()
        raise


@contextmanager
def temporary_folder() -> Iterator[Path]:
    """Give a new folder, and remove it afterwards with all that it holds."""
    import tempfile

    try:
        folder = tempfile.TemporaryDirectory(prefix="bufferize-", ignore_cleanup_errors=True)
    except OSError as error:
        cause = (error.strerror or str(error)).lower()
        raise BufferizeError(f"cannot create a temporary folder: {cause}") from None
    with folder as name:
        yield Path(name)


def _write_all(contents: Mapping[Path, str | bytes]) -> None:
    staged: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            data = content.encode(errors="replace") if isinstance(content, str) else content
            with _reporting("write", path):
                _stage(path, data, staged)
        try:
            _publish(staged)
        except KeyboardInterrupt:
            _publish(staged)  # Stopping here would leave old and new files mixed.
            raise
    finally:
        for temporary in staged:
            with suppress(OSError):
                temporary.unlink()


def _stage(path: Path, data: bytes, staged: dict[Path, Path]) -> None:
    """Write `data` beside its target and note it in `staged`. Devices and pipes get it at once."""
    if str(path) in _STREAMS:  # Opening it again would truncate a file that the shell appends to.
        with open(_STREAMS[str(path)], "wb", closefd=False) as stream:
            stream.write(data)
        return
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        mode = None
    if mode is not None and not stat.S_ISREG(mode):
        path.write_bytes(data)
        return
    if mode is not None and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    target = path.resolve()
    temporary = target.with_name(f".bufferize-{os.urandom(8).hex()}.tmp")
    staged[temporary] = target
    with temporary.open("xb") as file:
        if mode is not None:
            temporary.chmod(stat.S_IMODE(mode))
        file.write(data)


def _publish(staged: Mapping[Path, Path]) -> None:
    for temporary, target in staged.items():
        if temporary.exists():
            with _reporting("write", target):
                temporary.replace(target)


@contextmanager
def _reporting(verb: str, path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # The reader has seen enough, which the command line treats as no fault.
    except OSError as error:
        cause = error.strerror or str(error)
        raise BufferizeError(f"cannot {verb}: {cause.lower()}", Place(str(path))) from None
