"""The output formats. interop/shell/test_beeline.py holds them against beeline itself."""

import csv as csv_module
import io
import json
import os
import subprocess
from xml.etree import ElementTree

import pytest

from tools.footprint import peak_bytes
from tools.servers import IS_SANITIZED, SKEP
from tools.shell import shell_environment

AWKWARD = ["a,b", '"quoted" start', 'in"side', "two\nlines", "tab\there", "a|b", "<&>", "", "仓库", "back\\slash"]
AWKWARD_QUERY = f"SELECT 1 AS n, explode(array({', '.join(json.dumps(text) for text in AWKWARD)})) AS s"


@pytest.mark.parametrize(("output_format", "separator"), [("csv2", ","), ("tsv2", "\t"), ("dsv", "|")])
def test_csv_readers_get_the_values_back(csv, output_format, separator):
    printed = csv(f"--outputformat={output_format}", "-e", AWKWARD_QUERY).stdout
    assert [row[1] for row in csv_module.reader(io.StringIO(printed), delimiter=separator)] == AWKWARD


def test_json_and_xml_readers_get_the_values_back(csv):
    rows = [{"n": 1, "s": text} for text in AWKWARD]
    assert json.loads(csv("--outputformat=json", "-e", AWKWARD_QUERY).stdout) == {"resultset": rows}
    assert [
        json.loads(line) for line in csv("--outputformat=jsonfile", "-e", AWKWARD_QUERY).stdout.splitlines()
    ] == rows
    document = ElementTree.fromstring(csv("--outputformat=xmlelements", "-e", AWKWARD_QUERY).stdout)
    assert [result.findtext("s") for result in document] == AWKWARD
    odd = csv("--outputformat=jsonfile", "-e", "SELECT NULL a, double('NaN') b, true c, 1.50 d").stdout
    assert odd == '{"a":null,"b":"NaN","c":true,"d":1.50}\n'


def test_values_print_as_java_prints_them(csv):
    query = "SELECT 1e10, 1.1f, 1.50, 0.0000000000, -0.0000000012, TIMESTAMP '2024-01-02 03:04:05', X'61FF', 7Y, NULL"
    assert csv("-e", query).stdout == "1.0E10,1.1,1.50,0E-10,-1.2E-9,2024-01-02 03:04:05.0,a\ufffd,7,NULL\n"
    assert csv("--numberFormat=0.00", "-e", "SELECT 2.675d, 2.665, 3, '4'").stdout == "2.67,2.66,3.00,4\n"
    assert csv("--numberFormat=0.00", "-e", "SELECT -2.675d, 0.125d, 0.025d, 1e10").stdout == (
        "-2.67,0.12,0.03,10000000000.00\n"
    )
    assert csv("--numberFormat=0." + "#" * 20, "-e", "SELECT 0.1d, 1.1f, 1e-5").stdout == "0.1,1.1,0.00001\n"
    assert csv("--escapeCRLF", "-e", r"SELECT 'a\r\nb'").stdout == "a\\r\\nb\n"


def test_table(shell, server):
    done = shell("-u", server.url, "--headerInterval=2", "-e", "SELECT id, repeat('x', id * 3) AS text FROM range(3)")
    header = "+-----+---------+\n| id  |  text   |\n+-----+---------+\n"
    assert (
        done.stdout == f"{header}| 0   |         |\n| 1   | xxx     |\n{header}| 2   | xxxxxx  |\n+-----+---------+\n"
    )


def test_nulls_keep_their_rows_across_fetches(csv):
    printed = csv("-e", "SELECT if(id % 67 = 3, NULL, id), if(id % 8 = 7, NULL, 'v') FROM range(12345) ORDER BY id")
    expected = [f"{'NULL' if i % 67 == 3 else i},{'NULL' if i % 8 == 7 else 'v'}" for i in range(12345)]
    assert printed.stdout.splitlines() == expected


def test_results_stream_in_bounded_memory(server, tmp_path):
    query = "SELECT id, repeat('x', 1000) FROM range(200000)"
    command = [SKEP, "sql", "-u", server.url, "--silent", "-e", query]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=shell_environment(tmp_path)) as job:
        received = 0
        while received < 190_000_000:
            chunk = os.read(job.stdout.fileno(), 1 << 20)
            assert chunk
            received += len(chunk)
        peak = peak_bytes(job.pid)
        job.stdout.close()
    assert peak < 120 << 20 or IS_SANITIZED
    assert job.returncode == 1
