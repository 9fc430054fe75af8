"""Tables and partitions, where files matter or where skep follows Hive rather than Spark."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tools.answers import SqlError
from tools.wire_session import eventually


def location(db, table):
    details = {key: value for key, value, _ in db.rows(f"DESCRIBE FORMATTED {table}")}
    return Path(details["Location:"].removeprefix("file:"))


def partitions(db, table):
    return [name for (name,) in db.rows(f"SHOW PARTITIONS {table}")]


def test_overwrite_replaces_the_files_of_a_dropped_external_partition(db, tmp_path):
    db.run(
        f"CREATE EXTERNAL TABLE tolls (plate STRING) PARTITIONED BY (lane INT) STORED AS ORC LOCATION '{tmp_path}/t'",
        "INSERT INTO tolls PARTITION (lane=4) VALUES ('K1')",
        "ALTER TABLE tolls DROP PARTITION (lane=4)",
    )
    assert list((tmp_path / "t" / "lane=4").iterdir())
    db.run("INSERT OVERWRITE TABLE tolls PARTITION (lane=4) VALUES ('Z9')")
    assert db.rows("SELECT * FROM tolls") == [("Z9", 4)]


def test_overwrite_mode_belongs_to_the_session(server, db):
    db.run("CREATE TABLE visits (n INT, wk INT) USING parquet PARTITIONED BY (wk)")
    db.run("INSERT INTO visits VALUES (1, 1), (2, 2)")
    with server.connect(database=db.database) as other:
        other.run("SET spark.sql.sources.partitionOverwriteMode=dynamic", "INSERT OVERWRITE visits VALUES (3, 3)")
        assert partitions(db, "visits") == ["wk=1", "wk=2", "wk=3"]
        db.run("INSERT OVERWRITE visits VALUES (4, 3)")
        assert other.rows("SELECT * FROM visits") == [(4, 3)]


@pytest.mark.parametrize("storage", ["STORED AS PARQUET", "USING csv"])
def test_a_renamed_table_takes_its_folder_along(db, storage):
    create = f"CREATE TABLE stock (n INT) {storage} PARTITIONED BY (p INT)"
    db.run(create, "INSERT INTO stock SELECT id, id % 2 FROM range(6)", "ALTER TABLE stock RENAME TO stock_old", create)
    assert db.value("SELECT count(*) FROM stock") == 0
    db.run("DROP TABLE stock")
    assert db.value("SELECT count(*) FROM stock_old") == 6
    assert location(db, "stock_old").name == "stock_old"
    assert location(db, "stock_old PARTITION (p=1)") == location(db, "stock_old") / "p=1"


def test_a_renamed_external_table_moves_no_files(db, tmp_path):
    db.run(f"CREATE TABLE kept USING orc LOCATION '{tmp_path}/t' AS SELECT 1 AS n", "ALTER TABLE kept RENAME TO other")
    assert location(db, "other") == tmp_path / "t"
    assert db.rows("SELECT * FROM other") == [(1,)]


def test_a_table_moves_to_another_database(db):
    db.run(f"CREATE DATABASE {db.database}_to", "CREATE TABLE t AS SELECT 1 AS n")
    db.run(f"ALTER TABLE t RENAME TO {db.database}_to.u")
    assert db.rows(f"SELECT * FROM {db.database}_to.u") == [(1,)]


def test_a_database_folder_is_no_target_and_no_location(server, db):
    db.run("CREATE TABLE hens AS SELECT 1 AS n", "CREATE TABLE other (n INT) PARTITIONED BY (p INT)")
    for folder in (location(db, "hens").parent, server.warehouse):
        for sql in (
            f"INSERT OVERWRITE DIRECTORY '{folder}' SELECT 2",
            f"CREATE TABLE wide (n INT) LOCATION '{folder}'",
            f"ALTER TABLE other SET LOCATION '{folder}'",
            f"ALTER TABLE other ADD PARTITION (p=1) LOCATION '{folder}'",
        ):
            with pytest.raises(SqlError, match="holds the"):
                db.run(sql)
    assert db.rows("SELECT * FROM hens") == [(1,)]


def test_overwritten_directory_can_be_restored(db, tmp_path):
    out = tmp_path / "out"
    export = f"INSERT OVERWRITE LOCAL DIRECTORY '{out}' ROW FORMAT DELIMITED FIELDS TERMINATED BY ','"

    def contents():
        return [file.read_text() for file in out.iterdir() if not file.name.startswith(".")]

    db.run(f"{export} SELECT 1, NULL, 'a'", f"{export} SELECT 2, 2, 2")
    assert contents() == ["2,2,2\n"]
    (entry,) = (row[0] for row in db.rows("SHOW TRASH") if row[4] == f"file:{out}")
    db.run(f"RESTORE TRASH '{entry}'")
    assert contents() == ["1,\\N,a\n"]


@pytest.mark.parametrize(
    "loss",
    ["DROP TABLE t", "ALTER TABLE t DROP PARTITION (p=1)", "TRUNCATE TABLE t", "INSERT OVERWRITE t VALUES (9, 1)"],
)
def test_restore_undoes_the_last_loss(db, loss):
    db.run("CREATE TABLE t (n INT) PARTITIONED BY (p INT) STORED AS ORC", "INSERT INTO t VALUES (1, 1), (2, 2)", loss)
    db.run("RESTORE TABLE t")
    assert db.rows("SELECT * FROM t ORDER BY n") == [(1, 1), (2, 2)]


def test_restore_tells_a_stored_table_from_a_temporary_one(db):
    db.run("CREATE TABLE t AS SELECT 1 AS n", "INSERT OVERWRITE t VALUES (2)")
    db.run("CREATE TEMPORARY TABLE t AS SELECT 3 AS n", "INSERT OVERWRITE t VALUES (4)")
    with pytest.raises(SqlError, match="is a temporary table"):
        db.run("RESTORE TABLE t")
    db.run("DROP TABLE t", "RESTORE TABLE t")
    assert db.rows("SELECT n FROM t") == [(1,)]


def test_restore_keeps_to_the_catalog_that_is_named(server, start_server):
    settings = {"skep.catalog.other.uris": f"thrift://127.0.0.1:{server.metastore_port}"}
    with start_server(settings=settings).connect() as client:
        client.run("CREATE TABLE t AS SELECT 1 AS n", "INSERT OVERWRITE t VALUES (2)")
        with pytest.raises(SqlError, match="holds nothing for other"):
            client.run("RESTORE TABLE other.default.t")
        assert client.rows("SELECT n FROM t") == [(2,)]


def test_restore_spares_a_new_table_and_purge_leaves_nothing(db):
    db.run("CREATE TABLE t AS SELECT 1 AS n", "DROP TABLE t", "CREATE TABLE t AS SELECT 2 AS n")
    with pytest.raises(SqlError, match="another table"):
        db.run("RESTORE TABLE t")
    db.run("DROP TABLE t PURGE", "RESTORE TABLE t")
    assert db.rows("SELECT * FROM t") == [(1,)]
    assert db.rows(f"SHOW TRASH LIKE '{db.database}.t'") == []


def test_reads_see_other_sessions_and_other_programs(server, db):
    db.run("CREATE TABLE hives STORED AS TEXTFILE AS SELECT id FROM range(10)", "CACHE TABLE hives")
    assert db.value("SELECT count(*) FROM hives") == 10
    with server.connect(database=db.database) as other:
        other.run("INSERT INTO hives SELECT id FROM range(5)")
    assert db.value("SELECT count(*) FROM hives") == 15
    (location(db, "hives") / "from_elsewhere").write_text("1\n2\n")
    assert db.value("SELECT count(*) FROM hives") == 17


@pytest.mark.parametrize("stored_as", ["TEXTFILE", "PARQUET"])
def test_only_null_goes_to_the_default_partition(db, stored_as):
    db.run(f"CREATE TABLE t (n INT) PARTITIONED BY (grade STRING) STORED AS {stored_as}")
    db.run("INSERT INTO t VALUES (1, NULL), (2, 'NULL'), (3, '007'), (4, 'top')")
    assert db.rows("SELECT grade FROM t ORDER BY n") == [(None,), ("NULL",), ("007",), ("top",)]
    assert db.rows("SELECT n FROM t WHERE grade IS NULL") == [(1,)]
    assert db.rows("SELECT n FROM t WHERE grade IN ('7', '__HIVE_DEFAULT_PARTITION__')") == []
    assert (location(db, "t") / "grade=__HIVE_DEFAULT_PARTITION__").is_dir()


def test_chinese_partitions(db):
    db.run("CREATE TABLE shops (n INT) PARTITIONED BY (town STRING) STORED AS ORC")
    db.run(*(f"INSERT INTO shops PARTITION (town='{town}') VALUES (1)" for town in ("苏州", "杭州")))
    assert partitions(db, "shops") == ["town=杭州", "town=苏州"]
    assert db.rows("SELECT * FROM shops WHERE town = '苏州'") == [(1, "苏州")]
    db.run("ALTER TABLE shops DROP PARTITION (town='苏州')")
    assert [folder.name for folder in location(db, "shops").glob("town=*")] == ["town=杭州"]


def test_a_query_may_overwrite_what_it_reads(db):
    db.run("CREATE TABLE t (n INT) PARTITIONED BY (p INT) STORED AS PARQUET", "INSERT INTO t VALUES (1, 1), (2, 2)")
    db.run("INSERT OVERWRITE t PARTITION (p=1) SELECT sum(n) FROM t", "INSERT OVERWRITE t SELECT n * 10, p FROM t")
    assert db.rows("SELECT * FROM t ORDER BY p") == [(30, 1), (20, 2)]


def test_text_is_stored_in_a_number_column_only_if_it_fits(db):
    db.run("CREATE TABLE t (n INT) STORED AS ORC", "INSERT INTO t VALUES ('3')")
    for text in ("three", "3000000000"):
        with pytest.raises(SqlError, match=text):
            db.run(f"INSERT INTO t VALUES ('4'), ('{text}')")
    assert db.rows("SELECT * FROM t") == [(3,)]


def test_a_failed_branch_leaves_every_target_alone(db):
    db.run("CREATE TABLE a AS SELECT 1 AS n", "CREATE TABLE b LIKE a")
    with pytest.raises(SqlError, match="late"):
        db.run("FROM a INSERT OVERWRITE a SELECT 2 INSERT INTO b SELECT if(n = 1, raise_error('late'), 0)")
    assert db.rows("SELECT * FROM a") == [(1,)]


def test_strict_dynamic_partitions(db):
    db.run("CREATE TABLE t (n INT) PARTITIONED BY (p INT, q INT) STORED AS ORC")
    db.run("SET hive.exec.dynamic.partition.mode=strict", "INSERT INTO t PARTITION (p=1, q) VALUES (1, 1)")
    with pytest.raises(SqlError, match="strict"):
        db.run("INSERT INTO t VALUES (1, 1, 1)")


def test_load_data(db, tmp_path):
    for name, text in (("a.txt", "1,x\n"), ("b.txt", "2,y\n")):
        (tmp_path / name).write_text(text)
    db.run("CREATE TABLE t (n INT, s STRING) PARTITIONED BY (p INT) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','")
    db.run(f"LOAD DATA LOCAL INPATH '{tmp_path}/*.txt' INTO TABLE t PARTITION (p='01')")
    assert db.rows("SELECT * FROM t ORDER BY n") == [(1, "x", 1), (2, "y", 1)]
    db.run(f"LOAD DATA INPATH '{tmp_path}/b.txt' OVERWRITE INTO TABLE t PARTITION (p=1)")
    assert db.rows("SELECT * FROM t") == [(2, "y", 1)]
    assert [file.name for file in tmp_path.iterdir()] == ["a.txt"]
    with pytest.raises(SqlError, match="PARTITION clause"):
        db.run(f"LOAD DATA LOCAL INPATH '{tmp_path}/a.txt' INTO TABLE t")


def test_msck_reports_adds_and_drops(db, tmp_path):
    for folder in ("p=1", "p=02", "stray", "linked/p=3"):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "rows").write_text("7\n")
    db.run(f"CREATE EXTERNAL TABLE t (n INT) PARTITIONED BY (p INT) STORED AS TEXTFILE LOCATION '{tmp_path}'")
    db.run("ALTER TABLE t ADD PARTITION (p=4) PARTITION (p=5) LOCATION 'p=1' PARTITION (p=3) LOCATION 'linked/p=3'")
    (tmp_path / "p=4").rmdir()
    assert db.rows("MSCK TABLE t") == [("p=02", "not in the metastore"), ("p=4", "missing from the file system")]
    db.run("MSCK REPAIR TABLE t SYNC PARTITIONS")
    assert partitions(db, "t") == ["p=02", "p=3", "p=5"]
    assert db.rows("SELECT * FROM t WHERE p = 2") == [(7, 2)]
    db.run("ALTER TABLE t DROP PARTITION (p=2)")
    assert partitions(db, "t") == ["p=3", "p=5"]


def test_partitions_are_dropped_and_shown_by_comparison(db):
    db.run("CREATE TABLE t (n INT) PARTITIONED BY (p INT) STORED AS ORC")
    db.run("ALTER TABLE t ADD " + " ".join(f"PARTITION (p={p})" for p in (1, 2, 9, 10, 11, "NULL")))
    assert partitions(db, "t WHERE p > 1 ORDER BY p DESC LIMIT 3") == ["p=11", "p=10", "p=9"]
    db.run("ALTER TABLE t DROP PARTITION (p > 1, p <= 10)")
    assert partitions(db, "t") == ["p=1", "p=11", "p=__HIVE_DEFAULT_PARTITION__"]


def test_hive_changes_of_columns(db):
    db.run("CREATE TABLE t (a INT, b STRING) STORED AS TEXTFILE", "INSERT INTO t VALUES (1, '2')")
    db.run("ALTER TABLE t CHANGE COLUMN a wide BIGINT COMMENT 'was a'")
    assert db.execute("SELECT * FROM t") == ([["wide", "bigint"], ["b", "string"]], [[1, "2"]])
    db.run("ALTER TABLE t REPLACE COLUMNS (only STRING)")
    assert db.rows("SELECT * FROM t") == [("1",)]


def test_partitions_keep_their_own_format(db):
    db.run("CREATE TABLE t (n INT) PARTITIONED BY (p INT) STORED AS TEXTFILE", "INSERT INTO t VALUES (1, 1), (2, 2)")
    db.run("ALTER TABLE t SET FILEFORMAT PARQUET", "INSERT INTO t VALUES (3, 3)", "INSERT OVERWRITE t VALUES (4, 2)")
    assert db.rows("SELECT * FROM t ORDER BY p") == [(1, 1), (4, 2), (3, 3)]


def test_external_data_outlives_its_table_and_database(db):
    db.run(f"CREATE DATABASE {db.database}_x", f"USE {db.database}_x")
    db.run("CREATE TABLE t STORED AS ORC AS SELECT 1 AS n", "ALTER TABLE t SET TBLPROPERTIES ('EXTERNAL'='true')")
    with pytest.raises(SqlError, match="external"):
        db.run("TRUNCATE TABLE t")
    db.run(f"DROP DATABASE {db.database}_x CASCADE", f"CREATE DATABASE {db.database}_x")
    with pytest.raises(SqlError, match="already holds files"):
        db.run("CREATE TABLE t (n INT) STORED AS ORC")
    db.run("CREATE EXTERNAL TABLE t (n INT) STORED AS ORC")
    assert db.rows("SELECT * FROM t") == [(1,)]


def test_temporary_tables_hide_stored_ones_from_one_session(server, db):
    db.run("CREATE TABLE t AS SELECT 'stored' AS s")
    with server.connect(database=db.database) as other:
        other.run("CREATE TEMPORARY TABLE t AS SELECT 'own' AS s", f"INSERT INTO {db.database}.t VALUES ('more')")
        assert other.rows("SELECT s FROM t ORDER BY s") == [("more",), ("own",)]
        assert db.rows("SELECT s FROM t") == [("stored",)]
        with pytest.raises(SqlError, match="temporary table t"):
            other.run("CREATE VIEW v AS SELECT * FROM t")
        other.run("ALTER TABLE t RENAME TO u")
        assert other.rows("SHOW TABLES") == [("t",), ("u",)]
        folder = location(other, "u")
        assert folder.exists()
    eventually(lambda: not folder.exists())  # The last statement's thread may hold the session a moment longer.


@pytest.mark.parametrize(
    ("definition", "cause"),
    [
        ("STORED AS AVRO", "AVRO"),
        ("STORED AS SEQUENCEFILE", "SEQUENCEFILE"),
        ("STORED AS RCFILE", "RCFILE"),
        ("ROW FORMAT SERDE 'com.example.Odd'", "com.example.Odd"),
    ],
)
def test_formats_that_skep_lacks_are_refused_by_name(db, definition, cause):
    db.run(f"CREATE TABLE t (n INT) {definition}")
    for sql in ("SELECT count(*) FROM t", "INSERT INTO t VALUES (1)"):
        with pytest.raises(SqlError, match=cause):
            db.run(sql)
    db.run("DESCRIBE FORMATTED t", "DROP TABLE t")


@pytest.mark.parametrize(
    ("definition", "cause"),
    [
        ("STORED AS ORC TBLPROPERTIES ('transactional'='true')", "ACID"),
        ("STORED BY ICEBERG", "ICEBERG"),
        ("USING delta", "delta"),
        ("TBLPROPERTIES ('spark.sql.sources.provider'='csv')", "spark.sql.sources.provider"),
        ("LOCATION '/etc'", "skep.allowed.paths"),
    ],
)
def test_tables_that_skep_does_not_create(db, definition, cause):
    with pytest.raises(SqlError, match=cause):
        db.run(f"CREATE TABLE t (n INT) {definition}")
    assert db.rows("SHOW TABLES") == []


def test_if_exists_passes_over_another_kind_of_object(db):
    db.run("CREATE TABLE t (n INT)", "CREATE VIEW v AS SELECT 1 AS n")
    db.run("DROP TABLE IF EXISTS v", "DROP VIEW IF EXISTS t", "DROP MATERIALIZED VIEW IF EXISTS v")
    assert db.rows("SHOW TABLES") == [("t",), ("v",)]


def test_buckets_that_skep_cannot_hash_are_refused(db, tmp_path):
    buckets = "CLUSTERED BY (k) INTO 2 BUCKETS STORED AS TEXTFILE"
    db.run(f"CREATE TABLE v3 (k INT) {buckets} TBLPROPERTIES ('bucketing_version'='3')")
    db.run(f"CREATE TABLE by_decimal (k DECIMAL) {buckets}", f"CREATE TABLE t (k INT) {buckets}")
    for sql, cause in (
        ("INSERT INTO v3 VALUES (1)", "bucketing_version"),
        ("INSERT INTO by_decimal VALUES (1)", "DECIMAL"),
        (f"LOAD DATA INPATH '{tmp_path}' INTO TABLE t", "bucketed"),
    ):
        with pytest.raises(SqlError, match=cause):
            db.run(sql)


def test_hive_buckets_are_named_and_sorted(db):
    db.run("CREATE TABLE t (k INT) CLUSTERED BY (k) SORTED BY (k DESC) INTO 3 BUCKETS STORED AS TEXTFILE")
    db.run("INSERT INTO t SELECT id FROM range(6)")
    files = {file.name[:8]: file.read_text() for file in location(db, "t").glob("0*")}
    assert files == {"00000_0_": "3\n0\n", "00001_0_": "4\n1\n", "00002_0_": "5\n2\n"}


@pytest.mark.parametrize("provider", ["parquet", "orc"])
def test_columns_are_inferred_from_files(db, tmp_path, provider):
    db.run(
        f"""CREATE TABLE source USING {provider} PARTITIONED BY (day, hr, town) LOCATION '{tmp_path}' AS
        SELECT 1.5 AS Amount, array(named_struct('at', TIMESTAMP '2031-03-09 14:05:00')) AS events,
               DATE '2031-03-09' AS day, CAST(id AS INT) AS hr, if(id = 0, NULL, 'a/b') AS town FROM range(2)"""
    )
    expected = db.execute("SELECT * FROM source ORDER BY hr")
    assert db.execute(f"SELECT * FROM {provider}.`{tmp_path}` ORDER BY hr") == expected
    db.run(f"CREATE TABLE copy USING {provider} LOCATION '{tmp_path}'", "MSCK REPAIR TABLE copy")
    assert db.rows("DESCRIBE copy") == db.rows("DESCRIBE source")
    assert db.execute("SELECT * FROM copy ORDER BY hr") == expected
    db.run(f"CREATE TEMPORARY VIEW v USING {provider} OPTIONS (path '{tmp_path}')")
    assert db.rows("SELECT hr FROM v WHERE town = 'a/b'") == [(1,)]
    file = next(tmp_path.glob(f"day=*/hr=1/*/*.{provider}"))
    assert db.rows(f"SELECT amount FROM {provider}.`{file}`") == [("1.5",)]


def test_files_that_give_no_columns(db, tmp_path):
    (tmp_path / "rows").write_text("plain text\n")
    for source, cause in (
        (f"parquet.`{tmp_path}`", "another format"),
        (f"orc.`{tmp_path}`", "another format"),
        (f"csv.`{tmp_path}`", "only from Parquet and ORC"),
        (f"parquet.`{tmp_path}/absent`", "no file"),
        ("parquet.`/etc/passwd`", "skep.allowed.paths"),
    ):
        with pytest.raises(SqlError, match=cause):
            db.run(f"SELECT * FROM {source}")


def test_a_table_that_is_being_swapped_never_reads_as_empty(server, db):
    create = "CREATE TABLE {} STORED AS TEXTFILE AS SELECT id FROM range(3)"
    db.run(create.format("t"))

    def swap():
        with server.connect(database=db.database) as other:
            for _ in range(15):
                other.run(create.format("new"), "ALTER TABLE t RENAME TO old", "ALTER TABLE new RENAME TO t")
                other.run("DROP TABLE old")

    with ThreadPoolExecutor(1) as pool:
        swapping = pool.submit(swap)
        while not swapping.done():
            answer = db.answer("SELECT count(id) FROM t")
            assert answer.get("rows", [[3]]) == [[3]]
        swapping.result()
    assert db.value("SELECT count(id) FROM t") == 3


def test_a_partition_that_is_being_renamed_is_read_once(server, db):
    db.run("CREATE TABLE t STORED AS TEXTFILE PARTITIONED BY (p) AS SELECT id, 0 AS p FROM range(3)")

    def rename():
        with server.connect(database=db.database) as other:
            other.run(*(f"ALTER TABLE t PARTITION (p={p}) RENAME TO PARTITION (p={p + 1})" for p in range(30)))

    with ThreadPoolExecutor(1) as pool:
        renaming = pool.submit(rename)
        while not renaming.done():
            assert db.answer("SELECT count(id) FROM t").get("rows", [[3]]) == [[3]]
        renaming.result()
    assert db.rows("SELECT count(id), max(p) FROM t") == [(3, 30)]
