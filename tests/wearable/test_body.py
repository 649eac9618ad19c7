import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import periodogram

from dwellsim._base.errors import InputError
from dwellsim.wearable.animation import Animation
from dwellsim.wearable.body import Body
from dwellsim.wearable.imu import Device, G, record
from dwellsim.wearable.mount import PLACEMENTS, Mount
from dwellsim.wearable.moves import MOVES
from dwellsim.wearable.skeleton import BONES

PLANS = st.lists(st.tuples(st.sampled_from(list(MOVES)), st.floats(0.2, 6)), min_size=1, max_size=6)


def wear(plan, placement="belt", body=None):
    return record(Animation.of(body or Body(), plan), PLACEMENTS[placement], Device.ideal())


def steps_a_second(activity, body):
    hertz, power = periodogram(wear([(activity, 40)], body=body).values[:, 1], 50)
    return np.average(hertz[hertz < 3.4], weights=power[hertz < 3.4] ** 2)


def test_cadence_follows_gait_pace_and_height():
    usual = steps_a_second("walking", Body())
    assert 1.6 < usual < 2.1
    assert 2.4 < steps_a_second("jogging", Body()) < 3.1
    assert steps_a_second("walking", Body(pace=0.64)) == pytest.approx(0.8 * usual, rel=0.03)
    assert steps_a_second("walking", Body(height=1.4)) > 1.08 * usual


@pytest.mark.parametrize(
    ("activity", "placement", "up"),
    [
        ("standing", "phone", (0, -1, 0)),  # MotionSense's phones are top edge down
        ("sitting", "phone", (-0.5, -0.3, 0.8)),
        ("standing", "chest", (1, 0, 0.2)),  # and these four are DSADS's axes
        ("standing", "wrist", (0.9, 0.4, 0)),
        ("standing", "knee", (-1, 0, 0)),
        ("sitting", "knee", (-0.4, 0.9, 0)),
        ("standing", "belt", (0, 1, 0)),
    ],
)
def test_gravity_lies_where_the_real_datasets_have_it(activity, placement, up):
    people = [wear([(activity, 1)], placement, Body.random(seed)).values for seed in range(20)]
    np.testing.assert_allclose(np.mean(people, axis=(0, 1))[:3] / G, up, atol=0.2)


def test_a_lying_body_is_level():
    assert abs(wear([("lying", 5)]).values[:, 1].mean()) < 1.5


@pytest.mark.parametrize(("activity", "sign"), [("upstairs", 1), ("downstairs", -1)])
def test_stairs_rise_and_fall(activity, sign):
    hips = Animation.of(Body(), [(activity, 10)]).track("hips", np.linspace(0, 10, 500))
    assert 2 < sign * (hips.position[-1, 1] - hips.position[0, 1]) < 5


def test_a_standing_body_has_its_feet_on_the_floor_and_its_left_on_the_left():
    standing = Animation.of(Body(height=1.6), [("standing", 1)])
    place = {bone: standing.track(bone, np.array([0, 0.02])).position[0] for bone in BONES}
    assert 0 < place["left_foot"][1] < 0.12
    assert 1.3 < place["head"][1] < 1.5
    assert place["left_hand"][0] > 0.1 > -0.1 > place["right_hand"][0]


@given(PLANS, st.sampled_from(BONES), st.integers(0, 99))
def test_no_change_of_move_makes_a_bone_jump(plan, bone, seed):
    motion = Animation.of(Body.random(seed), plan)
    track = motion.track(bone, np.arange(0, motion.seconds, 0.005))
    assert np.linalg.norm(np.diff(track.position, axis=0), axis=1).max() < 0.005 * 15
    assert np.abs(track.rotation @ track.rotation.swapaxes(1, 2) - np.eye(3)).max() < 1e-9


@pytest.mark.parametrize("before", ["standing", "walking"])
def test_a_fall_is_a_drop_then_an_impact_then_stillness(before):
    readings = wear([(before, 5), ("fallen", 5)])
    force = np.linalg.norm(readings.values[:, :3], axis=1) / G
    assert 3 < force.max() < 8
    assert readings.time[force.argmax()] == pytest.approx(5, abs=0.1)
    assert force[(readings.time > 4.4) & (readings.time < 4.95)].min() < 0.75
    assert np.abs(force[readings.time > 6.5] - 1).max() < 0.02


def test_the_seed_picks_the_style():
    first, again, other = (wear([("walking", 3)], body=Body(seed=s)).values for s in (1, 1, 2))
    assert np.array_equal(first, again)
    assert np.abs(first - other).max() > 1


def test_unknown_names_get_a_suggestion():
    with pytest.raises(InputError, match="did you mean 'upstairs'"):
        Animation.of(Body(), [("up stairs", 1)])
    with pytest.raises(InputError, match="did you mean 'left_hand'"):
        record(Animation.of(Body(), [("walking", 1)]), Mount("LeftHand"), Device())
