"""Records a server's answers to a file of SQL cases, or checks a server against the recorded ones.

A file runs top to bottom on one connection, in a database of its own. A statement ends with ";" at the end of a line.
Answers go in a .jsonl file beside it. Record them from Spark Thrift Server 4.1 with spark.sql.ansi.enabled=false,
spark.sql.session.timeZone=UTC and hive.exec.dynamic.partition.mode=nonstrict.
"""

import argparse
import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tools.answers import Answer, Client, compare


@dataclass
class Outcome:
    verdict: str
    sql: str
    expected: Answer
    actual: Answer

    def __str__(self) -> str:
        return f"{self.verdict}: {self.sql}\n  expected {str(self.expected)[:900]}\n  actual   {str(self.actual)[:900]}"


def read_statements(path: Path) -> Iterator[str]:
    pending = ""
    for line in path.read_text(encoding="utf-8").split("\n"):
        is_remark = line.lstrip().startswith("--")
        if pending or (line.strip() and not is_remark):
            pending += line + "\n"
        if not is_remark and line.rstrip().endswith(";"):
            yield pending.rstrip().removesuffix(";")
            pending = ""
    if pending:
        raise ValueError(f"The last statement of {path} does not end with a semicolon")


def run_file(port: int, path: Path) -> list[tuple[str, Answer]]:
    database = "conformance_" + re.sub(r"\W", "_", path.stem)
    with Client(port) as client:
        client.run(f"DROP DATABASE IF EXISTS {database} CASCADE", f"CREATE DATABASE {database}", f"USE {database}")
        answers = [(sql, client.answer(sql)) for sql in read_statements(path)]
        client.run("USE default", f"DROP DATABASE {database} CASCADE")
    return answers


def record_file(port: int, path: Path) -> None:
    lines = (json.dumps({"sql": sql, **answer}, ensure_ascii=False) for sql, answer in run_file(port, path))
    path.with_suffix(".jsonl").write_text("\n".join(lines) + "\n", encoding="utf-8")


def check_file(port: int, path: Path) -> list[Outcome]:
    recorded = [json.loads(line) for line in path.with_suffix(".jsonl").read_bytes().splitlines()]
    if [answer.pop("sql") for answer in recorded] != list(read_statements(path)):
        raise ValueError(f"{path} has changed since its answers were recorded")
    return [
        Outcome(compare(sql, expected, actual), sql, expected, actual)
        for expected, (sql, actual) in zip(recorded, run_file(port, path), strict=True)
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("mode", choices=["record", "check"])
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--port", type=int, default=10000)
    args = parser.parse_args()
    tally = Counter[str]()
    for path in args.files:
        if args.mode == "record":
            record_file(args.port, path)
            continue
        for outcome in check_file(args.port, path):
            tally[outcome.verdict] += 1
            if outcome.verdict != "pass":
                print(f"{path.name}: {outcome}")
    if tally:
        print(", ".join(f"{count} {verdict}" for verdict, count in tally.most_common()))
    return int(tally["pass"] != tally.total())


if __name__ == "__main__":
    sys.exit(main())
