"""Starts Trino on loopback, with a Hive and an Iceberg catalog on one metastore."""

import json
import time
import urllib.request
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tools.metastore.packages import conda_environment
from tools.servers import Peer, free_port, peer_environment

QUICK_START = ("-Xmx2g", "-XX:TieredStopAtLevel=1")


class Trino(Peer):
    """`java_options` are for a quick start by default. A timed run needs others."""

    def __init__(self, folder: Path, metastore_uri: str, java_options: Sequence[str] = QUICK_START) -> None:
        prefix = conda_environment("trino")
        home = next(prefix.rglob("plugin/hive")).parent.parent
        self.port = free_port()
        self.log = folder / "trino.log"
        self.address = f"http://127.0.0.1:{self.port}"
        for made in ("etc/catalog", "plugin"):
            (folder / made).mkdir(parents=True)
        for connector, extra in (("hive", "hive.security=allow-all"), ("iceberg", "")):
            (folder / "plugin" / connector).symlink_to(home / "plugin" / connector)
            properties = f"connector.name={connector}\nhive.metastore.uri={metastore_uri}\n{extra}\n"
            (folder / f"etc/catalog/{connector}.properties").write_text(properties)
        (folder / "etc/config.properties").write_text(
            f"http-server.http.port={self.port}\ndiscovery.uri={self.address}\nweb-ui.enabled=false\n"
            "node.environment=test\nnode.bind-ip=127.0.0.1\nnode.internal-address=127.0.0.1\n"
        )
        options = [*java_options, "-Djdk.attach.allowAttachSelf=true", "-Dconfig=etc/config.properties"]
        command = [prefix / "lib/jvm/bin/java", *options, "-cp", home / "lib/*", "io.trino.server.TrinoServer"]
        self.launch(command, cwd=folder, env=peer_environment())

    def is_ready(self) -> bool:
        return "SERVER STARTED" in self.log.read_text()

    def rows(self, sql: str, database: str = "default") -> list[tuple[Any, ...]]:
        """For a while after it has started, it may not yet know that its own node has the catalog."""
        for _ in range(120):
            try:
                return self._ask(sql, database)
            except RuntimeError as error:
                if "No nodes available" not in str(error):
                    raise
            time.sleep(0.5)
        return self._ask(sql, database)

    def _ask(self, sql: str, database: str) -> list[tuple[Any, ...]]:
        rows: list[tuple[Any, ...]] = []
        headers = {"X-Trino-User": "tester", "X-Trino-Catalog": "hive", "X-Trino-Schema": database}
        request = urllib.request.Request(f"{self.address}/v1/statement", sql.encode(), headers)
        while True:
            with urllib.request.urlopen(request, timeout=300) as response:
                page = json.load(response)
            if "error" in page:
                raise RuntimeError(f"{sql}: {page['error']['message']}")
            rows.extend(map(tuple, page.get("data", [])))
            if "nextUri" not in page:
                return rows
            request = urllib.request.Request(page["nextUri"], headers=request.headers)
