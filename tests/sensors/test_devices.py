from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tests.sensors.stage import FLAT, fed_in_stretches, lived, rows

from dwellsim import InputError, generate_home, simulate
from dwellsim._base.clock import DAY, SECOND
from dwellsim.sensors.devices import devices
from dwellsim.sensors.events import OFF, ON
from dwellsim.sensors.settings import SensorSettings

DAYS = 6
KITCHEN = {"room": "kitchen", "name": "one"}


@pytest.fixture(scope="module")
def trace():
    return lived(DAYS)


def sensing(*sensors):
    chosen = SensorSettings(sensors=sensors)
    return chosen.open_sensing(chosen.fit(FLAT), 1, DAYS * DAY)


def periods(events):
    ends = events["time"][events["value"] == OFF]
    return events["time"][events["value"] == ON][: len(ends)], ends


@pytest.mark.parametrize("model", [m for m, device in devices().items() if device.blind])
def test_a_motion_sensor_is_blind_after_each_detection(trace, model):
    """It is on from a detection until `hold` after one that came at least `blind` later."""
    device = devices()[model]
    starts, ends = periods(sensing({"model": model, **KITCHEN}).feed(trace))
    extra = (ends - starts) / SECOND - device.hold
    assert extra.min() == 0 and extra.max() > device.blind
    assert not any((extra > 0) & (extra < device.blind - 1))


def test_a_recovering_sensor_does_not_fire_after_everyone_has_left(trace):
    quick, slow = (
        periods(sensing({"kind": "motion", "recoveries": [blind], **KITCHEN}).feed(trace))
        for blind in (0.55, 60)
    )
    latest = np.searchsorted(quick[0], slow[0] + SECOND, side="right") - 1
    assert len(slow[0]) > 50 and all(slow[0] <= quick[1][latest] + SECOND)


def test_a_polled_plug_reports_only_at_its_interval(trace):
    events = sensing({"model": "Tuya Plug", "object": "fridge"}).feed(trace)
    assert len(events) > 100 and not any(np.diff(events["time"]) % (60 * SECOND))


def test_a_mat_with_holds_flickers_only_while_it_is_sat_on(trace):
    mat = {"kind": "pressure", "object": "bed"}
    steady = periods(sensing(mat).feed(trace))
    starts, ends = periods(sensing(mat | {"holds": [600], "recoveries": [5]}).feed(trace))
    night = np.searchsorted(steady[0], starts, side="right") - 1
    whole = night < len(steady[1]) - 1
    assert len(starts) > 40 * DAYS and all(ends[whole] <= steady[1][night[whole]])
    assert np.median(ends - starts) == 600 * SECOND


@pytest.mark.parametrize("per_use", [0.5, 1.5, 4])
def test_sensitivity_is_the_reports_for_each_use(trace, per_use):
    mats = [{"kind": "pressure", "object": seat} for seat in ("toilet", "sofa", "bed", "chair")]
    usual = sensing(*mats).feed(trace)
    changed = sensing(*(mat | {"sensitivity": per_use} for mat in mats))
    assert len(changed.feed(trace)) == pytest.approx(per_use * len(usual), rel=0.25)
    assert changed.fault_log is None


@settings(max_examples=8)
@given(st.lists(st.integers(1, DAYS * DAY - 1), min_size=1, max_size=6))
def test_the_events_are_the_same_however_the_trace_is_cut(trace, cuts):
    sensors = [
        {"model": "aqara-p1", "resolution": 1, **KITCHEN},
        {"model": "tuya-plug", "room": "hall"},
        {"kind": "pressure", "object": "bed", "holds": [5, 600], "sensitivity": 0.7},
        {"kind": "door", "object": "fridge", "sensitivity": 3},
    ]
    events = sensing(*sensors).feed(trace)
    assert not any(events["time"][events["sensor"] == 0] % SECOND)
    assert rows(fed_in_stretches(sensing(*sensors), trace, cuts)) == rows(events)


@pytest.mark.parametrize(
    ("sensor", "message"),
    [
        ({"model": "aqara p2"}, "did you mean 'aqara-p1'"),
        ({"model": "aqara-p1", "kind": "door"}, "is a motion sensor, not a door"),
        ({"model": "aqara-p1", "hold": 5}, "blind for 30 s"),
        ({"kind": "door", "object": "back door"}, "has no back door"),
    ],
)
def test_mistakes_are_named(sensor, message):
    with pytest.raises(InputError, match=message):
        simulate(home=FLAT, days=1, sensors=[KITCHEN | sensor])


def test_the_consumer_layout_has_six_to_ten_devices_that_differ_between_homes():
    homes = [SensorSettings(layout="consumer").fit(generate_home(seed)) for seed in range(40)]
    assert {len(home.sensors) for home in homes} == {6, 7, 8, 9, 10}
    assert {s.model for home in homes for s in home.sensors} == devices().keys() - {"casas"}
    assert all(home.front_door.object in {s.object for s in home.sensors} for home in homes)


def test_a_layout_knows_the_other_words_for_furniture():
    objects = [replace(o, kind="couch") if o.kind == "sofa" else o for o in FLAT.objects]
    older, usual = (SensorSettings().fit(h) for h in (replace(FLAT, objects=(*objects,)), FLAT))
    assert older.sensors == usual.sensors
