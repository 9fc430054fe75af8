"""What each kind of statement needs."""

import pytest

from tools.answers import SqlError
from tools.users import User
from tools.wire_session import WireSession, eventually


@pytest.mark.parametrize(
    ("sql", "table", "privileges"),
    [
        ("SELECT * FROM pay", "pay", ["SELECT"]),
        ("SELECT count(*) FROM pay WHERE false", "pay", ["SELECT"]),
        ("WITH unused AS (SELECT * FROM pay) SELECT * FROM unused", "pay", ["SELECT"]),
        ("SELECT 1 WHERE EXISTS (SELECT 1 FROM pay)", "pay", ["SELECT"]),
        ("SELECT max_pt('days')", "days", ["SELECT"]),
        ("DECLARE most = max_pt('days')", "days", ["SELECT"]),
        ("EXECUTE IMMEDIATE 'SELECT * FROM pay'", "pay", ["SELECT"]),
        ("SELECT * FROM IDENTIFIER('p' || 'ay')", "pay", ["SELECT"]),
        ("CREATE TEMPORARY FUNCTION peek() RETURNS TABLE RETURN SELECT * FROM pay", "pay", ["SELECT"]),
        ("EXPLAIN SELECT * FROM pay", "pay", ["SELECT"]),
        ("EXPLAIN INSERT INTO pay VALUES ('ant', 1)", "pay", ["INSERT"]),
        ("DESCRIBE pay", "pay", ["SELECT"]),
        ("DESCRIBE FORMATTED days PARTITION (day = 1)", "days", ["SELECT"]),
        ("DESCRIBE QUERY SELECT * FROM pay", "pay", ["SELECT"]),
        ("SHOW COLUMNS IN pay IN {db}", "pay", ["SELECT"]),
        ("SHOW PARTITIONS days", "days", ["SELECT"]),
        ("SHOW TBLPROPERTIES pay", "pay", ["SELECT"]),
        ("MSCK TABLE days", "days", ["SELECT"]),
        ("CREATE TABLE {home}.copy AS SELECT * FROM pay", "pay", ["SELECT"]),
        ("CREATE TABLE {home}.copy LIKE pay", "pay", ["SELECT"]),
        ("CREATE TEMPORARY VIEW peek AS SELECT * FROM pay", "pay", ["SELECT"]),
        ("CREATE TEMPORARY FUNCTION peek() RETURN (SELECT max(amount) FROM pay)", "pay", ["SELECT"]),
        ("INSERT OVERWRITE DIRECTORY '{tmp}/out' SELECT * FROM pay", "pay", ["SELECT"]),
        ("INSERT INTO pay VALUES ('ant', 1)", "pay", ["INSERT"]),
        ("INSERT OVERWRITE pay VALUES ('ant', 1)", "pay", ["INSERT", "DELETE"]),
        ("LOAD DATA LOCAL INPATH '{tmp}/rows' INTO TABLE days PARTITION (day = 3)", "days", ["INSERT"]),
        ("LOAD DATA INPATH '{tmp}/rows' OVERWRITE INTO TABLE days PARTITION (day = 1)", "days", ["INSERT", "DELETE"]),
        ("ALTER TABLE days ADD PARTITION (day = 3)", "days", ["INSERT"]),
        ("ALTER TABLE days DROP PARTITION (day = 1)", "days", ["DELETE"]),
        ("MSCK REPAIR TABLE days SYNC PARTITIONS", "days", ["INSERT", "DELETE"]),
        ("ANALYZE TABLE pay COMPUTE STATISTICS NOSCAN", "pay", ["SELECT", "INSERT"]),
    ],
)
def test_a_statement_needs_just_its_privileges(users, ann, bob, tmp_path, sql, table, privileges):
    (tmp_path / "rows").write_text("7\n")
    sql = sql.format(db=users.database, home=bob.home, tmp=tmp_path)
    for missing in privileges:
        ann.run(f"GRANT ALL ON {table} TO USER bob", f"REVOKE {missing} ON {table} FROM USER bob")
        assert f"user bob lacks {missing} on {users.database}.{table}" in bob.refusal(sql)
    ann.run(f"REVOKE ALL ON {table} FROM USER bob", f"GRANT {', '.join(privileges)} ON TABLE {table} TO USER bob")
    bob.run(sql)


