"""The HiveServer2 protocol, call by call."""

import re
import socket
import struct
import time

import psutil
import pytest
from pyhive import exc, hive
from TCLIService import ttypes
from thrift.Thrift import TApplicationException, TMessageType, TType

from tools.answers import SqlError, column_type
from tools.servers import ROOT
from tools.wire_session import ENDLESS_QUERY, Fetch, State, WireSession

# Expression, type, and the value on the wire.
VALUES = [
    ("true", "boolean", True),
    ("-7Y", "tinyint", -7),
    ("300S", "smallint", 300),
    ("-70000", "int", -70000),
    ("9007199254740993L", "bigint", 9007199254740993),
    ("1.1F", "float", 1.1),
    ("-2.5D", "double", -2.5),
    ("CAST(1.5 AS DECIMAL(10,3))", "decimal(10,3)", "1.500"),
    ("'蜂蜜, in a jar of some size'", "string", "蜂蜜, in a jar of some size"),
    ("DATE '2024-01-02'", "date", "2024-01-02"),
    ("TIMESTAMP '2024-01-02 03:04:05.120'", "timestamp", "2024-01-02 03:04:05.12"),
    ("array(1, NULL)", "array", "[1,null]"),
    ("map('k', 2)", "map", '{"k":2}'),
    ("named_struct('a', 1)", "struct", '{"a":1}'),
]


@pytest.fixture
def session(server):
    with WireSession(server.port) as session:
        yield session


@pytest.mark.parametrize("version", range(1, 12))
def test_every_version_carries_every_type_and_null(server, version):
    cells = ", ".join(f"if(id = 1, NULL, {expression})" for expression, _, _ in VALUES)
    with WireSession(server.port, version) as session:
        assert session.opened.serverProtocolVersion == version - 1
        operation = session.start(f"SELECT {cells} FROM range(3) ORDER BY id", runAsync=False)
        assert [column_type(column) for column in session.columns(operation)] == [name for _, name, _ in VALUES]
        values = [value for _, _, value in VALUES]
        assert session.drain(operation) == [values, [None] * len(VALUES), values]


def test_nested_values_are_spark_s_text_or_in_hive_s_layout_json(session):
    sql = """SELECT array('a"b', NULL), named_struct('on', DATE '2031-07-01', 'm', map(2, 1.50, 1, NULL))"""
    assert session.rows(sql) == [['["a"b",null]', '{"on":2031-07-01,"m":{1:null,2:1.50}}']]
    session.rows("SET skep.result.layout=hive")
    assert session.rows(sql) == [[r'["a\"b",null]', '{"on":"2031-07-01","m":{2:1.50,1:null}}']]


def test_a_version_from_the_future_is_clamped(server):
    with WireSession(server.port, 40) as session:
        assert session.opened.serverProtocolVersion == 10
        assert "hive.server2.thrift.resultset.default.fetch.size" in session.opened.configuration


@pytest.mark.parametrize(("version", "value"), [(5, "AB"), (6, b"AB")])
def test_binary_moves_to_its_own_column_in_v6(server, version, value):
    with WireSession(server.port, version) as session:
        assert session.rows("SELECT X'4142'") == [[value]]


@pytest.mark.parametrize(
    ("version", "poll", "name"),
    [(5, None, "string"), (6, {}, "string"), (6, None, "interval_year_month"), (8, {}, "interval_year_month")],
)
def test_intervals_are_strings_to_clients_that_do_not_know_them(server, version, poll, name):
    with WireSession(server.port, version) as session:
        operation = session.start("SELECT INTERVAL '1-2' YEAR TO MONTH", runAsync=False)
        if poll is not None:
            session.status(operation)
        assert column_type(session.columns(operation)[0]) == name
        assert session.drain(operation) == [["1-2"]]


@pytest.mark.parametrize("options", [{}, {"auth": "NOSASL"}, {"scheme": "http"}])
def test_an_untyped_null_on_each_transport_of_one_port(server, options):
    with server.connect(username="grace", **options) as client:
        assert client.rows("SELECT NULL AS gap, 5 AS n, current_user()") == [(None, 5, "grace")]


def test_nulls_keep_their_rows_across_batches_and_pages(session):
    operation = session.start("SELECT nullif(id % 7, 3) FROM range(5000) ORDER BY id")
    pages = iter(lambda: session.fetch(operation, 1003), [])
    assert [cell for page in pages for (cell,) in page] == [None if n % 7 == 3 else n % 7 for n in range(5000)]


