"""Locks, compare-and-swap, events and durability."""

import contextlib
import json
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tools.metastore.calls import Metastore, api, new_partition, new_table, table_lock

ACQUIRED, WAITING = api.LockState.ACQUIRED, api.LockState.WAITING


def test_locks_on_many_partitions_are_listed_quickly(hms):
    request = table_lock(hms.database, "t", api.LockType.SHARED_READ)
    request.component *= 1500
    locks = [hms.lock(request) for _ in range(2)]
    start = time.monotonic()
    assert len(hms.show_locks(api.ShowLocksRequest(hms.database, "t")).locks) == 3000
    assert time.monotonic() - start < 10
    for lock in locks:
        hms.unlock(api.UnlockRequest(lock.lockid))


def test_locks_are_granted_in_order_of_arrival(hms):
    kinds = [api.LockType.SHARED_READ, api.LockType.SHARED_READ, api.LockType.EXCLUSIVE, api.LockType.SHARED_READ]
    locks = [hms.lock(table_lock(hms.database, "T", kind, f"agent-{i}")) for i, kind in enumerate(kinds)]
    assert [lock.state for lock in locks] == [ACQUIRED, ACQUIRED, WAITING, WAITING]
    assert hms.lock(table_lock(hms.database, "other")).state == ACQUIRED

    for lock in locks[:2] * 2:
        hms.unlock(api.UnlockRequest(lock.lockid))
    assert [hms.check_lock(api.CheckLockRequest(lock.lockid)).state for lock in locks[2:]] == [ACQUIRED, WAITING]
    shown = hms.show_locks(api.ShowLocksRequest(hms.database, "t")).locks
    assert [(each.agentInfo, each.state) for each in shown] == [("agent-2", ACQUIRED), ("agent-3", WAITING)]
    with pytest.raises(api.NoSuchLockException):
        hms.heartbeat(api.HeartbeatRequest(locks[0].lockid, 0))


def test_a_lock_lasts_only_as_long_as_its_heartbeats(start_server):
    server = start_server("--metastore-only")
    with Metastore(server.metastore_port) as hms:
        silent, beating = (hms.lock(table_lock("d", "t")).lockid for _ in range(2))

        def pass_seconds(seconds):
            with contextlib.closing(sqlite3.connect(server.data_dir / "metastore.sqlite")) as store, store:
                store.execute("UPDATE skep_locks SET heartbeat_ms = heartbeat_ms - ?", [seconds * 1000])

        pass_seconds(200)
        hms.heartbeat(api.HeartbeatRequest(beating, 0))
        pass_seconds(200)
        assert hms.check_lock(api.CheckLockRequest(beating)).state == ACQUIRED
        with pytest.raises(api.NoSuchLockException):
            hms.heartbeat(api.HeartbeatRequest(silent, 0))


def commit(hms, database, base, version, expect=True):
    """As Iceberg does it: with the expected parameter, or else trusting a lock."""
    table = new_table(database, "ice", EXTERNAL="TRUE", metadata_location=version, previous_metadata_location=base)
    expectation = {"expected_parameter_key": "metadata_location", "expected_parameter_value": base} if expect else {}
    hms.alter_table_with_environment_context(database, "ice", table, api.EnvironmentContext(expectation))


@pytest.mark.parametrize("expect", [True, False])
def test_a_late_alter_is_refused(hms, expect):
    hms.create_table(new_table(hms.database, "ice", EXTERNAL="TRUE", metadata_location="m6"))
    commit(hms, hms.database, "m6", "m7", expect)
    commit(hms, hms.database, "m7", "m8", expect)
    conflict = "The table has been modified. The parameter value for key 'metadata_location' is"
    with pytest.raises(api.MetaException, match=conflict):
        commit(hms, hms.database, "m6", "m7", expect)
    assert hms.get_table(hms.database, "ice").parameters["metadata_location"] == "m8"


def test_of_racing_alters_exactly_one_succeeds(server, hms):
    hms.create_table(new_table(hms.database, "ice", EXTERNAL="TRUE", metadata_location="m0"))

    def attempt(version):
        with Metastore(server.metastore_port) as own, contextlib.suppress(api.MetaException):
            commit(own, hms.database, "m0", version)
            return version

    with ThreadPoolExecutor(8) as threads:
        winners = list(filter(None, threads.map(attempt, [f"racer-{i}" for i in range(8)])))
    assert winners == [hms.get_table(hms.database, "ice").parameters["metadata_location"]]


def test_events_are_consecutive_and_name_what_changed(hms):
    before = hms.get_current_notificationEventId().eventId
    table = new_table(hms.database, "t", keys={"town": "string"})
    hms.create_table(table)
    with pytest.raises(api.AlreadyExistsException):
        hms.create_table(table)
    hms.add_partition(new_partition(table, ['"a"/b']))
    hms.drop_database(hms.database, True, True)

    events = hms.get_next_notification(api.NotificationEventRequest(before)).events
    assert [event.eventType for event in events] == ["CREATE_TABLE", "ADD_PARTITION", "DROP_TABLE", "DROP_DATABASE"]
    assert [event.eventId for event in events] == list(range(before + 1, before + 5))
    assert abs(events[0].eventTime - time.time()) < 600
    message = json.loads(events[1].message)
    assert (message["db"], message["table"], message["partitions"]) == (hms.database, "t", [{"town": '"a"/b'}])
    assert hms.get_next_notification(api.NotificationEventRequest(before, 1, ["CREATE_TABLE"])).events == events[1:2]
    assert hms.get_notification_events_count(api.NotificationEventsCountRequest(before, hms.database)).eventsCount == 4


def test_what_was_acknowledged_survives_a_kill(start_server):
    server = start_server("--metastore-only")
    with Metastore(server.metastore_port) as hms:
        hms.create_table(new_table("default", "t"))
        held = hms.lock(table_lock("default", "t")).lockid
    server.kill()
    with Metastore(start_server("--metastore-only").metastore_port) as hms:
        assert hms.get_all_tables("default") == ["t"]
        assert hms.check_lock(api.CheckLockRequest(held)).state == ACQUIRED


def test_a_newer_schema_is_refused(start_server):
    server = start_server("--metastore-only")
    server.stop()
    with contextlib.closing(sqlite3.connect(server.data_dir / "metastore.sqlite")) as store, store:
        store.execute("UPDATE skep_counters SET value = 99 WHERE name = CAST('schema_version' AS BLOB)")
    with pytest.raises(RuntimeError, match="schema version 99.*Upgrade skep"):
        start_server("--metastore-only")
