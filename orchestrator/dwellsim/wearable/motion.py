"""The one type behind every source of motion.

The world is right-handed, in metres, with y up. A bone's origin is its joint nearest the hips. On
a person who stands with hanging arms, every bone's axes are x left, y up and z forward.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
X, Y, Z = range(3)
G = 9.80665


@dataclass(frozen=True)
class BoneTrack:
    """One bone over time: n x 3 positions, and n x 3 x 3 rotations whose columns are its axes."""

    position: Floats
    rotation: Floats

    @classmethod
    def at(cls, position: Floats) -> "BoneTrack":
        """Follow `position` without turning."""
        return cls(position, np.broadcast_to(np.eye(3), (len(position), 3, 3)))

    def moved(self, offset: Floats | tuple[float, float, float]) -> "BoneTrack":
        """Shift along the bone's own axes, by one offset or by one for each time."""
        shift = np.einsum("...ij,...j->...i", self.rotation, offset)
        return BoneTrack(self.position + shift, self.rotation)

    def turned(self, axis: int, radians: Floats) -> "BoneTrack":
        """Turn about one of the bone's own axes."""
        first, second = (axis + 1) % 3, (axis + 2) % 3
        half = np.tan(radians / 2)[:, None]  # One tangent costs a fraction of a sine and a cosine.
        scale = 2 / (1 + half * half)
        cos, sin = scale - 1, scale * half
        old = self.rotation
        new = np.empty(old.shape, order="F")  # Time runs fastest in memory, which numpy needs.
        new[..., axis] = old[..., axis]
        new[..., first] = old[..., first] * cos + old[..., second] * sin
        new[..., second] = old[..., second] * cos - old[..., first] * sin
        return BoneTrack(self.position, new)


class Motion(Protocol):
    """A moving skeleton: a BVH clip, poses from Unity, or the built-in body."""

    @property
    def seconds(self) -> float:
        """How long it lasts. It starts at 0."""

    @property
    def rate(self) -> float:
        """The lowest sampling rate that captures all of its detail, in Hz."""

    @property
    def bandwidth(self) -> float:
        """The frequency above which it holds more error than movement, in Hz."""

    def track(self, bone: str, times: Floats) -> BoneTrack:
        """The bone's pose at evenly spaced times."""
