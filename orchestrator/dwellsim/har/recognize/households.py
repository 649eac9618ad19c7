"""Simulated households that could be the described one, each with its own quirks."""

from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np
import pandas as pd

from dwellsim._base.clock import DAY, DEFAULT_START, MINUTE
from dwellsim._base.compiled import Array
from dwellsim._base.randomness import stream
from dwellsim.behaviour.persona import Persona
from dwellsim.behaviour.population import invent_household
from dwellsim.behaviour.settings import BehaviourSettings
from dwellsim.engine.trace import Trace
from dwellsim.har.recognize.description import Description
from dwellsim.har.recognize.scoring import true_spans
from dwellsim.har.recognize.stretches import DAY_SECONDS, Stretch, activations_of
from dwellsim.recording import Recording
from dwellsim.recording.labelling import labelled
from dwellsim.sensors.events import NUMBER, VALUES
from dwellsim.sensors.sensing import Sensing

_TIME_DOUBT = 30 * MINUTE  # How far off a resident's account of their usual times may be.


class Simulated(NamedTuple):
    stretch: Stretch  # Its activations also have the `resident` who caused each.
    spans: pd.DataFrame


def simulate(description: Description, seed: int, days: int) -> Simulated:
    home, random = description.home, stream(seed, "twin")
    people = [_varied(person, random) for person in invent_household(seed, description.residents)]
    recipes, habits = description.recipes, description.facts.habits
    life = BehaviourSettings().open_life(
        home, people, recipes, seed, DEFAULT_START, days, habits=habits
    )
    trace = life.live(days, is_last=True)
    sensed = Sensing(home, "pir", seed).feed(trace)
    sensed = sensed.compress(sensed["value"] != NUMBER)
    is_inverted = np.array([sensor.name in description.facts.inverted for sensor in home.sensors])
    sensed["value"] ^= is_inverted[sensed["sensor"]]  # Values come in pairs.
    events = pd.DataFrame(
        {
            "episode": 0,
            "time": _times(sensed["time"]),
            "sensor": pd.Categorical.from_codes(
                sensed["sensor"], pd.Index([s.name for s in home.sensors])
            ),
            "value": pd.Categorical.from_codes(sensed["value"], pd.Index(VALUES)),
        }
    )
    stretch = Stretch(0, 0, days * DAY_SECONDS, activations_of(events, days * DAY_SECONDS))
    activations = stretch.activations.assign(resident=sensed["resident"][stretch.activations.index])
    sensors = pd.DataFrame([(s.name, s.room) for s in home.sensors], columns=["sensor", "room"])
    recording = Recording(events, sensors, _activities(trace, [*home.room_index]))
    spans = true_spans(labelled(recording, description.labels), description)
    return Simulated(replace(stretch, activations=activations), spans)


def _varied(person: Persona, random: Random) -> Persona:
    shifted = {
        key: round(random.gauss(getattr(person, key), _TIME_DOUBT)) % DAY
        for key in ("wakes", "bedtime", "lunch", "dinner")
    }
    likes = {name: liking * random.lognormvariate(0, 0.3) for name, liking in person.likes.items()}
    return person.model_copy(update={**shifted, "likes": likes})


def _activities(trace: Trace, rooms: list[str]) -> pd.DataFrame:
    rows = trace.activities
    return pd.DataFrame(
        {
            "episode": 0,
            "resident": [f"R{number + 1}" for number in rows["resident"].tolist()],
            "activity": np.array(trace.activity_names)[rows["activity"]],
            "start": _times(rows["start"]),
            "end": _times(rows["end"]),
            "room": np.array(rooms)[rows["room"]],
        }
    )


def _times(milliseconds: Array) -> Array:
    return milliseconds.astype("datetime64[ms]")
