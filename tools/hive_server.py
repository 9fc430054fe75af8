"""A real HiveServer2 4.0.1. It may listen on every interface, so it has a network namespace of its own."""

import os
import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from tools.metastore.packages import maven_jars
from tools.servers import peer_environment, write_site

PORT, HTTP_PORT = 10000, 10001
OPENED = ["java.lang", "java.lang.reflect", "java.io", "java.net", "java.nio", "java.util", "java.util.concurrent"]
JAVA = ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Duser.timezone=UTC"]
JAVA += [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in [*OPENED, "java.util.concurrent.atomic"]]


def class_path() -> str:
    jars = maven_jars(
        "hive-server-4.0.1",
        *(f"org.apache.hive:hive-{part}:4.0.1" for part in ("service", "exec", "standalone-metastore-server")),
        "org.apache.hadoop:hadoop-client:3.3.6",
        "org.apache.hadoop:hadoop-hdfs-client:3.3.6",
        "org.apache.hadoop:hadoop-hdfs:3.3.6",
        "commons-collections:commons-collections:3.2.2",
        "org.apache.tez:tez-dag:0.10.4",
        "org.apache.tez:tez-mapreduce:0.10.4",
        # SAML's libraries are not all in Maven Central, and the others clash or are not needed.
        without=[
            "org.opensaml:*",
            "net.shibboleth.tool:*",
            "net.shibboleth.utilities:*",
            "org.apache.hadoop:hadoop-client-api",
            "org.apache.hbase:*",
            "org.slf4j:slf4j-reload4j",
        ],
    )
    return os.pathsep.join(map(str, jars))


class Network:
    """A network with nothing but loopback. `enter` is the command that runs another inside it."""

    def __init__(self) -> None:
        self.holder = subprocess.Popen(
            [
                "unshare",
                "--map-root-user",
                "--net",
                "--uts",
                "sh",
                "-c",
                "ip link set lo up && hostname localhost && echo up && cat",
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert self.holder.stdout and self.holder.stdout.readline() == b"up\n"
        self.enter = ["nsenter", f"--target={self.holder.pid}", "--user", "--net", "--uts", "--preserve-credentials"]
        self.processes: list[subprocess.Popen[bytes]] = []

    def serve(self, command: Sequence[str], ports: Sequence[int], log: Path, **options: Any) -> None:
        """Starts a server, and waits for its ports."""
        with log.open("w") as output:
            self.processes.append(subprocess.Popen([*self.enter, *command], stdout=output, stderr=output, **options))
        deadline = time.monotonic() + 600
        while not set(ports) <= self._open_ports():
            assert self.processes[-1].poll() is None and time.monotonic() < deadline, log.read_text()[-6000:]
            time.sleep(0.1)

    def _open_ports(self) -> set[int]:
        tables = [Path(f"/proc/{self.holder.pid}/net/{name}") for name in ("tcp", "tcp6")]
        rows = [line.split() for table in tables if table.exists() for line in table.read_text().splitlines()[1:]]
        return {int(row[1].rpartition(":")[2], 16) for row in rows if row[3] == "0A"}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for process in [*self.processes, self.holder]:
            process.kill()
            process.communicate()


def start_hive(
    network: Network, folder: Path, settings: Mapping[str, object] | None = None, java_options: Sequence[str] = ()
) -> None:
    """Serves the binary protocol and HTTP. Queries that need no Tez job work."""
    settings = {
        "datanucleus.schema.autoCreateAll": "true",
        "hive.downloaded.resources.dir": folder / "resources",
        "hive.exec.local.scratchdir": folder / "local",
        "hive.exec.scratchdir": folder / "scratch",
        "hive.metastore.schema.verification": "false",
        "hive.metastore.warehouse.dir": folder / "warehouse",
        "hive.notification.event.poll.interval": "0s",
        "hive.scheduled.queries.executor.enabled": "false",
        "hive.server2.enable.doAs": "false",
        "hive.server2.logging.operation.log.location": folder / "operations",
        "hive.server2.materializedviews.registry.impl": "DUMMY",
        "hive.server2.max.start.attempts": "1",
        "hive.server2.tez.initialize.default.sessions": "false",
        "hive.server2.transport.mode": "all",
        "hive.server2.webui.port": "0",
        "javax.jdo.option.ConnectionURL": "jdbc:derby:memory:metastore;create=true",
        **(settings or {}),
    }
    write_site(folder / "hive-site.xml", settings)
    write_site(
        folder / "core-site.xml", {name: value for name, value in settings.items() if name.startswith("hadoop.")}
    )
    command = [*JAVA, *java_options, f"-Djava.io.tmpdir={folder}", "-cp", f"{folder}{os.pathsep}{class_path()}"]
    command += ["org.apache.hive.service.server.HiveServer2"]
    network.serve(command, [PORT, HTTP_PORT], folder / "output.log", cwd=folder, env=peer_environment(TZ="UTC"))
