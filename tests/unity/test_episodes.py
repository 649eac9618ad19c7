import lzma
import os
import pickle
import random
import signal
import threading

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import dwellsim
from dwellsim.sensors.sensing import Sensing
from dwellsim.simulation.config import load_config
from dwellsim.simulation.episode import EpisodeRun
from dwellsim.simulation.scenario import Scenario
from dwellsim.unity.remote.grpc_link import GrpcLink

TABLES = ("events", "activities", "positions", "steps", "states", "sensors", "episodes")
DAY = {"engine": "unity", "days": 1, "residents": 2, "motion": "radius", "seed": 1}


@pytest.fixture(scope="module")
def day(standin, tmp_path_factory):
    return dwellsim.generate(tmp_path_factory.mktemp("unity") / "day", build=standin, **DAY)


def assert_sound(dataset):
    trace, steps = dataset.trace(0), dataset.table("steps")
    assert (trace.start, trace.end) == (0, 86_400_000)
    assert (steps["outcome"] == "done").mean() > 0.7
    assert (steps["outcome"] == "refused_by_simulator").mean() < 0.02
    moves = trace.spans[trace.spans["end"] > trace.spans["start"]]
    metres = np.hypot(moves["x1"] - moves["x0"], moves["z1"] - moves["z0"])
    assert (metres / (moves["end"] - moves["start"] + 1) * 1000).max() < 5
    for _, values in (
        dataset.table("events")
        .query("kind == 'motion' or kind == 'door'")
        .groupby("sensor")["value"]
    ):
        assert (values != values.shift()).all()


def test_a_day_goes_through_the_plugin_into_a_dataset(day, tmp_path):
    assert_sound(day)
    embedded = dwellsim.generate(tmp_path / "embedded", days=1)
    assert [day.arrow(name).schema for name in TABLES] == [embedded.arrow(n).schema for n in TABLES]
    assert {"motion", "door", "device"} <= set(day.table("events")["kind"])
    assert day.manifest["config"]["paths_from"] == "simulator"


def test_the_plugins_events_are_those_that_python_finds_in_the_trace(day):
    episode, stored = day.episode(0), day.table("events")
    ours = Sensing(episode.home, "radius", episode.seed).feed(day.trace(0))
    times = stored["time"].astype("int64") - episode.midnight
    names = [episode.home.sensors[number].name for number in ours["sensor"]]
    assert (ours["time"].tolist(), names) == (times.tolist(), stored["sensor"].tolist())


def test_the_stored_events_are_the_plugins_own(standin, tmp_path, monkeypatch):
    exchange = GrpcLink.exchange

    def without_events(link, request):
        response = exchange(link, request)
        if response.HasField("observation"):
            del response.observation.events[:]
        return response

    monkeypatch.setattr(GrpcLink, "exchange", without_events)
    dataset = dwellsim.generate(tmp_path / "out", build=standin, **DAY | {"residents": 1})
    assert "motion" not in set(dataset.table("events")["kind"])


def test_twenty_kills_and_freezes_leave_the_dataset_unchanged(day, standin, tmp_path, monkeypatch):
    """A kill lands a moment after a request was sent, so some cut a step short."""
    chance, exchange = random.Random(3), GrpcLink.exchange
    acted = day.table("steps").query("outcome == 'done' and verb != 'stay'")
    due = sorted(chance.sample(range(5, len(acted) * 3 // 4, 4), 20))
    players, answered, timers = set(), [0], []

    def disturbed(link, request):
        players.add(pid := link.player.process.pid)
        if due and answered[0] >= due[0]:
            due.pop(0)
            if len(due) % 2:
                os.kill(pid, signal.SIGSTOP)
                request.deadline_ms = 50
            else:
                timers.append(threading.Timer(chance.uniform(0, 0.003), link.player.process.kill))
                timers[-1].start()
        try:
            response = exchange(link, request)
        finally:
            while timers:
                timers.pop().join()
        answered[0] += request.execute.start_ms > 0
        return response

    monkeypatch.setattr(GrpcLink, "exchange", disturbed)
    again = dwellsim.generate(tmp_path / "again", build=standin, **DAY)
    assert (due, len(players)) == ([], 21)
    for name in TABLES:
        assert_frame_equal(again.table(name), day.table(name), check_exact=True)


def test_a_run_carries_on_from_a_pickle(standin):
    scenario = Scenario(load_config(build=standin, **DAY | {"days": 2, "residents": 1}))
    run = EpisodeRun(scenario, 0)
    chunks = iter(run)
    next(chunks)
    (resumed,) = pickle.loads(pickle.dumps(run))
    assert resumed == next(chunks)


def test_a_day_on_an_unmodified_build(standin, tmp_path):
    dataset = dwellsim.generate(tmp_path / "out", engine="virtualhome", build=standin, days=1)
    assert_sound(dataset)
    assert dataset.manifest["config"]["paths_from"] == "dwellsim"


def test_a_day_in_a_real_apartment(standin, shared_data, tmp_path, monkeypatch):
    graph = (shared_data / "virtualhome/apartments/scene7.json.xz").read_bytes()
    (tmp_path / "6.json").write_bytes(lzma.decompress(graph))
    monkeypatch.setenv("STANDIN_SCENES", str(tmp_path))
    keys = {"engine": "unity", "build": standin, "home": "virtualhome:6", "days": 1}
    assert_sound(dwellsim.generate(tmp_path / "out", **keys))


def test_an_llms_day_runs_in_the_first_apartment(standin, shared_data, tmp_path, monkeypatch):
    """Its garbage can is INSIDE the bedroom, and stands in the kitchen."""
    graph = (shared_data / "virtualhome/apartments/scene1.json.xz").read_bytes()
    (tmp_path / "0.json").write_bytes(lzma.decompress(graph))
    monkeypatch.setenv("STANDIN_SCENES", str(tmp_path))
    day = shared_data / "llm_routines/days/Sarah_routine_env_0_Monday.txt"
    dataset = dwellsim.run(day, "virtualhome:0", tmp_path / "out", engine="unity", build=standin)
    assert dataset.episode(0).home.find("garbagecan")[0].room == "kitchen"
    assert (dataset.table("steps")["outcome"] != "done").mean() < 0.02
