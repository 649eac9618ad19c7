"""The part of a sensor table that a twin can use."""

import re

import numpy as np
import pandas as pd

from dwellsim._base.errors import InputError
from dwellsim.home.model import OUTSIDE, plain
from dwellsim.home.plan import MOST_ROOMS
from dwellsim.sensors.kinds import KINDS
from dwellsim.twin.signals import Signals

MOST_SENSORS = 500
_LONGEST_NAME = 100
_SLIPS = 10
_JUST_ON_OR_OFF = re.compile("switch|binary|state|digital|other|^$")
_OPENS = re.compile("door|cupboard|cabinet|drawer|fridge|freezer|wardrobe|closet|dishwasher|window")


def usable_sensors(sensors: pd.DataFrame, events: pd.DataFrame | None) -> pd.DataFrame:
    """The sensors that can be simulated, each with a room."""
    kinds = [_nearest_kind(*row) for row in sensors[["kind", "place"]].to_numpy()]
    sensors = sensors.assign(kind=kinds)
    is_kept = sensors["kind"].isin(KINDS)
    if events is not None and (sensors["room"] != "").any():
        # An id that is not in the table, and that hardly ever comes, is a slip in the log.
        counts = sensors["sensor"].map(events["sensor"].value_counts())
        is_kept &= (sensors["room"] != "") | (counts > _SLIPS)
    sensors = sensors[is_kept].reset_index(drop=True)
    if not 1 <= len(sensors) <= MOST_SENSORS:
        known = ", ".join(KINDS)
        raise InputError(
            f"a twin takes 1 to {MOST_SENSORS} sensors of the kinds {known}; found {len(sensors)}"
        )
    for name in sensors["sensor"][sensors["sensor"].str.len() > _LONGEST_NAME]:
        raise InputError(f"the name {name[:30]!r}... is longer than {_LONGEST_NAME} characters")
    is_lost = (sensors["room"] == "").to_numpy(bool)
    if is_lost.mean() > 0.5 or (events is None and (is_lost & (sensors["kind"] == "motion")).any()):
        name = sensors["sensor"][is_lost].iloc[0]
        raise InputError(
            f"sensor {name!r} has no room; give a table of sensor,type,room with --sensors"
        )
    rooms = sensors["room"].map(lambda room: f"{room} door" if plain(room) == OUTSIDE else room)
    rooms = rooms.groupby(rooms.map(plain)).transform("first")
    if rooms.nunique() > MOST_ROOMS - 6:
        raise InputError(f"a twin takes at most {MOST_ROOMS - 6} rooms, not {rooms.nunique()}")
    if is_lost.any():  # Each goes to the room of the sensor that it most often fires next to.
        named = rooms[~is_lost].to_numpy()
        links = (
            np.zeros((len(sensors),) * 2)
            if events is None
            else Signals(events, sensors).neighbours.to_numpy()
        )
        rooms[is_lost] = named[links[np.ix_(is_lost, ~is_lost)].argmax(axis=1)]
    return sensors.assign(room=rooms)


def _nearest_kind(kind: str, place: str) -> str:
    """A table may say only that a sensor switches. What it is on then tells its kind."""
    if kind == "door" and "flush" in place:
        return "device"
    if kind in KINDS or not place or not _JUST_ON_OR_OFF.search(kind):
        return kind
    return "door" if _OPENS.search(place) else "device"
