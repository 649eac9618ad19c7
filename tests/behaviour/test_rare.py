"""Each rare event, by the mark that it leaves in the sensors' events."""

import pickle
from datetime import timedelta
from pathlib import Path

import pandas as pd
import pytest

import dwellsim
from dwellsim import InputError
from dwellsim.simulation.config import load_config
from dwellsim.simulation.episode import EpisodeRun
from dwellsim.simulation.scenario import Scenario

FLAT = Path(__file__).parents[2] / "configs" / "homes" / "flat.yaml"
SENSORS = [
    {"kind": "door", "object": "front door", "name": "front"},
    {"kind": "pressure", "object": "bed", "name": "bed"},
    {"kind": "device", "object": "stove", "name": "stove"},
    {"kind": "device", "object": "toilet", "name": "flush"},
    {"kind": "water", "room": "hall", "name": "mains"},
    *({"kind": "item", "object": "painkillers", "number": n} for n in (1, 2)),
]
HOME = {"home": FLAT, "layout": "dense", "sensor_kinds": ["motion", "presence"], "sensors": SENSORS}
ADA = {"name": "Ada", "age": 80, "outings": 2, "night_trips": 0, "takes_medicine": True}
ADA |= {"nights_away": 0, "bad_nights": 0, "ill_days": 0, "evenings_out": 0}
MINUTE = timedelta(minutes=1)


@pytest.fixture
def live(tmp_path):
    def run(days=8, residents=(ADA,), **rare_events):
        out = tmp_path / str(len(list(tmp_path.iterdir())))
        data = dwellsim.generate(
            out, **HOME, days=days, residents=residents, rare_events=rare_events
        )
        incidents = list(data.table("incidents").itertuples()) if rare_events else []
        return data.table("events"), incidents, data

    return run


def during(events, incident, margin=0):
    start, end = incident.start + margin * MINUTE, incident.end - margin * MINUTE
    return events[events["time"].between(start, end)]


def value_at(events, sensor, time):
    return events["value"][(events["sensor"] == sensor) & (events["time"] <= time)].iloc[-1]


def minutes(incident):
    return (incident.end - incident.start) / MINUTE


def test_after_a_fall_radar_sees_someone_who_hardly_moves(live):
    events, falls, _ = live(fall={"on_days": [2, 4, 6], "minutes": 90, "at_night": 0})
    assert [fall.start.day for fall in falls] == [2, 4, 6]
    for fall in falls:
        assert minutes(fall) == pytest.approx(90, abs=20)
        quiet = during(events, fall, margin=1)
        assert set(quiet["kind"]) <= {"motion", "water"} and len(quiet) < minutes(fall) / 2
        radar = events["sensor"][(events["kind"] == "presence") & (events["room"] == fall.room)]
        assert value_at(events, radar.iloc[0], fall.start + 30 * MINUTE) == "ON"
        assert value_at(events, "bed", fall.start + 30 * MINUTE) == "OFF"


def test_night_wandering_empties_the_bed_and_crosses_rooms(live):
    events, nights, _ = live(night_wandering={"on_days": [1, 5]})
    assert len(nights) == 2
    for night in nights:
        assert night.start.hour in (23, *range(6)) and minutes(night) == pytest.approx(45, abs=5)
        assert value_at(events, "bed", night.start + 5 * MINUTE) == "OFF"
        assert value_at(events, "bed", night.end + 5 * MINUTE) == "ON"
        assert during(events, night)["room"].nunique() >= 3 and len(during(events, night)) > 200


@pytest.mark.parametrize("residents", [(ADA,), (ADA, {"age": 79})])
def test_what_is_left_on_stays_on_until_someone_sees_to_it(live, residents):
    often = {"per_day": 1, "minutes": 60}
    events, incidents, data = live(5, residents, stove_left_on=often, tap_left_on=often)
    ended = [i for i in incidents if i.end < data.table("episodes")["end"][0]]
    assert {i.incident for i in ended} == {"stove_left_on", "tap_left_on"}
    for incident in ended:
        assert minutes(incident) > 45
        sensor = "stove" if incident.incident == "stove_left_on" else "mains"
        seen = during(events, incident, margin=0.1).query("sensor == @sensor")["value"]
        values = [value_at(events, sensor, incident.start), *seen]
        assert values == ["ON"] if sensor == "stove" else min(map(float, values)) > 3
        if sensor == "stove" and len(residents) == 1:
            assert value_at(events, sensor, incident.end) == "OFF"


def test_missed_medicine_leaves_the_box_where_it_is(live):
    def doses(events):
        taken = events[(events["value"] == "ABSENT") & (events["activity"] == "morning_medicine")]
        return taken["time"]

    ada = [ADA | {"likes": {"morning_medicine": 100, "evening_medicine": 0}}]
    usual, (events, missed, _) = (
        live(8, ada)[0],
        live(8, ada, missed_medicine={"on_days": [2, 3, 5]}),
    )
    assert len(missed) == 3 and len(doses(events)) == len(doses(usual)) - 3
    for dose in missed:
        assert (doses(usual) - dose.start).abs().min() < 30 * MINUTE
        assert (doses(events) - dose.start).abs().min() > 180 * MINUTE


