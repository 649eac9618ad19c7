import tarfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from dwellsim._base.errors import InputError
from dwellsim.engine.trace import Poses
from dwellsim.wearable.animation import Animation
from dwellsim.wearable.body import Body
from dwellsim.wearable.bvh import read_bvh
from dwellsim.wearable.clip import UNITY_BONES, Clip, Loop, find_bones
from dwellsim.wearable.imu import Device, G, record
from dwellsim.wearable.mount import PLACEMENTS, Mount
from dwellsim.wearable.skeleton import BONES

IDEAL = Device.ideal()
DATA = Path(__file__).parents[1] / "data"
ARM = """HIERARCHY
ROOT Hub
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Yrotation Xrotation
  JOINT Rim
  {
    OFFSET 50 0 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 1 0 0
    }
  }
}
MOTION
Frames: %d
Frame Time: 0.01
%s
"""


def arm_text(frames):
    return ARM % (len(frames), "\n".join(" ".join(map(str, frame)) for frame in frames))


def turntable(frames=400):
    """2 rad/s about y, as the Euler angles that an exporter finds: they flip every half turn."""
    turns = Rotation.from_rotvec(np.arange(frames)[:, None] * [0, 0.02, 0])
    angles = turns.as_euler("ZYX", degrees=True)
    assert frames < 100 or np.abs(np.diff(angles, axis=0)).max() > 170
    return np.hstack([angles * 0, angles, angles * 0]).round(6)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("bvh") / "clip.bvh"

    def read(text, unit=0.01):
        path.write_bytes(text.encode())
        return read_bvh(path, unit=unit)

    return read


def test_circular_motion_in_a_file_whose_euler_angles_wrap(read):
    values = record(read(arm_text(turntable())), Mount("Rim"), IDEAL).values
    assert np.abs(values - [-2, G, 0, 0, 2, 0])[25:-25].max() < 1e-3


def test_a_loop_carries_a_turn_on(read):
    values = record(Loop(read(arm_text(turntable())), 20), Mount("Rim"), IDEAL).values
    assert len(values) == 1000
    assert np.abs(values - [-2, G, 0, 0, 2, 0])[25:-25].max() < 0.5


@given(st.lists(st.floats(-180, 180), min_size=9, max_size=9))
def test_channels_apply_in_the_order_listed(read, frame):
    rim = read(arm_text([frame] * 8)).track("Rim", np.array([0.0]))
    hub = Rotation.from_euler("ZYX", frame[3:6], degrees=True)
    expected = hub * Rotation.from_euler("ZXY", frame[6:], degrees=True)
    np.testing.assert_allclose(rim.rotation[0], expected.as_matrix(), atol=1e-9)
    np.testing.assert_allclose(rim.position[0] * 100, frame[:3] + hub.apply([50, 0, 0]), atol=1e-9)


def test_an_opening_rest_pose_is_dropped(read):
    frames = turntable()[100:]
    assert read(arm_text(frames)).frames == 300
    for held in (1, 30):
        assert read(arm_text([*np.zeros((held, 9)), *frames])).frames == 300


def test_a_still_opening_that_leads_into_the_motion_is_kept(read):
    assert read(arm_text([*np.zeros((30, 9)), *turntable()])).frames == 430


