"""The first draft of each sensor's entry in a twin's file. `fitting.py` adjusts the numbers."""

import math
from collections import Counter
from collections.abc import Iterator

import numpy as np

from dwellsim._base.compiled import Array
from dwellsim.home.model import OUTSIDE, Home, HomeObject, Rect, plain
from dwellsim.sensors.kinds import KINDS
from dwellsim.sensors.layouts import objects_named
from dwellsim.twin.firings import Firings
from dwellsim.twin.floor_plan import Entry
from dwellsim.twin.furniture import can_carry
from dwellsim.twin.names import EXIT
from dwellsim.twin.rooms import PlannedRoom
from dwellsim.twin.spots import Spot, spots_of
from dwellsim.twin.table import ListedSensor

USUAL_CHANCE = 0.7  # That a sensor notices a movement at the spot that it sees best.
WITH_HOLDS = 0.4  # Such a sensor fires several times for a movement, so it has to notice fewer.
SHORT_PAUSE = 10  # Seconds off, up to which a sensor may only be recovering.

# For a sensor whose row names nothing: the objects that such sensors are usually on, by use.
_USUAL = (
    *("fridge", "kitchencabinet", "microwave", "door", "closet", "bathroomcabinet", "stall"),
    *("bed", "sofa", "armchair", "chair", "tv", "stove", "faucet", "computer", "kettle", "shower"),
    *("painkillers", "mug", "milk", "waterglass", "cutleryknife"),
)
# The part that is switched or sat on, where a row names the whole.
_PARTS = {"sink": ["faucet"], "stall": ["shower"], "desk": ["computer", "chair"]}
_NEXT_DOOR = 0.05  # Of the chance in its own room, that it sees into a hall with no sensor.
_NO_RANGE = 0.01  # So that it notices only what `sees` lists.
_ENOUGH_PULSES = 10
_LONGEST_PULSE = 8  # Seconds. A sensor that is usually on for longer shows presence, not movement.
_LONGEST_HOLD = 3600


def sensor_entries(home: Home, rooms: list[PlannedRoom], firings: Firings | None) -> list[Entry]:
    """In order of name."""
    entries: list[Entry] = []
    unwatched_halls = {r.name for r in rooms if firings and r.kind == "hall" and not r.motion}
    for room in rooms:
        entries += _motion_entries(home, room, unwatched_halls, is_fitted=bool(firings))
        entries += _fixed_entries(home, room, firings)
    entries.sort(key=lambda entry: entry["name"])
    if not (firings and firings.has_times):
        return entries
    for number, entry in enumerate(entries):
        on, off = firings.seconds_on_and_off(number)
        if entry["kind"] == "motion":
            entry |= _timers(on, off)
            for place in entry["sees"].keys() - {"walking"} if "holds" in entry else ():
                entry["sees"][place] *= WITH_HOLDS
        elif entry["kind"] == "pressure" and len(on) and np.mean(off < SHORT_PAUSE) > 0.5:
            entry |= {"holds": _knots(on, 7), "recoveries": _knots(off[off < SHORT_PAUSE], 4)}
        if not (firings.times % 1).any():
            entry["resolution"] = 1
    return entries


def _entry(sensor: ListedSensor, **keys: object) -> Entry:
    return {"name": sensor.name, "kind": sensor.kind, "room": sensor.room, **keys}


def _fixed_entries(home: Home, room: PlannedRoom, firings: Firings | None) -> Iterator[Entry]:
    """Named objects go first, and then the busiest sensors get the most used objects."""
    counts = dict(zip(firings.sensors, firings.tally(), strict=True)) if firings else {}
    used: Counter[tuple[str, int]] = Counter()
    for sensor in sorted(room.sensors, key=lambda s: (not s.object, -counts.get(s, 0))):
        if sensor.kind == "motion":
            continue
        if options := _options(home, room, sensor):
            word, number, thing = min(options, key=lambda option: used[sensor.kind, option[2].id])
            used[sensor.kind, thing.id] += 1
            is_front_door = thing.id == home.front_door.object
            which = {"number": number} if number > 1 and not is_front_door else {}
            yield _entry(sensor, object=EXIT if is_front_door else word, **which)
        else:
            yield _entry(sensor)


