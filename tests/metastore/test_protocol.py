"""The connection, and databases, tables and functions, as a generated Hive client sees them."""

import pytest
from thrift.protocol.TBinaryProtocol import TBinaryProtocol
from thrift.Thrift import TApplicationException
from thrift.transport.THttpClient import THttpClient

from tools.metastore.calls import Metastore, api, new_table, service


def test_old_and_new_calls_get_the_same_table(hms):
    hms.create_table(new_table(hms.database, "Bees", {"Id": "int", "hive": "struct<Row:int>"}, comment="每日产量🐝"))
    table = hms.get_table(hms.database.upper(), "BEES")
    assert (table.tableName, table.catName, table.parameters["comment"]) == ("bees", "hive", "每日产量🐝")
    assert [(column.name, column.type) for column in table.sd.cols] == [("id", "int"), ("hive", "struct<Row:int>")]
    assert table.sd.location == f"file:{hms.folder}/bees"
    assert hms.get_table_req(api.GetTableRequest(hms.database, "bees", catName="hive")).table == table
    assert hms.get_table(f"@hive#{hms.database}", "bees") == table
    assert hms.get_table_objects_by_name(hms.database, ["gone", "Bees"]) == [table]
    assert hms.get_table_objects_by_name_req(api.GetTablesRequest(hms.database, tablesPattern="b*")).tables == [table]


def test_fields_that_skep_does_not_use_are_kept(hms):
    table = new_table(hms.database, "skewed")
    table.sd.skewedInfo = api.SkewedInfo(["id"], [["7"]], {})
    table.sd.serdeInfo.description = "kept"
    table.ownerType, table.writeId, table.requiredReadCapabilities = 2, 41, ["EXTREAD"]
    hms.create_table(table)
    hms.alter_table(hms.database, "skewed", hms.get_table(hms.database, "skewed"))
    stored = hms.get_table(hms.database, "skewed")
    assert (stored.sd.skewedInfo, stored.sd.serdeInfo) == (table.sd.skewedInfo, table.sd.serdeInfo)
    assert (stored.ownerType, stored.writeId, stored.requiredReadCapabilities) == (2, 41, ["EXTREAD"])


@pytest.mark.parametrize("framed", [False, True])
@pytest.mark.parametrize("compact", [False, True])
def test_every_encoding_on_one_port(server, hms, framed, compact):
    with Metastore(server.metastore_port, framed, compact) as other:
        other.create_table(new_table(hms.database, "t"))
        assert other.get_table(hms.database, "t") == hms.get_table(hms.database, "t")


def test_http(server):
    client = service.Client(TBinaryProtocol(THttpClient(f"http://127.0.0.1:{server.metastore_port}/metastore")))
    assert client.get_database("default").locationUri == f"file:{server.warehouse}"


def test_an_unknown_call_leaves_the_connection_usable(hms):
    with pytest.raises(TApplicationException, match="open_txns") as raised:
        hms.open_txns(api.OpenTxnRequest(1, "tester", "localhost"))
    assert raised.value.type == TApplicationException.UNKNOWN_METHOD
    assert hms.getStatus() == 2


def test_no_call_without_arguments_harms_the_connection(hms):
    """Also holds each reply, and the field of each exception, against the generated code's idea of them."""
    methods = [name.removesuffix("_result") for name in vars(service) if name.endswith("_result")]
    answered = 0
    for method in methods:
        try:
            getattr(hms, method)(*[None] * (getattr(service.Client, method).__code__.co_argcount - 1))
        except TApplicationException as error:
            if error.type == TApplicationException.UNKNOWN_METHOD:
                continue
            assert method == "get_table_objects_by_name", error  # The one that declares no exception.
        except api.TException as error:
            assert type(error).__module__ == api.__name__, method
        answered += 1
    assert answered > 125
    for lock in hms.show_locks(api.ShowLocksRequest()).locks:
        assert lock.user == "tester"


def test_name_patterns(hms):
    for name in ("ant", "a_t", "bee", "wasp"):
        hms.create_table(new_table(hms.database, name))
    view = new_table(hms.database, "avow")
    view.tableType, view.viewOriginalText = "VIRTUAL_VIEW", "SELECT 1"
    hms.create_table(view)
    patterns = {
        "A*": ["a_t", "ant", "avow"],
        "a_t": ["a_t"],
        "a.t": ["a_t", "ant"],
        "b.*|*p": ["bee", "wasp"],
        "a%": [],
    }
    assert {pattern: hms.get_tables(hms.database, pattern) for pattern in patterns} == patterns
    assert hms.get_tables_by_type(hms.database, "*", "VIRTUAL_VIEW") == ["avow"]
    assert [meta.tableName for meta in hms.get_table_meta(hms.database, "a*", ["MANAGED_TABLE"])] == ["a_t", "ant"]
    assert hms.get_table(hms.database, "avow").sd.location is None
    assert hms.database in hms.get_databases("@hive#")
    assert hms.get_all_tables("no_such_database") == []


def test_tables_by_filter(hms):
    hms.create_table(new_table(hms.database, "ice", table_type="ICEBERG"))
    hms.create_table(new_table(hms.database, "plain"))
    by_type = 'hive_filter_field_params__table_type like "ICE.*"'
    assert hms.get_table_names_by_filter(hms.database, by_type, -1) == ["ice"]
    by_owner = 'hive_filter_field_owner__ = "tester" and hive_filter_field_last_access__ < 5'
    assert hms.get_table_names_by_filter(hms.database, by_owner, -1) == ["ice", "plain"]


