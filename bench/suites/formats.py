"""Writing and scanning each format, an insert into 1,000 partitions, and the memory that a large insert takes."""

import itertools
from collections.abc import Callable
from functools import partial

from bench.core import Bench, milliseconds, print_table, seconds
from tools.answers import Client, rows_match
from tools.footprint import peak_megabytes
from tools.servers import Skep
from tools.tpc import Tpc

FORMATS = {"Parquet": "STORED AS PARQUET", "ORC": "STORED AS ORC", "text": "STORED AS TEXTFILE"}
COLUMNS = ["orderkey", "partkey", "suppkey", "linenumber", "quantity", "extendedprice", "discount", "tax", "returnflag"]
COLUMNS += ["linestatus", "shipdate", "commitdate", "receiptdate", "shipinstruct", "shipmode", "comment"]
SCANS = {
    "scan every column": f"SELECT {', '.join(f'max(l_{name})' for name in COLUMNS)} FROM {{}}",
    "scan 4 columns, filtered": (
        "SELECT l_shipmode, sum(l_extendedprice), count(*) FROM {} "
        "WHERE l_shipdate >= DATE '1996-01-01' AND l_discount > 0.05 GROUP BY l_shipmode"
    ),
}
PARTITIONS = 1000
MEMORY_LIMIT_MB = 256


def compare_with_spark(bench: Bench, skep: Client, spark: Client) -> None:
    rows = []
    numbers = itertools.count()

    def race(name: str, work: Callable[[Client], object], warm_up: bool = True) -> None:
        ours, theirs = bench.time(partial(work, skep), partial(work, spark), warm_up=warm_up)
        rows.append([name, milliseconds(ours), milliseconds(theirs), f"{theirs / ours:.1f}"])

    def check(name: str, sql: str) -> None:
        bench.check(name, rows_match(spark.execute(sql)[1], skep.execute(sql)[1], ordered=False))

    for name, clause in FORMATS.items():
        table = f"lineitem_{name}"
        for client in (skep, spark):
            client.run(f"CREATE TABLE {table} {clause} AS SELECT * FROM lineitem WHERE false")
        race(f"{name}: write", partial(Client.execute, sql=f"INSERT OVERWRITE TABLE {table} SELECT * FROM lineitem"))
        for scan, sql in SCANS.items():
            check(f"{name}: {scan}", sql.format(table))
            race(f"{name}: {scan}", partial(Client.execute, sql=sql.format(table)), warm_up=False)

    def fill_partitions(client: Client) -> None:
        table = f"days_{next(numbers)}"
        client.run(
            f"CREATE TABLE {table} (id BIGINT, note STRING) PARTITIONED BY (day INT) STORED AS PARQUET",
            f"INSERT INTO {table} PARTITION (day) SELECT id, string(id), int(id % {PARTITIONS}) FROM range(100000)",
            f"CREATE OR REPLACE TEMPORARY VIEW days AS SELECT * FROM {table}",
        )

    race(f"insert into {PARTITIONS:,} new partitions", fill_partitions, warm_up=False)
    check("partitions", "SELECT day, count(*), sum(id) FROM days WHERE day IN (0, 500, 999) GROUP BY day")
    print_table(f"File formats: {skep.value('SELECT count(*) FROM lineitem'):,} rows of lineitem",
                ["", "skep", "Spark", "Spark / skep"], rows)  # fmt: skip


def measure_memory(bench: Bench, name: str, clause: str) -> list[str]:
    row_bytes = 256
    count = 10 * MEMORY_LIMIT_MB * 2**20 // row_bytes
    with Skep(bench.folder / f"memory-{name}", settings={"skep.engine.memory": f"{MEMORY_LIMIT_MB}MB"}) as server:
        client = server.connect()
        client.run(f"CREATE TABLE t (id BIGINT, note STRING) PARTITIONED BY (p BIGINT) {clause}")
        insert = (
            f"INSERT INTO t SELECT id, concat(string(id), repeat('x', {row_bytes - 16})), id % 100 FROM range({count})"
        )
        elapsed = seconds(partial(client.run, insert))
        peak = peak_megabytes(server)
        files = len(list(server.warehouse.glob("t/*/*")))
        bench.check(f"large insert as {name}", client.value("SELECT count(*) FROM t") == count)
        client.run("DROP TABLE t PURGE")
    return [name, milliseconds(elapsed), f"{peak:.0f} MB", str(files)]


def run(bench: Bench) -> None:
    with bench.skep.connect() as skep, bench.spark.connect() as spark:
        for client in (skep, spark):
            Tpc("tpch", bench.scale / 4).create_tables(client, database="formats", only="lineitem")
        compare_with_spark(bench, skep, spark)
    print_table(
        f"Inserting {10 * MEMORY_LIMIT_MB:,} MB into 100 partitions with skep.engine.memory={MEMORY_LIMIT_MB}MB",
        ["", "time", "peak memory of the process", "files"],
        [measure_memory(bench, name, clause) for name, clause in FORMATS.items()],
    )
