"""Brief movements on top of a move: gestures, knocks, stumbles, and the hands' work in a task.

Units are those of moves.py, and a pair is a range to draw from. The sizes of the sudden gestures
were adjusted to the tuning half of WEDA-FALL's people. Those of the tasks are estimates.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from dwellsim.wearable.motion import Floats, G
from dwellsim.wearable.skeleton import CHANNELS, per_channel

Range = tuple[float, float]
LEAD, TAIL = 1.5, 4.0  # Seconds before and after a gesture within which it shows.

_FLAILING = per_channel(
    x=0.012, y=0.005, z=0.012, yaw=3, pitch=2.5, spin=4, bend=3, twist=4, hip=7, splay=3, knee=8,
    shoulder=14, wing=10, arm_turn=14, elbow=18, wrist_turn=25,
)  # fmt: skip
_ASTRAY = per_channel(shoulder=9, wing=5, arm_turn=12, elbow=14, wrist_turn=22)
_HIPS = [CHANNELS.index(axis) for axis in "xyz"]
_HANDS = [[CHANNELS.index(f"{side}_hand_{axis}") for axis in "xyz"] for side in ("left", "right")]
_DOWN = np.array([0, -1.0, 0])


@dataclass(frozen=True)
class Gesture:
    seconds: Range
    ramp: Range = (0.45, 0.9)  # seconds to take up the pose, and to leave it
    arms: Mapping[str, float] = field(default_factory=dict)  # the pose that the arms take
    body: Mapping[str, float] = field(default_factory=dict)  # added to the move's own pose
    hertz: Range | None = None  # beats a second; without them, one beat half-way through
    swing: Mapping[str, float] = field(default_factory=dict)  # amplitudes at that rhythm
    knock: Range | None = None  # the speed at which the hands hit something on each beat, in m/s
    thud: Range | None = None  # the same for the hips, through the feet or a seat
    flail: float = 0  # how much the whole body moves at random
    flight: Range | None = None  # seconds off the ground
    moves: tuple[str, ...] = ("standing", "sitting")  # during which it can happen

    def perform(
        self, rng: np.random.Generator, seconds: float, rows: list[int], times: Floats, pose: Floats
    ) -> None:
        """Add the gesture to `pose`, which holds those rows of CHANNELS. It starts at time 0."""
        ramps = np.minimum(rng.uniform(*self.ramp, 2), seconds / 2)
        held = ease(times / ramps[0]) * ease((seconds - times) / ramps[1])
        recovering = ease(times / (ramps[0] + 0.3)) * ease((seconds + TAIL - times) / TAIL)
        arms, posed, body, swing = self._channels
        change = posed[rows, None] * (arms[rows, None] - pose)
        change += body[rows, None] * rng.uniform(0.6, 1.2)
        beats = np.array([seconds / 2])
        if self.hertz:
            hertz = rng.uniform(*self.hertz)
            beats = np.arange(ramps[0], seconds - ramps[1] + 0.01, 1 / hertz)
            beats += rng.normal(0, 0.08 / hertz, len(beats))
            phases = rng.uniform(0, 2 * np.pi, (len(CHANNELS), 1))[rows]
            wave = np.sin(2 * np.pi * hertz * times + np.sin(rng.uniform(1, 3) * times) + phases)
            change += swing[rows, None] * rng.uniform(0.6, 1.4) * wave
        if self.flail:
            rates, phases = rng.uniform(0.7, 3.2, (5, 1)), rng.uniform(0, 2 * np.pi, (5, 1))
            mix = _FLAILING[:, None] * rng.normal(size=(len(CHANNELS), 5)) * self.flail
            waves = np.sin(2 * np.pi * rates * times + phases) / rates
            flailing = mix[rows] @ waves * rng.uniform(0.15, 0.5)
            pose += flailing * (0.7 * held + 0.3 * recovering * ease((seconds + 2 - times) / 2))
        # Nobody snaps back to the very pose that they left.
        pose += held * change + recovering * (_ASTRAY * rng.normal(size=len(CHANNELS)))[rows, None]
        if self.knock:
            for hand in _HANDS:
                _strike(rng, self.knock, (7, 14), 0.1, beats, hand, rows, times, pose)
        if self.thud:
            _strike(rng, self.thud, (2.5, 6), 0.25, beats, _HIPS, rows, times, pose)
        if self.flight:
            pose[rows.index(_HIPS[1])] += _jump(rng, rng.uniform(*self.flight), times - seconds / 2)

    @cached_property
    def _channels(self) -> tuple[Floats, Floats, Floats, Floats]:
        posed = 1.0 * (per_channel(**dict.fromkeys(self.arms, 1)) != 0)
        return per_channel(**self.arms), posed, per_channel(**self.body), per_channel(**self.swing)


def ease(done: Floats) -> Floats:
    """The minimum-jerk path from 0 to 1, which is how people move a limb."""
    done = done.clip(0, 1)
    return np.asarray(done**3 * (10 - 15 * done + 6 * done**2))


def rebound(times: Floats, hertz: float | Floats, damping: float) -> Floats:
    """How far something that lands at 1 m/s at time 0 has sunk in: a damped spring."""
    turn = 2 * np.pi * hertz * np.maximum(times, 0)
    return np.asarray(np.exp(-damping * turn) * np.sin(turn) / (2 * np.pi * hertz))


def impact(times: Floats, approach: float | Floats, hertz: float, damping: float) -> Floats:
    """The whole path of a blow: it draws back, arrives at 1 m/s at time 0, and rebounds."""
    before = np.minimum(times, 0)
    return np.asarray(before * np.exp(-((before / approach) ** 2)) + rebound(times, hertz, damping))


def _strike(
    rng: np.random.Generator,
    speed: Range,
    hertz: Range,
    run_up: float,
    beats: Floats,
    axes: list[int],
    rows: list[int],
    times: Floats,
    pose: Floats,
) -> None:
    """Blows that are mostly downwards. Each takes `run_up` seconds to gain 1 m/s."""
    speeds = rng.uniform(*speed) * rng.uniform(0.6, 1.2, len(beats))
    direction, stiffness = _DOWN + rng.normal(0, 0.4, 3), rng.uniform(*hertz)
    if axes[0] in rows:
        approach = 0.06 + run_up * speeds[:, None]
        path = speeds @ impact(times - beats[:, None], approach, stiffness, 0.45)
        first = rows.index(axes[0])
        pose[first : first + 3] += np.outer(direction / np.linalg.norm(direction), path)


def _jump(rng: np.random.Generator, flight: float, times: Floats) -> Floats:
    """The hips' height in a jump whose top is at time 0. A take-off is a slow landing reversed."""
    grounded = np.abs(times) - flight / 2
    legs = np.where(times < 0, rng.uniform(0.9, 1.3), rng.uniform(1.5, 5))
    crouch = G * flight / 2 * rebound(grounded, legs, 0.6) * ease(2 - np.abs(times))
    return np.asarray(G / 2 * np.maximum(flight**2 / 4 - times**2, 0) - crouch)


