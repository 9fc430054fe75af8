"""Every file in tests/sql gives the answers recorded from Spark."""

from pathlib import Path

import pytest

from tools.sql_cases import check_file


@pytest.mark.parametrize("path", sorted(Path(__file__).with_name("sql").glob("*.sql")), ids=lambda path: path.stem)
def test_recorded_answers(server, path):
    failures = [
        str(outcome)
        for outcome in check_file(server.port, path)
        # Any error matches a recorded one, but a fault in skep is no refusal.
        if outcome.verdict != "pass" or "INTERNAL_ERROR" in outcome.actual.get("error", "")
    ]
    assert not failures, "\n".join(failures)
