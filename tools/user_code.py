"""Builds user functions as their authors would, for tests and benchmarks."""

import os
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

from tools.servers import BUILD, PEERS, ROOT

EXAMPLES = ROOT / "examples" / "udf"
JDK = PEERS / "lib" / "jvm"
# Expressions over a BIGINT named id.
VALUES_OF_EACH_TYPE = [
    "id % 2 = 0",
    "tinyint(id % 100)",
    "smallint(-id)",
    "int(id)",
    "id * -1000000007",
    "float(id / 8)",
    "id / 7",
    "CAST(id / 100 AS DECIMAL(4,2))",
    "CAST(-id AS DECIMAL(38,20)) + 0.00000000000001",
    "repeat('é', int(id % 20))",
    "unhex(hex(id * 255))",
    "date_add(DATE '1965-01-01', int(id))",
    "timestamp_micros(id * 86400123457 - 200000000000000)",
    "NULL",
    "slice(array(id, NULL, 3), 1, int(id % 4))",
    "map(string(id), array(id / 2), 'none', NULL)",
    "named_struct('a', id, 'b', if(id % 2 = 0, NULL, named_struct('c', array(string(id)))))",
]


def spark_jars() -> str:
    """The class path of the Hive 2.3 that Spark comes with."""
    return f"{next(PEERS.glob('lib/python3.*/site-packages/pyspark/jars'))}/*"


def build_example_library(folder: Path) -> Path:
    """Installs the SDK into `folder`, and builds a copy of the examples there against it."""
    sdk, source, build = folder / "sdk", folder / "source", folder / "build"
    shutil.copytree(EXAMPLES, source)
    tools = ROOT / ".env" / "bin"
    options = ["-GNinja", f"-DCMAKE_PREFIX_PATH={sdk}", "-DCMAKE_CXX_FLAGS=-O2", "-DCMAKE_CXX_STANDARD=17"]
    environment = {**os.environ, "CXX": str(tools / "g++"), "PATH": f"{tools}{os.pathsep}{os.environ['PATH']}"}
    for arguments in (
        ["--install", str(BUILD), "--component", "udf-sdk", "--prefix", str(sdk)],
        ["-S", str(source), "-B", str(build), *options],
        ["--build", str(build)],
    ):
        subprocess.run([tools / "cmake", *arguments], env=environment, check=True, stdout=subprocess.DEVNULL)
    return build / "libfunctions.so"


def build_jar(jar: Path, sources: Iterable[Path], class_path: str) -> Path:
    classes = jar.with_suffix("")
    javac = [str(JDK / "bin" / "javac"), "-J-XX:TieredStopAtLevel=1", "-proc:none", "-nowarn"]
    subprocess.run([*javac, "-d", classes, "-cp", class_path, *sources], check=True)
    return Path(shutil.make_archive(str(classes), "zip", classes)).rename(jar)


def java_settings(folder: Path, class_path: str) -> dict[str, object]:
    return {"skep.udf.paths": folder, "skep.udf.java.home": JDK, "skep.udf.java.classpath": class_path}
