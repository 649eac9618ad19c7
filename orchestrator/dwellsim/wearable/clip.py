"""Recorded motion: the poses of bones, frame by frame."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation

from dwellsim._base.errors import InputError, unknown
from dwellsim.wearable.motion import Floats, Track, X, Y
from dwellsim.wearable.skeleton import BONES, SIDES

if TYPE_CHECKING:
    from dwellsim.engine.trace import Poses

# What to ask the Unity plugin for: BONES, as HumanBodyBones spells them.
UNITY_BONES = tuple(bone.title().replace("_", "") for bone in BONES)
MIN_FRAMES = 6

# What skeletons call our bones, the surest name first. A limb's name follows its side's.
_TRUNK_NAMES = {
    "hips": "hips hip pelvis",
    "chest": "chest spine1 spine2 thorax spine",
    "head": "head",
}
_LIMB_NAMES = {
    "upper_leg": "upperleg upleg thigh femur hip",
    "lower_leg": "lowerleg leg shin calf tibia knee",
    "foot": "foot ankle",
    "upper_arm": "upperarm uparm arm shldr humerus shoulder",
    "lower_arm": "lowerarm lowarm forearm radius elbow",
    "hand": "hand wrist",
}
# Two joints whose line gives each limb bone's direction.
_ALONG = {"upper_leg": (0, 1), "lower_leg": (1, 2), "upper_arm": (3, 4), "lower_arm": (4, 5)}
_ALONG["hand"] = _ALONG["lower_arm"]
# Pairs of Unity's bones, of which the first is above the second in an upright person.
_ABOVE = (
    ("Head", "Hips"),
    ("Chest", "Hips"),
    *(
        (f"{side}UpperLeg", f"{side}{end}")
        for side in ("Left", "Right")
        for end in ("LowerLeg", "Foot")
    ),
)
_FADE_SECONDS, _SHORTEST_LAP_SECONDS = 0.15, 0.5
_MISMATCH = 0.12  # metres, as a mean over the joints; CMU's walks and runs all match within 0.09


class Clip:
    """A Motion that passes smoothly through recorded frames."""

    def __init__(self, rate: float, tracks: Mapping[str, Track]) -> None:
        self.rate, self.tracks = rate, tracks
        self.frames = len(next(iter(tracks.values())).position)
        if self.frames < MIN_FRAMES:
            raise InputError(f"a clip needs at least {MIN_FRAMES} frames, not {self.frames}")
        self.seconds = (self.frames - 1) / rate
        # Differentiating twice magnifies the jitter of markers, which gait labs cut off near here.
        self.bandwidth = min(6.0, 0.4 * rate)
        self._splines: dict[str, CubicSpline] = {}

    @classmethod
    def from_unity(cls, poses: "Poses", standing: "Poses | None" = None) -> "Clip":
        """One action from the plugin. A rig's axes are found from the first frame of `standing`,
        which is another action of the same character, or by default this one."""
        joints, upright = _right_handed(poses), _right_handed(standing or poses)
        if not _is_upright({name: track.position[0] for name, track in upright.items()}):
            raise InputError("pass `standing`, an action that begins with the person upright")
        return cls(poses.rate, joints | standard_bones(joints, upright))

    def track(self, bone: str, times: Floats) -> Track:
        return _rigid(self.poses(bone, times))

    def poses(self, bone: str, times: Floats) -> Floats:
        """n x 3 x 4: the axes and then the position. Unlike a Track, these can be averaged."""
        if bone not in self.tracks:
            raise InputError(f"the clip has an {unknown('bone', bone, self.tracks)}")
        if bone not in self._splines:
            track = self.tracks[bone]
            poses = np.dstack([track.rotation, track.position])
            self._splines[bone] = CubicSpline(np.arange(self.frames) / self.rate, poses)
        return np.asarray(self._splines[bone](times))


class Loop:
    """A Motion that lasts `seconds`. If the clip is shorter, it repeats the part between two
    moments with the same pose, such as a whole number of strides."""

    def __init__(self, clip: Clip, seconds: float) -> None:
        self.clip, self.seconds = clip, seconds
        self.rate, self.bandwidth = clip.rate, clip.bandwidth
        self._start, self._lap, self._shift = 0.0, np.inf, np.zeros(3)
        if seconds <= clip.seconds:
            return
        if clip.seconds < _SHORTEST_LAP_SECONDS + 2 * _FADE_SECONDS:
            raise InputError(f"a clip of {clip.seconds:.2f} s is too short to repeat")
        places = np.stack([track.position for track in clip.tracks.values()], axis=1)
        fade = round(_FADE_SECONDS * clip.rate)
        frames = np.arange(0, clip.frames - fade, 1 + clip.frames // 2000)
        centre = places[frames].mean(axis=1)
        shapes = np.hstack([places[frames], places[frames + fade]]) - centre[:, None]
        shapes = shapes.reshape(len(frames), -1)
        laps = (frames - frames[:, None]) / clip.rate
        # The mismatch counts against the movement kept, or a pause would always match best.
        moved = np.r_[0, np.linalg.norm(np.diff(shapes, axis=0), axis=1).cumsum()]
        cost = (cdist(shapes, shapes) + 0.05) / (np.abs(moved - moved[:, None]) + 0.05)
        cost[laps < _SHORTEST_LAP_SECONDS] = np.inf
        first, last = np.unravel_index(cost.argmin(), cost.shape)
        self._start, self._lap = float(frames[first] / clip.rate), float(laps[first, last])
        self._shift = centre[last] - centre[first]
        gaps = places[frames[last]] - places[frames[first]] - self._shift
        if np.linalg.norm(gaps, axis=1).mean() > _MISMATCH:
            raise InputError(
                "the clip never returns to an earlier pose, so repeating it would add jolts; "
                f"it lasts {clip.seconds:.2f} s"
            )

    def track(self, bone: str, times: Floats) -> Track:
        if self._lap == np.inf:
            return self.clip.track(bone, times)
        lap = np.maximum((times - self._start) // self._lap, 0)
        local = times - lap * self._lap
        poses = self._shifted(bone, local, lap)
        fading = (lap > 0) & (local < self._start + _FADE_SECONDS)
        # The lap before runs on for a moment, and fades out.
        old = self._shifted(bone, local[fading] + self._lap, lap[fading] - 1)
        left = (1 + np.cos(np.pi * (local[fading] - self._start) / _FADE_SECONDS)) / 2
        poses[fading] += (old - poses[fading]) * left[:, None, None]
        return _rigid(poses)

    def _shifted(self, bone: str, times: Floats, lap: Floats) -> Floats:
        poses = self.clip.poses(bone, times)
        poses[..., 3] += lap[:, None] * self._shift
        return poses


def find_bones(joints: Sequence[str]) -> dict[str, str]:
    """Find which of a skeleton's joints is each of BONES, by name."""
    plain = {re.sub(r".*:|[\W_]", "", joint).lower(): joint for joint in joints}
    wanted = {bone: names.split() for bone, names in _TRUNK_NAMES.items()}
    for side in SIDES:
        for part, names in _LIMB_NAMES.items():
            forms = (f"{side}{{}}", f"{side[0]}{{}}", f"{{}}{side[0]}", f"{{}}{side}")
            wanted[f"{side}_{part}"] = [f.format(name) for name in names.split() for f in forms]

    def with_prefix(prefix: str) -> dict[str, str]:
        found = {
            bone: [plain[prefix + name] for name in names if prefix + name in plain]
            for bone, names in wanted.items()
        }
        return {bone: options[0] for bone, options in found.items() if options}

    # Many tools put the character's name first: "Bip01 L Thigh", "mixamorig_LeftUpLeg".
    thighs = wanted["left_upper_leg"]
    prefixes = [joint[: -len(name)] for joint in plain for name in thighs if joint.endswith(name)]
    return max(map(with_prefix, ["", *prefixes]), key=len)


