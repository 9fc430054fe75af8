"""Where roles and grants are kept."""

import contextlib
import sqlite3

import pytest

from tools.metastore import privileges_tour
from tools.metastore.command import skep_metastore
from tools.users import SETTINGS, User


@pytest.fixture
def settings(tmp_path):
    return SETTINGS | {"hive.metastore.warehouse.dir": tmp_path / "warehouse"}


@pytest.fixture
def first(start_server, settings):
    server = start_server(settings=settings)
    privileges_tour.lay_out(server)
    return server


def test_they_outlast_a_kill(first, start_server, settings):
    first.kill()
    privileges_tour.check(start_server(settings=settings))


def test_a_backup_carries_them(first, start_server, settings, tmp_path):
    skep_metastore("--data-dir", first.data_dir, "backup", tmp_path / "backup")
    skep_metastore("--data-dir", tmp_path / "second", "restore", tmp_path / "backup")
    privileges_tour.check(start_server(data_dir=tmp_path / "second", settings=settings))


def test_an_import_carries_them(first, start_server, settings, tmp_path):
    first.stop()
    source = start_server("--metastore-only")
    for _ in range(2):
        skep_metastore("import", f"thrift://127.0.0.1:{source.metastore_port}", "--data-dir", tmp_path / "second")
    privileges_tour.check(start_server(data_dir=tmp_path / "second", settings=settings))


def test_a_remote_metastore_keeps_them(start_server, tmp_path):
    remote = start_server("--metastore-only", data_dir=tmp_path / "remote")
    server = start_server(settings=SETTINGS | {"hive.metastore.uris": f"thrift://127.0.0.1:{remote.metastore_port}"})
    privileges_tour.lay_out(server)
    privileges_tour.check(server)


def test_a_store_from_before_privileges_is_upgraded(first, start_server, settings, tmp_path):
    first.stop()
    old = first.data_dir / "metastore.sqlite"
    with contextlib.closing(sqlite3.connect(old)) as store:
        store.executescript("""
            DROP TABLE skep_roles; DROP TABLE skep_members; DROP TABLE skep_grants; DROP TABLE skep_places;
            DROP INDEX skep_tables_by_id; ALTER TABLE skep_file_work DROP COLUMN owner;
            UPDATE skep_counters SET value = 1 WHERE name = CAST('schema_version' AS BLOB);
        """)
    skep_metastore("--data-dir", tmp_path / "restored", "restore", old)
    for folder in (first.data_dir, tmp_path / "restored"):
        server = start_server(data_dir=folder, settings=settings)
        with User(server, "ann") as ann, User(server, "bob") as bob:
            assert "shop.pay" in bob.refusal(f"SELECT * FROM parquet.`{tmp_path}/warehouse/shop.db/pay`")
            ann.run("GRANT SELECT ON shop.pay TO USER bob")
            assert bob.value("SELECT amount FROM shop.pay") == 9
