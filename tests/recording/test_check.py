import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import dwellsim
from dwellsim.cli import main
from dwellsim.recording import mend
from dwellsim.recording.cleaning import OPPOSITE

DAY = pd.Timedelta(days=1)
SENSORS = {
    "front": {"kind": "door", "object": "front door"},
    "fridge": {"kind": "door", "object": "fridge"},
    "bed": {"kind": "pressure", "object": "bed"},
}


@pytest.fixture(scope="module")
def home():
    sensors = [{"name": name, **about} for name, about in SENSORS.items()]
    dataset = dwellsim.simulate(
        days=21,
        residents=[{"typical": True}],
        sensors=sensors,
        layout="dense",
        sensor_kinds=["motion"],
    )
    recording = next(dataset.recordings()).unlabelled()
    events = recording.events[["episode", "time", "sensor", "value"]]
    return replace(recording, events=events.astype({"sensor": "str", "value": "str"}))


def spoiled(home, events):
    events = events.sort_values("time", kind="stable", ignore_index=True)
    return dwellsim.check(replace(home, events=events))


def problems(checked):
    return [(found.problem, found.sensor) for found in checked.findings]


def day(number):
    return pd.Timestamp("2024-01-01") + number * DAY


def outings(home):
    """The events before and after each silence of half an hour that begins at the front door."""
    events = home.events
    at_door = events["time"].where(events["sensor"] == "front").ffill()
    is_out = (events["time"].diff(-1) < -DAY / 48) & (events["time"] - at_door < DAY / 1440)
    return [(events["time"][at], events["time"][at + 1]) for at in events.index[is_out]]


def test_a_sound_home_is_left_as_it_is(home):
    checked = dwellsim.check(home)
    assert checked.findings == checked.lines() == []
    assert checked.mended.events.equals(home.events)


@pytest.mark.parametrize("name", SENSORS)
def test_a_reversed_sensor_is_turned_round(home, name):
    values = home.events["value"]
    turned = values.mask(home.events["sensor"] == name, values.map(OPPOSITE))
    checked = spoiled(home, home.events.assign(value=turned))
    assert problems(checked) == [("reversed", name)]
    assert checked.mended.events.equals(home.events)


def test_duplicates_are_dropped(home):
    checked = spoiled(home, pd.concat([home.events, home.events[::7]]))
    assert problems(checked) == [("duplicates", None)]
    assert checked.mended.events.equals(home.events)


def test_chatter_is_merged(home):
    opened = home.events.query("sensor == 'fridge' and value == 'OPEN'")
    bounces = [
        opened.assign(time=opened["time"] + pd.Timedelta(milliseconds=100 * n), value=value)
        for n, value in enumerate(["CLOSE", "OPEN"] * 3, start=1)
    ]
    checked = spoiled(home, pd.concat([home.events, *bounces]))
    assert problems(checked) == [("chatter", "fridge")]
    kept = checked.mended.events.query("sensor == 'fridge' and value == 'OPEN'")
    assert 0.8 * len(opened) < len(kept) and set(kept["time"]) <= set(opened["time"])


@pytest.mark.parametrize(
    ("about", "rows", "problem"),
    [
        ("door,cabinet", [(n / 5, ["OPEN", "CLOSE"][n % 2]) for n in range(6)], "chatter"),
        ("pressure,bed", [(0, "OFF"), (900, "ON"), (5e5, "OFF"), (5e5 + 900, "ON")], "reversed"),
        ("device,lamp", [(0, "ON"), (2e5, "OFF")], "stuck"),
        ("device,lamp", [(0, "ON")], "dead"),
    ],
)
def test_a_few_events_can_show_a_fault(home, about, rows, problem):
    kind, place = about.split(",")
    sensor = pd.DataFrame([{"sensor": "new", "kind": kind, "room": "spare", "place": place}])
    events = pd.DataFrame(rows, columns=["time", "value"]).assign(episode=0, sensor="new")
    events["time"] = day(5) + pd.to_timedelta(events["time"], "s")
    equipped = replace(home, sensors=pd.concat([home.sensors, sensor], ignore_index=True))
    assert problems(spoiled(equipped, pd.concat([home.events, events]))) == [(problem, "new")]


@pytest.mark.parametrize(("name", "first", "last"), [("M003", 0, 21), ("M001", 6, 10)])
def test_a_sensor_that_fires_at_random_day_and_night_is_left_out(home, name, first, last):
    seconds = 3 + np.random.default_rng(0).exponential(57, 2000 * (last - first))
    starts = day(first) + pd.to_timedelta(seconds.cumsum().round(), "s")
    pulses = [
        pd.DataFrame({"time": starts + pd.Timedelta(seconds=after), "value": value})
        for after, value in [(0, "ON"), (2, "OFF")]
    ]
    noise = pd.concat(pulses).assign(episode=0, sensor=name)
    noise = noise[noise["time"] < day(last)]
    checked = spoiled(home, pd.concat([home.events, noise]))
    assert set(problems(checked)) - {("duplicates", None)} == {("noisy", name)}
    (spell,) = checked.downtime.itertuples()
    assert abs(spell.start - day(first)) < DAY / 8 and abs(spell.end - day(last)) < DAY / 8
    is_lost = (home.events["sensor"] == name) & home.events["time"].between(spell.start, spell.end)
    assert checked.mended.events["time"].tolist() == home.events["time"][~is_lost].tolist()
    assert (name in set(checked.mended.sensors["sensor"])) == (first > 0)


def test_the_one_sensor_of_a_crowded_room_is_not_noisy():
    crowded = dwellsim.simulate(homes=4, days=10, residents=4, bedrooms=0, layout="corners")
    found = [problems(dwellsim.check(recording)) for recording in crowded.recordings()]
    assert "noisy" not in {problem for own in found for problem, _ in own}


