"""The first draft of each sensor's entry in a twin's file. `fitting.py` adjusts the numbers."""

import math
from collections import Counter
from collections.abc import Iterator

import numpy as np

from dwellsim._base.compiled import Array
from dwellsim.home.model import OUTSIDE, Home, HomeObject, plain
from dwellsim.sensors.kinds import KINDS
from dwellsim.sensors.layouts import objects_named, zones_in
from dwellsim.twin.firings import Firings
from dwellsim.twin.floor_plan import Entry
from dwellsim.twin.furniture import can_carry
from dwellsim.twin.names import EXIT
from dwellsim.twin.rooms import NO_SEATS, PASSAGES, PlannedRoom
from dwellsim.twin.spots import SEATS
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
_TOO_FAINT = 0.02  # Of a spot's best sensor.
_ENOUGH_PULSES = 10
_LONGEST_PULSE = 8  # Seconds. A sensor that is usually on for longer shows presence, not movement.
_LONGEST_HOLD = 3600


def sensor_entries(home: Home, rooms: list[PlannedRoom], firings: Firings | None) -> list[Entry]:
    """In order of name."""
    entries = []
    for room in rooms:
        entries += [*_motion_entries(home, room, firings), *_fixed_entries(home, room, firings)]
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


def _motion_entries(home: Home, room: PlannedRoom, firings: Firings | None) -> Iterator[Entry]:
    for sensor in room.motion:
        if sensor.object == "door":
            way_in = home.way_in(room.name) or [home.front_door]
            at = np.round(way_in[0].beside(room.name, 0.3), 1).tolist()
            yield _entry(sensor, at=at, range=0.8, sees={"standing": 0.02})
        elif sensor.object:
            sees = {sensor.object: USUAL_CHANCE}
            if firings and firings.has_times and sensor.object in (*SEATS, "bed"):
                sees |= {"walking": 0.03, "standing": 0.03}  # Silences will tell these apart.
            yield _entry(sensor, object=sensor.object, range=0.1, sees=sees)
    if len(room.unaimed) == 1:
        at_rest = ["bed"] if room.kind == "bedroom" else ["seated"] * (room.kind not in NO_SEATS)
        at_rest += ["toilet"] * any(thing.kind == "toilet" for thing in home.contents[room.name])
        sees = {"walking": 1.0} | dict.fromkeys(["standing", *at_rest], USUAL_CHANCE)
        yield _entry(room.unaimed[0], range=0.1, sees=sees)
        return
    for sensor, at in zip(room.unaimed, _positions(home, room, firings), strict=True):
        if firings and room.spots:
            number = firings.sensors.index(sensor)
            chances = {spot: shares[number] / shares.max() for spot, shares in room.spots.items()}
            sees = {
                spot: USUAL_CHANCE * chance
                for spot, chance in chances.items()
                if chance > _TOO_FAINT
            }
            yield _entry(sensor, at=at, range=1.0, sees=sees or {"standing": 0.01}, patchiness=1)
        else:
            # Where it hangs is unknown, so it is good at other spots on other days. A model that is
            # trained on that learns the room, and no detail that may be false.
            count = len(room.unaimed)
            places = ["standing"] if room.kind in PASSAGES else ["standing", "seated"]
            sees = dict.fromkeys(places, min(1.6 / count, USUAL_CHANCE))
            yield _entry(sensor, at=at, range=1.0, sees=sees, patchiness=min(count, 12))


def _positions(home: Home, room: PlannedRoom, firings: Firings | None) -> list[list[float]]:
    """Spread evenly, then drawn as by springs to their neighbours, doorways and spots."""
    bounds, count = home.room(room.name).bounds, len(room.unaimed)
    across = min(max(round(math.sqrt(count * bounds.width / bounds.depth)), 1), max(count, 1))
    cells = [
        ((n % across + 0.5) / across, (n // across + 0.5) / math.ceil(count / across))
        for n in range(count)
    ]
    points = bounds[:2] + np.reshape(cells, (-1, 2)) * (bounds.width, bounds.depth)
    if firings and count:
        own = [firings.sensors.index(sensor) for sensor in room.unaimed]
        anchors: list[tuple[tuple[float, float], Array]] = []
        for way in (way for way in home.doorways if room.name in way.rooms):
            beyond = way.beyond(room.name)
            is_exit = [s.object == EXIT and s.room == room.name for s in firings.sensors]
            ties = (
                firings.neighbours @ is_exit
                if beyond == OUTSIDE
                else firings.crossings @ [s.room == beyond for s in firings.sensors]
            )
            anchors.append((way.beside(room.name, 0.4), ties[own] / max(ties[own].sum(), 1)))
        for spot in room.spots.keys() - {"standing"}:
            zone = zones_in(home, room.name, {spot: 1.0})[0]
            anchors.append(((zone.x, zone.z), room.spots[spot][own]))
        links = np.sqrt(firings.neighbours[np.ix_(own, own)])
        weights, pulls = np.full(count, 0.5), 0.5 * points
        for target, shares in sorted(anchors, key=lambda anchor: anchor[0]):
            strengths = 6 * shares**2 * (links.sum(axis=1) + 1)
            weights, pulls = weights + strengths, pulls + strengths[:, None] * target
        points = np.linalg.solve(np.diag(weights + links.sum(axis=1)) - links, pulls)
    inner = bounds.grown(-0.15)
    return [[round(x, 1), round(z, 1)] for x, z in points.clip(inner[:2], inner[2:]).tolist()]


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
