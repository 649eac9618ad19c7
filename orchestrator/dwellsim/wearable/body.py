"""A parametric person: height, pace and a style of their own for each move."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import CubicSpline

from dwellsim._base.errors import InputError
from dwellsim.wearable.motion import Floats
from dwellsim.wearable.moves import ARM, HELD_ARMS, LIMBS, MOVES, TRUNK, Curve, Gait, Move
from dwellsim.wearable.skeleton import CHANNELS, HEIGHT, per_channel, unit

Harmonics = NDArray[np.complex128]

HIGHEST_HZ = 20.0  # A gait has no faster detail, and an impact little, so 50 Hz captures them.
_ORDERS = np.arange(1, 21)
_PHASES = np.arange(128) / 128
_ARMS = per_channel(**dict.fromkeys(ARM, 1)) != 0
# People differ most in how their hips sway and surge.
_SPREAD = np.where(per_channel(x=1, z=1, yaw=1, tip=1, pitch=1, roll=1), 0.35, 0.2)[:, None]
# At 90, people stoop and stand wider. Their steps are shorter and flatter, their arms swing less,
# and they sway more from side to side. The sizes are estimates.
_STOOP = per_channel(pitch=3, bend=14, hip=8, splay=3, knee=7, shoulder=12, elbow=10)
_AGED = {"x": 0.5, "y": -0.45, "z": -0.3, "yaw": -0.4, "twist": -0.5, "hip": -0.3, "knee": -0.25}
_AGED |= {"ankle": -0.45, "shoulder": -0.55, "elbow": -0.55}
_AGED_SWING = np.array([_AGED.get(name, 0) for name in TRUNK + LIMBS * 2])


@dataclass(frozen=True)
class Style:
    """One person's way of making one move, with a row for each of CHANNELS."""

    rest: Floats
    variety: Floats
    harmonics: Harmonics  # of the stride, from the first up; none at rest
    strides: float = 0
    speed: float = 0
    climb: float = 0
    unsteady: float = 0


@dataclass(frozen=True)
class Body:
    """`pace` scales the usual speed of each gait at that `age`, and `seed` picks the style."""

    height: float = HEIGHT
    pace: float = 1
    seed: int = 0
    age: float = 40

    def __post_init__(self) -> None:
        if not 1 <= self.height <= 2.3:
            raise InputError(f"height must be from 1 to 2.3 metres, not {self.height:g}")
        if not 0.3 <= self.pace <= 1.6:
            raise InputError(f"pace must be from 0.3 to 1.6 times the usual, not {self.pace:g}")
        if not 1 <= self.age <= 125:
            raise InputError(f"age must be from 1 to 125 years, not {self.age:g}")

    @property
    def frailty(self) -> float:
        """0 up to the age of 60, and 1 at 90."""
        return min(max((self.age - 60) / 30, 0), 1.3)

    @classmethod
    def random(cls, seed: int) -> "Body":
        """Draw an adult."""
        height, pace = np.random.default_rng(seed).normal(size=2).clip(-2.5, 2.5)
        return cls(1.71 + 0.09 * height, 1 + 0.12 * pace, seed)

    def style(self, name: str) -> Style:
        move = MOVES[name]
        rng = np.random.default_rng([self.seed, *name.encode()])
        rest, harmonics = _mean_pattern(name)
        variety = per_channel(**move.variety)
        frailty = self.frailty
        if name not in ("lying", "fallen"):
            rest = rest + frailty * _STOOP
        arms = np.exp(0.35 * rng.normal() - 0.15)  # How far they swing.
        if rng.random() < move.held:
            held = per_channel(**HELD_ARMS[rng.integers(len(HELD_ARMS))])
            rest, arms = np.where(_ARMS, held, rest), 0.2
        if (gait := move.gait) is None:
            return Style(rest, variety, harmonics[:, :0])

        size = self.height / HEIGHT
        hurry = np.clip(rng.normal(), -2, 1.8)  # More people are very slow than very quick.
        tempo = self.pace * np.exp(2 * gait.spread * min(hurry, 1.7 * hurry))
        # A pendulum's rate goes with the root of its length. Half of any tempo is cadence.
        strides = gait.strides * np.sqrt(tempo / size) * (1 - 0.08 * frailty)
        harmonics = harmonics * np.where(_ARMS, min(arms, 1.3), 1)[:, None] * tempo**0.4
        slowness = np.clip(np.log(strides / gait.strides) / np.log(2 / 3), -0.4, 1.2)
        lift = (1 - slowness) * np.array(gait.lift) + slowness * np.array(gait.slow_lift)
        harmonics[CHANNELS.index("y")] += _displacement(_stride((*lift, *lift)), strides)
        harmonics *= _individual_variation(rng) * (1 + frailty * _AGED_SWING[:, None])
        harmonics += _landings(gait, strides, tempo * (1 - frailty / 2), rng)
        # One step is firmer than the other, a little in everybody and more with age.
        limp = (0.0015 + 0.004 * frailty) * (rng.normal() + 1j * rng.normal())
        harmonics[CHANNELS.index("y"), 0] += limp
        harmonics = harmonics[:, _ORDERS * strides <= HIGHEST_HZ]
        speed = gait.speed * tempo * np.sqrt(size) * (1 - 0.35 * frailty)
        climb = gait.climb * strides / gait.strides
        unsteady = gait.unsteady * rng.uniform(0.4, 1.4) + 0.6 * frailty
        return Style(rest, variety, harmonics, strides, speed, climb, unsteady)


