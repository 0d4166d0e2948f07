"""A file in memory, for libraries that write much faster to a path than to a callback."""

import os
from collections.abc import Callable


def written_by(write: Callable[[str], None]) -> bytes | None:
    """Return what `write` puts into the file that it is given, or None if there is no such file.

    There is none under a limit on the size of files, since MLIR aborts if a write fails.
    """
    if not hasattr(os, "memfd_create") or not os.path.isdir("/dev/fd"):
        return None
    import resource

    if resource.getrlimit(resource.RLIMIT_FSIZE)[0] != resource.RLIM_INFINITY:
        return None
    with open(os.memfd_create("output"), "rb") as file:
        write(f"/dev/fd/{file.fileno()}")
        return file.read()
