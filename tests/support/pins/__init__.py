"""The programs in tests/pins, each with its right results and all that the rules decide for it.

`PYTHONPATH=tests python -m support.pins` rewrites the decisions after an intended change.
"""
