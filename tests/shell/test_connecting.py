"""JDBC URLs, logins, and the embedded mode."""

import socket

import pytest

from tools.servers import ROOT, free_port
from tools.shell import BARE


@pytest.mark.parametrize("variables", ["", ";auth=noSasl", ";transportMode=http;httpPath=cliservice;fetchSize=1"])
def test_a_url_in_full(shell, server, db, variables):
    hosts = f"127.0.0.1:{free_port()},127.0.0.1:{server.port}"
    url = f'"jdbc:hive2://{hosts}/{db.database}{variables}?job.name=a%20b#day=1;kept=url"'
    query = "SELECT current_database(), current_user(), '${hiveconf:job.name}', '${day}', '${kept}', '${hiveconf:x}'"
    done = shell("-u", url, "-n", "ann", "-p", "pw", "--hivevar", "day=2", "-hiveconf", "x=y=z", *BARE, "-e", query)
    assert (done.stdout, done.stderr) == (f"{db.database},ann,a b,2,url,y=z\n", "")


@pytest.mark.parametrize(
    ("tail", "reason"),
    [
        ("/;serviceDiscoveryMode=zooKeeper", "serviceDiscoveryMode=zooKeeper is not supported"),
        ("/;auth=delegationToken", "auth=delegationToken needs"),
        ("/;user=a;user=b", "user is given twice"),
        ("/;fetchSize=many", "fetchSize must be a whole number"),
        ("/;transportMode=http;http.header.a=b%0D%0Ac", "line break"),
        ("/no_such_database", "no_such_database"),
        ("0000", "port must be"),
    ],
)
def test_a_url_that_cannot_be_used_is_refused_by_name(shell, server, tail, reason):
    done = shell("-u", f"{server.url}{tail};password=hush", "-e", "SELECT 1")
    assert (done.returncode, done.stdout) == (1, "")
    assert reason in done.stderr
    assert "hush" not in done.stderr


def test_a_server_that_never_answers(shell):
    with socket.create_server(("127.0.0.1", 0)) as mute:
        done = shell("-u", f"jdbc:hive2://127.0.0.1:{mute.getsockname()[1]}/;connectTimeout=100", "-e", "SELECT 1")
    assert done.returncode == 1
    assert "state=08S01" in done.stderr


def test_a_lost_connection_is_an_error_and_nothing_is_resent(shell, start_server):
    own = start_server()
    done = shell(
        "-u", own.url, *BARE, stdin=f"SELECT 1;\n!sh kill -9 {own.process.pid}; sleep 0.2\nSELECT 2; SELECT 3;"
    )
    assert (done.returncode, done.stdout) == (2, "1\n")
    assert done.stderr.count("state=08S01") == 2


def test_beelines_files_and_variables(shell, server, tmp_path):
    folder = tmp_path / ".beeline"
    folder.mkdir()
    (folder / "beeline.properties").write_text(
        "beeline.outputformat=tsv\nbeeline.showheader=false\nbeeline.trimscripts=true"
    )
    entry = "<property><name>beeline.hs2.jdbc.url.{}</name><value>{}</value></property>"
    urls = {"default": "a", "a": f"{server.url}/;user=a", "b": f"{server.url}/;user=b"}
    (folder / "beeline-site.xml").write_text(
        f"<configuration>{''.join(entry.format(*url) for url in urls.items())}</configuration>"
    )
    (tmp_path / "login.properties").write_text("ConnectionUserName = c\nurl=" + server.url.replace(":", "\\:"))
    (tmp_path / "init.sql").write_text("SET hivevar:ready=yes;")

    def user(*args, **options):
        return shell(*args, "-e", "SELECT current_user()", **options).stdout

    assert user() == "'a'\n"
    assert user("-c", "b") == "'b'\n"
    assert user("--property-file", "login.properties") == "'c'\n"
    assert user("-u", "prod", environment={"BEELINE_URL_PROD": f"{server.url}/;user=d"}) == "'d'\n"
    assert shell("-u", f"{server.url}/;initFile=init.sql", "-e", "SELECT '${ready}'").stdout == "'yes'\n"


def test_after_a_missing_properties_file_nothing_runs_on_the_old_connection(csv):
    done = csv(stdin="SELECT 1;\n!properties absent.properties\nSELECT 2;\n")
    assert (done.stdout, done.returncode) == ("1\n", 2)


def test_embedded_mode_keeps_its_tables(shell):
    create = "CREATE TABLE t STORED AS PARQUET AS SELECT ${n} AS n"
    assert shell("--data-dir", "data", "--hivevar", "n=7", "-e", create).returncode == 0
    assert shell("--data-dir", "data", *BARE, "-e", "SELECT n FROM t").stdout == "7\n"


def test_embedded_mode_refuses_a_folder_that_a_server_has(shell, server):
    done = shell("--data-dir", server.data_dir, "-e", "SELECT 1")
    assert done.returncode == 1
    assert "in use" in done.stderr


def test_the_example_warehouse(shell, tmp_path):
    for _ in range(2):
        done = shell("--data-dir", tmp_path / "data", "-f", "examples/shop/load.sql", cwd=ROOT)
        assert done.returncode == 0, done.stderr
    items = (ROOT / "examples/shop/orders.jsonl").read_text().count('"sku"')
    queries = "SELECT count(*), count(DISTINCT day) FROM shop.sales; SELECT count(*) FROM shop.best_sellers"
    assert shell("--data-dir", "data", *BARE, "-e", queries).stdout == f"{items},5\n8\n"
