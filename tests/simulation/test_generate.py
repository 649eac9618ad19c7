"""The main job, through the command line and the dataset that it writes."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import dwellsim
from dwellsim._base import compiled
from dwellsim.cli import main
from dwellsim.engine import embedded
from dwellsim.sensors import pir
from dwellsim.sensors.events import VALUES
from dwellsim.sensors.sensing import Sensing
from dwellsim.simulation import compiling

CONFIGS = Path(__file__).parents[2] / "configs"
COLUMNS = {
    "events": "episode time sensor kind room value cause resident activity step",
    "activities": "episode resident activity start end room",
    "sensors": "episode sensor kind room x y z",
    "positions": "episode resident time x y z room heading posture exertion step at_home",
    "steps": "episode resident step start end verb object outcome",
    "states": "episode time object state resident",
}


def run(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments])


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    out = tmp_path_factory.mktemp("many") / "out"
    assert run("generate", "--homes", 22, "--days", 12, "--workers", 1, "--out", out).exit_code == 0
    return dwellsim.Dataset(out)


def test_pandas_alone_reads_every_table(many):
    for name, columns in COLUMNS.items():
        table = pd.read_parquet(many.folder / name)
        assert set(columns.split()) <= set(table)
        assert set(table["episode"]) == set(range(22))
    manifest = json.loads((many.folder / "manifest.json").read_text())
    assert (manifest["format_version"], manifest["seed"], manifest["config"]["days"]) == (1, 0, 12)


def test_homes_have_a_real_homes_density(many):
    daily = many.table("events").groupby("episode").size() / 12
    assert 1500 < daily.median() < 8000 and daily.between(500, 20_000).all()


def test_no_day_is_a_copy_of_another(many):
    activities = many.table("activities")
    days = activities.groupby(["episode", activities["start"].dt.date])["activity"].agg(tuple)
    days = days[days.map(len) > 10]  # A day of a trip has hardly anything in it.
    assert days.is_unique and len(days) > 20 * 12


def test_habits_last_and_differ_between_people(many):
    activities = many.table("activities").query("activity == 'eat_breakfast'")
    weekdays = activities[activities["start"].dt.day_of_week < 5]
    hours = (weekdays["start"].dt.hour + weekdays["start"].dt.minute / 60).groupby(
        weekdays["episode"]
    )
    assert hours.mean().std() > hours.std().median()


def test_workers_are_out_on_weekdays_and_lie_in_at_weekends(tmp_path):
    nurse = {
        "occupation": "nurse",
        "night_trips": 0,
        "nights_away": 0,
        "bad_nights": 0,
        "outings": 0.3,
    }
    activities = dwellsim.generate(tmp_path / "out", residents=[nurse], days=28).table("activities")
    activities["is_weekend"] = activities["start"].dt.day_of_week >= 5
    activities["hours"] = (activities["end"] - activities["start"]).dt.total_seconds() / 3600
    away = activities.query("activity == 'away'").groupby("is_weekend")["hours"].sum() / [20, 8]
    assert away[False] > 8 and away[False] > 1.5 * away[True]
    waking = activities.query("activity == 'wake_up'")
    hour = (waking["start"].dt.hour + waking["start"].dt.minute / 60).groupby(waking["is_weekend"])
    assert hour.mean()[True] > hour.mean()[False] + 0.5


def test_housemates_often_dine_together(tmp_path):
    couple = [{"occupation": "retired", "outings": 0.3, "bedroom": "bedroom"}] * 2
    activities = dwellsim.simulate(residents=couple, bedrooms=1, days=28).table("activities")
    dinners = activities.query("activity == 'eat_dinner'")
    days = dinners.groupby(dinners["start"].dt.date)
    overlap = (days["start"].max() < days["end"].min()) & (days["room"].nunique() == 1)
    assert (overlap & (days.size() == 2)).mean() > 0.5


def test_the_same_seed_gives_the_same_rows_and_another_does_not(tmp_path):
    first, again, other = (
        dwellsim.generate(tmp_path / str(n), homes=2, days=2, residents=2, seed=seed)
        for n, seed in enumerate([7, 7, 8])
    )
    assert all(first.table(name).equals(again.table(name)) for name in COLUMNS)
    assert not first.table("events").equals(other.table("events"))


@pytest.mark.parametrize("motion", ["pir", "radius"])
def test_sensing_a_stored_episode_again_gives_identical_events(tmp_path, motion):
    dataset = dwellsim.generate(
        tmp_path / "out", homes=2, days=32, residents=2, motion=motion, workers=1
    )
    for number in dataset.episodes:
        episode, trace, stored = (
            dataset.episode(number),
            dataset.trace(number),
            dataset.table("events", number),
        )
        events = Sensing(episode.home, motion, episode.seed).feed(trace)
        assert np.array_equal(events["time"] + episode.midnight, stored["time"].astype("int64"))
        for field, names in {
            "sensor": [sensor.name for sensor in episode.home.sensors],
            "value": VALUES,
            "activity": trace.activity_names,
            "resident": [person.name for person in episode.people],
        }.items():
            assert np.array_equal(np.array(names)[events[field]], stored[field].to_numpy(str))


def test_a_users_activity_is_done_by_whoever_likes_it(tmp_path):
    dataset = dwellsim.generate(tmp_path / "out", CONFIGS / "elderly_couple.yaml", days=7)
    assert set(dataset.table("activities").query("activity == 'knit'")["resident"]) == {"R1"}
    assert len(dataset.table("sensors")) == 7


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (
            "days: 2\nresidnets: 2",
            "c.yaml, line 2: unknown key 'residnets'; did you mean 'residents'",
        ),
        ("residents: 9", "line 1: residents: should be less than or equal to 6"),
        ("residents:\n  - {age: 80, wakes: 7h}", "line 2: residents.wakes: '7h' is not a time"),
        ("motion: radios", "did you mean 'radius'"),
        ("residents: [{likes: {wach_tv: 2}}]", "did you mean 'watch_tv'"),
        ("sensors: [{kind: door, object: frige}]", "did you mean 'fridge'"),
        ("home: missing.yaml", "missing.yaml: cannot be read"),
        ("activities: a.yaml", "a.yaml, line 2: nap.begin: unknown verb 'lye'; did you mean 'lie'"),
    ],
)
def test_a_wrong_config_exits_with_2_and_writes_no_table(tmp_path, config, message):
    (tmp_path / "c.yaml").write_text(config)
    (tmp_path / "a.yaml").write_text("nap:\n  begin: [lye bed]")
    result = run("generate", "--config", tmp_path / "c.yaml", "--out", tmp_path / "out")
    assert (result.exit_code, message in result.stderr) == (2, True), result.stderr
    assert not list(tmp_path.glob("out/**/*.parquet"))


def test_an_existing_dataset_is_never_overwritten(many):
    before = {path: path.read_bytes() for path in many.folder.glob("*/*.parquet")}
    assert run("generate", "--seed", 1, "--out", many.folder).exit_code == 2
    assert {path: path.read_bytes() for path in many.folder.glob("*/*.parquet")} == before


def test_run_acts_out_exactly_the_written_steps(tmp_path):
    home = CONFIGS / "homes/flat.yaml"
    assert (
        run("run", CONFIGS / "morning.txt", "--home", home, "--out", tmp_path / "out").exit_code
        == 0
    )
    steps = pd.read_parquet(tmp_path / "out/steps")
    lines = (CONFIGS / "morning.txt").read_text().splitlines()
    assert steps["verb"].tolist() == [
        line[1 : line.index("]")] for line in lines if line[:1] == "["
    ]
    (tmp_path / "bad.txt").write_text("[walk] <fridge>\n[grab] <milk>")
    result = run("run", tmp_path / "bad.txt", "--home", home, "--out", tmp_path / "bad")
    assert result.exit_code == 2 and "bad.txt, line 2: cannot [grab] <milk>" in result.stderr
    assert not (tmp_path / "bad").exists()


def test_only_a_run_that_must_compile_says_so(many, tmp_path, monkeypatch):
    arguments = ("generate", "--days", 1, "--out")
    assert "Compiling" not in run(*arguments, tmp_path / "warm").stderr
    monkeypatch.setattr("dwellsim.simulation.farm.run.is_first_run", lambda: True)
    assert run(*arguments, tmp_path / "cold").stderr.count("Compiling") == 1


def test_kernels_are_compiled_ahead_for_the_types_that_a_run_uses(many):
    kernels = [compiled._compiled(one) for one in (embedded._perform, pir.stimulate)]
    before = [list(one.signatures) for one in kernels]
    compiling.compile_engine()
    compiling.compile_others()
    assert all(before) and [one.signatures for one in kernels] == before
