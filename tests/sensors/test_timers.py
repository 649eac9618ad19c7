"""Motion sensors with their own times on and off, and with their own keenness for walkers."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tests.sensors.stage import FLAT, fed_in_stretches, lived, rows

from dwellsim import InputError, Simulation
from dwellsim._base.clock import DAY
from dwellsim.sensors.events import OFF, ON
from dwellsim.sensors.sensing import Sensing
from dwellsim.sensors.settings import SensorSettings


@pytest.fixture(scope="module")
def trace():
    return lived(2, residents=2)


def sensing(**keys):
    sensor = {"kind": "motion", "room": "kitchen", **keys}
    return Sensing(SensorSettings(sensors=[sensor]).fit(FLAT), "pir", 1)


def test_firings_last_as_long_as_the_given_times_are_spread(trace):
    lengths = np.diff(sensing(holds=[1, 2, 8]).feed(trace)["time"])[::2] / 1000
    assert len(lengths) > 500
    assert np.quantile(lengths, [0, 0.25, 0.5, 1]) == pytest.approx([1, 2**0.5, 2, 8], rel=0.15)


@pytest.mark.parametrize("keys", [{"hold": 2}, {"holds": [2]}])
def test_a_sensor_is_blind_while_it_recovers(trace, keys):
    pauses = np.diff(sensing(recoveries=[60], **keys).feed(trace)["time"])[1::2]
    assert len(pauses) > 20 and pauses.min() == 60_000


tables = st.lists(st.floats(0.05, 100), min_size=1, max_size=4)


@settings(max_examples=15)
@given(tables, tables, st.lists(st.integers(1, 2 * DAY - 1), min_size=2, max_size=6))
def test_values_alternate_however_the_trace_is_cut(trace, holds, recoveries, cuts):
    whole = sensing(holds=holds, recoveries=recoveries).feed(trace)
    assert (whole["value"][::2] == ON).all() and (whole["value"][1::2] == OFF).all()
    parts = fed_in_stretches(sensing(holds=holds, recoveries=recoveries), trace, cuts)
    is_same = rows(parts) == rows(whole)  # Kept apart, so that a failure prints no long lists.
    assert is_same


def test_walkers_can_be_seen_by_a_sensor_that_misses_everyone_else():
    def firings(**keys):
        simulation = Simulation(FLAT)
        simulation.add_sensor(kind="motion", room="kitchen", sees={"room": 1}, **keys)
        simulation.do("walk", "fridge")
        simulation.wait(600)
        return len(simulation.events())

    assert firings(sensitivity=0) == 0
    assert firings(sensitivity=0, walking_sensitivity=1) == 2


@pytest.mark.parametrize(
    ("sensor", "message"),
    [
        ({"kind": "motion", "room": "hall", "hold": 2, "holds": [1, 3]}, "not both"),
        ({"kind": "presence", "room": "hall", "holds": [1, 3]}, "`holds` is for motion"),
    ],
)
def test_timers_that_would_be_ignored_are_refused(sensor, message):
    with pytest.raises(InputError, match=message):
        Simulation(FLAT).add_sensor(**sensor)


def test_a_zone_whose_number_is_mistyped_is_an_unknown_object():
    with pytest.raises(InputError, match="did you mean 'sofa'"):
        Simulation().add_sensor("motion", room="living room", sees={"sofa x2": 1})
