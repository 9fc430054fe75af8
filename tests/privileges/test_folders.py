"""A path gives no way round a table's privileges."""

import shutil

import pytest

from tools.users import SETTINGS, User
from tools.wire_session import WireSession

ROUTES = [
    "CREATE EXTERNAL TABLE {home}.x (who STRING) STORED AS PARQUET LOCATION '{path}'",
    "CREATE TABLE {home}.x USING parquet OPTIONS (path '{path}')",
    "CREATE TABLE {home}.x (who STRING) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe' "
    "WITH SERDEPROPERTIES ('path' = '{path}')",
    "CREATE TEMPORARY TABLE x (who STRING) STORED AS PARQUET LOCATION '{path}'",
    "ALTER TABLE {home}.mine SET LOCATION '{path}'",
    "ALTER TABLE {home}.mine SET SERDEPROPERTIES ('PATH' = '{path}')",
    "ALTER TABLE {home}.mine ADD PARTITION (k = 2) LOCATION '{path}'",
    "ALTER TABLE {home}.mine PARTITION (k = 1) SET LOCATION '{path}'",
    "ALTER TABLE {home}.mine PARTITION (k = 1) SET SERDEPROPERTIES ('path' = '{path}')",
    "CREATE DATABASE {home}_2 LOCATION '{path}'",
    "LOAD DATA INPATH '{path}' INTO TABLE {home}.mine PARTITION (k = 1)",
    "LOAD DATA LOCAL INPATH '{path}/*' INTO TABLE {home}.mine PARTITION (k = 1)",
    "INSERT OVERWRITE DIRECTORY '{path}' SELECT 1",
    "SELECT * FROM parquet.`{path}`",
]


@pytest.fixture
def loose(users, bob, tmp_path):
    """A folder of no table's, with files like those of `pay`. Bob has a table `mine`."""
    bob.run(
        f"CREATE TABLE {bob.home}.mine (who STRING) PARTITIONED BY (k INT) STORED AS PARQUET",
        f"ALTER TABLE {bob.home}.mine ADD PARTITION (k = 1)",
    )
    return shutil.copytree(users.folder / "pay", tmp_path / "loose")


@pytest.mark.parametrize("route", ROUTES)
def test_no_route_leads_to_anothers_table(guarded, users, ann, bob, loose, tmp_path, route):
    pay = users.folder / "pay"
    (tmp_path / "link").symlink_to(pay)
    ann.run(f"CREATE EXTERNAL TABLE away (n INT) LOCATION '{tmp_path}/outer/away'")
    ann.run(f"ALTER TABLE days ADD PARTITION (day = 9) LOCATION '{tmp_path}/stray'")
    for path, cause in {
        pay: ".pay",
        f"file://{pay}//": ".pay",
        pay / "inside": ".pay",
        f"{guarded.warehouse}/{bob.home}.db/../{users.database}.db/./pay": ".pay",
        tmp_path / "link": ".pay",
        tmp_path / "stray": ".days",
        tmp_path / "outer" / "away": ".away",
        users.folder / "not_yet": f"database {users.database}",
        guarded.warehouse / ".skep-trash": "",
        guarded.warehouse / ".snapshot" / "old": "copies",
    }.items():
        if "SERDEPROPERTIES" not in route or cause:
            assert cause in bob.refusal(route.format(home=bob.home, path=path))
    if "*" not in route:
        assert ".away" in bob.refusal(route.format(home=bob.home, path=tmp_path / "outer"))
    assert ann.value("SELECT amount FROM pay") == 9
    bob.run(route.format(home=bob.home, path=loose))


def test_select_opens_a_tables_files_for_reading_only(users, ann, bob, loose):
    pay = users.folder / "pay"
    ann.run("GRANT ALL ON pay TO USER bob")
    assert bob.value(f"SELECT amount FROM parquet.`{pay}`") == 9
    bob.run(f"LOAD DATA LOCAL INPATH '{pay}' INTO TABLE {bob.home}.mine PARTITION (k = 1)")
    bob.refusal(f"LOAD DATA INPATH '{pay}' INTO TABLE {bob.home}.mine PARTITION (k = 1)")
    bob.refusal(f"CREATE EXTERNAL TABLE {bob.home}.x (who STRING) LOCATION '{pay}'")
    assert "GRANT OPTION" in bob.refusal(f"CREATE VIEW {bob.home}.v AS SELECT * FROM parquet.`{pay}`")


def test_an_owner_and_an_admin_may_name_a_tables_folder(users, ann, root):
    for user in (ann, root):
        user.run(f"CREATE EXTERNAL TABLE of_{user.name} (amount INT) STORED AS PARQUET LOCATION '{users.folder}/pay'")
        assert user.value(f"SELECT amount FROM of_{user.name}") == 9


def test_a_pattern_finds_nothing_of_anothers(guarded, users, bob, loose):
    load = f"LOAD DATA LOCAL INPATH '{{}}' INTO TABLE {bob.home}.mine PARTITION (k = 1)"
    for pattern in (
        f"{users.database}.d?/pay",
        f"{{{bob.home},{users.database}}}.db/p*",
        f"{users.database}.db/pay/no*",
    ):
        bob.refusal(load.format(f"{guarded.warehouse}/{pattern}"))


