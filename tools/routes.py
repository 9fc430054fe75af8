"""Tells where a server with a cluster runs its statements, for tests and benchmarks."""

from typing import Any

from tools.answers import Client
from tools.servers import Skep


def route_of(client: Client, sql: str) -> str:
    """As EXPLAIN gives it: the engine, a colon and the reason."""
    lines = [str(line) for (line,) in client.rows(f"EXPLAIN {sql}")]
    return lines[lines.index("== Route ==") + 1]


def routed_statements(server: Skep) -> list[dict[str, Any]]:
    """The audit log's record of each statement that was routed and has ended. The very last may be yet to come."""
    return [event for event in server.audit("statement_ended") if "engine" in event]
