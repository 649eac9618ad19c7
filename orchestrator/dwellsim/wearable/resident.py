"""A sensor worn by a resident of a simulated home, on the clock of the home's other sensors."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

import numpy as np
import pyarrow as pa

from dwellsim._base.clock import DAY, MINUTE
from dwellsim._base.compiled import Array
from dwellsim._base.errors import InputError, unknown
from dwellsim._base.randomness import key
from dwellsim.dataset.reader import Dataset
from dwellsim.dataset.tables import Episode
from dwellsim.engine.trace import Posture, Trace
from dwellsim.engine.tracing import MOVING
from dwellsim.wearable import output
from dwellsim.wearable.animation import Animation, MovePlan
from dwellsim.wearable.body import Body
from dwellsim.wearable.gestures import task_of
from dwellsim.wearable.imu import Device, stream
from dwellsim.wearable.mount import Mount
from dwellsim.wearable.moves import MOVES

_STEEP = 0.2  # A walk that climbs more than this for each metre is on stairs.
_LONG_STAY = 60  # After a step that lasts so many seconds, people shift or turn over.
_EXTRA_YEARS = {"good": 0, "fair": 5, "frail": 12}  # People in poor health move as if older.


class Wearer:
    """One resident's body, following their trace. `name` may be left out where they live alone."""

    def __init__(self, episode: Episode, trace: Trace, name: str | None = None) -> None:
        names = [person.name for person in episode.people]
        if name is None and len(names) > 1:
            raise InputError(f"say which resident wears it: {', '.join(names)}")
        if name is not None and name not in names:
            raise InputError(unknown("resident", name, names))
        number = names.index(name) if name else 0
        person, spans = episode.people[number], trace.spans
        self._spans = spans[(spans["resident"] == number) & (spans["end"] > spans["start"])]
        self._at_home = self._spans["room"] != len(episode.home.rooms)
        if not self._at_home.any():
            raise InputError(f"{person.name} is not at home during that time")
        self._midnight, self._activity_names = episode.midnight, trace.activity_names
        self._origin = episode.midnight + trace.start  # ms since 1970
        self._seconds = (trace.end - trace.start) / 1000

        adult = Body.random(key(episode.seed, "body", person.name))
        height, age = 0.78 + 0.06 * person.age, person.age + _EXTRA_YEARS[person.health]
        body = Body(min(adult.height, height), seed=adult.seed, age=age)
        tasks = np.array([task_of(name) for name in trace.activity_names])
        plan = move_plan(self._spans, tasks[self._spans["activity"]], trace.start)
        self.motion = Animation(body, plan)

    def tables(
        self,
        mount: Mount,
        device: Device,
        seed: int = 0,
        start: datetime | None = None,
        end: datetime | None = None,
    ) -> Iterator[pa.Table]:
        """The readings and their labels, a few minutes at a time.

        The trace does not say what people do away from home, so those times have no rows.
        """
        since, until = self.seconds_between(start, end)
        moves, move = np.unique(self.motion.plan.move, return_inverse=True)
        starts = self._midnight + self._spans["start"]
        own = key(self.motion.body.seed, seed)
        for readings in stream(self.motion, mount, device, own, since, until):
            time = self._origin + (readings.time * 1000).round().astype(np.int64)
            span = np.searchsorted(starts, time, "right") - 1
            step = self._spans["step"][span]
            table = output.table(readings).set_column(0, "time", pa.array(time, pa.timestamp("ms")))
            for column, values in {
                "move": _named(move[span], moves.tolist()),
                "activity": _named(self._spans["activity"][span], [*self._activity_names]),
                "step": pa.array(step, mask=step < 0),
            }.items():
                table = table.append_column(column, values)
            yield table.filter(self._at_home[span])

    def seconds_between(self, start: datetime | None, end: datetime | None) -> tuple[float, float]:
        """The part of the motion that lies between two times of the home's clock."""
        origin = np.datetime64(self._origin, "ms")
        since, until = (
            default if time is None else (np.datetime64(time) - origin) / np.timedelta64(1, "s")
            for time, default in ((start, 0), (end, self._seconds))
        )
        since = max(float(since), float(self.motion.plan.start[0]))
        until = min(float(until), self.motion.seconds)
        if until - since < 1:
            last = origin + round(self._seconds * 1000)
            raise InputError(
                "the start and end must span at least a second of the episode, which runs from "
                f"{origin.astype('M8[s]')} to {last.astype('M8[s]')}"
            )
        return since, until


def trace_around(
    dataset: Dataset, episode: Episode, start: datetime | None, end: datetime | None
) -> Trace:
    """Only those spans of an episode that a recording between two times depends on."""
    first, last = dataset.times(episode.number)
    since, until = (
        np.clip(np.datetime64(time, "ms").astype(int) - episode.midnight, first, last)
        if time
        else default
        for time, default in ((start, first), (end, last))
    )
    # A posture is drawn when its bout begins, and the filters and gestures look a little ahead.
    trace = dataset.trace(episode.number, int(min(since, until)) - DAY, int(until) + 5 * MINUTE)
    return replace(trace, start=first, end=last)


def move_plan(spans: Array, tasks: Array, origin: int) -> MovePlan:
    """One resident's spans and their tasks, timed from `origin`.

    A home's axes are left-handed, as Unity's are, so x is mirrored.
    """
    seconds = (spans["end"] - spans["start"]) / 1000
    place, goal = (
        np.column_stack([-spans[f"x{end}"], spans[f"y{end}"], spans[f"z{end}"]]).astype(float)
        for end in "01"
    )
    velocity = (goal - place) / seconds[:, None]
    names = ["jogging" if p == Posture.RUNNING else p.name.lower() for p in Posture]
    move = np.array(names, np.array([*MOVES]).dtype)[spans["posture"]]
    on_foot = np.isin(spans["posture"], (Posture.WALKING, Posture.RUNNING))
    steep = _STEEP * np.hypot(*velocity.T[::2])
    move[on_foot & (velocity[:, 1] > steep)] = "upstairs"
    move[on_foot & (velocity[:, 1] < -steep)] = "downstairs"

    start = (spans["start"] - origin) / 1000
    steps = np.flatnonzero(np.r_[True, np.diff(spans["step"]) != 0])
    shifts = np.zeros(len(spans), bool)
    shifts[steps[1:]] = np.diff(start[steps]) > _LONG_STAY
    falling = (move == "fallen") & (spans["exertion"] == MOVING)
    return MovePlan(
        seconds=start[-1] + seconds[-1],
        start=start,
        move=move,
        place=place,
        velocity=velocity,
        heading=-np.radians(spans["heading"], dtype=float),
        # The span of a fall counts as exertion, but the fall itself is the change into it.
        exertion=np.where(falling, 0, spans["exertion"].clip(0, 1)),
        shifts=shifts & (move != "fallen"),
        task=tasks,
    )


def _named(indexes: Array, names: list[str]) -> pa.Array:
    return pa.DictionaryArray.from_arrays(indexes.astype(np.int32), pa.array(names, pa.string()))
