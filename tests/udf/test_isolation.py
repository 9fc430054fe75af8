"""What a function can and cannot do to its statement, its session and the server."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tools.answers import SqlError
from tools.servers import IS_SANITIZED
from tools.wire_session import eventually
from tools.workers import workers_of


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def start_hanging(client):
    """The cursor of a statement that will never end."""
    cursor = client.connection.cursor()
    cursor.execute("SELECT misbehave('hang', id) FROM range(3)", async_=True)
    return cursor


def wait_for_a_hang(server):
    eventually(lambda: any(path.stat().st_size for path in server.data_dir.glob("scratch/udf/*/.output")))


@pytest.mark.parametrize(
    ("how", "message", "keeps_process"),
    [
        ("throw", "`misbehave` failed: out of honey", True),
        pytest.param("allocate", "bad_alloc", True, marks=pytest.mark.skipif(IS_SANITIZED, reason="it has no limit")),
        ("crash", r"died of signal 6 \(Aborted\). Its last output:\nabout to misbehave", False),
        ("exit", "exited with code 7", False),
    ],
)
def test_a_failure_ends_its_statement_alone(server, db, declare, how, message, keeps_process):
    declare(db, "misbehave", "process_id").run("CREATE TABLE t (n INT)")
    with declare(server.connect(), "process_id") as other:
        own, others = db.value("SELECT process_id()"), other.value("SELECT process_id()")
        assert len({own, others, server.process.pid}) == 3
        for sql in (
            f"INSERT INTO t SELECT misbehave(if(id = 9999, '{how}', ''), id) FROM range(10000)",
            f"SELECT misbehave('{how}', 1)",
        ):
            with pytest.raises(SqlError, match=message):
                db.run(sql)
        assert db.value("SELECT count(*) FROM t") == 0
        assert (db.value("SELECT process_id()") == own) == keeps_process
        assert other.value("SELECT process_id()") == others


def test_a_failure_that_no_row_reaches_is_none(db, declare):
    assert declare(db, "misbehave").value("SELECT if(id = 5, misbehave('throw', 1), 0) FROM range(1)") == 0


def test_a_hang_runs_out_of_time(start_server, code, declare):
    server = start_server(settings={"skep.udf.paths": code, "skep.udf.timeout": "2s"})
    with declare(server.connect(), "misbehave") as client:
        with pytest.raises(SqlError, match=r"no answer within 2000 ms; see skep\.udf\.timeout"):
            client.run("SELECT misbehave('hang', id) FROM range(3)")
        assert workers_of(server) == []


def test_a_call_of_constants_runs_once_and_under_the_statements_timeout(db, declare):
    cursor = declare(db, "misbehave").connection.cursor()
    db.run("CREATE TABLE t (n INT) PARTITIONED BY (p INT)", "INSERT INTO t VALUES (1, 0), (2, 1)")
    cursor.execute("SELECT n FROM t WHERE p = misbehave('', 1)")
    assert cursor.fetchall() == [(1,)]
    assert "\n".join(cursor.fetch_logs()).count("about to misbehave") == 1
    db.run("SET hive.query.timeout.seconds=1")
    with pytest.raises(SqlError, match="QUERY_TIMEOUT") as failure:
        db.run("SELECT misbehave('hang', 1)")
    assert "skep.udf.timeout" not in str(failure.value)


def test_a_hang_holds_nobody_up_and_can_be_cancelled(start_server, code, declare):
    server = start_server(settings={"skep.udf.paths": code})
    with declare(server.connect(), "misbehave", "process_id") as client:
        hung = client.value("SELECT process_id()")
        cursor = start_hanging(client)
        wait_for_a_hang(server)
        assert client.value("SELECT process_id()") != hung
        with server.connect() as other:
            assert other.value("SELECT count(DISTINCT id) FROM range(500000)") == 500000
        cursor.cancel()
        eventually(lambda: has_ended(hung))


def test_workers_end_with_their_session_and_with_the_server(start_server, code, declare):
    server = start_server(settings={"skep.udf.paths": code})
    assert workers_of(server) == []
    with declare(server.connect(), "process_id") as client:
        assert [worker.pid for worker in workers_of(server)] == [client.value("SELECT process_id()")]
    eventually(lambda: not workers_of(server) and not list(server.data_dir.glob("scratch/udf/[0-9]*")))

    kept_open = [start_hanging(declare(server.connect(), "misbehave"))]
    wait_for_a_hang(server)
    kept_open.append(declare(server.connect(), "process_id"))
    busy_and_resting = [worker.pid for worker in workers_of(server)]
    assert len(busy_and_resting) == 2
    server.kill()
    eventually(lambda: all(map(has_ended, busy_and_resting)))


def test_sessions_share_a_limited_number_of_processes(start_server, code, declare):
    server = start_server(settings={"skep.udf.paths": code, "skep.udf.max.processes": 2})
    clients = [declare(server.connect(), "total") for _ in range(6)]
    with ThreadPoolExecutor(6) as pool:
        totals = pool.map(lambda client: client.value("SELECT total(id) FROM range(100000)"), clients)
        assert list(totals) == [4999950000] * 6
    assert len(workers_of(server)) == 2


def test_code_sees_neither_the_servers_files_nor_its_environment(start_server, declare, code, tmp_path):
    """The server's own files are inside the listed folder here, which must not open them."""
    keytab, conf = tmp_path / "hive.keytab", tmp_path / "conf" / "hive-site.xml"
    keytab.write_text("keys")
    conf.parent.mkdir()
    conf.write_text("<configuration/>")
    library = shutil.copy(code / "probes.so", tmp_path)
    settings = {"skep.udf.paths": tmp_path, "yarn.resourcemanager.keytab": keytab}
    server = start_server("--conf-dir", str(conf.parent), settings=settings, environment={"HONEY": "secret"})
    with declare(server.connect(), "can_open", "variable", library=library) as client:
        assert client.value("SELECT variable('HONEY')") is None
        closed = [keytab, conf, code / "probes.so", *(path for path in server.data_dir.iterdir() if path.is_file())]
        closed += [f"/proc/{server.process.pid}/{name}" for name in ("environ", "cmdline")]
        assert [path for path in closed if client.value(f"SELECT can_open('{path}', 'r')")] == []
        assert client.rows(f"SELECT can_open('{library}', 'r'), can_open('{library}', 'a')") == [(True, False)]
        assert client.rows(f"SELECT can_open('own', 'w'), can_open('{tmp_path}/new', 'w')") == [(True, False)]


