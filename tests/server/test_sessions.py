"""Sessions under load: isolation, expiry, pools, spooling, and what is left behind."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from tools.answers import SqlError
from tools.console_client import api, http_request, metrics
from tools.wire_session import ENDLESS_QUERY, Fetch, State, WireSession, eventually

POOL = "spark.sql.thriftserver.scheduler.pool"
SMALL_MEMORY = {"skep.spool.memory.per.result": "64k"}
# With no disk to spool to, a result that nobody fetches keeps its place in the pool and uses no processor.
NO_SPOOL = SMALL_MEMORY | {"skep.spool.disk": 0, "hive.server2.long.polling.timeout": "20ms"}
UNFETCHED = "SELECT id FROM range(1000000000000)"


def test_sessions_share_nothing(db, server):
    db.run("SET hivevar:crop=oats", "SET spark.sql.session.timeZone=Asia/Tokyo", "CREATE TEMP VIEW mine AS SELECT 1")
    with server.connect() as other:
        other.run("SET hivevar:crop=rye")
        sql = "SELECT '${crop}', current_timezone(), current_database()"
        assert db.rows(sql) == [("oats", "Asia/Tokyo", db.database)]
        assert other.rows(sql) == [("rye", "UTC", "default")]
        with pytest.raises(SqlError, match="TABLE_OR_VIEW_NOT_FOUND"):
            other.run("SELECT * FROM mine")


def test_many_clients_at_once_get_their_own_answers(server):
    def work(number):
        with WireSession(server.port, http=number % 2 == 0) as session:
            return [session.rows(f"SELECT count(*) FROM range({number * 10 + turn})")[0][0] for turn in range(10)]

    with ThreadPoolExecutor(24) as threads:
        assert [count for counts in threads.map(work, range(24)) for count in counts] == list(range(240))


@pytest.mark.parametrize("is_async", [True, False])
def test_a_dropped_connection_frees_all_it_held(start_server, is_async):
    server = start_server()
    session = WireSession(server.port)
    session.start("SELECT id FROM range(1000)", runAsync=False)
    session.send("ExecuteStatement", session.handle, ENDLESS_QUERY, runAsync=is_async)
    eventually(lambda: metrics(server)['skep_pool_running{pool="default"}'])
    session.transport.close()
    names = ["skep_sessions", "skep_operations", "skep_spool_memory_bytes", 'skep_pool_running{pool="default"}']
    eventually(lambda: not any(map(metrics(server).get, names)))
    assert eventually(lambda: api(server, "statements", find="cancelled"))[0]["sql"] == ENDLESS_QUERY


def test_idle_sessions_expire_but_busy_ones_do_not(start_server):
    server = start_server(settings=NO_SPOOL | {"hive.server2.idle.session.timeout": "2s"})
    with WireSession(server.port, user="busy") as busy:
        busy.start(ENDLESS_QUERY)
        with WireSession(server.port, http=True) as idle:
            eventually(lambda: [each["user"] for each in api(server, "sessions")["sessions"]] == ["busy"])
            with pytest.raises(SqlError, match="Invalid SessionHandle"):
                idle.rows("SELECT 1")


def test_an_abandoned_result_expires_and_gives_up_its_place(start_server):
    server = start_server(settings=NO_SPOOL | {"hive.server2.idle.operation.timeout": "200ms"})
    with WireSession(server.port) as session:
        operation = session.start(UNFETCHED)
        eventually(lambda: not metrics(server)['skep_pool_running{pool="default"}'])
        with pytest.raises(SqlError, match="Invalid OperationHandle"):
            session.fetch(operation)


def test_show_partitions_can_be_stopped(db):
    db.run("CREATE TABLE t (n INT) PARTITIONED BY (k INT)", "INSERT INTO t VALUES (1, 1)")
    db.run("SET hive.query.timeout.seconds=500ms")
    with pytest.raises(SqlError, match="timed out"):
        db.run(f"SHOW PARTITIONS t WHERE k < ({ENDLESS_QUERY})")


def test_limits_on_sessions_and_on_results_left_open(start_server):
    server = start_server(settings={"skep.sessions.max": 1})
    with WireSession(server.port) as session:
        with pytest.raises(SqlError, match="skep.sessions.max"):
            WireSession(server.port)
        operations = [session.call("GetTableTypes", session.handle).operationHandle for _ in range(1001)]
        assert len(session.fetch(operations[1])) == 2
        with pytest.raises(SqlError, match="Invalid OperationHandle"):
            session.fetch(operations[0])


def test_a_pool_queues_in_order_refuses_when_full_and_holds_up_no_other(start_server):
    server = start_server(settings=NO_SPOOL | {"skep.pool.etl.max.running": 1, "skep.pool.etl.max.queued": 2})
    with WireSession(server.port, configuration={POOL: "etl"}) as etl:
        holder, cancelled, waiting = [etl.start(sql) for sql in (UNFETCHED, UNFETCHED, "SELECT sum(id) FROM range(4)")]
        with pytest.raises(SqlError, match="pool `etl` is full, with 1 running and 2 queued"):
            etl.start(UNFETCHED)
        assert "Waiting in pool etl" in eventually(lambda: etl.log(waiting))[0]
        assert etl.status(waiting).operationState == State.RUNNING_STATE
        assert "queued" in eventually(lambda: api(server, "statements", find="queued"))[0]["state"]
        progress = eventually(lambda: etl.status(waiting, getProgressUpdate=True).progressUpdateResponse)
        assert progress.rows[0][:3] == ["etl", "", "queued"]

        assert etl.rows("SELECT sum(id) FROM range(3)", confOverlay={POOL: "default"}) == [[3]]
        assert etl.rows("SHOW DATABASES") == [["default"]]
        etl.call("CancelOperation", cancelled)
        assert etl.wait(cancelled).operationState == State.CANCELED_STATE
        etl.call("CloseOperation", holder)
        assert etl.drain(waiting) == [[6]]


def test_progress_is_the_share_of_the_files_that_have_been_read(start_server):
    server = start_server(settings=NO_SPOOL | {"skep.engine.threads": 1})
    with WireSession(server.port) as session:
        session.rows("CREATE TABLE t PARTITIONED BY (p) AS SELECT id, id % 8 AS p FROM range(800000)")
        operation = session.start("SELECT id FROM t")
        shares = []
        while session.fetch(operation, 50_000):
            shares += [live["progress"] for live in api(server, "overview")["live"]]
        assert "Reading default.t: partitions=8, files=8" in "".join(session.log(operation))
    assert shares == sorted(shares)
    assert len({share for share in shares if 0.1 < share < 0.9}) >= 4


def test_a_lighter_pool_s_threads_are_nicer(start_server):
    server = start_server(settings=NO_SPOOL | {"skep.pool.default.weight": 3, "skep.pool.etl.weight": 1})
    with WireSession(server.port, configuration={POOL: "etl"}) as etl:
        etl.start(UNFETCHED)
        threads = map(int, os.listdir(f"/proc/{server.process.pid}/task"))
        usual = os.getpriority(os.PRIO_PROCESS, server.process.pid)
        assert max(os.getpriority(os.PRIO_PROCESS, thread) for thread in threads) == min(usual + 5, 19)


def test_an_unknown_pool_is_the_default_one(server):
    with WireSession(server.port, configuration={POOL: "nightly"}) as session:
        assert "There is no pool nightly: using default" in session.log(session.start("SELECT 1"))[0]


def test_every_type_comes_back_from_disk_as_from_memory(server, start_server):
    sql = """SELECT id, id % 2 = 0, nullif(id % 5, 1) / 4, repeat('蜂', id % 9), nullif(repeat('x', id % 30), ''),
                    CAST(id AS DECIMAL(30,2)), if(id % 3 = 0, NULL, array(array(string(id), NULL), NULL)),
                    map(repeat('k', 20), id), if(id % 4 = 0, NULL, named_struct('a', id, 'b', array(1.5))), NULL
             FROM range(5000)"""
    spooling = start_server(settings={"skep.spool.memory": 0})
    with WireSession(server.port) as from_memory, WireSession(spooling.port) as from_disk:
        operation = from_disk.start(sql)
        assert from_disk.fetch(operation, 1)
        assert metrics(spooling)["skep_spool_disk_bytes"] > 0
        assert from_disk.fetch(operation, 7, Fetch.FETCH_FIRST) + from_disk.drain(operation) == from_memory.rows(sql)


@pytest.mark.parametrize("quota", [0, 100_000])
def test_past_the_disk_quota_rows_flow_at_the_client_s_pace(start_server, quota):
    server = start_server(settings=SMALL_MEMORY | {"skep.spool.disk": quota})
    with WireSession(server.port) as session:
        operation = session.start("SELECT id FROM range(100000)")
        assert session.wait(operation).operationState == State.FINISHED_STATE
        assert metrics(server)["skep_spool_disk_bytes"] <= quota
        assert [n for page in iter(lambda: session.fetch(operation, 3001), []) for (n,) in page] == list(range(100_000))
        with pytest.raises(SqlError, match="too large to rewind"):
            session.fetch(operation, 1, Fetch.FETCH_FIRST)


def test_a_failure_late_in_a_large_result_is_not_taken_for_its_end(start_server):
    with WireSession(start_server(settings=NO_SPOOL).port) as session, pytest.raises(SqlError, match="too late"):
        session.rows("SELECT if(id < 400000, id, raise_error('too late')) FROM range(400001)")


def test_a_query_that_runs_out_of_memory_fails_alone(start_server):
    server = start_server(settings={"skep.pool.tight.memory": "20MB"})
    hungry = "SELECT size(collect_list(id)) FROM range(5000000)"
    with WireSession(server.port, configuration={POOL: "tight"}) as session:
        with pytest.raises(SqlError, match="OUT_OF_MEMORY"):
            session.rows(hungry)
        assert session.rows("SELECT sum(id) FROM range(4)") == [[6]]
        assert session.rows(hungry, confOverlay={POOL: "default"}) == [[5_000_000]]
    assert http_request(server.web_port, "/healthz").body == b"ok\n"


def test_the_health_check_fails_while_queries_do(start_server):
    server = start_server(settings={"skep.pool.starved.memory": 1})
    with WireSession(server.port, configuration={POOL: "starved"}) as session, pytest.raises(SqlError):
        session.rows("SELECT count(DISTINCT id) FROM range(10)")
    reply = http_request(server.web_port, "/healthz")
    assert (reply.status, b"OUT_OF_MEMORY" in reply.body) == (503, True)
