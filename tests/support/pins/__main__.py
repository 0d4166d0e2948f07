"""Rewrite the decisions and the row budgets of pinned programs, but never their right results."""

import argparse
from pathlib import Path

from support.pins.files import Pin, paths
from support.pins.rows import decisions, row_counts

parser = argparse.ArgumentParser(prog="python -m support.pins", description=__doc__)
parser.add_argument("files", nargs="*", type=Path, help="default: all in tests/pins")
for pin in map(Pin, parser.parse_args().files or paths()):
    relations = pin.job().relations
    counts, decided = row_counts(relations), decisions(relations)
    if decided != pin.decisions:
        print(f"{pin.path.name}: the decisions have changed")
    for stage, rows in counts.items():
        if rows > pin.budget.get(stage, rows):
            print(f"{pin.path.name}: {stage} derives {rows} rows, up from {pin.budget[stage]}")
    pin.write(counts, decided)
