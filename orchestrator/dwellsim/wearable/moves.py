"""What the built-in body can do: joint angles through a stride, or at rest.

Angles are in degrees, and lengths in metres for a person 1.75 m tall. A curve lists evenly spaced
values over one stride, from the moment that the same side's foot lands. Trunk curves follow the
left foot. The curves have the textbook shapes, and their sizes were adjusted to look like the
tuning people of MotionSense and DSADS. Neither has a sensor at the waist.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

# x, y and z place the hips. yaw, pitch and roll turn them, tip leans the whole body sideways, and
# spin rolls it about the spine. bend and twist turn the chest on the hips.
TRUNK = ("x", "y", "z", "yaw", "tip", "pitch", "roll", "spin", "bend", "twist")
# hip, shoulder, knee, ankle and elbow are flexions. splay and wing lift a limb sideways, and
# leg_turn, arm_turn and wrist_turn roll it inwards. jolt_y and jolt_z shake the leg as it lands.
# hand_x, hand_y and hand_z shake the arm when the hand hits something, in the axes of x, y and z.
LEG = ("hip", "splay", "leg_turn", "knee", "ankle", "jolt_y", "jolt_z")
ARM = ("shoulder", "wing", "arm_turn", "elbow", "wrist_turn", "hand_x", "hand_y", "hand_z")
LIMBS = LEG + ARM

Curve = tuple[float, ...]


@dataclass(frozen=True)
class Gait:
    """The rhythm of a move that takes steps."""

    strides: float  # a second, where a stride is two steps
    speed: float  # m/s along the floor
    climb: float  # m/s
    lift: Curve  # the hips' upward acceleration through one step, in m/s²
    slow_lift: Curve  # the same at two thirds of the cadence, when each step is a separate effort
    push: Curve  # the hips' forward acceleration
    impact: float  # the peak of the shock in the leg that lands, in m/s²
    shock: float  # the share of it that reaches the trunk
    spread: float  # how much people's cadences differ, as a fraction
    unsteady: float  # how much one stride differs from the next


@dataclass(frozen=True)
class Move:
    pose: Mapping[str, float | Curve]
    # How far each channel differs from one time to the next: nobody sits the same way twice.
    variety: Mapping[str, float] = field(default_factory=dict)
    gait: Gait | None = None
    sway: float = 1  # how restless a body at rest is, where 1 is standing
    held: float = 0  # the share of people who keep their arms in one of HELD_ARMS instead


_SWINGING_ARMS = {"shoulder": 5, "wing": 3, "arm_turn": 10, "elbow": 12, "wrist_turn": 15}
_RESTING_ARMS = {"shoulder": 10, "wing": 6, "arm_turn": 15, "elbow": 22, "wrist_turn": 35}
_ON_FOOT = {"pitch": 2, "roll": 1, "bend": 4, "hip": 3} | _SWINGING_ARMS

HELD_ARMS = (
    {"shoulder": 0, "wing": 8, "arm_turn": 25, "elbow": 85, "wrist_turn": 10},  # carrying something
    {"shoulder": 15, "wing": 10, "arm_turn": 70, "elbow": 95, "wrist_turn": 10},  # folded
    {"shoulder": -12, "wing": 14, "arm_turn": 30, "elbow": 45, "wrist_turn": 20},  # in the pockets
)

MOVES = {
    "standing": Move(
        {"y": 0.93, "hip": 1, "splay": 3, "knee": 4, "wing": 6, "elbow": 22, "wrist_turn": 10},
        _ON_FOOT | {"hip": 4, "splay": 3, "leg_turn": 8, "elbow": 14},
        held=0.15,
    ),
    "sitting": Move(
        {"y": 0.54, "pitch": -17, "bend": 8, "hip": 59, "splay": 10, "knee": 80}
        | {"shoulder": 8, "wing": 10, "arm_turn": 15, "elbow": 76, "wrist_turn": 20},
        {"pitch": 10, "roll": 3, "bend": 10, "hip": 10, "splay": 7, "leg_turn": 10, "knee": 15}
        | _RESTING_ARMS,
        sway=0.25,
    ),
    "lying": Move(
        {"y": 0.6, "pitch": -88, "bend": 5, "hip": 15, "splay": 5, "knee": 25}
        | {"shoulder": 10, "wing": 15, "arm_turn": 40, "elbow": 55, "wrist_turn": 30},
        {"spin": 50, "pitch": 2, "hip": 12, "knee": 12} | _RESTING_ARMS,
        sway=0.15,
    ),
    "fallen": Move(  # Which way up the body lies depends on the fall: see falls.py.
        {"y": 0.13, "hip": 5, "splay": 8, "knee": 25},
        {"yaw": 15, "spin": 25, "tip": 5, "pitch": 8, "hip": 12, "knee": 15}
        | {"shoulder": 12, "wing": 12, "arm_turn": 15, "elbow": 22, "wrist_turn": 50},
        sway=0.4,
    ),
    "walking": Move(
        {
            "x": (0, 0.02, 0, -0.02),
            "y": 0.91,
            "yaw": (-5, 0, 5, 0),
            "roll": (0, 4, 0, -1, 0, -4, 0, 1),
            "twist": (9, 0, -9, 0),
            "hip": (26, 25, 23, 17, 9, 2, -4, -10, -14, -17,
                    -18, -15, -6, 5, 15, 23, 29, 31, 30, 27),
            "splay": (0, -5, -4, -2, -2, 0, 5, 5, 2, 2),
            "leg_turn": (-2, 3, 4, 3, 4, 4, -1, -6, -5, -3),
            "knee": (4, 16, 16, 9, 6, 12, 38, 62, 50, 16),
            "ankle": (0, -4, 4, 8, 10, 7, -14, -10, 0, 1),
            "shoulder": (-12, -2, 8, -2),
            "wing": 7,
            "elbow": (19, 22, 30, 24),
            "wrist_turn": 10,
        },
        _ON_FOOT,
        Gait(
            strides=0.93, speed=1.3, climb=0, impact=11, shock=0.31, spread=0.1, unsteady=0.8,
            lift=(1.4, 3.6, 2.8, 0.5, -2.2, -3, -2.6, -1.4, 0.2, 0.6),
            slow_lift=(1.2, 2.2, 0.4, -0.5, -0.9, -0.9, -0.8, -0.6, -0.3, 0.2),
            push=(1, -1, -2.6, -1.6, -0.6, 0, 0.5, 1, 1.5, 1.8),
        ),
        held=0.2,
    ),
    "jogging": Move(
        {
            "x": (0, 0.01, 0, -0.01),
            "y": 0.9,
            "yaw": (3, 4, -3, -4),
            "pitch": 4,
            "roll": (2, 5, -1, -4, -2, -5, 1, 4),
            "bend": 3,
            "twist": (10, -4, -10, 4),
            "hip": (27, 24, 7, -8, -10, -3, 12, 30, 39, 34),
            "splay": (-3, -7, -3, 2, 4, 5, 5, 2, 0, -1),
            "leg_turn": (2, 6, 2, -3, -5, -2, 2, 3, 0, -1),
            "knee": (16, 38, 34, 17, 22, 52, 78, 76, 48, 17),
            "ankle": (3, 16, 16, -8, -20, -15, -6, 0, 3, 4),
            "shoulder": (-38, -16, 4, -20),
            "wing": 14,
            "arm_turn": (15, 25, 40, 28),
            "elbow": (88, 92, 112, 98),
        },
        _ON_FOOT,
        Gait(
            strides=1.35, speed=2.5, climb=0, impact=22, shock=0.3, spread=0.06, unsteady=0.5,
            lift=(-6, 9, 17, 14, 7, -2, -8, -10, -10.5, -10.5),
            slow_lift=(-3, 6, 11, 8, 3, -2, -5, -6, -6, -6),
            push=(0, -4, -4, -1, 2, 3, 2, 1, 0.5, 0.5),
        ),
    ),
    "upstairs": Move(
        {
            "x": (0, 0.03, 0, -0.03),
            "y": 0.89,
            "yaw": (-4, -3, 4, 3),
            "tip": (0, -1.5, -2, -1.2, 0, 1.5, 2, 1.2),
            "pitch": (6, 7.5, 6, 4.5) * 2,
            "roll": (5, 3, -3, -5, -5, -3, 3, 5),
            "bend": 5,
            "twist": (4, 2, -4, -2),
            "hip": (47, 43, 37, 31, 25, 20, 16, 13, 10, 7, 5, 6, 13, 24, 33, 42, 49, 53, 54, 51),
            "splay": (-3, -5, -2, 1, 3, 4, 5, 3, 0, -2),
            "leg_turn": (4, 3, 1, -1, -2, -3, -4, -4, 0, 4),
            "knee": (62, 54, 36, 22, 14, 12, 22, 64, 88, 76),
            "ankle": (12, 16, 12, 10, 8, 0, -16, -4, 10, 10),
            "shoulder": (-2, 3, 8, 3),
            "wing": 8,
            "elbow": (24, 26, 30, 27),
            "wrist_turn": 10,
        },
        _ON_FOOT,
        Gait(
            strides=0.8, speed=0.49, climb=0.28, impact=7, shock=0.15, spread=0.17, unsteady=0.9,
            lift=(1.2, 3.2, 3.6, 1.2, -1.6, -2.8, -2.6, -1.7, -0.7, 0.2),
            slow_lift=(0.6, 1.9, 3.2, 0, -1.2, -1.4, -1.3, -1, -0.6, -0.2),
            push=(0.3, -0.8, -1.6, -1, 0, 0.5, 0.7, 0.6, 0.6, 0.6),
        ),
        held=0.2,
    ),
    "downstairs": Move(
        {
            "x": (0, 0.02, 0, -0.02),
            "y": 0.89,
            "yaw": (-3, 0, 3, 0),
            "tip": (0, -1.2, 0, 1.2),
            "roll": (-3, 2, 2, 2, 3, -2, -2, -2),
            "twist": (4, 0, -4, 0),
            "hip": (15, 15, 16, 14, 11, 9, 9, 10, 12, 15, 19, 24, 30, 35, 37, 36, 32, 26, 20, 16),
            "splay": (5, 1, -2, -2, -2, -1, 2, 4, 5, 6),
            "leg_turn": (-3, 2, 4, 2, 2, 1, -1, -2, -2, -3),
            "knee": (12, 24, 28, 32, 46, 70, 88, 78, 44, 16),
            "ankle": (-22, 2, 12, 16, 24, 28, 12, -2, -16, -24),
            "shoulder": (-1, 2, 5, 2),
            "wing": 10,
            "elbow": (28, 29, 32, 30),
            "wrist_turn": 10,
        },
        _ON_FOOT,
        Gait(
            strides=0.98, speed=0.56, climb=-0.34, impact=12, shock=0.22, spread=0.22, unsteady=1,
            lift=(-0.5, 6, 6, 2, -0.8, -1.5, -1.8, -2.6, -3.5, -3.3),
            slow_lift=(0.3, 5.2, 3.2, -0.6, -1.4, -1.1, -1, -1.2, -1.6, -1.8),
            push=(0, -1.3, -1.6, -0.5, 0.4, 0.5, 0.5, 0.8, 0.8, 0.4),
        ),
        held=0.2,
    ),
}  # fmt: skip