def test_a_stuck_and_a_dead_sensor_are_dated(home):
    events = home.events
    opened = events.query("sensor == 'fridge' and value == 'OPEN'")["time"].iloc[20]
    is_lost = (events["sensor"] == "fridge") & events["time"].between(opened, opened + DAY, "right")
    is_lost |= (events["sensor"] == "bed") & (events["time"] > day(10.6))
    released = events[is_lost].iloc[[0]].assign(time=opened + DAY)
    checked = spoiled(home, pd.concat([events[~is_lost], released]))
    assert problems(checked) == [("stuck", "fridge"), ("dead", "bed")]
    stuck, dead = checked.downtime.itertuples()
    assert (stuck.start, stuck.end) == (opened, opened + DAY)
    assert day(10) < dead.start < day(10.6) and dead.end == events["time"].max()
    assert opened not in set(checked.mended.events.query("sensor == 'fridge'")["time"])


@pytest.mark.parametrize("has_door", [True, False])
def test_a_hub_that_is_down_is_told_from_a_trip(home, has_door):
    events = home.events if has_door else home.events.query("sensor != 'front'")
    trips = outings(home)
    left = trips[1][0]
    back = next(end for _, end in trips if end > left + 3 * DAY)
    is_lost = events["time"].between(left, back, "neither") | events["time"].between(
        day(15.1), day(18.1)
    )
    stray = events.query("sensor == 'M003'")[:2].assign(time=left + 1.5 * DAY)
    checked = spoiled(home, pd.concat([events[~is_lost], stray]))
    (gap,) = checked.gaps.itertuples()
    assert gap.certain and day(14.8) < gap.start <= day(15.1) and day(18.1) <= gap.end < day(18.5)
    bed = checked.mended.events.query("sensor == 'bed' and time <= @gap.start")
    assert bed["value"].iloc[-1] == "OFF"


def test_a_thermometer_tells_a_short_gap_and_keeps_a_trip_whole(home):
    trips = outings(home)
    left, back = trips[1][0], trips[6][1]
    events = home.events[~home.events["time"].between(left, back, "neither")]
    times = pd.date_range(day(0), day(21), freq="30min")
    readings = pd.DataFrame({"episode": 0, "time": times, "sensor": "M001", "value": "21.5"})
    events = pd.concat([events, readings])
    (gap,) = spoiled(home, events[~events["time"].between(day(19), day(19.13))]).gaps.itertuples()
    assert gap.start < day(19) and day(19.13) < gap.end < day(19.2)


def test_a_silence_with_no_sensor_at_the_way_out_is_said_to_be_unknown(home):
    events = home.events.query("sensor == 'fridge'")
    gaps = spoiled(home, events[~events["time"].between(day(5), day(9))]).gaps
    assert gaps["certain"][gaps["end"] - gaps["start"] > 4 * DAY].tolist() == [False]


def test_watts_become_states_and_useless_sensors_are_left_out(saved):
    rows = [
        "kettle_power,0.4",
        "kettle_power,1900",
        "kettle_power,1850",
        "kettle_power,0.5",
        "smoke,on",
    ]
    text = "time,sensor,value" + "".join(
        f"\n2024-03-04 07:0{n},{row}" for n, row in enumerate(rows)
    )
    checked = mend(saved(text))
    assert checked.mended.events["value"].tolist() == ["ON", "OFF"]
    assert checked.mended.sensors["kind"].tolist() == ["device"]
    assert checked.left_out == {"smoke": "alarm"}
    with pytest.raises(dwellsim.InputError, match=r"no sensor is known .*: smoke; .* --sensors"):
        mend(saved(text.replace("kettle_power", "smoke")))


def test_the_command_reports_and_takes_columns(saved):
    text = "when,a,b\n" + "".join(
        f"2024-03-{d:02} 07:00:{s},fridge,{v}\n" for d in range(1, 9) for s, v in [(10, 0), (20, 1)]
    )
    arguments = ["check", str(saved(text)), "--columns", "sensor=a,value=b"]
    report = json.loads(CliRunner().invoke(main, [*arguments, "--json"]).stdout)
    assert (report["events"], report["sensors"][0]["kind"]) == (16, "door")
    assert {"problem": "reversed", "sensor": "fridge"}.items() <= report["findings"][0].items()
    assert "reversed: fridge is open 100% of the time" in CliRunner().invoke(main, arguments).stdout
    assert CliRunner().invoke(main, arguments[:2]).exit_code == 2


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(
            st.sampled_from([0, 0.1, 9, 1e4, 2e5]),
            st.sampled_from([*SENSORS, "M001"]),
            st.sampled_from(["ON", "OFF", "7"]),
        ),
        min_size=1,
        max_size=30,
    )
)
def test_any_events_are_mended_into_a_recording(home, rows):
    events = pd.DataFrame(rows, columns=["time", "sensor", "value"]).assign(episode=0)
    events["time"] = day(0) + pd.to_timedelta(events["time"].cumsum(), "s")
    mended = spoiled(home, events).mended
    assert mended.events["time"].is_monotonic_increasing
    assert set(mended.events["sensor"]) <= set(mended.sensors["sensor"])


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("aras_a", []),
        ("casas_al", [("duplicates", None)]),
        ("kasteren_a", [("stuck", "S1"), ("dead", "S6")]),
    ],
)
def test_real_homes_raise_few_findings(shared_data, name, expected):
    checked = dwellsim.check(shared_data / "homes" / name)
    assert problems(checked) == expected
    assert "sleeping" in checked.recording.classes
