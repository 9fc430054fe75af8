"""Text functions on input that could exhaust the server, and what cannot be recorded from Spark."""

import pytest

from tools.answers import SqlError


@pytest.mark.parametrize(
    "expression",
    [
        "repeat('ab', 2000000000)",
        "space(2000000000)",
        "lpad('a', 2000000000, 'xy')",
        "randstr(2000000000)",
        "printf('%2000000000s', 'a')",
        "printf(repeat('%%', 1000001))",
        "split('a', repeat('\\\\Q\\\\E', 300000) || ',')",
        "levenshtein(repeat('a', 20000), repeat('b', 20000))",
        "split(repeat(',', 20000000), ',')",
        "regexp_extract(concat(repeat('a', 60), '!b'), '^(a+)+b')",
    ],
)
def test_a_result_or_search_past_its_limit_is_refused(db, expression):
    with pytest.raises(SqlError, match="LIMIT_EXCEEDED"):
        db.rows(f"SELECT {expression}")


@pytest.mark.parametrize("expression", ["str_to_map(repeat(',', 20000000))", "concat(a, a, a)"])
def test_an_array_is_refused_before_it_outgrows_its_limit(db, expression):
    with pytest.raises(SqlError, match="An array would have more"):
        db.rows(f"SELECT {expression} FROM (SELECT array_repeat(1Y, 9000000) AS a)")


@pytest.mark.parametrize("key", ["(?x)#", r"\\Q"])
def test_a_url_key_that_swallows_its_value_is_refused(db, key):
    with pytest.raises(SqlError, match="hides the value"):
        db.rows(f"SELECT parse_url('http://a/b?x=1', 'QUERY', '{key}')")


def test_like_does_not_backtrack(db):
    assert db.value("SELECT repeat('a', 100000) LIKE concat(repeat('%a_', 30), '%b')") is False
    assert db.value("SELECT repeat('a', 100000) LIKE concat(repeat('%%a', 30), '%b%a')") is False


def test_a_long_repeated_group_matches(db):
    """Java overflows its stack here."""
    assert db.value("SELECT length(regexp_extract(repeat('ab', 50000), '((a|b)*)'))") == 100000


def test_a_deeply_nested_pattern_is_refused(db):
    with pytest.raises(SqlError, match="nested too deeply"):
        db.rows("SELECT 'a' RLIKE repeat('(', 100000)")


@pytest.mark.parametrize(("depth", "is_read"), [(999, True), (1000, False), (1000000, False)])
def test_json_nests_a_thousand_deep(db, depth, is_read):
    document = f"concat('[1,', repeat('[', {depth}), repeat(']', {depth}), ']')"
    expected = ("1", 2) if is_read else (None, None)
    assert db.rows(f"SELECT get_json_object({document}, '$[0]'), json_array_length({document})") == [expected]


def test_a_random_index_is_drawn_once(db):
    sql = "SELECT elt(int(rand() * 2) + 1, 'a', 'b') AS picked, field(int(rand() * 2), 0, 1) AS place FROM range(2000)"
    assert db.rows(f"SELECT count(picked), min(place) FROM ({sql})") == [(2000, 1)]


def test_like_any_draws_a_random_string_once(db):
    assert db.value("SELECT count_if(if(rand() < 0.5, 'a', 'b') LIKE ANY ('a', 'b')) FROM range(2000)") == 2000


def test_hives_file_name_column_is_no_part_of_a_star(db):
    db.run("CREATE TABLE t (id INT)", "INSERT INTO t VALUES (1)", "INSERT INTO t VALUES (2)")
    rows = db.rows("SELECT *, t.*, INPUT__FILE__NAME FROM t")
    assert sorted(row[:2] for row in rows) == [(1, 1), (2, 2)]
    for number, _, path in rows:
        assert db.rows(f"SELECT x.id FROM t x WHERE x.input__file__name = '{path}'") == [(number,)]


def test_logged_in_user_is_the_sessions(server):
    with server.connect(username="ada") as client:
        assert client.rows("SELECT logged_in_user(), current_user()") == [("ada", "ada")]
