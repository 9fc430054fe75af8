"""Reading and writing files. interop/storage holds each format against Spark."""

import bz2
import gzip
import itertools
import subprocess
import zlib
from pathlib import Path

import pytest

from tools.answers import SqlError
from tools.servers import ROOT

DATA = Path(__file__).parent / "data"
COMMAS = "ROW FORMAT DELIMITED FIELDS TERMINATED BY ','"
OPEN_CSV = "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'"
HIVE_JSON = "ROW FORMAT SERDE 'org.apache.hive.hcatalog.data.JsonSerDe'"
MULTI_DELIMIT = "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.MultiDelimitSerDe'"
COLUMNAR = ["STORED AS PARQUET", "STORED AS ORC"]
BEES = [(1, "queen"), (2, "drone")]


@pytest.fixture
def table_over(db, tmp_path):
    """Makes the table t over the given files, and gives its rows."""

    def create(definition, files, properties=""):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        properties = properties and f"TBLPROPERTIES ({properties})"
        db.run(f"CREATE TABLE t {definition} LOCATION '{tmp_path}' {properties}")
        return db.rows("SELECT * FROM t")

    return create


def data_files(folder):
    return sorted(path for path in folder.rglob("part-*") if "/.skep-" not in str(path))


@pytest.mark.parametrize("clause", [COMMAS, "USING csv"])
@pytest.mark.parametrize(
    ("name", "content"),
    {
        "no-last-newline": b"1,queen\n2,drone",
        "crlf": b"1,queen\r\n2,drone\r\n",
        "cr": b"1,queen\r2,drone\r",
        "bom": b"\xef\xbb\xbf1,queen\n2,drone\n",
        "utf-16": "1,queen\r\n2,drone\r\n".encode("utf-16"),
        "long-rows": b"1,queen,,\n2,drone,x\n",
        "two-members.gz": gzip.compress(b"1,que") + gzip.compress(b"en\n2,drone\n"),
        "two-streams.bz2": bz2.compress(b"1,queen\n") + bz2.compress(b"2,drone\n"),
        "bees.deflate": zlib.compress(b"1,queen\n2,drone\n"),
    }.items(),
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_text_as_people_save_it(table_over, clause, name, content):
    assert table_over(f"(tag INT, role STRING) {clause}", {name: content}) == BEES


def test_short_rows_and_bad_bytes(table_over):
    rows = table_over(f"(tag INT, role STRING) {COMMAS}", {"a": b"1\nx,\\N\n3,caf\xe9\n"})
    assert rows == [(1, None), (None, None), (3, "caf\ufffd")]


def test_nested_folders_are_read_and_hidden_names_are_not(table_over):
    files = {"HIVE_UNION_SUBDIR_1/a": "1\n2\n", "HIVE_UNION_SUBDIR_2/a": "3\n4\n5\n", "top": "6\n", "empty": ""}
    hidden = {"_SUCCESS": "0\n", ".a.crc": "0\n", "_temporary/a": "0\n", "a._COPYING_": "0\n"}
    assert table_over("(n INT) STORED AS TEXTFILE", files | hidden) == [(n,) for n in range(1, 7)]


def test_every_file_loses_its_header_and_footer(db, table_over):
    files = {f"day={day}/{name}": "mm\n1\n2\n3\ntotal\n" for day in (1, 2) for name in "ab"}
    properties = "'skip.header.line.count'='1', 'skip.footer.line.count'='1'"
    table_over("(mm INT) PARTITIONED BY (day INT) STORED AS TEXTFILE", files, properties)
    db.run("MSCK REPAIR TABLE t")
    assert sorted(db.rows("SELECT * FROM t")) == sorted([(mm, day) for mm in (1, 2, 3) for day in (1, 2)] * 2)
    assert db.value("SELECT count(*) FROM t") == 12
    db.run("INSERT INTO t VALUES (4, 3), (5, 3)")
    assert db.rows("SELECT mm FROM t WHERE day = 3") == [(4,), (5,)]


@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
@pytest.mark.parametrize("shift", range(3))
def test_no_line_is_lost_or_doubled_where_a_file_is_split(db, tmp_path, ending, shift):
    line = b"7," + b"x" * (1022 - len(ending)) + ending
    (tmp_path / "big").write_bytes(b"h" * (1023 - len(ending) + shift) + ending + line * 8300)
    db.run(f"CREATE TABLE t (n INT) {COMMAS} LOCATION '{tmp_path}' TBLPROPERTIES ('skip.header.line.count'='1')")
    assert db.rows("SELECT count(*), sum(n) FROM t") == [(8300, 7 * 8300)]


def test_gbk_with_a_long_delimiter(db, table_over, tmp_path):
    serde = f"{MULTI_DELIMIT} WITH SERDEPROPERTIES ('field.delim'='~^~', 'serialization.encoding'='GBK')"
    content = "蜂蜜~^~8\n".encode("gbk") + "蜂".encode("gbk")[:1] + b"\n"
    assert table_over(f"(item STRING, n INT) {serde}", {"a": content}) == [("蜂蜜", 8), ("\ufffd", None)]
    db.run("INSERT OVERWRITE t VALUES ('花粉', 1)")
    assert [path.read_bytes() for path in data_files(tmp_path)] == ["花粉~^~1\n".encode("gbk")]
    with pytest.raises(SqlError, match="GBK"):
        db.run("INSERT INTO t VALUES ('🐝', 2)")


@pytest.mark.parametrize(
    ("columns", "properties", "content", "rows"),
    [
        (
            "a STRING, b INT",
            "'field.delim'=',', 'serialization.null.format'=''",
            ",1\n\\N,\n",
            [(None, 1), ("\\N", None)],
        ),
        ("a INT, b STRING", "'field.delim'=',', 'serialization.last.column.takes.rest'='true'", "1,a,b", [(1, "a,b")]),
        ("a STRING, b INT", r"'field.delim'=',', 'escape.delim'='\\'", r"a\,b\nc,1", [("a,b\nc", 1)]),
        ("a INT, b INT", "'field.delim'='-2'", b"1\xfe2", [(1, 2)]),
        ("a INT, b INT", "'serialization.format'='9'", "1\t2", [(1, 2)]),
        ("a ARRAY<INT>", "'colelction.delim'='|'", "1|2", [("[1,2]",)]),
        ("a MAP<INT,INT>", "'collection.delim'='|', 'mapkey.delim'=':'", "1:2|1:3|x:4|5", [("{1:2,5:null}",)]),
        ("a BOOLEAN", "'hive.lazysimple.extended_boolean_literal'='true'", "T\n0\n", [(True,), (False,)]),
        ("a STRING", "'serialization.encoding'='ISO-8859-1'", b"caf\xe9", [("café",)]),
        (
            "a TIMESTAMP",
            "'timestamp.formats'=\"yyyy-MM-dd'T'HH:mm:ssZ,millis\"",
            "2031-07-01T10:00:00+08:00\n1500\n",
            [("2031-07-01 02:00:00",), ("1970-01-01 00:00:01.5",)],
        ),
    ],
)
def test_properties_of_delimited_text(table_over, columns, properties, content, rows):
    serde = f"ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe' WITH SERDEPROPERTIES ({properties})"
    assert table_over(f"({columns}) {serde}", {"a": content}) == rows


def test_null_defined_as_nothing(db, tmp_path):
    db.run(f"CREATE TABLE t (a STRING, b INT) {COMMAS} NULL DEFINED AS '' LOCATION '{tmp_path}'")
    db.run("INSERT INTO t VALUES (NULL, NULL)")
    assert [path.read_text() for path in data_files(tmp_path)] == [",\n"]
    assert db.rows("SELECT * FROM t") == [(None, None)]


@pytest.mark.parametrize(
    ("clause", "value"),
    [
        (COMMAS, "a,b"),
        (COMMAS, r"a\nb"),
        (OPEN_CSV, r"a\nb"),
        ("USING csv", r"a\nb"),
        ("USING csv", r"a\rb"),
        ("USING csv OPTIONS (multiLine true)", r"a\rb"),
    ],
)
def test_a_value_that_would_not_read_back_is_refused(db, clause, value):
    db.run(f"CREATE TABLE t (a STRING, b STRING) {clause}")
    with pytest.raises(SqlError, match="line break|delimiters"):
        db.run(f"INSERT INTO t VALUES ('fine', 'fine'), ('{value}', 'c')")
    assert db.rows("SELECT * FROM t") == []


@pytest.mark.parametrize(
    ("definition", "row"),
    [
        ("(a STRING) STORED AS PARQUET", "CAST(X'FF41' AS STRING)"),
        ("(a MAP<INT,ARRAY<STRING>>) STORED AS PARQUET", "map(1, array('é', NULL, CAST(X'FF41' AS STRING)))"),
        (r"(a STRING, b INT) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\'", "NULL, 1"),
        ("(a STRING) USING csv OPTIONS (quote '')", "NULL"),
    ],
)
def test_a_row_that_would_not_read_back_is_refused(db, definition, row):
    db.run(f"CREATE TABLE t {definition}")
    with pytest.raises(SqlError, match="would not read back"):
        db.run(f"INSERT INTO t SELECT {row}")
    assert db.rows("SELECT * FROM t") == []


@pytest.mark.parametrize(
    ("columns", "options"),
    [(["a"], "sep ','"), (["a"], "quote '|'"), (["a", "b"], r"sep '\t'"), (["a", "b"], "sep ' '")],
)
def test_a_csv_row_of_nulls_is_not_a_blank_line(db, columns, options):
    db.run(f"CREATE TABLE t ({', '.join(f'{name} STRING' for name in columns)}) USING csv OPTIONS ({options})")
    db.run(f"INSERT INTO t VALUES ({', '.join(['NULL'] * len(columns))})")
    assert db.rows("SELECT * FROM t") == [(None,) * len(columns)]


def test_a_large_map_in_text_keeps_the_first_value_of_each_key(db, tmp_path):
    entries = [f"{n}\3first of the values" for n in range(200_000)] + ["x\3y", "7\3second"]
    (tmp_path / "a").write_text("1\3short\n" + "\2".join(entries))
    db.run(f"CREATE TABLE t (m MAP<INT,STRING>) STORED AS TEXTFILE LOCATION '{tmp_path}'")
    assert db.rows("SELECT size(m), m[7] FROM t") == [(1, None), (200_000, "first of the values")]


def test_a_map_in_hive_json_keeps_the_last_value_of_each_key(table_over):
    content = '{"m": {"a": [1], "b": [5], "a": [2, 3]}, "d": {"x": 1, "4": 2}}\n' * 2
    rows = table_over(f"(m MAP<STRING,ARRAY<INT>>, d MAP<DECIMAL(3),INT>) {HIVE_JSON}", {"a": content})
    assert rows == [('{"a":[2,3],"b":[5]}', "{4:2}")] * 2


@pytest.mark.parametrize(("depth", "message"), [(4000, "outside the warehouse"), (100_000, "longer than")])
def test_a_very_deep_path_is_refused(db, depth, message):
    with pytest.raises(SqlError, match=message):
        db.run(f"CREATE TABLE t (n INT) LOCATION '{'/a' * depth}'")


def test_hive_json(db, table_over, tmp_path):
    lines = '{"TAG": 1, "x": [{}], "seen": "2031-07-01T10:00:00", "cells": {"7": [{"N": 1}]}}\n\n'
    lines += '{"tag": "2", "role": {"a": 1}}'
    columns = "(tag INT, role STRING, seen TIMESTAMP, cells MAP<INT,ARRAY<STRUCT<n:INT>>>)"
    rows = [(1, None, "2031-07-01 10:00:00", '{7:[{"n":1}]}'), (2, '{"a":1}', None, None)]
    assert table_over(f"{columns} {HIVE_JSON}", {"a": lines}) == rows
    db.run("INSERT OVERWRITE t SELECT * FROM t")
    assert db.rows("SELECT * FROM t") == rows
    (tmp_path / "broken").write_text('{"tag": "three"}')
    with pytest.raises(SqlError, match="broken.*three"):
        db.rows("SELECT * FROM t")
    db.run("ALTER TABLE t SET SERDEPROPERTIES ('ignore.malformed.json'='true')")
    assert db.rows("SELECT count(*), count(tag) FROM t") == [(3, 2)]


def test_a_json_array_is_a_row_for_each_element(table_over):
    content = "[\n" + ",\n".join(f'{{"n": {n}}}' for n in range(5000)) + "\n]"
    assert table_over("(n INT) USING json OPTIONS (multiLine true)", {"a": content}) == [(n,) for n in range(5000)]


@pytest.mark.parametrize("clause", [*COLUMNAR, "STORED AS TEXTFILE", HIVE_JSON, "USING json"])
def test_many_nested_rows_come_back(db, clause):
    rows = (
        "SELECT id, if(id % 7 = 0, NULL, transform(sequence(0, id % 4), "
        "n -> if(n = 2, NULL, repeat('ab', n * 9 + 1)))) AS a, "
        "if(id % 5 = 0, NULL, named_struct('m', map(string(id), array(id)), 'd', timestamp_seconds(id))) AS s "
        "FROM range(5000)"
    )
    db.run(f"CREATE TABLE t {clause} AS {rows}")
    assert db.rows("SELECT * FROM t ORDER BY id") == db.rows(f"{rows} ORDER BY id")


@pytest.mark.parametrize("clause", COLUMNAR)
def test_filters_skip_no_row_that_they_should_keep(db, clause):
    rows = (
        "SELECT if(id % 999 = 0, NULL, id) AS n, lpad(id, 6, '0') AS s, CAST(id / 100 AS DECIMAL(9,2)) AS d, "
        "date_add('1570-01-01', int(id)) AS day, if(id = 5, double('NaN'), id) AS x FROM range(30000)"
    )
    db.run(f"CREATE TABLE t {clause} AS {rows} ORDER BY id")
    for condition in [
        *["n = 10000", "n IN (3, 29999)", "n >= 20000", "n > 19999", "n < 10001", "n IS NULL", "s = '020000'"],
        *["d <= 100.00", "d = 1.5", "day = DATE '1570-01-02'", "day > DATE '1600-01-01'", "x > 1e9", "s LIKE '0299%'"],
    ]:
        assert db.rows(f"SELECT count(*), sum(n) FROM t WHERE {condition}") == db.rows(
            f"SELECT count(*), sum(n) FROM ({rows}) WHERE {condition}"
        ), condition


@pytest.mark.parametrize("clause", COLUMNAR)
def test_a_type_that_changed_later(db, clause):
    db.run(
        f"CREATE TABLE fees (due BIGINT) PARTITIONED BY (mo INT) {clause}",
        "INSERT INTO fees VALUES (42, 1)",
        "ALTER TABLE fees CHANGE due due DECIMAL(18,3)",
        "INSERT INTO fees VALUES (1.5, 2)",
    )
    assert db.rows("SELECT due FROM fees ORDER BY mo") == [("42.000",), ("1.500",)]
    assert db.value("SELECT sum(due) FROM fees") == "43.500"
    assert db.value("SELECT mo FROM fees WHERE due = 42") == 1


@pytest.mark.parametrize("clause", COLUMNAR)
def test_files_are_read_by_name_under_another_schema(db, table_over, tmp_path, clause):
    db.run(
        f"CREATE TABLE old {clause} LOCATION '{tmp_path}' AS SELECT 300 AS Small, 1.25 AS d, DATE '2031-07-01' AS day, "
        "array(named_struct('a', 1, 'b', 'x')) AS items, 'ab' AS code, 7 AS unused"
    )
    columns = (
        "code CHAR(3), items ARRAY<STRUCT<B:STRING,c:INT,a:BIGINT>>, small DOUBLE, d DECIMAL(9,4), day STRING, z INT"
    )
    assert table_over(f"({columns}) {clause}", {}) == [
        ("ab ", '[{"B":"x","c":null,"a":1}]', 300.0, "1.2500", "2031-07-01", None)
    ]
    for column, cause in [("small TINYINT", "300, which does not fit"), ("items INT", "where the table has INT")]:
        db.run("DROP TABLE t")
        with pytest.raises(SqlError, match=cause):
            table_over(f"({column}) {clause}", {})


@pytest.mark.parametrize(
    ("clause", "names", "properties"),
    [
        ("STORED AS ORC", ("_col0", "_col1"), ""),
        ("STORED AS ORC", ("a", "b"), "'orc.force.positional.evolution'='true'"),
        ("STORED AS PARQUET", ("a", "b"), "'parquet.column.index.access'='true'"),
    ],
)
def test_columns_by_position(db, table_over, tmp_path, clause, names, properties):
    db.run(f"CREATE TABLE old {clause} LOCATION '{tmp_path}' AS SELECT 3 AS `{names[0]}`, 'scout' AS `{names[1]}`")
    table_over(f"(tag INT, role STRING) {clause}", {}, properties)
    assert db.rows("SELECT role FROM t WHERE tag = 3") == [("scout",)]


@pytest.mark.parametrize("name", ["orc", "parquet"])
def test_old_dates_and_zones_in_files_by_hive(start_server, name):
    """Hive wrote these in Asia/Shanghai, with the old calendar. See data/README.md."""
    server = start_server(settings={"skep.allowed.paths": DATA}, environment={"TZ": "Asia/Shanghai"})
    with server.connect() as client:
        client.run(f"CREATE EXTERNAL TABLE t (day DATE, moment TIMESTAMP) STORED AS {name} LOCATION '{DATA / name}'")
        assert client.rows("SELECT * FROM t WHERE day = DATE '1200-03-15'") == [("1200-03-15", "2031-07-01 10:00:00")]


def test_parquet_is_not_read_as_text(db, table_over, tmp_path):
    db.run(f"CREATE TABLE old USING parquet LOCATION '{tmp_path}' AS SELECT 1 AS n")
    with pytest.raises(SqlError, match="Parquet, not text"):
        table_over("(n INT) STORED AS TEXTFILE", {})


def test_a_link_does_not_lead_out_of_the_allowed_folders(table_over, tmp_path):
    (tmp_path / "link").symlink_to(__file__)
    with pytest.raises(SqlError, match="skep.allowed.paths"):
        table_over("(line STRING) STORED AS TEXTFILE", {})


def test_partition_values_are_escaped(db, tmp_path):
    slots = {"2031-03-09 14:05:00": "2031-03-09 14%3A05%3A00", "in/out": "in%2Fout", "50%": "50%25", "..": ".."}
    db.run(f"CREATE TABLE t (n INT) PARTITIONED BY (slot STRING) LOCATION '{tmp_path}'")
    db.run("INSERT INTO t VALUES " + ", ".join(f"(1, '{slot}')" for slot in slots))
    assert {path.name for path in tmp_path.iterdir()} == {f"slot={name}" for name in slots.values()}
    for slot in slots:
        assert db.rows(f"SELECT * FROM t WHERE slot = '{slot}'") == [(1, slot)]


def test_a_join_skips_the_partitions_that_it_does_not_need(db, tmp_path):
    db.run(
        f"CREATE TABLE facts (n INT, day INT) USING parquet PARTITIONED BY (day) LOCATION '{tmp_path}'",
        "INSERT INTO facts SELECT id, id % 20 FROM range(2000) UNION ALL SELECT id, 0 FROM range(9000)",
        "CREATE TABLE days USING parquet AS SELECT * FROM VALUES (3, 'x'), (9, 'x'), (5, 'y') AS v(day, kind)",
    )
    data_files(tmp_path / "day=5")[0].write_text("never opened")
    assert db.value("SELECT count(n) FROM facts JOIN days USING (day) WHERE kind = 'x'") == 200


@pytest.mark.parametrize("clause", [*COLUMNAR, "STORED AS TEXTFILE"])
def test_rows_that_outgrow_memory_still_make_one_file_for_each_partition(start_server, clause):
    server = start_server(settings={"skep.engine.memory": "64MB", "skep.engine.threads": 2})
    with server.connect() as client:
        client.run(f"CREATE TABLE t (n BIGINT, pad STRING) PARTITIONED BY (p BIGINT) {clause}")
        client.run("INSERT INTO t SELECT id, repeat('x', 200), id % 30 FROM range(90000)")
        assert client.rows("SELECT count(DISTINCT n), count(*), count_if(n % 30 = p) FROM t") == [(90000,) * 3]
    assert len(data_files(server.warehouse)) == 30


def test_files_are_cut_by_size_and_by_rows_and_keep_a_sort(db, tmp_path):
    db.run(f"CREATE TABLE t (n BIGINT) STORED AS TEXTFILE LOCATION '{tmp_path}'")
    db.run("SET skep.write.file.size=1k", "INSERT INTO t SELECT id FROM range(300000) ORDER BY id DESC")
    assert len(data_files(tmp_path)) == 3
    assert "".join(map(Path.read_text, data_files(tmp_path))).split() == list(map(str, range(299999, -1, -1)))
    db.run("SET spark.sql.files.maxRecordsPerFile=4", "INSERT OVERWRITE t SELECT id FROM range(10)")
    assert [len(path.read_text().split()) for path in data_files(tmp_path)] == [4, 4, 2]


def test_the_limit_on_partitions(db):
    db.run("CREATE TABLE t (n INT) PARTITIONED BY (p INT)", "SET hive.exec.max.dynamic.partitions=5")
    with pytest.raises(SqlError, match="hive.exec.max.dynamic.partitions"):
        db.run("INSERT INTO t SELECT 1, id FROM range(6)")
    assert db.rows("SHOW PARTITIONS t") == []


@pytest.mark.parametrize("kind", ["DECIMAL(9,2)", "DECIMAL(38,0)", "DECIMAL(38,20)", "DECIMAL(38,38)"])
def test_orc_bounds_hold_each_decimal(db, kind):
    precision, scale = map(int, kind[8:-1].split(","))
    largest = "9" * (precision - scale) + "." + "9" * scale
    values = ["0.25", "-0.75", "-0.5", largest, f"-{largest}", "0.5"]
    db.run(f"CREATE TABLE t (d {kind}) STORED AS ORC", f"CREATE TABLE plain (d {kind}) STORED AS TEXTFILE")
    for count in range(2, len(values) + 1):
        rows = ", ".join(f"('{value}')" for value in values[:count])
        db.run(*(f"INSERT INTO {table} VALUES {rows}" for table in ("t", "plain")))
    for value, operator in itertools.product(values, ("<=", ">=")):
        query = f"SELECT count(*) FROM {{}} WHERE d {operator} CAST('{value}' AS {kind})"
        assert db.value(query.format("t")) == db.value(query.format("plain")) > 0


def test_a_time_that_orc_would_change_is_refused(db):
    kept = ["1969-12-31 23:59:58.5", "1969-12-31 23:59:59", "1969-12-31 23:59:59.0005", "1970-01-01 00:00:00.5"]
    db.run("CREATE TABLE t (at TIMESTAMP) STORED AS ORC", *(f"INSERT INTO t VALUES (TIMESTAMP '{at}')" for at in kept))
    with pytest.raises(SqlError, match="last second of 1969"):
        db.run("INSERT INTO t VALUES (TIMESTAMP '1969-12-31 23:59:59.5')")
    assert db.rows("SELECT * FROM t") == [(at,) for at in kept]


def test_the_signed_bounds_of_old_parquet_writers_skip_no_rows(db, tmp_path):
    db.run(f"CREATE TABLE t USING parquet LOCATION '{tmp_path}' AS VALUES ('ant'), ('蜂') AS v(name)")
    (path,) = data_files(tmp_path)
    ant, bee = b"\x03ant", b"\x03" + "蜂".encode()
    content = path.read_bytes()
    # In Thrift's compact form: max, min, null_count, and then perhaps distinct_count before max_value and min_value.
    head, _, tail = content.partition(b"\x18" + bee + b"\x18" + ant + b"\x16\x00")
    tail = tail[tail.index(b"\x18" + ant + b"\x11\x11\x00") + 7 :]
    changed = head + b"\x18" + ant + b"\x18" + bee + tail
    footer_size = int.from_bytes(content[-8:-4], "little") + len(changed) - len(content)
    path.write_bytes(changed[:-8] + footer_size.to_bytes(4, "little") + b"PAR1")
    assert db.rows("SELECT * FROM t WHERE name = 'ant'") == [("ant",)]


@pytest.mark.parametrize("codec", ["snappy", "gzip", "zstd", "lz4", "none"])
def test_parquet_in_the_types_that_old_hive_needs(db, codec):
    rows = (
        "SELECT id, if(id % 9 = 0, NULL, timestamp_micros(id * 7777777 - 9000000000)) AS at, "
        "array(timestamp_seconds(id % 3)) AS few, "
        "CAST(id / 100 - 5 AS DECIMAL(6,2)) AS short, CAST(-id * 1234567 AS DECIMAL(18,0)) AS long FROM range(130000)"
    )
    db.run(
        "SET spark.sql.parquet.writeLegacyFormat=true",
        f"CREATE TABLE t USING parquet OPTIONS (compression '{codec}') AS {rows}",
    )
    summary = "SELECT sum(hash(*)) FROM {} WHERE short < 1290"
    assert db.rows(summary.format("t")) == db.rows(summary.format(f"({rows})"))


def test_zstd_text_agrees_with_the_zstd_program(db, table_over, tmp_path):
    def zstd(*arguments, content):
        return subprocess.run([ROOT / ".env" / "bin" / "zstd", *arguments], input=content, capture_output=True).stdout

    assert table_over(f"(tag INT, role STRING) {COMMAS}", {"a.zst": zstd(content=b"1,queen\n2,drone\n")}) == BEES
    db.run(
        "SET hive.exec.compress.output=true",
        "SET mapreduce.output.fileoutputformat.compress.codec=org.apache.hadoop.io.compress.ZStandardCodec",
        "INSERT OVERWRITE t VALUES (3, 'scout')",
    )
    assert [(path.suffix, zstd("-d", content=path.read_bytes())) for path in data_files(tmp_path)] == [
        (".zst", b"3,scout\n")
    ]
