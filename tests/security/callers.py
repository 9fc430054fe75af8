"""What the tests of this folder do as users, and read as the operator."""

import socket
import subprocess

from thrift.transport.THttpClient import THttpClient

from tools.kerberos_client import sasl_transport
from tools.metastore.calls import Metastore
from tools.realm import SERVICE
from tools.servers import SKEP
from tools.shell import BARE, shell_environment, skep_sql
from tools.wire_session import WireSession, eventually

KERBEROS = f";principal={SERVICE}"
HTTP = ";transportMode=http"


class SaslCaller:
    """Thrift's SASL handshake, a message at a time."""

    def __init__(self, port, mechanism):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=60)
        self.replies = self.socket.makefile("rb")
        self.socket.sendall(b"\1" + len(mechanism).to_bytes(4) + mechanism)

    def send(self, payload):
        """The reply's status (2 to go on, 3 for a refusal, 5 for success) and its payload."""
        self.socket.sendall(b"\2" + len(payload).to_bytes(4) + payload)
        return self.replies.read(1)[0], self.replies.read(int.from_bytes(self.replies.read(4)))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.replies.close()
        self.socket.close()


def ask(server, variables, ticket=None, sql="SELECT current_user()", host="localhost"):
    """What `skep sql` prints: the answer, or else the error."""
    url = f"jdbc:hive2://{host}:{server.port}/{variables}"
    done = skep_sql("-u", url, *BARE, "-e", sql, home=server.data_dir.parent, environment=ticket)
    return done.stdout.strip() if done.returncode == 0 else done.stderr


def ask_metastore(server, settings, ticket=None, scheme="thrift"):
    """What `skep metastore databases` prints."""
    command = [SKEP, "metastore", "databases", f"--uri={scheme}://localhost:{server.metastore_port}"]
    command += [f"--hiveconf={name}={value}" for name, value in settings.items()]
    command += ["--hiveconf=hive.metastore.connect.retries=1"]
    environment = shell_environment(server.data_dir.parent, **(ticket or {}))
    done = subprocess.run(command, capture_output=True, text=True, env=environment, timeout=120, check=False)
    return "answered" if done.returncode == 0 and "default" in done.stdout else done.stderr


def session_of(server, proof, **options):
    return WireSession(server.port, transport=sasl_transport(server.port, proof), **options)


def http_session(server, headers, query="", **options):
    transport = THttpClient(f"http://127.0.0.1:{server.port}/cliservice{query}")
    transport.setCustomHeaders(headers)
    return WireSession(server.port, transport=transport, **options)


def metastore_of(server, proof):
    return Metastore(server.metastore_port, transport=sasl_transport(server.metastore_port, proof))


def refusal(server, cause):
    """The audit log's last record of a refusal with these words, which the server's log must have too."""
    record = eventually(lambda: [each for each in server.audit("refused") if cause in each["cause"]], 20)[-1]
    assert record["cause"] in server.log.read_text()
    assert record["address"].startswith("127.0.0.1:")
    return record


def token_for(server, ticket, owner="", renewer="yarn"):
    with session_of(server, ticket) as session:
        return session.call("GetDelegationToken", session.handle, owner, renewer).delegationToken


def by_token(server, token, variables="", **options):
    return ask(server, f";auth=delegationToken;delegationToken={token}{variables}", **options)
