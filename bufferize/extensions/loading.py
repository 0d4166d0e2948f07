"""Load the descriptions in a file."""

import os
import sys
from pathlib import Path
from types import ModuleType

from bufferize.errors import BufferizeError, Place
from bufferize.extensions.description import Description, place_in
from bufferize.extensions.registry import held_back, register
from bufferize.support.files import read_text


def load_descriptions(path: str | os.PathLike[str]) -> list[str]:
    """Register the ops that a `.toml` or `.py` file describes, and return their names.

    A Python file is run. If the file has a fault, none of its ops is registered.
    """
    path = Path(path)
    if path.suffix.lower() == ".toml":
        from bufferize.extensions.toml_file import read_descriptions

        descriptions = read_descriptions(path)
    elif path.suffix.lower() == ".py":
        descriptions = _run(path)
    else:
        raise BufferizeError("op descriptions belong in a .toml or .py file", Place(str(path)))
    if not descriptions:
        raise BufferizeError("this file describes no op", Place(str(path)))
    register(descriptions)
    return [description.name for description in descriptions]


def _run(path: Path) -> list[Description]:
    text, file = read_text(path), str(path)
    module = ModuleType(f"bufferize_ops[{file}]")
    module.__file__ = file
    sys.modules[module.__name__] = module  # Dataclasses look their module up.
    try:
        with held_back() as descriptions:
            exec(compile(text, file, "exec", dont_inherit=True), module.__dict__)
    except BufferizeError:
        raise
    except Exception as error:
        if isinstance(error, SyntaxError) and error.filename == file:
            place = Place(file, error.lineno or 0, error.offset or 0)
            raise BufferizeError(error.msg, place) from error
        message = f"running this file raised {type(error).__name__}: {error}"
        raise BufferizeError(message, place_in(error, Place(file))) from error
    return descriptions
