import re
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tests.sensors.stage import FLAT, FLAT_FILE, fed_in_stretches, lived, rows

import dwellsim
from dwellsim import InputError, Simulation
from dwellsim._base.clock import DAY
from dwellsim.sensors.kinds import KINDS
from dwellsim.sensors.sensing import Sensing
from dwellsim.sensors.settings import SensorSettings


def scene(*steps, **sensor):
    """The events of one sensor. A step is a verb and its objects, or seconds to wait."""
    simulation = Simulation(FLAT)
    simulation.add_sensor(**sensor)
    for step in steps:
        simulation.do(*step.split()) if isinstance(step, str) else simulation.wait(step)
    return simulation.events()


def numbers(events):
    return events["value"].astype(float).tolist()


def seconds(events):
    return (events["time"] - events["time"].iloc[0]).dt.total_seconds().tolist()


def using(thing, seconds):
    return f"walk {thing}", f"switchon {thing}", seconds, f"switchoff {thing}"


def test_an_item_is_absent_while_it_is_held():
    steps = ("walk fryingpan", "grab fryingpan", 30, "put fryingpan stove", 1)
    assert list(scene(*steps, kind="item", object="fryingpan")["value"]) == ["ABSENT", "PRESENT"]


def test_a_photocell_is_lit_while_its_cupboard_is_open():
    steps = ("walk closet", "open closet", "close closet", 1)
    assert list(scene(*steps, kind="photocell", object="closet")["value"]) == ["ON", "OFF"]


def test_a_less_sensitive_contact_reports_that_share_of_whole_uses():
    steps = ["walk fridge", *["open fridge", "close fridge"] * 200, 1]
    values = list(scene(*steps, kind="door", object="fridge", sensitivity=0.3)["value"])
    assert values == ["OPEN", "CLOSE"] * (len(values) // 2) and 40 < len(values) / 2 < 80


def test_a_lamp_gets_a_light_sensor_in_place_of_a_device_sensor():
    home = SensorSettings(sensor_kinds=["device", "light"]).fit(FLAT)
    fitted = {(sensor.kind, home.object(sensor.object).kind) for sensor in home.sensors}
    assert {("light", "lightswitch"), ("device", "stove")} <= fitted
    assert ("device", "lightswitch") not in fitted


def test_water_flows_while_the_shower_is_on():
    events = scene(*using("shower", 300), 5, kind="water", object="shower")
    before, during, after = numbers(events)
    assert before == after == 0 and 7 < during < 11
    assert list(events["cause"]) == ["environment", "resident", "resident"]


def test_a_meter_without_an_object_adds_up_the_whole_home():
    steps = ("walk stove", "switchon stove", *using("kettle", 30), "switchoff stove", 5)
    fridge, stove, both, stove_again, end = numbers(scene(*steps, kind="power", room="hall"))
    assert fridge == end < 150 and stove == stove_again > 1500 and both > stove + 1500


def test_a_cistern_refills_after_the_handle_is_let_go():
    events = scene(*using("toilet", 1), 100, kind="water", object="toilet")
    assert seconds(events)[2] - seconds(events)[1] == pytest.approx(45)


def test_radar_holds_a_still_person_whom_a_motion_sensor_loses():
    steps = ("walk bed", "lie bed", 3600, "walk fridge", 60)
    radar = scene(*steps, kind="presence", room="bedroom")
    assert list(radar["value"]) == ["ON", "OFF"] and seconds(radar)[1] > 3600
    motion = scene(*steps, kind="motion", room="bedroom")
    assert max(pd.Series(seconds(motion)).diff()[1::2]) < 60


def test_a_proximity_sensor_notices_only_whoever_is_right_there():
    sensor = {"kind": "proximity", "object": "stove"}
    assert scene("walk sofa", 60, **sensor).empty
    events = scene("walk stove", 60, "walk sofa", 5, **sensor)
    assert list(events["value"]) == ["ON", "OFF"] and 60 < seconds(events)[1] < 66


def test_a_remote_pulses_only_while_the_television_is_on():
    events = scene(*using("tv", 3600), 7200, kind="remote", object="tv")
    assert 8 < len(events) / 2 < 30 and seconds(events)[-1] < 3610


@pytest.mark.parametrize(
    ("kind", "room", "source", "rise"),
    [("humidity", "bathroom", "shower", 30), ("temperature", "kitchen", "stove", 2.5)],
)
def test_the_air_follows_a_source_and_recovers(kind, room, source, rise):
    levels = numbers(scene(*using(source, 1200), 3 * 3600, kind=kind, room=room))
    assert max(levels) > max(levels[0], levels[-1]) + rise
    elsewhere = numbers(scene(*using(source, 1200), kind=kind, room="bedroom"))
    assert max(elsewhere) - min(elsewhere) < rise / 4


def test_a_threshold_makes_an_on_off_sensor():
    steps = (*using("stove", 1200), 3 * 3600)
    events = scene(*steps, kind="temperature", object="stove", threshold=24)
    assert list(events["value"]) == ["ON", "OFF"]


def test_light_follows_the_sun_and_the_lamps():
    events = scene(*using("tablelamp", 60), 86_000, kind="illuminance", room="bedroom")
    assert numbers(events)[:3] == [0, 60, 0]
    assert 9 <= events["time"][events["value"].astype(float).idxmax()].hour <= 16
    assert numbers(events)[-1] <= 20


@pytest.fixture(scope="module")
def everything():
    patchy = [{"kind": "door", "object": "fridge", "sensitivity": 0.5}]
    home = SensorSettings(layout="dense", sensor_kinds=list(KINDS), sensors=patchy).fit(FLAT)
    trace = lived(2, residents=2)
    return home, trace, Sensing(home, "pir", 1).feed(trace)


def test_every_kind_reports_in_ordinary_days(everything):
    home, _, events = everything
    assert {home.sensors[number].kind for number in set(events["sensor"])} == set(KINDS)


@settings(max_examples=6)
@given(st.lists(st.integers(1, 2 * DAY - 1), min_size=2, max_size=6))
def test_events_are_the_same_however_the_trace_is_cut(everything, cuts):
    home, trace, events = everything
    assert rows(fed_in_stretches(Sensing(home, "pir", 1), trace, cuts)) == rows(events)


@pytest.mark.parametrize(
    ("sensor", "message"),
    [
        ({"kind": "humidty", "room": "hall"}, "did you mean 'humidity'"),
        ({"kind": "os.path", "room": "hall"}, "unknown kind of sensor"),
        ({"kind": "item", "object": "sofa"}, "lacks GRABBABLE"),
        ({"kind": "water", "object": "sofa"}, "goes on a faucet"),
        ({"kind": "temperature"}, "needs a `room` or an `object`"),
        ({"kind": "temperature", "room": "hall", "at": [0, 0]}, "outside 'hall'"),
    ],
)
def test_a_sensor_that_could_not_work_is_refused(sensor, message):
    with pytest.raises(InputError, match=message):
        Simulation(FLAT).add_sensor(**sensor)


def test_the_documented_kind_of_ones_own_works(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "sensors.md").read_text()
    module = re.search(r"```python\n(# dwellsim_noise.*?)```", page, re.DOTALL)[1]
    (tmp_path / "dwellsim_noise.py").write_text(module)
    monkeypatch.syspath_prepend(tmp_path)
    sensors = [{"kind": "noise", "room": "living room"}]
    events = dwellsim.generate(tmp_path / "out", home=FLAT_FILE, sensors=sensors).table("events")
    assert set(events["kind"]) == {"noise"} and {30, 55} <= set(numbers(events))
