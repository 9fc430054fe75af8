"""skep's metastore beside Hive 4.0.1's on one PostgreSQL, and a filter among very many partitions.

Requests are encoded beforehand and replies are not decoded while the clock runs, so the times are the servers'.
"""

import socket
import statistics
from collections.abc import Callable
from typing import Any

from thrift.protocol.TBinaryProtocol import TBinaryProtocolAccelerated
from thrift.transport.TTransport import TMemoryBuffer

from bench.core import Bench, milliseconds, print_table, seconds
from tools.footprint import peak_megabytes
from tools.metastore.calls import Metastore, add_hourly_partitions, api, new_partition, new_table, service
from tools.metastore.peers import HiveMetastore, Postgres
from tools.servers import Skep

COLUMNS = {f"column_{number}": "string" for number in range(20)}
DAYS, HOURS = 20, 24
WARM_UP_ROUNDS = 3


class Call:
    """One request, over a framed connection of its own."""

    def __init__(self, bench: Bench, port: int, method: str, *arguments: object) -> None:
        self.method = method
        buffer = TMemoryBuffer()
        getattr(service.Client(TBinaryProtocolAccelerated(buffer)), f"send_{method}")(*arguments)
        self.request = len(buffer.getvalue()).to_bytes(4) + buffer.getvalue()
        self.socket = bench.enter_context(socket.create_connection(("127.0.0.1", port)))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.replies = self.socket.makefile("rb")
        self.reply = b""

    def __call__(self) -> None:
        self.socket.sendall(self.request)
        self.reply = self.replies.read(int.from_bytes(self.replies.read(4)))

    def median(self, repeats: int) -> float:
        return statistics.median(seconds(self) for _ in range(repeats))

    def result(self) -> Any:
        """Of the last call. Raises what the server did."""
        return getattr(service.Client(TBinaryProtocolAccelerated(TMemoryBuffer(self.reply))), f"recv_{self.method}")()


def time_operations(bench: Bench, port: int) -> dict[str, float]:
    table = new_table("default", "events", COLUMNS, {"day": "string", "hour": "int"}, EXTERNAL="TRUE")
    with Metastore(port, framed=True) as client:
        client.create_table(table)
    values = [(f"2024-01-{day + 1:02}", hour) for day in range(DAYS) for hour in range(HOURS)]
    name = ("default", "events")
    add = api.AddPartitionsRequest(*name, [new_partition(table, each) for each in values], False, False)
    names = api.RequestPartsSpec([f"day={day}/hour={hour}" for day, hour in values])
    drop = api.DropPartitionsRequest(*name, names, deleteData=False, ifExists=False, needResult=False)

    def has(count: int) -> Callable[[Any], bool]:
        return lambda result: len(result) == count

    operations: list[tuple[str, int, Call, Callable[[Any], object]]] = [
        (f"add {len(values)} partitions", 1, Call(bench, port, "add_partitions_req", add), bool),
        ("get a table", 300, Call(bench, port, "get_table_req", api.GetTableRequest(*name)), bool),
        (
            f"filter {HOURS} of them",
            50,
            Call(bench, port, "get_partitions_by_filter", *name, 'day = "2024-01-07"', -1),
            has(HOURS),
        ),
        ("list them", 10, Call(bench, port, "get_partitions", *name, -1), has(len(values))),
        ("list their names", 50, Call(bench, port, "get_partition_names", *name, -1), has(len(values))),
        ("drop them", 1, Call(bench, port, "drop_partitions_req", drop), bool),
    ]
    times: dict[str, list[float]] = {}
    for _ in range(WARM_UP_ROUNDS + bench.runs):
        for title, repeats, call, is_right in operations:
            times.setdefault(title, []).append(call.median(repeats))
            bench.check(title, bool(is_right(call.result())))
    return {title: statistics.median(each[WARM_UP_ROUNDS:]) for title, each in times.items()}


def time_filters(bench: Bench, skep: Skep) -> None:
    rows = []
    for name, partitions in (("few", 1000), ("many", int(1_000_000 * bench.scale))):
        with Metastore(skep.metastore_port) as client:
            add_hourly_partitions(client, name, partitions, skep.warehouse)
        call = Call(bench, skep.metastore_port, "get_partitions_by_filter", "default", name, "day = 7", -1)
        rows.append([f"{partitions:,}", milliseconds(call.median(500)), f"{peak_megabytes(skep):.0f} MB"])
        bench.check(f"one day of {name}", len(call.result()) == HOURS)
    print_table("Metastore: one day's partitions, on PostgreSQL", ["partitions", "time", "skep's peak memory"], rows)


def run(bench: Bench) -> None:
    postgres = bench.enter_context(Postgres())
    settings = {"skep.metastore.url": postgres.create_database("skep")}
    skep = bench.enter_context(Skep(bench.folder / "on-postgres", "--metastore-only", settings=settings))
    on_postgres = time_operations(bench, skep.metastore_port)
    with Skep(bench.folder / "on-sqlite", "--metastore-only") as embedded:
        on_sqlite = time_operations(bench, embedded.metastore_port)
    framed = {"metastore.thrift.framed.transport.enabled": "true"}
    with HiveMetastore("4.0.1", bench.folder / "hive", postgres, framed) as server:
        hive = time_operations(bench, server.port)
    print_table(
        "Metastore",
        ["", "skep, SQLite", "skep, PostgreSQL", "Hive, PostgreSQL", "Hive / skep, PostgreSQL"],
        [
            [
                title,
                *(milliseconds(each[title]) for each in (on_sqlite, on_postgres, hive)),
                f"{hive[title] / on_postgres[title]:.1f}",
            ]
            for title in hive
        ],
    )
    time_filters(bench, skep)