_ON_FOOT = ("walking", "upstairs", "downstairs")
_AWAKE = ("standing", "sitting", *_ON_FOOT)
_IN_FRONT = {"shoulder": 22, "wing": 12, "arm_turn": 25, "elbow": 75, "wrist_turn": 55}
_AT_THE_FACE = {"shoulder": 40, "wing": 20, "arm_turn": 35, "elbow": 130, "wrist_turn": 10}
_QUICK = (0.3, 0.6)

GESTURES = {
    "reach": Gesture(
        (1.5, 4), arms={"shoulder": 60, "wing": 15, "elbow": 35, "wrist_turn": 30},
        body={"bend": 8}, knock=(0, 0.35), moves=_AWAKE,
    ),
    "touch_face": Gesture((1.5, 4), arms=_AT_THE_FACE, moves=(*_AWAKE, "lying", "fallen")),
    "gesticulate": Gesture(
        (1.5, 4), _QUICK, _IN_FRONT, hertz=(1, 3),
        swing={"shoulder": 5, "arm_turn": 10, "elbow": 10, "wrist_turn": 25}, moves=_AWAKE,
    ),
    "put_down": Gesture((1.2, 2.5), arms=_IN_FRONT, knock=(0.05, 0.4), moves=_AWAKE),
    "knock": Gesture((0.9, 2.5), (0.45, 0.9), _IN_FRONT, knock=(0.3, 2), flail=0.3, moves=_AWAKE),
    "slap": Gesture((0.6, 1), knock=(0.5, 2.2), flail=0.6, moves=(*_AWAKE, "lying")),
    "clap": Gesture(
        (2, 6), _QUICK, _IN_FRONT | {"wrist_turn": 0}, hertz=(1.8, 4.5), swing={"arm_turn": 5},
        knock=(0.3, 1.4),
    ),
    "stoop": Gesture(
        (2.5, 6), (0.8, 1.4), {"shoulder": 55, "elbow": 20},
        {"y": -0.25, "z": -0.1, "pitch": 35, "bend": 30, "hip": 85, "knee": 70},
        knock=(0, 0.6), moves=("standing",),
    ),
    "shift": Gesture(
        (1, 2.5), body={"x": 0.02, "pitch": 4, "bend": 5}, thud=(0, 0.25), flail=0.4,
        moves=("standing", "sitting", "lying", "fallen"),
    ),
    "roll_over": Gesture(
        (3, 10), (0.9, 2), body={"spin": 70, "hip": 20}, flail=0.2, moves=("lying",)
    ),
    "half_rise": Gesture(
        (1.2, 2), (0.6, 0.9), body={"y": 0.08, "pitch": 25, "bend": 15}, knock=(0, 0.8),
        thud=(0.4, 1.3), flail=0.4, moves=("sitting",),
    ),
    "stumble": Gesture(
        (1, 1.8), (0.4, 0.7), {"shoulder": 35, "wing": 30, "elbow": 50},
        {"y": -0.08, "z": 0.1, "pitch": 10, "bend": 8}, hertz=(2.5, 3.5), thud=(0.4, 1.3),
        flail=1.8, moves=_ON_FOOT,
    ),
    "jump": Gesture(
        (1.4, 2.8), (0.5, 1), {"shoulder": 45, "elbow": 60}, knock=(0, 1), flail=1.8,
        flight=(0.2, 0.5), moves=("standing",),
    ),
    "bite": Gesture((2, 4), (0.7, 1.1), _AT_THE_FACE, {"bend": 8}),
    "cut": Gesture(
        (3, 8), arms=_IN_FRONT, hertz=(1.5, 2.5), swing={"shoulder": 3, "elbow": 3}
    ),
    "chop": Gesture((4, 12), arms=_IN_FRONT, body={"bend": 10}, hertz=(1.5, 3), knock=(0.15, 0.5)),
    "stir": Gesture(
        (4, 12), arms=_IN_FRONT, body={"bend": 8}, hertz=(1.2, 2.2),
        swing={"shoulder": 5, "arm_turn": 7, "elbow": 4, "wrist_turn": 8},
    ),
    "scrub": Gesture(
        (3, 10), arms=_IN_FRONT | {"elbow": 55}, body={"bend": 15}, hertz=(2, 3.5),
        swing={"shoulder": 4, "arm_turn": 4, "elbow": 5, "wrist_turn": 12, "twist": 0.5},
    ),
    "brush": Gesture(
        (12, 30), arms=_AT_THE_FACE, body={"bend": 10}, hertz=(3.8, 5.2),
        swing={"shoulder": 1.2, "arm_turn": 1.8, "elbow": 1.2, "wrist_turn": 4, "twist": 0.1},
    ),
    "type": Gesture(
        (5, 20), arms=_IN_FRONT | {"wrist_turn": 75}, hertz=(2.5, 4.5), knock=(0.01, 0.03),
        swing={"wrist_turn": 0.8},
    ),
}  # fmt: skip


