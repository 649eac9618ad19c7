import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tests.sensors.stage import FLAT, FLAT_FILE, fed_in_stretches, lived, rows

import dwellsim
from dwellsim import InputError
from dwellsim._base.clock import DAY, HOUR, SECOND
from dwellsim.sensors.channel import FAULT_NAMES
from dwellsim.sensors.events import FAULT, NUMBER, ON, PET
from dwellsim.sensors.settings import SensorSettings

DAYS = 20
HOME = SensorSettings(sensor_kinds=["motion", "door", "pressure", "humidity"]).fit(FLAT)
EVERY_FAULT = {
    **{"missed": 0.1, "false_trigger": 20, "stuck": 1, "delay": 0.1, "drift": 30, "pet": 10},
    "dead": 0,
    "outage": 0,
}


@pytest.fixture(scope="module")
def trace():
    return lived(DAYS)


@pytest.fixture(scope="module")
def sound(trace):
    return sensing().feed(trace)


def sensing(**faults):
    return SensorSettings(faults=faults).open_sensing(HOME, 5, DAYS * DAY)


def sensed(trace, **fault):
    """The events, and the log of the one fault."""
    (name,) = fault
    faulty = sensing(**fault)
    events = faulty.feed(trace)
    return events, faulty.fault_log[faulty.fault_log["fault"] == FAULT_NAMES.index(name)]


def about(count):
    """Within four standard deviations of a Poisson count."""
    return pytest.approx(count, abs=4 * count**0.5)


def during(events, log):
    inside = np.zeros(len(events), bool)
    for start, end, sensor in log[["start", "end", "sensor"]].tolist():
        inside |= (events["sensor"] == sensor) & (events["time"] >= start) & (events["time"] < end)
    return inside


def starts(events):
    return events[events["value"] % 2 == 0]


def test_faults_that_never_happen_change_nothing(trace, sound):
    assert rows(sensing(missed=0, stuck=0, drift=0).feed(trace)) == rows(sound)


def test_missed(trace, sound):
    events, log = sensed(trace, missed=0.2)
    before, after = ({*starts(e)[["time", "sensor"]].tolist()} for e in (sound, events))
    lost = before - after
    assert len(lost) == about(0.2 * len(starts(sound)))
    assert lost == {*log[["start", "sensor"]].tolist()}


def test_false_triggers(trace, sound):
    events, log = sensed(trace, false_trigger={"per_day": 5, "sensors": ["motion"]})
    false = starts(events[events["resident"] == FAULT])
    assert len(false) == about(5 * DAYS * sum(s.kind == "motion" for s in HOME.sensors))
    assert false[["time", "sensor"]].tolist() == log[["start", "sensor"]].tolist()
    assert rows(events[events["resident"] != FAULT]) == rows(sound)


@pytest.mark.parametrize("name", ["stuck", "dead"])
def test_spells_come_at_their_rate_and_silence_their_sensor(trace, sound, name):
    events, log = sensed(trace, **{name: {"per_day": 0.3, "hours": 1}})
    assert len(log) == about(0.3 * DAYS * len(HOME.sensors))
    assert (log["end"] - log["start"]).mean() == pytest.approx(HOUR, rel=0.1)
    assert during(sound, log).sum() > 100
    left = events[during(events, log)]
    assert all(left["resident"] == FAULT) and all(left["value"] % 2 == 0)
    assert len(left) > len(log) / 2 if name == "stuck" else not len(left)


def test_a_dead_sensor_stays_dead_by_default(trace, sound):
    events, log = sensed(trace, dead=0.05)
    assert len(log) == len({*log["sensor"]}) > 5 and all(log["end"] == DAYS * DAY)
    assert rows(events) == rows(sound[~during(sound, log)])


def test_an_outage_silences_every_sensor_at_once(trace, sound):
    events, log = sensed(trace, outage={"per_day": 4, "hours": 0.05})
    outages = {*log["start"]}
    assert len(outages) == about(4 * DAYS) and len(log) == len(outages) * len(HOME.sensors)
    assert len(events) < len(sound) and rows(events) == rows(sound[~during(sound, log)])


def test_delays(trace, sound):
    events, log = sensed(trace, delay={"chance": 0.02, "seconds": 3})
    assert len(log) == about(0.02 * len(sound))
    assert (log["end"] - log["start"]).mean() == pytest.approx(3 * SECOND, rel=0.15)
    assert {*log[["end", "sensor"]].tolist()} <= {*events[["time", "sensor"]].tolist()}


def test_duplicates(trace, sound):
    events, log = sensed(trace, duplicate=0.03)
    assert len(events) - len(sound) == len(log) == about(0.03 * len(sound))
    assert rows(events[events["resident"] != FAULT]) == rows(sound)


def test_drift(trace, sound):
    events, log = sensed(trace, drift=10)
    gains = (log["end"] - log["start"]) / log["start"] * DAY / SECOND
    assert gains.mean() == pytest.approx(10, rel=0.3)
    true, shown = (e["time"][e["sensor"] == 0][:500] for e in (sound, events))
    gain = gains[log["sensor"] == 0][-1]
    assert shown - true == pytest.approx(true / DAY * gain * SECOND, abs=2)


