"""Falls: what causes them, which way the body goes, and how it lands.

Units are those of moves.py. The hips drop with growing speed and land at 1 to 3 m/s on a damped
spring, which stands for the flesh and the floor. The trunk and each limb land in their own time.
The arms' movement was adjusted to the tuning half of WEDA-FALL's people.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from dwellsim.wearable.gestures import Gesture, Range, ease, rebound
from dwellsim.wearable.motion import Floats
from dwellsim.wearable.moves import ARM, LEG
from dwellsim.wearable.skeleton import CHANNELS, per_channel

LEAD, TAIL = 1.6, 2.5  # Seconds before and after the hips land, within which a fall takes place.


@dataclass(frozen=True)
class Direction:
    """Which way the body goes. Sideways means to the left, and is mirrored half of the time."""

    pose: Mapping[str, float]  # added to that of the move `fallen`; the forearms lie level
    trunk: Range  # how long after the hips the trunk lands, in seconds
    arms: Mapping[str, float]  # how they reach out to break the fall
    legs: Mapping[str, float]  # how they give way


@dataclass(frozen=True)
class Cause:
    moves: tuple[str, ...]  # from which it can happen
    directions: Mapping[str, float]  # how likely each is
    seconds: Range  # from losing balance to landing
    braced: float  # the chance that the arms break the fall
    flail: float  # how hard the person fights for balance


DIRECTIONS = {
    "forward": Direction(
        {"z": 0.6, "pitch": 84}
        | {"shoulder": 10, "wing": 55, "arm_turn": -70, "elbow": 90}, (0, 0.2),
        {"shoulder": 80, "wing": 20, "elbow": 30, "wrist_turn": 60}, {"hip": 30, "knee": 60},
    ),
    "backward": Direction(
        {"z": -0.45, "pitch": -78, "hip": 15, "knee": 20}
        | {"shoulder": -5, "wing": 25, "arm_turn": 60, "elbow": 40}, (0.1, 0.45),
        {"shoulder": -35, "wing": 35, "elbow": 25}, {"bend": 25, "hip": 55, "knee": 30},
    ),
    "sideways": Direction(
        {"x": 0.55, "tip": -82, "hip": 30, "knee": 30}
        | {"shoulder": 45, "arm_turn": 10, "elbow": 65}, (0.03, 0.3),
        {"shoulder": 30, "wing": 55, "elbow": 35}, {"hip": 25, "knee": 45},
    ),
    "rolling": Direction(
        {"x": 0.55, "pitch": -86, "spin": 130}
        | {"shoulder": 30, "wing": 15, "elbow": 60}, (-0.1, 0.15),
        {"shoulder": 60, "wing": 25, "elbow": 50}, {"hip": 20, "knee": 20},
    ),
}  # fmt: skip
_STEPPING = ("walking", "jogging", "upstairs", "downstairs")
_ANY_WAY = {"forward": 1, "backward": 1, "sideways": 1}
CAUSES = {
    "trip": Cause(_STEPPING, {"forward": 4, "sideways": 1}, (0.6, 0.95), 0.95, 1.2),
    "slip": Cause(_STEPPING, _ANY_WAY | {"backward": 2}, (0.55, 0.85), 0.85, 1.5),
    "overbalance": Cause(("standing",), _ANY_WAY, (0.7, 1.15), 0.8, 1),
    "faint": Cause(("standing", "walking"), _ANY_WAY, (0.7, 1.3), 0.1, 0.3),
    "slump": Cause(("sitting",), _ANY_WAY, (0.5, 0.95), 0.5, 0.5),
    "out_of_bed": Cause(("lying",), {"rolling": 1}, (0.5, 0.8), 0.5, 0.5),
}
# After the impact the limbs drop, and the body rocks and rolls until it comes to rest.
_SETTLING = Gesture(
    (0.6, 1.8), (0.2, 1.2), hertz=(1.2, 3), knock=(0, 0.4), thud=(0.05, 0.7), flail=0.6
)
_SIDEWAYS = per_channel(x=1, tip=1, spin=1) != 0
_TURNS = per_channel(yaw=1, tip=1, pitch=1, roll=1, spin=1, bend=1, twist=1) != 0
_SLIDES = per_channel(x=1, z=1) != 0
_LIMBS = [
    [CHANNELS.index(f"{side}_{name}") for name in limb]
    for side in ("left", "right")
    for limb in (LEG, ARM)
]


class Fall:
    """One fall out of the move `before`, drawn at random. Time 0 is when the hips land."""

    def __init__(self, before: str, rng: np.random.Generator) -> None:
        self.cause = str(rng.choice([name for name in CAUSES if before in CAUSES[name].moves]))
        cause = CAUSES[self.cause]
        chances = np.array([*cause.directions.values()])
        self.direction = str(rng.choice([*cause.directions], p=chances / chances.sum()))
        direction = DIRECTIONS[self.direction]
        self.pose = per_channel(**direction.pose) * np.where(_SIDEWAYS, rng.choice([-1, 1]), 1)
        self.pose[_SLIDES] *= rng.uniform(0.5, 1.3)
        if rng.random() < 0.15 and before != "lying":  # Propped on the arms or against a wall.
            self.pose[_TURNS] *= rng.uniform(0.55, 0.8)

        seconds = rng.uniform(*cause.seconds)
        self._power, self._damping = rng.uniform(2.2, 3), rng.uniform(0.3, 0.55)
        self._broken = rng.uniform(0, 0.5)  # The share of the speed that the limbs take off first.
        floor = np.exp(rng.uniform(np.log(2.2), np.log(9)))  # Hz: from a mattress to tiles.
        self._hertz = floor * np.where(_SLIDES, rng.uniform(0.4, 1), 1)[:, None]
        self._lands = _TURNS[:, None] * rng.uniform(*direction.trunk)
        self._takes = seconds + self._lands
        for limb in _LIMBS:
            self._lands[limb], self._takes[limb] = rng.uniform(0, 0.9), rng.uniform(0.7, 1.3)

        braced = rng.random() < cause.braced
        going_down = Gesture(
            (0, 0), (0.45, 0.9), direction.arms if braced else {}, direction.legs,
            knock=(0.7, 2), thud=(0, 0.7), flail=cause.flail,
        )  # fmt: skip
        # The hands land half-way through that gesture: ahead of the hips, unless they are limp.
        contact = rng.uniform(-0.25, 0.08) if braced else rng.uniform(0, 0.2)
        length = rng.uniform(1.3, 2) * seconds
        self.gestures = [
            (going_down, contact - length / 2, length),
            (_SETTLING, rng.uniform(-0.2, 0.1), rng.uniform(*_SETTLING.seconds)),
        ]

    def progress(self, rows: list[int], times: Floats) -> Floats:
        """How far each of those CHANNELS has gone from the old pose to the new, at each time."""
        fade = ease(TAIL - times)
        times, takes = times - self._lands[rows], self._takes[rows]
        done = (1 + times / takes).clip(0, 1)
        sunk = fade * self._power / takes * rebound(times, self._hertz[rows], self._damping)
        free, lowered = done**self._power + sunk, ease(done**1.5)
        return np.asarray(free + self._broken * (lowered - free))