def test_fetch_orientations(session):
    operation = session.start("SELECT id FROM range(10)", runAsync=False)

    def page(orientation, rows):
        reply = session.call("FetchResults", operation, orientation, rows)
        return reply.results.startRowOffset, reply.results.columns[0].i64Val.values, reply.hasMoreRows

    assert page(Fetch.FETCH_FIRST, 4) == (0, [0, 1, 2, 3], True)
    assert page(Fetch.FETCH_NEXT, 4) == (4, [4, 5, 6, 7], True)
    assert page(Fetch.FETCH_PRIOR, 2) == (2, [2, 3], True)
    assert page(Fetch.FETCH_NEXT, -1) == (4, [4, 5, 6, 7, 8, 9], False)
    assert page(Fetch.FETCH_NEXT, 4) == page(Fetch.FETCH_NEXT, 4) == (10, [], False)
    assert page(Fetch.FETCH_FIRST, 1) == (0, [0], True)
    with pytest.raises(SqlError, match="FETCH_NEXT, FETCH_PRIOR or FETCH_FIRST"):
        page(Fetch.FETCH_LAST, 1)


def test_only_statements_with_rows_have_a_result_set(db, session):
    for sql, expected in [(f"CREATE TABLE {db.database}.t (n INT)", False), (f"SELECT n FROM {db.database}.t", True)]:
        operation = session.start(sql)
        status = session.wait(operation)
        assert (operation.hasResultSet, status.hasResultSet, status.errorMessage) == (expected, expected, None)
        assert len(session.call("FetchResults", operation, Fetch.FETCH_NEXT, 10).results.columns) == 1


def test_modified_rows_are_counted(db, session):
    db.run("CREATE TABLE t (n INT)")
    operation = session.start(f"INSERT INTO {db.database}.t VALUES (1), (2), (3)", runAsync=False)
    assert operation.modifiedRowCount == 3


def test_a_missing_table_is_worded_for_hive_and_spark_clients(session):
    with pytest.raises(SqlError, match=r"SemanticException.*Table not found default\.nowhere") as raised:
        session.start("SELECT * FROM default.nowhere")
    assert "[TABLE_OR_VIEW_NOT_FOUND]" in str(raised.value)
    assert raised.value.sqlstate == "42P01"


def test_a_failure_while_running_is_in_the_status_and_the_fetch(session):
    operation = session.start("SELECT raise_error(concat('sour ', id)) FROM range(1)")
    status = session.wait(operation)
    assert (status.operationState, status.sqlState) == (State.ERROR_STATE, "P0001")
    assert "sour 0" in status.errorMessage
    with pytest.raises(SqlError, match="sour 0"):
        session.fetch(operation)


def cpu_seconds(server):
    times = psutil.Process(server.process.pid).cpu_times()
    return times.user + times.system


@pytest.mark.parametrize("pause", [0, 0.1])
def test_cancel_stops_the_work(server, session, pause):
    operation = session.start(ENDLESS_QUERY)
    time.sleep(pause)
    session.call("CancelOperation", operation)
    assert session.wait(operation).operationState == State.CANCELED_STATE
    before = cpu_seconds(server)
    time.sleep(0.3)
    assert cpu_seconds(server) - before < 0.1


def test_a_cancel_at_any_moment_leaves_the_server_whole(session):
    for _ in range(200):
        operation = session.start("SELECT id % 1000, count(*) FROM range(3000000) GROUP BY 1 ORDER BY 1")
        session.call("CancelOperation", operation)
        assert session.wait(operation).operationState in (State.CANCELED_STATE, State.FINISHED_STATE)
        session.call("CloseOperation", operation)
    assert session.rows("SELECT sum(id) FROM range(4)") == [[6]]


def test_cancelling_what_has_taken_effect_leaves_it_finished(db, session):
    operation = session.start(f"CREATE TABLE {db.database}.t AS SELECT 1 AS n", runAsync=False)
    session.call("CancelOperation", operation)
    assert session.status(operation).operationState == State.FINISHED_STATE


@pytest.mark.parametrize(
    ("version", "fields", "state"),
    [
        (10, {"queryTimeout": 1}, State.TIMEDOUT_STATE),
        (6, {"confOverlay": {"hive.query.timeout.seconds": "100ms"}}, State.ERROR_STATE),
    ],
)
def test_a_query_times_out(server, version, fields, state):
    with WireSession(server.port, version) as session:
        status = session.wait(session.start(ENDLESS_QUERY, **fields))
    assert (status.operationState, status.sqlState) == (state, "HYT00")