def standard_bones(joints: Mapping[str, Track], upright: Mapping[str, Track]) -> dict[str, Track]:
    """Give a rig's bones our names and axes, which the first frame of `upright` reveals.

    In that frame the person is upright, and their arms may hang or be spread. Which way they face
    shows in the thighs, so a rig without both has no standard bones.
    """
    names = find_bones(list(joints))
    place = {bone: upright[joint].position[0] for bone, joint in names.items()}
    if not {"left_upper_leg", "right_upper_leg"} <= names.keys():
        return {}
    left = place["left_upper_leg"] - place["right_upper_leg"]
    facing = Rotation.from_euler("y", np.arctan2(-left[2], left[0]))
    bones = {}
    for bone, joint in names.items():
        side, _, part = bone.partition("_")
        axes = facing
        ends = [place.get(f"{side}_{[*_LIMB_NAMES][end]}") for end in _ALONG.get(part, ())]
        if ends and ends[0] is not None and ends[1] is not None and (ends[0] != ends[1]).any():
            axes = Rotation.align_vectors(ends[0] - ends[1], np.eye(3)[Y])[0] * facing
        own = upright[joint].rotation[0].T @ axes.as_matrix()
        bones[bone] = Track(joints[joint].position, joints[joint].rotation @ own)
    return bones


def _is_upright(place: Mapping[str, Floats]) -> bool:
    """Whether all of the body that these Unity bones show is upright."""
    lines = [
        (place[top] - place[bottom], 0.75)
        for top, bottom in _ABOVE
        if {top, bottom} <= place.keys()
    ]
    if not lines and {"Hips", "LeftUpperLeg", "RightUpperLeg"} <= place.keys():
        # The pelvis alone: rigs put its joint above the thighs, though often behind them too.
        across = place["LeftUpperLeg"] - place["RightUpperLeg"]
        if abs(across[Y]) > 0.3 * np.linalg.norm(across):
            return False
        line = place["Hips"] - place["RightUpperLeg"] - across / 2
        lines = [(line, 0.5)] if np.linalg.norm(line) > 0.02 else []
    return all(line[Y] >= cosine * np.linalg.norm(line) for line, cosine in lines)


def _right_handed(poses: "Poses") -> dict[str, Track]:
    """Unity's world is left-handed, so mirror its x."""
    positions, rotations = poses.positions * (-1.0, 1, 1), poses.rotations * (1.0, -1, -1, 1)
    finite = np.isfinite(positions).all() and np.isfinite(rotations).all()
    if not (positions.size and finite and rotations.any(axis=-1).all()):
        raise InputError("bone poses need frames, finite numbers and non-zero rotations")
    return {
        name: Track(positions[:, index], Rotation.from_quat(rotations[:, index]).as_matrix())
        for index, name in enumerate(poses.names)
    }


def _rigid(poses: Floats) -> Track:
    """Square up axes that interpolation has bent a little."""
    x, y = poses[..., X], poses[..., Y]
    z = np.cross(x, y)
    axes = np.stack([np.cross(y, z), y, z], axis=-1)
    return Track(poses[..., 3], axes / np.linalg.norm(axes, axis=1, keepdims=True))