@cache
def _mean_pattern(name: str) -> tuple[Floats, Harmonics]:
    """A move's mean pose and harmonics, before anybody's style."""
    move: Move = MOVES[name]
    curves = {name: _stride(move.pose.get(name, 0)) * unit(name) for name in TRUNK + LIMBS}
    right = [np.roll(curves[name], len(_PHASES) // 2) for name in LIMBS]
    table = np.array([*curves.values(), *right])
    # Beyond the sixth harmonic, curves in whole degrees hold little but their rounding.
    harmonics = _harmonics(table) / (1 + (_ORDERS / 6.5) ** 8)
    if gait := move.gait:
        harmonics[CHANNELS.index("z")] += _displacement(_stride(gait.push * 2), gait.strides)
    return table.mean(axis=1), harmonics


def _stride(curve: float | Curve) -> Floats:
    if not isinstance(curve, tuple):
        return np.full(len(_PHASES), float(curve))
    spline = CubicSpline(np.linspace(0, 1, len(curve) + 1), [*curve, curve[0]], bc_type="periodic")
    return np.asarray(spline(_PHASES))


def _harmonics(curves: Floats) -> Harmonics:
    return np.fft.rfft(curves)[..., _ORDERS] * 2 / len(_PHASES)


def _displacement(acceleration: Floats, strides: float) -> Harmonics:
    return -_harmonics(acceleration) / (2 * np.pi * strides * _ORDERS) ** 2


def _individual_variation(rng: np.random.Generator) -> Harmonics:
    """Factors that resize each curve and bend its shape, the finer detail the more."""
    shape = (len(CHANNELS), len(_ORDERS))
    size = np.exp(_SPREAD * rng.normal(size=(len(CHANNELS), 1)))
    bend = 0.05 * np.minimum(_ORDERS, 7) * (rng.normal(size=shape) + 1j * rng.normal(size=shape))
    return np.asarray(size * np.exp(bend))


def _landings(gait: Gait, strides: float, tempo: float, rng: np.random.Generator) -> Harmonics:
    """The leg rings as its foot lands and as it lifts. Part of the landing reaches the trunk."""
    harmonics = np.zeros((len(CHANNELS), len(_ORDERS)), complex)
    strength = gait.impact * tempo * np.exp(0.4 * rng.normal())

    def ringing(phase: float) -> Harmonics:
        seconds = (_PHASES - rng.normal(phase, 0.02)) % 1 / strides
        lasts, hertz = rng.uniform(0.06, 0.15), rng.uniform(5.5, 11)
        wave = np.exp(-seconds / lasts) * np.sin(2 * np.pi * hertz * seconds)
        return _displacement(strength * wave / wave.max(), strides)

    for axis, share in (("y", 1), ("z", rng.uniform(0.4, 1))):
        landing, lifting = share * ringing(-0.025), rng.normal(0, 0.5) * ringing(0.6)
        other_side = (-1) ** _ORDERS
        harmonics[CHANNELS.index(f"left_jolt_{axis}")] = landing + lifting
        harmonics[CHANNELS.index(f"right_jolt_{axis}")] = (landing + lifting) * other_side
        harmonics[CHANNELS.index(axis)] = gait.shock * landing * (1 + other_side)
    return harmonics
