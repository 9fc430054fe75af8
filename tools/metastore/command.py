"""Runs `skep metastore`."""

import subprocess

from tools.servers import SKEP


def skep_metastore(*words: object, code: int = 0) -> str:
    """Checks its exit code, and gives its output, or its errors if it is to fail."""
    done = subprocess.run([SKEP, "metastore", *map(str, words)], capture_output=True, text=True, check=False)
    assert done.returncode == code, done.stderr
    return done.stderr if code else done.stdout
