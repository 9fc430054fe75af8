"""Time and memory at ten times the size, each on a new server, and operators on five times the memory limit."""

import contextlib
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from bench.core import Bench, milliseconds, print_table
from tools.footprint import peak_megabytes
from tools.servers import Skep
from tools.wire_session import WireSession

# Sets up a job of some size, and gives the work that is timed.
type Job = Callable[[Skep, int], Callable[[], object]]

MEMORY_LIMIT_MB = 400
ROW_BYTES = 200


def query(sql: Callable[[int], str], table: Callable[[int], str] | None = None) -> Job:
    def set_up(server: Skep, size: int) -> Callable[[], object]:
        client = server.connect()
        if table:
            client.run(f"CREATE TABLE t {table(size)}")
        return partial(client.run, sql(size))

    return set_up


def sessions(server: Skep, count: int) -> Callable[[], object]:
    def open_all() -> None:
        with contextlib.ExitStack() as opened:
            for _ in range(count):
                opened.enter_context(WireSession(server.port)).rows("SELECT 1")

    return open_all


JOBS: dict[str, tuple[int, Job]] = {
    "rows, aggregated": (
        5_000_000,
        query(
            lambda _: "SELECT k, count(*), sum(id) FROM t GROUP BY k",
            lambda size: f"STORED AS PARQUET AS SELECT id, id % 100 AS k FROM range({size})",
        ),
    ),
    "partitions, all read": (
        1000,
        query(
            lambda _: "SELECT sum(id) FROM t",
            lambda size: f"PARTITIONED BY (p) STORED AS PARQUET AS SELECT id, id AS p FROM range({size})",
        ),
    ),
    "columns, all selected": (
        500,
        query(
            lambda _: "SELECT * FROM t",
            lambda size: (
                f"STORED AS PARQUET AS SELECT {', '.join(f'id + {n} c{n}' for n in range(size))} FROM range(10)"
            ),
        ),
    ),
    "sessions, each with a query": (90, sessions),
    "items of an `IN` list": (
        10_000,
        query(
            lambda size: f"SELECT count(*) FROM range(1000) WHERE id IN ({', '.join(map(str, range(0, 3 * size, 3)))})"
        ),
    ),
    "`UNION ALL` branches": (
        100,
        query(lambda size: " UNION ALL ".join(f"SELECT id + {n} FROM range(2)" for n in range(size))),
    ),
}


@contextlib.contextmanager
def new_server(bench: Bench, **settings: str) -> Iterator[Skep]:
    with (
        tempfile.TemporaryDirectory(dir=bench.folder) as folder,
        Skep(Path(folder) / "data", settings=settings) as skep,
    ):
        yield skep


def measure_growth(bench: Bench) -> None:
    rows = []
    for name, (size, job) in JOBS.items():
        times, peaks = [], []
        for factor in (1, 10):
            with new_server(bench) as server:
                times += bench.time(job(server, size * factor))
                peaks.append(f"{peak_megabytes(server):.0f} MB")
        rows.append([f"{size:,} {name}", *map(milliseconds, times), f"{times[1] / times[0]:.1f}", *peaks])
    print_table("Growth", ["", "time", "at 10 times", "ratio", "peak memory", "at 10 times"], rows)


def measure_spilling(bench: Bench) -> None:
    count = 5 * MEMORY_LIMIT_MB * 2**20 // ROW_BYTES
    padding = ROW_BYTES - 16
    operators = {
        "join": ("SELECT count(*) FROM t a JOIN t b ON a.id = b.id AND a.note = b.note", count),
        "sort": (f"SELECT id FROM t ORDER BY note LIMIT {count} OFFSET {count - 1}", count - 1),
        "aggregation": ("SELECT sum(n) FROM (SELECT count(*) AS n FROM t GROUP BY note) groups", count),
    }
    rows = []
    with new_server(bench, **{"skep.engine.memory": f"{MEMORY_LIMIT_MB}MB"}) as server, server.connect() as client:
        notes = f"SELECT id, concat(lpad(id, 8, '0'), repeat('x', {padding})) AS note FROM range({count})"
        client.run(f"CREATE TABLE t STORED AS PARQUET AS {notes}")
        for name, (sql, expected) in operators.items():
            start = time.perf_counter()
            answer = client.answer(sql)
            outcome = answer.get("error") or milliseconds(time.perf_counter() - start)
            bench.check(name, answer.get("rows") == [[expected]])
            rows.append([name, outcome, f"{peak_megabytes(server):.0f} MB"])
    title = f"{5 * MEMORY_LIMIT_MB:,} MB of rows with skep.engine.memory={MEMORY_LIMIT_MB}MB"
    print_table(title, ["", "time", "peak memory so far"], rows)


def run(bench: Bench) -> None:
    measure_growth(bench)
    measure_spilling(bench)
