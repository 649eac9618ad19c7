"""The built-in body acting out a plan of moves. A pose depends only on the time, so any part of a
long animation can be computed alone."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import BSpline
from scipy.ndimage import uniform_filter1d
from scipy.special import expit, ndtri

from dwellsim._base.errors import InputError, unknown
from dwellsim.wearable import falls, gestures
from dwellsim.wearable.body import HIGHEST_HZ, Body
from dwellsim.wearable.falls import Fall
from dwellsim.wearable.gestures import GESTURES, TASKS, Gesture, ease
from dwellsim.wearable.motion import BoneTrack, Floats, Y
from dwellsim.wearable.moves import MOVES
from dwellsim.wearable.skeleton import CHANNELS, channels, locate, per_channel

_TURN_SECONDS = 0.7  # Corners are rounded by three running means of this width.
_NOISES, _NOISE_SIZE = 6, 0.69  # how many smooth noises, and the standard deviation of each
_KNOTS_IN_BLOCK = 1024
_QUICK, _SLOW, _FINE, _POSTURE, _FALL, _GESTURES, _GESTURE, _TREMOR = range(8)  # Random streams.

# How far the joints stray: at rest, while busy, and while taking steps.
_SWAY = per_channel(
    x=0.0045, z=0.0045, yaw=1.5, pitch=0.55, roll=0.55, bend=0.5, hip=0.8, splay=0.5, leg_turn=1.2,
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
# Meeting a seat or a bed, gently or not.
_TOUCH_DOWN = Gesture((1, 1), knock=(0, 0.3), thud=(0.05, 0.3))
_DROP = Gesture((1, 1), knock=(0, 1), thud=(0.3, 1.2), flail=0.4)
# The fine shaking of a body at rest, from its pulse and its muscles.
_TREMOR_SIZE = 4e-5 * per_channel(x=1, y=1, z=1, hand_x=1.5, hand_y=1.5, hand_z=1.5)[:, None]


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
    task: NDArray[np.str_]  # names in TASKS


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

        # Neighbouring spans of one move are a bout. They share a posture, so that it does not jump
        # at a corner.
        begins_bout = np.r_[True, kind[1:] != kind[:-1]] | plan.shifts
        firsts, bout = np.flatnonzero(begins_bout), np.cumsum(begins_bout) - 1
        self._first = firsts[bout]
        self._bout_ends = np.r_[plan.start[firsts[1:]], self.seconds][bout]
        phase = np.cumsum(np.r_[0, self._strides[:-1] * np.diff(plan.start)])
        self._phase = phase - phase[self._first]

        rng = np.random.default_rng([body.seed, seed])
        # How quickly each change of move is made. Like `_random`, it goes by the time.
        tempos = np.exp(0.3 * rng.normal(size=1009).clip(-1.5, 1.8) - 0.4 * body.frailty)
        self._tempo = tempos[(plan.start * 1000).round().astype(int) % len(tempos)]
        early, length = _transitions(plan.move, plan.shifts, self._tempo)
        self._begins, self._ends = plan.start - early, plan.start - early + length
        self._begins[0] = self._ends[0] = -np.inf
        # A span shows from its transition's beginning until a later one is complete.
        self._hidden = np.r_[_suffix_minimum(self._ends[1:]), np.inf]
        self._soonest = _suffix_minimum(self._begins)

        self._mix = rng.normal(size=(len(CHANNELS), _NOISES)) / np.sqrt(_NOISES)
        self._restless = 1.3 * np.exp(0.7 * np.clip(rng.normal(), -2, 2))

    @classmethod
    def of(
        cls, body: Body, moves: Sequence[tuple[str, float]], seed: int = 0, task: str = "varied"
    ) -> "Animation":
        """Make each move for so many seconds, one after the other, in a straight line."""
        for name, seconds in moves:
            if name not in MOVES:
                raise InputError(unknown("activity", name, MOVES))
            if not 0 < seconds < np.inf:
                raise InputError(f"{name} must last more than 0 seconds, not {seconds:g}")
        if task not in TASKS:
            raise InputError(unknown("task", task, TASKS))
        names, lengths = (np.array(column) for column in zip(*moves, strict=True))
        styles = {name: body.style(name) for name in {*names}}
        velocity = np.array([(0, styles[name].climb, styles[name].speed) for name in names])
        travel = velocity * lengths[:, None]
        start, place, zero = np.cumsum(lengths) - lengths, travel.cumsum(0) - travel, 0.0 * lengths
        tasks = np.full(len(moves), task)
        plan = MovePlan(lengths.sum(), start, names, place, velocity, zero, zero, zero > 0, tasks)
        return cls(body, plan, seed)

    def track(self, bone: str, times: Floats) -> BoneTrack:
        pose = self._pose(channels(bone), times)
        return locate(bone, pose, self._ground(times), self.body.height)

    def _ground(self, times: Floats) -> BoneTrack:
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
        return BoneTrack.at(path[:3].T).turned(Y, path[3])

    def _pose(self, rows: list[int], times: Floats) -> Floats:
        """Those rows of CHANNELS at each time."""
        quick, slow = self._noise(times, 0.4, _QUICK), self._noise(times, 3.0, _SLOW)
        pose, fine = np.zeros((len(rows), len(times))), None
        for span in range(bisect(self._hidden, times[0]), bisect(self._soonest, times[-1])):
            bounds = self._begins[span], self._ends[span], self._hidden[span]
            first, settled, last = np.searchsorted(times, bounds)
            if first >= last:
                continue
            shown = slice(first, last)
            if self._styles[span].strides:
                own = self._stepping(span, rows, times[shown], quick[:, shown], slow[:, shown])
            else:
                fine = self._noise(times, 0.06, _FINE) if fine is None else fine
                own = self._fidgeting(span, rows, quick[:, shown], slow[:, shown], fine[:, shown])
            own += self._posture(span)[rows, None]
            if count := min(settled, last) - first:
                part = slice(first, first + count)
                own[:, :count] = self._blend(span, rows, times[part], pose[:, part], own[:, :count])
            pose[:, shown] = own
        for gesture, start, seconds in self._gestures(times[0], times[-1]):
            reach = start - gestures.LEAD, start + seconds + gestures.TAIL
            shown = slice(*np.searchsorted(times, reach))
            if shown.start < shown.stop:
                rng = self._random(_GESTURE, start)
                gesture.perform(rng, seconds, rows, times[shown] - start, pose[:, shown])
        return pose

    def _posture(self, span: int) -> Floats:
        style = self._styles[span]
        rng = self._random(_POSTURE, self.plan.start[self._first[span]])
        pose: Floats = style.rest + style.variety * rng.normal(size=len(CHANNELS)).clip(-2, 2)
        return pose + self._fall(span).pose if self.plan.move[span] == "fallen" else pose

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
        waves[3:8] *= 1 + 0.4 * style.unsteady * (quick[3] + 1j * quick[4])
        waves[8:] *= 1 + 0.6 * style.unsteady * (quick[3] + 1j * quick[5])
        size = self._step_scale[span] * (1 + 0.12 * slow[1])
        swing = (style.harmonics[rows] @ waves).real * size
        return np.asarray(swing + (_STRIDE_NOISE * self._mix)[rows] @ (quick + slow))

    def _fidgeting(
        self, span: int, rows: list[int], quick: Floats, slow: Floats, fine: Floats
    ) -> Floats:
        """People are still for a while and then shift, so this comes in bursts."""
        reach = _SWAY * self._restless * MOVES[self.plan.move[span]].sway
        pose: Floats = (reach * self._mix)[rows] @ (quick * (0.4 * np.exp(slow[2])) + slow)
        rng = self._random(_TREMOR, self.plan.start[self._first[span]])
        tremor = np.exp(0.7 * rng.normal() + self.body.frailty / 2)
        pose += (tremor * _TREMOR_SIZE * self._mix)[rows] @ fine
        if exertion := self.plan.exertion[span]:
            busy = expit(8 * (slow[3] + _NOISE_SIZE * ndtri(exertion)))
            pose += (_WORK * self._mix)[rows] @ (busy * (quick + slow))
        return pose

    def _blend(self, span: int, rows: list[int], times: Floats, old: Floats, new: Floats) -> Floats:
        since = times - self.plan.start[span]
        before, after = self.plan.move[span - 1 : span + 1]
        if after == "fallen" != before:
            return np.asarray(old + (new - old) * self._fall(span).progress(rows, since))
        done = (times - self._begins[span]) / (self._ends[span] - self._begins[span])
        pose: Floats = old + (new - old) * ease(done)
        if before != after and "sitting" in (before, after) and "lying" not in (before, after):
            pose += _LEAN[rows] * (4 * done * (1 - done)) ** 3
        return pose

    def _fall(self, span: int) -> Fall:
        """The fall that began this span's bout."""
        first = self._first[span]
        before = self.plan.move[first - 1] if first else "standing"
        return Fall(before, self._random(_FALL, self.plan.start[first]))

    def _gestures(self, since: float, until: float) -> Iterator[tuple[Gesture, float, float]]:
        """Those that may show between two times, each with its start and its length."""
        start, move = self.plan.start, self.plan.move
        since, until = since - gestures.TAIL, until + gestures.LEAD
        first, last = bisect(start, since - falls.TAIL, 1), bisect(start, until + falls.LEAD)
        for span in range(first, last):
            if move[span] == move[span - 1]:
                continue
            if move[span] == "fallen":
                yield from ((g, start[span] + at, s) for g, at, s in self._fall(span).gestures)
            elif move[span] in ("sitting", "lying"):
                drop = self._tempo[span] > 1.25  # Whoever sits down quickly lands hard.
                yield _DROP if drop else _TOUCH_DOWN, start[span] - 0.5, 1
        for minute in range(max(int(since // 60), 0), int(until // 60) + 1):
            yield from self._gestures_in(60.0 * minute)

    def _gestures_in(self, minute: float) -> Iterator[tuple[Gesture, float, float]]:
        """One after another at random, each within one bout and within the minute."""
        rng, time, plan = self._random(_GESTURES, minute), minute, self.plan
        while time < min(minute + 60, self.seconds):
            span = max(bisect(plan.start, time) - 1, 0)
            end = plan.start[span + 1] if span + 1 < len(plan.start) else self.seconds
            task = TASKS[plan.task[span]]
            time = min(time + rng.exponential(task.pause), end)
            if time == end:
                continue
            gesture = GESTURES[rng.choice([*task.gestures], p=task.chances)]
            room = min(self._bout_ends[span] - 1, minute + 60) - time
            seconds = min(rng.uniform(*gesture.seconds), room)
            settled = time > self._ends[self._first[span]] and plan.move[span] in gesture.moves
            too_old = gesture.flight and self.body.frailty
            if settled and not too_old and seconds >= min(gesture.seconds[0], 3):
                yield gesture, time, seconds
                time += seconds

    def _random(self, stream: int, time: float) -> np.random.Generator:
        """Keyed by the time, so that a part of a plan is acted out as it is in the whole."""
        return np.random.default_rng([self.body.seed, self.seed, stream, round(abs(time) * 1000)])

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


def _transitions(
    move: NDArray[np.str_], shifts: NDArray[np.bool_], tempo: Floats
) -> tuple[Floats, Floats]:
    """How long before each span's start the change into it begins, and how long it takes.

    A span of sitting, lying or having fallen starts when the body meets the seat, bed or floor,
    and ends when it leaves: that is when a pressure mat fires.
    """
    before = np.r_[move[:1], move[:-1]]
    cases = {
        (1.5, 3.5): (before == move) & shifts,
        (-falls.TAIL, 1.0): (before == move) & (move == "fallen"),  # Let the fall finish.
        (0.5, 1.0): before == move,
        (falls.LEAD, falls.LEAD + falls.TAIL): move == "fallen",
        (0.5, 5.0): before == "fallen",
        (2.2, 3.0): move == "lying",
        (1.5, 3.0): before == "lying",
        (1.3, 1.7): move == "sitting",
        (0.4, 1.6): before == "sitting",
    }
    early, length = zip(*cases, strict=True)
    tempo = np.where((move == "fallen") | (before == move), 1, tempo)
    chosen = [*cases.values()]
    return np.select(chosen, early, 0.5) / tempo, np.select(chosen, length, 1.0) / tempo