def test_a_malformed_timeout_is_refused_and_the_session_goes_on(session):
    with pytest.raises(SqlError, match="must be a time"):
        session.rows("SET hive.query.timeout.seconds=soon")
    assert session.rows("SELECT 1") == [[1]]


def test_an_overlay_holds_for_one_statement(session):
    sql = "SELECT timestamp_seconds(0)"
    assert session.rows(sql, confOverlay={"spark.sql.session.timeZone": "Asia/Tokyo"}) == [["1970-01-01 09:00:00"]]
    assert session.rows(sql) == [["1970-01-01 00:00:00"]]


def test_the_log_has_its_own_cursor(session):
    operation = session.start("SELECT id FROM range(3)", runAsync=False)
    lines = session.log(operation)
    assert re.fullmatch(r"INFO  : Completed in [\d.]+ s; rows returned: 3", lines[-1])
    assert session.log(operation) == []
    assert session.log(operation, Fetch.FETCH_FIRST) == lines
    assert session.drain(operation) == [[0], [1], [2]]


def test_open_session_takes_every_kind_of_key(db, server):
    configuration = {
        "use:database": db.database,
        "use:catalog": "spark_catalog",
        "set:hivevar:crop": "oats",
        "set:hiveconf:farm.field": "north",
        "farm.barn": "red",
        "hive.server2.proxy.user": "grace",
    }
    with WireSession(server.port, configuration=configuration) as session:
        sql = "SELECT current_database(), '${crop}', '${hiveconf:farm.field}', '${hiveconf:farm.barn}', current_user()"
        assert session.rows(sql) == [[db.database, "oats", "north", "red", "grace"]]
    with pytest.raises(SqlError, match="SCHEMA_NOT_FOUND"):
        WireSession(server.port, configuration={"use:database": "nowhere"})
    with pytest.raises(SqlError, match="at most 1024 bytes"):
        WireSession(server.port, user="a" * 1025)


def test_get_info(session):
    def ask(number):
        return session.service.GetInfo(ttypes.TGetInfoReq(session.handle, number))

    assert [ask(number).infoValue.stringValue for number in (13, 17, 47)] == ["skep", "Apache Hive", "ada"]
    assert ask(18).infoValue.stringValue.startswith("4.0.")
    assert ask(35).infoValue.lenValue == 128
    assert ask(0).status.statusCode == ttypes.TStatusCode.ERROR_STATUS


def test_handles_work_from_another_connection_and_need_their_secret(server, session):
    operation = session.start("SELECT 1", runAsync=False)
    with WireSession(server.port) as other:
        assert other.fetch(operation) == [[1]]
        operation.operationId.secret = bytes(16)
        with pytest.raises(SqlError, match="Invalid OperationHandle"):
            other.fetch(operation)
        forged = ttypes.TSessionHandle(ttypes.THandleIdentifier(session.handle.sessionId.guid, b""))
        other.call("CloseSession", forged)
        with pytest.raises(SqlError, match="Invalid SessionHandle"):
            other.call("ExecuteStatement", forged, "SELECT 1")
    assert session.rows("SELECT 2") == [[2]]


def test_delegation_tokens_are_refused_by_name(session):
    with pytest.raises(SqlError, match="Delegation tokens"):
        session.call("GetDelegationToken", session.handle, "ada", "ada")


def test_an_unknown_method_leaves_the_connection_usable(session):
    wire = session.protocol
    wire.writeMessageBegin("CloseImpalaOperation", TMessageType.CALL, 41)
    wire.writeFieldBegin("handle", TType.STRING, 1)
    wire.writeBinary(b"\xff\xfe")
    wire.writeFieldStop()
    session.transport.flush()
    assert wire.readMessageBegin()[1:] == (TMessageType.EXCEPTION, 41)
    error = TApplicationException()
    error.read(wire)
    assert error.type == TApplicationException.UNKNOWN_METHOD
    assert session.rows("SELECT 1") == [[1]]


def call_start(method):
    return struct.pack(">Ii", 0x80010001, len(method)) + method + struct.pack(">ibh", 0, TType.STRUCT, 1)


