"""`skep serve` as a program: starting, configuration, refusals and stopping."""

import socket
import subprocess

import pytest

from tools.servers import SKEP, free_port, write_site
from tools.wire_session import ENDLESS_QUERY, WireSession

FREE_PORTS = {"--port": 0, "--metastore-port": 0, "--web-port": 0}


def run(*args):
    return subprocess.run([SKEP, *map(str, args)], capture_output=True, text=True, timeout=60)


def refusal(data_dir, *args):
    ports = [f"{flag}={port}" for flag, port in FREE_PORTS.items() if flag not in args]
    result = run("serve", "--data-dir", data_dir, *ports, *args)
    assert (result.returncode, result.stdout) == (1, "")
    return result.stderr


def conf_dir(folder, settings):
    folder.mkdir()
    write_site(folder / "hive-site.xml", settings)
    return str(folder)


def setting(client, name):
    return client.value(f"SELECT '${{hiveconf:{name}}}'")


def test_version_and_usage():
    assert run("--version").stdout.startswith("skep 0.")
    assert "--data-dir" in run("serve", "--help").stdout
    assert "no command 'sevre'" in run("sevre").stderr
    assert [run(*args).returncode for args in ([], ["serve", "--prot=1"], ["serve", "--port=x"])] == [2, 2, 2]


def test_sigterm_stops_running_work_and_frees_the_folder(start_server):
    server = start_server()
    session = WireSession(server.port)
    session.rows("CREATE TABLE kept AS SELECT 7 AS n")
    session.start(ENDLESS_QUERY)
    assert server.stop() == 0
    with start_server().connect() as client:
        assert client.value("SELECT n FROM kept") == 7


def test_a_folder_in_use_names_its_holder(server):
    assert f"in use by process {server.process.pid}" in refusal(server.data_dir)


def test_a_folder_that_cannot_be_made(tmp_path):
    (tmp_path / "file").touch()
    assert "Cannot use the folder" in refusal(tmp_path / "file" / "data")


@pytest.mark.parametrize("flag", FREE_PORTS)
def test_a_taken_port_names_its_flag(tmp_path, flag):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        message = refusal(tmp_path, flag, port)
    assert f"127.0.0.1:{port}: Address already in use" in message
    assert f"with {flag}" in message


def test_hive_site_is_read_and_hiveconf_wins(start_server, tmp_path):
    properties = {"farm.root": tmp_path, "farm.crop": "oats", "farm.home": "${env.FARM}/${farm.nothing}"}
    conf = conf_dir(tmp_path / "conf", properties | {"hive.metastore.warehouse.dir": "${farm.root}/barn"})
    server = start_server("--conf-dir", conf, "--hiveconf", "farm.crop=rye=best", environment={"FARM": "hill"})
    with server.connect() as client:
        assert setting(client, "farm.crop") == "rye=best"
        assert "hill/${farm.nothing}" in client.rows("SET farm.home")[0][-1]
        client.run("CREATE TABLE silo AS SELECT 1 AS n")
    assert (tmp_path / "barn" / "silo").is_dir()


def test_a_value_is_read_as_hadoop_reads_it(start_server, tmp_path):
    values = {
        "ann,<!-- bob, -->cy": "ann,cy",
        "a<![CDATA[&]]> <![CDATA[<]]>b": "a& <b",
        "${env.FARM:-a} ${env.BARE:-b} ${env.BARE-c}${env.NO_SUCH-d}": "hill b d",
    }
    conf = conf_dir(tmp_path / "conf", {f"farm.v{n}": text for n, text in enumerate(values)})
    with start_server("--conf-dir", conf, environment={"FARM": "hill", "BARE": ""}).connect() as client:
        assert [setting(client, f"farm.v{n}") for n in range(len(values))] == list(values.values())


@pytest.mark.parametrize("name", ["scratch", "writes"])
def test_a_first_start_does_not_empty_someone_else_s_folder(tmp_path, name):
    thesis = tmp_path / name / "thesis.txt"
    thesis.parent.mkdir()
    thesis.write_text("Bees")
    for _ in range(2):
        assert "skep would empty it" in run("sql", "--data-dir", tmp_path, "-e", "SELECT 1").stderr
    assert thesis.exists()


def test_ports_come_from_hive_site(tmp_path):
    port = free_port()
    ports = {"hive.server2.thrift.port": port, "hive.metastore.port": 0, "hive.server2.webui.port": 0}
    command = [SKEP, "serve", "--conf-dir", conf_dir(tmp_path / "conf", ports)]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        try:
            banner = [process.stdout.readline() for _ in range(4)]
        finally:
            process.terminate()
    assert f"{tmp_path}/skep-data/warehouse" in banner[1]
    assert banner[3].endswith(f"jdbc:hive2://127.0.0.1:{port}\n")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<configuration><property>", "at byte"),
        ("<settings/>", "no <configuration>"),
        ('<configuration><xi:include href="more.xml"/></configuration>', "<xi:include> is not supported"),
        ("<configuration><property><name>a</name><value>x${a}</value></property></configuration>", "refers to itself"),
    ],
)
def test_a_bad_hive_site_is_refused(tmp_path, text, cause):
    (tmp_path / "hive-site.xml").write_text(text)
    assert cause in refusal(tmp_path / "data", "--conf-dir", tmp_path)


def test_a_conf_dir_without_files_is_refused(tmp_path):
    assert "no hive-site.xml" in refusal(tmp_path / "data", "--conf-dir", tmp_path)


@pytest.mark.parametrize(
    "pair",
    [
        "hive.server2.authentication=KERBEROS",
        "hive.server2.authentication=LDAP",
        "hive.server2.use.SSL=true",
        "hive.metastore.sasl.enabled=true",
        "skep.pool.etl.max.running=0",
        "skep.pool.etl.colour=red",
        "skep.spool.memory=lots",
        "hive.query.timeout.seconds=soon",
        "no-equals-sign",
    ],
)
def test_a_setting_that_cannot_be_honoured_is_refused(tmp_path, pair):
    assert pair.partition("=")[0] in refusal(tmp_path, "--hiveconf", pair)


def test_listening_beyond_loopback_must_be_asked_for_outright(tmp_path):
    assert "skep.server.allow.unauthenticated.network=true" in refusal(tmp_path, "--bind", "0.0.0.0")
