"""The spots at which someone can be in a twin: in each room, walking, standing or on a seat."""

import math
from typing import NamedTuple

import numpy as np

from dwellsim._base.compiled import Array
from dwellsim.engine.script import NONE
from dwellsim.engine.trace import Posture
from dwellsim.home.model import OUTSIDE, Home, HomeObject

SEATS = ("sofa", "armchair", "desk", "kitchentable", "chair")
_TABLES = ("desk", "kitchentable")
_AT_A_TABLE = 1.5  # Metres from its middle.


class Spot(NamedTuple):
    room: str
    place: str  # "walking", "standing", or a piece of furniture.

    @property
    def is_seat(self) -> bool:
        return self.place in SEATS

    def seen_from(self, room: str) -> str:
        """Its key in the `sees` of a sensor in that room."""
        return self.place if room == self.room else f"{self.place} in {self.room}"


def spots_of(home: Home) -> list[Spot]:
    """First standing and walking, in the order of the rooms' numbers, and then the furniture."""
    on_foot = [Spot(room, place) for room in home.room_index for place in ("standing", "walking")]
    return [*on_foot, *dict.fromkeys(filter(None, (_spot_on(home, o) for o in home.objects)))]


def true_spots(home: Home, spans: Array, residents: Array, times: Array) -> Array:
    """The number of the spot at which each of these simulated residents was at each time."""
    numbers = {spot: number for number, spot in enumerate(spots_of(home))}
    seats = (_spot_on(home, thing) for thing in home.objects)
    of_seat = np.array([*(numbers[seat] if seat else NONE for seat in seats), NONE])
    spot = of_seat[spans["seat"]]
    on_foot = 2 * spans["room"] + (spans["posture"] == Posture.WALKING)
    spot = np.where((spot == NONE) | (spans["posture"] < Posture.SITTING), on_foot, spot)
    found = np.full(len(times), numbers[Spot(OUTSIDE, "standing")])
    for resident in np.unique(spans["resident"]):
        own, asked = spans["resident"] == resident, residents == resident
        found[asked] = spot[own][(spans["start"][own].searchsorted(times[asked]) - 1).clip(0)]
    return found


def _spot_on(home: Home, thing: HomeObject) -> Spot | None:
    """A chair counts as the desk or table that it stands at."""
    if thing.kind in ("chair", "bench"):
        tables = (other for other in home.contents[thing.room] if other.kind in _TABLES)
        distances = {t.kind: math.dist(t.centre[::2], thing.centre[::2]) for t in tables}
        distances[thing.kind] = _AT_A_TABLE
        return Spot(thing.room, min(distances, key=distances.__getitem__))
    is_used = thing.kind in ("bed", "sofa", "armchair", "toilet")
    return Spot(thing.room, thing.kind) if is_used else None
