"""Tables on MinIO and on Hadoop's own mini-cluster."""

import contextlib
import itertools
import json
import os
import random
import socket
import subprocess
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest

from tools.answers import SqlError
from tools.hive_server import JAVA
from tools.metastore.packages import conda_environment, maven_jars
from tools.servers import Skep, free_port, peer_environment, write_site
from tools.wire_session import eventually

HERE = Path(__file__).parent
HADOOP = ["org.apache.hadoop:hadoop-minicluster:3.4.2", "org.mockito:mockito-core:4.11.0", "junit:junit:4.13.2"]
numbers = itertools.count()


@contextlib.contextmanager
def running(command, log, **options):
    with log.open("w") as output, subprocess.Popen(command, stderr=output, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def is_ready(url):
    with contextlib.suppress(OSError):
        return urllib.request.urlopen(url).status == 200
    return False


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    folder = tmp_path_factory.mktemp("minio")
    (folder / "store" / "hive").mkdir(parents=True)
    address = f"127.0.0.1:{free_port()}"
    command = [conda_environment("minio", HERE) / "bin" / "minio", "server", folder / "store", "--address", address]
    keys = {"MINIO_ROOT_USER": "keeper", "MINIO_ROOT_PASSWORD": "se/cret+key"}
    environment = {**os.environ, **keys, "MINIO_BROWSER": "off", "MINIO_UPDATE": "off", "HOME": str(folder)}
    with running(command, folder / "log", stdout=subprocess.DEVNULL, env=environment):
        eventually(lambda: is_ready(f"http://{address}/minio/health/cluster"))
        yield SimpleNamespace(
            root="s3a://hive",
            site={
                "fs.s3a.endpoint": f"http://{address}",
                "fs.s3a.access.key": "keeper",
                "fs.s3a.bucket.hive.secret.key": "se/cret+key",
            },
            names=lambda path: sorted(
                {entry.name.removesuffix("__XLDIR__") for entry in (folder / "store" / "hive" / path).iterdir()}
            ),
        )


@pytest.fixture(scope="module")
def hdfs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hdfs")
    jars = os.pathsep.join(map(str, maven_jars("hdfs", *HADOOP)))
    command = [*JAVA, "-cp", jars, HERE / "MiniCluster.java", folder]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with running(command, folder / "log", cwd=folder, env=peer_environment(), **pipes) as process:
        results = (line.split()[1:] for line in process.stdout if line.startswith("result: "))
        ports = next(results, None)
        assert ports, (folder / "log").read_text()[-4000:]

        def activate(number):
            print(number, file=process.stdin, flush=True)
            assert next(results) == ["done"]

        def names(path):
            url = f"http://127.0.0.1:{ports[0]}/webhdfs/v1/{path}?op=LISTSTATUS"
            entries = json.load(urllib.request.urlopen(url))["FileStatuses"]["FileStatus"]
            return sorted(entry["pathSuffix"] for entry in entries)

        addresses = {f"dfs.namenode.http-address.apiary.n{i}": f"127.0.0.1:{port}" for i, port in enumerate(ports)}
        site = {"dfs.nameservices": "apiary", "dfs.ha.namenodes.apiary": "n0,n1", **addresses}
        yield SimpleNamespace(root="hdfs://apiary", site=site, names=names, activate=activate)


@pytest.fixture(params=["s3", "hdfs"])
def store(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def start(tmp_path):
    """Starts skep with its warehouse in a new folder of the store, which is `start.folder`."""
    with contextlib.ExitStack() as servers:

        def start(store, **overrides):
            write_site(tmp_path / "core-site.xml", {**store.site, **overrides})
            write_site(tmp_path / "hive-site.xml", {"hive.metastore.warehouse.dir": f"{store.root}/{start.folder}"})
            settings = {"skep.allowed.paths": f"{tmp_path},{store.root}/{start.folder}-outside"}
            return servers.enter_context(Skep(tmp_path / "data", "--conf-dir", str(tmp_path), settings=settings))

        start.folder = f"warehouse-{next(numbers)}"
        yield start


@pytest.mark.parametrize("stored_as", ["PARQUET", "ORC", "TEXTFILE"])
def test_a_table_through_its_life(start, store, stored_as):
    db = start(store).connect()
    db.run(
        f"CREATE TABLE t (n INT) PARTITIONED BY (town STRING) STORED AS {stored_as}",
        "INSERT INTO t VALUES (1, '苏州'), (2, 'a b+c/d%&'), (3, NULL)",
        "INSERT OVERWRITE t PARTITION (town='苏州') VALUES (4)",
        "ALTER TABLE t RENAME TO u",
    )
    assert db.rows("SELECT * FROM u ORDER BY n") == [(2, "a b+c/d%&"), (3, None), (4, "苏州")]
    assert store.names(f"{start.folder}/u") == ["town=__HIVE_DEFAULT_PARTITION__", "town=a b+c%2Fd%25&", "town=苏州"]
    db.run("DROP TABLE u")
    assert store.names(start.folder) == [".skep-trash"]
    db.run("RESTORE TABLE u")
    assert db.value("SELECT sum(n) FROM u") == 9


def test_code_comes_from_a_listed_folder_of_the_store(start, store, tmp_path):
    folder = f"{store.root}/{start.folder}-outside"
    db = start(store, **{"skep.udf.paths": folder, "skep.udf.transform": "true"}).connect()
    (tmp_path / "greet.sh").write_text("#!/bin/sh\nread name; echo hello $name\n")
    db.run(
        f"CREATE EXTERNAL TABLE code (line STRING) STORED AS TEXTFILE LOCATION '{folder}'",
        f"LOAD DATA LOCAL INPATH '{tmp_path}/greet.sh' INTO TABLE code",
    )
    (name,) = (name for name in store.names(f"{start.folder}-outside") if not name.startswith("."))
    db.run(f"ADD FILE {folder}/{name}")
    assert db.value(f"SELECT TRANSFORM('ann') USING '{name}' AS line") == "hello ann"


@pytest.mark.parametrize("stored_as", ["PARQUET", "ORC", "TEXTFILE"])
def test_files_of_several_parts(start, store, stored_as):
    db = start(store).connect()
    rows = "SELECT id, sha2(string(id), 512) AS noise FROM range(200000)"
    db.run(f"CREATE TABLE t STORED AS {stored_as} AS {rows}")
    summary = "SELECT count(*), sum(id), sum(crc32(noise)) FROM {}"
    assert db.rows(summary.format("t")) == db.rows(summary.format(f"({rows})"))


def test_loading_and_finding_partitions(start, store, tmp_path):
    db = start(store).connect()
    outside = f"{store.root}/{start.folder}-outside"
    (tmp_path / "local.txt").write_text("1\n2\n")
    db.run(
        f"INSERT OVERWRITE DIRECTORY '{outside}/p=7' STORED AS TEXTFILE SELECT 3",
        f"CREATE EXTERNAL TABLE t (n INT) PARTITIONED BY (p INT) STORED AS TEXTFILE LOCATION '{outside}'",
        "MSCK REPAIR TABLE t",
        f"LOAD DATA LOCAL INPATH '{tmp_path}/local.txt' INTO TABLE t PARTITION (p=8)",
        "CREATE TABLE u (n INT) STORED AS TEXTFILE",
        f"LOAD DATA INPATH '{outside}/p=7/*' INTO TABLE u",
    )
    assert (db.rows("SELECT * FROM t"), db.rows("SELECT * FROM u")) == ([(1, 8), (2, 8)], [(3,)])
    with pytest.raises(SqlError, match="skep.allowed.paths"):
        db.run(f"CREATE EXTERNAL TABLE v (n INT) LOCATION '{store.root}/elsewhere'")


def test_a_listing_of_several_pages(start, s3):
    db = start(s3).connect()
    db.run("SET spark.sql.files.maxRecordsPerFile=1", "CREATE TABLE t STORED AS TEXTFILE AS SELECT * FROM range(1010)")
    assert db.value("SELECT count(DISTINCT id) FROM t") == 1010


OVERWRITE = "INSERT OVERWRITE t PARTITION (p) SELECT {}, id % 5 FROM range(100)"
CREATE = "CREATE TABLE t (version INT) PARTITIONED BY (p INT) STORED AS PARQUET"
VERSIONS = "SELECT count(*), min(version), max(version) FROM t"


def test_readers_see_one_version_while_others_overwrite(start, store):
    server = start(store)
    server.connect().run(CREATE, OVERWRITE.format(0))

    def work(_):
        with server.connect() as db:
            for version in range(4):
                db.run(OVERWRITE.format(version))
                ((rows, least, greatest),) = db.rows(VERSIONS)
                assert (rows, least) == (100, greatest)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work, range(3)))


