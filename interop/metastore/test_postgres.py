"""Several servers on one PostgreSQL."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from thrift.transport.TTransport import TTransportException

from tools.metastore.calls import Metastore, api, new_partition, new_table, table_lock
from tools.metastore.command import skep_metastore
from tools.metastore.workload import run_workload


@pytest.fixture
def pair(postgres, start_server, tmp_path):
    settings = {
        "skep.metastore.url": postgres.create_database("skep"),
        "hive.metastore.warehouse.dir": tmp_path / "shared",
    }
    with ThreadPoolExecutor() as threads:  # Both find the database empty.
        return list(threads.map(lambda name: start_server(data_dir=tmp_path / name, settings=settings), "ab"))


def test_each_sees_what_the_other_did(pair):
    with pair[0].connect() as first, pair[1].connect() as second:
        turns = itertools.cycle([first, second])

        class Alternating:
            def rows(self, sql):
                return next(turns).rows(sql)

        run_workload(Alternating(), "shared")
    with Metastore(pair[0].metastore_port) as first, Metastore(pair[1].metastore_port) as second:
        assert [each.lock(table_lock("d", "t")).state for each in (first, second)] == [1, 2]


def test_concurrent_ddl_while_one_is_killed(pair, postgres, tmp_path):
    shared = new_table("default", "shared", keys={"n": "int"})
    with Metastore(pair[0].metastore_port) as hms:
        hms.create_table(shared)
    created, claimed = [], []
    under_way = threading.Semaphore(0)

    def work(worker):
        """All workers race to add the same partitions, and each makes tables of its own."""
        try:
            with Metastore(pair[worker % 2].metastore_port) as hms:
                for n in range(60):
                    table = new_table("default", f"t_{worker}_{n}", keys={"n": "int"})
                    hms.create_table(table)
                    hms.add_partitions([new_partition(table, [value]) for value in range(5)])
                    created.append(table.tableName)
                    request = api.AddPartitionsRequest("default", "shared", [new_partition(shared, [n])], True)
                    claimed.extend(each.values[0] for each in hms.add_partitions_req(request).partitions)
                    under_way.release()
        except (TTransportException, ConnectionError):
            assert worker % 2 == 1

    with ThreadPoolExecutor(6) as threads:
        results = threads.map(work, range(6))
        assert all(under_way.acquire(timeout=60) for _ in range(60))
        pair[1].kill()
        list(results)

    with Metastore(pair[0].metastore_port) as hms:
        counts = {name: len(hms.get_partition_names("default", name, -1)) for name in hms.get_tables("default", "t_*")}
        assert 180 <= len(created) < 360 and all(counts[name] == 5 for name in created)
        assert set(counts.values()) <= {0, 5}
        assert len(claimed) == len(set(claimed)) and len(hms.get_partition_names("default", "shared", -1)) == 60
        ids = [event.eventId for event in hms.get_next_notification(api.NotificationEventRequest(0)).events]
        assert ids == list(range(1, len(ids) + 1))


def test_both_carry_on_after_postgres_restarts(pair, postgres):
    with Metastore(pair[0].metastore_port) as first, Metastore(pair[1].metastore_port) as second:
        first.create_table(new_table("default", "before"))
        second.get_table("default", "before")
        postgres.stop()
        with pytest.raises(api.MetaException, match="PostgreSQL"):
            first.get_all_tables("default")
        postgres.start()
        second.create_table(new_table("default", "after"))
        assert first.get_all_tables("default") == ["after", "before"]


def test_a_backup_moves_between_the_two_stores(postgres, start_server, tmp_path):
    with start_server() as server, server.connect() as sql:
        sql.run(
            "CREATE TABLE t (id INT) PARTITIONED BY (town STRING)", "INSERT INTO t PARTITION (town='苏州') VALUES (7)"
        )
    url = postgres.create_database("skep")
    skep_metastore("--data-dir", server.data_dir, "backup", tmp_path / "first")
    skep_metastore(f"--hiveconf=skep.metastore.url={url}", "restore", tmp_path / "first")
    with start_server(settings={"skep.metastore.url": url}) as server, server.connect() as sql:
        sql.run("INSERT INTO t PARTITION (town='杭州') VALUES (8)", "CREATE TABLE u (id INT) PARTITIONED BY (n INT)")
        assert sql.rows("SHOW PARTITIONS u") == []
        skep_metastore(f"--hiveconf=skep.metastore.url={url}", "backup", tmp_path / "second")
    skep_metastore("--data-dir", server.data_dir, "restore", tmp_path / "second", "--replace")
    with start_server().connect() as sql:
        assert sql.rows("SELECT id FROM t WHERE town IN ('苏州', '杭州') ORDER BY id") == [(7,), (8,)]
