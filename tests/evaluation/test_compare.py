import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import wasserstein_distance
from tests.sensors.stage import FLAT_FILE

import dwellsim
from dwellsim.cli import main
from dwellsim.evaluation import classes
from dwellsim.evaluation.statistics import distance
from dwellsim.recording import read_recording


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compare")
    dwellsim.generate(folder / "data", days=4)
    for form in ("csv", "casas-csv", "segments"):
        run("export", folder / "data", "--format", form, "--labels=aruba", "--out", folder / form)
    table = pd.read_parquet(folder / "data/sensors")[["sensor", "kind", "room"]]
    table.to_csv(folder / "table.csv", index=False)
    return folder


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    return result.stdout


def test_a_dataset_is_no_distance_from_its_own_export(folder):
    arguments = [folder / "casas-csv", folder / "data", "--sensors", folder / "table.csv"]
    report = json.loads(run("compare", *arguments, "--json"))
    assert len(report["statistics"]) == 7
    for row in report["statistics"].values():
        assert row["distance"] == pytest.approx(0, abs=1e-6)
        assert row["between_real_halves"] > 0
    assert report["activities"]["Sleeping"]["real_per_day"] >= 1


def test_nor_from_an_export_without_a_label_set(folder):
    run("export", folder / "data", "--format", "casas-csv", "--out", folder / "plain")
    report = json.loads(run("compare", folder / "plain", folder / "data", "--json"))
    assert all(row["distance"] == 0 for row in report["statistics"].values())
    assert "leave_home" in report["activities"]
    for row in report["activities"].values():
        assert row["real_per_day"] == row["synthetic_per_day"]


@given(*[st.lists(st.integers(1, 30), min_size=1)] * 2)
def test_the_distance_between_logs_is_scipys(one, other):
    expected = wasserstein_distance(np.log(one), np.log(other))
    assert distance("gaps", pd.Series(one), pd.Series(other)) == pytest.approx(expected)


def test_a_slower_clock_shows_as_the_log_of_its_factor(folder):
    real = read_recording(folder / "csv")
    times = real.events["time"]
    slow = replace(real, events=real.events.assign(time=times[0] + 3 * (times - times[0])))
    statistics = dwellsim.compare(slow, folder / "data").statistics
    assert statistics["on_durations"]["distance"] == pytest.approx(np.log(3), abs=0.02)
    assert statistics["room_moves"]["distance"] == 0
    assert statistics["hour_profile"]["distance"] > 0.1


def test_a_recording_without_times_gets_the_statistics_that_need_none(folder):
    text = run("compare", folder / "segments", folder / "data", "--sensors", folder / "table.csv")
    assert "room-to-room moves" in text
    assert "gaps" not in text


def test_only_the_beginning_of_a_long_episode_is_held(monkeypatch):
    monkeypatch.setattr(classes, "MAX_EVENTS", 1000)
    monkeypatch.setattr("dwellsim.dataset.recordings._EVENTS_AT_ONCE", 1000)
    dataset = dwellsim.simulate(days=31, sensor_kinds=["door"])  # Two chunks.
    assert 1000 <= len(classes.read_synthetic(dataset, None).events) < dataset.count("events")


def test_the_plot_is_drawn(folder):
    run("compare", folder / "csv", folder / "data", "--plot", folder / "plot.svg")
    assert "hour-of-day profile" in (folder / "plot.svg").read_text()


def test_a_classifier_finds_what_gives_a_dataset_away():
    keys = {
        "days": 12,
        "residents": [{"typical": True}],
        "sensor_kinds": ["motion"],
        "home": FLAT_FILE,
    }
    dataset = dwellsim.simulate(**keys)
    real = next(dataset.recordings())
    late = replace(real, events=real.events.assign(time=real.events["time"].dt.ceil("5s")))
    comparison = dwellsim.compare(late, dataset)
    assert comparison.auc > 0.9 and "gap" in comparison.giveaways[0]["feature"]
    assert "AUC of" in str(comparison)
    assert dwellsim.compare(real, dataset).auc < 0.6