@pytest.mark.parametrize(
    "message",
    [
        b"\xff" * 64,
        b"\x16\x03\x01\x00\x05hello",
        b"\x01\x7f\xff\xff\xff",
        call_start(b"OpenSession") + struct.pack(">bh", TType.STRUCT, 99) * 1000,
    ],
    ids=["noise", "tls", "long login", "deep struct"],
)
def test_a_malformed_message_ends_only_its_own_connection(server, session, message):
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        connection.sendall(message)
        try:
            rest = connection.recv(100)
        except ConnectionResetError:
            rest = b""
    assert rest == b""
    assert session.rows("SELECT 1") == [[1]]


LONG_STRING = call_start(b"ExecuteStatement") + struct.pack(">bhi", TType.STRING, 2, 2**31 - 1)


@pytest.mark.parametrize(
    "start",
    [
        LONG_STRING,
        b"\x07\xff\xff\xff" + LONG_STRING,
        call_start(b"GetTables") + struct.pack(">bhbi", TType.LIST, 5, TType.STRING, 20_000_000),
    ],
    ids=["string", "frame", "list"],
)
def test_a_size_past_the_limit_is_refused_as_soon_as_it_is_announced(server, start):
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        connection.sendall(start)
        reply = connection.makefile("rb").read()
    assert re.search(rb"\x80\x01\x00\x03.{4}(ExecuteStatement|GetTables).*LIMIT_EXCEEDED", reply, re.DOTALL)


@pytest.mark.parametrize("options", [{}, {"auth": "NOSASL"}, {"scheme": "http"}], ids=["sasl", "bare", "http"])
def test_pyhive_shows_the_refusal_of_a_request_past_the_limit(start_server, options):
    server = start_server("--hiveconf", "hive.server2.thrift.max.message.size=100000")
    half = "x" * 90_000
    # One outgrows the sockets' buffers, and in the other no single string is too long.
    for sql, overlay in [("-" * 50_000_000, {}), (half, {"a": half, "b": half})]:
        connection = hive.connect("127.0.0.1", server.port, **options)
        with pytest.raises(TApplicationException, match=r"LIMIT_EXCEEDED.* at most 100000 bytes"):
            connection.client.ExecuteStatement(ttypes.TExecuteStatementReq(connection.sessionHandle, sql, overlay))
        connection._transport.close()
    with server.connect() as client:
        assert client.value("SELECT 1") == 1


def test_another_sasl_mechanism_is_refused_with_the_reason(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        connection.sendall(b"\x01\x00\x00\x00\x06GSSAPI\x02\x00\x00\x00\x01x")
        assert re.match(rb"\x03.{4}Unsupported mechanism", connection.recv(200), re.DOTALL)


def test_pyhive_polls_and_reads_errors(server):
    with hive.connect("127.0.0.1", server.port) as connection:
        cursor = connection.cursor()
        cursor.execute("SELECT %s", ["it's"], async_=True)
        assert cursor.fetchall() == [("it's",)]
        assert "Completed" in cursor.fetch_logs()[-1]
        with pytest.raises(exc.OperationalError, match=r"line 1, column \d+"):
            cursor.execute("SELEKT 1")


def test_the_idl_agrees_with_the_released_bindings():
    text = re.sub(r"//.*", "", (ROOT / "src" / "hs2" / "hs2.thrift").read_text())
    wire_types = {"bool": TType.BOOL, "i8": TType.BYTE, "i16": TType.I16, "i32": TType.I32, "i64": TType.I64}
    wire_types |= {"double": TType.DOUBLE, "string": TType.STRING, "binary": TType.STRING}
    wire_types |= {"list": TType.LIST, "map": TType.MAP} | dict.fromkeys(re.findall(r"enum (\w+)", text), TType.I32)
    compared = 0
    for name, body in re.findall(r"(?:struct|union) (\w+) \{(.*?)\}", text, re.DOTALL):
        released = {spec[0]: spec[1:3] for spec in getattr(getattr(ttypes, name, None), "thrift_spec", ()) if spec}
        for number, kind, field in re.findall(r"(\d+): (?:optional |required )?(\w+)(?:<.*?>+)? (\w+)", body):
            if int(number) in released:
                assert released[int(number)] == (wire_types.get(kind, TType.STRUCT), field), name
                compared += 1
    for name, body in re.findall(r"enum (?!TProtocolVersion)(\w+) \{(.*?)\}", text, re.DOTALL):
        for index, (member, value) in enumerate(re.findall(r"([A-Z_]+)(?: = (\d+))?", body)):
            assert getattr(getattr(ttypes, name), member, int(value or index)) == int(value or index), member
    assert compared > 120
