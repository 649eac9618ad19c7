"""The part of a sensor table that a twin can use."""

import re
from typing import NamedTuple

import pandas as pd

from dwellsim._base.errors import InputError
from dwellsim.home.model import OUTSIDE, plain
from dwellsim.recording import ACTIVE_VALUES, IDLE_VALUES
from dwellsim.sensors.kinds import KINDS
from dwellsim.twin.names import EXIT, LOUNGES, named_object, room_kinds

MOST_SENSORS = 500
MOST_ROOMS = 54  # A plan has six more, for halls and for the rooms that the table leaves out.
_LONGEST_NAME = 100
_STRAY_EVENTS = 10  # An id without a room that has no more is usually a slip in the log.
_JUST_ON_OR_OFF = re.compile("switch|binary|state|digital|other|^$")
_OPENS = re.compile("door|cupboard|cabinet|drawer|fridge|freezer|wardrobe|closet|dishwasher|window")


class ListedSensor(NamedTuple):
    name: str
    kind: str
    room: str
    place: str  # In the table's words.
    object: str  # The kind of object that those name, or "".


def usable_sensors(
    table: pd.DataFrame, events: pd.DataFrame | None
) -> tuple[list[ListedSensor], list[str]]:
    """The sensors that can be simulated, in order of name, and notes on what had to be decided."""
    table = table.set_index("sensor").sort_index()
    if events is None:
        events = pd.DataFrame({"sensor": [], "value": []}, dtype="str")
    is_switch = events["value"].isin([*ACTIVE_VALUES, *IDLE_VALUES])
    counts = events["sensor"].value_counts()
    switches = is_switch.groupby(events["sensor"]).mean() > 0.5
    rooms = table["room"].map(lambda room: f"{room} door" if plain(room) == OUTSIDE else room)
    rooms = rooms.groupby(rooms.map(plain)).transform("first")
    if rooms.nunique() > MOST_ROOMS:
        raise InputError(f"a twin takes at most {MOST_ROOMS} rooms, not {rooms.nunique()}")
    sensors, notes, unplaced = [], [], []
    for name, stated, place in table.reset_index()[["sensor", "kind", "place"]].to_numpy():
        if len(name) > _LONGEST_NAME:
            raise InputError(f"the name {name[:30]!r}... is longer than {_LONGEST_NAME} characters")
        kind, room = _simulated_kind(stated, place, switches.get(name)), rooms[name]
        if kind not in KINDS:
            notes.append(f"left out: {name}, which is of the kind {kind!r}")
        elif not room and len(events) and rooms.any() and counts.get(name, 0) <= _STRAY_EVENTS:
            notes.append(f"left out: {name}, which has no room and hardly fires")
        else:
            if not room:
                unplaced.append(name)
                room = _room_by_neighbours(name, events["sensor"][is_switch], rooms)
                notes.append(f"{name} has no room in the table, and was put in {room!r}")
            thing = named_object(name, kind, room, place)
            sensors.append(ListedSensor(name, kind, room, place, thing))
        if len(sensors) > MOST_SENSORS:
            break
    if not 1 <= len(sensors) <= MOST_SENSORS:
        raise InputError(
            f"a twin takes 1 to {MOST_SENSORS} sensors of the kinds {', '.join(KINDS)}"
        )
    is_blind_guess = events.empty and any(s.kind == "motion" for s in sensors if s.name in unplaced)
    if 2 * len(unplaced) > len(sensors) or is_blind_guess:
        cause = f"sensor {unplaced[0]!r} has no room"
        raise InputError(f"{cause}; give a table of sensor,type,room with --sensors")
    return _with_an_exit(sensors, counts), notes


def _with_an_exit(sensors: list[ListedSensor], counts: pd.Series) -> list[ListedSensor]:
    """If no row names an outer door, it has the busiest unnamed contact in a hall or lounge."""
    contacts = [
        sensor
        for sensor in sensors
        if (sensor.kind, sensor.object) == ("door", "")
        and room_kinds(sensor.room, [])[0] in ("hall", *LOUNGES)
    ]
    if not contacts or any(sensor.object == EXIT for sensor in sensors):
        return sensors
    busiest = max(contacts, key=lambda sensor: counts.get(sensor.name, 0))
    return [sensor._replace(object=EXIT) if sensor is busiest else sensor for sensor in sensors]


def _simulated_kind(kind: str, place: str, switches: bool | None) -> str:
    """A table's type may be vague or wrong. What the sensor is on and reports then settle it."""
    if kind == "device" and switches is not None and not switches:
        return "power"
    if (kind == "door" and "flush" in place) or (
        switches and kind in KINDS and KINDS[kind].measures
    ):
        return "device"
    if kind in KINDS or not place or not _JUST_ON_OR_OFF.search(kind):
        return kind
    return "door" if _OPENS.search(place) else "device"


def _room_by_neighbours(name: str, fired: pd.Series, rooms: pd.Series) -> str:
    """The room of the sensors that most often fire next to it, or else the fullest room."""
    beside = fired[(fired.shift(1) == name) | (fired.shift(-1) == name)].map(rooms)
    known = [own[own.fillna("") != ""] for own in (beside, rooms)]
    return next((str(own.mode()[0]) for own in known if len(own)), "")
