"""TLS with the key stores that Java's keytool makes, and Kerberos against a real KDC and HiveServer2."""

import select
import socket
import socketserver
import ssl
import threading
from contextlib import contextmanager, suppress

import pytest

from tools.client_packages import run_client
from tools.hive_server import HTTP_PORT, PORT, Network, start_hive
from tools.keys import make_key
from tools.realm import REALM, Realm
from tools.shell import BARE, skep_sql

HTTP = ";transportMode=http;httpPath=cliservice"


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    """NAME.pem and NAME.p12 hold a key and its certificate, and trust.* the server's certificate."""
    folder = tmp_path_factory.mktemp("keys")
    for name in ("server", "client"):
        make_key(folder, name)
    for kind in ("jks", "pkcs12"):
        words = f"keytool -importcert -noprompt -file server.crt -storepass changeit -storetype {kind}"
        assert run_client(*words.split(), "-keystore", f"trust.{kind}", cwd=folder).returncode == 0
    return folder


@contextmanager
def tls_in_front_of(port, keys, wants_client_key=False):
    """A proxy that ends TLS, as a load balancer would. Gives its port."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(keys / "server.pem")
    if wants_client_key:
        context.verify_mode = ssl.CERT_REQUIRED
        context.load_verify_locations(keys / "client.crt")

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with (
                suppress(OSError),
                context.wrap_socket(self.request, server_side=True) as outer,
                socket.create_connection(("127.0.0.1", port)) as inner,
            ):
                while ready := select.select([outer, inner], [], [], 60)[0]:
                    if not (received := ready[0].recv(1 << 16)):
                        return
                    (inner if ready[0] is outer else outer).sendall(received)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as proxy:
        threading.Thread(target=proxy.serve_forever).start()
        try:
            yield proxy.server_address[1]
        finally:
            proxy.shutdown()


@pytest.mark.parametrize("transport", ["", ";auth=noSasl", HTTP])
def test_tls(server, keys, transport):
    def outcome(host, port, variables):
        url = f"jdbc:hive2://{host}:{port}/;ssl=true{transport};{variables}"
        done = skep_sql("-u", url, *BARE, "-e", "SELECT repeat('x', 300000)", home=keys, cwd=keys)
        return "answered" if done.stdout == "x" * 300000 + "\n" else done.stderr

    with tls_in_front_of(server.port, keys) as port:
        for store in ("trust.jks", "trust.pkcs12;trustStorePassword=changeit", "server.crt"):
            assert outcome("localhost", port, f"sslTrustStore={store}") == "answered"
        assert "password" in outcome("localhost", port, "sslTrustStore=trust.pkcs12;trustStorePassword=wrong")
        for host, variables in [
            ("localhost", ""),
            ("localhost", "sslTrustStore=client.crt"),
            ("127.0.0.1", "sslTrustStore=trust.jks"),
        ]:
            assert any(
                word in outcome(host, port, variables) for word in ("certificate is refused", "verification failed")
            )
    with tls_in_front_of(server.port, keys, wants_client_key=True) as port:
        own_key = "twoWay=true;sslKeyStore=client.p12;keyStorePassword=changeit"
        assert outcome("localhost", port, f"sslTrustStore=trust.jks;{own_key}") == "answered"
        assert "Error" in outcome("localhost", port, "sslTrustStore=trust.jks")
    assert "Error" in outcome("localhost", server.port, "sslTrustStore=trust.jks")


def test_kerberos_with_tls_on_hive(keys, tmp_path):
    with Network() as network, Realm(tmp_path / "realm", enter=network.enter) as realm:
        environment = realm.ticket("ann")
        settings = realm.settings | {
            "hadoop.security.authentication": "kerberos",
            "hive.server2.thrift.sasl.qop": "auth-conf",
            "hive.server2.use.SSL": "true",
            "hive.server2.keystore.path": keys / "server.p12",
            "hive.server2.keystore.password": "changeit",
            "yarn.resourcemanager.principal": f"hive/localhost@{REALM}",
        }
        start_hive(network, tmp_path, settings, realm.java_options)

        def ask(port, variables, **extra):
            url = f"jdbc:hive2://localhost:{port}/;ssl=true;sslTrustStore={keys}/trust.jks{variables}"
            query = f"SELECT logged_in_user(), repeat('x', 200000), length('{'y' * 100000}')"
            return skep_sql(
                "-u", url, *BARE, "-e", query, home=tmp_path, prefix=network.enter, environment=environment | extra
            )

        principal = f";principal=hive/_HOST@{REALM}"
        for port, variables in [
            (PORT, principal),
            (PORT, f"{principal};saslQop=auth-conf"),
            (HTTP_PORT, principal + HTTP),
        ]:
            done = ask(port, variables)
            assert done.stdout == f"ann,{'x' * 200000},100000\n", done.stderr
        assert "does not offer the protection auth-int" in ask(PORT, f"{principal};saslQop=auth-int").stderr
        assert "No Kerberos credentials" in ask(PORT, principal, KRB5CCNAME=f"FILE:{tmp_path}/none").stderr
        assert "refused the login" in ask(PORT, "").stderr
