"""skep as a client of real Hive metastores."""

import json

from tools.metastore.calls import Metastore, api, new_partition, new_table
from tools.metastore.command import skep_metastore
from tools.metastore.workload import run_workload


def test_sql(hive, start_server):
    with start_server(settings={"hive.metastore.uris": hive.uri}).connect() as sql:
        run_workload(sql, "workload")


def test_dropping_a_database_spares_external_tables(hive, start_server):
    with start_server(settings={"hive.metastore.uris": hive.uri}).connect() as sql:
        folder = hive.warehouse / "spared.db" / "outer"
        sql.run("CREATE DATABASE spared", f"CREATE EXTERNAL TABLE spared.t (id INT) LOCATION '{folder}'")
        sql.run("INSERT INTO spared.t VALUES (1)", "DROP DATABASE spared CASCADE")
    assert list(folder.glob("[!._]*"))


def test_the_version_table_is_true(hive):
    def number(text):
        return tuple(map(int, text.split(".")))

    for call in json.loads(skep_metastore("--uri", hive.uri, "--json", "probe")):
        versions = call["hive_versions"].split()
        is_old_call = versions[0] == "before"
        expected = (
            number(hive.version) < number(versions[1]) if is_old_call else number(hive.version) >= number(versions[0])
        )
        assert call["supported"] == expected, call


def test_import(hive, start_server, tmp_path):
    table = new_table("imported", "t", keys={"town": "string"}, comment="kept")
    figures = [
        api.ColumnStatisticsObj("id", "int", api.ColumnStatisticsData(longStats=api.LongColumnStatsData(1, 9, 0, 4)))
    ]
    with Metastore(hive.port) as source:
        source.create_database(api.Database("imported"))
        source.create_table(table)
        source.create_table(new_table("imported", "measured"))
        description = api.ColumnStatisticsDesc(True, "imported", "measured")
        source.update_table_column_statistics(api.ColumnStatistics(description, figures, engine="hive"))
        source.add_partitions([new_partition(table, [town]) for town in ("a/b", "c d", "e")])
    (hive.warehouse / "imported.db/t/town=a%2Fb/rows").write_text("7\n")

    report = skep_metastore("import", hive.uri, "--data-dir", tmp_path / "data", "--database", "imported")
    assert "2 tables, 3 partitions" in report
    server = start_server(settings={"skep.allowed.paths": hive.warehouse})
    with server.connect() as sql, Metastore(server.metastore_port) as copy:
        assert sql.rows("SELECT * FROM imported.t") == [(7, "a/b")]
        assert (
            copy.get_table_column_statistics("imported", "measured", "id").statsObj[0].statsData.longStats.highValue
            == 9
        )