def test_exceptions(hms):
    database = hms.database
    hms.create_table(new_table(database, "t", keys={"day": "string"}))
    hms.create_table(new_table(database, "u"))
    failures = [
        (api.NoSuchObjectException, hms.get_database, "gone"),
        (api.NoSuchObjectException, hms.get_database, "@other#default"),
        (api.NoSuchObjectException, hms.get_table, database, "gone"),
        (api.NoSuchObjectException, hms.drop_table, database, "gone", True),
        (api.NoSuchObjectException, hms.get_function, database, "gone"),
        (api.UnknownTableException, hms.get_fields, database, "gone"),
        (api.UnknownDBException, hms.get_table_objects_by_name_req, api.GetTablesRequest("gone", ["t"])),
        (api.AlreadyExistsException, hms.create_database, api.Database(database.upper())),
        (api.AlreadyExistsException, hms.create_table, new_table(database, "T")),
        (api.InvalidObjectException, hms.create_database, api.Database("a-b")),
        (api.InvalidObjectException, hms.create_table, new_table(database, "../up")),
        (api.InvalidObjectException, hms.create_table, new_table("gone", "t")),
        (api.InvalidObjectException, hms.create_table, new_table(database, "v", {"id": "INT"})),
        (api.InvalidOperationException, hms.drop_database, database, True, False),
        (api.InvalidOperationException, hms.alter_table, database, "gone", new_table(database, "gone")),
        (api.InvalidOperationException, hms.alter_table, database, "u", new_table(database, "t")),
        (api.InvalidOperationException, hms.alter_table, database, "t", new_table(database, "t")),
        (api.InvalidOperationException, hms.alter_table, database, "u", new_table(database, "u", {"id": "date"})),
        (api.MetaException, hms.drop_database, "default", True, True),
        (api.MetaException, hms.create_table, new_table(database, "v", {"id": "int", "ID": "int"})),
        (
            api.MetaException,
            hms.create_table_req,
            api.CreateTableRequest(new_table(database, "v"), None, [api.SQLPrimaryKey()]),
        ),
        (api.ConfigValSecurityException, hms.get_config_value, "fs.defaultFS", ""),
        (api.ConfigValSecurityException, hms.get_config_value, "hive.metastore.keystore.password", ""),
    ]
    for exception, method, *arguments in failures:
        with pytest.raises(exception):
            method(*arguments)
    assert hms.get_all_tables(database) == ["t", "u"]


def test_functions(hms):
    function = api.Function(
        "Twice", hms.database, "org.example.Twice", "tester", 1, 5, 1, [api.ResourceUri(1, "a.jar")]
    )
    hms.create_function(function)
    with pytest.raises(api.AlreadyExistsException):
        hms.create_function(function)
    assert hms.get_function(hms.database, "TWICE").resourceUris == function.resourceUris
    function.functionName = "double"
    hms.alter_function(hms.database, "twice", function)
    assert hms.get_functions(hms.database, "*") == ["double"]
    assert "double" in [each.functionName for each in hms.get_all_functions().functions]
    hms.drop_function(hms.database, "double")
    assert hms.get_functions(hms.database, "*") == []


def test_statistics_last_until_their_column_changes(hms):
    hms.create_table(new_table(hms.database, "t", {"id": "int", "n": "int"}))
    data = api.ColumnStatisticsData(longStats=api.LongColumnStatsData(1, 9, 0, 4))
    figures = [api.ColumnStatisticsObj(name, "int", data) for name in ("id", "n")]
    description = api.ColumnStatisticsDesc(True, hms.database, "t")
    hms.update_table_column_statistics(api.ColumnStatistics(description, figures))
    request = api.TableStatsRequest(hms.database, "t", ["ID", "n"], engine="hive")
    assert hms.get_table_statistics_req(request).tableStats == figures

    hms.alter_table(hms.database, "t", new_table(hms.database, "t", {"id": "int", "n": "string"}))
    assert hms.get_table_statistics_req(request).tableStats == figures[:1]
    hms.delete_table_column_statistics(hms.database, "t", None, "hive")
    assert hms.get_table_statistics_req(request).tableStats == []
    with pytest.raises(api.MetaException, match="no column `wing`"):
        hms.update_table_column_statistics(
            api.ColumnStatistics(description, [api.ColumnStatisticsObj("wing", "int", data)])
        )


def test_sql_and_the_port_see_each_other_at_once(hms, db):
    hms.create_table(new_table(hms.database, "t"))
    db.run(f"INSERT INTO {hms.database}.t VALUES (7)", f"ALTER TABLE {hms.database}.t SET TBLPROPERTIES ('by'='sql')")
    table = hms.get_table(hms.database, "t")
    assert table.parameters["by"] == "sql"
    table.tableName = "u"
    hms.alter_table(hms.database, "t", table)
    assert db.rows(f"SELECT id FROM {hms.database}.u") == [(7,)]


@pytest.mark.parametrize(("framed", "compact"), [(False, False), (True, True)])
def test_a_call_past_the_size_limit_is_refused_with_the_reason(server, framed, compact):
    client = Metastore(server.metastore_port, framed, compact)
    with client, pytest.raises(TApplicationException, match="LIMIT_EXCEEDED"):
        client.get_database("x" * (101 << 20))
