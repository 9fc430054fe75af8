"""skep as the client of a real Hive metastore that asks for Kerberos and TLS."""

import os
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

from tools.client_packages import run_client
from tools.hive_server import JAVA, class_path
from tools.kerberos_client import token_file
from tools.metastore.peers import STANDALONE_SETTINGS
from tools.realm import SERVICE, Realm
from tools.servers import SKEP, Peer, free_port, peer_environment, write_site

HADOOP = {"hadoop.security.authentication": "kerberos", "hadoop.rpc.protection": "privacy"}
GET_TOKEN = Path(__file__).parent / "GetToken.java"


@pytest.fixture(scope="module", params=["tls", "privacy"])
def hive(request, tmp_path_factory):
    """Its messages are encrypted by TLS, or else by SASL."""
    has_tls = request.param == "tls"
    folder = tmp_path_factory.mktemp("secured")
    key = "-genkeypair -keyalg RSA -dname CN=localhost -ext san=dns:localhost -storetype jks -keypass changeit"
    for words in (key, "-exportcert -rfc -file server.crt"):
        done = run_client("keytool", *words.split(), "-keystore", "server.jks", "-storepass", "changeit", cwd=folder)
        assert done.returncode == 0
    shared = {
        "hive.metastore.sasl.enabled": "true",
        "hive.metastore.kerberos.principal": SERVICE,
        "metastore.use.SSL": has_tls,
        "hadoop.rpc.protection": "privacy",
    }
    with Realm(folder / "realm") as realm, Peer() as peer:
        peer.port, peer.log = free_port(), folder / "hive.log"
        own = {
            "datanucleus.schema.autoCreateAll": "true",
            "javax.jdo.option.ConnectionURL": "jdbc:derby:memory:metastore;create=true",
            "metastore.kerberos.keytab.file": realm.keytab,
            "metastore.keystore.password": "changeit",
            "metastore.keystore.path": folder / "server.jks",
            "metastore.schema.verification": "false",
            "metastore.warehouse.dir": folder / "warehouse",
        }
        write_site(folder / "metastore-site.xml", shared | own | STANDALONE_SETTINGS)
        write_site(folder / "core-site.xml", HADOOP)
        command = [*JAVA, *realm.java_options, "-cp", f"{folder}{os.pathsep}{class_path()}"]
        command += ["org.apache.hadoop.hive.metastore.HiveMetaStore", "-p", peer.port]
        peer.launch(command, cwd=folder, env=peer_environment())
        certificate = folder / "server.crt"
        yield SimpleNamespace(
            realm=realm,
            key_store=folder / "server.jks",
            uri=f"thrift://localhost:{peer.port}",
            certificate=certificate if has_tls else None,
            untrusting=shared,
            settings=shared | {"hive.metastore.truststore.path": certificate},
        )


def run_import(hive, folder, settings, environment):
    command = [SKEP, "metastore", "import", hive.uri, f"--data-dir={folder}"]
    command += [f"--hiveconf={name}={value}" for name, value in settings.items()]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment, check=False)
    return done.stdout + done.stderr


def test_import_with_a_ticket(hive, tmp_path):
    ticket = hive.realm.ticket("ann")
    assert "Imported and verified 1 databases" in run_import(hive, tmp_path, hive.settings, ticket)
    assert ("certificate is refused" in run_import(hive, tmp_path, hive.untrusting, ticket)) == bool(hive.certificate)
    assert "No Kerberos credentials" in run_import(hive, tmp_path, hive.settings, hive.realm.environment)


def test_import_with_a_token_of_hives(hive, tmp_path):
    """Java's client gets the token, as only it has every protection."""
    own = {name: value for name, value in hive.settings.items() if "truststore" not in name}
    if hive.certificate:
        own |= {"metastore.truststore.path": hive.key_store, "metastore.truststore.password": "changeit"}
    write_site(tmp_path / "metastore-site.xml", own | {"metastore.thrift.uris": hive.uri})
    write_site(tmp_path / "core-site.xml", HADOOP)
    command = [*JAVA, *hive.realm.java_options, "-cp", f"{tmp_path}{os.pathsep}{class_path()}", GET_TOKEN]
    done = run_client(*command, cwd=tmp_path, **hive.realm.ticket("ann"))
    assert "token: " in done.stdout, done.stderr[-4000:]
    job = hive.realm.environment | token_file(tmp_path / "job", done.stdout.partition("token: ")[2].split()[0])
    assert "Imported and verified 1 databases" in run_import(hive, tmp_path / "data", hive.settings, job)


def test_a_server_uses_it_with_the_login_from_its_keytab(hive, start_server):
    settings = (
        hive.settings | hive.realm.settings | {"hive.metastore.uris": hive.uri, "hive.server2.authentication": "NONE"}
    )
    with start_server(settings=settings, environment=hive.realm.environment).connect() as client:
        client.run("CREATE TABLE combs STORED AS PARQUET AS SELECT 6 AS sides")
        assert client.rows("SELECT * FROM combs") == [(6,)]
