import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import dwellsim
from dwellsim.cli import main

FIRST = pd.Timestamp("2024-01-01")
USUAL = [(0, 3, "sleeping"), (3, 3.1, "toileting"), (3.1, 7, "sleeping"), (7, 7.1, "toileting")]
USUAL += [(7.1, 7.3, "bathing"), (8, 8.3, "eating"), (10, 12, "away"), (12.5, 13, "eating")]
USUAL += [(18, 18.2, "eating"), (18.3, 18.5, "eating"), (19, 23, "leisure"), (23, 24, "sleeping")]


def timeline(days):
    rows = [
        (24 * n + start, 24 * n + end, name)
        for n, day in enumerate(days)
        for start, end, name in day
    ]
    table = pd.DataFrame(rows, columns=["start", "end", "activity"])
    return table.assign(
        **{e: FIRST + pd.to_timedelta(table[e], "h").dt.round("s") for e in ("start", "end")}
    )


def test_a_day_is_summed_up():
    days = dwellsim.summarize(timeline([USUAL] * 3))
    assert days.iloc[1].to_dict() == {
        "episode": 0,
        "resident": "R1",
        "date": pd.Timestamp("2024-01-02"),
        "sleep_minutes": 474,
        "bedtime": pd.Timestamp("2024-01-02 23:00"),
        "rising": pd.Timestamp("2024-01-02 07:00"),
        "night_trips": 1,
        "bathroom_visits": 2,
        "showers": 1,
        "meals": 3,
        "away_minutes": 120,
        "coverage": 1,
        "flags": "",
    }
    assert np.isnan(days["night_trips"][0])  # That night began before the timeline did.


@pytest.mark.parametrize("lost", [[], [(0, 24, "no_data")], [*USUAL[:4], (7.1, 24, "no_data")]])
def test_a_day_without_data_is_not_a_day_without_meals(lost):
    day = dwellsim.summarize(timeline([USUAL] * 14 + [lost] + [USUAL] * 2)).iloc[14]
    assert day["coverage"] < 0.3 and np.isnan(day["meals"]) and day["flags"] == ""


def test_other_label_sets_are_understood():
    names = {"sleeping": "Sleep", "toileting": "Toilet", "bathing": "Bathe", "eating": "Eat_Lunch"}
    day = [(start, end, names[name]) for start, end, name in USUAL if name in names]
    day += [(10, 10.01, "Leave_Home"), (11.99, 12, "Enter_Home"), (19, 23, "Watch_TV")]
    assert dwellsim.summarize(timeline([day] * 3)).equals(dwellsim.summarize(timeline([USUAL] * 3)))


def test_what_is_never_seen_is_unknown():
    days = dwellsim.summarize(timeline([[row for row in USUAL if row[2] != "eating"]] * 8))
    assert days["meals"].isna().all() and days["showers"].notna().all()


def test_odd_days_and_trends_are_flagged_and_a_trip_is_not():
    busy = USUAL + [(14 + n / 2, 14.1 + n / 2, "toileting") for n in range(7)]
    trip, unwashed = [(0, 24, "away")], [row for row in USUAL if row[2] != "bathing"]
    days = [USUAL] * 14 + [busy, USUAL, trip] + [USUAL] * 7 + [unwashed] * 14
    flags = dwellsim.summarize(timeline(days))["flags"]
    assert flags[:17].tolist() == [""] * 14 + ["bathroom_visits high", "", ""]
    assert not flags[17:26].any() and "showers falling" in flags.iloc[-1]
    assert dwellsim.summarize(timeline(days[:30]))["flags"].equals(flags[:30])


def test_the_command_takes_a_dataset_or_its_timeline(tmp_path):
    dataset = dwellsim.generate(tmp_path / "homes", homes=2, residents=2, days=3)
    dwellsim.write_timeline(dataset.table("activities"), tmp_path / "truth.csv")
    for source in ("homes", "truth.csv"):
        arguments = ["summarize", str(tmp_path / source), "--out", str(tmp_path / f"{source}.days")]
        assert "12 days" in CliRunner().invoke(main, arguments).stdout
    days = pd.read_csv(tmp_path / "homes.days")
    assert days.equals(pd.read_csv(tmp_path / "truth.csv.days"))
    assert days["date"][0] == "2024-01-01" and (days["coverage"] == 1).all()
    assert days["sleep_minutes"].median() > 300 and days["meals"].median() >= 1
