"""Where and how a sensor is worn."""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.spatial.transform import Rotation

from dwellsim._base.errors import InputError
from dwellsim.wearable.motion import Floats

LEFT, UP, FORWARD = np.eye(3)


@dataclass(frozen=True)
class Mount:
    bone: str
    offset: tuple[float, float, float] = (0, 0, 0)  # metres from the joint: left, up, forward
    axes: Floats = field(default_factory=lambda: np.eye(3))  # columns: the sensor's x, y and z
    slack: float = 0  # 0 is strapped tight, 1 is loose in a pocket
    tilt: float = 6  # how far from straight people put it on: a standard deviation, in degrees

    def __post_init__(self) -> None:
        if not np.all(np.abs(self.offset) <= 2):
            raise InputError("the offset must be within 2 metres of the joint")
        if not 0 <= self.slack <= 2:
            raise InputError(f"slack must be from 0 to 2, not {self.slack:g}")

    def turned(self, degrees: tuple[float, float, float]) -> "Mount":
        """Turn the sensor about its own x, then y, then z axis."""
        if not np.isfinite(degrees).all():
            raise InputError("the angles must be finite numbers of degrees")
        return replace(self, axes=self.axes @ _turn("XYZ", degrees))

    def as_worn(self, seed: int) -> "Mount":
        """The mount as one person puts it on: a little askew, the more so the looser it is."""
        rng = np.random.default_rng([seed, *self.bone.encode()])
        around = _turn("y", rng.normal(0, 12 + 16 * self.slack))
        askew = _turn("xz", rng.normal(0, self.tilt, 2))
        offset = around @ self.offset + UP * rng.normal(0, 0.01 + 0.04 * self.slack)
        axes = around @ askew @ self.axes
        slack = min(self.slack * rng.uniform(0.4, 1.6), 2)
        return replace(self, offset=tuple(offset), axes=axes, slack=slack)


def _turn(order: str, degrees: object) -> Floats:
    return np.asarray(Rotation.from_euler(order, degrees, degrees=True).as_matrix())


def _axes(x: Floats, y: Floats) -> Floats:
    return np.column_stack([x, y, np.cross(x, y)])


PLACEMENTS = {
    # MotionSense: top edge down in the right front pocket, screen out, a little to the side.
    "phone": Mount(
        "right_upper_leg", (-0.05, -0.14, 0.07), _turn("y", -30) @ _axes(-LEFT, -UP), 1, 10
    ),
    # Android's watch axes: x to three o'clock, which is towards the hand, and z out of the face.
    "watch": Mount("left_lower_arm", (0.025, -0.23, 0), _axes(-UP, -FORWARD), 0.3),
    "belt": Mount("hips", (0, 0.08, 0.12), _axes(LEFT, UP), 0.3, 10),
    # The first, second and fourth units of DSADS. The second is listed as the right arm's, but
    # gravity shows that its z points out of the wrist, which with its x and y makes it a left one.
    "chest": Mount("chest", (0, 0.2, 0.11), _turn("x", -10) @ _axes(UP, -LEFT), 0.15),
    "wrist": Mount("left_lower_arm", (0.025, -0.22, 0), _axes(UP, FORWARD), 0.15),
    "knee": Mount("right_upper_leg", (-0.06, -0.36, 0), _axes(-UP, FORWARD), 0.15),
}
