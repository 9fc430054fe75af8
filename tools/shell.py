"""Runs `skep sql` and beeline as a user would, for tests and benchmarks."""

import os
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tools.servers import PEERS, SKEP, peer_environment

# The flags for rows and nothing else.
BARE = ["--silent", "--outputformat=csv2", "--showHeader=false"]
# Beeline leaks its prompt into standard output, or under --silent the word null and the blanks that wipe it.
PROMPT = re.compile(r"\rnull *\rnull|0: jdbc:hive2://\S*?> |(\. )+\.?> ")


def results_in(beeline_output: bytes) -> str:
    return PROMPT.sub("", beeline_output.decode()).rstrip("\n")


def shell_environment(home: Path, **extra: str) -> dict[str, str]:
    """Without the preferences and URLs of whoever runs the tests."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("BEELINE_", "HIVE_"))}
    return {**kept, "HOME": str(home), "TZ": "UTC", "LC_ALL": "C.UTF-8", **extra}


def skep_sql(
    *args: object,
    home: Path,
    prefix: Sequence[str] = (),
    stdin: str = "",
    environment: dict[str, str] | None = None,
    **options: Any,
) -> subprocess.CompletedProcess[str]:
    """Line ends in the output stay as they were written."""
    done = subprocess.run(
        [*prefix, SKEP, "sql", *map(str, args)],
        input=stdin.encode(),
        capture_output=True,
        timeout=300,
        env=shell_environment(home, **(environment or {})),
        check=False,
        **options,
    )
    return subprocess.CompletedProcess(done.args, done.returncode, done.stdout.decode(), done.stderr.decode())


def beeline_command(home: Path) -> tuple[list[str], dict[str, str]]:
    """The command and its environment."""
    java_options = f"-Duser.home={home} -Dfile.encoding=UTF-8 -Djline.terminal=jline.UnsupportedTerminal"
    return [str(PEERS / "bin" / "beeline")], peer_environment(
        TZ="UTC", LC_ALL="C.UTF-8", SPARK_BEELINE_OPTS=java_options
    )
