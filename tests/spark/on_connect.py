"""Run one of these scripts as the client of a local Spark Connect server.

    on_connect.py SCRIPT [ARGUMENT...]

The client gets a process with no JVM, since `SparkContext` would still work in this one.
"""

from __future__ import annotations

import os
import subprocess
import sys

from outcome import CONNECT_SERVER, start_session

SERVER_OPTIONS = {
    "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
    "spark.connect.grpc.binding.address": "127.0.0.1",
    "spark.connect.grpc.binding.port": "0",
}
SERVICE = "org.apache.spark.sql.connect.service.SparkConnectService$"


def main(script: list[str]) -> int:
    options = (f"--conf {key}={value}" for key, value in SERVER_OPTIONS.items())
    os.environ["PYSPARK_SUBMIT_ARGS"] = " ".join([*options, "pyspark-shell"])
    port = getattr(getattr(start_session()._jvm, SERVICE), "MODULE$").localPort()
    client = os.environ | {CONNECT_SERVER: f"sc://127.0.0.1:{port}"}
    return subprocess.run([sys.executable, *script], env=client, check=False).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
