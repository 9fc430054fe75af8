"""`skep metastore`."""

import json

import pytest

from tools.metastore.calls import Metastore, api, new_partition, new_table
from tools.metastore.command import skep_metastore
from tools.metastore.proxy import Proxy


@pytest.fixture
def uri(server):
    return f"thrift://127.0.0.1:{server.metastore_port}"


@pytest.fixture
def table(hms):
    table = new_table(hms.database, "t", keys={"n": "int"}, comment='two\nlines, "quoted" \x1b[2J')
    hms.create_table(table)
    hms.add_partitions([new_partition(table, [n]) for n in range(12)])
    return table


def test_inspecting_gives_the_same_by_port_and_by_folder(server, hms, table, uri):
    name = f"{hms.database}.t"
    for words in (["tables", hms.database], ["show", name], ["show", f"{name}/n=3"], ["show", hms.database]):
        assert skep_metastore("--uri", uri, *words) == skep_metastore(*words, "--data-dir", server.data_dir)
    assert skep_metastore("--uri", uri, "partitions", name, "--filter", "n > 9") == "NAME\nn=10\nn=11\n"
    assert skep_metastore("--uri", uri, "tables", hms.database).splitlines() == [
        "NAME  TYPE           COMMENT",
        r't     MANAGED_TABLE  "two\u000alines, \"quoted\" \u001b[2J"',
    ]
    shown = json.loads(skep_metastore("--uri", uri, "--json", "show", name))
    assert shown["parameters"]["comment"] == table.parameters["comment"]
    assert shown["partition_keys"] == [{"name": "n", "type": "int", "comment": ""}]


def test_mistakes(uri, tmp_path):
    assert "no table or view" in skep_metastore("--uri", uri, "show", "default.gone", code=1)
    assert "no metastore in" in skep_metastore("--data-dir", tmp_path, "databases", code=1)
    assert "own metastore" in skep_metastore("--uri", uri, "backup", tmp_path / "b", code=1)
    assert "required" in skep_metastore("tables", code=2)
    assert list(tmp_path.iterdir()) == []


def test_probe(server):
    with Proxy(server.metastore_port, {"get_table", "get_catalogs"}) as proxy:
        calls = json.loads(skep_metastore("--uri", proxy.uri, "--json", "probe"))
    assert [call["call"] for call in calls if not call["supported"]] == ["get_table", "get_catalogs"]


def test_import_resumes_and_verifies(server, hms, table, uri, start_server, tmp_path):
    hms.create_table(new_table(hms.database, "measured"))
    figures = [
        api.ColumnStatisticsObj("id", "int", api.ColumnStatisticsData(longStats=api.LongColumnStatsData(1, 9, 0, 4)))
    ]
    hms.update_table_column_statistics(
        api.ColumnStatistics(api.ColumnStatisticsDesc(True, hms.database, "measured"), figures)
    )
    hms.create_function(api.Function("f", hms.database, "org.example.F", "tester", 1, 5, 1, []))
    target = ["--data-dir", tmp_path / "data", "--database", hms.database]
    with Proxy(server.metastore_port, {"get_partitions_by_names"}) as broken:
        assert "get_partitions_by_names" in skep_metastore("import", broken.uri, *target, code=1)
    assert "1 databases, 2 tables, 12 partitions and 1 functions" in skep_metastore("import", uri, *target)

    with Metastore(start_server("--metastore-only").metastore_port) as copy:
        assert copy.get_table(hms.database, "t") == hms.get_table(hms.database, "t")
        assert copy.get_partitions(hms.database, "t", -1) == hms.get_partitions(hms.database, "t", -1)
        assert copy.get_table_column_statistics(hms.database, "measured", "id").statsObj == figures
    hms.drop_partition(hms.database, "t", ["3"], True)
    assert f"DIFFERENT: {hms.database}.t/n=3 is not in the source" in skep_metastore("import", uri, *target, code=1)


def test_backup_and_restore_while_serving(start_server, tmp_path):
    server = start_server()
    own, backup = ["--data-dir", server.data_dir], tmp_path / "backup.sqlite"
    with server.connect() as sql:
        sql.run("CREATE TABLE t (id INT) PARTITIONED BY (n INT)", "INSERT INTO t PARTITION (n=1) VALUES (7)")
        skep_metastore(*own, "backup", backup)
        assert {file.stat().st_mode & 0o777 for file in (backup, *server.data_dir.glob("metastore.sqlite*"))} == {0o600}
        assert "already exists" in skep_metastore(*own, "backup", backup, code=1)
        sql.run("CREATE TABLE later (id INT)", "ALTER TABLE t ADD PARTITION (n=2)")

        (tmp_path / "junk").write_text("not a backup")
        assert "junk" in skep_metastore(*own, "restore", tmp_path / "junk", "--replace", code=1)
        assert "--replace" in skep_metastore(*own, "restore", backup, code=1)
        assert len(sql.rows("SHOW TABLES")) == 2
        skep_metastore(*own, "restore", backup, "--replace")
        assert (len(sql.rows("SHOW TABLES")), sql.rows("SHOW PARTITIONS t")) == (1, [("n=1",)])
        assert sql.rows("SELECT id FROM t WHERE n = 1") == [(7,)]

    skep_metastore("--data-dir", tmp_path / "fresh", "restore", backup)
    assert skep_metastore("--data-dir", tmp_path / "fresh", "partitions", "default.t") == "NAME\nn=1\n"
