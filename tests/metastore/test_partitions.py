import itertools
import random
from pathlib import Path

import pytest

from tools.metastore.calls import Metastore, api, new_partition, new_table

DEFAULT = "__HIVE_DEFAULT_PARTITION__"
TOWNS = ["a", "a b", "a/b", "ab", "B", "苏州", 'q"', "b\\"]
NUMBERS = ["-3", "02", "2", "9", "10", DEFAULT]
DAYS = ["2020-01-15", "2020-1-5", "2021-12-31"]
ROWS = list(itertools.product(TOWNS, NUMBERS, DAYS))


@pytest.fixture(scope="module")
def matching(server):
    """Gives the values of the partitions that a filter finds in a table of ROWS."""
    with Metastore(server.metastore_port) as hms:
        hms.create_database(api.Database("filtered"))
        table = new_table("filtered", "t", keys={"town": "string", "n": "int", "date": "date"})
        hms.create_table(table)
        hms.add_partitions([new_partition(table, row) for row in ROWS])
        yield lambda text: {tuple(each.values) for each in hms.get_partitions_by_filter("filtered", "t", text, -1)}


@pytest.mark.parametrize(
    ("text", "key", "values"),
    [
        ("", 0, TOWNS),
        ('TOWN = "a/b"', 0, ["a/b"]),
        ("`town` == 'q\"'", 0, ['q"']),
        ('town = "b\\"', 0, ["b\\"]),
        ('"ab" <= town', 0, ["ab", "苏州", 'q"', "b\\"]),
        ('town like "a.*"', 0, ["a", "a b", "a/b", "ab"]),
        ('town like ".."', 0, ["ab", "苏州", 'q"', "b\\"]),
        ('town like "a%"', 0, []),
        ('(town) in ("a", "B", "zz")', 0, ["a", "B"]),
        ("n = 2", 1, ["02", "2"]),
        ("n != 2", 1, ["-3", "9", "10"]),
        (f'n != "{DEFAULT}"', 1, NUMBERS[:-1]),
        (f'n = "{DEFAULT}"', 1, [DEFAULT]),
        ("n < 10 AND n > -3", 1, ["02", "2", "9"]),
        ("n between 2 and 9", 1, ["02", "2", "9"]),
        ("n not between 2 and 9", 1, ["-3", "10"]),
        ("(n) not in (2, 9)", 1, ["-3", "10"]),
        ("n = 9 or n = 10 and n = 2", 1, ["9"]),
        ("((n = 9) or (n = 10)) and n >= 10", 1, ["10"]),
        ("date < 2020-01-15", 2, ["2020-1-5"]),
        ('date = "2020-01-05"', 2, ["2020-1-5"]),
        ("DATE '2020-01-15' < date", 2, ["2021-12-31"]),
    ],
)
def test_filter(matching, text, key, values):
    assert matching(text) == {row for row in ROWS if row[key] in values}


def test_filter_on_tuples(matching):
    found = matching('(struct(town, n)) in (const struct("a", 9), const struct("B", 10))')
    assert found == {row for row in ROWS if row[:2] in [("a", "9"), ("B", "10")]}


def test_the_index_agrees_with_plain_evaluation(matching):
    generator = random.Random(1)
    tests = {"<": lambda a, b: a < b, ">=": lambda a, b: a >= b, "=": lambda a, b: a == b, "!=": lambda a, b: a != b}

    def condition(depth):
        if depth > 0:
            word, join = generator.choice([("and", set.intersection), ("or", set.union)])
            texts, rows = zip(*(condition(generator.randrange(depth)) for _ in range(3)), strict=True)
            return "(" + f" {word} ".join(texts) + ")", join(*rows)
        symbol, test = generator.choice(list(tests.items()))
        if generator.random() < 0.5:
            town = generator.choice(TOWNS)
            return f"town {symbol} '{town}'", {row for row in ROWS if test(row[0].encode(), town.encode())}
        number = generator.randint(-4, 11)
        return f"n {symbol} {number}", {row for row in ROWS if row[1] != DEFAULT and test(int(row[1]), number)}

    for _ in range(100):
        text, rows = condition(3)
        assert matching(text) == rows, text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id = 1", "not a partition key"),
        ("town = 1", "of type string"),
        ('n < "x"', "of type int"),
        ("n = 1.5", "character 6"),
        ("n is null", "a comparison"),
        ('town = "open', "closing quote"),
        ("n = 99999999999999999999", "an integer"),
        pytest.param("(" * 100_000, "nested", id="deep"),
    ],
)
def test_bad_filter(matching, text, message):
    with pytest.raises(api.MetaException, match=message):
        matching(text)


@pytest.fixture
def table(hms):
    table = new_table(hms.database, "t", keys={"day": "string", "n": "int"})
    hms.create_table(table)
    hms.add_partitions([new_partition(table, values) for values in [("b", 1), ("a:", 10), ("a:", 1), ("b", "01")]])
    return table


def test_names_specs_and_limits(hms, table):
    names = ["day=a%3A/n=1", "day=a%3A/n=10", "day=b/n=01", "day=b/n=1"]
    assert hms.get_partition_names(hms.database, "t", -1) == names
    assert hms.get_partition_names(hms.database, "t", 2) == names[:2]
    assert hms.get_partition_names_ps(hms.database, "t", ["", "1"], -1) == [names[0], names[3]]
    assert [each.values for each in hms.get_partitions_ps(hms.database, "t", ["a:"], 1)] == [["a:", "1"]]
    assert hms.get_partitions(hms.database, "t", 0) == []
    by_name = hms.get_partitions_by_names(hms.database, "t", ["DAY=b/N=1", "day=x/n=1", "junk", names[0]])
    assert [each.sd.location for each in by_name] == [f"file:{hms.folder}/t/{names[i]}" for i in (0, 3)]
    assert hms.get_num_partitions_by_filter(hms.database, "t", "n = 1") == 3
    assert hms.partition_name_to_spec(names[0]) == {"day": "a:", "n": "1"}


