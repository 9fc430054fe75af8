import itertools

import pytest

from tools.metastore.calls import Metastore, api

numbers = itertools.count()


@pytest.fixture
def hms(server):
    """A connection to the shared server's metastore port. `hms.database` is a new, empty database in `hms.folder`."""
    with Metastore(server.metastore_port) as client:
        client.database = f"hms_{next(numbers)}"
        client.folder = server.warehouse / f"{client.database}.db"
        client.create_database(api.Database(client.database))
        yield client
