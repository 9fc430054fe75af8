"""Each route reads what the other wrote, at once."""

import threading

import pytest

from tools.answers import SqlError
from tools.routes import route_of

COLUMNS = "n INT, m DECIMAL(20,4), s STRING, c CHAR(4), d DATE, at TIMESTAMP, a ARRAY<STRING>, r STRUCT<x: DOUBLE>"
ROWS = """SELECT id, id / 8, nullif('s' || id, 's1'), 'c', date_add('2024-02-27', int(id)), timestamp_millis(id * 1500),
  array('a', string(id)), named_struct('x', id / 3)"""


def test_nothing_that_spark_has_cached_is_stale(sql, local):
    for layout in ["STORED AS PARQUET", "USING parquet", "USING parquet PARTITIONED BY (p)"]:
        local.run("DROP TABLE IF EXISTS t", f"CREATE TABLE t (n INT, p INT) {layout}")
        for change in ["INSERT INTO t SELECT 1, 1", "INSERT INTO t SELECT 2, 1", "INSERT OVERWRITE t SELECT 3, 1"]:
            local.run(change)
            assert sorted(sql.rows("TABLE t")) == sorted(local.rows("TABLE t"))
        local.run("ALTER TABLE t ADD COLUMNS (late INT)")
        assert sql.rows("SELECT n, late FROM t") == [(3, None)]


@pytest.mark.parametrize("layout", ["STORED AS PARQUET", "STORED AS ORC", "STORED AS TEXTFILE", "USING json"])
def test_each_route_reads_what_the_other_wrote(sql, local, layout):
    local.run(f"CREATE TABLE t ({COLUMNS}) {layout} PARTITIONED BY (p STRING, writer STRING)")
    for writer, client in [("local", local), ("remote", sql)]:
        client.run(
            f"INSERT INTO t {ROWS}, nullif('a/' || id % 3, 'a/0'), '{writer}' FROM range(9)",
            f"INSERT INTO t PARTITION (p = 'fixed', writer = '{writer}') {ROWS} FROM range(9)",
        )
    assert route_of(sql, "TABLE t").startswith("remote")
    answers = [
        client.rows(f"SELECT * EXCEPT (writer) FROM t WHERE writer = '{writer}' ORDER BY n, p")
        for client in (local, sql)
        for writer in ("local", "remote")
    ]
    assert len(answers[0]) == 18
    assert answers == [answers[0]] * 4


def test_parquet_is_committed_as_spark_wrote_it(skep, sql, local):
    sql.run("CREATE TABLE t AS SELECT id AS r0, id % 5 AS `c 1` FROM range(1000)")
    files = list(skep.warehouse.glob(f"{sql.database}.db/t/[!.]*"))
    assert files and all(path.name.endswith("-c000.snappy.parquet") for path in files)
    sql.run("INSERT OVERWRITE t SELECT r0 + 1, `c 1` FROM t WHERE r0 < 10", "INSERT INTO t SELECT * FROM t WHERE false")
    assert local.rows("SELECT count(*), sum(r0), sum(`c 1`) FROM t") == [(10, 55, 20)]


def test_buckets_written_through_spark_are_the_ones_it_expects(sql, local):
    sql.run("CREATE TABLE t USING parquet CLUSTERED BY (id) INTO 4 BUCKETS AS SELECT id FROM range(100)")
    assert sql.value("SELECT count(*) FROM t WHERE id IN (1, 2, 3, 50)") == 4
    assert local.value("SELECT count(DISTINCT input_file_name()) FROM t") == 4


@pytest.mark.parametrize(
    ("values", "kind"),
    [("'x' || id, 'a'", "CAST_INVALID_INPUT"), ("id * 100, 'a'", "ARITHMETIC_OVERFLOW"), ("1, 'long'", "EXCEED_LIMIT")],
)
def test_a_value_that_does_not_fit_fails_the_whole_write(skep, sql, local, values, kind):
    sql.run("CREATE TABLE t (y TINYINT, v VARCHAR(2))", "INSERT INTO t SELECT '4.9', 'ab  '")
    with pytest.raises(SqlError, match=rf"^\[{kind}"):
        sql.run(f"INSERT OVERWRITE t SELECT {values} FROM range(3)")
    assert local.rows("TABLE t") == [(4, "ab")]


@pytest.mark.parametrize("layout", ["AVRO", "SEQUENCEFILE", "RCFILE"])
def test_formats_that_only_spark_reads(sql, local, cluster, layout):
    with cluster.thrift.connect(database=sql.database) as spark:
        spark.run(
            f"CREATE TABLE old (n INT) PARTITIONED BY (p STRING) STORED AS {layout}",
            "INSERT INTO old VALUES (1, 'a'), (2, NULL)",
        )
    sql.run("SET skep.engine=auto", "CREATE TABLE new AS SELECT * FROM old")
    assert (
        sql.rows("SELECT * FROM old ORDER BY n") == local.rows("SELECT * FROM new ORDER BY n") == [(1, "a"), (2, None)]
    )


def test_a_read_never_sees_part_of_a_write(sql, local):
    overwrite = "INSERT OVERWRITE t SELECT {}, id FROM range(20)"
    local.run("CREATE TABLE t (version INT, p INT) USING parquet PARTITIONED BY (p)", overwrite.format(0))
    done = threading.Event()

    def write():
        for version in range(1, 25):
            local.run(overwrite.format(version))
            done.wait(0.3)
        done.set()

    writer = threading.Thread(target=write)
    writer.start()
    while not done.is_set():
        answer = sql.answer("SELECT count(*), max(version) - min(version) FROM t")
        assert answer.get("rows") == [[20, 0]] or "CONCURRENT_MODIFICATION" in answer["error"]
    writer.join()
    assert sql.rows("SELECT DISTINCT version FROM t") == [(24,)]
