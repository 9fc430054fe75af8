"""Runs a set of queries on skep, Spark, bare DuckDB and other rivals, one engine after another."""

from collections.abc import Callable, Mapping
from functools import partial
from statistics import geometric_mean

from bench.core import Bench, milliseconds, print_table
from bench.rivals import Count, Rival
from tools.answers import Client, compare

type Queries = Mapping[str, str]
# The seconds of each query that an engine answered.
type Times = dict[str, float]


def time_rival(bench: Bench, name: str, count: Count, queries: Queries, row_counts: Mapping[str, int]) -> Times:
    """A whole pass warms it. Its types differ from Spark's, so only the number of rows is checked."""
    answered = {}
    for query, sql in queries.items():
        try:
            if (rows := count(sql)) != row_counts[query]:
                raise RuntimeError(f"{rows} rows, where skep has {row_counts[query]}")
            answered[query] = partial(count, sql)
        except RuntimeError as error:
            print(f"{name} is left out of {query}: {str(error)[-200:]}", flush=True)
    return dict(zip(answered, bench.time(*answered.values(), warm_up=False), strict=True))


def time_spark(bench: Bench, title: str, queries: Queries, prepare: Callable[[Client], None], skep: Client) -> Times:
    """A whole pass warms it and checks skep. It then runs alone, as its JVM goes on compiling after a query."""
    answered = {}
    with bench.spark.connect() as spark:
        prepare(spark)
        for query, sql in queries.items():
            expected = spark.answer(sql)
            bench.check(f"{title}: {query}", "rows" in expected and compare(sql, expected, skep.answer(sql)) == "pass")
            if "rows" in expected:
                answered[query] = partial(spark.run, sql)
            else:
                print(f"Spark failed {query}, so it is unchecked: {str(expected.get('error'))[:200]}", flush=True)
        return dict(zip(answered, bench.time(*answered.values(), warm_up=False), strict=True))


def report(title: str, times: Mapping[str, Times]) -> None:
    ours = times["skep"]
    rows = [[query, *(milliseconds(each[query]) if query in each else "" for each in times.values())] for query in ours]
    rows.append(["geometric mean", *(milliseconds(geometric_mean(each.values())) for each in times.values())])
    ratios = [[each[query] / ours[query] for query in each] for each in times.values()]
    rows.append(["over skep: geometric mean", *(f"{geometric_mean(each):.2f}" for each in ratios)])
    rows.append(["over skep: least", *(f"{min(each):.2f}" for each in ratios)])
    print_table(title, ["query", *times], rows)


def compare_engines(
    bench: Bench,
    title: str,
    queries: Queries,
    for_duckdb: Queries,
    prepare: Callable[[Client], None],
    rivals: Mapping[str, tuple[Rival, Queries]],
) -> None:
    def ask_duckdb(query: str) -> int:
        return len(bench.duckdb.execute(for_duckdb[query]).fetchall())

    times: dict[str, Times] = {"skep": {}, "bare DuckDB": {}}
    row_counts = {}
    with bench.skep.connect() as skep:
        prepare(skep)
        if "Spark" not in bench.left_out:
            times["Spark"] = time_spark(bench, title, queries, prepare, skep)
        for query, sql in queries.items():
            row_counts[query] = len(skep.rows(sql))
            bench.check(f"{title}: the rows of {query}", row_counts[query] == ask_duckdb(query))
            pair = bench.time(partial(skep.run, sql), partial(ask_duckdb, query), warm_up=False)
            times["skep"][query], times["bare DuckDB"][query] = pair
        try:
            for name, (start, spelled) in rivals.items():
                if name in bench.left_out:
                    continue
                with start(bench, skep) as count:
                    times[name] = time_rival(bench, name, count, spelled, row_counts)
        finally:
            report(title, times)
