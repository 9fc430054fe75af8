import re

from bench.comparison import compare_engines
from bench.core import Bench
from bench.rivals import sail, trino
from tools.tpc import Tpc

BARE_DATE = re.compile(r"((?:BETWEEN|AND|=|,|IN \()\s*)('\d{4}-\d\d?-\d\d?')", re.IGNORECASE)


def run_tpc(bench: Bench, name: str, title: str) -> None:
    tpc = Tpc(name, bench.scale)
    for table in tpc.folder().iterdir():
        bench.duckdb.read_parquet(f"{table}/*").create_view(table.name, replace=True)
    # Trino compares no date with a string, and groups by no alias.
    typed = {query: BARE_DATE.sub(r"\1DATE \2", sql) for query, sql in tpc.queries().items()}
    typed = {query: re.sub(r"GROUP BY\s+supplier_no", "GROUP BY l_suppkey", sql) for query, sql in typed.items()}
    rivals = {"Sail": (sail, tpc.hive_queries()), "Trino": (trino, typed)}
    title = f"{title}, scale factor {bench.scale:g}"
    compare_engines(bench, title, tpc.hive_queries(), tpc.queries(), tpc.create_tables, rivals)