def test_a_clip_that_never_returns_to_a_pose_is_not_repeated(read):
    with pytest.raises(InputError, match="never returns"):
        Loop(read(arm_text(turntable(150))), 20)


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\n\n").replace(" ", "\t"),
        lambda text: text.replace("Rim\n  {", "Rim{").replace("Frames:", "FRAMES :"),
        lambda text: text.replace("Frames: ", "Frames:").replace("Frame Time: 0", "FrameTime:"),
        lambda text: "# Take 3\n" + text.replace("End Site", "End Site of the rim"),
    ],
)
def test_other_spellings_read_the_same(read, respell):
    text = arm_text(turntable(10))
    assert np.array_equal(*(read(t).tracks["Rim"].position for t in (text, respell(text))))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("HIERARCHY", "time,ax", "line 1: expected HIERARCHY"),
        ("OFFSET 50", "OFFSET 5O", "line 8: expected a number"),
        ("OFFSET 50", "OFFSET nan", "line 8: numbers must be finite"),
        ("OFFSET 50", "OFFSET 50,5", "line 8: .*write decimals with a point"),
        ("CHANNELS 6", "CHANNELS 9", "line 5: has 9 channels"),
        ("3 Zrotation", "3 Wrotation", "line 9: expected Xposition or"),
        ("JOINT Rim", "JOINT Hub", "line 6: two joints are named 'Hub'"),
        ("Frames: 10", "Frames: 11", "announces 11 frames but has 10"),
        ("Frames: 10", "Frames: 8", "line 28: has more than the 8 frames"),
        ("Frames: 10", "Frames: 90000000", "line 17: needs 7 to 5000000 frames"),
        ("Time: 0.01", "Time: 0", "line 18: the frame time"),
        ("0.01\n", "0.01\n1 ", "line 19: has 10 values, but the skeleton has 9 channels"),
    ],
)
def test_errors_name_the_line_and_the_cause(read, old, new, message):
    with pytest.raises(InputError, match=message):
        read(arm_text(turntable(10)).replace(old, new))


@given(st.integers(0, 500), st.integers(0, 30), st.text("0123456789 \n{}-.eJ", max_size=5))
def test_a_damaged_file_is_read_or_refused(read, at, removed, added):
    text = arm_text(turntable(10))
    try:
        clip = read(text[:at] + added + text[at + removed :])
    except InputError as error:
        assert error.file
    else:
        assert all(np.isfinite(track.position).all() for track in clip.tracks.values())


def test_without_legs_the_unit_must_be_given(read):
    with pytest.raises(InputError, match="--unit"):
        read(arm_text(turntable(10)), unit=None)


@pytest.mark.parametrize("up", ["y", "z"])
def test_a_human_rig_gets_our_bones_scale_and_up(read, up):
    def leg(side, left):
        beside, down = (f"{left} 0 0", "0 -4 0") if up == "y" else (f"{left} 0 0", "0 0 -4")
        chain = (("UpLeg", beside), ("Leg", down), ("Foot", down))
        return "".join(f"JOINT rig:{side}{n}\n{{ OFFSET {o}\n" for n, o in chain) + "} } }\n"

    clip = read(
        f"HIERARCHY\nROOT rig:Hips\n{{ CHANNELS 1 Xposition\n{leg('Left', 1)}{leg('Right', -1)}}}\n"
        "MOTION\nFrames: 20\nFrame Time: 0.01\n" + "0\n" * 20,
        unit=None,
    )
    assert clip.tracks["right_foot"].position[0, 1] == pytest.approx(-0.86)
    assert np.abs(record(clip, PLACEMENTS["knee"], IDEAL).values[:, 0] + G).max() < 1e-6


@pytest.mark.parametrize("root", ["0 90.000 0.000 0 0 0 ", "0 0 90.000 0 0 90 "])
def test_a_rig_with_its_bones_along_one_axis_keeps_its_lean(read, root):
    """The second root puts the same clip in a world where z is up."""
    clip = read((DATA / "leaning.bvh").read_text().replace("0 90.000 0.000 0 0 0 ", root))
    values = record(clip, Mount("chest"), IDEAL).values
    assert np.abs(values[:, :3] - [0, 7.51, -6.30]).max() < 0.01


@pytest.mark.parametrize("closed", [True, False])
def test_a_single_stride_repeats_whether_or_not_it_ends_on_its_first_pose(read, closed):
    text = (DATA / "one_stride.bvh").read_text()
    if not closed:
        text = text.strip().rpartition("\n")[0].replace("Frames: 19", "Frames: 18")
    values = record(Loop(read(text), 10), Mount("hips"), IDEAL).values
    assert len(values) == 500
    bounce = 0.03 * (2 * np.pi / 0.3) ** 2 * np.cos(2 * np.pi * np.arange(500) / 15)
    assert np.abs(values[:, 1] - (G - bounce))[25:-25].max() < 1.5
    assert np.abs(values[25:-25, 2]).max() < 0.1


def test_one_frame_more_than_announced_is_read(read):
    assert read(arm_text(turntable(10)).replace("Frames: 10", "Frames: 9")).frames == 10


