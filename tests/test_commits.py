"""A write is all or nothing. interop/storage has the longer runs of the same checks."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tools.answers import SqlError
from tools.disk_faults import WRITES, Fault, check_every_step, leftovers
from tools.wire_session import WireSession, eventually


@pytest.mark.parametrize(("write", "fault"), [("load", "DIE"), ("overwrite", "FAIL_ONCE"), ("overwrite", "FILL_DISK")])
def test_a_fault_at_any_step_leaves_the_old_rows_or_the_new(tmp_path, write, fault):
    assert check_every_step(tmp_path, WRITES[write], Fault[fault]) > 10


def test_a_rerun_after_a_kill_writes_the_rows_once(start_server):
    server = start_server()
    client = server.connect()
    client.run("CREATE TABLE t (n BIGINT) STORED AS ORC")
    client.connection.cursor().execute("INSERT OVERWRITE t SELECT id FROM range(100000000000)", async_=True)
    eventually(lambda: list(server.warehouse.glob(".skep-staging*/part-*")))
    server.kill()
    with start_server().connect() as client:
        assert leftovers(server.data_dir) == []
        client.run("INSERT OVERWRITE t SELECT id FROM range(9000)")
        assert client.value("SELECT count(*) FROM t") == 9000


def in_parallel(server, db, *works):
    def run(work):
        with server.connect(database=db.database) as client:
            return work(client)

    with ThreadPoolExecutor(len(works)) as pool:
        return list(pool.map(run, works))


def test_readers_see_one_version_while_others_overwrite(server, db):
    overwrite = "INSERT OVERWRITE t PARTITION (p) SELECT {}, id % 20 FROM range(100)"
    db.run("CREATE TABLE t (version INT) PARTITIONED BY (p INT) STORED AS PARQUET", overwrite.format(0))
    writing = threading.Semaphore(0)

    def write(client):
        try:
            client.run(*map(overwrite.format, range(1, 8)))
        finally:
            writing.release()

    def read(client):
        seen = set(client.rows("SELECT count(*), count(DISTINCT version) FROM t"))
        while not writing.acquire(blocking=False):
            seen.update(client.rows("SELECT count(*), count(DISTINCT version) FROM t"))
        return seen

    assert in_parallel(server, db, read, read, write, write)[:2] == [{(100, 1)}] * 2


def test_no_append_is_lost_to_an_overwrite_that_read_the_table(server, db):
    db.run("CREATE TABLE t (n INT) STORED AS TEXTFILE")

    def append(client):
        client.run(*(f"INSERT INTO t VALUES ({n})" for n in range(40)))

    def compact(client):
        for _ in range(20):
            try:
                client.run("INSERT OVERWRITE t SELECT * FROM t")
            except SqlError as error:
                assert error.sqlstate == "40001"

    in_parallel(server, db, append, append, compact)
    assert db.rows("SELECT count(*), count(DISTINCT n) FROM t") == [(80, 40)]


@pytest.mark.parametrize(("storage", "key"), [("USING parquet", 2), ("STORED AS ORC", 1)])
def test_a_partition_added_during_an_overwrite_that_read_the_table_is_kept(server, db, storage, key):
    db.run(f"CREATE TABLE t (n BIGINT, p INT) {storage} PARTITIONED BY (p)", "INSERT INTO t VALUES (1, 0)")
    slowly = "(SELECT max(hash(id)) FROM range(200000000)) IS NOT NULL"
    with WireSession(server.port) as session:
        overwrite = session.start(f"INSERT OVERWRITE {db.database}.t SELECT n, 1 FROM {db.database}.t WHERE {slowly}")
        eventually(lambda: any("Reading" in line for line in session.log(overwrite)))
        db.run(f"INSERT INTO t VALUES (2, {key})")
        assert "would lose that write" in session.wait(overwrite).errorMessage
    assert db.rows("SELECT * FROM t ORDER BY n") == [(1, 0), (2, key)]
    db.run("INSERT OVERWRITE t SELECT n, 1 FROM t WHERE p = 0")  # A partition that it prunes is no conflict.


def test_two_servers_keep_out_of_each_others_commits(start_server, tmp_path):
    settings = {"skep.allowed.paths": tmp_path}
    first = start_server(settings=settings)
    remote = {**settings, "hive.metastore.uris": f"thrift://127.0.0.1:{first.metastore_port}"}
    remote["hive.metastore.warehouse.dir"] = first.warehouse  # A reader follows replaced files into its trash.
    second = start_server(data_dir=tmp_path / "second", settings=remote)
    with first.connect() as client:
        client.run("CREATE TABLE t (version INT) PARTITIONED BY (p INT) STORED AS ORC")

    def work(server):
        with server.connect() as client:
            for version in range(8):
                client.run(f"INSERT OVERWRITE t PARTITION (p) SELECT {version}, id % 10 FROM range(50)")
                assert client.rows("SELECT count(*), count(DISTINCT version) FROM t") == [(50, 1)]

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(work, [first, second]))


def test_the_trash_is_emptied_in_time(start_server, tmp_path):
    server = start_server(settings={"skep.trash.retention": "500ms", "skep.allowed.paths": tmp_path})
    with server.connect() as client:
        for name, location in [("inside", ""), ("outside", f"LOCATION '{tmp_path}/outside'")]:
            client.run(f"CREATE TABLE {name} (n INT) {location}", *[f"INSERT OVERWRITE {name} VALUES (1)"] * 2)
        eventually(lambda: not client.rows("SHOW TRASH"))
        assert list(tmp_path.rglob(".skep-trash/*")) == []
        assert client.rows("SELECT * FROM inside UNION ALL SELECT * FROM outside") == [(1,), (1,)]


def test_a_write_clears_the_row_count_that_other_engines_trust(db):
    db.run("CREATE TABLE t (n INT) TBLPROPERTIES ('numRows'='0', 'kept'='yes')", "INSERT INTO t VALUES (1)")
    properties = dict(db.rows("SHOW TBLPROPERTIES t"))
    assert "numRows" not in properties
    assert properties["kept"] == "yes"


@pytest.mark.parametrize("verb", ["INTO", "OVERWRITE"])
def test_a_folder_that_cannot_be_made_leaves_the_table_as_it_was(db, verb):
    db.run("CREATE TABLE t (n INT) PARTITIONED BY (a INT, b STRING)", "INSERT INTO t VALUES (1, 1, 'x')")
    with pytest.raises(SqlError, match="too long"):
        db.run(f"INSERT {verb} t VALUES (2, 1, 'x'), (3, 2, repeat('x', 300))")
    assert db.rows("SELECT * FROM t") == [(1, 1, "x")]


def test_loaded_and_inserted_rows_survive_a_kill(start_server, tmp_path):
    (tmp_path / "hives.csv").write_text("1,north\n2,south\n")
    server = start_server(settings={"skep.allowed.paths": tmp_path})
    client = server.connect()
    client.run(
        "CREATE TABLE raw (id INT, field STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','",
        f"LOAD DATA LOCAL INPATH '{tmp_path}/hives.csv' INTO TABLE raw",
        "CREATE TABLE hives (id INT) PARTITIONED BY (field STRING) STORED AS PARQUET",
        "INSERT INTO hives PARTITION (field) SELECT * FROM raw",
        "INSERT INTO hives PARTITION (field = 'east') VALUES (3)",
    )
    rows = [(1, "north"), (2, "south"), (3, "east")]
    assert client.rows("SELECT * FROM hives ORDER BY id") == rows
    server.kill()
    with start_server().connect() as client:
        assert client.rows("SELECT * FROM hives ORDER BY id") == rows
        assert client.rows("SELECT * FROM raw ORDER BY id") == rows[:2]
