"""Starts real Hive metastores and PostgreSQL, on loopback only."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from tools.client_packages import maven_jar, spark_jars
from tools.metastore.packages import conda_environment, hive_release, maven_jars
from tools.servers import PEERS, ROOT, Peer, free_port, peer_environment

HIVE_VERSIONS = ("0.12.0", "0.13.1", "1.2.1", "2.3.10", "3.1.3", "4.0.1")

STANDALONE_SETTINGS: dict[str, object] = {
    "metastore.thrift.bind.host": "127.0.0.1",
    # The defaults are classes of Hive's query engine, which the standalone metastore lacks.
    "metastore.expression.proxy": "org.apache.hadoop.hive.metastore.DefaultPartitionExpressionProxy",
    "metastore.task.threads.always": "org.apache.hadoop.hive.metastore.events.EventCleanerTask",
}
LOG_ERRORS = "appender.all.type=Console\nappender.all.name=all\nrootLogger=error, all\n"

# PostgreSQL refuses to run as root.
UNPRIVILEGED_USER = 65534 if os.getuid() == 0 else None


class Postgres(Peer):
    """A new cluster, which is removed at the end of its `with` block."""

    def __init__(self) -> None:
        self.programs = conda_environment("postgres") / "bin"
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="skep-postgres-"))
        self.log = self.folder / "log"
        os.chown(self.folder, UNPRIVILEGED_USER or -1, -1)
        initdb = [str(self.programs / "initdb"), "--no-sync", "--auth=trust", "--username=skep", "--locale=C", "data"]
        subprocess.run(initdb, cwd=self.folder, user=UNPRIVILEGED_USER, check=True, stdout=subprocess.DEVNULL)
        self.start()

    def start(self) -> None:
        command = [self.programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", self.port, "-k", ""]
        self.launch(command, cwd=self.folder, user=UNPRIVILEGED_USER)

    def is_ready(self) -> bool:
        command = [str(self.programs / "pg_isready"), "--quiet", "--dbname", self.url_of("postgres")]
        return subprocess.run(command, check=False).returncode == 0

    def stop(self) -> int:
        self.process.send_signal(signal.SIGINT)  # Does not wait for clients to leave.
        return self.process.wait(timeout=60)

    def url_of(self, database: str) -> str:
        return f"postgresql://skep@127.0.0.1:{self.port}/{database}"

    def psql(self, database: str, *arguments: object) -> None:
        command = [str(self.programs / "psql"), "--quiet", self.url_of(database), *map(str, arguments)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    def create_database(self, name: str) -> str:
        self.psql("postgres", "--command", f"CREATE DATABASE {name}")
        return self.url_of(name)

    def __exit__(self, *arguments: object) -> None:
        super().__exit__(*arguments)
        shutil.rmtree(self.folder)


def standalone_release(version: str) -> Path:
    return hive_release("hive-standalone-metastore" + ("-server" if version >= "4" else ""), version)


def hive_java(version: str) -> list[str]:
    """The command that runs Java with that version's metastore, its client and Hadoop on the class path."""
    old_spark = conda_environment("spark-2.4")
    java_17 = [str(PEERS / "lib/jvm/bin/java"), "--add-opens=java.base/java.net=ALL-UNNAMED"]
    java = java_17 if version in ("2.3.10", "4.1.0") else [str(old_spark / "bin/java")]
    if version == "2.3.10":
        jars = [*spark_jars("*.jar"), maven_jar("com.jolbox", "bonecp", "0.8.0.RELEASE")]
    elif version == "4.1.0":  # Only its client is published, and that needs no more than 4.0's libraries.
        client = maven_jar("org.apache.hive", "hive-standalone-metastore-common", version)
        return [*java, "-cp", f"{client}{os.pathsep}{hive_java('4.0.1')[-1]}"]
    elif version == "1.2.1":
        jars = sorted(old_spark.glob("lib/python3.?/site-packages/pyspark/jars/*.jar"))
    elif version < "1":
        hive = (f"org.apache.hive:{artifact}:{version}" for artifact in ("hive-metastore", "hive-exec"))
        jars = maven_jars(f"hive-{version}", *hive, "org.apache.hadoop:hadoop-client:2.7.7")
    else:
        jars = sorted(standalone_release(version).glob("lib/*.jar"))
        derby = next(jar for jar in jars if jar.name.startswith("derby-"))
        jars.append(maven_jar("org.apache.derby", "derbytools", derby.stem.removeprefix("derby-")))
        hadoop = ("hadoop-common", "hadoop-hdfs", "hadoop-hdfs-client", "hadoop-mapreduce-client-core", "hadoop-distcp")
        jars += maven_jars("hadoop-3.3.6", *(f"org.apache.hadoop:{artifact}:3.3.6" for artifact in hadoop))
    return [*java, "-cp", os.pathsep.join(map(str, jars))]


class HiveMetastore(Peer):
    """A real Hive metastore with its warehouse in `folder`, on Derby unless it is Hive 4 and given a PostgreSQL."""

    def __init__(
        self, version: str, folder: Path, postgres: Postgres | None = None, settings: Mapping[str, object] | None = None
    ) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.uri = f"thrift://127.0.0.1:{self.port}"
        self.warehouse = folder / "warehouse"
        self.log = folder / "metastore.log"
        (folder / "log4j2.properties").write_text(LOG_ERRORS)
        properties = {
            "log4j.configurationFile": folder / "log4j2.properties",
            "derby.stream.error.file": folder / "derby.log",
            "derby.system.durability": "test",
            "javax.jdo.option.ConnectionURL": f"jdbc:derby:{folder}/derby;create=true",
            "hive.metastore.warehouse.dir": self.warehouse,
            "hive.metastore.schema.verification": "false",
            **self._prepare_schema(version, folder, postgres),
            **(settings or {}),
        }
        command = [*hive_java(version), "-Xmx2g", *(f"-D{name}={value}" for name, value in properties.items())]
        if version < "4":
            command.append("-XX:TieredStopAtLevel=1")  # Starts sooner. Hive 4 is timed, so it gets the full compiler.
        command += ["org.apache.hadoop.hive.metastore.HiveMetaStore", "-p", str(self.port)]
        if version < "4":  # These have no setting for the address to listen on.
            command = [sys.executable, "-m", "tools.metastore.confine", str(self.port), *command]
        self.launch(command, cwd=folder, env=peer_environment(PYTHONPATH=str(ROOT)))

    @staticmethod
    def _prepare_schema(version: str, folder: Path, postgres: Postgres | None) -> dict[str, object]:
        if version < "3":
            return {"datanucleus.schema.autoCreateAll": "true"}
        kind = "postgres" if postgres else "derby"
        script = (
            standalone_release(version) / f"scripts/metastore/upgrade/{kind}/hive-schema-{version[:3]}.0.{kind}.sql"
        )
        if postgres is None:
            ij = [f"-Dij.database=jdbc:derby:{folder}/derby;create=true", "-Dderby.system.durability=test"]
            command = [*hive_java(version), "-XX:TieredStopAtLevel=1", *ij, "org.apache.derby.tools.ij", str(script)]
            subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
            return STANDALONE_SETTINGS
        postgres.create_database("hive")
        postgres.psql("hive", "--file", script)
        return STANDALONE_SETTINGS | {
            "javax.jdo.option.ConnectionDriverName": "org.postgresql.Driver",
            "javax.jdo.option.ConnectionURL": f"jdbc:postgresql://127.0.0.1:{postgres.port}/hive",
            "javax.jdo.option.ConnectionUserName": "skep",
        }
