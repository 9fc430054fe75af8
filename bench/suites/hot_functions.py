"""The functions that Hive scripts spend most time in, beside the nearest built-in of bare DuckDB."""

from functools import partial

from bench import warehouse
from bench.core import Bench, milliseconds, print_table

# The column that is read, then an aggregate of the function in each dialect.
FUNCTIONS = {
    "get_json_object": (
        "payload",
        "sum(length(get_json_object(payload, '$.geo.city')))",
        "sum(length(json_extract_string(payload, '$.geo.city')))",
    ),
    "regexp_extract": (
        "url",
        "sum(length(regexp_extract(url, '/item/([0-9]+)', 1)))",
        "sum(length(regexp_extract(url, '/item/([0-9]+)', 1)))",
    ),
    "regexp_replace": (
        "url",
        "sum(length(regexp_replace(url, '[0-9]+', 'N')))",
        "sum(length(regexp_replace(url, '[0-9]+', 'N', 'g')))",
    ),
    "split": ("tags", "sum(size(split(tags, ',')))", "sum(len(string_split(tags, ',')))"),
    "split, one piece": ("url", "sum(length(split(url, '/')[3]))", "sum(length(string_split(url, '/')[4]))"),
    "from_unixtime": (
        "epoch",
        "max(from_unixtime(epoch))",
        "max(strftime(make_timestamp(epoch * 1000000), '%Y-%m-%d %H:%M:%S'))",
    ),
    "date_format": (
        "epoch",
        "max(date_format(timestamp_seconds(epoch), 'yyyyMMdd'))",
        "max(strftime(make_timestamp(epoch * 1000000), '%Y%m%d'))",
    ),
    "cast to and from text": ("id", "sum(bigint(string(id)))", "sum(id::VARCHAR::BIGINT)"),
}


def run(bench: Bench) -> None:
    def ask_duckdb(item: str) -> object:
        return bench.duckdb.execute(f"SELECT {item} FROM events").fetchall()[0][0]

    warehouse.create_views(bench)
    rows = []
    with bench.skep.connect() as skep:
        warehouse.create_tables(bench, skep)
        for name, (column, ours, theirs) in FUNCTIONS.items():
            ask_skep = partial(skep.value, f"SELECT {ours} FROM events")
            bench.check(name, ask_skep() == ask_duckdb(theirs))
            scan = partial(ask_duckdb, f"max({column})")
            times = bench.time(ask_skep, partial(ask_duckdb, theirs), scan, warm_up=False)
            ratios = [times[1] / times[0], (times[1] - times[2]) / (times[0] - times[2])]
            rows.append([name, *map(milliseconds, times), *(f"{ratio:.1f}" for ratio in ratios)])
    print_table(
        f"Hot functions, {20 * bench.scale:g} million rows",
        ["function", "skep", "bare DuckDB", "reading the column", "DuckDB / skep", "the same, less the reading"],
        rows,
    )
