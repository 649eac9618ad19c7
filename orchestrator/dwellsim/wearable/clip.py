"""Recorded motion: the poses of bones, frame by frame."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation

from dwellsim._base.errors import InputError, unknown
from dwellsim.wearable.motion import BoneTrack, Floats, X, Y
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
# The two joints whose line gives each bone's direction. A hand or a foot has no joint beyond it,
# and is taken to be in line with its limb. For the trunk, the best pair comes first.
_ALONG = {
    "upper_leg": ("upper_leg", "lower_leg"),
    **dict.fromkeys(("lower_leg", "foot"), ("lower_leg", "foot")),
    "upper_arm": ("upper_arm", "lower_arm"),
    **dict.fromkeys(("lower_arm", "hand"), ("lower_arm", "hand")),
}
_SPINE = {
    "hips": [["chest", "hips"], ["head", "hips"]],
    **{
        bone: [["head", "chest"], ["head", "hips"], ["chest", "hips"]] for bone in ("chest", "head")
    },
}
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

    def __init__(self, rate: float, tracks: Mapping[str, BoneTrack]) -> None:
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

    def track(self, bone: str, times: Floats) -> BoneTrack:
        return _rigid(self.poses(bone, times))

    def poses(self, bone: str, times: Floats) -> Floats:
        """n x 3 x 4: the axes and then the position. Unlike a BoneTrack, these can be averaged."""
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
        places = _places(clip)
        first, last, mismatch = _best_lap(places, clip.rate)
        whole, end_mismatch = _as_cycle(places, clip.rate)
        if min(mismatch, end_mismatch) > _MISMATCH:
            raise InputError(
                "the clip never returns to an earlier pose, so repeating it would add jolts; "
                f"it lasts {clip.seconds:.2f} s"
            )
        if end_mismatch < mismatch:
            self.clip = _repeated(clip, whole)
            places, first, last = _places(self.clip), whole, 2 * whole
        self._start, self._lap = first / clip.rate, (last - first) / clip.rate
        self._shift = (places[last] - places[first]).mean(axis=0)

    def track(self, bone: str, times: Floats) -> BoneTrack:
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


def _places(clip: Clip) -> Floats:
    return np.stack([track.position for track in clip.tracks.values()], axis=1)


def _mismatch(gaps: Floats) -> float:
    """The mean distance between two poses' joints, apart from a shift of the whole body."""
    return float(np.linalg.norm(gaps - gaps.mean(axis=0), axis=1).mean())


