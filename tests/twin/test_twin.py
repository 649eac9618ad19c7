"""Twins of homes that dwellsim itself simulated, where the truth is known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from tests.sensors.stage import FLAT_FILE

import dwellsim
from dwellsim import fit_twin
from dwellsim.cli import main
from dwellsim.recording.sensor_table import describe_sensors
from dwellsim.simulation.homefile import read_home_file
from dwellsim.twin.firings import Firings
from dwellsim.twin.habits import read_habits
from dwellsim.twin.table import usable_sensors
from dwellsim.twin.whereabouts import _are_swapped

AT_HOME = {"occupation": "retired", "typical": True}


def run(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments])


def table(text):
    rows = [[cell.strip() for cell in row.split(",")] for row in text.split(";")]
    return describe_sensors(pd.DataFrame(rows, columns=["sensor", "kind", "room"]))


def recorded(days=21, kinds=("motion", "door"), **keys):
    """A dataset, and its events as someone would bring them, with no object named."""
    dataset = dwellsim.simulate(days=days, sensor_kinds=kinds, **keys)
    real = next(dataset.recordings())
    return dataset, replace(real, sensors=real.sensors.assign(place=""))


def untimed(real):
    return replace(real, events=real.events.assign(time=pd.NaT))


def lived_in(twin, days=21):
    return dwellsim.simulate(home=twin.home, residents=twin.residents, days=days)


def firings(dataset):
    events = dataset.table("events")
    return events[events["value"].isin(["ON", "OPEN"])]["sensor"].astype(str).value_counts()


@pytest.fixture(scope="module")
def early_riser():
    person = {**AT_HOME, "wakes": "5:30", "bedtime": "21:00", "night_trips": 2}
    return recorded(home=FLAT_FILE, seed=3, residents=[person])


@pytest.fixture(scope="module")
def fitted(early_riser):
    return fit_twin(early_riser[1].unlabelled())


def test_labels_the_order_of_rows_and_a_reversed_contact_make_no_difference(early_riser, fitted):
    real, random = early_riser[1], np.random.default_rng(0)
    fridge = next(s["name"] for s in fitted.keys["sensors"] if s.get("object") == "fridge")
    value = real.events["value"]
    turned = value.map({"OPEN": "CLOSE", "CLOSE": "OPEN"})
    scrambled = real.events.assign(
        label=random.permutation(real.events["label"].to_numpy()),
        segment=random.integers(0, 9, len(real.events)).cumsum(),
        value=value.mask(real.events["sensor"] == fridge, turned),
    )
    assert real.events["label"].nunique() > 10
    assert fit_twin(replace(real, events=scrambled, sensors=real.sensors[::-1])) == fitted


def test_it_has_the_same_sensors_and_survives_being_written(early_riser, fitted, tmp_path):
    fitted.save(tmp_path / "twin.yaml")
    home, people, _ = read_home_file(tmp_path / "twin.yaml")
    wanted = early_riser[1].sensors[["sensor", "kind", "room"]].to_numpy().tolist()
    assert [[s.name, s.kind, s.room] for s in home.sensors] == sorted(wanted)
    assert (home.sensors, people) == (fitted.home.sensors, fitted.residents)


def test_it_finds_the_doors_the_hours_and_each_sensors_rate(early_riser, fitted):
    dataset = early_riser[0]
    true_doors, doors = (
        {frozenset(way.rooms) for way in home.doorways}
        for home in (dataset.episode(0).home, fitted.home)
    )
    assert len(doors & true_doors) >= 0.7 * len(true_doors)
    [person] = fitted.residents
    assert (person.wakes / 3.6e6, person.bedtime / 3.6e6) == pytest.approx((5.5, 21), abs=1)
    real = firings(dataset)[lambda counts: counts >= 40]
    ratios = firings(lived_in(fitted)).reindex(real.index, fill_value=0) / real
    assert ratios[~ratios.between(0.5, 2)].to_dict() == {}


@pytest.mark.parametrize("has_times", [True, False])
def test_it_finds_the_sensors_that_watch_the_bed(early_riser, fitted, has_times):
    dataset, real = early_riser
    twin = fitted if has_times else fit_twin(untimed(real))
    truth, guess = (
        data.table("events")
        .query("activity == 'sleep'")["sensor"]
        .astype(str)
        .value_counts(normalize=True)
        for data in (dataset, lived_in(twin))
    )
    assert len(twin.residents) == 1
    assert truth.sub(guess, fill_value=0).abs().sum() / 2 < 1 / 3


def test_without_times_the_nights_set_the_events_in_a_day():
    person = {**AT_HOME, "outings": 3, "outing_minutes": 300, "fidgeting": 3}
    dataset, real = recorded(home=FLAT_FILE, seed=1, residents=[person])
    twin = fit_twin(untimed(real), residents=1)
    no_pet = [twin.residents[0].model_copy(update={"pet_roams": ()})]
    simulated = dwellsim.simulate(home=twin.home, residents=no_pet, days=21)
    assert 2 / 3 < simulated.count("events") / dataset.count("events") < 1.5


def test_a_pet_is_found_with_times_and_left_open_without(fitted):
    _, real = recorded(days=10, home=FLAT_FILE, residents=[AT_HOME], faults={"pet": 20})
    [roams] = fit_twin(real, residents=1).residents[0].pet_roams
    assert 10 < roams < 40
    assert not fitted.residents[0].pet_roams
    events = lived_in(fit_twin(untimed(real), residents=1)).table("events")
    shares = (events["cause"] == "pet").groupby(events["time"].dt.date).mean()
    assert shares.min() < 0.03 and shares.max() > 0.1


def test_without_times_the_bed_is_the_spot_that_follows_the_desk_at_once():
    kitchen, desk, bed = 0, 1, 2
    day = np.repeat([kitchen, desk, kitchen, bed, desk, bed], [200, 300, 4, 60, 2, 60])
    assert not _are_swapped(np.tile(day, 7), bed, desk)
    assert _are_swapped(np.tile(day, 7), desk, bed)
    assert not _are_swapped(np.tile(day, 2), desk, bed)  # Too few nights to tell.


def test_habits_are_read_off_a_timeline():
    person = {"typical": True, "wakes": "6:30", "bedtime": "0:30", "work_hours": ["8:00", "16:00"]}
    dataset = dwellsim.simulate(home=FLAT_FILE, days=28, residents=[person], sensor_kinds=["door"])
    habits = dwellsim.Persona(**read_habits(dataset.timeline("adl")))
    hours = np.array([habits.wakes, habits.bedtime, *habits.work_hours]) / 3.6e6
    assert habits.works == "away"
    assert (hours - [6.5, 0.5, 8, 16] + 12) % 24 - 12 == pytest.approx(0, abs=1)


def test_two_days_are_enough_and_what_they_cannot_show_stays_open():
    _, real = recorded(days=2, residents=[{"occupation": "nurse"}])
    twin = fit_twin(real, residents=1)
    assert len(twin.home.sensors) == len(real.sensors)
    assert not {"wakes", "bedtime"} & twin.residents[0].model_fields_set


def test_a_contact_that_fires_more_than_its_door_is_used_keeps_its_rate():
    door = {"kind": "door", "name": "S6", "room": "bathroom", "object": "door", "sensitivity": 4}
    sensors = [door, {"kind": "door", "name": "S8", "object": "fridge"}]
    dataset, real = recorded(
        home=FLAT_FILE, sensors=sensors, residents=[{**AT_HOME, "shuts_doors": True}]
    )
    ratios = firings(lived_in(fit_twin(real, residents=1))) / firings(dataset)
    assert ratios.between(0.5, 2).all()


def test_a_kettles_power_meter_reports_watts(tmp_path):
    meter = {"kind": "power", "name": "kettle power", "object": "kettle"}
    sensors = [meter, {"kind": "motion", "name": "M1", "room": "kitchen"}]
    _, real = recorded(days=10, home=FLAT_FILE, sensors=sensors, residents=[AT_HOME])
    real.events[["time", "sensor", "value"]].to_csv(tmp_path / "real.csv", index=False)
    (tmp_path / "s.csv").write_text(
        "sensor,type,room,place\nkettle power,power,kitchen,kettle\nM1,motion,kitchen,"
    )
    events = lived_in(fit_twin(tmp_path / "real.csv", tmp_path / "s.csv", 1), 10).table("events")
    assert (events[events["sensor"] == "kettle power"]["value"].astype(float) > 1000).sum() > 5


def test_rooms_without_sensors_still_exist_and_are_used(tmp_path):
    (tmp_path / "s.csv").write_text(
        "sensor,type,room\nM1,motion,Lounge\nM2,motion,Master Bedroom\n"
    )
    assert (
        run(
            "twin", "--sensors", tmp_path / "s.csv", "--residents", 2, "--out", tmp_path / "t.yaml"
        ).exit_code
        == 0
    )
    dataset = dwellsim.generate(tmp_path / "out", home=tmp_path / "t.yaml", days=3)
    activities = dataset.table("activities")
    assert {"toilet", "cook_dinner", "sleep", "leave_home"} <= set(activities["activity"])
    assert set(activities["resident"]) == {"R1", "R2"}
    assert set(dataset.table("events")["sensor"]) == {"M1", "M2"}


def test_sensors_go_on_the_objects_that_they_are_named_after():
    sensors = table(
        "Fridge,contact,kitchen; Cups cupboard,contact,kitchen; Pans cupboard,contact,kitchen; "
        "Flush,switch,WC; Frontdoor,contact,hall; Bed,pressure,bedroom; Bedroom door,contact,hall"
    )
    home = fit_twin(sensors=sensors).home
    on = {sensor.name: home.object(sensor.object) for sensor in home.sensors}
    assert [on[n].kind for n in ("Fridge", "Flush", "Bed")] == ["fridge", "toilet", "bed"]
    assert (
        on["Cups cupboard"].kind == "kitchencabinet" and on["Cups cupboard"] != on["Pans cupboard"]
    )
    assert on["Frontdoor"].id == home.front_door.object
    assert "bedroom" in next(d.rooms for d in home.doorways if d.object == on["Bedroom door"].id)


ROOMS = (
    "kitchen,Kitchen/Dining,living room,TV room,master bedroom,guest bedroom,bedroom 2,master bath,"
    "WC,hall,upstairs hall,stairs,basement stairs,entrance,office,garage,walk-in closet,laundry,"
    "outside,studio,Zimmer 3,no,7: 30"
)
rooms = st.sampled_from(ROOMS.split(","))
kinds = st.sampled_from(
    ["motion"] * 6 + ["door", "device", "pressure", "item", "light", "temperature", "water"]
)
places = st.sampled_from(
    [
        "",
        "",
        "",
        "door",
        "bed",
        "tv",
        "fridge",
        "shower",
        "chair",
        "pills",
        "tap",
        "drawer",
        "front door",
    ]
)


@given(st.lists(st.tuples(kinds, rooms, places), min_size=1, max_size=30), st.integers(1, 4))
@settings(max_examples=20)
def test_any_sensor_table_gives_a_home_that_can_be_lived_in(tmp_path_factory, rows, residents):
    sensors = pd.DataFrame(
        [(f"S{n}", *row) for n, row in enumerate(rows)], columns=["sensor", "kind", "room", "place"]
    )
    folder = tmp_path_factory.mktemp("twin")
    fit_twin(None, sensors, residents, folder / "twin.yaml")
    dataset = dwellsim.generate(folder / "out", home=folder / "twin.yaml", days=1)
    assert dataset.table("sensors")["sensor"].tolist() == sorted(sensors["sensor"])
    assert dataset.table("activities")["resident"].nunique() == residents


HOUSE = (
    "kitchen,pantry,living room,family room,dining room,master bedroom,master bathroom,walk-in "
    "closet,guest bedroom,bedroom 2,guest bathroom,toilet,office/TV room,hallway,upstairs hall,"
    "stairs,front entrance,garage door,laundry"
)


@given(st.lists(st.sampled_from(HOUSE.split(",")), min_size=11, unique=True))
@settings(max_examples=20)
def test_a_large_house_gets_a_plan_with_its_front_door_downstairs(names):
    sensors = table(";".join(f"M{n},motion,{room}" for n, room in enumerate(names * 3)))
    home = fit_twin(sensors=sensors).home
    assert set(names) <= set(home.room_index) and not home.unreachable_rooms()
    assert home.front_door.rooms[0] != "upstairs hall"


def test_wrong_input_is_refused_and_a_twin_is_not_overwritten(tmp_path):
    folder, out = tmp_path, tmp_path / "twin.yaml"
    (folder / "sensors.csv").write_text("sensor,type,room\nM1,motion,kitchen")
    assert "--sensors" in run("twin", "--out", out).stderr
    result = run("twin", "--sensors", folder / "sensors.csv", "--residents", 9, "--out", out)
    assert (result.exit_code, "1 to 6 residents" in result.stderr) == (2, True)
    out.write_text("mine")
    assert run("twin", "--sensors", folder / "sensors.csv", "--out", out).exit_code == 2
    assert out.read_text() == "mine"


def test_it_takes_on_the_times_for_which_sensors_stay_on_and_off():
    rooms = ("kitchen", "bathroom", "bedroom", "living room")
    slow = [{"kind": "motion", "room": r, "holds": [4, 5, 9], "recoveries": [2]} for r in rooms]
    _, real = recorded(days=10, home=FLAT_FILE, sensors=slow)
    events = lived_in(fit_twin(real, residents=1), 10).table("events")
    seconds = events.groupby("sensor", observed=True)["time"].diff().dt.total_seconds()
    on, off = (seconds[events["value"] == value].dropna() for value in ("OFF", "ON"))
    assert on.quantile([0.02, 0.5, 0.98]).tolist() == pytest.approx([4, 5, 9], rel=0.1)
    assert off.min() == pytest.approx(2, abs=0.05)


def test_a_walk_is_told_from_a_stay_while_a_housemate_fidgets():
    sensors = table(";".join(f"{n},motion,{'office' if n == 'Z' else 'hall'}" for n in "ABCDEFZ"))
    fired = [*"AZBZCZDZ", *"EZEZFZEZEZEZ"]
    listed = usable_sensors(sensors, None)[0]
    numbers = np.array(["ABCDEFZ".index(name) for name in fired])
    found = Firings(listed, numbers, np.ones(len(fired), bool), None)
    assert found.sensor[~found.is_staying].tolist() == [0, 1, 2, 3]
