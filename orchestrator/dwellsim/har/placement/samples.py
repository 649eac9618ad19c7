"""Samples from simulated households: the activity at a time, and each sensor's recent events."""

from collections.abc import Mapping, Sequence
from fnmatch import filter as matching
from typing import NamedTuple

import numpy as np

from dwellsim._base.clock import DAY, HOUR, MINUTE, SECOND
from dwellsim._base.compiled import Array, kernel
from dwellsim._base.errors import InputError, unknown
from dwellsim._base.randomness import key
from dwellsim._base.yamlfile import plain_key
from dwellsim.behaviour.persona import Persona
from dwellsim.behaviour.recipes import built_in_recipes
from dwellsim.engine.trace import Trace
from dwellsim.home.model import Home
from dwellsim.sensors.events import IS_ACTIVE
from dwellsim.simulation.episode import simulate_episode

# Each class, and the activities that it stands for.
Classes = Mapping[str, Sequence[str]]

GROUPS = {
    "sleeping": ("sleep", "sleepless", "nap"),
    "toileting": ("toilet", "bed_to_toilet"),
    "washing": ("shower", "bathe", "groom", "brush_teeth", "shave"),
    "cooking": ("cook_*", "serve_*", "prepare_food", "wash_*_dishes"),
    "eating": ("eat_*",),
    "relaxing": ("watch_tv", "relax", "read", "listen_to_music"),
    "working": ("desk_work", "use_computer", "study", "pay_bills"),
    "away": ("away",),
}
INTERVAL = 30 * SECOND
# A sensor's state has two parts: how long it has been quiet by how often it fired in the last
# minute, and how often in the last 5 minutes by how often in the 25 before.
_QUIET = np.array([0, 20 * SECOND, MINUTE, 3 * MINUTE, 8 * MINUTE, 20 * MINUTE, HOUR])
_IN_A_MINUTE = np.array([2, 4, 8])
_IN_FIVE, _BEFORE = np.array([1, 3, 6, 12, 24]), np.array([1, 5, 15, 45])
STATES = 32
LONGEST_IDLE = 65_535  # Seconds.
_MOST_OF_A_CLASS = 110  # From each household.


class Samples(NamedTuple):
    label: Array  # The number of a class. The last is for everything else.
    weight: Array  # How many samples each stands for.
    household: Array
    hour: Array
    state: Array  # By sensor, part and sample.
    idle: Array  # By sensor and sample: seconds since its last event.

    def where(self, is_kept: Array) -> "Samples":
        return Samples(*(column.compress(is_kept, axis=-1) for column in self))


def classes_of(names: Sequence[str]) -> dict[str, list[str]]:
    """Each name is a group, an activity, or a pattern such as cook_*."""
    classes: dict[str, list[str]] = {}
    for name in names or GROUPS:
        word = plain_key(name)
        found = [a for part in GROUPS.get(word, [word]) for a in matching(built_in_recipes(), part)]
        if not found:
            raise InputError(unknown("activity", name, [*GROUPS, *built_in_recipes()]))
        for other in (other for other in classes if other != word and {*found} & {*classes[other]}):
            raise InputError(f"{word!r} and {other!r} overlap; name one of them")
        classes[word] = found
    return classes


def labels_at(trace: Trace, times: Array, classes: Classes) -> Array:
    """Where residents differ, the rarer class counts, and nobody is away until all are."""
    numbers = {activity: n for n, own in enumerate(classes.values()) for activity in own}
    of_activity = np.array([numbers.get(name, len(classes)) for name in trace.activity_names])
    doing = []
    for resident in np.unique(trace.activities["resident"]):
        own = trace.activities.compress(trace.activities["resident"] == resident)
        doing.append(own["activity"][np.searchsorted(own["start"], times, side="right") - 1])
    labels = of_activity[doing]
    rank = np.bincount(labels.ravel(), minlength=len(classes) + 1)[labels]
    rank[labels == len(classes)] = labels.size + 1
    rank[np.array(doing) == trace.activity_names.index("away")] = labels.size + 2
    return np.asarray(labels[rank.argmin(axis=0), np.arange(len(times))])


def draw_samples(
    home: Home,
    residents: int | Sequence[Persona],
    classes: Classes,
    households: int,
    days: int,
    seed: int,
) -> Samples:
    """Rare classes are sampled more densely, since each class counts alike in the score."""
    random, parts = np.random.default_rng(key(seed, "moments")), []
    for number in range(households):
        _, trace, events, _ = simulate_episode(
            home, residents, days, key(seed, "household", number)
        )
        times = np.arange(HOUR, trace.end, INTERVAL)
        labels = labels_at(trace, times, classes)
        counts = np.bincount(labels, minlength=len(classes) + 1)
        most = _MOST_OF_A_CLASS * max(len(GROUPS) / len(classes), 1)
        weights = np.maximum(counts / (most * (1 + 3 * counts / len(times))), 1)[labels]
        kept = random.random(len(times)) * weights < 1
        times = times[kept]
        state = np.empty((len(home.sensors), 2, len(times)), np.uint8)
        idle = np.empty((len(home.sensors), len(times)), np.uint16)
        events = events.take(events["sensor"].argsort(kind="stable"))
        firsts = np.searchsorted(events["sensor"], np.arange(len(home.sensors) + 1))
        _observe(events, firsts, times, state, idle)
        whose, hours = np.full(len(times), number), (times % DAY // HOUR).astype(np.uint8)
        parts.append((labels[kept], weights[kept], whose, hours, state, idle))
    return Samples(*(np.concatenate(column, axis=-1) for column in zip(*parts, strict=True)))


@kernel
def _observe(events: Array, firsts: Array, times: Array, state: Array, idle: Array) -> None:
    """`events` are in order of sensor, then time. Only those before a sample count."""
    for sensor in range(len(state)):
        first, end = firsts[sensor], firsts[sensor + 1]
        new = one = five = thirty = first
        for sample in range(len(times)):
            now = times[sample]
            new, one = _skip(events, new, end, now), _skip(events, one, end, now - MINUTE)
            five = _skip(events, five, end, now - 5 * MINUTE)
            thirty = _skip(events, thirty, end, now - 30 * MINUTE)
            quiet = now - events[new - 1].time if new > first else DAY
            is_on = new > first and IS_ACTIVE[events[new - 1].value]
            how_quiet = 0 if is_on and quiet > _QUIET[1] else _level(quiet, _QUIET)
            state[sensor, 0, sample] = 4 * how_quiet + _level((new - one + 1) // 2, _IN_A_MINUTE)
            lately = _level((new - five + 1) // 2, _IN_FIVE)
            state[sensor, 1, sample] = 5 * lately + _level((five - thirty + 1) // 2, _BEFORE)
            idle[sensor, sample] = min(quiet // SECOND, LONGEST_IDLE)


@kernel
def _skip(events: Array, index: int, end: int, time: int) -> int:
    while index < end and events[index].time <= time:
        index += 1
    return index


@kernel
def _level(value: int, steps: Array) -> int:
    level = 0
    for step in steps:
        level += value >= step
    return level
