"""A statement means the same on a Spark cluster as on the local engine."""

import os
import random
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from interop.random_sql.comparison import compare_seed, explain
from tools.answers import SqlError, compare
from tools.routes import route_of, routed_statements
from tools.servers import ROOT
from tools.sql_cases import check_file


def stayed_local(skep, since):
    """The statements that were meant for the cluster and did not run there."""
    routed = routed_statements(skep)[since:]
    return [f"{each['sql'][:200]}: {each['route_reason']}" for each in routed if ", but " in each["route_reason"]]


def assert_same(skep, sql, local, *queries):
    since = len(routed_statements(skep))
    for query in queries:
        expected, actual = local.answer(query), sql.answer(query)
        assert "rows" in expected, expected
        assert compare(query, expected, actual) == "pass", f"{query}\n{expected}\n{actual}"
    sql.run("USE " + sql.database)
    assert not stayed_local(skep, since)


def test_the_recorded_cases_pass_and_nearly_all_run_on_spark(skep):
    since = len(routed_statements(skep))
    with ThreadPoolExecutor(3) as threads:  # Each statement spends much of its time waiting for the next process.
        files = threads.map(partial(check_file, skep.port), sorted((ROOT / "tests/sql").glob("*.sql")))
        outcomes = [outcome for file in files for outcome in file]
    assert not [str(outcome) for outcome in outcomes if outcome.verdict != "pass"]
    stayed, routed = stayed_local(skep, since), routed_statements(skep)[since:]
    print(f"{len(outcomes)} cases; {len(routed)} have a query, of which {len(stayed)} stayed local", *stayed, sep="\n")
    assert len(stayed) < 0.05 * len(routed)


def test_random_statements_get_the_same_answers_on_both_routes(sql, local):
    seed = int(os.environ.get("SKEP_SEED", random.randrange(10**9)))
    outcomes = compare_seed(local, sql, seed, int(os.environ.get("SKEP_RANDOM_COUNT", 2000)))
    differences = [explain(outcome) for outcome in outcomes if outcome.verdict != "pass"]
    assert not differences, f"SKEP_SEED={seed}\n" + "\n".join(differences)


@pytest.mark.parametrize(
    "expression",
    ["i + 1", "-i - 2", "i * 2 - i", "l + i", "-(-l - 1)", "(-l - 1) div -1", "y + y", "sum(l) OVER ()", "i + 1 + n"],
)
def test_integer_overflow_is_an_error(sql, local, expression):
    rows = "VALUES (2147483647, 9223372036854775807, 127Y, 0), (1, 1, 1Y, NULL) t(i, l, y, n)"
    for client in (local, sql):
        with pytest.raises(SqlError, match=r"^\[ARITHMETIC_OVERFLOW\]"):
            client.run(f"SELECT {expression} FROM {rows}")


def test_strings_compare_exactly_with_numbers(skep, sql, local):
    texts = (
        "'1.7', '1', ' 1.0 ', '-0.5', '1e0', '1.5E-4', '90071992547409931', '1e60', '-1e60', 'NaN', '1d', 'x', '', NULL"
    )
    numbers = "(1, 90071992547409930, 1.70), (0, 1, -0.50), (NULL, -9223372036854775807, NULL)"
    tests = ", ".join(f"s {sign} {column}" for sign in ("=", "<", ">=", "<=>") for column in "ilm")
    assert_same(
        skep,
        sql,
        local,
        f"SELECT s, i, {tests}, i < '0.5', s > 1 FROM (SELECT explode(array({texts})) s), VALUES {numbers} v(i, l, m)",
        f"SELECT s, l FROM (SELECT explode(array({texts})) s) JOIN VALUES {numbers} v(i, l, m) ON s = l",
    )
    with pytest.raises(SqlError, match="more digits than the cluster can compare"):
        sql.run("SELECT s > 1L FROM VALUES ('1.00000000000000000000000001') t(s)")


