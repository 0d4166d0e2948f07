"""The programs that are measured: shipped models, a user's files, and generated modules."""

import lzma
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from benchmarks import ROOT

MODELS = ROOT / "benchmarks" / "models"


@dataclass(frozen=True)
class Model:
    """A `.mlir` or `.mlir.xz` file."""

    path: Path

    @property
    def name(self) -> str:
        return self.path.name.partition(".mlir")[0]

    @property
    def text(self) -> str:
        data = self.path.read_bytes()
        return (lzma.decompress(data) if self.path.suffix == ".xz" else data).decode()


def models_in(path: Path) -> list[Model]:
    """Return the model in a file, or those under a folder."""
    files = [path] if path.is_file() else [*path.rglob("*.mlir"), *path.rglob("*.mlir.xz")]
    return [Model(file) for file in sorted(files)]


class NothingChosen(Exception):
    """The pattern matches no input of a section."""


@dataclass(frozen=True)
class Choice:
    """What the command line asks of a section. `limit` is the CPU time that mlir-opt may take."""

    own: Sequence[Model] = ()
    only: str = "*"
    quick: bool = False
    limit: int = 10

    @property
    def repeats(self) -> int:
        return 1 if self.quick else 3

    def models(self, *folders: str) -> list[Model]:
        """Return the user's models, or else those that are shipped in these folders."""
        found = self.own or [model for folder in folders for model in models_in(MODELS / folder)]
        found = [model for model in found if fnmatch(model.name, self.only)]
        if not found:
            raise NothingChosen
        return sorted(found, key=lambda model: len(model.text))[:1] if self.quick else found

    def families(self, sizes: dict[str, Sequence[int]]) -> dict[str, Sequence[int]]:
        """Return the chosen families of generated modules, with their sizes."""
        found = {name: counts for name, counts in sizes.items() if fnmatch(name, self.only)}
        if not found:
            raise NothingChosen
        return dict.fromkeys([*found][:1], (10, 100)) if self.quick else found
