"""The examples' functions in C++ and in Java, beside the same Java classes in Spark."""

from functools import partial

from bench.core import Bench, milliseconds, print_table
from tools.servers import Skep
from tools.user_code import EXAMPLES, build_example_library, build_jar, java_settings, spark_jars

PEOPLE = """
SELECT (hash(i) >> 24)::BIGINT AS phone, 'user' || hash(i, 1) % 100000000 || '@host' || i % 50 || '.example' AS email
FROM range($rows) t(i)
"""
# The Java class, and an aggregate over the function.
FUNCTIONS = {"digit_sum": ("DigitSum", "sum({}(phone))"), "mask_email": ("MaskEmail", "max({}(email))")}


def run(bench: Bench) -> None:
    rows = int(10_000_000 * bench.scale)
    code, data = bench.folder / "code", bench.folder / "people"
    data.mkdir()
    bench.duckdb.sql(PEOPLE.replace("$rows", str(rows))).to_parquet(str(data / "people.parquet"))
    library = build_example_library(code)
    jar = build_jar(code / "examples.jar", EXAMPLES.glob("*.java"), spark_jars())
    settings = java_settings(code, spark_jars()) | {"skep.allowed.paths": data}

    results = []
    with (
        Skep(bench.folder / "user-functions", settings=settings) as server,
        server.connect() as skep,
        bench.spark.connect() as spark,
    ):
        for client in (skep, spark):
            client.run(f"CREATE EXTERNAL TABLE people (phone BIGINT, email STRING) STORED AS PARQUET LOCATION '{data}'")
        for name, (java_class, item) in FUNCTIONS.items():
            skep.run(f"CREATE TEMPORARY FUNCTION native AS '{name}' USING FILE '{library}'")
            for client in (skep, spark):
                client.run(f"CREATE TEMPORARY FUNCTION {name} AS '{java_class}' USING JAR '{jar}'")
            ways = [
                partial(client.value, f"SELECT {item.format(function)} FROM people")
                for client, function in ((skep, "native"), (skep, name), (spark, name))
            ]
            # One after another, as a JVM goes on compiling and collecting after its query.
            answers, times = zip(*((way(), bench.time(way)[0]) for way in ways), strict=True)
            bench.check(name, len(set(answers)) == 1)
            native, java, in_spark = times
            ratios = [f"{in_spark / each:.1f}" for each in (native, java)]
            results.append([name, *map(milliseconds, (native, java, in_spark)), *ratios])
    print_table(
        f"User functions, {rows / 1e6:g} million rows",
        ["function", "skep, C++", "skep, Java", "Spark, Java", "Spark / C++", "Spark / Java"],
        results,
    )
