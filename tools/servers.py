"""Starts skep and Spark Thrift Server on loopback, for tests and benchmarks."""

import json
import os
import re
import socket
import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from tools.answers import Client

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("SKEP_BUILD", ROOT / "build"))
# A sanitizer maps terabytes and keeps what is freed, so no bound on memory can hold under one.
IS_SANITIZED = bool(os.environ.get("SKEP_SANITIZE"))
SKEP = BUILD / "bin" / "skep"
PEERS = ROOT / ".peers"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def peer_environment(**extra: str) -> dict[str, str]:
    """The environment for programs from .peers, such as beeline and spark-submit."""
    return {
        **os.environ,
        "PATH": f"{PEERS / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "JAVA_HOME": str(PEERS / "lib" / "jvm"),
        "PYSPARK_PYTHON": str(PEERS / "bin" / "python"),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "AWS_EC2_METADATA_DISABLED": "true",
        **extra,
    }


def write_site(path: Path, settings: Mapping[str, object]) -> None:
    entries = "".join(
        f"<property><name>{name}</name><value>{value}</value></property>" for name, value in settings.items()
    )
    path.write_text(f'<?xml version="1.0"?>\n<configuration>{entries}</configuration>')


class Server:
    """A running process that listens on `port`. Its log is the file `log`."""

    process: subprocess.Popen[str]
    port: int
    log: Path

    @property
    def url(self) -> str:
        return f"jdbc:hive2://127.0.0.1:{self.port}"

    def connect(self, **options: Any) -> Client:
        return Client(self.port, **options)

    def stop(self) -> int:
        """Asks it to stop, and gives its exit code."""
        self.process.terminate()
        try:
            self.process.communicate(timeout=60)
        finally:
            self.kill()
        return self.process.returncode

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.process.poll() is None:
            self.stop()


class Skep(Server):
    """`skep serve` on free ports, in UTC unless `environment` says otherwise."""

    def __init__(
        self,
        data_dir: Path,
        *args: str,
        settings: Mapping[str, object] | None = None,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        self.data_dir = data_dir
        self.warehouse = data_dir / "warehouse"
        self.log = data_dir.with_name(data_dir.name + ".log")
        command = [str(SKEP), "serve", "--data-dir", str(data_dir), *args]
        command += [f"{flag}=0" for flag in ("--port", "--metastore-port", "--web-port") if flag not in args]
        command += [f"--hiveconf={name}={value}" for name, value in (settings or {}).items()]
        if IS_SANITIZED and any(name.startswith("skep.udf.") for name in settings or {}):
            command.append(f"--hiveconf=skep.udf.memory={1 << 50}")
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                command,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                env={**os.environ, "TZ": "UTC", **(environment or {})},
            )
        ports = self._read_ports("thrift" if "--metastore-only" in args else "hive2")
        self.port = ports.get("hive2", 0)
        self.metastore_port = ports.get("thrift", 0)
        self.web_port = ports.get("http") or ports.get("https", 0)

    def audit(self, event: str) -> list[dict[str, Any]]:
        records = map(json.loads, (self.data_dir / "audit.jsonl").read_bytes().split(b"\n")[:-1])
        return [record for record in records if record["event"] == event]

    def _read_ports(self, last_scheme: str) -> dict[str, int]:
        ports: dict[str, int] = {}
        for line in self.process.stdout or []:
            ports |= {scheme: int(port) for scheme, port in re.findall(r"(\w+)://[^\s/]+:(\d+)", line)}
            if last_scheme in ports:
                return ports
        raise RuntimeError(f"skep serve ended with code {self.process.wait()}: {self.log.read_text()}")


class Peer(Server):
    """Another program's server, which `launch` starts and waits for."""

    def launch(self, command: Sequence[object], **options: Any) -> None:
        with self.log.open("a") as log:
            self.process = subprocess.Popen(list(map(str, command)), stdout=log, stderr=log, text=True, **options)
        deadline = time.monotonic() + 600
        while self.process.poll() is None and time.monotonic() < deadline:
            if self.is_ready():
                return
            time.sleep(0.05)
        self.kill()
        raise RuntimeError(f"{type(self).__name__} did not start: {self.log.read_text()[-4000:]}")

    def is_ready(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class Spark(Peer):
    """Spark Thrift Server on every core, with ANSI mode off, and its metastore and warehouse in `folder`."""

    def __init__(
        self, folder: Path, settings: Mapping[str, object] | None = None, time_zone: str = "UTC", port: int = 0
    ) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.port = port or free_port()
        self.warehouse = folder / "warehouse"
        self.log = folder / "spark.log"
        conf = {
            "spark.driver.memory": "4g",
            "spark.hadoop.hive.exec.dynamic.partition.mode": "nonstrict",
            "spark.log.level": "WARN",
            "spark.master": "local[*]",
            "spark.sql.ansi.enabled": "false",
            "spark.sql.shuffle.partitions": os.process_cpu_count(),
            "spark.sql.warehouse.dir": self.warehouse,
            "spark.ui.enabled": "false",
            **(settings or {}),
        }
        command = ["spark-submit", "--class", "org.apache.spark.sql.hive.thriftserver.HiveThriftServer2"]
        command += [word for name, value in conf.items() for word in ("--conf", f"{name}={value}")]
        command += ["spark-internal", "--hiveconf", f"hive.server2.thrift.port={self.port}"]
        command += ["--hiveconf", "hive.server2.thrift.bind.host=127.0.0.1"]
        self.launch(command, cwd=folder, env=peer_environment(TZ=time_zone))
