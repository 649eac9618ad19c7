"""The built-in body's bones: from joint angles to where a bone is."""

import numpy as np

from dwellsim._base.errors import InputError, unknown
from dwellsim.wearable.motion import BoneTrack, Floats, X, Y, Z
from dwellsim.wearable.moves import ARM, LEG, LIMBS, TRUNK

HEIGHT = 1.75  # m, of the person whose lengths are given here and in moves.py
LEG_BONE = 0.43  # the thigh and the shin alike
SIDES = {"left": 1, "right": -1}
CHANNELS = (*TRUNK, *(f"{side}_{name}" for side in SIDES for name in LIMBS))
_LEG, _ARM = ("upper_leg", "lower_leg", "foot"), ("upper_arm", "lower_arm", "hand")
BONES = ("hips", "chest", "head", *(f"{side}_{name}" for side in SIDES for name in _LEG + _ARM))


def per_channel(**values: float) -> Floats:
    """Lay out degrees and metres, the same for both sides, as radians and metres by CHANNELS."""
    return np.array([values.get(name, 0) * unit(name) for name in TRUNK + LIMBS * len(SIDES)])


def unit(name: str) -> float:
    """The factor from a table's metres or degrees to a channel's metres or radians."""
    return 1 if name.rpartition("_")[2] in ("x", "y", "z") else np.pi / 180


def channels(bone: str) -> list[int]:
    """The indices of the CHANNELS that move a bone."""
    if bone not in BONES:
        raise InputError(unknown("bone", bone, BONES))
    side, _, part = bone.partition("_")
    limb = [f"{side}_{name}" for name in (LEG if part in _LEG else ARM)] if side in SIDES else []
    return [CHANNELS.index(name) for name in (*TRUNK, *limb)]


def locate(bone: str, pose: Floats, ground: BoneTrack, height: float) -> BoneTrack:
    """Place a bone. `pose` has a row for each of its channels, and `ground` lies under the hips."""
    size = height / HEIGHT
    trunk = dict(zip(TRUNK, pose, strict=False))
    side, _, part = bone.partition("_")
    track = ground.moved((pose[:3] + pose[-3:] if part in _ARM else pose[:3]).T * size)
    for axis, name in ((Y, "yaw"), (Z, "tip"), (X, "pitch"), (Z, "roll"), (Y, "spin")):
        track = track.turned(axis, trunk[name]) if trunk[name].any() else track
    if bone == "hips":
        return track

    if part not in _LEG:
        # The waist takes up the hips' roll, so that the shoulders stay level.
        track = track.moved((0, 0.06 * size, 0)).turned(Z, -trunk["roll"])
        track = track.turned(X, trunk["bend"]).turned(Y, trunk["twist"]).moved((0, 0.14 * size, 0))
        if side not in SIDES:
            return track if bone == "chest" else track.moved((0, 0.4 * size, 0))

    left = SIDES[side]
    limb = dict(zip(LEG if part in _LEG else ARM, pose[len(TRUNK) :], strict=True))
    if part in _LEG:
        jolt = np.stack([np.full_like(limb["hip"], 0.09 * left), limb["jolt_y"], limb["jolt_z"]])
        track = _ball(
            track.moved(jolt.T * size), left, limb["hip"], limb["splay"], limb["leg_turn"]
        )
        if part != "upper_leg":
            track = track.moved((0, -LEG_BONE * size, 0)).turned(X, limb["knee"])
        if part == "foot":
            track = track.moved((0, -LEG_BONE * size, 0)).turned(X, -limb["ankle"])
        return track

    track = track.moved((0.19 * size * left, 0.3 * size, 0))
    track = _ball(track, left, limb["shoulder"], limb["wing"], limb["arm_turn"])
    if part != "upper_arm":
        track = track.moved((0, -0.32 * size, 0)).turned(X, -limb["elbow"])
        track = track.turned(Y, -left * limb["wrist_turn"])
    return track.moved((0, -0.26 * size, 0)) if part == "hand" else track


def _ball(
    joint: BoneTrack, left: int, flexion: Floats, sideways: Floats, inwards: Floats
) -> BoneTrack:
    return joint.turned(X, -flexion).turned(Z, left * sideways).turned(Y, -left * inwards)
