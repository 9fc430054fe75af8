from functools import partial

import pytest

from tools.shell import BARE, skep_sql


@pytest.fixture
def shell(tmp_path):
    """`skep sql` with a home folder of its own, which is also where it runs."""
    return partial(skep_sql, home=tmp_path, cwd=tmp_path)


@pytest.fixture
def csv(shell, server):
    """The same, connected to the shared server, printing bare rows."""
    return partial(shell, "-u", server.url, *BARE)
