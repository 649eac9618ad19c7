"""Fitting a twin's residents: when they do things, and how much they move."""

import math

from dwellsim._base.clock import DAY, HOUR, MINUTE
from dwellsim.behaviour.persona import Persona
from dwellsim.twin.rhythm import Rhythm
from dwellsim.twin.trial import bounded

# The hours between which each is kept.
_TIMES = {"wakes": (4, 12), "bedtime": (20, 27), "lunch": (11, 15), "dinner": (16.5, 22)}
_AMOUNTS = {
    "irregularity": (20, 90),
    "outings": (0.3, 8),
    "outing_minutes": (20, 400),
    "night_trips": (0.1, 5),
}
_STIRRING = (0.05, 20)


def with_work(person: Persona, rhythm: Rhythm) -> Persona:
    if rhythm.work_hours is None:
        return person
    hours = tuple(_time_of_day(hour * HOUR) for hour in rhythm.work_hours)
    return person.model_copy(update={"works": "away", "work_hours": hours})


def with_more_movement(person: Persona, more: dict[str, float]) -> Persona:
    """`more` has a factor for each posture."""
    liveliness = bounded(person.liveliness * more["standing"], 0.1, 4)
    undone = person.liveliness / liveliness  # Liveliness scales the other two as well.
    changes = {
        "liveliness": liveliness,
        "fidgeting": bounded(person.fidgeting * more["seated"] * undone, *_STIRRING),
        "restlessness": bounded(person.restlessness * more["asleep"] * undone, *_STIRRING),
    }
    return person.model_copy(update=changes)


def movement(person: Persona) -> dict[str, float]:
    """How much someone moves in each posture."""
    scales = {"standing": 1, "seated": person.fidgeting, "asleep": person.restlessness}
    return {posture: person.liveliness * scale for posture, scale in scales.items()}


def adjusted_habits(person: Persona, real: Rhythm, made: Rhythm, step: float) -> dict[str, object]:
    habits: dict[str, object] = {}
    for name, (earliest, latest) in _TIMES.items():
        if not math.isnan(late := getattr(real, name) - getattr(made, name)):
            hour = (getattr(person, name) / HOUR - earliest) % 24 + earliest
            hour = bounded(hour + step * bounded(late, -2, 2), earliest, latest)
            habits[name] = _time_of_day(hour * HOUR)
    for name, limits in _AMOUNTS.items():
        if not math.isnan(ratio := (getattr(real, name) + 0.1) / (getattr(made, name) + 0.1)):
            habits[name] = bounded(getattr(person, name) * ratio**step, *limits)
    stirs, settles = (
        (real.stirrings + 1) / (made.stirrings + 1),
        (real.rests + 1) / (made.rests + 1),
    )
    return habits | {
        "restlessness": bounded(person.restlessness * stirs**step, *_STIRRING),
        "patience": bounded(person.patience / settles**step, 0.5, 4),
    }


def _time_of_day(time: float) -> int:
    return round(time / MINUTE) * MINUTE % DAY
