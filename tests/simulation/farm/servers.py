"""A Ray cluster and an S3 server of the tests' own. Both stay on loopback and call nobody."""

import json
import os
import secrets
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from unittest.mock import patch

import psutil
from pyarrow import fs
from tests.simulation.farm.helpers import free_ports, wait_for

_TWO_NODES = """
import pathlib, signal
from ray.cluster_utils import Cluster

cluster = Cluster()
node = dict(num_cpus=1, object_store_memory=10**8, dashboard_agent_listen_port=0, wait=False)
cluster.add_node(include_dashboard=False, no_monitor=True, **node)
cluster.add_node(**node)
cluster.wait_for_nodes(timeout=600)
pathlib.Path("new").write_text(cluster.address)
pathlib.Path("new").rename("address")
signal.pause()
"""


@contextmanager
def server(command, log, env=None):
    with log.open("wb") as file:
        process = subprocess.Popen(
            list(map(str, command)), env=env, cwd=log.parent, stdout=file, stderr=file
        )

    def until(condition):
        wait_for(lambda: process.poll() is not None or condition())
        assert process.poll() is None, log.read_text()

    try:
        yield until
    finally:
        with suppress(psutil.NoSuchProcess):
            parent = psutil.Process(process.pid)
            for member in [parent, *parent.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    member.kill()
        process.wait()


@contextmanager
def ray_cluster(folder):
    """Two nodes of one core each, with a token. Gives the address and a driver's environment."""
    # Without this file a head asks the cloud metadata addresses, even with statistics off.
    (folder / "ray_bootstrap_config.yaml").write_text("{}")
    env = {
        **os.environ,
        "HOME": str(folder),
        "RAY_TMPDIR": str(folder),
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # On any system, it makes Ray use loopback only.
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": secrets.token_hex(16),
        # A busy machine must not look like a dead or full one.
        "RAY_memory_monitor_refresh_ms": "0",
        "RAY_health_check_failure_threshold": "100",
        "RAY_raylet_start_wait_time_s": "300",
        "RAY_agent_register_timeout_ms": "300000",
        "RAY_worker_register_timeout_seconds": "300",
    }
    address = folder / "address"
    with server([sys.executable, "-c", _TWO_NODES], folder / "ray.log", env) as until:
        until(address.exists)
        yield address.read_text(), env


@contextmanager
def s3_server(weed, folder):
    """SeaweedFS with the bucket "data". Gives a client, and sets the environment for others."""
    key, secret = "tester", secrets.token_hex(16)
    credentials = [{"accessKey": key, "secretKey": secret}]
    actions = ["Admin", "Read", "Write", "List"]
    identities = [{"name": key, "credentials": credentials, "actions": actions}]
    (folder / "s3.json").write_text(json.dumps({"identities": identities}))
    parts = ("master", "volume", "filer", "s3")
    names = [f"{part}.port{kind}" for part in parts for kind in ("", ".grpc")]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    command = [weed, "server", f"-dir={folder}", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"]
    command += ["-master.telemetry=false", "-master.volumeSizeLimitMB=100", "-volume.max=30"]
    command += ["-master.raftHashicorp", "-master.electionTimeout=1s", "-volume.minFreeSpace=0"]
    command += ["-s3", "-s3.config=s3.json", "-s3.port.iceberg=0"]
    command += [f"-{name}={port}" for name, port in ports.items()]
    env = {
        "AWS_ACCESS_KEY_ID": key,
        "AWS_SECRET_ACCESS_KEY": secret,
        "AWS_SESSION_TOKEN": "",
        "AWS_REGION": "us-east-1",
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{ports['s3.port']}",
        "AWS_EC2_METADATA_DISABLED": "true",
    }

    def is_ready():
        with suppress(OSError):
            socket.create_connection(("127.0.0.1", ports["s3.port"])).close()
            client.create_dir("data")
            with client.open_output_stream("data/probe") as stream:
                stream.write(b"ready")
            return True
        return False

    with patch.dict(os.environ, env), server(command, folder / "weed.log") as until:
        client = fs.S3FileSystem(
            access_key=key,
            secret_key=secret,
            region=env["AWS_REGION"],
            endpoint_override=env["AWS_ENDPOINT_URL"],
            allow_bucket_creation=True,
        )
        until(is_ready)
        yield client
