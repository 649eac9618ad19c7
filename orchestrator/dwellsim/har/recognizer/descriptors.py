"""What the network is told of each sensor: its kind, room and object, and how it behaves."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from dwellsim._base.clock import DAY_SECONDS
from dwellsim._base.compiled import Array
from dwellsim.har.periods import SensorRow
from dwellsim.home.catalogue import catalogue
from dwellsim.recording.names import FRONT_DOOR, OTHER_EXIT, words

# Each category, and the kinds of sensor or of room that are in it.
KINDS = {
    "motion": "motion presence proximity",
    "door": "door photocell item",
    "device": "device remote water power",
    "pressure": "pressure",
    "light": "light",
}
ROOMS = {
    "bedroom": "bedroom studio",
    "living": "livingroom diningroom studio",
    "dining": "diningroom",
    "kitchen": "kitchen",
    "washroom": "bathroom toilet",
    "toilet": "toilet",
    "passage": "hall entrance stairs",
    "entrance": "entrance",
    "office": "office",
    "utility": "laundry storage other",
}
# Patterns for the words of a sensor's place. A "sofa bed" matches two of them.
OBJECTS = {
    "bed": r"bed\b(?! ?room)|mattress|crib|cot\b",
    "sofa": r"sofa|couch|settee|arm ?chair|lounge ?chair|recliner",
    "chair": r"(?<!arm )(?<!lounge )chair|stool|bench|(kitchen|dining)?table\b|^seat",
    "desk": r"desk|computer|laptop|pc\b|monitor|work ?area",
    "tv": r"tv|television|radio|stereo|console|remote|media",
    "toilet": r"(toilet|wc\b|water closet)(?! door)|flush|cistern",
    "shower": r"shower|stall|bath\b|bathtub|tub\b",
    "sink": r"sink|(wash)?basin|faucet|tap\b",
    "cabinet": r"\w*cabinet|cupboard|drawer|pantry|cutlery",
    "closet": r"(?<!water )closet|wardrobe|dresser|night ?stand",
    "fridge": r"fridge|freezer|refrigerator",
    "stove": r"stove|cook(er|top)|hob\b|oven|burner|range\b",
    "appliance": r"microwave|kettle|toaster|coffee ?ma|blender|dishwasher",
    "laundry": r"washing ?machine|washer|dryer",
    "front door": rf"{FRONT_DOOR}|entrance$",
    "other exit": rf"{OTHER_EXIT}|balcony|terrace",
    "door": r"door",
}
_PARTS = 8  # Into which a day is cut.
_FOLLOWS = 90  # Seconds within which two sensors' changes make them neighbours.
_PLACES = len(ROOMS) + len(OBJECTS)
BEHAVIOUR = 2 * _PARTS + 12 + _PLACES  # The last columns, which come from the events.
WIDTH = len(KINDS) + _PLACES + BEHAVIOUR


@lru_cache(maxsize=4096)
def categories(kind: str, room: str, place: str) -> tuple[bool, ...]:
    """Whether a sensor is in each of `KINDS`, `ROOMS` and `OBJECTS`."""
    room_kind, text = catalogue().room_kind(room), words(place)
    objects = {name: bool(re.search(rf"\b(?:{cue})", text)) for name, cue in OBJECTS.items()}
    objects["door"] &= sum(objects.values()) == 1  # A fridge's door is not a room's.
    return (
        *(kind in kinds.split() for kinds in KINDS.values()),
        *(room_kind in rooms.split() for rooms in ROOMS.values()),
        *objects.values(),
    )


def is_placed(sensor: SensorRow) -> bool:
    """Whether its room or its object is one that the network knows."""
    return any(categories(*sensor[1:])[len(KINDS) :])


def is_on_way_out(sensor: SensorRow) -> bool:
    named = dict(zip([*KINDS, *ROOMS, *OBJECTS], categories(*sensor[1:]), strict=True))
    return named["passage"] or named["front door"] or named["other exit"]


def descriptors(sensors: Sequence[SensorRow], changes: Sequence[Array], seconds: float) -> Array:
    """A row for each sensor, from its `changes` in that many seconds of recording."""
    stated, days = np.array([categories(*sensor[1:]) for sensor in sensors]), seconds / DAY_SECONDS
    rooms = [row[len(KINDS) : len(KINDS) + len(ROOMS)].tolist() for row in stated]
    columns: list[Any] = [
        stated,
        [_habits(own, days) for own in changes],
        _among_others(stated[:, len(KINDS) :], changes),
        np.log([rooms.count(room) for room in rooms]) / 2,
        np.full(len(sensors), np.log1p(min(days, 5))),  # How far the rest can be trusted.
    ]
    return np.column_stack(columns).astype(np.float32)


def _habits(changes: Array, days: float) -> list[float]:
    """How often, for how long and at what times of day a sensor is on."""
    starts, ends = changes.reshape(-1, 2).T
    if not len(starts):
        return [0.0] * (2 * _PARTS + 6)
    lengths, days = np.sort(ends - starts), max(days, 0.25)
    minutes = np.unique(starts // 60) * 60
    moments = np.arange(starts[0], ends[-1], 600)
    firings, held = (
        np.bincount((times % DAY_SECONDS * (_PARTS / DAY_SECONDS)).astype(int), minlength=_PARTS)
        for times in (minutes, moments[changes.searchsorted(moments) % 2 == 1])
    )
    return [
        np.log1p(len(minutes) / days) / 3,
        np.log1p((1 + (starts[1:] - starts[:-1] > 900).sum()) / days) / 2,
        np.log1p(lengths.sum() / days / 60) / 4,
        *np.log1p(lengths[(len(lengths) * np.array([0.2, 0.5, 0.9])).astype(int)] / 3) / 4,
        *np.sqrt(3 * firings / (firings.sum() + 3)),
        *np.sqrt(np.minimum(held / (days * DAY_SECONDS / _PARTS / 600), 1)),
    ]


def _among_others(places: Array, changes: Sequence[Array]) -> Array:
    """Each sensor's part in the home's silences, and the places of the sensors that fire near it.

    Exits, beds and seats fire before and after silences, and faulty sensors fire alone. The
    neighbours say where a sensor is when the table is vague or wrong.
    """
    count, times = len(changes), np.concatenate(changes)
    order = times.argsort()
    owners = np.repeat(np.arange(count), [len(own) for own in changes])[order]
    gaps = np.diff(times[order], prepend=-np.inf, append=np.inf)
    is_lone = np.append(np.minimum(gaps[:-2], gaps[2:]) > 300, False)[: len(times)]
    marks = [gaps[1:] > 600, gaps[1:] > 5400, gaps[:-1] > 5400, is_lone]
    shares = np.array([np.bincount(owners, mark, count) / (mark.sum() + 3) for mark in marks])
    follows = (gaps[1:-1] < _FOLLOWS) & (owners[1:] != owners[:-1])
    pairs = np.bincount(owners[:-1] * count + owners[1:], follows, count**2).reshape(count, count)
    pairs = pairs + pairs.T
    return np.column_stack([2 * np.sqrt(shares.T), pairs @ places / (pairs.sum(1)[:, None] + 3)])