@dataclass(frozen=True)
class GestureMix:
    """The gestures of a task that someone is busy with."""

    pause: float  # the mean time between gestures, in seconds
    gestures: Mapping[str, float]  # how common each is
    words: tuple[str, ...] = ()  # An activity is this task if a word of its name starts with one.

    @cached_property
    def chances(self) -> Floats:
        weights = np.array([*self.gestures.values()], float)
        return np.asarray(weights / weights.sum())


TASKS = {
    # For training data: the sudden movements that set off fall alarms, far more often than in life.
    "varied": GestureMix(
        12,
        {"reach": 2, "touch_face": 2, "gesticulate": 1, "shift": 1, "stoop": 1}
        | {"knock": 4, "slap": 4, "clap": 2.5, "half_rise": 1, "stumble": 2.5, "jump": 7}
        | {"roll_over": 2},
    ),
    "none": GestureMix(np.inf, {}),
    "idle": GestureMix(
        45,
        {"reach": 3, "touch_face": 3, "gesticulate": 2, "shift": 2, "put_down": 1, "stoop": 0.3}
        | {"knock": 0.05, "slap": 0.05, "clap": 0.01, "half_rise": 0.01, "stumble": 0.03},
    ),
    "sleeping": GestureMix(600, {"shift": 3, "touch_face": 1}, ("sleep", "nap", "meditat")),
    "brushing_teeth": GestureMix(1, {"brush": 8, "reach": 1}, ("brush", "teeth")),
    "washing": GestureMix(
        2, {"scrub": 5, "reach": 2, "put_down": 1, "stoop": 0.5},
        ("wash", "clean", "shower", "bathe", "groom", "shav", "laundry"),
    ),
    "cooking": GestureMix(
        3, {"stir": 3, "chop": 2, "cut": 1, "reach": 3, "put_down": 2, "knock": 0.1, "stoop": 0.4},
        ("cook", "prepar", "bak"),
    ),
    "eating": GestureMix(
        4, {"bite": 6, "cut": 2, "reach": 1, "put_down": 1},
        ("eat", "snack", "drink", "breakfast", "lunch", "dinner"),
    ),
    "typing": GestureMix(
        4, {"type": 6, "reach": 1, "touch_face": 1}, ("desk", "computer", "typ", "study", "bills")
    ),
}  # fmt: skip


def task_of(activity: str) -> str:
    """The first of TASKS that an activity's name suggests."""
    words = activity.lower().replace("_", " ").split()
    found = (name for name, task in TASKS.items() if any(w.startswith(task.words) for w in words))
    return next(found, "idle")
