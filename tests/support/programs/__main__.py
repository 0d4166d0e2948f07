"""Print the random program of one seed, or one module with the programs of several."""

import argparse

from support.programs import FAMILIES, KINDS, batch, program, storage

parser = argparse.ArgumentParser(
    prog="python -m support.programs",
    description=__doc__,
    epilog=f"kinds of ops: {', '.join(KINDS)}. Of the others: {', '.join(sorted(storage.STEPS))}",
)
parser.add_argument("seeds", nargs="+", type=int, metavar="SEED")
parser.add_argument("--family", choices=FAMILIES, default="ops", help="the generator")
parser.add_argument("--size", type=int, help="the number of top-level steps")
parser.add_argument("--without", nargs="+", default=[], metavar="KIND", help="names or globs")
cli = parser.parse_args()
try:
    if len(cli.seeds) == 1:
        text, _ = program(cli.seeds[0], cli.size, cli.without, cli.family)
    else:
        text, _ = batch(cli.seeds, cli.size, cli.without, cli.family)
except ValueError as error:
    parser.error(str(error))
print(text, end="")
