"""From an episode's trace to its events, a chunk at a time."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np

from dwellsim._base.clock import SECOND
from dwellsim._base.compiled import Array, expand_ranges, joined, stable_order
from dwellsim._base.randomness import key
from dwellsim.engine.script import NONE
from dwellsim.engine.trace import CHANGE, SPAN, State, Trace
from dwellsim.home.model import Home
from dwellsim.sensors import pir, radius
from dwellsim.sensors.events import (
    EVENT,
    IS_ACTIVE,
    MOST_BODIES,
    STIMULUS,
    caused_by,
    most_events,
    new_circuits,
    switch,
)
from dwellsim.sensors.kinds import find_kind, reports_per_use
from dwellsim.sensors.model import draws
from dwellsim.sensors.views import build_views

MotionModel = Literal["pir", "radius"]

_STATES = len(State)
_LOOK_BACK = max(pir.LONGEST_DELAY, radius.SAMPLE_INTERVAL) + 1


class Sensing:
    """The events are the same however the trace is cut into chunks."""

    fault_log: Array | None = None  # See FaultySensing.

    def __init__(self, home: Home, motion: MotionModel, seed: int) -> None:
        self._home, self._motion = home, motion
        self._views = build_views(home)
        self._movements = key(seed, "movements")
        kinds = [find_kind(sensor.kind) for sensor in home.sensors]
        self._models = [kind.model(home, n, seed) for n, kind in enumerate(kinds) if kind.model]
        self._circuits = new_circuits(home.sensors, motion == "pir", seed)
        # For each sensor that reports only some uses: whether it reported the latest.
        self._caught = {n: True for n, s in enumerate(home.sensors) if reports_per_use(s) < 1}
        self._resolutions = np.array([round(s.resolution * SECOND) for s in home.sensors], int)
        # Rows of an object's change of state, as one number, a sensor that reports it, and as what.
        contacts = [
            (home.object_index[sensor.object] * _STATES + state, number, value)
            for number, sensor in enumerate(home.sensors)
            if sensor.object is not None
            for state, value in kinds[number].reports.items()
        ]
        self._contacts = np.array(sorted(contacts), int).reshape(-1, 3)
        # Rows of a seat, a mat on it, and the mat's x, z and range.
        mats = [
            (home.object_index[sensor.object], number, *sensor.position[::2], sensor.range)
            for number, sensor in enumerate(home.sensors)
            if sensor.kind == "pressure" and sensor.object is not None
        ]
        self._mats = np.array(sorted(mats), float).reshape(-1, 5)
        self._is_open = np.array(["OPEN" in o.states or o.kind == "doorjamb" for o in home.objects])
        # What reaches past the last chunk.
        self._spans, self._changes = np.empty(0, SPAN), np.empty(0, CHANGE)
        self._stimuli, self._events = np.empty(0, STIMULUS), np.empty(0, EVENT)

    def feed(self, trace: Trace) -> Array:
        """The EVENT records from `trace.start` up to `trace.end`, ordered by time and sensor."""
        window = (trace.start, trace.end)
        spans, changes = joined(self._spans, trace.spans), joined(self._changes, trace.changes)
        is_due = changes["time"] < trace.end
        changes, self._changes = changes.compress(is_due), changes.compress(~is_due)
        self._spans = spans.compress(spans["end"] > trace.end - _LOOK_BACK)

        sightings = trace.report.sightings  # The plugin's own, where it hosts the radius sensors.
        if sightings is None or self._motion != "radius":
            sightings = self._motion_stimuli(spans, changes, window)
        modelled, readings = self._modelled(trace, spans, changes)
        stimuli = self._noticed(joined(sightings, self._presses(spans, window), modelled))
        switched = np.empty(most_events(stimuli, self._circuits), EVENT)
        order = stable_order(stimuli["start"] * MOST_BODIES + stimuli["resident"])
        count = switch(stimuli, order, self._circuits, trace.end, switched)

        new = (switched[:count], self._contact_events(changes), *readings)
        events = joined(self._events, *new)
        if self._resolutions.any() or self._caught:
            events = joined(self._events, self._as_reported(events[len(self._events) :]))
        events, self._events = self._split(events, trace.end)
        return events

    def _as_reported(self, events: Array) -> Array:
        """Without the uses that a sensor misses, and with times to its resolution."""
        events = events.compress(self._are_caught(events))
        events["time"] += -events["time"] % np.maximum(self._resolutions, 1)[events["sensor"]]
        return events

    def _split(self, events: Array, time: int) -> tuple[Array, Array]:
        """In order: the events before `time`, and the rest."""
        ranks = events["time"] * len(self._circuits) + events["sensor"]
        events = events.take(stable_order(ranks))
        due = bisect_left(events["time"], time)  # Numpy would first copy the column.
        return events[:due], joined(events[due:])

    def _noticed(self, stimuli: Array) -> Array:
        """The stimuli that sensors respond to. Only `FaultySensing` leaves any out."""
        return stimuli

    def _modelled(self, trace: Trace, spans: Array, changes: Array) -> tuple[Array, list[Array]]:
        """The stimuli that are due, and the events, of the sensors that have a model each."""
        if not self._models:
            return self._stimuli, []
        spans = spans.compress((spans["start"] >= trace.start) & (spans["start"] < trace.end))
        chunk = replace(
            trace,
            spans=spans.take(np.lexsort((spans["resident"], spans["start"]))),
            changes=changes.take(changes["time"].argsort(kind="stable")),
        )
        parts = [model.feed(chunk) for model in self._models]
        stimuli = joined(self._stimuli, *(part for part in parts if part.dtype == STIMULUS))
        is_due = stimuli["start"] < trace.end
        self._stimuli = stimuli.compress(~is_due)
        return stimuli.compress(is_due), [part for part in parts if part.dtype != STIMULUS]

    def _motion_stimuli(self, spans: Array, changes: Array, window: tuple[int, int]) -> Array:
        if self._motion == "pir":
            doors = self._door_history(changes)
            scene = partial(pir.Scene, self._views, self._circuits, doors, self._movements, window)
            return self._collect(lambda out: pir.stimulate(spans, scene(out)), 6 * len(spans))
        sensors = enumerate(self._home.sensors)
        watchers = radius.new_watchers({n: s.position for n, s in sensors if s.kind == "motion"})
        spans = spans.take(spans["resident"].argsort(kind="stable"))
        return self._collect(partial(radius.stimulate, spans, watchers, window), 6 * len(spans))

    def _collect(self, fill: Callable[[Array], int], guess: int) -> Array:
        stimuli = np.empty(guess, STIMULUS)
        if (count := fill(stimuli)) > guess:
            fill(stimuli := np.empty(count, STIMULUS))
        return stimuli[:count]

    def _door_history(self, changes: Array) -> pir.Doors:
        swings = changes["state"] <= State.CLOSED
        objects, times = changes["object"][swings], changes["time"][swings]
        counts = np.bincount(objects, minlength=len(self._is_open))
        doors = pir.Doors(
            self._is_open, np.append(0, counts.cumsum()), times[np.lexsort((times, objects))]
        )
        self._is_open = self._is_open ^ (counts % 2 == 1)
        return doors

    def _presses(self, spans: Array, window: tuple[int, int]) -> Array:
        """A mat is pressed by whoever sits or lies on its object, within its range."""
        seated = spans.compress(spans["seat"] != NONE)
        starts = seated["start"]
        is_new = (starts >= window[0]) & (starts < window[1]) & (seated["end"] > starts)
        seated = seated.compress(is_new)
        rows, mats = _matches(seated["seat"], self._mats)
        seated, (_, numbers, x, z, reach) = seated.take(rows), mats.T
        presses = caused_by(seated, STIMULUS, numbers, start=seated["start"], end=seated["end"])
        return presses.compress(np.hypot(seated["x1"] - x, seated["z1"] - z) <= reach)

    def _contact_events(self, changes: Array) -> Array:
        rows, contacts = _matches(changes["object"] * _STATES + changes["state"], self._contacts)
        seen, (_, numbers, values) = changes.take(rows), contacts.T
        return caused_by(seen, EVENT, numbers, time=seen["time"], value=values)

    def _are_caught(self, events: Array) -> Array:
        """The end of a use is reported if its start was, so that values still alternate."""
        is_caught = np.ones(len(events), bool)
        for number, was_caught in self._caught.items():
            own = np.flatnonzero(events["sensor"] == number)
            is_start = IS_ACTIVE[events["value"][own]]
            chance = draws(int(self._circuits["key"][number]), events["time"][own[is_start]])
            uses = np.append(was_caught, chance < self._home.sensors[number].sensitivity)
            is_caught[own], self._caught[number] = uses[is_start.cumsum()], bool(uses[-1])
        return is_caught


def _matches(keys: Array, table: Array) -> tuple[Array, Array]:
    """Join `keys` to a sorted table's first column: each match's index in `keys`, and its row."""
    first = np.searchsorted(table[:, 0], keys)
    indexes, rows = expand_ranges(first, np.searchsorted(table[:, 0], keys, side="right") - first)
    return indexes, table[rows]
