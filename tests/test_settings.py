"""SET, variables and macros, where skep departs from Spark or guards the server."""

import pytest

from tools.answers import SqlError


@pytest.mark.parametrize("reference", ["${hivevar:day}", "${hiveconf:day}", "${day}", "${env:PATH}"])
def test_a_variable_that_was_never_set_is_an_error(db, reference):
    with pytest.raises(SqlError, match="never set") as error:
        db.run(f"SELECT '{reference}'")
    assert reference in str(error.value)
    assert db.value(f"SELECT 1 -- {reference}") == 1


def test_a_variable_that_refers_to_itself_is_refused(db):
    db.run("SET hive.variable.substitute=false", "SET hivevar:a=${a}${a}", "SET hive.variable.substitute=true")
    with pytest.raises(SqlError, match="refers to itself"):
        db.run("SELECT '${a}'")


def test_settings_belong_to_the_session_until_reset(server, db):
    db.run("SET mapreduce.job.queuename = night shift", "SET hivevar:x=1")
    assert db.rows("SET mapreduce.job.queuename") == [("mapreduce.job.queuename=night shift",)]
    assert ("hivevar:x=1",) in db.rows("SET")
    assert ("spark.sql.ansi.enabled=false",) in db.rows("SET -v")
    with server.connect() as other:
        assert other.value("SET mapreduce.job.queuename") == "mapreduce.job.queuename is undefined"
    db.run("RESET")
    assert db.value("SET mapreduce.job.queuename") == "mapreduce.job.queuename is undefined"
    assert db.value("SELECT ${x}") == 1


@pytest.mark.parametrize(
    "setting",
    [
        "spark.sql.ansi.enabled=true",
        "hiveconf:spark.sql.caseSensitive=TRUE",
        "spark.sql.parquet.datetimeRebaseModeInRead=LEGACY",
        "spark.sql.legacy.followThreeValuedLogicInArrayExists=false",
        "spark.sql.legacy.typeCoercion.datetimeToString.enabled=true",
        "hive.exec.default.partition.name=none",
    ],
)
def test_a_meaning_that_skep_lacks_is_refused(db, setting):
    with pytest.raises(SqlError, match="changes what statements mean"):
        db.run(f"SET {setting}")


@pytest.mark.parametrize(
    "name", ["skep.allowed.paths", "hive.metastore.uris", "fs.s3a.endpoint", "hive.server2.authentication"]
)
def test_server_settings_cannot_be_set(db, name):
    with pytest.raises(SqlError, match=f"Cannot modify {name}"):
        db.run(f"SET {name}=/")


def test_secrets_are_never_shown(start_server):
    secrets = {"fs.s3a.secret.key": "hunter2", "javax.jdo.option.ConnectionURL": "jdbc:x://h/db?password=hunter2"}
    secrets |= {"fs.azure.account.key.shop": "hunter2", "team.archive": "ftp://ann:hunter2@archive.example/"}
    with start_server(settings=secrets).connect() as client:
        client.run("CREATE TABLE t (n INT) STORED AS ORC TBLPROPERTIES ('jdbc.password'='hunter2')")
        statements = ["SET", "SET -v", "SHOW TBLPROPERTIES t", "SHOW CREATE TABLE t", "SHOW TABLE EXTENDED LIKE 't'"]
        statements += ["DESCRIBE FORMATTED t", "DESCRIBE EXTENDED t", *(f"SET {name}" for name in secrets)]
        for sql in statements:
            text = str(client.rows(sql))
            assert "hunter2" not in text
            assert "*****" in text
        for name in secrets:
            with pytest.raises(SqlError, match="secret"):
                client.run(f"SELECT '${{hiveconf:{name}}}'")


def test_secrets_in_statements_stay_out_of_the_audit_log(start_server):
    server = start_server()
    with server.connect() as client:
        client.run(
            "CREATE TABLE a (n INT) TBLPROPERTIES ('url'='jdbc:postgresql://h/db?password=hunter2', 'kept'='seen')",
            "CREATE TABLE b (n INT) TBLPROPERTIES ('password'='it''hunter2')",
            "SET my.url=jdbc:x://h/db;password=hunter2",
        )
    text = str(server.audit("statement_submitted"))
    assert "hunter2" not in text
    assert "seen" in text


def test_a_password_in_a_servers_setting_cannot_be_guessed(start_server):
    name, value = "javax.jdo.option.ConnectionURL", "jdbc:x://h/db?password=hunter2"
    with start_server(settings={name: value}).connect() as client, pytest.raises(SqlError, match="Cannot modify"):
        client.run(f"SET {name}={value}")


def test_macros(server, db):
    db.run("CREATE TEMPORARY MACRO twice(x INT) x + x", "CREATE TEMPORARY MACRO tag(s STRING) concat(s, twice(2))")
    assert db.rows("SELECT twice(id), tag('n') FROM range(2, 3)") == [(4, "n4")]
    assert db.rows("SHOW USER FUNCTIONS") == [("tag",), ("twice",)]
    with server.connect() as other, pytest.raises(SqlError, match="twice"):
        other.run("SELECT twice(1)")
    db.run("DROP TEMPORARY MACRO twice", "DROP TEMPORARY MACRO IF EXISTS twice")
    with pytest.raises(SqlError, match="twice"):
        db.run("SELECT tag('n')")


def test_a_stored_function_serves_other_sessions_and_databases(server, db):
    db.run("CREATE FUNCTION inner_part() RETURN 40", "CREATE TABLE t AS SELECT 2 AS n")
    db.run("CREATE FUNCTION answer(extra INT DEFAULT 0) RETURN inner_part() + (SELECT max(n) FROM t) + extra")
    db.run("CREATE VIEW v AS SELECT answer() AS n")
    with server.connect() as other:
        assert other.rows(f"SELECT n, {db.database}.answer(1) FROM {db.database}.v") == [(42, 43)]


def test_user_code_is_refused_by_name(db):
    db.run("ADD JAR /opt/hive/lib/hive-hcatalog-core-3.1.3.jar")
    for sql, cause in (
        ("ADD JAR /tmp/udf.jar", "skep.udf.paths"),
        ("CREATE FUNCTION f AS 'com.example.F'", "com.example.F"),
    ):
        with pytest.raises(SqlError, match=cause):
            db.run(sql)


def test_the_server_does_not_start_with_a_meaning_that_it_lacks(start_server):
    with pytest.raises(RuntimeError, match=r"spark\.sql\.ansi\.enabled=true changes what statements mean"):
        start_server(settings={"spark.sql.ansi.enabled": "true"})


def test_a_view_means_the_same_in_every_session(db):
    db.run("CREATE VIEW v AS SELECT size(CAST(NULL AS ARRAY<INT>)) AS n", "SET spark.sql.legacy.sizeOfNull=false")
    assert db.rows("SELECT n, size(CAST(NULL AS ARRAY<INT>)) FROM v") == [(-1, None)]


def test_hives_own_defaults_in_the_configuration_only_warn(start_server):
    server = start_server(settings={"hive.groupby.position.alias": "false"})
    assert "hive.groupby.position.alias=false changes what statements mean" in server.log.read_text()
