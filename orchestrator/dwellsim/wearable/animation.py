"""The built-in body acting out a plan of moves. A pose depends only on the time, so any part of a
long animation can be computed alone."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import BSpline
from scipy.ndimage import uniform_filter1d
from scipy.special import expit, ndtri

from dwellsim._base.errors import InputError, unknown
from dwellsim.wearable.body import HIGHEST_HZ, Body, per_channel
from dwellsim.wearable.motion import Floats, Track, Y
from dwellsim.wearable.moves import MOVES
from dwellsim.wearable.skeleton import CHANNELS, channels, locate

_TURN_SECONDS = 0.7  # Corners are rounded by three running means of this width.
_FALL_SECONDS, _LANDING = 0.62, 0.12  # A fall speeds up, then stops within the last 12% of it.
_NOISES, _NOISE_SIZE = 6, 0.69  # how many smooth noises, and the standard deviation of each
_KNOTS_IN_BLOCK = 256

# How far the joints stray: at rest, while busy, and while taking steps.
_SWAY = per_channel(
    x=0.003, z=0.003, yaw=1.2, pitch=0.4, roll=0.4, bend=0.5, hip=0.8, splay=0.5, leg_turn=1.2,
    shoulder=0.8, elbow=1.5, wrist_turn=2,
)[:, None]  # fmt: skip
_WORK = per_channel(
    x=0.015, z=0.015, yaw=6, pitch=2, bend=8, twist=8, hip=3,
    shoulder=18, wing=8, arm_turn=18, elbow=25, wrist_turn=35,
)[:, None]  # fmt: skip
_STRIDE_NOISE = per_channel(
    x=0.008, y=0.004, z=0.01, yaw=2, roll=1, bend=1, hip=1.5, splay=1, leg_turn=2, knee=2,
    shoulder=2, elbow=3, wrist_turn=3,
)[:, None]  # fmt: skip
# Half-way into or out of a chair.
_LEAN = per_channel(pitch=22, bend=18, hip=22, shoulder=20)[:, None]
_CUSHION = per_channel(y=-0.007)[:, None]  # A seat gives way for a moment as the body lands.


@dataclass(frozen=True)
class MovePlan:
    """What a body does, span after span. Each span lasts until the next, the last to `seconds`."""

    seconds: float
    start: Floats
    move: NDArray[np.str_]  # names in MOVES
    place: Floats  # n x 3: the point of the floor under the body when the span starts
    velocity: Floats  # n x 3
    heading: Floats  # radians about y, from +z towards +x
    exertion: Floats  # the share of the time that a body which takes no steps is busy
    shifts: NDArray[np.bool_]  # whether it settles anew, although the move is the same


class Animation:
    """A Motion made by a Body."""

    rate, bandwidth = 50.0, HIGHEST_HZ

    def __init__(self, body: Body, plan: MovePlan, seed: int = 0) -> None:
        self.body, self.plan, self.seed = body, plan, seed
        self.seconds = plan.seconds
        self._heading = np.unwrap(plan.heading)
        names, kind = np.unique(plan.move, return_inverse=True)
        styles = [body.style(name) for name in names]
        self._styles = [styles[index] for index in kind]

        # A gait that is slower than the body's own takes shorter steps, and fewer of them.
        usual = np.array([style.speed or np.inf for style in styles])[kind]
        self._step_scale = np.sqrt(np.hypot(*plan.velocity.T[::2]) / usual).clip(max=1.2)
        self._strides = np.array([style.strides for style in styles])[kind] * self._step_scale
        self._phase = np.cumsum(np.r_[0, self._strides[:-1] * np.diff(plan.start)])

        # Neighbouring spans of one move share a posture, so that it does not jump at a corner.
        self._bout = np.cumsum(np.r_[True, kind[1:] != kind[:-1]] | plan.shifts)
        early, length = _transitions(plan.move, plan.shifts)
        self._begins, self._ends = plan.start - early, plan.start - early + length
        self._begins[0] = self._ends[0] = -np.inf
        # A span shows from its transition's beginning until a later one is complete.
        self._hidden = np.r_[_suffix_minimum(self._ends[1:]), np.inf]
        self._soonest = _suffix_minimum(self._begins)

        rng = np.random.default_rng([body.seed, seed])
        self._mix = rng.normal(size=(len(CHANNELS), _NOISES)) / np.sqrt(_NOISES)
        self._restless = 1.2 * np.exp(np.clip(rng.normal(), -2, 1.5))

    @classmethod
    def of(cls, body: Body, moves: Sequence[tuple[str, float]], seed: int = 0) -> "Animation":
        """Make each move for so many seconds, one after the other, in a straight line."""
        for name, seconds in moves:
            if name not in MOVES:
                raise InputError(unknown("activity", name, MOVES))
            if not 0 < seconds < np.inf:
                raise InputError(f"{name} must last more than 0 seconds, not {seconds:g}")
        names, lengths = (np.array(column) for column in zip(*moves, strict=True))
        velocity = np.array([(0, style.climb, style.speed) for style in map(body.style, names)])
        travel = velocity * lengths[:, None]
        start, place, zero = np.cumsum(lengths) - lengths, travel.cumsum(0) - travel, 0.0 * lengths
        plan = MovePlan(lengths.sum(), start, names, place, velocity, zero, zero, zero > 0)
        return cls(body, plan, seed)

    def track(self, bone: str, times: Floats) -> Track:
        pose = self._pose(channels(bone), times)
        return locate(bone, pose, self._ground(times), self.body.height)

    def _ground(self, times: Floats) -> Track:
        step, plan = (times[-1] - times[0]) / (len(times) - 1), self.plan
        half = round(_TURN_SECONDS / round(step, 9) / 2)  # The same for every chunk.
        margin = 3 * half
        padded = times[0] + step * np.arange(-margin, len(times) + margin)
        span = np.maximum(np.searchsorted(plan.start, padded + step / 2) - 1, 0)
        elapsed = padded - plan.start[span]
        place = plan.place.T[:, span] + plan.velocity.T[:, span] * elapsed
        path = np.ascontiguousarray([*place, self._heading[span]])
        for _ in range(3):
            path = uniform_filter1d(path, 2 * half + 1)
        path = path[:, margin : margin + len(times)]
        return Track.at(path[:3].T).turned(Y, path[3])

    def _pose(self, rows: list[int], times: Floats) -> Floats:
        """Those rows of CHANNELS at each time."""
        quick, slow = self._noise(times, 0.4, 0), self._noise(times, 3.0, 1)
        pose = np.zeros((len(rows), len(times)))
        for span in range(bisect(self._hidden, times[0]), bisect(self._soonest, times[-1])):
            bounds = self._begins[span], self._ends[span], self._hidden[span]
            first, settled, last = np.searchsorted(times, bounds)
            if first >= last:
                continue
            shown = slice(first, last)
            if self._styles[span].strides:
                own = self._stepping(span, rows, times[shown], quick[:, shown], slow[:, shown])
            else:
                own = self._fidgeting(span, rows, quick[:, shown], slow[:, shown])
            own += self._posture(span)[rows, None]
            if count := min(settled, last) - first:
                part = slice(first, first + count)
                own[:, :count] = self._blend(span, rows, times[part], pose[:, part], own[:, :count])
            pose[:, shown] = own
        return pose

    def _posture(self, span: int) -> Floats:
        style = self._styles[span]
        rng = np.random.default_rng([self.body.seed, self.seed, self._bout[span]])
        return np.asarray(style.rest + style.variety * rng.normal(size=len(CHANNELS)).clip(-2, 2))

    def _stepping(
        self, span: int, rows: list[int], times: Floats, quick: Floats, slow: Floats
    ) -> Floats:
        style = self._styles[span]
        phase = self._phase[span] + self._strides[span] * (times - self.plan.start[span])
        phase += style.unsteady * (0.15 * slow[0] + 0.02 * quick[0])
        waves = np.empty((style.harmonics.shape[1], len(times)), complex)
        waves[0] = np.exp(2j * np.pi * phase)
        for order in range(1, len(waves)):
            np.multiply(waves[order - 1], waves[0], out=waves[order])
        # No two footfalls are alike: the fine detail varies more than the swing does.
        waves[1:3] *= 1 + 0.2 * style.unsteady * (quick[1] + 1j * quick[2])
        waves[3:8] *= 1 + 0.6 * style.unsteady * (quick[3] + 1j * quick[4])
        waves[8:] *= 1 + 0.6 * style.unsteady * (quick[3] + 1j * quick[5])
        swing = (style.harmonics[rows] @ waves).real * (
            self._step_scale[span] * (1 + 0.12 * slow[1])
        )
        return np.asarray(swing + (_STRIDE_NOISE * self._mix)[rows] @ (quick + slow))

    def _fidgeting(self, span: int, rows: list[int], quick: Floats, slow: Floats) -> Floats:
        """People are still for a while and then shift, so this comes in bursts."""
        calm = 0.15 if self.plan.move[span] in ("lying", "fallen") else 1
        reach = _SWAY * self._restless * calm
        pose: Floats = (reach * self._mix)[rows] @ (quick * (0.4 * np.exp(slow[2])) + slow)
        if exertion := self.plan.exertion[span]:
            busy = expit(8 * (slow[3] + _NOISE_SIZE * ndtri(exertion)))
            pose += (_WORK * self._mix)[rows] @ (busy * (quick + slow))
        return pose

    def _blend(self, span: int, rows: list[int], times: Floats, old: Floats, new: Floats) -> Floats:
        done = (times - self._begins[span]) / (self._ends[span] - self._begins[span])
        before, after = self.plan.move[span - 1 : span + 1]
        if after == "fallen" != before:
            falling, stopping = done**2 / (1 - _LANDING), 1 - (1 - done) ** 2 / _LANDING
            return np.asarray(old + (new - old) * np.where(done < 1 - _LANDING, falling, stopping))
        pose: Floats = old + (new - old) * (done**3 * (10 - 15 * done + 6 * done**2))
        if before != after and "sitting" in (before, after) and "lying" not in (before, after):
            pose += _LEAN[rows] * (4 * done * (1 - done)) ** 3
        if before != after == "sitting":
            pose += _CUSHION[rows] * np.exp(-(((times - self.plan.start[span]) / 0.07) ** 2))
        return pose

    def _noise(self, times: Floats, spacing: float, stream: int) -> Floats:
        """Smooth noise, through random knots that are drawn in keyed blocks."""
        position = times / spacing
        first, last = (position[[0, -1]] + (0, 4)).astype(int) // _KNOTS_IN_BLOCK
        keys = ([self.body.seed, self.seed, stream, block, 1] for block in range(first, last + 1))
        shape = (_KNOTS_IN_BLOCK, _NOISES)
        knots = np.concatenate([np.random.default_rng(key).normal(size=shape) for key in keys])
        grid = np.arange(-3.0, len(knots) + 1) + first * _KNOTS_IN_BLOCK
        return np.ascontiguousarray(BSpline.construct_fast(grid, knots, 3)(position).T)


def _suffix_minimum(values: Floats) -> Floats:
    return np.minimum.accumulate(values[::-1])[::-1]


def _transitions(move: NDArray[np.str_], shifts: NDArray[np.bool_]) -> tuple[Floats, Floats]:
    """How long before each span's start the change into it begins, and how long it takes.

    A span of sitting, lying or having fallen starts when the body meets the seat, bed or floor,
    and ends when it leaves: that is when a pressure mat fires.
    """
    before = np.r_[move[:1], move[:-1]]
    cases = {
        (1.5, 3.5): (before == move) & shifts,
        (0.5, 1.0): before == move,
        (_FALL_SECONDS, _FALL_SECONDS): move == "fallen",
        (0.5, 5.0): before == "fallen",
        (2.2, 3.0): move == "lying",
        (1.5, 3.0): before == "lying",
        (1.3, 1.7): move == "sitting",
        (0.4, 1.6): before == "sitting",
    }
    early, length = zip(*cases, strict=True)
    return np.select([*cases.values()], early, 0.5), np.select([*cases.values()], length, 1.0)
