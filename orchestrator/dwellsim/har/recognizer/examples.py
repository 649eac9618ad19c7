"""What an adapter learns from: the user's labels, and simulations of the user's home."""

from collections.abc import Iterator, Sequence
from random import Random

import numpy as np
import pandas as pd

from dwellsim._base.clock import DAY, MINUTE
from dwellsim._base.compiled import Array
from dwellsim._base.errors import quiet
from dwellsim._base.randomness import key, stream
from dwellsim.behaviour.persona import Persona
from dwellsim.har.description import Description
from dwellsim.har.periods import Period, SensorRow, numbered, period_of
from dwellsim.har.recognizer.adaptation import Examples, inputs_of
from dwellsim.har.recognizer.augmentation import random_faults, random_habits, reported
from dwellsim.har.recognizer.classifier import SlotClassifier
from dwellsim.har.recognizer.descriptors import descriptors
from dwellsim.recording.timeline import covering
from dwellsim.simulation import silent
from dwellsim.simulation.generation import simulate

_LONGEST_PAUSE = 4 * 3600  # In the labels. A longer one is taken for time that nobody labelled.
_HOUSEHOLDS, _DAYS = 24, 7
_TIME_DOUBT = 30 * MINUTE  # How far off a resident's account of their usual times may be.
_MOST_VALUES = 60_000_000  # Of all examples' inputs together. Beyond it, slots are sampled.

# A period, and the true spans in it. Residents and activities are numbers, and times are seconds.
Labelled = tuple[Period, pd.DataFrame]


def examples_of(labelled: Sequence[Labelled], classifier: SlotClassifier, seed: int) -> Examples:
    """The slots that the labels say something about. Their weights add up to 1."""
    random, parts, keep = np.random.default_rng(seed), [], 1.0
    used = np.concatenate([spans["activity"] for _, spans in labelled])
    for period, spans in labelled:
        described = descriptors(period.sensors, period.changes, period.recorded)
        for encoded, priors in classifier.priors(period, described):
            bounds = encoded.slots.bounds
            allowed = _allowed(spans, (bounds[1:] + bounds[:-1]) / 2, priors.shape, used)
            rows = ~allowed.all(axis=(1, 2)) & (random.random(len(priors)) < keep)
            columns = (inputs_of(encoded), priors, allowed, np.sqrt(np.diff(bounds)))
            parts.append([column[rows] for column in columns])
            if sum(part[0].size for part in parts) > _MOST_VALUES:
                parts, keep = [[column[::2].copy() for column in part] for part in parts], keep / 2
    inputs, priors, allowed, weights = map(np.concatenate, zip(*parts, strict=True))
    return Examples(inputs, priors, allowed, weights / (weights.sum() or 1))


def _allowed(spans: pd.DataFrame, times: Array, shape: tuple[int, ...], used: Array) -> Array:
    """Between two labels, someone is at none of the classes that the labels ever name.

    So a user who notes only showers and meals teaches nothing false about sleep.
    """
    allowed, classes = np.ones(shape, bool), np.arange(shape[2])
    unlabelled = ~np.isin(classes, used) | (classes == classes[-1])
    for resident, own in spans.groupby("resident"):
        starts, ends = np.sort(own["start"]), np.sort(own["end"])
        following = np.append(starts, np.inf)[starts.searchsorted(times)]
        pauses = following - np.append(-np.inf, ends)[ends.searchsorted(times)]
        rows = covering(own, times)
        named = np.where(rows < 0, classes[-1], own["activity"].to_numpy()[rows])[:, None]
        said = np.where(named == classes[-1], unlabelled, named == classes)
        allowed[:, int(str(resident))] = said | ((rows < 0) & (pauses > _LONGEST_PAUSE))[:, None]
    return allowed


def simulated_households(
    description: Description, sensors: Sequence[SensorRow], seed: int
) -> Iterator[Labelled]:
    """Households that could be the described one. They differ in all that it leaves open."""
    positions = {name: number for number, name in enumerate(description.labels.names)}
    for number in range(_HOUSEHOLDS):
        own_seed = key(seed, "household", number) % 2**63
        random = stream(own_seed, "usual times")
        people = [_varied(person, random) for person in description.residents]
        with quiet(silent.__name__):
            dataset = simulate(
                home=description.path,
                residents=people,
                days=_DAYS,
                seed=own_seed,
                faults=random_faults(1) | {"pet": 0},
                **random_habits(random),
            )
        for recording in dataset.recordings(description.labels.exact):
            period = period_of(recording.switching().events, sensors, 0)
            generator = np.random.default_rng(own_seed)
            changes = reported(sensors, period.changes, period.start, period.end, generator)
            spans = numbered(recording.activities, [f"R{n + 1}" for n in range(len(people))])
            yield (
                Period(0, period.start, period.end, sensors, changes, period.recorded),
                spans.assign(activity=spans["activity"].map(positions).astype(int)),
            )


def _varied(person: Persona, random: Random) -> Persona:
    given = person.model_fields_set & {"wakes", "bedtime", "lunch", "dinner"}
    times = {k: round(random.gauss(getattr(person, k), _TIME_DOUBT)) % DAY for k in sorted(given)}
    return person.model_copy(update=times)