def _options(
    home: Home, room: PlannedRoom, sensor: ListedSensor
) -> list[tuple[str, int, HomeObject]]:
    """The objects that would do, best first, each with the word and number that name it."""
    kind, present = KINDS[sensor.kind], {thing.kind for thing in home.contents[room.name]}

    def among(*words: str) -> list[tuple[str, int, HomeObject]]:
        return [
            (word, number, thing)
            for word in dict.fromkeys(words)
            if word in (*present, "door")
            for number, thing in enumerate(objects_named(home, word, room.name), 1)
            if can_carry(thing.properties, sensor.kind)
            and thing.kind in (kind.only_on or [thing.kind])
        ]

    if sensor.object in (EXIT, "door") and (doors := among("door")):
        beyond = {
            way.object: way.beyond(room.name) for way in home.doorways if room.name in way.rooms
        }
        # "Toilet door" is the door that leads to the toilet, wherever it is listed.
        named = plain(OUTSIDE if sensor.object == EXIT else f"{sensor.name} {sensor.place}")
        return [door for door in doors if plain(beyond[door[2].id]) in named] or doors[:1]
    named_options = among(sensor.object) or among(*_PARTS.get(sensor.object, ()))
    if named_options or kind.needs is None:
        return named_options
    # Sensors rather share an object than go on one that is hardly ever used.
    usual = [option for word in _USUAL for option in among(word)[: 1 if word == "door" else None]]
    return usual or among(*sorted(present))


def _motion_entries(
    home: Home, room: PlannedRoom, unwatched_halls: set[str], is_fitted: bool
) -> Iterator[Entry]:
    next_door = {way.beyond(room.name) for way in home.doorways_of[room.name]}
    spots = [spot for spot in spots_of(home) if spot.room == room.name]
    spots += [Spot(hall, "walking") for hall in sorted(next_door & unwatched_halls)]

    def sees(chance: float) -> Entry:
        """Every spot of the room with this chance, and those next door with much less."""
        return {
            spot.seen_from(room.name): chance * (1 if spot.room == room.name else _NEXT_DOOR)
            for spot in spots
        }

    for sensor in room.motion:
        if sensor.object == "door":
            yield _entry(sensor, range=_NO_RANGE, sees=sees(0.05) | {"walking": USUAL_CHANCE})
        elif sensor.object:
            is_a_spot = is_fitted and Spot(room.name, sensor.object) in spots
            around = sees(0.1) if is_a_spot and sensor.object != "toilet" else {}
            aimed = around | {sensor.object: USUAL_CHANCE}
            yield _entry(sensor, object=sensor.object, range=_NO_RANGE, sees=aimed)
    count = len(room.unaimed)
    if count == 1:
        yield _entry(room.unaimed[0], range=_NO_RANGE, sees=sees(USUAL_CHANCE))
        return
    # Where they hang is unknown, so each is good at other spots on other days. A model that is
    # trained on that learns no detail that may be false.
    patchiness = 1 if is_fitted else min(count, 12)
    for sensor, at in zip(room.unaimed, _grid(home.room(room.name).bounds, count), strict=True):
        chances = sees(min(1.6 / count, USUAL_CHANCE))
        yield _entry(sensor, at=at, range=_NO_RANGE, sees=chances, patchiness=patchiness)


def _grid(bounds: Rect, count: int) -> Iterator[list[float]]:
    across = min(max(round(math.sqrt(count * bounds.width / bounds.depth)), 1), max(count, 1))
    for number in range(count):
        x = bounds.x0 + bounds.width * (number % across + 0.5) / across
        z = bounds.z0 + bounds.depth * (number // across + 0.5) / math.ceil(count / across)
        yield [round(x, 1), round(z, 1)]


def _timers(on: Array, off: Array) -> Entry:
    """How long a sensor stays on, and how long it is then blind."""
    off = off[off < SHORT_PAUSE]
    if len(on) < 3:
        return {}
    if np.median(on) > _LONGEST_PULSE or len(off) < _ENOUGH_PULSES:
        return {"hold": min(max(np.quantile(on, 0.1), 0.6 * np.median(on)), _LONGEST_HOLD)}
    return {"holds": _knots(on, 7), "recoveries": _knots(off, 4)}


def _knots(seconds: Array, count: int) -> list[float]:
    """A few times that stand for all of these when the gaps between their logs are filled in."""
    shares = np.linspace(0.005, 0.995, 100)
    basis = (1 - np.abs(shares[:, None] * (count - 1) - np.arange(count))).clip(min=0)
    logs = np.linalg.lstsq(basis, np.quantile(np.log(seconds), shares))[0]
    return sorted(
        np.exp(logs).clip(max(np.quantile(seconds, 0.02), 0.1), _LONGEST_HOLD).round(2).tolist()
    )
