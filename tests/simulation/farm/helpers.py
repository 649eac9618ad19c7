import json
import socket
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import psutil
import pyarrow.parquet as pq

ROOT = Path(__file__).parents[3]
PATIENCE = 150  # Seconds. A run may have to compile the kernels, or start Ray, on a busy machine.

SMALL = {"homes": 6, "days": 2, "seed": 5}
SMALL_FLAGS = [f"--{key}={value}" for key, value in SMALL.items()]
SMALL_PART_DAYS = 30  # With it, SMALL is three parts of two episodes.


def tables(folder):
    names = sorted(p.name for p in Path(folder).glob("[!.]*") if p.is_dir())
    return {name: pq.read_table(Path(folder, name)) for name in names}


def assert_same(made, expected):
    """Every table has the same rows in the same order, and nothing is left lying about."""
    got, wanted = tables(made), tables(expected)
    assert got.keys() == wanted.keys()
    assert [name for name in wanted if not got[name].equals(wanted[name])] == []
    assert len(pd.read_parquet(Path(made, "events"))) == len(wanted["events"]) > 0
    assert manifest(made)["complete"]
    assert list(Path(made).glob(".*")) == []


def manifest(folder):
    return json.loads(Path(folder, "manifest.json").read_text())


def episodes_in(folder, table="episodes"):
    if not any(Path(folder, table).glob("*")):
        return []
    return pq.read_table(Path(folder, table))["episode"].unique().to_pylist()


def snapshot(folder):
    return {p: (p.stat().st_mtime_ns, p.stat().st_size) for p in [folder, *folder.rglob("*")]}


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def is_running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def free_ports(count):
    servers = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [server.getsockname()[1] for server in servers]
    for server in servers:
        server.close()
    return ports


class Command:
    """`dwellsim generate` in a process group of its own, as a shell would start it."""

    def __init__(self, *flags, fault="none:-1", marker="", env=None):
        faulty = [sys.executable, Path(__file__).with_name("faulty.py")]
        self.process = subprocess.Popen(
            [*faulty, fault, marker, str(SMALL_PART_DAYS), "generate", *map(str, flags)],
            env=env,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *error):
        if self.process.poll() is None:
            self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def reach(self, condition):
        wait_for(lambda: condition() or self.process.poll() is not None)
        assert self.process.poll() is None, self.process.stdout.read()

    def family(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def finish(self, status=0):
        output = self.process.communicate(timeout=PATIENCE)[0]
        assert self.process.returncode == status, output
        return output


def run(*flags, status=0, **options):
    with Command(*flags, **options) as command:
        return command.finish(status)


def stop_after(days):
    def report(tally):
        if tally.days_made >= days:
            raise KeyboardInterrupt

    return report