def test_a_missed_meal_leaves_the_kitchen_quiet(live):
    (usual, _, _), (events, meals, _) = live(), live(missed_meal={"per_day": 1})
    before, after = (
        sum((during(e, meal)["room"] == "kitchen").sum() for meal in meals) for e in (usual, events)
    )
    assert len(meals) >= 6 and after < before / 3


def test_frequent_toilet_visits_flush_more_by_day_and_night(live):
    (usual, _, _), (events, [spell], _) = live(), live(frequent_toilet={"on_days": [3], "days": 3})
    before, after = (
        during(e, spell).query("sensor == 'flush' and value == 'ON'") for e in (usual, events)
    )
    assert len(after) - len(before) == pytest.approx(29, abs=4)
    assert 6 <= (after["activity"] == "bed_to_toilet").sum() <= 9  # Not all flush at night.


def test_a_visitor_comes_and_goes_by_the_front_door(live):
    events, visits, data = live(visitor={"on_days": [2, 5], "minutes": 60})
    theirs = events.query("cause == 'visitor' and value != 'OFF'")
    assert len(visits) == 2 and sum(len(during(theirs, v, -1)) for v in visits) == len(theirs)
    for visit in visits:
        assert minutes(visit) == pytest.approx(60, abs=2)
        door = during(events, visit, margin=-1).query("sensor == 'front' and cause == 'visitor'")
        assert list(door["value"]) == ["OPEN", "CLOSE"] * 2
        assert {"resident", "visitor"} <= set(during(events, visit)["cause"])
    assert set(data.table("activities")["resident"]) == {"Ada"}
    assert set(data.trace(0).spans["resident"]) == {0, 1}


def test_staying_indoors_keeps_the_front_door_shut(live):
    (usual, _, _), (events, [spell], _) = live(), live(staying_indoors={"on_days": [3]})
    assert minutes(spell) == pytest.approx(4 * 1440, abs=180)
    assert "front" in set(during(usual, spell)["sensor"]) - set(during(events, spell)["sensor"])


def test_slowing_gait_lengthens_walks_past_the_hall_sensors(live):
    events, [slowing], _ = live(50, slowing_gait={"from_day": 11, "days": 30, "to": 0.5})
    assert (slowing.start.day, minutes(slowing)) == (11, 30 * 1440)
    hall = events.query("room == 'hall' and kind == 'motion' and activity == 'move_between_rooms'")
    on_for = hall.groupby("sensor")["time"].diff()[hall["value"] == "OFF"].dt.total_seconds()
    stage = (hall["time"] - hall["time"].iloc[0].normalize()).dt.days // 10
    first, _, middle, _, last = on_for.groupby(stage).median()
    assert first < middle < last and last > 1.3 * first


@pytest.mark.parametrize(
    "name", ["fall", "night_wandering", "visitor", "tap_left_on", "missed_meal"]
)
def test_each_comes_at_its_rate(tmp_path, name):
    keys = {"home": FLAT, "sensors": SENSORS[:1], "days": 100, "rare_events": {name: 0.4}}
    assert 22 < len(dwellsim.generate(tmp_path, **keys).table("incidents")) < 58


def test_whatever_is_interrupted_outings_stay_whole(live):
    daily = dict.fromkeys(["fall", "visitor", "frequent_toilet"], 1)
    names = live(60, **daily)[2].table("activities")["activity"]
    outings = list(names[names.isin(["leave_home", "away", "enter_home"])])
    assert len(outings) > 60
    assert outings == (["leave_home", "away", "enter_home"] * len(outings))[: len(outings)]


def test_an_episode_with_all_of_them_resumes_to_the_same_rows():
    rare = dict.fromkeys(type(load_config().rare_events).model_fields, 0.3)
    config = load_config(
        days=32, residents=2, rare_events=rare | {"slowing_gait": {"days": 5}, "decline": {}}
    )
    run = EpisodeRun(Scenario(config), 0)
    next(iter(run))
    resumed, last = next(iter(pickle.loads(pickle.dumps(run)))), next(iter(run))
    assert all(resumed[name].equals(last[name]) for name in last)
    activities = last["activities"].to_pandas()
    assert set(last["incidents"]["incident"].to_pylist()) == set(rare)
    for _, own in activities.groupby("resident", observed=True):
        assert pd.Index(own["start"][1:]).equals(pd.Index(own["end"][:-1]))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"rare_events": {"fall": {"minutes": 30}}}, "needs `per_day` or `on_days`"),
        ({"rare_events": {"fall": {"per_day": 1, "resident": "R9"}}}, "unknown resident"),
        (
            {"rare_events": {"missed_medicine": 1}, "residents": [{"takes_medicine": False}]},
            "takes no",
        ),
    ],
)
def test_what_cannot_happen_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        EpisodeRun(Scenario(load_config(**keys)), 0)


def test_an_event_listed_for_a_day_without_an_occasion_happens_at_the_next(live):
    seldom = dict.fromkeys(("eat_breakfast", "eat_lunch", "eat_dinner"), 0.05)
    listed = {"on_days": [1]}
    _, incidents, _ = live(
        20, [ADA | {"likes": seldom, "cooks": 20}], stove_left_on=listed, missed_meal=listed
    )
    assert sorted(row.incident for row in incidents) == ["missed_meal", "stove_left_on"]
