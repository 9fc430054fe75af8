import shutil

import pytest

from tools.servers import BUILD, Skep


@pytest.fixture(scope="session")
def code(tmp_path_factory):
    """The folder that servers may load from. It has probes.so."""
    folder = tmp_path_factory.mktemp("code")
    shutil.copy(BUILD / "src" / "udf" / "libudf_probes.so", folder / "probes.so")
    return folder


@pytest.fixture(scope="session")
def server(tmp_path_factory, code):
    settings = {"skep.udf.paths": code, "skep.udf.transform": "true", "skep.udf.memory": "512m"}
    with Skep(tmp_path_factory.mktemp("udf") / "data", settings=settings) as skep:
        yield skep


@pytest.fixture(scope="session")
def declare(code):
    """Gives a session these functions of a library."""

    def declare_in(client, *names, library=code / "probes.so"):
        client.run(*(f"CREATE TEMPORARY FUNCTION {name} AS '{name}' USING FILE '{library}'" for name in names))
        return client

    return declare_in
