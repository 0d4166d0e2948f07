"""Compile and judge random programs. Exit with 1 if any fails, and save a small case for it."""

import argparse
import os
import secrets
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from support.tools import HOW_TO_INSTALL, mlir_bin

from tools.fuzz.campaign import BATCH, Campaign, Tally, run

REPORT_EVERY = 60


def _positive(text: str) -> int:
    if not text.isdigit() or not int(text):
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive number")
    return int(text)


def _campaign(argv: Sequence[str] | None) -> Campaign:
    parser = argparse.ArgumentParser(prog="python -m tools.fuzz", description=__doc__)
    add = parser.add_argument
    add("--seconds", type=_positive, help="start no batch after this (60 without --programs)")
    add("--programs", type=_positive, help="stop after this many")
    add("--seed", type=int, help="the first seed (a fresh one by default)")
    add("--jobs", type=_positive, default=os.cpu_count() or 1, help="worker processes")
    add("--out", type=Path, default=Path("out/fuzz"), help="the folder for cases (%(default)s)")
    add("--trials", type=int, default=250, help="the most compiles to reduce a case (%(default)s)")
    add("--damages", type=int, default=0, help="damaged outputs to verify for each program (0)")
    cli = parser.parse_args(argv)
    if cli.seed is not None and cli.seed < 0:
        parser.error("a seed cannot be negative")
    if mlir_bin() is None:
        parser.error(f"MLIR's tools were not found: {HOW_TO_INSTALL}")
    first = secrets.randbelow(10**8) * BATCH if cli.seed is None else cli.seed
    seconds = cli.seconds or (None if cli.programs else 60)
    return Campaign(first, seconds, cli.programs, cli.jobs, cli.out, cli.trials, cli.damages)


def main(argv: Sequence[str] | None = None) -> int:
    campaign, total = _campaign(argv), Tally()
    print(f"The first seed is {campaign.first}.", flush=True)
    reported, status = time.monotonic(), 0
    try:
        for tally in run(campaign):
            total.counts += tally.counts
            total.failures += tally.failures
            for line in tally.failures:
                print(line, flush=True)
            if time.monotonic() - reported > REPORT_EVERY:
                reported = time.monotonic()
                print(f"So far: {total}", file=sys.stderr, flush=True)
    except KeyboardInterrupt:
        status = 130
    print(f"{total}, in {sum(os.times()[:4]):.0f} s of CPU time")
    return status or int(bool(total.failures))


if __name__ == "__main__":
    sys.exit(main())
