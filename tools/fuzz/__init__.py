"""`make fuzz`: compile random programs, judge the output, and save a small case for each fault."""

import sys
from pathlib import Path

# The tests' `support` package generates programs and runs them.
_TESTS = str(Path(__file__).resolve().parents[2] / "tests")
if _TESTS not in sys.path:
    sys.path.append(_TESTS)
