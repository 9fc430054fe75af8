import pytest

from tools.footprint import peak_megabytes
from tools.metastore.calls import Metastore, add_hourly_partitions, api


def test_half_a_million_partitions(start_server):
    server = start_server()
    with Metastore(server.metastore_port) as hms, server.connect() as sql:
        add_hourly_partitions(hms, "pings", 500_000, server.warehouse / "shared")
        (server.warehouse / "shared" / "rows").write_text("1\n")
        before = peak_megabytes(server)
        assert sql.rows("DESCRIBE pings")[0][0] == "id"
        assert sql.value("SELECT sum(id) FROM pings WHERE day = 777") == 24
        assert len(hms.get_partitions_by_filter("default", "pings", "hour >= 0 and day = 777", -1)) == 24
        assert peak_megabytes(server) < before + 40

        with pytest.raises(api.MetaException, match="skep.metastore.max.reply.size"):
            hms.get_partitions("default", "pings", -1)
        assert len(hms.get_partition_names("default", "pings", -1)) == 500_000
        assert peak_megabytes(server) < before + 400