def test_a_kill_leaves_one_version(start, store):
    server = start(store)
    server.connect().run(CREATE, OVERWRITE.format(0))
    began = time.monotonic()
    server.connect().run(OVERWRITE.format(0))
    duration, current = time.monotonic() - began, 0
    for version in range(1, 16):
        server.connect().connection.cursor().execute(OVERWRITE.format(version), async_=True)
        time.sleep(random.uniform(0, duration))
        server.kill()
        server = start(store)
        (state,) = server.connect().rows(VERSIONS)
        assert state in [(100, current, current), (100, version, version)]
        current = state[1]
        assert store.names(start.folder) == [".skep-trash", "t"]
        assert store.names(f"{start.folder}/t") == [f"p={p}" for p in range(5)]


def test_a_failed_listing_is_an_error_and_not_an_empty_table(start, s3):
    with start(s3) as server:
        server.connect().run(CREATE, OVERWRITE.format(0))
    with start(s3, **{"fs.s3a.access.key": "stranger"}) as server, pytest.raises(SqlError, match="ACCESS_DENIED"):
        server.connect().rows(VERSIONS)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        server = start(s3, **{"fs.s3a.endpoint": f"http://127.0.0.1:{closed.getsockname()[1]}"})
        with pytest.raises(SqlError, match="CONNECTION_FAILED"):
            server.connect().rows(VERSIONS)


def test_the_active_name_node_changes(start, hdfs):
    db = start(hdfs).connect()
    for version, active in enumerate([1, 0]):
        hdfs.activate(active)
        db.run(CREATE.replace("TABLE", "TABLE IF NOT EXISTS"), OVERWRITE.format(version))
        assert db.rows(VERSIONS) == [(100, version, version)]
