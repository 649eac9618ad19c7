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
from dwellsim.cli import main
from dwellsim.recording import read_recording
from dwellsim.recording.sensor_table import describe_sensors
from dwellsim.simulation.homefile import home_from, read_home_file
from dwellsim.twin import Twin, build_twin
from dwellsim.twin.signals import Signals


def run(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments])


def table(text):
    rows = [[cell.strip() for cell in row.split(",")] for row in text.split(";")]
    return describe_sensors(pd.DataFrame(rows, columns=["sensor", "kind", "room"]))


def recorded(folder, days=21, **keys):
    """A dataset, and its motion and door events as someone would bring them."""
    dataset = dwellsim.generate(folder / "real", days=days, sensor_kinds=["motion", "door"], **keys)
    dataset.table("sensors")[["sensor", "kind", "room"]].to_csv(folder / "sensors.csv", index=False)
    assert (
        run("export", dataset.folder, "--format", "csv", "--out", folder / "real.csv").exit_code
        == 0
    )
    return dataset, read_recording(folder / "real.csv", folder / "sensors.csv")


def usual_hours(dataset):
    """When the day's first meal is cooked, and when the night's sleep begins."""
    activities = dataset.table("activities")
    hours = activities["start"].dt.hour + activities["start"].dt.minute / 60
    retiring = (activities["activity"] == "go_to_sleep") & (hours > 17)
    bedtimes = hours[retiring].groupby(activities["start"].dt.date).min()
    return hours[activities["activity"] == "cook_breakfast"].median(), bedtimes.median()


@pytest.fixture(scope="module")
def early_riser(tmp_path_factory):
    person = {"occupation": "retired", "wakes": "5:30", "bedtime": "21:00", "night_trips": 2}
    return recorded(tmp_path_factory.mktemp("real"), bedrooms=2, seed=3, residents=[person])


@pytest.fixture(scope="module")
def fitted(early_riser):
    return build_twin(early_riser[1].sensors, early_riser[1].unlabelled())


def test_labels_and_segment_boundaries_are_never_read(early_riser, fitted):
    real = early_riser[1]
    random = np.random.default_rng(0)
    scrambled = real.events.assign(
        label=random.permutation(real.events["label"].to_numpy()),
        segment=random.integers(0, 9, len(real.events)).cumsum(),
    )
    assert real.events["label"].nunique() > 10
    assert build_twin(real.sensors, replace(real, events=scrambled)) == fitted


def test_it_has_the_same_sensors_and_survives_being_written(early_riser, fitted, tmp_path):
    Twin(fitted).save(tmp_path / "twin.yaml")
    home, people = read_home_file(tmp_path / "twin.yaml")
    wanted = early_riser[1].sensors[["sensor", "kind", "room"]].to_numpy().tolist()
    assert [[s.name, s.kind, s.room] for s in home.sensors] == wanted
    assert (home.sensors, people) == (home_from(fitted).sensors, fitted.residents)


def test_it_finds_the_rhythm_the_doors_and_the_amount_of_events(early_riser, fitted, tmp_path):
    dataset, real = early_riser
    assert len(fitted.residents) == 1
    true_doors = {frozenset(doorway.rooms) for doorway in dataset.episode(0).home.doorways}
    doors = {frozenset(door.between) for door in fitted.doors}
    assert len(doors & true_doors) >= 0.7 * len(true_doors)
    Twin(fitted).save(tmp_path / "twin.yaml")
    made = dwellsim.generate(tmp_path / "out", home=tmp_path / "twin.yaml", days=21)
    assert len(made.table("events")) == pytest.approx(len(real.events), rel=0.25)
    # An unfitted twin goes to bed two hours later than this resident.
    assert usual_hours(made) == pytest.approx(usual_hours(dataset), abs=0.7)


@pytest.mark.parametrize("has_times", [True, False])
def test_it_finds_the_sensors_that_watch_the_bed(early_riser, has_times, tmp_path):
    dataset, real = early_riser
    events = real.events if has_times else real.events.assign(time=pd.NaT)
    twin = build_twin(real.sensors, replace(real, events=events), residents=1)
    Twin(twin).save(tmp_path / "twin.yaml")
    made = dwellsim.generate(tmp_path / "out", home=tmp_path / "twin.yaml", days=21)
    truth, guess = (
        data.table("events").query("activity == 'sleep'")["sensor"].value_counts(normalize=True)
        for data in (dataset, made)
    )
    assert truth.sub(guess, fill_value=0).abs().sum() / 2 < 0.25


