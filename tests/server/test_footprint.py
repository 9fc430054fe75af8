"""Huge results and connection churn, in small. interop/test_scale.py runs them larger."""

from tools.footprint import churn_growth, peak_while_fetching
from tools.servers import IS_SANITIZED


def test_a_result_larger_than_memory_waits_on_disk_and_rewinds(start_server):
    server = start_server(settings={"skep.spool.memory.per.result": "1MB", "skep.engine.memory": "64MB"})
    assert peak_while_fetching(server, result_bytes=500_000_000) < 300_000_000 or IS_SANITIZED


def test_connection_churn_leaves_nothing_behind(start_server):
    assert churn_growth(start_server(), connections=300) < 8 << 20 or IS_SANITIZED
