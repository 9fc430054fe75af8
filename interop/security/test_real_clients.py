"""beeline, PyHive and Spark on a secured server."""

import json
from pathlib import Path

import pytest

from tests.security.callers import HTTP, KERBEROS, by_token, metastore_of, token_for
from tools.client_packages import run_client, spark_jars
from tools.directory import password_of
from tools.hive_server import JAVA
from tools.kerberos_client import connect, token_file
from tools.keys import PASSWORD
from tools.metastore.packages import conda_environment
from tools.metastore.peers import Postgres
from tools.realm import REALM, SERVICE
from tools.servers import write_site

HERE = Path(__file__).parent
LEVELS = ["auth", "auth-int", "auth-conf"]
JDBC_HTTP = f"{HTTP};httpPath=cliservice"


def beeline(realm, folder, urls, environment):
    """What current_user() is at each URL that lets it in. One JVM tries them all."""
    write_site(folder / "core-site.xml", {"hadoop.security.authentication": "kerberos"})
    query = "SELECT concat('at ', {}, ' as ', current_user(), ' ', length('{}')), repeat('x', 200000);"
    lines = (f"!connect {url}\n{query.format(i, 'y' * 100_000)}\n!close\n" for i, url in enumerate(urls))
    (folder / "script.sql").write_text("".join(lines))
    command = [*JAVA, *realm.java_options, f"-Duser.home={folder}", "-Djline.terminal=jline.UnsupportedTerminal"]
    command += ["-cp", f"{folder}:{spark_jars('*.jar')[0].parent}/*", "org.apache.hive.beeline.BeeLine"]
    command += ["--silent=true", "--force=true", "--outputformat=csv2", "-f", folder / "script.sql"]
    done = run_client(*command, **environment)
    print(done.stderr[-6000:])
    answers = [line.split() for line in done.stdout.splitlines() if line.endswith(" 100000," + "x" * 200_000)]
    users = {int(words[-4]): words[-2] for words in answers}
    return [users.get(i) for i in range(len(urls))]


@pytest.fixture
def servers(start_secured, directory, tmp_path):
    """One for each level of protection, which takes passwords too."""
    both = directory.settings | {"hive.server2.authentication": "KERBEROS,LDAP"}
    both |= {"hadoop.proxyuser.ann.users": "cy", "hadoop.proxyuser.ann.hosts": "127.0.0.1"}
    return [start_secured(both | {"hive.server2.thrift.sasl.qop": qop}, data_dir=tmp_path / qop) for qop in LEVELS]


def url_of(server, variables, user='""', password='""'):
    return f"jdbc:hive2://localhost:{server.port}/default{variables} {user} {password}"


