"""The server's own login to a Kerberised HDFS, with tickets that last a minute and can be renewed for two."""

import os
import time
from pathlib import Path
from subprocess import PIPE

import pytest

from interop.storage.test_remote_file_systems import HADOOP, running
from tests.security.callers import session_of
from tools.answers import SqlError
from tools.hive_server import JAVA
from tools.kerberos_client import connect
from tools.metastore.packages import maven_jars
from tools.realm import REALM, SERVICE, Realm
from tools.servers import peer_environment, write_site
from tools.wire_session import eventually

TICKET_SECONDS = 60


@pytest.fixture(scope="module")
def realm(tmp_path_factory):
    with Realm(tmp_path_factory.mktemp("short"), TICKET_SECONDS) as short:
        yield short


@pytest.fixture(scope="module")
def hdfs(realm, tmp_path_factory):
    """The settings of a server whose warehouse is there."""
    folder = tmp_path_factory.mktemp("hdfs")
    http = f"HTTP/localhost@{REALM}"
    site = {
        "hadoop.security.authentication": "kerberos",
        "hadoop.http.authentication.type": "kerberos",
        "hadoop.http.authentication.kerberos.principal": http,
        "hadoop.http.authentication.kerberos.keytab": realm.keytab,
        "hadoop.http.filter.initializers": "org.apache.hadoop.hdfs.web.AuthFilterInitializer",
        "dfs.web.authentication.kerberos.principal": http,
        "dfs.web.authentication.kerberos.keytab": realm.keytab,
        "dfs.block.access.token.enable": "true",
        "ignore.secure.ports.for.testing": "true",
    }
    for node in ("namenode", "datanode"):
        site |= {f"dfs.{node}.kerberos.principal": SERVICE, f"dfs.{node}.keytab.file": realm.keytab}
    for name in ("core-site.xml", "hdfs-site.xml"):
        write_site(folder / name, site)
    jars = os.pathsep.join(map(str, [folder, *maven_jars("hdfs", *HADOOP)]))
    command = [*JAVA, *realm.java_options, "-cp", jars, Path(__file__).parent / "SecureCluster.java", folder / "data"]
    with running(
        command, folder / "log", cwd=folder, env=peer_environment(**realm.environment), stdin=PIPE, stdout=PIPE
    ) as process:
        port = next((line.split()[1] for line in process.stdout if line.startswith("result: ")), None)
        assert port, (folder / "log").read_text()[-4000:]
        yield realm.settings | {
            "hadoop.security.authentication": "kerberos",
            "hive.metastore.warehouse.dir": f"webhdfs://localhost:{port}/warehouse",
            "hive.users.in.admin.role": "ann",
        }


def test_an_expired_ticket_is_an_error_and_never_an_empty_table(start_server, realm, hdfs):
    server = start_server(settings=hdfs, environment=realm.environment)
    with connect(server, realm.ticket("ann")) as ann:
        ann.run("CREATE TABLE ledger STORED AS PARQUET AS SELECT id FROM range(80)")

        def outcome():
            try:
                return ann.value("SELECT count(*) FROM ledger")
            except SqlError as error:
                return str(error)

        assert outcome() == 80
        realm.stop()
        try:
            time.sleep(TICKET_SECONDS + 5)
            assert all("AUTHENTICATION_FAILED" in str(outcome()) for _ in range(3)), outcome()
            assert "Cannot contact any KDC" in server.log.read_text()
        finally:
            realm.start()
        eventually(lambda: "Logged in again" in server.log.read_text())
        assert outcome() == 80


def test_a_query_outlives_the_ticket(start_server, realm, hdfs):
    """With so small a spool, the query reads its files only as fast as its rows are fetched."""
    files, rows_in_file, seconds = 30, 100_000, 300
    settings = hdfs | {"skep.spool.memory": "1MB", "skep.spool.disk": "1MB"}
    server = start_server(settings=settings, environment=realm.environment)
    with session_of(server, realm.ticket("ann")) as ann:
        ann.rows("CREATE TABLE long_read (id BIGINT) PARTITIONED BY (part INT) STORED AS PARQUET")
        ann.rows(f"INSERT INTO long_read PARTITION (part) SELECT id, id % {files} FROM range({files * rows_in_file})")
        query = ann.start("SELECT id FROM long_read")
        total = 0
        for step in range(files):
            if step == files * 2 // 3:
                assert ann.status(query).operationCompleted is None
                earlier_requests = len(realm.log.read_text())
            time.sleep(seconds / files)
            total += sum(row[0] for row in ann.fetch(query, rows_in_file))
        total += sum(row[0] for row in ann.drain(query))
        assert total == sum(range(files * rows_in_file))
        assert "for HTTP/localhost" in realm.log.read_text()[earlier_requests:]
        assert ann.rows("SELECT count(*) FROM long_read WHERE part = 3") == [[rows_in_file]]
