"""Roles and grants in PostgreSQL, and in real Hive metastores."""

import pytest

from tools.metastore import privileges_tour
from tools.metastore.calls import Metastore, api
from tools.metastore.command import skep_metastore
from tools.metastore.peers import HIVE_VERSIONS, HiveMetastore
from tools.users import SETTINGS


def test_servers_on_one_postgres_share_them(postgres, start_server, tmp_path):
    shared = {"skep.metastore.url": postgres.create_database("skep"), "hive.metastore.warehouse.dir": tmp_path / "w"}
    first, second = (start_server(data_dir=tmp_path / name, settings=SETTINGS | shared) for name in "ab")
    privileges_tour.lay_out(first)
    privileges_tour.check(second)


@pytest.mark.parametrize("version", [version for version in HIVE_VERSIONS if version >= "1"])
def test_a_hive_metastore_keeps_them_and_an_import_carries_them(version, postgres, start_server, tmp_path):
    with HiveMetastore(version, tmp_path / "hive", postgres if version >= "4" else None) as hive:
        server = start_server(settings=SETTINGS | {"hive.metastore.uris": hive.uri})
        privileges_tour.lay_out(server)
        with Metastore(hive.port) as hms:  # As HiveServer2 asks.
            pay = api.HiveObjectRef(api.HiveObjectType.TABLE, "shop", "pay")
            assert len(hms.get_privilege_set(pay, "ann", []).userPrivileges["ann"]) == 4
            assert len(hms.get_privilege_set(pay, "bob", []).rolePrivileges["clerks"]) == 2
        skep_metastore("import", hive.uri, "--data-dir", tmp_path / "copy")
        privileges_tour.check(server)
    settings = SETTINGS | {"hive.metastore.warehouse.dir": hive.warehouse}
    privileges_tour.check(start_server(data_dir=tmp_path / "copy", settings=settings))