def test_code_has_its_callers_privileges(start_server, code, declare):
    settings = {"hive.security.authorization.enabled": "true", "hive.users.in.admin.role": "ann"}
    server = start_server(settings=settings | {"skep.udf.paths": code, "skep.udf.transform": "true"})
    with server.connect(username="ann") as ann, server.connect(username="bob") as bob:
        ann.run(
            "SET ROLE admin",
            "CREATE TABLE t (n INT) TBLPROPERTIES ('queen' = 'bea')",
            f"CREATE FUNCTION facts AS 'table_facts' USING FILE '{code}/probes.so'",
        )
        for sql in ("SELECT TRANSFORM(1) USING 'cat'", f"ADD FILE {code}/probes.so"):
            with pytest.raises(SqlError, match="ACCESS_DENIED"):
                bob.run(sql)
        with pytest.raises(SqlError, match="`default.facts` failed"):
            bob.run("SELECT facts('t')")
        ann.run("GRANT SELECT ON t TO USER bob")
        assert bob.value("SELECT facts('t')[3]") == "bea"


def test_code_loads_only_from_the_listed_folders(db, declare, code, tmp_path):
    outside = shutil.copy(code / "probes.so", tmp_path)
    (code / "link.so").symlink_to(outside)
    for path in (outside, code / "link.so", f"{code}/../{tmp_path.name}/probes.so"):
        for sql in (f"CREATE TEMPORARY FUNCTION f AS 'echo' USING FILE '{path}'", f"ADD JAR {path}"):
            with pytest.raises(SqlError, match=r"outside the folders that the server's setting skep\.udf\.paths"):
                db.run(sql)
    (code / "junk.so").write_text("junk")
    for name, library, message in (
        ("echo", "absent.so", "There is no file"),
        ("echo", "junk.so", "junk.so"),
        ("absent", "probes.so", "does not export skep_udf_absent"),
        ("from_the_future", "probes.so", "built for version 2"),
    ):
        with pytest.raises(SqlError, match=message):
            declare(db, name, library=code / library)


def test_a_replaced_library_is_loaded_afresh(db, declare, code):
    library = shutil.copy(code / "probes.so", code / "replaced.so")
    before = declare(db, "process_id", library=library).value("SELECT process_id()")
    shutil.copy(code / "probes.so", code / "newer.so").replace(library)
    assert db.value("SELECT process_id()") != before


def test_resources_are_listed_and_deleted(db, code):
    for name in ("a.jar", "b.jar"):
        (code / name).touch()
    db.run(f"ADD JARS {code}/a.jar file://{code}/b.jar {code}/a.jar", f"ADD FILE {code}/probes.so")
    assert db.rows("LIST JARS") == [(f"file://{code}/a.jar",), (f"file://{code}/b.jar",)]
    db.run(f"DELETE JAR {code}/a.jar", "DELETE FILES")
    assert (db.rows("LIST JARS"), db.rows("LIST FILES")) == ([(f"file://{code}/b.jar",)], [])
    with pytest.raises(SqlError, match=r"skep\.udf\.java\.classpath"):
        db.run("CREATE TEMPORARY FUNCTION f AS 'com.example.F'")
