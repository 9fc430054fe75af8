"""Thrift over HTTP, on the SQL port."""

import base64
import socket

import pytest
from TCLIService import TCLIService, ttypes
from thrift.protocol.TBinaryProtocol import TBinaryProtocol
from thrift.transport.TTransport import TMemoryBuffer

from tools.console_client import http_request
from tools.wire_session import WireSession

THRIFT = {"Content-Type": "application/x-thrift"}
GRACE = {"Authorization": "Basic " + base64.b64encode(b"grace:secret").decode()}


def encode_open():
    buffer = TMemoryBuffer()
    TCLIService.Client(TBinaryProtocol(buffer)).send_OpenSession(ttypes.TOpenSessionReq(9, "ada"))
    return buffer.getvalue()


def post(server, headers, path="/cliservice", body=None):
    return http_request(server.port, path, "POST", headers, encode_open() if body is None else body)


def user_of(server, reply):
    """Whose session the reply opened. Closes it."""
    handle = TCLIService.Client(TBinaryProtocol(TMemoryBuffer(reply.body))).recv_OpenSession().sessionHandle
    with WireSession(server.port) as other:
        name = other.call("GetInfo", handle, ttypes.TGetInfoType.CLI_USER_NAME).infoValue.stringValue
        other.call("CloseSession", handle)
    return name


@pytest.mark.parametrize("path", ["/cliservice", "/cliservice/", "/"])
def test_each_driver_s_path(server, path):
    assert user_of(server, post(server, THRIFT | GRACE, path)) == "grace"


def test_a_cookie_stands_for_the_login(server):
    first = post(server, THRIFT | GRACE)
    cookie, *attributes = first.headers["Set-Cookie"].split("; ")
    assert (user_of(server, first), attributes) == ("grace", ["Max-Age=86400", "Path=/", "SameSite=Strict", "HttpOnly"])
    assert user_of(server, post(server, THRIFT | {"Cookie": f"other=1; {cookie}"})) == "grace"
    altered = cookie.replace(base64.b64encode(b"grace").decode(), base64.b64encode(b"admin").decode())
    assert post(server, THRIFT | {"Cookie": altered}).status == 401


def test_thrift_s_python_client_gets_no_cookie(server):
    reply = post(server, THRIFT | GRACE | {"User-Agent": "Python/THttpClient (app.py)"})
    assert (reply.headers["Set-Cookie"], user_of(server, reply)) == (None, "grace")


def test_a_long_statement_that_expects_continue(server):
    with WireSession(server.port, http=True) as session:
        session.transport.setCustomHeaders({"Expect": "100-continue"})
        assert session.rows(f"SELECT length('{'x' * 300_000}')") == [[300_000]]


@pytest.mark.parametrize(
    ("headers", "path", "body", "status"),
    [
        (THRIFT | {"Origin": "http://page.test"}, "/cliservice", None, 403),
        (THRIFT | {"Origin": "null"}, "/cliservice", None, 403),
        ({"Content-Type": "text/plain"}, "/cliservice", None, 415),
        (THRIFT, "/elsewhere", None, 404),
        (THRIFT, "/cliservice", b"SELECT 1", 400),
        (THRIFT, "/cliservice", b"", 400),
        (THRIFT | {"Authorization": "Negotiate abcd"}, "/cliservice", None, 401),
        (THRIFT | {"Authorization": "Basic !"}, "/cliservice", None, 401),
    ],
)
def test_refusals(server, headers, path, body, status):
    assert post(server, headers, path, body).status == status


def test_a_browser_is_told_what_the_port_is_for(server):
    reply = http_request(server.port, "/")
    assert (reply.status, reply.body) == (405, b"This port takes Thrift calls from drivers.\n")


@pytest.mark.parametrize("path", ["/" + "x" * 300, "/a%0Ab"], ids=["long", "two lines"])
def test_the_body_is_not_kept_for_a_path_that_cannot_be_served(server, path):
    with socket.create_connection(("127.0.0.1", server.port), timeout=10) as connection:
        connection.sendall(f"POST {path} HTTP/1.1\r\nContent-Length: 90000000\r\n\r\n".encode())
        assert connection.recv(12) == b"HTTP/1.1 404"
