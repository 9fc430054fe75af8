"""Times skep beside its peers, in one run and on the same files. Prints Markdown tables."""

import argparse
import importlib
import pkgutil
import sys
import tempfile
from pathlib import Path

from bench import suites
from bench.core import Bench, describe_machine


def main() -> int:
    names = [module.name for module in pkgutil.iter_modules(suites.__path__)]
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("suites", nargs="*", choices=names, metavar="SUITE", help=f"{', '.join(names)}; all by default")
    parser.add_argument("--runs", type=int, default=3, help="timed runs of each item, after one to warm up")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the size of the data")
    peers = ["Spark", "Trino", "Sail"]
    parser.add_argument("--without", nargs="+", default=[], choices=peers, help="peers to leave out of a comparison")
    args = parser.parse_args()
    print(describe_machine(), flush=True)
    with (
        tempfile.TemporaryDirectory(prefix="skep-bench-") as folder,
        Bench(Path(folder), args.runs, args.scale, args.without) as bench,
    ):
        for name in args.suites or names:
            importlib.import_module(f"bench.suites.{name}").run(bench)
    return int(bench.wrong_answers > 0)


if __name__ == "__main__":
    sys.exit(main())
