"""Training examples: windows of slots from an installation, with what an annotator would say."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from dwellsim._base.clock import DAY_SECONDS
from dwellsim._base.compiled import Array
from dwellsim.har.recognizer.descriptors import BEHAVIOUR, descriptors
from dwellsim.har.recognizer.inference import one_hot_count
from dwellsim.har.recognizer.pretraining.households import Household
from dwellsim.har.recognizer.pretraining.installation import installed
from dwellsim.har.recognizer.signals import STEP, slot_bounds, slots_of

WINDOW = 448  # Slots.
_FILLERS = ("potter", "move_between_rooms", "go_upstairs", "go_downstairs", "wait")


class Window(NamedTuple):
    descriptors: Array
    residents: Array  # One-hot, or zeros where the network is to count them.
    signals: Array
    clocks: Array
    targets: Array  # By slot and activity: the share of the residents, times the slot's weight.
    true_count: Array  # One-hot, and zeros where the network is told it.


class Installation:
    """One way of fitting a household with sensors. `classes` groups the activities."""

    def __init__(self, household: Household, classes: Array, random: Generator) -> None:
        sensors, changes = installed(household, random)
        # People keep other hours than the diaries' Americans, and a hub's clock may be wrong.
        start = DAY_SECONDS + 3600 * (
            random.normal(0.3, 1) if random.random() < 0.97 else random.uniform(0, 24)
        )
        self._changes = [own + start for own in changes]
        self._start, self._end, self._activities = start, start + household.seconds, len(classes)
        # A recording may be hours old, and then says little about its sensors.
        known = (
            household.seconds
            if random.random() < 0.8
            else DAY_SECONDS * np.exp(random.uniform(-4, 0.7))
        )
        early = [own[: own.searchsorted(start + known) // 2 * 2] for own in self._changes]
        self._descriptors = descriptors(sensors, early, known)
        looseness = random.lognormal(np.log(22), 0.8)
        names = household.activity_names
        self._labels = [
            annotated(own + np.array([start, start, 0]), names, classes, looseness, random)
            for own in household.activities
        ]
        self._bounds: dict[float, Array] = {}

    def window(self, horizon: float, random: Generator) -> Window:
        if horizon not in self._bounds:
            self._bounds[horizon] = slot_bounds(self._changes, self._start, self._end, horizon)
        first = random.integers(max(len(self._bounds[horizon]) - WINDOW, 1))
        bounds = self._bounds[horizon][first : first + WINDOW + 1]
        slots, lengths = slots_of(self._changes, bounds, horizon), np.diff(bounds)
        targets = np.zeros((len(lengths), self._activities), np.float32)
        for edges, activities in self._labels:
            doing = activities[edges.searchsorted(bounds[:-1] + lengths / 2, "right") - 1]
            targets[np.arange(len(lengths)), doing] += np.sqrt(lengths / STEP) / len(self._labels)
        described = self._descriptors.copy()
        described[:, -BEHAVIOUR:] *= random.lognormal(0, 0.12, (len(described), BEHAVIOUR))
        count, is_told = one_hot_count(len(self._labels)), random.random() < 0.88
        signals, clocks, targets = map(_padded, (slots.signals, slots.clocks, targets))
        return Window(described, count * is_told, signals, clocks, targets, count * (not is_told))


def _padded(rows: Array) -> Array:
    whole = np.zeros((WINDOW, *rows.shape[1:]), np.float32)
    whole[: len(rows)] = rows
    return whole


def annotated(
    spans: Array, names: Sequence[str], classes: Array, looseness: float, random: Generator
) -> tuple[Array, Array]:
    """The times at which a resident's label changes, and the activity from each on.

    Annotators count the walk to an activity as part of it, and overlook a brief pause in one.
    `looseness` is the mean number of seconds by which they extend it.
    """
    fillers = [names.index(name) for name in _FILLERS if name in names]
    starts, ends, activities = spans[~np.isin(spans[:, 2], fillers)].astype(float).T
    activities = activities.astype(int)
    pauses = np.append(starts[1:] - ends[:-1], 0).clip(0)
    early, late = random.exponential(looseness, (2, len(starts)))
    starts = starts - np.minimum(early, np.roll(pauses, 1) / 2)
    goes_on = np.append(np.diff(classes[activities]) == 0, False) & (pauses < 4 * looseness)
    ends = np.where(goes_on, np.roll(starts, -1), ends + np.minimum(late, pauses / 2))
    between = np.full(len(starts), fillers[0])
    return np.column_stack([starts, ends]).ravel(), np.column_stack([activities, between]).ravel()