@pytest.mark.parametrize(
    "sql",
    [
        "DROP TABLE pay",
        "DROP TABLE IF EXISTS pay PURGE",
        "TRUNCATE TABLE pay",
        "ALTER TABLE pay RENAME TO wages",
        "ALTER TABLE pay ADD COLUMNS (note STRING)",
        "ALTER TABLE pay SET TBLPROPERTIES ('a' = 'b')",
        "ALTER TABLE pay SET OWNER USER bob",
        "ALTER TABLE days PARTITION (day = 1) RENAME TO PARTITION (day = 5)",
        "COMMENT ON TABLE pay IS 'mine'",
        "CREATE TABLE fresh (n INT)",
        "CREATE TABLE fresh AS SELECT 1 AS n",
        "CREATE VIEW fresh AS SELECT 1 AS n",
        "DROP DATABASE {db} CASCADE",
        "EXECUTE IMMEDIATE 'DROP TABLE pay'",
    ],
)
def test_no_grant_stands_for_ownership(users, ann, bob, sql):
    sql = sql.format(db=users.database)
    ann.run(*(f"GRANT ALL ON {table} TO USER bob WITH GRANT OPTION" for table in ("pay", "days")))
    assert "user bob lacks ownership of" in bob.refusal(sql)
    ann.run(sql)


@pytest.mark.parametrize(
    "sql",
    [
        "CREATE FUNCTION twice(n INT) RETURN 2 * n",
        "DROP FUNCTION IF EXISTS twice",
        "ADD JAR hive-hcatalog-core.jar",
        "ALTER DATABASE {db} SET DBPROPERTIES ('a' = 'b')",
        "ALTER DATABASE {db} SET OWNER USER bob",
        "CREATE ROLE {db}",
        "SHOW ROLES",
        "SHOW PRINCIPALS admin",
        "SHOW GRANT USER bob",
        "SHOW ROLE GRANT USER bob",
    ],
)
def test_some_statements_are_an_admins(users, ann, sql):
    sql = sql.format(db=users.database)
    assert ann.refusal(sql).count("needs the role admin") == 1
    admin = users("ops")
    assert "SET ROLE ADMIN" in admin.refusal(sql)
    admin.run("SET ROLE ADMIN", sql)


def test_code_is_an_admins_to_bring(ann):
    for sql in ("CREATE FUNCTION f AS 'a.B'", "CREATE TEMPORARY FUNCTION f AS 'a.B'", "ADD FILE /tmp/script.py"):
        assert "needs the role admin" in ann.refusal(sql)


def test_a_session_is_its_own_business(users, bob):
    bob.run(
        "SET a = b",
        "CREATE TEMPORARY MACRO twice(n INT) 2 * n",
        "CREATE TEMPORARY TABLE pay (n INT)",
        "INSERT OVERWRITE pay VALUES (4)",
        "ALTER TABLE pay ADD COLUMNS (note STRING)",
        f"DESCRIBE DATABASE {users.database}",
    )
    assert bob.value("SELECT twice(n) FROM pay") == 8
    bob.run("DROP TEMPORARY MACRO twice", "DROP TABLE pay")
    bob.refusal("DROP TABLE pay")


def test_every_branch_of_an_insert_is_checked(ann, bob):
    sql = "FROM range(1) INSERT INTO pay SELECT 'ant', 1 INSERT INTO days SELECT 3, 3"
    ann.run("GRANT INSERT ON pay TO USER bob")
    assert ".days" in bob.refusal(sql)
    assert ann.value("SELECT count(*) FROM pay") == 1
    ann.run("GRANT INSERT ON days TO USER bob")
    bob.run(sql)


def test_every_table_of_a_database_is_checked_before_it_is_analysed(ann, bob):
    ann.run("GRANT SELECT, INSERT ON days TO USER bob")
    assert ".pay" in bob.refusal("ANALYZE TABLES COMPUTE STATISTICS NOSCAN")
    ann.run("GRANT SELECT, INSERT ON pay TO USER bob")
    bob.run("ANALYZE TABLES COMPUTE STATISTICS NOSCAN")


def test_a_function_reads_with_its_callers_rights(root, ann, bob):
    root.run("CREATE FUNCTION top() RETURN (SELECT max(amount) FROM pay)")
    assert "lacks SELECT" in bob.refusal("SELECT top()")
    assert ann.value("SELECT top()") == 9


def test_show_create_table_needs_the_grant_option(ann, bob):
    ann.run("GRANT SELECT ON pay TO USER bob")
    assert "SELECT WITH GRANT OPTION" in bob.refusal("SHOW CREATE TABLE pay")
    ann.run("GRANT SELECT ON pay TO USER bob WITH GRANT OPTION")
    assert "amount" in bob.value("SHOW CREATE TABLE pay")


