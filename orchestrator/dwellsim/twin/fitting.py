"""Adjusting a twin until what it simulates looks like the recording.

The same statistics are taken from both, and each setting moves by the difference.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from dwellsim._base.clock import DEFAULT_START
from dwellsim.behaviour.persona import Persona
from dwellsim.sensors.events import VALUES
from dwellsim.sensors.settings import SensorEntry
from dwellsim.simulation.episode import simulate_episode
from dwellsim.simulation.homefile import HomeFile, home_from
from dwellsim.twin.habits import adjusted_habits, movement, with_more_movement, with_work
from dwellsim.twin.optics import (
    adjusted_sensors,
    judged_views,
    shortfall_of_movement,
    with_views_next_door,
)
from dwellsim.twin.rhythm import observe_rhythm
from dwellsim.twin.rooms import Space
from dwellsim.twin.signals import Signals
from dwellsim.twin.timers import adjusted_timers, with_timers
from dwellsim.twin.trial import Trial
from dwellsim.twin.whereabouts import adjusted_haunts, adjusted_lingers

# Later rounds take smaller steps, and so average out each other's luck.
_STEPS = (0.9,) * 8 + (0.5, 0.5, 0.3)
# Where people go is settled first, with the sensors as they are. If both moved at once, a blind
# sensor and a crowded room would drive each other on.
_ROUNDS_FOR_HAUNTS = 4
_SPARSE = 300  # Firings a day. With fewer, most visits to a room leave no trace.
_DAYS_WITH_TIMES, _DAYS_WITHOUT = 56, 14


def fit(twin: HomeFile, spaces: list[Space], real: Signals, sensors: pd.DataFrame) -> HomeFile:
    assert isinstance(twin.residents, tuple)
    entries, people = list(twin.sensors), twin.residents
    exits = _exits(entries, spaces[0], real)
    is_sparse = real.has_times and len(real.fired) < _SPARSE * real.days
    observe = partial(observe_rhythm, spaces=spaces, exits=exits, is_sparse=is_sparse)
    rhythm = observe(real) if real.has_times else None
    if rhythm:
        entries = [with_timers(entry, real) for entry in entries]
        people = tuple(with_work(person, rhythm) for person in people)
    days = _DAYS_WITH_TIMES if rhythm else _DAYS_WITHOUT
    traffic: dict[str, float] = {}
    for number, step in enumerate(_STEPS):
        twin = twin.model_copy(update={"sensors": tuple(entries), "residents": people})
        made = Signals(simulate(twin, people, number, days), sensors)
        scale = real.days / days if rhythm else _length_ratio(real, made, spaces)
        trial = Trial(real, made, scale, step)
        views = judged_views(entries, spaces, trial)
        before, wanted = movement(people[0]), shortfall_of_movement(views, trial)
        people = tuple(with_more_movement(person, wanted) for person in people)
        livelier = {posture: now / before[posture] for posture, now in movement(people[0]).items()}
        changes: dict[str, object] = {}
        if rhythm and made.has_times:
            changes = adjusted_habits(people[0], rhythm, observe(made), step)
            changes["lingers"] = adjusted_lingers(people[0], spaces, trial)
        if number < _ROUNDS_FOR_HAUNTS and not is_sparse:
            changes |= adjusted_haunts(people[0], entries, spaces, trial)
        else:
            if number == _ROUNDS_FOR_HAUNTS and not rhythm:
                traffic = _traffic(trial)
            entries = adjusted_sensors(entries, views, trial, livelier, traffic)
        entries = [with_views_next_door(entry, entries, spaces, trial) for entry in entries]
        entries = [adjusted_timers(entry, trial) for entry in entries]
        people = tuple(person.model_copy(update=changes) for person in people)
    return twin.model_copy(update={"sensors": tuple(entries), "residents": people})


def simulate(twin: HomeFile, outlines: Sequence[Persona], seed: int, days: int) -> pd.DataFrame:
    home = home_from(twin)
    events = simulate_episode(home, outlines, days, seed).events
    events = events[(events["value"] >= 0) & (events["value"] < len(VALUES))]
    return pd.DataFrame(
        {
            "time": np.datetime64(DEFAULT_START, "ms") + events["time"],
            "sensor": pd.Categorical.from_codes(
                events["sensor"], pd.Index([s.name for s in home.sensors])
            ),
            "value": pd.Categorical.from_codes(events["value"], pd.Index(VALUES)),
        }
    )


def _exits(entries: list[SensorEntry], entrance: Space, real: Signals) -> list[str]:
    """The outer doors' contacts or, if none of them works, the entrance's motion sensors."""
    working = [entry for entry in entries if real.counts[entry.name]]
    doors = [entry.name for entry in working if entry.object == "front door"]
    return doors or [e.name for e in working if e.kind == "motion" and e.room == entrance.name]


def _length_ratio(real: Signals, made: Signals, spaces: list[Space]) -> float:
    """With no clock, a recording's length is judged by its visits to the kitchen and bathroom."""
    rooms = [s.name for s in spaces if s.kind in ("kitchen", "bathroom") and s.name in real.rooms]
    seen, simulated = (sum(map(side.long_visits, rooms)) for side in (real, made))
    return seen / simulated if seen and simulated else len(real.fired) / (len(made.fired) + 1)


def _traffic(trial: Trial) -> dict[str, float]:
    """Such a recording may have holes, so walkers are counted for each entry into their room."""
    return {
        room: (trial.real.entries(room) + 10 * trial.scale) / (trial.made.entries(room) + 10)
        for room in trial.real.rooms
    }