@pytest.mark.parametrize(
    "thigh",
    ["Bip01 {S} Thigh", "mixamorig_{Side}UpLeg", "Carl_{Side}UpLeg", "thigh.{S}", "Hip{Side}"],
)
def test_the_thighs_are_found_under_each_tools_names(thigh):
    left, right = (thigh.format(S=side[0], Side=side) for side in ("Left", "Right"))
    found = find_bones(["Reference", right, left])
    assert found == {"left_upper_leg": left, "right_upper_leg": right}


def as_unity(motion):
    """Left-handed, at 60 frames a second, from a rig that gives each bone arbitrary axes."""
    times, mirror, frames = np.arange(0, motion.seconds, 1 / 60), np.diag([-1.0, 1, 1]), []
    for number, bone in enumerate(BONES):
        track = motion.track(bone, times)
        rotation = Rotation.from_matrix(track.rotation) * Rotation.from_rotvec([number, 1, 2])
        left_handed = Rotation.from_matrix(mirror @ rotation.as_matrix() @ mirror)
        frames.append(np.hstack([track.position @ mirror, left_handed.as_quat()]))
    return Poses(0, 0, 60, UNITY_BONES, *np.dsplit(np.stack(frames, axis=1), [3]))


@pytest.mark.parametrize("placement", ["phone", "watch", "belt"])
def test_unity_poses_read_like_the_body_that_made_them(placement):
    body = Animation.of(Body(seed=3), [("standing", 2), ("walking", 6)])
    clip = Clip.from_unity(as_unity(body))
    device = Device.ideal(60, cutoff=6)
    ours, theirs = (record(m, PLACEMENTS[placement], device).values[:450] for m in (body, clip))
    # The first frame does not show how a limb is rolled, which leaves a constant turn about it.
    turn, _ = Rotation.align_vectors(ours[:, :3], theirs[:, :3])
    along = PLACEMENTS[placement].axes[1]
    assert turn.apply(along) @ along > np.cos(np.radians(10))
    assert np.abs(turn.apply(theirs[:, 3:]) - ours[:, 3:]).mean() < 0.15 * ours[:, 3:].std()


def test_an_action_that_begins_lying_needs_another_to_show_the_rig():
    lying, standing = (as_unity(Animation.of(Body(), [(m, 1)])) for m in ("lying", "standing"))
    with pytest.raises(InputError, match="pass `standing`"):
        Clip.from_unity(lying)
    values = record(Clip.from_unity(lying, standing), PLACEMENTS["belt"], IDEAL).values
    assert np.abs(values[:, 1]).max() < 2


@pytest.mark.parametrize("hips", [(0, 0, -0.07), (0.07, 0, 0)])
def test_the_pelvis_alone_shows_that_an_action_begins_lying(hips):
    def pelvis(hips, left):
        places = np.tile([hips, left, np.negative(left)], (9, 1, 1))
        names = ("Hips", "LeftUpperLeg", "RightUpperLeg")
        return Poses(0, 0, 60, names, places, np.tile([0, 0, 0, 1], (9, 3, 1)))

    Clip.from_unity(pelvis((0, 0.07, -0.03), (-0.09, 0, 0)))
    with pytest.raises(InputError, match="pass `standing`"):
        Clip.from_unity(pelvis(hips, (0, 0.09, 0) if hips[0] else (-0.09, 0, 0)))


@pytest.fixture(scope="module")
def cmu(shared_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cmu")
    with tarfile.open(shared_data / "wearable" / "mocap" / "cmu_bvh.tar.xz") as archive:
        for member in archive:
            if member.name.endswith(("35_01.bvh", "35_17.bvh")):
                (folder / member.name[-9:]).write_bytes(archive.extractfile(member).read())
    return folder


@pytest.mark.parametrize(("name", "low", "high"), [("35_01.bvh", 1, 3), ("35_17.bvh", 6, 12)])
def test_a_captured_walk_and_run_loop_smoothly(cmu, name, low, high):
    clip = read_bvh(cmu / name)
    once, looped = (record(m, PLACEMENTS["belt"], IDEAL).values for m in (clip, Loop(clip, 20)))
    assert looped[:, 1].mean() == pytest.approx(G, abs=0.5)
    assert low < looped[:, 1].std() < high
    assert np.abs(looped[:, :3]).max() < 1.3 * np.abs(once[:, :3]).max()
