"""What earlier runs have found out, as one file for each key."""

import hashlib
import os
import pickle
from collections.abc import Iterable
from pathlib import Path
from typing import Any


def digest(*parts: object) -> str:
    """Return a short name for values that have a repeatable `repr`."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def stamp(files: Iterable[Path]) -> str:
    """Return a name for the present contents of files, any of which may be missing."""
    return digest([file.read_bytes() if file.is_file() else None for file in sorted(files)])


class Cache:
    """Several processes may share one, and an interrupted run leaves it whole."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()
        self._folder.mkdir(parents=True, exist_ok=True)

    def get(self, *key: str) -> Any:
        """Return what was put under `key`, or None."""
        path = self._folder / digest(*key)
        return pickle.loads(path.read_bytes()) if path.is_file() else None

    def put(self, value: object, *key: str) -> None:
        draft = self._folder / f"draft-{os.getpid()}"
        draft.write_bytes(pickle.dumps(value))
        draft.replace(self._folder / digest(*key))
