"""What a server process holds, for tests of leaks and for benchmarks."""

import os
from pathlib import Path

from tools.console_client import metrics
from tools.servers import Server, Skep
from tools.wire_session import Fetch, WireSession, eventually


def resident_bytes(server: Skep) -> float:
    return metrics(server)["process_resident_memory_bytes"]


def peak_bytes(pid: int) -> int:
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024


def peak_megabytes(server: Server) -> float:
    return peak_bytes(server.process.pid) / (1 << 20)


def holdings(server: Skep) -> list[int]:
    """The numbers of its threads, descriptors and scratch files."""
    in_process = [len(os.listdir(f"/proc/{server.process.pid}/{name}")) for name in ("task", "fd")]
    return [*in_process, len(list((server.data_dir / "scratch").rglob("*")))]


def churn_growth(server: Skep, connections: int) -> float:
    """Connects, asks and leaves that many times, half of them without a goodbye. Gives the growth of memory in bytes.

    Raises TimeoutError unless threads, descriptors and scratch files come back to where they were.
    """

    def churn(times: int) -> None:
        for number in range(times):
            with WireSession(server.port) as session:
                assert session.rows("SELECT 1") == [[1]]
                if number % 2:
                    session.transport.close()

    churn(1)
    before = holdings(server)
    churn(500)  # Fills the console's history.
    memory = resident_bytes(server)
    churn(connections)
    eventually(lambda: all(now <= then for now, then in zip(holdings(server), before, strict=True)))
    return resident_bytes(server) - memory


def peak_while_fetching(server: Skep, result_bytes: int) -> int:
    """Lets a result of that size wait in full, then checks its rows and rewinds it. Gives the peak memory in bytes."""
    width = 2000
    rows = result_bytes // width
    with WireSession(server.port) as slow, server.connect() as other:
        operation = slow.start(f"SELECT id, concat(id, '{'.' * width}') FROM range({rows})")
        eventually(lambda: not metrics(server)['skep_pool_running{pool="default"}'], seconds=600)
        assert metrics(server)["skep_spool_disk_bytes"] > result_bytes * 0.9
        assert other.value("SELECT 1") == 1
        seen = 0
        while page := slow.fetch(operation):
            assert page == [[n, f"{n}{'.' * width}"] for n in range(seen, seen + len(page))]
            seen += len(page)
        assert seen == rows
        assert slow.fetch(operation, 1, Fetch.FETCH_FIRST)[0][0] == 0
    eventually(lambda: metrics(server)["skep_spool_disk_bytes"] == 0)
    return peak_bytes(server.process.pid)