def test_names_are_open_but_columns_are_not(guarded, users, ann, bob):
    ann.run("GRANT SELECT ON days TO USER bob")
    assert bob.rows("SHOW TABLES") == [("days",), ("pay",)]
    assert [row[1] for row in bob.rows("SHOW TABLE EXTENDED LIKE '*'")] == ["days"]
    with WireSession(guarded.port, user="bob") as session:
        assert len(session.metadata("GetTables", schemaName=users.database)) == 2
        assert {row["TABLE_NAME"] for row in session.metadata("GetColumns", schemaName=users.database)} == {"days"}


def test_everybody_makes_tables_in_default_and_owns_them(ann, bob):
    bob.run(f"CREATE TABLE default.{bob.home} AS SELECT 1 AS n")
    ann.refusal(f"SELECT * FROM default.{bob.home}")
    ann.refusal(f"DROP TABLE default.{bob.home}")
    ann.run(f"CREATE TABLE IF NOT EXISTS default.{bob.home} (n INT)")
    bob.run(f"DROP TABLE default.{bob.home}")


def test_a_table_moves_only_into_ones_own_database(users, bob):
    bob.run(f"CREATE TABLE {bob.home}.t (n INT)")
    assert "ownership of the database" in bob.refusal(f"ALTER TABLE {bob.home}.t RENAME TO {users.database}.t")
    bob.run(f"ALTER TABLE {bob.home}.t RENAME TO default.{bob.home}")


def test_ownership_passes_on(users, ann, bob):
    ann.run("ALTER TABLE pay SET OWNER USER bob")
    assert bob.value("SELECT amount FROM pay") == 9
    ann.refusal("SELECT amount FROM pay")
    assert f"ownership of {users.database}.pay" in ann.refusal(f"DROP DATABASE {users.database} CASCADE")


def test_the_trash_is_its_owners(users, ann, bob, root):
    name = f"default.{users.database}"
    ann.run(f"CREATE TABLE {name} AS SELECT 1 AS n", f"INSERT OVERWRITE {name} VALUES (2)", f"DROP TABLE {name}")
    ann.run("ALTER TABLE days DROP PARTITION (day = 1)")
    bob.run(f"CREATE TABLE {name} (n INT)")
    listing = f"SHOW TRASH LIKE '*{users.database}|{users.database}.*'"
    entries = [row[0] for row in ann.rows(listing)]
    assert (len(entries), len(root.rows(listing)), bob.rows(listing)) == (3, 3, [])
    for entry in entries:
        assert "ownership of the trash entry" in bob.refusal(f"RESTORE TRASH '{entry}'")
    assert f"ownership of {name}" in ann.refusal(f"RESTORE TRASH '{entries[-1]}'")

    bob.run(f"DROP TABLE {name} PURGE")
    ann.run(f"RESTORE TABLE {name}", "RESTORE TABLE days")
    assert (ann.value(f"SELECT n FROM {name}"), ann.value("SELECT count(*) FROM days")) == (2, 2)


def test_a_refusal_reaches_the_audit_log(guarded, users, bob):
    bob.refusal("SELECT * FROM pay")

    def refusals():
        cause = f"lacks SELECT on {users.database}.pay"
        return [each for each in guarded.audit("statement_ended") if cause in each.get("error", "")]

    assert eventually(refusals)[0]["user"] == "bob"


def test_no_setting_turns_the_checks_off(bob):
    for pair in ("hive.security.authorization.enabled=false", "hive.users.in.admin.role=bob"):
        bob.refusal(f"SET {pair}")
    bob.run("RESET")
    bob.refusal("SELECT * FROM pay")


def test_with_authorization_off_grants_are_only_recorded(server, db):
    db.run("CREATE TABLE t (n INT)", "GRANT SELECT ON t TO USER ann")
    with User(server, "bob") as bob:
        assert len(bob.rows(f"SHOW GRANT USER ann ON {db.database}.t")) == 1
        bob.run(f"DROP TABLE {db.database}.t")
    with pytest.raises(SqlError, match="not found"):
        db.run("SHOW GRANT ON t")


def test_another_kind_of_authorization_stops_the_start(start_server):
    settings = {"hive.security.authorization.enabled": "true", "hive.security.authorization.manager": "a.RangerFactory"}
    with pytest.raises(RuntimeError, match="only SQL-standard authorization"):
        start_server(settings=settings)
