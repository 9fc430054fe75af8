"""Logging in to the SQL port and the metastore port with tickets from a real KDC."""

import socket

import pytest
from thrift.transport.TTransport import TTransportException

from tests.security.callers import HTTP, KERBEROS, SaslCaller, ask, ask_metastore, http_session, metastore_of, refusal
from tools.console_client import http_request
from tools.kerberos_client import connect, negotiate
from tools.metastore.calls import Metastore
from tools.realm import REALM, SERVICE, Realm
from tools.servers import free_port
from tools.wire_session import WireSession

LEVELS = {"auth": "authentication", "auth-int": "integrity", "auth-conf": "privacy"}
METASTORE_CLIENT = {"hive.metastore.sasl.enabled": "true", "hive.metastore.kerberos.principal": f"hive/_HOST@{REALM}"}
THRIFT = {"Content-Type": "application/x-thrift"}


@pytest.mark.parametrize("transport", ["", HTTP])
def test_the_user_is_the_tickets_and_not_the_one_claimed(secured, realm, transport):
    assert ask(secured, f"{KERBEROS};user=boss{transport}", realm.ticket("ann")) == "ann"
    assert "No Kerberos credentials" in ask(secured, KERBEROS + transport, realm.environment)


def test_pyhive_logs_in(secured, realm):
    with connect(secured, realm.ticket("ann"), username="boss") as client:
        assert client.value("SELECT current_user()") == "ann"


@pytest.mark.parametrize(
    ("variables", "cause"),
    [(";user=ann;password=x", "mechanism type PLAIN"), (f";user=ann;password=x{HTTP}", "takes only Kerberos")],
)
def test_a_password_does_not_pass(secured, variables, cause):
    assert "refused the login" in ask(secured, variables)
    assert refusal(secured, cause)["port"] == "SQL"


def test_a_client_without_sasl_is_refused_at_once(secured):
    """A server that waited for more would end this by the client's time-out, which is another error."""
    with pytest.raises(TTransportException, match="read 0 bytes|unexpected exception"):
        WireSession(secured.port)
    assert refusal(secured, "without SASL")["port"] == "SQL"


@pytest.mark.parametrize("framed", [False, True])
def test_the_metastore_port_is_no_back_door(secured, realm, framed):
    with Metastore(secured.metastore_port, framed=framed) as stranger, pytest.raises(TTransportException):
        stranger.get_all_databases()
    assert refusal(secured, "without SASL")["port"] == "metastore"
    assert (
        http_request(secured.metastore_port, "/metastore", "POST", THRIFT | {"x-actor-username": "boss"}).status == 401
    )
    with metastore_of(secured, realm.ticket("ann")) as ann:
        assert "default" in ann.get_all_databases()
    assert ask_metastore(secured, METASTORE_CLIENT, realm.ticket("ann"), "http") == "answered"


def test_a_ticket_for_another_service_or_from_another_kdc_does_not_pass(secured, realm, tmp_path):
    realm.add("stranger", "impala/localhost")
    assert "refused the login" in ask(secured, f";principal=impala/localhost@{REALM}", realm.ticket("ann"))
    refusal(secured, "impala/localhost")
    with Realm(tmp_path / "forged") as forged:
        assert "refused the login" in ask(secured, KERBEROS, forged.ticket("boss"))


@pytest.mark.parametrize("level", LEVELS)
def test_each_protection_carries_long_messages_and_admits_no_other(start_secured, realm, level):
    server = start_secured({"hive.server2.thrift.sasl.qop": level, "hadoop.rpc.protection": LEVELS[level]})
    ticket = realm.ticket("ann")
    sql = f"SELECT length('{'y' * 100_000}'), repeat('x', 3000000)"
    assert ask(server, KERBEROS, ticket, sql) == f"100000,{'x' * 3_000_000}"
    for asked, hadoop_name in LEVELS.items():
        by_sql = ask(server, f"{KERBEROS};saslQop={asked}", ticket)
        by_metastore = ask_metastore(server, METASTORE_CLIENT | {"hadoop.rpc.protection": hadoop_name}, ticket)
        if asked == level:
            assert (by_sql, by_metastore) == ("ann", "answered")
        else:
            assert all(f"does not offer the protection {asked}" in each for each in (by_sql, by_metastore))


def test_neither_a_client_nor_http_can_go_below_the_protection(start_secured, realm):
    server = start_secured({"hive.server2.thrift.sasl.qop": "auth-conf"})
    with pytest.raises(TTransportException, match="Error validating the login"):
        connect(server, realm.ticket("ann"))
    refusal(server, "does not take the protection auth-conf")
    assert "HTTP has only with TLS" in ask(server, KERBEROS + HTTP, realm.ticket("ann"))


def test_host_stands_for_the_servers_name(start_secured, realm):
    server = start_secured({"hive.server2.authentication.kerberos.principal": f"hive/_HOST@{REALM}"})
    assert ask(server, f";principal=hive/_HOST@{REALM}", realm.ticket("ann")) == "ann"


