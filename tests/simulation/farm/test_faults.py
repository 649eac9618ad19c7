"""Real processes, real signals and a disk that really fills."""

import os
import shlex
import signal
import subprocess
import sys

import pytest
from tests.simulation.farm.helpers import (
    PATIENCE,
    SMALL_FLAGS,
    SMALL_PART_DAYS,
    Command,
    assert_same,
    episodes_in,
    is_running,
    run,
    wait_for,
)

from dwellsim.simulation.farm.run import generate

STOPS = {
    "kill": (lambda pid: os.kill(pid, signal.SIGKILL), -signal.SIGKILL),
    "terminate": (lambda pid: os.kill(pid, signal.SIGTERM), 143),
    "ctrl-c": (lambda pid: os.killpg(pid, signal.SIGINT), 130),
}


def test_two_workers_write_the_same_files_as_one(small, undisturbed, tmp_path):
    generate(small, tmp_path / "1", workers=1)
    generate(small, tmp_path / "2", workers=2)
    assert_same(tmp_path / "2", undisturbed)
    one, two = ([p.read_bytes() for p in sorted(tmp_path.glob(f"{n}/*/*"))] for n in "12")
    assert one == two


@pytest.mark.parametrize(("how", "workers"), [("kill", 2), ("ctrl-c", 2), ("terminate", 1)])
def test_a_stopped_driver_loses_only_the_part_in_flight(small, undisturbed, tmp_path, how, workers):
    out, marker, (stop, status) = tmp_path / "out", tmp_path / "pid", STOPS[how]
    flags = [*SMALL_FLAGS, "--out", out, "--workers", workers]
    with Command(*flags, fault="stall:5", marker=marker) as command:
        command.reach(lambda: marker.exists() and episodes_in(out) == [0, 1, 2, 3])
        family = command.family()
        stop(command.process.pid)
        output = command.finish(status)
    wait_for(lambda: not any(map(is_running, family)))
    assert "Traceback" not in output
    assert episodes_in(out, "events") == [0, 1, 2, 3]
    assert generate(small, out).days_made == 4
    assert_same(out, undisturbed)


def test_an_episode_that_kills_its_worker_is_found(small, undisturbed, tmp_path):
    output = run(*SMALL_FLAGS, "--out", tmp_path, "--workers=2", fault="die:3", status=3)
    assert "episode 3: its worker was lost" in output
    assert output.endswith("--workers=2 --episode 3\n")
    assert episodes_in(tmp_path, "events") == [0, 1, 2, 4, 5]
    generate(small, tmp_path)
    assert_same(tmp_path, undisturbed)


def test_a_full_disk_keeps_what_was_finished(small, undisturbed, tmp_path):
    """The disk is a small tmpfs, which only this test's processes can see."""
    disk, private = tmp_path / "disk", ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    disk.mkdir()
    generate(small, tmp_path / "measured")
    size = sum(p.stat().st_size + 4096 for p in tmp_path.glob("measured/*/*")) * 2 // 3
    mount = f"mount -t tmpfs -o size={size} tmpfs disk"
    if subprocess.run(shlex.join([*private, mount]), shell=True, cwd=tmp_path).returncode:
        pytest.skip("needs leave to mount a tmpfs in a namespace")
    faulty = [sys.executable, __file__.replace("test_faults", "faulty"), "none:-1", ""]
    command = shlex.join([*faulty, str(SMALL_PART_DAYS), "generate", *SMALL_FLAGS, "--out=disk/d"])
    done = subprocess.run(
        [*private, f"{mount}; {command}; status=$?; cp -r disk/d out; exit $status"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert done.returncode == 1
    assert "No space left on device" in done.stderr
    assert "Traceback" not in done.stderr
    kept = episodes_in(tmp_path / "out")
    assert 0 < len(kept) < 6
    assert episodes_in(tmp_path / "out", "events") == kept
    generate(small, tmp_path / "out")
    assert_same(tmp_path / "out", undisturbed)


def stalled_simulator(command, marker):
    command.reach(marker.exists)
    worker = next(p for p in command.family() if p.pid == int(marker.read_text()))
    simulators = worker.children(recursive=True)
    assert any("-batchmode" in p.cmdline() for p in simulators)
    for process in simulators:
        if "-batchmode" in process.cmdline():
            process.suspend()  # Like a hung build, it will not notice that its stream has ended.
    return worker, simulators


def test_a_killed_worker_is_replaced_and_leaves_no_simulator(mono, tmp_path):
    (flags, expected), out, marker = mono, tmp_path / "out", tmp_path / "pid"
    with Command(*flags, "--out", out, "--workers=2", fault="stall:1", marker=marker) as command:
        worker, simulators = stalled_simulator(command, marker)
        worker.kill()
        assert "Lost the worker that had episode 1" in command.finish()
    wait_for(lambda: not any(map(is_running, simulators)))
    assert_same(out, expected)


@pytest.mark.parametrize("how", ["kill", "ctrl-c"])
def test_a_stopped_driver_leaves_no_simulator_and_no_folder(mono, tmp_path, how):
    (flags, _), marker, (stop, status) = mono, tmp_path / "pid", STOPS[how]
    flags = [*flags, "--out", tmp_path / "out", "--workers=2"]
    env = os.environ | {"TMPDIR": str(tmp_path)}
    with Command(*flags, fault="stall:1", marker=marker, env=env) as command:
        stalled_simulator(command, marker)
        assert any(tmp_path.glob("dwellsim-player-*"))
        family = command.family()
        stop(command.process.pid)
        command.finish(status)
    wait_for(lambda: not any(map(is_running, family)))
    wait_for(lambda: not any(tmp_path.glob("dwellsim-player-*")))
