import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import periodogram

import dwellsim
from dwellsim._base.errors import InputError
from dwellsim.wearable.animation import Animation
from dwellsim.wearable.body import Body
from dwellsim.wearable.falls import Fall
from dwellsim.wearable.gestures import task_of
from dwellsim.wearable.imu import Device, G, record
from dwellsim.wearable.mount import PLACEMENTS, Mount
from dwellsim.wearable.moves import MOVES
from dwellsim.wearable.skeleton import BONES

PLANS = st.lists(st.tuples(st.sampled_from(list(MOVES)), st.floats(0.2, 6)), min_size=1, max_size=6)


def wear(plan, placement="belt", body=None, task="none"):
    motion = Animation.of(body or Body(), plan, task=task)
    return record(motion, PLACEMENTS[placement], Device.ideal())


def force(readings):
    return np.linalg.norm(readings.values[:, :3], axis=1) / G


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
    np.testing.assert_allclose(np.median(people, axis=(0, 1))[:3] / G, up, atol=0.2)


def test_a_lying_body_is_level():
    assert abs(wear([("lying", 5)]).values[:, 1].mean()) < 1.5


@pytest.mark.parametrize(("activity", "sign"), [("upstairs", 1), ("downstairs", -1)])
def test_stairs_rise_and_fall(activity, sign):
    hips = Animation.of(Body(), [(activity, 10)]).track("hips", np.linspace(0, 10, 500))
    assert 1.5 < sign * (hips.position[-1, 1] - hips.position[0, 1]) < 5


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


@pytest.mark.parametrize("before", ["standing", "walking", "sitting", "lying"])
def test_a_fall_is_a_drop_then_an_impact_then_settling(before):
    falls = [wear([(before, 5), ("fallen", 8)], body=Body(seed=seed)) for seed in range(20)]
    time, forces = falls[0].time, np.array([force(fall) for fall in falls])
    peaks = forces.max(axis=1)
    assert 1.5 < peaks.min() < peaks.max() / 2 < 8
    assert np.median(time[forces.argmax(axis=1)]) == pytest.approx(5, abs=0.1)
    assert np.median(forces[:, (time > 4.2) & (time < 5)].min(axis=1)) < 0.7
    assert np.median(forces[:, (time > 5.25) & (time < 6.25)].std(axis=1)) > 0.1
    assert np.abs(forces[:, time > 9] - 1).max() < 0.05


def test_falls_go_every_way():
    ends = [wear([("standing", 3), ("fallen", 4)], body=Body(seed=seed)) for seed in range(30)]
    up = np.array([end.values[-1, :3] for end in ends]) / G
    assert (np.abs(up[:, 1]) < 0.5).mean() > 0.7
    for axis in (0, 2):  # on either side, and on the front or the back
        assert up[:, axis].min() < -0.85
        assert up[:, axis].max() > 0.85


def test_the_cause_of_a_fall_suits_the_move_before_it():
    rng = np.random.default_rng(0)
    causes = {
        move: {Fall(move, rng).cause for _ in range(20)} for move in MOVES if move != "fallen"
    }
    assert causes["walking"] == {"trip", "slip", "faint"}
    assert causes["lying"] == {"out_of_bed"}


@pytest.mark.parametrize(("move", "placement"), [("sitting", "watch"), ("standing", "belt")])
def test_ordinary_life_has_shocks_as_great_as_a_falls(move, placement):
    assert force(wear([(move, 600)], placement, task="varied")).max() > 3.5
    assert force(wear([(move, 600)], placement, task="none")).max() < 1.2


def test_each_task_has_its_own_hand_movement():
    def wrist(task):
        return wear([("sitting", 240)], "watch", task=task).values

    def rhythm(values):
        hertz, power = periodogram(values[:, 3:], 50, axis=0)
        return np.average(hertz[hertz > 1], weights=power[hertz > 1].sum(axis=1) ** 2)

    brushing, cooking, eating, typing = map(
        wrist, ("brushing_teeth", "cooking", "eating", "typing")
    )
    assert rhythm(brushing) > 3.5 > 2.5 > rhythm(cooking)
    raised = [(values[:, 0] > 0.6 * G).mean() for values in (eating, typing)]
    assert raised[0] > 0.1 > raised[1]
    assert np.median(typing[:, 2]) > 0.7 * G  # The watch faces up.


@pytest.mark.parametrize(
    ("activity", "task"),
    [
        ("brush_teeth", "brushing_teeth"),
        ("wash_dinner_dishes", "washing"),
        ("cook_lunch", "cooking"),
        ("Eat breakfast", "eating"),
        ("use_computer", "typing"),
        ("watch_tv", "idle"),
    ],
)
def test_an_activitys_name_gives_its_task(activity, task):
    assert task_of(activity) == task


def test_an_old_gait_is_more_than_a_slow_one():
    def gait(**keys):
        bodies = [Body(seed=seed, **keys) for seed in range(8)]
        chests = np.array([wear([("walking", 20)], "chest", body).values for body in bodies])
        styles = [body.style("walking") for body in bodies]
        sway = chests[..., 1].std(axis=1).mean() / chests[..., 0].std(axis=1).mean()
        speed, strides = np.mean([(style.speed, style.strides) for style in styles], axis=0)
        return speed, strides, chests[..., 2].mean(), sway

    (speed, strides, lean, sway), slow = gait(age=90), gait(pace=0.65)
    assert speed == pytest.approx(slow[0], rel=0.01)
    assert strides > 1.1 * slow[1]  # So the steps are shorter.
    assert lean < slow[2] - 2
    assert sway > 1.3 * slow[3]


def test_a_belt_is_worn_askew_unless_it_is_ideal():
    def tilt(seed, ideal):
        sensor = dwellsim.Wearable("belt", ideal=ideal)
        up = dwellsim.synthesize_imu("standing:1", sensor, seed=seed).to_pandas().ay.mean()
        return np.degrees(np.arccos(min(up / G, 1)))

    assert 8 < np.median([tilt(seed, False) for seed in range(30)]) < 16
    assert np.median([tilt(seed, True) for seed in range(10)]) < 4


def test_the_seed_picks_the_style():
    first, again, other = (wear([("walking", 3)], body=Body(seed=s)).values for s in (1, 1, 2))
    assert np.array_equal(first, again)
    assert np.abs(first - other).max() > 1


def test_unknown_names_get_a_suggestion():
    with pytest.raises(InputError, match="did you mean 'upstairs'"):
        Animation.of(Body(), [("up stairs", 1)])
    with pytest.raises(InputError, match="did you mean 'left_hand'"):
        record(Animation.of(Body(), [("walking", 1)]), Mount("LeftHand"), Device())