def test_principals_become_names_by_the_rules(start_secured, realm):
    rules = (
        r"RULE:[2:$1@$0](etl@SKEP\.TEST)s/.*/loader/ RULE:[1:$1](Z.*)s/_/-/g/L"
        " RULE:[2:$1/$2](odd/.*) RULE:[1:$1](a.*)"
    )
    server = start_secured({"hadoop.security.auth_to_local": rules})
    for principal, name in [("etl/node1", "loader"), ("Zoe_B_C", "zoe-b-c"), ("ann", "ann")]:
        assert ask(server, KERBEROS, realm.ticket(principal)) == name
    for principal, cause in [("bob", f"applies to bob@{REALM}"), ("odd/one", "not a simple name")]:
        assert "refused the login" in ask(server, KERBEROS, realm.ticket(principal))
        refusal(server, cause)


def test_a_negotiate_token_is_good_once_and_its_cookie_until_it_is_altered(secured, realm):
    def post(headers):
        return http_request(secured.port, "/cliservice", "POST", THRIFT | headers, b"")

    assert post({}).headers.get_all("WWW-Authenticate") == ["Negotiate"]
    header = negotiate(realm.ticket("ann"))
    with http_session(secured, header) as session:
        assert session.rows("SELECT current_user()") == [["ann"]]
        cookie = session.transport.headers["Set-Cookie"].partition(";")[0]
    assert post(header).status == 401
    refusal(secured, "replay")
    with http_session(secured, {"Cookie": cookie}) as session:
        assert session.rows("SELECT current_user()") == [["ann"]]
    assert "=YW5u&" in cookie
    assert post({"Cookie": cookie.replace("=YW5u&", "=Ym9i&")}).status == 401


def test_a_web_page_is_refused_even_with_a_ticket(secured, realm):
    headers = THRIFT | negotiate(realm.ticket("ann")) | {"Origin": "https://example.test"}
    assert http_request(secured.port, "/cliservice", "POST", headers, b"").status == 403
    refusal(secured, "web page")


@pytest.mark.parametrize("mechanism", [b"GSSAPI", b"DIGEST-MD5", b"", b"\xff\x1b" * 3000], ids=range(4))
@pytest.mark.parametrize("payload", [b"", b"\x60\x84\xff\xff\xff\xff", b'username="",' * 900], ids=range(3))
def test_a_malformed_login_is_refused_and_harms_nobody(secured, realm, mechanism, payload):
    with SaslCaller(secured.port, mechanism) as caller:
        # DIGEST-MD5 starts with the server's challenge.
        assert any(caller.send(payload)[0] == 3 for _ in range(2))
    with connect(secured, realm.ticket("ann")) as client:
        assert client.value("SELECT 1") == 1


def test_the_server_reaches_a_remote_metastore_with_its_own_login(secured, realm, start_server):
    remote = METASTORE_CLIENT | {"hive.metastore.uris": f"thrift://localhost:{secured.metastore_port}"}
    with pytest.raises(RuntimeError, match="No Kerberos credentials"):
        start_server(settings=remote, environment=realm.environment)
    settings = remote | realm.settings | {"hive.server2.authentication": "NONE"}
    with start_server(settings=settings, environment=realm.environment).connect() as client:
        assert ("default",) in client.rows("SHOW DATABASES")
    assert f"{SERVICE} for {SERVICE}" in realm.log.read_text()


def test_the_same_login_reaches_the_remote_engine_and_acts_for_the_user(start_secured, realm, tmp_path):
    """A second skep stands in for the cluster."""
    port = free_port()
    shared = {"hive.users.in.admin.role": "hive,ann", "hive.metastore.warehouse.dir": tmp_path / "warehouse"}
    front = start_secured(shared | {"skep.engine.remote.url": f"jdbc:hive2://localhost:{port}/{KERBEROS}"})
    own = METASTORE_CLIENT | {"hive.metastore.uris": f"thrift://localhost:{front.metastore_port}"}
    own |= {"hadoop.proxyuser.hive.users": "ann", "hadoop.proxyuser.hive.hosts": "127.0.0.1"}
    cluster = start_secured(shared | own, "--port", str(port), data_dir=tmp_path / "cluster")
    with connect(front, realm.ticket("ann")) as ann:
        ann.run("CREATE TABLE t STORED AS PARQUET AS SELECT id FROM range(10)", "SET skep.engine=remote")
        assert ann.value("SELECT sum(id) FROM t") == 45
    assert {(each["user"], each["proxy"]) for each in cluster.audit("statement_submitted")} == {("ann", "hive")}


@pytest.mark.parametrize("method", ["POST", "GET", "PUT"])
def test_a_strangers_request_is_answered_before_its_body_is_read(secured, method):
    head = f"{method} /cliservice HTTP/1.1\r\nContent-Type: application/x-thrift\r\nContent-Length: 90000000\r\n\r\n"
    with socket.create_connection(("127.0.0.1", secured.port), timeout=30) as stranger:
        stranger.sendall(head.encode())
        assert stranger.recv(12) == (b"HTTP/1.1 401" if method == "POST" else b"HTTP/1.1 405")


def test_the_metastore_alone_takes_its_own_settings(start_server, realm):
    settings = {
        "metastore.sasl.enabled": "true",
        "metastore.kerberos.principal": SERVICE,
        "metastore.kerberos.keytab.file": realm.keytab,
    }
    server = start_server("--metastore-only", settings=settings, environment=realm.environment)
    assert ask_metastore(server, METASTORE_CLIENT, realm.ticket("ann")) == "answered"
    assert "cannot be reached" in ask_metastore(server, {})
    server.stop()
    with pytest.raises(RuntimeError, match="the SQL port would let anyone in"):
        start_server(settings=settings, environment=realm.environment)
