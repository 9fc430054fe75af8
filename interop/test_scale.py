"""Memory, leaks and listings at a size that takes too long for tests/."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tools.answers import SqlError
from tools.footprint import churn_growth, peak_while_fetching


def test_a_result_ten_times_the_memory(start_server):
    server = start_server(settings={"skep.engine.memory": "2GB"})
    assert peak_while_fetching(server, result_bytes=20_000_000_000) < 300_000_000


def test_twenty_thousand_connections_leave_nothing_behind(start_server):
    assert churn_growth(start_server(), connections=20_000) < 16 << 20


def test_listing_4000_tables_reads_no_files(start_server):
    server = start_server()
    with server.connect() as dbt, server.connect() as other, ThreadPoolExecutor(1) as background:
        dbt.run("CREATE DATABASE marts", *(f"CREATE TABLE marts.t{n:04} (id INT) USING parquet" for n in range(4000)))
        # A file in the folder's place fails any attempt to list a table.
        shutil.rmtree(server.warehouse / "marts.db")
        (server.warehouse / "marts.db").touch()
        listing = background.submit(dbt.rows, "SHOW TABLE EXTENDED IN marts LIKE '*'")
        assert other.value("SELECT 1") == 1
        rows = listing.result()
    assert [row[:3] for row in rows] == [("marts", f"t{n:04}", False) for n in range(4000)]
    assert all("Provider: parquet" in row[3] and " |-- id: integer (nullable = true)" in row[3] for row in rows)


def test_grouping_five_times_the_memory_finishes_every_time(start_server):
    """It needs most memory while both threads begin to spill, which not every run sees."""
    rows = 10 << 20
    with start_server(settings={"skep.engine.memory": "400MB", "skep.engine.threads": 2}).connect() as client:
        notes = f"SELECT concat(lpad(id, 8, '0'), repeat('x', 184)) AS note FROM range({rows})"
        client.run(f"CREATE TABLE t STORED AS PARQUET AS {notes}")
        for _ in range(5):
            assert client.value("SELECT sum(n) FROM (SELECT count(*) AS n FROM t GROUP BY note) groups") == rows


def test_a_batch_of_huge_strings_is_refused_before_it_fills_the_memory(db):
    with pytest.raises(SqlError, match="strings of one batch"):
        db.run("SELECT max(length(repeat('a', int(100000000 + id)))) FROM range(2000)")