def test_beeline_by_ticket_and_by_password(servers, start_secured, realm, keys, tmp_path):
    words = f"-importkeystore -srckeystore {keys}/server.p12 -srcstorepass {PASSWORD} -deststorepass {PASSWORD}"
    done = run_client("keytool", *words.split(), "-deststoretype", "jks", "-destkeystore", "k.jks", cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    key = {"hive.server2.use.SSL": "true", "hive.server2.keystore.path": tmp_path / "k.jks"}
    with pytest.raises(RuntimeError, match="is the password right"):
        start_secured(key | {"hive.server2.keystore.password": "wrong"})
    with_tls = start_secured(key | {"hive.server2.keystore.password": PASSWORD})
    tls = f";ssl=true;sslTrustStore={tmp_path}/k.jks;trustStorePassword={PASSWORD}"

    plain = servers[0]
    expected = {url_of(server, KERBEROS): "ann" for server in servers} | {
        url_of(servers[2], f"{KERBEROS};saslQop=auth"): None,
        url_of(plain, KERBEROS + JDBC_HTTP): "ann",
        url_of(plain, f";principal=HTTP/_HOST@{REALM}{JDBC_HTTP}"): "ann",
        url_of(plain, f"{KERBEROS};hive.server2.proxy.user=cy"): "cy",
        url_of(plain, f"{KERBEROS};hive.server2.proxy.user=bob"): None,
        url_of(plain, "", "bob", password_of("bob")): "bob",
        url_of(plain, JDBC_HTTP, "bob", password_of("bob")): "bob",
        url_of(plain, "", "bob", "wrong"): None,
        url_of(plain, JDBC_HTTP, "bob", "wrong"): None,
        url_of(plain, ";auth=noSasl", "bob", password_of("bob")): None,
        url_of(with_tls, KERBEROS + tls): "ann",
        url_of(with_tls, KERBEROS + tls + JDBC_HTTP): "ann",
    }
    assert dict(zip(expected, beeline(realm, tmp_path, expected, realm.ticket("ann")), strict=True)) == expected
    assert "Dropped" not in with_tls.log.read_text().rpartition("skep: Cannot use")[2]


def test_beeline_by_a_token_that_servers_share(start_secured, realm, tmp_path):
    with Postgres() as postgres:
        shared = {
            "skep.metastore.url": postgres.create_database("shared"),
            "hive.metastore.warehouse.dir": tmp_path / "w",
        }
        servers = [
            start_secured(shared | {"hive.server2.thrift.sasl.qop": qop}, data_dir=tmp_path / qop)
            for qop in [*LEVELS, "auth,auth-conf"]
        ]
        token = token_for(servers[0], realm.ticket("ann"))
        urls = [url_of(server, ";auth=delegationToken") for server in servers]
        urls.append(url_of(servers[0], f";auth=delegationToken{JDBC_HTTP}"))
        assert beeline(realm, tmp_path, urls, realm.environment | token_file(tmp_path / "job", token)) == ["ann"] * 5
        with metastore_of(servers[1], realm.ticket("ann")) as ann:
            ann.cancel_delegation_token(token)
        assert "refused the login" in by_token(servers[0], token)


def test_pyhive_by_ticket(start_secured, realm):
    server = start_secured()
    script = """
import json, sys
from pyhive import hive
for options in json.loads(sys.argv[1]):
    with hive.connect("localhost", auth="KERBEROS", kerberos_service_name="hive", **options) as connection:
        cursor = connection.cursor()
        cursor.execute("SELECT current_user(), repeat('x', 300000)")
        ((user, text),) = cursor.fetchall()
        print(user, len(text))
"""
    # With pure-sasl, PyHive 0.7 unwraps what it should wrap, so it has no protection but `auth` on any server.
    ways = [{"port": server.port}, {"port": server.port, "scheme": "http"}]
    python = conda_environment("kerberos-clients", HERE) / "bin" / "python"
    done = run_client(python, "-c", script, json.dumps(ways), **realm.ticket("ann"))
    assert done.stdout == "ann 300000\n" * 2, done.stderr


@pytest.mark.parametrize("proof", ["ticket", "token"])
def test_spark_uses_the_kerberised_metastore(start_secured, realm, tmp_path, proof):
    server = start_secured({"hadoop.rpc.protection": "authentication,privacy"})
    environment = realm.ticket("ann")
    conf = {
        "uris": f"thrift://localhost:{server.metastore_port}",
        "sasl.enabled": "true",
        "kerberos.principal": SERVICE,
    }
    if proof == "token":
        with metastore_of(server, environment) as ann:
            environment = realm.environment | token_file(tmp_path / "job", ann.get_delegation_token("ann", "ann"))
    write_site(tmp_path / "hive-site.xml", {f"hive.metastore.{name}": value for name, value in conf.items()})
    hadoop = {"hadoop.security.authentication": "kerberos", "hadoop.rpc.protection": "privacy"}
    write_site(tmp_path / "core-site.xml", hadoop | {"yarn.resourcemanager.principal": SERVICE})
    java_options = " ".join([*realm.java_options, "-XX:TieredStopAtLevel=1"])
    command = ["spark-sql", "--master", "local[1]", "--driver-java-options", java_options]
    command += ["--conf", "spark.ui.enabled=false", "--conf", f"spark.sql.warehouse.dir={server.warehouse}"]
    command += ["-e", "CREATE TABLE hives STORED AS PARQUET AS SELECT 7 AS frames"]
    done = run_client(*command, cwd=tmp_path, HADOOP_CONF_DIR=str(tmp_path), **environment)
    assert done.returncode == 0, done.stderr[-6000:]
    with connect(server, realm.ticket("ann")) as ann:
        assert ann.rows("SELECT * FROM hives") == [(7,)]
