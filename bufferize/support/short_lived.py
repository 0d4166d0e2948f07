"""Says whether this process ends with its one job, so that small leaks cost nothing."""

_is_declared = False
_kept: dict[type, object] = {}


def declare() -> None:
    global _is_declared
    _is_declared = True


def is_declared() -> bool:
    return _is_declared


def keep(costly: object) -> None:
    """Spare the time to take the last object of a class apart."""
    if _is_declared:
        _kept[type(costly)] = costly
