"""The virtual IMU against motions whose readings are known in closed form."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from dwellsim._base.errors import InputError
from dwellsim.wearable import imu
from dwellsim.wearable.animation import Animation
from dwellsim.wearable.body import Body
from dwellsim.wearable.imu import Device, G, record, stream
from dwellsim.wearable.motion import BoneTrack
from dwellsim.wearable.mount import PLACEMENTS, Mount

ANGLES = st.tuples(*[st.floats(-360, 360)] * 3)
BONE, IDEAL = Mount("bone"), Device.ideal()
UP = np.array([0, 1.0, 0])


@dataclass
class Formula:
    """A Motion from functions of a column of times."""

    position: object = lambda t: t * [0, 0, 0]
    rotation: object = lambda t: Rotation.identity(len(t))
    seconds: float = 10
    rate: float = 100
    bandwidth: float = 40

    def track(self, bone, times):
        return BoneTrack(self.position(times[:, None]), self.rotation(times[:, None]).as_matrix())


def euler(degrees):
    return Rotation.from_euler("XYZ", degrees, degrees=True)


def bounce(hertz, amplitude=1.0):
    """An upward acceleration of `amplitude` times a sine."""
    w = 2 * np.pi * hertz
    return Formula(lambda t: -amplitude * np.sin(w * t) / w**2 * UP, rate=400)


@given(ANGLES, ANGLES, st.floats(0, 2))
def test_at_rest_it_reads_g_upwards_in_any_orientation(bone, sensor, slack):
    still = Formula(rotation=lambda t: euler(np.tile(bone, (len(t), 1))), seconds=1)
    values = record(still, Mount("bone", (0.1, 0.2, 0.3), slack=slack).turned(sensor), IDEAL).values
    np.testing.assert_allclose(np.linalg.norm(values[:, :3], axis=1), G, atol=1e-6)
    assert np.abs((euler(bone) * euler(sensor)).apply(values[:, :3]) - G * UP).max() < 1e-6
    assert np.abs(values[:, 3:]).max() < 1e-9


@given(ANGLES)
def test_free_fall_reads_zero_even_while_tumbling(degrees):
    thrown = Formula(
        lambda t: t * [2, 5, 1] - G / 2 * t**2 * UP,
        lambda t: euler(degrees) * Rotation.from_rotvec(t * [1, 2, 3]),
        seconds=2,
    )
    values = record(thrown, BONE, IDEAL).values
    assert np.abs(values - [0, 0, 0, 1, 2, 3]).max() < 1e-4


@given(st.floats(0.1, 1.5), st.floats(-8, 8), st.sampled_from([20, 50, 33.3, 200]))
def test_a_turntable_gives_the_centripetal_term_and_its_rate(radius, rate_of_turn, rate):
    table = Formula(rotation=lambda t: Rotation.from_rotvec(t * rate_of_turn * UP))
    values = record(table, Mount("bone", (radius, 0, 0)), Device.ideal(rate)).values
    expected = [-(rate_of_turn**2) * radius, G, 0, 0, rate_of_turn, 0]
    assert np.abs(values[int(rate) : -int(rate)] - expected).max() < 1e-3


@pytest.mark.parametrize("axis", np.eye(3).tolist())
def test_whole_turns_about_each_axis_pass_every_wrap_and_gimbal_lock(axis):
    wheel = Formula(rotation=lambda t: Rotation.from_rotvec(3 * t * axis))
    arm = 0.5 * np.roll(axis, 1)
    readings = record(wheel, Mount("bone", tuple(arm)), IDEAL)
    gravity = wheel.rotation(readings.time[:, None]).inv().apply(G * UP)
    assert np.abs(readings.values[:, :3] - (gravity - 9 * arm))[50:-50].max() < 1e-4
    assert np.abs(readings.values[:, 3:] - 3 * np.array(axis)).max() < 1e-4


@pytest.mark.parametrize("hertz", [1, 4, 5, 6, 10])
def test_the_low_pass_is_a_butterworth_with_no_delay(hertz):
    readings = record(bounce(hertz), BONE, Device.ideal(50, cutoff=5))
    gain = 1 / (1 + (hertz / 5) ** 8)  # fourth order, run forwards and then backwards
    expected = G + gain * np.sin(2 * np.pi * hertz * readings.time)
    assert np.abs(readings.values[:, 1] - expected)[50:-50].max() < 2e-3


def test_detail_beyond_the_device_does_not_alias():
    values = record(bounce(19), BONE, Device.ideal(20)).values
    assert np.abs(values[20:-20, 1] - G).max() < 0.01


def test_noise_and_bias_have_the_stated_sizes():
    device = Device(noise=(0.2, 0.01), bias=(0.5, 0.05))
    runs = np.array([record(Formula(), BONE, device, seed).values for seed in range(60)])
    errors = runs - [0, G, 0, 0, 0, 0]
    np.testing.assert_allclose(errors.std(axis=1).mean(axis=0), [0.2] * 3 + [0.01] * 3, rtol=0.03)
    np.testing.assert_allclose(errors.mean(axis=1).std(axis=0), [0.5] * 3 + [0.05] * 3, rtol=0.3)


def test_readings_saturate_at_the_range():
    values = record(bounce(1, 30), BONE, replace(IDEAL, limit=(2 * G, 1))).values
    assert (values[:, 1].min(), values[:, 1].max()) == (-2 * G, 2 * G)


def test_a_loose_sensor_follows_slow_movement_and_rattles_with_fast():
    loose = Mount("bone", slack=1)

    def departure(hertz):
        tight, shaken = (record(bounce(hertz), mount, IDEAL).values for mount in (BONE, loose))
        return (shaken - tight)[50:-50].std(axis=0)

    assert departure(0.5).max() < 0.01
    assert departure(9)[1] > 0.3
    assert departure(9)[3:].max() > 0.02


@pytest.mark.parametrize("rate", [1, 20, 50, 128])
def test_chunks_join_without_a_seam(monkeypatch, rate):
    plan = [("walking", 41), ("sitting", 9), ("lying", 60), ("upstairs", 70), ("fallen", 20)]
    arguments = Animation.of(Body(), plan), PLACEMENTS["phone"], Device(rate)
    monkeypatch.setattr(imu, "_CHUNK", 10**6)
    whole = record(*arguments)
    monkeypatch.setattr(imu, "_CHUNK", 500)
    assert len(list(stream(*arguments))) > 2
    pieces = record(*arguments)
    np.testing.assert_allclose(pieces.time, np.arange(200 * rate) / rate)
    np.testing.assert_allclose(pieces.values, whole.values, atol=1e-4)


@pytest.mark.parametrize(
    "settings",
    [{"rate": 0}, {"rate": np.nan}, {"cutoff": 25}, {"noise": (-1, 0)}, {"limit": (0, 1)}],
)
def test_an_impossible_device_is_refused(settings):
    with pytest.raises(InputError):
        Device(**settings)
