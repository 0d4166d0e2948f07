"""`make bench`: this package and mlir-opt side by side. docs/benchmarks.md gives the method."""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# The tests' `support` package finds MLIR's tools, and lowers code.
if str(ROOT / "tests") not in sys.path:
    sys.path.append(str(ROOT / "tests"))
