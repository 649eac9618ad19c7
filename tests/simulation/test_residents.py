"""Residents whose times are unusual, or are typed on the 12-hour clock."""

from pathlib import Path

import pandas as pd
import pytest

import dwellsim
from dwellsim.simulation.config import load_config

FLAT = Path(__file__).parents[2] / "configs" / "homes" / "flat.yaml"


def hours_in(tmp_path, person, **keys):
    """The hours of each activity from Monday to Friday."""
    dataset = dwellsim.generate(
        tmp_path / "out", home=FLAT, days=5, residents=[person], workers=1, **keys
    )
    spans = dataset.table("activities")
    return (spans["end"] - spans["start"]).groupby(spans["activity"]).sum() / pd.Timedelta("1h")


@pytest.mark.parametrize(
    "shift", [("22:00", "6:00"), ("19:00", "7:00"), ("3:00", "11:00"), ("0:00", "8:00")]
)
def test_a_night_worker_both_works_and_sleeps(tmp_path, shift):
    hours = hours_in(tmp_path, {"occupation": "nurse", "work_hours": shift, "outings": 0})
    assert hours["away"] > 22
    assert hours["sleep"] > 32


def test_work_hours_alone_send_someone_to_work(tmp_path):
    assert hours_in(tmp_path, {"age": 80, "work_hours": ("9am", "5pm"), "outings": 0})["away"] > 30


def test_habits_that_overrun_the_day_still_fill_it_exactly(tmp_path):
    person = {"outings": 10, "outing_minutes": 720, "irregularity": 180, "night_trips": 10}
    person |= {"pace": 0.2, "lingers": {"kitchen": 5, "bathroom": 5}, "likes": {"nap": 100}}
    assert hours_in(tmp_path, person).sum() == pytest.approx(5 * 24)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("wakes: 7, bedtime: 11", "a day of 4 hours; .*24-hour clock"),
        ("bedtime: 10:30", "needs `wakes` too"),
        ("dinner: 6:30", "`dinner` at 06:30 is too early"),
        ("wakes: 6:00, lunch: 1:00", "`lunch` at 01:00 is too early"),
        ("work_hours: [9, 5]", "a shift of 20 hours"),
        ("wakes: 10:00, work_hours: [8:00, 16:00]", "falls within `work_hours`"),
    ],
)
def test_times_that_cannot_be_meant_are_refused(saved, keys, message):
    with pytest.raises(dwellsim.InputError, match=f"line 3: .*{message}"):
        load_config(saved(f"residents:\n- {{age: 70}}\n- {{{keys}}}"))


def test_a_pastime_for_all_hours_is_done(tmp_path, saved):
    activities = saved("knit: {pastime: 300, hours: [0:00, 24:00]}")
    assert hours_in(tmp_path, {}, activities=activities)["knit"] > 5


@pytest.mark.parametrize("activity", ["sleep", "potter"])
def test_a_day_that_cannot_be_filled_is_refused(tmp_path, saved, activity):
    activities = saved(f"{activity}: {{needs: {{bed: bathtub near stove}}}}")
    with pytest.raises(dwellsim.InputError, match=activity):
        hours_in(tmp_path, {}, activities=activities)
