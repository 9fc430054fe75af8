"""Runs every linter. With files, checks only those; with --fix, formats instead."""

import argparse
import subprocess
import sys
from pathlib import Path

from tools import clang_tidy, layers

ROOT = Path(__file__).resolve().parent.parent


def source_files(paths: list[str]) -> list[str]:
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *paths]
    names = subprocess.check_output(command, cwd=ROOT, text=True).split("\0")
    return [name for name in names if (ROOT / name).is_file()]


def succeeds(command: list[str], files: list[str]) -> bool:
    return not files or subprocess.run(command + files, cwd=ROOT, check=False).returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*")
    parser.add_argument("--fix", action="store_true")
    args = parser.parse_args()
    files = source_files(args.paths)
    cpp = [name for name in files if name.endswith((".cc", ".h"))]
    python = [name for name in files if name.endswith(".py")]
    if args.fix:
        results = [
            succeeds(["clang-format", "-i"], cpp),
            succeeds(["ruff", "check", "--quiet", "--fix"], python),
            succeeds(["ruff", "format", "--quiet"], python),
        ]
    else:
        results = [
            succeeds(["clang-format", "--dry-run", "--Werror"], cpp),
            succeeds(["ruff", "check"], python),
            succeeds(["ruff", "format", "--check"], python),
            not python or subprocess.run(["mypy"], cwd=ROOT, check=False).returncode == 0,
            layers.check(ROOT, cpp),
            clang_tidy.check(ROOT, [name for name in cpp if name.endswith(".cc")]),
        ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