def test_two_working_days_are_enough_to_build_from(tmp_path):
    _, real = recorded(tmp_path, days=2, residents=[{"occupation": "nurse"}])
    assert len(build_twin(real.sensors, real.unlabelled()).sensors) == len(real.sensors)


def test_it_counts_two_residents(tmp_path):
    _, real = recorded(tmp_path, bedrooms=3, residents=[{"occupation": "retired"}] * 2)
    assert len(build_twin(real.sensors, real.unlabelled()).residents) == 2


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
    home = home_from(build_twin(sensors))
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
@settings(max_examples=30)
def test_any_sensor_table_gives_a_home_that_can_be_lived_in(tmp_path_factory, rows, residents):
    sensors = pd.DataFrame(
        [(f"S{n}", *row) for n, row in enumerate(rows)], columns=["sensor", "kind", "room", "place"]
    )
    folder = tmp_path_factory.mktemp("twin")
    Twin(build_twin(sensors, residents=residents)).save(folder / "twin.yaml")
    dataset = dwellsim.generate(folder / "out", home=folder / "twin.yaml", days=1)
    assert dataset.table("sensors")["sensor"].tolist() == sensors["sensor"].tolist()
    assert dataset.table("activities")["resident"].nunique() == residents


HOUSE = (
    "kitchen,pantry,living room,family room,dining room,master bedroom,master bathroom,walk-in "
    "closet,guest bedroom,bedroom 2,guest bathroom,toilet,office/TV room,hallway,upstairs hall,"
    "stairs,front entrance,garage door,laundry"
)


@given(st.lists(st.sampled_from(HOUSE.split(",")), min_size=11, unique=True))
def test_a_large_house_gets_a_plan_with_its_front_door_downstairs(names):
    sensors = table(";".join(f"M{n},motion,{room}" for n, room in enumerate(names * 3)))
    home = home_from(build_twin(sensors))
    assert set(names) <= set(home.room_index) and not home.unreachable_rooms()
    assert home.front_door.rooms[0] != "upstairs hall"


def test_wrong_input_is_refused_and_a_twin_is_not_overwritten(early_riser, tmp_path):
    folder, out = early_riser[0].folder.parent, tmp_path / "twin.yaml"
    assert "--sensors" in run("twin", "--out", out).stderr
    result = run("twin", "--sensors", folder / "sensors.csv", "--residents", 9, "--out", out)
    assert (result.exit_code, "1 to 4 residents" in result.stderr) == (2, True)
    out.write_text("mine")
    assert run("twin", "--sensors", folder / "sensors.csv", "--out", out).exit_code == 2
    assert out.read_text() == "mine"


def test_it_takes_on_the_times_for_which_sensors_stay_on_and_off(tmp_path):
    rooms = ("kitchen", "bathroom", "bedroom", "living room")
    slow = [{"kind": "motion", "room": r, "holds": [4, 5, 9], "recoveries": [2]} for r in rooms]
    _, real = recorded(tmp_path, days=10, home=FLAT_FILE, sensors=slow)
    Twin(build_twin(real.sensors, real.unlabelled())).save(tmp_path / "twin.yaml")
    made = dwellsim.generate(tmp_path / "out", home=tmp_path / "twin.yaml", days=10)
    events = made.table("events")
    seconds = events.groupby("sensor", observed=True)["time"].diff().dt.total_seconds()
    on, off = (seconds[events["value"] == value].dropna() for value in ("OFF", "ON"))
    assert on.quantile([0.02, 0.5, 0.98]).tolist() == pytest.approx([4, 5, 9], rel=0.1)
    assert off.min() == pytest.approx(2, abs=0.05)


def test_a_walk_is_told_from_a_stay_while_a_housemate_fidgets():
    sensors = table(";".join(f"{n},motion,{'office' if n == 'Z' else 'hall'}" for n in "ABCDEFZ"))
    fired = [*"AZBZCZDZ", *"EZEZFZEZEZEZ"]
    signals = Signals(pd.DataFrame({"sensor": fired, "value": "ON", "time": pd.NaT}), sensors)
    assert [name for name, count in signals.passed.items() if count] == [*"ABCD"]
