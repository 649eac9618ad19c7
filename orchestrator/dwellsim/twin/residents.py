"""A first outline of who lives in a twin. `fitting.py` then fits it to the recording."""

import numpy as np

from dwellsim._base.compiled import Array
from dwellsim.behaviour.persona import Persona
from dwellsim.twin.furniture import DENSE
from dwellsim.twin.rooms import (
    DAY_ROOMS,
    PASSAGES,
    ROOMS_WITH_SEATS,
    Space,
    is_spare,
    main_bedroom_first,
)
from dwellsim.twin.signals import Signals
from dwellsim.twin.spots import Spots
from dwellsim.twin.trial import bounded

_ENOUGH_TO_COUNT = 10  # Motion sensors. With fewer, one person seems to be in two rooms.
_TWO_PEOPLE = 0.004  # The share of firings that alternate between distant rooms. A pet gives less.
_SLEPT_IN = 0.4  # Of the main bedroom's use, from which another is someone's too.
_AT_A_DESK = ("desk_work", "use_computer", "study", "pay_bills")
_UNKNOWN_PERSON = {
    "age": 50,
    "health": "good",
    "typical": True,
    "wakes": "7:00",
    "bedtime": "23:00",
    "lunch": "12:30",
    "dinner": "18:30",
    "weekend_lie_in": 20,
    "irregularity": 40,
    "outings": 1.8,
    "outing_minutes": 80,
    "night_trips": 1.2,
    "takes_medicine": True,
    "liveliness": 1,
    "restlessness": 1,
    "pace": 1,
    "shuts_doors": False,
}


def outline_residents(
    count: int | None, spaces: list[Space], spots: dict[str, Spots], signals: Signals | None
) -> tuple[Persona, ...]:
    count = count or _head_count(spaces, signals)
    bedrooms = _bedrooms_in_use(count, spaces, spots, signals)
    with_desks = [name for name in bedrooms if "desk" in spots[name]]
    dense = [s.name for s in spaces if s.name in bedrooms and s.motion_sensors >= DENSE]
    if not signals and len(bedrooms) >= count > 1:
        with_desks = dense  # Housemates who have a room each work in it.
    shared = {
        # Sensors that hang right over beds and seats notice smaller movements there.
        **({"restlessness": 4, "fidgeting": 3} if dense else {}),
        "works": "home" if with_desks else "no",
        "haunts": {} if signals else _haunts_by_sensors(spaces),
    }
    # One to each, then a second to the last. Any more take whatever bed or sofa is left.
    rooms = [
        bedrooms[min(n, len(bedrooms) - 1)] if n < 2 * len(bedrooms) else None for n in range(count)
    ]
    dining = _dining_places(spaces, signals)
    people = []
    for room in rooms:
        desk = dict.fromkeys(_AT_A_DESK, room) if room in with_desks else {}
        own = {"bedroom": room, "places": dining | desk}
        people.append(Persona.model_validate({**_UNKNOWN_PERSON, **shared, **own}))
    return tuple(people)


def _bedrooms_in_use(
    count: int, spaces: list[Space], spots: dict[str, Spots], signals: Signals | None
) -> list[str]:
    """The most used first: by firings over the bed at night, or else by their names."""
    bedrooms = main_bedroom_first(spaces)
    use = {space.name: float(not is_spare(space)) for space in bedrooms}
    if bedrooms[0].words & {"master", "main"} and count <= 2:
        use = {name: float(name == bedrooms[0].name) for name in use}
    if signals:
        at_night = signals.at_night([space.name for space in spaces if space.kind in DAY_ROOMS])
        in_bed = {room: at_night * _over_the_bed(spots[room], signals) for room in use}
        main = max(use, key=lambda room: (in_bed[room].sum(), use[room]))
        # With no clock, another bed is slept in if it stirs while the main one does.
        together = signals.is_near(main) | signals.has_times
        use = {room: in_bed[room][together].sum() + 1e-3 * use[room] for room in use}
    ranked = sorted(use, key=lambda room: -use[room])
    return [room for room in ranked if use[room] >= _SLEPT_IN * use[ranked[0]]]


def _over_the_bed(spots: Spots, signals: Signals) -> Array:
    """For each firing, how well its sensor sees the room's bed."""
    shares = np.array([spots.get("bed", {}).get(name, 0) for name in signals.names])
    return np.asarray(shares[signals.fired] / max(shares.max(), 1e-9))


def _head_count(spaces: list[Space], signals: Signals | None) -> int:
    if signals is None or sum(space.motion_sensors for space in spaces) < _ENOUGH_TO_COUNT:
        return 1
    by_name = {space.name: space for space in spaces}
    watched = [by_name[room] for room in signals.rooms]
    are_apart = np.array([[_are_apart(a, b) for a in watched] for b in watched])
    return 2 if signals.share_in_two_rooms(are_apart) > _TWO_PEOPLE else 1


def _are_apart(first: Space, second: Space) -> bool:
    """Whether no sensor in one could see into the other."""
    doors_between = len({s.name for s in first.way_in} ^ {s.name for s in second.way_in})
    return doors_between > 2 and not {first.kind, second.kind} <= {*DAY_ROOMS, *PASSAGES}


def _haunts_by_sensors(spaces: list[Space]) -> dict[str, float]:
    """With no recording to go by: installers put the most sensors where people spend their time."""
    counts = {
        s.name: s.motion_sensors for s in spaces if s.motion_sensors and s.kind not in PASSAGES
    }
    usual = sum(counts.values()) / max(len(counts), 1)
    return {name: bounded(count / usual, 0.2, 1.5) for name, count in counts.items()}


def _dining_places(spaces: list[Space], signals: Signals | None) -> dict[str, str]:
    kitchens = [s.name for s in spaces if "kitchen" in s.kinds and s.motion_sensors]
    if not (signals and signals.has_times and kitchens):
        return {}
    room = signals.room_after_cooking(kitchens[0])
    has_seats = any(s.name == room and s.kind in ROOMS_WITH_SEATS for s in spaces)
    meals = ("eat_breakfast", "eat_lunch", "eat_dinner")
    return dict.fromkeys(meals, room) if room and has_seats else {}