def test_a_link_made_later_leads_nowhere(users, ann, bob, loose):
    pay = users.folder / "pay"
    bob.run(f"CREATE EXTERNAL TABLE {bob.home}.x (who STRING) STORED AS PARQUET LOCATION '{loose}'")
    read, overwrite = f"SELECT who FROM {bob.home}.x", f"INSERT OVERWRITE {bob.home}.x VALUES ('ant')"
    link = loose / "link"
    for target in (pay, next(pay.glob("[!._]*"))):
        link.symlink_to(target)
        for sql in (
            read,
            overwrite,
            f"SELECT * FROM parquet.`{loose}`",
            f"INSERT OVERWRITE DIRECTORY '{loose}' SELECT 1",
        ):
            assert ".pay" in bob.refusal(sql)
        link.unlink()
    moved = loose.rename(loose.with_name("moved"))
    loose.symlink_to(pay)
    for sql in (read, f"INSERT INTO {bob.home}.x VALUES ('ant')"):
        assert ".pay" in bob.refusal(sql)
    loose.unlink()
    loose.symlink_to(moved)
    assert bob.value(read) == ann.value("SELECT who FROM pay") == "bee"


def test_a_table_named_through_a_link_keeps_its_real_folder(ann, bob, loose, tmp_path):
    (tmp_path / "link").symlink_to(loose)
    ann.run(f"CREATE EXTERNAL TABLE linked (amount INT) STORED AS PARQUET LOCATION '{tmp_path}/link'")
    assert ".linked" in bob.refusal(f"SELECT * FROM parquet.`{loose}`")
    assert ann.value("SELECT amount FROM linked") == 9
    ann.run("DROP TABLE linked")
    assert bob.value(f"SELECT amount FROM parquet.`{loose}`") == 9


def test_old_partitions_keep_a_folder_that_the_table_has_left(ann, bob, tmp_path):
    ann.run(
        f"CREATE EXTERNAL TABLE t (n INT) PARTITIONED BY (k INT) STORED AS PARQUET LOCATION '{tmp_path}/old'",
        "INSERT INTO t VALUES (1, 1)",
        f"ALTER TABLE t SET LOCATION '{tmp_path}/new'",
    )
    bob.refusal(f"SELECT * FROM parquet.`{tmp_path}/old`")
    ann.run("ALTER TABLE t DROP PARTITION (k = 1)")
    assert bob.value(f"SELECT n FROM parquet.`{tmp_path}/old`") == 1


def test_nobody_lies_in_wait_at_a_default_location(guarded, users, root, ann, bob):
    name = f"next_{users.database}"
    for table, folder in (("a", name), ("b", f"{name}.db/t")):
        bob.run(f"CREATE EXTERNAL TABLE {bob.home}.{table} (n INT) LOCATION '{guarded.warehouse}/{folder}'")
    statements = [f"CREATE TABLE default.{name} (n INT)", f"CREATE DATABASE {name}"]
    for sql in (*statements, f"ALTER TABLE pay RENAME TO default.{name}"):
        for user in (ann, root):
            assert f"overlaps the data of {bob.home}." in user.refusal(sql)
    bob.run(f"DROP DATABASE {bob.home} CASCADE")
    ann.run(*statements)


def test_a_temporary_table_lays_no_claim(ann, bob, loose, tmp_path):
    bob.run(f"CREATE TEMPORARY TABLE x (who STRING) STORED AS PARQUET LOCATION '{loose}'")
    assert bob.value("SELECT who FROM x") == "bee"
    assert "second folder" in bob.refusal(f"ALTER TABLE x SET LOCATION '{tmp_path}/other'")
    ann.run(f"CREATE EXTERNAL TABLE t (who STRING) STORED AS PARQUET LOCATION '{loose}'")
    for sql in ("SELECT who FROM x", "INSERT OVERWRITE x VALUES ('ant')"):
        bob.refusal(sql)
    bob.run("DROP TABLE x")


def test_dropping_a_database_spares_the_files_that_its_temporary_table_has_lost(ann, bob, loose):
    bob.run(
        f"CREATE TEMPORARY TABLE {bob.home}.x (who STRING) STORED AS PARQUET LOCATION '{loose}'",
        f"ALTER TABLE {bob.home}.x SET TBLPROPERTIES ('EXTERNAL' = 'FALSE')",
    )
    ann.run(f"CREATE EXTERNAL TABLE t (who STRING) STORED AS PARQUET LOCATION '{loose}'")
    assert "overlaps" in bob.refusal(f"DROP DATABASE {bob.home} CASCADE")
    assert ann.value("SELECT who FROM t") == "bee"


def test_a_location_is_judged_again_when_its_query_ends(guarded, ann, bob, tmp_path):
    place = f"STORED AS PARQUET LOCATION '{tmp_path}/late'"
    with WireSession(guarded.port, user="bob") as session:
        slow = session.start(f"CREATE TABLE {bob.home}.x {place} AS SELECT max(hash(id)) n FROM range(400000000)")
        ann.run(f"CREATE EXTERNAL TABLE t (n INT) {place}")
        assert session.wait(slow).sqlState == "42501"


def test_a_sessions_temporary_files_are_shut(ann, bob):
    ann.run("CREATE TEMPORARY TABLE scrap STORED AS PARQUET AS SELECT 1 AS n")
    file = ann.value("SELECT input_file_name() FROM scrap")
    assert "temporary tables" in bob.refusal(f"SELECT * FROM parquet.`{file}`")


def test_the_warehouse_is_nobodys_database(start_server):
    from_scratch = start_server(settings=SETTINGS)
    with User(from_scratch, "bob") as bob:
        assert "holds the database default" in bob.refusal(f"CREATE DATABASE d LOCATION '{from_scratch.warehouse}'")
        bob.run(f"CREATE DATABASE d LOCATION '{from_scratch.warehouse}/d'")