def _best_lap(places: Floats, rate: float) -> tuple[int, int, float]:
    """The two frames that match best and leave room for a fade, and their mismatch."""
    if len(places) / rate < _SHORTEST_LAP_SECONDS + 2 * _FADE_SECONDS:
        return 0, 0, np.inf
    fade = round(_FADE_SECONDS * rate)
    frames = np.arange(0, len(places) - fade, 1 + len(places) // 2000)
    centre = places[frames].mean(axis=1)
    shapes = np.hstack([places[frames], places[frames + fade]]) - centre[:, None]
    shapes = shapes.reshape(len(frames), -1)
    # The mismatch counts against the movement kept, or a pause would always match best.
    moved = np.r_[0, np.linalg.norm(np.diff(shapes, axis=0), axis=1).cumsum()]
    cost = (cdist(shapes, shapes) + 0.05) / (np.abs(moved - moved[:, None]) + 0.05)
    cost[frames - frames[:, None] < _SHORTEST_LAP_SECONDS * rate] = np.inf
    first, last = frames[[*np.unravel_index(cost.argmin(), cost.shape)]].tolist()
    mismatches = (_mismatch(places[last + step] - places[first + step]) for step in (0, fade))
    return first, last, sum(mismatches) / 2


def _as_cycle(places: Floats, rate: float) -> tuple[int, float]:
    """The clip's period in frames if it is one cycle, and how far its ends are from matching.

    The last frame of a cycle either repeats the first, or is the one before it.
    """
    first_step, last_step = places[1] - places[0], places[-1] - places[-2]
    ends = [_mismatch(places[-1] + extra * last_step - places[0]) for extra in (0, 1)]
    swerve = _mismatch(last_step - first_step) * rate * _FADE_SECONDS / 2
    return len(places) - 1 + int(np.argmin(ends)), min(ends) + swerve


def _repeated(clip: Clip, period: int) -> Clip:
    """Three laps of a cycle. Any gap between its ends is spread evenly over each lap."""
    lap, frame = np.divmod(np.arange(3 * period), period)
    tracks = {name: np.dstack([t.rotation, t.position]) for name, t in clip.tracks.items()}
    extra = period + 1 - clip.frames
    gaps = {n: p[-1] - p[0] + extra * (p[-1] - p[-2] + p[1] - p[0]) / 2 for n, p in tracks.items()}
    shift = np.zeros((3, 4))
    shift[:, 3] = np.mean([gap[:, 3] for gap in gaps.values()], axis=0)
    for name, poses in tracks.items():
        closing = (frame / period)[:, None, None] * (shift - gaps[name])
        tracks[name] = poses[frame] + lap[:, None, None] * shift + closing
    return Clip(clip.rate, {name: _rigid(poses) for name, poses in tracks.items()})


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


def standard_bones(
    joints: Mapping[str, BoneTrack], reference: Mapping[str, BoneTrack], upright: bool = False
) -> dict[str, BoneTrack]:
    """Give a rig's bones our names and axes, which the first frame of `reference` reveals.

    A bone points along the line between two joints, and faces the way that the thighs do, so a rig
    without both thighs has no standard bones. In a rest pose, which is `upright`, the trunk is
    taken to be vertical whatever the curve of its spine.
    """
    names = find_bones(list(joints))
    place = {bone: reference[joint].position[0] for bone, joint in names.items()}
    if not {"left_upper_leg", "right_upper_leg"} <= names.keys():
        return {}

    def line(bone: str) -> Floats | None:
        side, _, part = bone.partition("_")
        pairs = [[f"{side}_{end}" for end in _ALONG[part]]] if part in _ALONG else _SPINE.get(bone)
        lines = (place[top] - place[end] for top, end in pairs or () if {top, end} <= place.keys())
        found = next((line for line in lines if line.any()), None)
        return None if upright and (side not in SIDES or part == "foot") else found

    left = place["left_upper_leg"] - place["right_upper_leg"]
    pelvis = Rotation.from_euler("y", np.arctan2(-left[2], left[0]))
    if (up := line("hips")) is not None and np.cross(up, left).any():
        pelvis = Rotation.align_vectors([up, left], np.eye(3)[[Y, X]], [np.inf, 1])[0]
    bones = {}
    for bone, joint in names.items():
        axes = pelvis
        if (up := line(bone)) is not None:
            axes = Rotation.align_vectors(up, pelvis.apply(np.eye(3)[Y]))[0] * pelvis
        own = reference[joint].rotation[0].T @ axes.as_matrix()
        bones[bone] = BoneTrack(joints[joint].position, joints[joint].rotation @ own)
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


def _right_handed(poses: "Poses") -> dict[str, BoneTrack]:
    """Unity's world is left-handed, so mirror its x."""
    positions, rotations = poses.positions * (-1.0, 1, 1), poses.rotations * (1.0, -1, -1, 1)
    finite = np.isfinite(positions).all() and np.isfinite(rotations).all()
    if not (positions.size and finite and rotations.any(axis=-1).all()):
        raise InputError("bone poses need frames, finite numbers and non-zero rotations")
    return {
        name: BoneTrack(positions[:, index], Rotation.from_quat(rotations[:, index]).as_matrix())
        for index, name in enumerate(poses.names)
    }


def _rigid(poses: Floats) -> BoneTrack:
    """Square up axes that interpolation has bent a little."""
    x, y = poses[..., X], poses[..., Y]
    z = np.cross(x, y)
    axes = np.stack([np.cross(y, z), y, z], axis=-1)
    return BoneTrack(poses[..., 3], axes / np.linalg.norm(axes, axis=1, keepdims=True))