def test_a_batch_is_all_or_nothing(hms, table):
    new, old = new_partition(table, ("c", 1)), new_partition(table, ("b", 1))
    with pytest.raises(api.AlreadyExistsException):
        hms.add_partitions([new, old])
    for bad in (new, new_partition(table, ["c"]), new_partition(table, ("x" * 2000, 1))):
        with pytest.raises(api.MetaException):
            hms.add_partitions([new, bad])
    drop = api.DropPartitionsRequest(
        hms.database, "t", api.RequestPartsSpec(["day=b/n=1", "day=z/n=1"]), ifExists=False
    )
    with pytest.raises(api.NoSuchObjectException, match="day=z"):
        hms.drop_partitions_req(drop)
    assert len(hms.get_partition_names(hms.database, "t", -1)) == 4

    added = hms.add_partitions_req(api.AddPartitionsRequest(hms.database, "t", [new, old], ifNotExists=True))
    assert [each.values for each in added.partitions] == [["c", "1"]]
    drop.ifExists = True
    assert [each.values for each in hms.drop_partitions_req(drop).partitions] == [["b", "1"]]
    assert hms.get_num_partitions_by_filter(hms.database, "t", 'day = "b"') == 1


def test_partitions_keep_their_own_format_unless_columns_cascade(hms, table):
    partition = hms.get_partition(hms.database, "t", ["b", "1"])
    partition.sd.serdeInfo.parameters["field.delim"] = ";"
    hms.alter_partition(hms.database, "t", partition)
    table.sd.cols.append(api.FieldSchema("note", "string"))
    hms.alter_table(hms.database, "t", table)
    assert [len(each.sd.cols) for each in hms.get_partitions(hms.database, "t", -1)] == [1] * 4
    hms.alter_table_with_cascade(hms.database, "t", table, True)
    stored = hms.get_partitions(hms.database, "t", -1)
    assert [len(each.sd.cols) for each in stored] == [2] * 4
    assert [each.sd.serdeInfo.parameters for each in stored] == [{}, {}, {}, {"field.delim": ";"}]


def test_a_request_for_too_many_partitions_is_refused(start_server):
    """interop/metastore/test_many_partitions.py does the same with 500,000 and the default limit."""
    server = start_server(settings={"skep.metastore.max.reply.size": "100k"})
    with Metastore(server.metastore_port) as hms, server.connect() as sql:
        table = new_table("default", "pings", keys={"day": "int", "hour": "int"})
        hms.create_table(table)
        hms.add_partitions(
            [new_partition(table, values, server.warehouse) for values in itertools.product(range(50), range(24))]
        )
        with pytest.raises(api.MetaException, match="skep.metastore.max.reply.size"):
            hms.get_partitions("default", "pings", -1)
        # Neither of these could succeed if it loaded them all.
        assert len(hms.get_partitions_by_filter("default", "pings", "day = 7 and hour >= 0", -1)) == 24
        assert sql.rows("DESCRIBE pings")[0][0] == "id"
        assert sql.value("SELECT count(*) FROM pings WHERE day = 7") == 0


@pytest.mark.parametrize(
    ("kind", "spellings"),
    [
        ("int", ["1", "1.0", "+1.", "-2.50", "-2", ".5", "-.5", "0", "\x013", "1.x", "1e0", "x", "7"]),
        ("date", ["2024-02-01", "2024-02", "2024-2", "2024", "+2024", "-0044-03-15", "-0044", "24", "2024-13", "x"]),
    ],
)
def test_pruning_keeps_every_spelling_that_a_query_reads(hms, db, kind, spellings):
    table = new_table(hms.database, "t", keys={"k": kind})
    hms.create_table(table)
    for number, spelling in enumerate(spellings):
        partition = hms.add_partition(new_partition(table, [spelling]))
        Path(partition.sd.location.removeprefix("file:"), "rows").write_text(f"{number}\n")
    db.run(f"USE {hms.database}", "CREATE TABLE flat AS SELECT * FROM t")
    for (text,) in db.rows("SELECT DISTINCT string(k) FROM flat WHERE k IS NOT NULL"):
        literal = f"DATE '{text}'" if kind == "date" else text
        for condition in (f"k = {literal}", f"k < {literal}", f"k >= {literal} AND string(k) != ''"):
            pruned, whole = (db.rows(f"SELECT id FROM {name} WHERE {condition} ORDER BY id") for name in ("t", "flat"))
            assert pruned == whole, condition


def test_a_key_that_sparks_schema_names_twice_is_ignored(hms, db):
    schema = {
        "provider": "parquet",
        "schema": '{"type":"struct","fields":[{"name":"id","type":"integer"}]}',
        "schema.numPartCols": "2",
        "schema.partCol.0": "id",
        "schema.partCol.1": "id",
    }
    hms.create_table(new_table(hms.database, "t", **{f"spark.sql.sources.{key}": text for key, text in schema.items()}))
    assert [row[0] for row in db.rows(f"DESCRIBE {hms.database}.t")] == ["id"]