def test_what_hive_accepts_and_what_the_session_holds(skep, sql, local):
    local.run(
        "CREATE TABLE t (n INT, s STRING, at TIMESTAMP) PARTITIONED BY (p STRING) ROW FORMAT DELIMITED"
        " NULL DEFINED AS '' STORED AS TEXTFILE",
        "INSERT INTO t SELECT id, nullif(string(id % 3), '0'), timestamp_seconds(id * 40000),"
        " nullif(string(id % 4), '0') FROM range(40)",
    )
    for client in (sql, local):
        client.run(
            "SET hivevar:least=3",
            "SET spark.sql.session.timeZone=Asia/Kathmandu",
            "SET spark.sql.legacy.sizeOfNull=false",
            "DECLARE VARIABLE rate = 100",
            "CREATE TEMPORARY MACRO twice(x INT) x * 2",
            "CREATE TEMPORARY VIEW late AS SELECT * FROM t WHERE p = max_pt('t')",
        )
    assert_same(
        skep,
        sql,
        local,
        "SELECT * FROM t",
        "SELECT p, count(s) FROM t WHERE p IS NULL OR p > 2 GROUP BY p",
        "SELECT twice(n), hour(at), size(split(s, ',')), 1.00 / rate, current_database() FROM late WHERE n > ${least}",
        "SELECT n, count(DISTINCT s) OVER (PARTITION BY p), isnottrue(n > 3), mid(p, 1, 1) FROM t",
        "SELECT max(r) FROM (SELECT row_number() OVER () AS r FROM t)",
        "SELECT p, collect_list(n), first(s, true), last(n), listagg(s) FROM (TABLE t ORDER BY n DESC) GROUP BY p",
        "SELECT -w FROM VALUES (1234567890123456789012345678.1234567891), (0) v(w)",
        "SELECT n, date_format(DATE '2024-03-10', 'u'), mask_hash('a'), version(), '$' || '{env:HOME}' FROM t",
    )


def test_a_view_keeps_the_zone_that_it_was_made_in(skep, sql, local, cluster):
    local.run("CREATE TABLE t AS SELECT timestamp_seconds(id) AS at FROM range(2)")
    with cluster.thrift.connect(database=sql.database) as spark:
        spark.run("SET spark.sql.ansi.enabled=false", "CREATE VIEW denver AS SELECT at, hour(at) AS h FROM t")
    assert_same(skep, sql, local, "SELECT * FROM denver")
    assert set(sql.rows("SELECT h, hour(at) FROM denver")) == {(17, 0)}


def test_functions_that_only_spark_has(sql, local):
    sql.run("SET skep.engine=auto", "CREATE TABLE t AS SELECT id % 2 AS k, '<a>' || id || '</a>' AS x FROM range(6)")
    columns, rows = sql.execute("SELECT xpath_int(x, 'a') + 1 AS n, xpath(x, 'a/text()') FROM t ORDER BY n LIMIT 1")
    assert (columns, rows) == ([["n", "int"], ["xpath(x, a/text())", "array"]], [[1, '["0"]']])
    sql.run("CREATE TABLE u AS SELECT k, hll_sketch_estimate(hll_sketch_agg(x)) AS n FROM t GROUP BY k")
    assert sorted(local.rows("TABLE u")) == [(0, 3), (1, 3)]
    with pytest.raises(SqlError, match="Only the cluster can run `xpath_int`"):
        sql.run("SELECT xpath_int(x) FROM t")
    with pytest.raises(SqlError, match="`xpath_int` is for XML"):
        local.run("SELECT xpath_int(x, 'a') FROM t")


def test_a_view_that_calls_a_java_function_goes_to_spark(sql, local, cluster):
    local.run("CREATE TABLE people AS SELECT 'Ada' AS name")
    with cluster.thrift.connect(database=sql.database) as spark:
        spark.run(
            "SET spark.sql.ansi.enabled=false",
            "CREATE FUNCTION blur AS 'org.apache.hadoop.hive.ql.udf.UDFHex'",
            "CREATE FUNCTION anything AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFReflect'",
            "CREATE FUNCTION stray AS 'Stray' USING JAR 'file:/somewhere/stray.jar'",
            "CREATE VIEW masked AS SELECT blur(name) AS name FROM people",
        )
    sql.run("SET skep.engine=auto")
    assert sql.rows("TABLE masked") == [("416461",)]
    with cluster.thrift.connect(database=sql.database) as spark:
        spark.run("CREATE OR REPLACE FUNCTION blur AS 'org.apache.hadoop.hive.ql.udf.UDFReverse'")
    assert sql.rows("TABLE masked") == [("adA",)]
    with pytest.raises(SqlError, match="blur"):
        local.run("TABLE masked")
    with pytest.raises(SqlError, match="skep.udf.paths"):
        sql.run("SELECT stray('a')")
    with pytest.raises(SqlError, match="anything"):
        sql.run("SELECT anything('java.lang.String', 'valueOf', 1)")


@pytest.mark.parametrize(
    "query",
    [
        "SELECT id, m, array(m) FROM {} ORDER BY m DESC, id LIMIT 7",
        "SELECT m FROM {} ORDER BY id % 1000, id DESC LIMIT 300 OFFSET 5",
        "SELECT DISTINCT m FROM {} ORDER BY m LIMIT 12",
        "SELECT m * 2 FROM (SELECT m FROM {} ORDER BY m DESC LIMIT 40) top",
    ],
)
def test_the_first_rows_of_a_sort_keep_their_order(sql, local, query):
    query = query.format("(SELECT id, CAST(id * 7919 % 10007 / 4 AS DECIMAL(9,2)) AS m FROM range(1500000)) t")
    assert route_of(sql, query).startswith("remote")
    assert sql.rows(query) == local.rows(query)
