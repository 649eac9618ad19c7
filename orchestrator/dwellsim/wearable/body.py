"""A parametric person: height, pace and a style of their own for each move."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import CubicSpline

from dwellsim._base.errors import InputError
from dwellsim.wearable.motion import Floats
from dwellsim.wearable.moves import LIMBS, MOVES, TRUNK, Curve, Gait, Move
from dwellsim.wearable.skeleton import CHANNELS, HEIGHT, SIDES

Harmonics = NDArray[np.complex128]

HIGHEST_HZ = 20.0  # The body has no faster detail, so sampling it at 50 Hz aliases nothing.
_ORDERS = np.arange(1, 21)
_PHASES = np.arange(128) / 128
_LENGTHS = ("x", "y", "z", "jolt_y", "jolt_z")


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
    """`pace` scales the usual speed of each gait, and `seed` picks the style."""

    height: float = HEIGHT
    pace: float = 1
    seed: int = 0

    def __post_init__(self) -> None:
        if not 1 <= self.height <= 2.3:
            raise InputError(f"height must be from 1 to 2.3 metres, not {self.height:g}")
        if not 0.3 <= self.pace <= 1.6:
            raise InputError(f"pace must be from 0.3 to 1.6 times the usual, not {self.pace:g}")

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
        if (gait := move.gait) is None:
            return Style(rest, variety, harmonics[:, :0])

        size = self.height / HEIGHT
        tempo = self.pace * np.exp(2 * gait.spread * np.clip(rng.normal(), -2, 2))
        # A pendulum's rate goes with the root of its length. Half of any tempo is cadence.
        strides = gait.strides * np.sqrt(tempo / size)
        harmonics = harmonics * _individual_variation(rng) * tempo**0.4 + _landings(
            gait, strides, tempo, rng
        )
        harmonics = harmonics[:, _ORDERS * strides <= HIGHEST_HZ]
        speed = gait.speed * tempo * np.sqrt(size)
        climb, unsteady = gait.climb * strides / gait.strides, gait.unsteady * rng.uniform(0.4, 1.4)
        return Style(rest, variety, harmonics, strides, speed, climb, unsteady)


def per_channel(**values: float) -> Floats:
    """Lay out degrees and metres, the same for both sides, as radians and metres by CHANNELS."""
    names = TRUNK + LIMBS * len(SIDES)
    return np.array([values.get(name, 0) * _unit(name) for name in names])


def _unit(name: str) -> float:
    return 1 if name in _LENGTHS else np.pi / 180


@cache
def _mean_pattern(name: str) -> tuple[Floats, Harmonics]:
    """A move's mean pose and harmonics, before anybody's style."""
    move: Move = MOVES[name]
    curves = {name: _stride(move.pose.get(name, 0)) * _unit(name) for name in TRUNK + LIMBS}
    right = [np.roll(curves[name], len(_PHASES) // 2) for name in LIMBS]
    table = np.array([*curves.values(), *right])
    # Beyond the sixth harmonic, curves in whole degrees hold little but their rounding.
    harmonics = _harmonics(table) / (1 + (_ORDERS / 6.5) ** 8)
    if gait := move.gait:
        for channel, step in (("y", gait.lift), ("z", gait.push)):
            harmonics[CHANNELS.index(channel)] += _displacement(_stride(step * 2), gait.strides)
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
    size = np.exp(0.2 * rng.normal(size=(len(CHANNELS), 1)))
    bend = 0.05 * np.minimum(_ORDERS, 7) * (rng.normal(size=shape) + 1j * rng.normal(size=shape))
    return np.asarray(size * np.exp(bend))


def _landings(gait: Gait, strides: float, tempo: float, rng: np.random.Generator) -> Harmonics:
    """The shock of each footfall: a short ringing in the leg, and a weaker one in the trunk."""
    harmonics = np.zeros((len(CHANNELS), len(_ORDERS)), complex)
    strength = gait.impact * tempo * np.exp(0.4 * rng.normal())
    for axis, share in (("y", 1), ("z", rng.uniform(0.4, 1))):
        seconds = (_PHASES - rng.normal(-0.025, 0.02)) % 1 / strides
        ringing = np.exp(-seconds / rng.uniform(0.05, 0.12)) * np.sin(
            2 * np.pi * rng.uniform(6, 12) * seconds
        )
        left = _displacement(strength * share * ringing / ringing.max(), strides)
        right = left * (-1) ** _ORDERS
        harmonics[CHANNELS.index(f"left_jolt_{axis}")] = left
        harmonics[CHANNELS.index(f"right_jolt_{axis}")] = right
        harmonics[CHANNELS.index(axis)] = 0.15 * (left + right)
    return harmonics