def test_a_pet_sets_off_motion_sensors_while_it_roams(trace, sound):
    events, log = sensed(trace, pet=6)
    assert len(log) == about(6 * DAYS)
    pets = events[(events["resident"] == PET) & (events["value"] == ON)]
    assert {HOME.sensors[number].kind for number in pets["sensor"]} == {"motion"}
    roam = np.searchsorted(log["start"], pets["time"], side="right") - 1
    assert (pets["time"] < log["end"][roam] + SECOND).mean() > 0.5  # It stirs in its sleep.
    shy, _ = sensed(trace, pet={"per_day": 6, "noticed": 0})
    assert rows(shy) == rows(sound)


def test_chatter_and_dropouts_keep_values_alternating(trace):
    events = sensing(**EVERY_FAULT, chatter=0.5, dropout=200).feed(trace)
    for number in range(len(HOME.sensors)):
        own = events["value"][(events["sensor"] == number) & (events["value"] != NUMBER)]
        assert all(np.diff(own) != 0)


def test_events_stay_in_order_and_alternate(trace):
    events = sensing(**EVERY_FAULT).feed(trace)
    assert all(np.diff(events["time"]) >= 0)
    for number in range(len(HOME.sensors)):
        own = events[(events["sensor"] == number) & (events["value"] != NUMBER)]
        assert all(np.diff(own["value"]) != 0)
        is_false = own["resident"] == FAULT
        assert all(is_false[1:][is_false[:-1] & (own["value"][:-1] % 2 == 0)])


@pytest.fixture(scope="module")
def two_days():
    faults, short = EVERY_FAULT | {"dead": 0.1, "outage": 1, "reversed": 0.2, "random": 3}, lived(2)
    return faults, short, sensing(**faults).feed(short)


@settings(max_examples=8)
@given(st.lists(st.integers(1, 2 * DAY - 1), min_size=1, max_size=6))
def test_faults_are_the_same_however_the_trace_is_cut(two_days, cuts):
    faults, short, events = two_days
    assert rows(fed_in_stretches(sensing(**faults), short, cuts)) == rows(events)


def test_the_dataset_holds_the_ground_truth(tmp_path):
    faults = {"false_trigger": 3, "pet": {}}
    dataset = dwellsim.generate(tmp_path, home=FLAT_FILE, days=2, faults=faults)
    events, truth = dataset.table("events"), dataset.table("faults")
    assert set(events["cause"]) == {"resident", "fault", "pet"}
    assert events["resident"].isna().equals(events["cause"] != "resident")
    false = events[(events["cause"] == "fault") & events["value"].isin(["ON", "OPEN"])]
    assert list(false["time"]) == list(truth["start"][truth["fault"] == "false_trigger"])


def test_a_misspelt_sensor_is_refused():
    with pytest.raises(InputError, match="did you mean 'motion'"):
        sensing(dead={"per_day": 1, "sensors": ["moton"]})


def test_true_is_not_taken_for_a_rate_of_one():
    with pytest.raises(InputError, match="takes its `chance` as a number"):
        dwellsim.Simulation(faults={"missed": True})


def test_reversed_sensors_swap_their_values(trace, sound):
    events, log = sensed(trace, reversed={"sensors": ["door", "humidity"]})
    doors = [number for number, sensor in enumerate(HOME.sensors) if sensor.kind == "door"]
    assert log["sensor"].tolist() == doors and all(log["end"] == DAYS * DAY)
    assert all(events["value"] == sound["value"] ^ np.isin(sound["sensor"], doors))


def test_chatter_follows_real_events_and_leaves_the_state_right(trace, sound):
    mats = [number for number, sensor in enumerate(HOME.sensors) if sensor.kind == "pressure"]
    events, log = sensed(trace, chatter={"chance": 0.5, "seconds": 0.1, "sensors": ["pressure"]})
    real = sound[np.isin(sound["sensor"], mats)]
    assert len(log) == pytest.approx(0.5 * 3 * len(real), rel=0.15)
    assert len(events) - len(sound) == pytest.approx(2 * len(log), rel=0.02)
    latest = real["time"][np.searchsorted(real["time"], log["start"]) - 1]
    assert all(log["start"] - latest < 1.1 * SECOND)


def test_dropouts_interrupt_only_what_is_active(trace):
    events, log = sensed(trace, dropout={"per_day": 100, "sensors": ["pressure"]})
    spans = trace.spans[trace.spans["seat"] >= 0]
    seated = spans[[FLAT.objects[seat].kind != "toilet" for seat in spans["seat"]]]
    assert len(log) == pytest.approx(100 * (seated["end"] - seated["start"]).sum() / DAY, rel=0.15)
    false = events[events["resident"] == FAULT]
    assert false["time"][false["value"] != ON].tolist() == log["start"].tolist()


def test_random_faults_differ_by_sensor_and_leave_a_given_fault_alone(trace, sound):
    faulty = sensing(random=3, duplicate=0)
    faulty.feed(trace)
    log = faulty.fault_log
    seen = {FAULT_NAMES[number] for number in log["fault"]}
    assert seen > {"missed", "false_trigger", "chatter", "reversed"} and "duplicate" not in seen
    false = np.bincount(log["sensor"][log["fault"] == FAULT_NAMES.index("false_trigger")])
    assert (false == 0).any() and false.max() > 10 * false[false > 0].min()
    assert rows(sensing(random=0).feed(trace)) == rows(sound)
