"""Reading motion capture in the Biovision Hierarchy format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from dwellsim._base.errors import InputError
from dwellsim._base.files import read_text
from dwellsim.wearable.clip import MIN_FRAMES, Clip, find_bones, standard_bones
from dwellsim.wearable.motion import BoneTrack, Floats, X, Y, Z
from dwellsim.wearable.skeleton import HEIGHT, LEG_BONE

MAX_MEGABYTES, MAX_JOINTS, MAX_POSES = 200, 1000, 10_000_000
_CHANNELS = [axis + kind for kind in ("position", "rotation") for axis in "xyz"]
_LARGEST = 1e9


@dataclass
class _Joint:
    name: str
    parent: "_Joint | None"
    offset: Floats = field(default_factory=lambda: np.zeros(3))
    channels: dict[int, int] = field(default_factory=dict)  # index in _CHANNELS: column


def read_bvh(path: Path, height: float = HEIGHT, unit: float | None = None) -> Clip:
    """Read a clip. Its bones go by the file's names and, in a human skeleton, by ours as well.

    The format has no unit of length. `unit` gives it in metres; otherwise the legs are scaled to
    those of a person `height` tall. Up is y, or z where the skeleton stands along z.
    """
    words = _Words(path)
    joints = _hierarchy(words)
    width = sum(len(joint.channels) for joint in joints)
    rate, frames = _frames(words, width, len(joints))
    names = find_bones([joint.name for joint in joints])
    rest = _pose(joints, frames[:1] * 0, 1, resting=True)
    thigh, shin = _leg(rest, names)
    if unit is None:
        if not (length := np.linalg.norm(thigh) + np.linalg.norm(shin)):
            raise InputError("has no legs to take its scale from; give --unit, in metres", path)
        unit = float(2 * LEG_BONE * height / HEIGHT / length)
    elif not 1e-6 <= unit <= 1000:
        raise InputError(f"the unit must be from 0.000001 to 1000 metres, not {unit:g}")

    tracks = _pose(joints, frames, unit)
    up = np.abs(thigh).argmax()
    # Some rigs lay every bone along one axis at rest, so that the legs and spine point one way.
    stands_at_rest = thigh[up] >= 0 and up != X and thigh @ _spine(rest, names) >= 0
    if up == Z if stands_at_rest else _stands_along_z(tracks, names):
        tracks, rest = _z_to_y(tracks), _z_to_y(rest)
    if stands_at_rest or not thigh.any():
        tracks |= standard_bones(tracks, rest, upright=True)
    else:
        tracks |= standard_bones(tracks, tracks)
    skip = _opening_rest_frames(tracks, frames)
    return Clip(
        rate, {n: BoneTrack(t.position[skip:], t.rotation[skip:]) for n, t in tracks.items()}
    )


class _Words:
    """The header, word by word, knowing which line it has reached."""

    def __init__(self, path: Path) -> None:
        self.path, self.line = path, 0
        self.lines = read_text(path, MAX_MEGABYTES).split("\n")
        self._words = self._split()

    def _split(self) -> Iterator[str]:
        for text in self.lines:
            self.line += 1
            words = text.replace("{", " { ").replace("}", " } ").split()
            if not words or words[0].startswith(("#", "//")):
                continue
            if words[0].upper() in ("ROOT", "JOINT", "END"):  # A name may hold spaces and colons.
                end = words.index("{") if "{" in words else len(words)
                words[1:end] = [" ".join(words[1:end])]
            elif words[0].upper().startswith("FRAME"):
                words = re.sub(r"(?i):|(?<=frame)(?=time)", " ", text).split()
            yield from words

    def error(self, cause: str) -> InputError:
        return InputError(cause, self.path, self.line)

    def take(self) -> str:
        if (word := next(self._words, None)) is None:
            raise self.error("ends before its frames begin; is it a whole BVH file?")
        return word

    def expect(self, *choices: str) -> str:
        word = self.take()
        if word.lower() not in (choice.lower() for choice in choices):
            raise self.error(f"expected {' or '.join(choices)}, found {word[:40]!r}")
        return word.lower()

    def number(self) -> float:
        return float(self.numbers([self.take()])[0])

    def numbers(self, words: list[str]) -> Floats:
        try:
            values = np.array(words, float)
        except ValueError as error:
            hint = "; write decimals with a point" if "," in str(error) else ""
            raise self.error(f"expected a number; {str(error)[:80]}{hint}") from None
        if not (np.abs(values) < _LARGEST).all():
            raise self.error(f"numbers must be finite and below {_LARGEST:g}")
        return values


def _hierarchy(words: _Words) -> list[_Joint]:
    words.expect("HIERARCHY")
    words.expect("ROOT")
    joints, columns = [_Joint(words.take(), None)], 0
    words.expect("{")
    joint: _Joint | None = joints[0]
    while joint:
        word = words.expect("OFFSET", "CHANNELS", "JOINT", "End", "}")
        if word == "offset":
            joint.offset = np.array([words.number() for _ in range(3)])
        elif word == "channels":
            if (count := words.number()) not in range(len(_CHANNELS) + 1):
                raise words.error(f"has {count:g} channels; export only position and rotation")
            for _ in range(int(count)):
                channel = _CHANNELS.index(words.expect(*map(str.title, _CHANNELS)))
                if channel in joint.channels:
                    raise words.error(f"{joint.name[:40]} has the same channel twice")
                joint.channels[channel], columns = columns, columns + 1
        elif word == "}":
            joint = joint.parent
        else:
            joint = _Joint(words.take(), joint)
            if word == "joint":
                if any(joint.name == other.name for other in joints):
                    raise words.error(f"two joints are named {joint.name[:40]!r}")
                joints.append(joint)
            if len(joints) > MAX_JOINTS:
                raise words.error(f"has more than the limit of {MAX_JOINTS} joints")
            words.expect("{")
            if word == "end":
                words.expect("OFFSET")
                words.numbers([words.take() for _ in range(3)])
                words.expect("}")
                joint = joint.parent
    return joints


def _frames(words: _Words, width: int, joints: int) -> tuple[float, Floats]:
    words.expect("MOTION")
    words.expect("Frames")
    count = words.number()
    if not MIN_FRAMES < count <= MAX_POSES // joints:
        raise words.error(f"needs {MIN_FRAMES + 1} to {MAX_POSES // joints} frames, not {count:g}")
    words.expect("Frame")
    words.expect("Time")
    if not 1 / 2000 <= (step := words.number()) <= 0.2:
        raise words.error(f"the frame time must be from 0.0005 to 0.2 seconds, not {step:g}")
    rows: list[Floats] = []
    for text in words.lines[words.line :]:
        words.line += 1
        if row := text.split():
            if len(row) != width:
                raise words.error(f"has {len(row)} values, but the skeleton has {width} channels")
            if len(rows) > count:  # Some exporters give the number of the last frame, from 0.
                raise words.error(f"has more than the {count:g} frames that it announces")
            rows.append(words.numbers(row))
    if len(rows) < count:
        raise InputError(f"announces {count:g} frames but has {len(rows)}", words.path)
    return 1 / step, np.array(rows)


def _pose(
    joints: list[_Joint], frames: Floats, unit: float, resting: bool = False
) -> dict[str, BoneTrack]:
    tracks: dict[str, BoneTrack] = {}
    for joint in joints:
        offset = np.tile(joint.offset, (len(frames), 1))
        for channel, column in joint.channels.items():
            if channel < 3 and not resting:
                offset[:, channel] = frames[:, column]
        track = tracks[joint.parent.name] if joint.parent else BoneTrack.at(offset * 0)
        track = track.moved(offset * unit)
        for channel, column in joint.channels.items():
            if channel >= 3:
                track = track.turned(channel - 3, np.radians(frames[:, column]))
        tracks[joint.name] = track
    return tracks


def _leg(tracks: dict[str, BoneTrack], names: dict[str, str]) -> Floats:
    """The left thigh and shin as vectors that point up the leg, or zeros if there is no leg."""
    bones = ("left_upper_leg", "left_lower_leg", "left_foot")
    if not names.keys() >= {*bones}:
        return np.zeros((2, 3))
    return -np.diff([tracks[names[bone]].position[0] for bone in bones], axis=0)


def _spine(tracks: dict[str, BoneTrack], names: dict[str, str]) -> Floats:
    """The topmost part of the trunk as a vector that points up it, or zeros if there is none."""
    places = [
        tracks[names[bone]].position[0] for bone in ("hips", "chest", "head") if bone in names
    ]
    return places[-1] - places[-2] if len(places) > 1 else np.zeros(3)


def _stands_along_z(tracks: dict[str, BoneTrack], names: dict[str, str]) -> bool:
    """Whether the leg mostly stands on the plane z = 0, and never points along y."""
    if not names.keys() >= {"left_upper_leg", "left_foot"}:
        return False
    hip, foot = (tracks[names[bone]].position for bone in ("left_upper_leg", "left_foot"))
    along = hip - foot > 0.85 * np.linalg.norm(hip - foot, axis=1, keepdims=True)
    return bool((along[:, Z] & (np.abs(foot[:, Z]) < 0.3)).mean() > 0.25 and not along[:, Y].any())


def _z_to_y(tracks: dict[str, BoneTrack]) -> dict[str, BoneTrack]:
    order = [Y, Z, X]
    return {
        name: BoneTrack(t.position[:, order], t.rotation[:, order]) for name, t in tracks.items()
    }


def _opening_rest_frames(tracks: dict[str, BoneTrack], frames: Floats) -> int:
    """Many files open with frames of one rest pose. The jump from it would read as a jolt."""
    held = int((frames != frames[0]).any(axis=1).argmax())
    if not 0 < held <= len(frames) - MIN_FRAMES:
        return 0
    places = np.array([track.position[held - 1 : held + 3] for track in tracks.values()])
    jump, *later = np.linalg.norm(np.diff(places, axis=1), axis=2).max(axis=0)
    return held if jump > 0.02 + 4 * max(later) else 0
