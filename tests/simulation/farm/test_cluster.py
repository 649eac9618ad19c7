"""A real two-node Ray cluster and a real S3-compatible server."""

import os
import signal
import tempfile
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner
from pyarrow import fs
from tests.simulation.farm.helpers import (
    ROOT,
    SMALL_FLAGS,
    Command,
    assert_same,
    episodes_in,
    free_ports,
    is_running,
    run,
    wait_for,
)
from tests.simulation.farm.servers import ray_cluster, s3_server

from dwellsim import Dataset
from dwellsim._base.errors import DwellsimError, InputError
from dwellsim.cli import main
from dwellsim.dataset import lock
from dwellsim.dataset.location import Location
from dwellsim.dataset.staging import StagedPart
from dwellsim.dataset.store import Store
from dwellsim.simulation.farm.run import generate


@pytest.fixture(scope="module")
def s3(farm_tools, tmp_path_factory):
    with s3_server(farm_tools / "weed", tmp_path_factory.mktemp("s3")) as client:
        yield client


@pytest.fixture(scope="module")
def cluster(s3, undisturbed):
    # Ray puts sockets in the folder, and their paths have to be short.
    with (
        tempfile.TemporaryDirectory(dir="/tmp", prefix="r", ignore_cleanup_errors=True) as folder,
        ray_cluster(Path(folder)) as (address, env),
    ):
        yield f"--ray={address}", env


def download(s3, name, folder):
    folder.mkdir(exist_ok=True)
    fs.copy_files(f"data/{name}", str(folder), source_filesystem=s3)
    return folder


def stalled(command, marker):
    command.reach(marker.exists)
    return psutil.Process(int(marker.read_text()))


def test_ray_writes_the_same_rows_to_s3_though_a_worker_is_killed(
    cluster, s3, undisturbed, tmp_path
):
    (ray, env), marker = cluster, tmp_path / "pid"
    flags = [*SMALL_FLAGS, ray, "--out=s3://data/ray"]
    with Command(*flags, fault="stall:1", marker=marker, env=env) as command:
        worker = stalled(command, marker)
        # The stalled worker has one node's only core, so the other node makes the rest.
        command.reach(lambda: len((Location.of("s3://data/ray") / "episodes").children()) == 2)
        worker.kill()
        assert "Lost the worker that had episodes 0 to 1" in command.finish()
    assert_same(download(s3, "ray", tmp_path / "out"), undisturbed)


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGKILL, -9), (signal.SIGTERM, 143)])
def test_ray_stops_the_simulators_of_a_stopped_driver_and_resumes(
    cluster, mono, tmp_path, monkeypatch, stop, status
):
    (ray, env), (flags, expected), out, marker = cluster, mono, tmp_path / "out", tmp_path / "pid"
    monkeypatch.chdir(ROOT / ".tools/unity")  # The workers' working directory is another.
    others = [flag for flag in flags if not str(flag).startswith("--build=")]
    flags = [*others, ray, "--out", out, "--build=standin"]
    with Command(*flags, fault="stall:1", marker=marker, env=env) as command:
        simulators = stalled(command, marker).children(recursive=True)
        (log,) = (p.cmdline()[-1] for p in simulators if "-batchmode" in p.cmdline())
        folder = Path(log).parent
        command.reach(lambda: episodes_in(out) == [0])
        os.kill(command.process.pid, stop)
        command.finish(status)
    wait_for(lambda: not any(map(is_running, simulators)) and not folder.exists())
    assert "1 more of 2 days" in run(*flags, env=env)
    assert_same(out, expected)


@pytest.mark.parametrize("auto", [False, True])
def test_a_ray_head_that_is_not_there(small, tmp_path, monkeypatch, auto):
    monkeypatch.setenv("RAY_ADDRESS", address := f"127.0.0.1:{free_ports(1)[0]}")
    with pytest.raises(DwellsimError, match=f"no Ray head answers at {address}"):
        generate(small, tmp_path, ray="auto" if auto else address)


def test_s3_resumes_after_a_killed_driver(s3, small, undisturbed, tmp_path, monkeypatch):
    out, marker = "s3://data/my runs/killed", tmp_path / "pid"
    with Command(*SMALL_FLAGS, "--out", out, fault="stall:5", marker=marker) as command:
        command.reach(lambda: marker.exists() and (Location.of(out) / "episodes").children())
    monkeypatch.setattr(lock, "LEASE_SECONDS", 0.5)
    assert 0 < generate(small, out).days_made < 12
    assert_same(download(s3, "my runs/killed", tmp_path / "out"), undisturbed)
    assert generate(small, out).days_made == 0
    with pytest.raises(InputError, match="seed: 5 there, 6 here"):
        generate(small.model_copy(update={"seed": 6}), out)


def test_s3_has_one_writer_at_a_time(s3, monkeypatch):
    dataset = Location.of("s3://data/contested")
    monkeypatch.setattr(lock, "LEASE_SECONDS", 0.5)
    first = Store(dataset)

    def until_next_beat(seconds):
        def marks():
            found = (dataset / ".dwellsim/lock").children()
            return {mark for mark in found if mark.name.startswith(first._lock._token)}

        before = marks()
        wait_for(lambda: marks() - before)

    with monkeypatch.context() as patch:
        patch.setattr(lock, "sleep", until_next_beat)
        with pytest.raises(InputError, match="being written by another run"):
            Store(dataset)
    first._lock.stop_renewing()  # As if its machine had gone to sleep.
    second = Store(dataset)
    with pytest.raises(DwellsimError, match="another run took over"):
        first.accept(StagedPart.new(dataset, 0))
    second.close()


def test_a_wrong_key_is_a_short_error_that_does_not_show_it(s3):
    output = run(
        "--out=s3://data/x", env=os.environ | {"AWS_SECRET_ACCESS_KEY": "hunter2"}, status=1
    )
    assert output.startswith("error: ")
    assert "hunter2" not in output


def test_commands_read_a_dataset_on_s3(s3, small, undisturbed, tmp_path, monkeypatch):
    def invoke(words, dataset):
        return CliRunner().invoke(main, words.replace("DIR", str(dataset)).split())

    monkeypatch.chdir(tmp_path)
    generate(small, out := "s3://data/read")
    assert Dataset(out).arrow("events").equals(Dataset(undisturbed).arrow("events"))
    Path("alarms.csv").write_text("episode,time\n0,2024-01-01 12:00\n")
    for words in (
        "export DIR --format=csv --out=events.csv",
        "replay DIR --episode=3",
        "score DIR alarms.csv",
    ):
        assert invoke(words, out).stdout == invoke(words, undisturbed).stdout != ""
    imu = "imu record DIR --episode=1 --end=2024-01-01T00:01 --out=imu.csv"
    for words in ("sense DIR --out=sensed", "view DIR --days=1", imu):
        assert (result := invoke(words, out)).exit_code == 0, result.output
    s3.delete_file("data/read/events/part-00000002-00000.parquet")
    assert "is damaged: events/part-00000002" in invoke("replay DIR", out).stderr
    assert generate(small, out).days_made == 4
    assert (
        "s3://data/absent: is not a dwellsim dataset"
        in invoke("replay DIR", "s3://data/absent").stderr
    )
