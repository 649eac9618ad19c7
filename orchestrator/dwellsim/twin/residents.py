"""Who lives in a twin, and where they sleep, eat and work."""

from itertools import combinations

import numpy as np

from dwellsim._base.clock import DAY_SECONDS
from dwellsim._base.compiled import Array
from dwellsim.har.recognizer.model import Recognizer
from dwellsim.recording import Recording
from dwellsim.recording.timeline import Timeline
from dwellsim.twin.firings import Firings, running_sum
from dwellsim.twin.floor_plan import Entry
from dwellsim.twin.names import DAY_ROOMS, PASSAGES
from dwellsim.twin.rooms import PlannedRoom

# A twin's residents do every activity now and then, so that no class is missing from its data.
# Their hours, pace and tastes in going out are left open unless the recording shows them.
_UNKNOWN_PERSON = {
    "age": 50,
    "health": "good",
    "works": "no",
    "typical": True,
    "takes_medicine": True,
    "night_trips": 1.2,
    "housework": 0.1,
}
MAYBE_A_PET = {"pet_roams": [0, 0, 8, 20]}  # Without times, it cannot be told from a resident.
_MEALS = ("eat_breakfast", "eat_lunch", "eat_dinner")
_SLEPT_IN = 0.4  # Of the main bedroom's use at night, from which another is someone's too.
_ENOUGH_TO_COUNT = 6  # Motion sensors. With fewer, a count that seems clear is often wrong.
_DENSE = 400  # Firings a day, from which rooms that take turns overrule the recogniser.
_CLEAR_LEAD = 0.15  # Of the recogniser's likeliest count over the next.
# Of `_alternation`: up to the first is clearly one person, from the last clearly more, and the
# middle decides. Chosen on 60 simulated homes and the first halves of three real ones.
_ALONE, _MIDDLE, _NOT_ALONE = 0.0004, 0.001, 0.002
_TURNS = 9  # A pet seldom keeps two rooms taking turns for so long.
_A_ROAM = 600  # Seconds. A pet's firings within these count as one.
_FEWEST_ROAMS = 4  # A day. Fewer may be visitors, or mistakes of the recogniser.


def count_residents(
    rooms: list[PlannedRoom], firings: Firings, recording: Recording
) -> tuple[int, bool]:
    """The likeliest number, and whether the evidence for it is clear."""
    rates = _alternation(rooms, firings)
    # Rooms alternate too where a sensor sees next door, but that is true of only a few pairs.
    rate = np.median(rates) if len(rates) >= 3 else np.nan
    count, is_clear = 1 + int(rate > _MIDDLE), rate <= _ALONE or rate >= _NOT_ALONE
    if firings.has_times:
        chances = np.array(Recognizer().count_residents(recording))
        is_dense = len(firings.sensor) > _DENSE * firings.days
        is_alone = chances[0] > 0.5 and not (is_dense and rate >= _NOT_ALONE)
        count = 1 if is_alone else 2 + int(chances[1:].argmax())
        is_clear = chances[count - 1] > np.delete(chances, count - 1).max() + _CLEAR_LEAD
    return count, bool(is_clear) and sum(len(room.motion) for room in rooms) >= _ENOUGH_TO_COUNT


def _alternation(rooms: list[PlannedRoom], firings: Firings) -> list[float]:
    """For each two busy rooms, how often their firings take turns, as when both are occupied."""
    is_in_a_room = firings.is_in(room.name for room in rooms if room.kind not in PASSAGES)
    visited = firings.room[is_in_a_room & firings.is_staying]
    counts, runs = np.bincount(visited), visited[np.diff(visited, prepend=-1) != 0]
    if len(runs) < _TURNS:
        return []
    turns = np.lib.stride_tricks.sliding_window_view(runs, _TURNS)
    pairs = np.sort(turns[(turns[:, 2:] == turns[:, :-2]).all(axis=1), :2], axis=1).T
    busy = np.flatnonzero(counts > max(50, 0.03 * counts.sum()))
    return [
        float(((pairs[0] == a) & (pairs[1] == b)).sum() / np.sqrt(counts[a] * counts[b]))
        for a, b in combinations(busy, 2)
    ]


def outline_residents(
    count: int, rooms: list[PlannedRoom], entries: list[Entry], firings: Firings | None
) -> list[Entry]:
    """`entries` are those of the sensors."""
    bedrooms = _bedrooms_in_use(count, rooms, firings)
    dining = _dining_room(rooms, firings) if firings and firings.has_times else None
    people = []
    for number in range(count):
        person = _UNKNOWN_PERSON | _door_habits(rooms, entries, firings)
        places = dict.fromkeys(_MEALS, dining) if dining else {}
        # One to each, then a second to the last. Any more take whatever bed or sofa is left.
        if number <= len(bedrooms):
            person["bedroom"] = bedrooms[min(number, len(bedrooms) - 1)].name
        people.append(person | {"places": places})
    return people


def read_pet(timeline: Timeline, rooms: list[PlannedRoom], firings: Firings) -> Entry:
    """The key of a pet, if something often moves in the day rooms while all are asleep or out."""
    starts = np.arange(firings.times[0], firings.times[-1], _A_ROAM)
    is_quiet = np.ones(len(starts), bool)
    for _, own in timeline.groupby("resident"):
        start, end = (own[edge].to_numpy("M8[s]").astype(float) for edge in ("start", "end"))
        span = (start.searchsorted(starts - _A_ROAM / 2) - 1).clip(0)
        is_quiet &= own["activity"].isin(["away", "sleeping"]).to_numpy()[span]
        is_quiet &= (start[span] < starts) & (end[span] > starts + 1.5 * _A_ROAM)
    watching = {sensor for room in rooms if room.kind in DAY_ROOMS for sensor in room.motion}
    times = firings.times[np.array([s in watching for s in firings.sensors])[firings.sensor]]
    fired = times.searchsorted(starts + _A_ROAM) - times.searchsorted(starts)
    roams = (fired[is_quiet] > 1).sum() / max(is_quiet.sum() * _A_ROAM / DAY_SECONDS, 1)
    return {"pet_roams": [float(min(roams, 100))]} if roams >= _FEWEST_ROAMS else {}


def _door_habits(rooms: list[PlannedRoom], entries: list[Entry], firings: Firings | None) -> Entry:
    """Doors with a contact get used. One that is open only briefly is shut behind everyone."""
    doors = {
        number: entry["room"]
        for number, entry in enumerate(entries)
        if entry.get("object") == "door"
    }
    kept = set()
    for number, name in doors.items():
        room = next(room for room in rooms if room.name == name)
        seconds = firings.seconds_on_and_off(number)[0] if firings else np.empty(0)
        is_named = any(s.name == entries[number]["name"] and s.object for s in room.sensors)
        is_brief = is_named and len(seconds) and np.median(seconds) < 60
        if is_brief or room.kind not in ("bathroom", "toilet", "bedroom", *PASSAGES):
            kept.add(room.kind)
    return {"shuts_doors": True, "keeps_shut": sorted(kept)} if doors else {}


def _dining_room(rooms: list[PlannedRoom], firings: Firings) -> str | None:
    """Where people most often settle down after some minutes in the kitchen, if that is clear."""
    pauses = np.diff(firings.times, append=np.inf)
    settles = np.flatnonzero(pauses > 120)
    is_cooking = firings.is_in(room.name for room in rooms if room.kind == "kitchen")
    cooked = np.diff((is_cooking * pauses.clip(0, 60)).cumsum()[settles], prepend=0) > 240
    found = np.bincount(firings.room[settles[cooked]], minlength=1)
    room = next(room for room in rooms if room.name == firings.rooms[found.argmax()])
    has_seats = room.kind in ("livingroom", "studio", "diningroom", "office")
    return room.name if has_seats and found.max() >= max(5, 0.4 * found.sum()) else None


def _bedrooms_in_use(
    count: int, rooms: list[PlannedRoom], firings: Firings | None
) -> list[PlannedRoom]:
    """The most used first: by firings over the bed at night, or else by their names."""
    bedrooms = [room for room in rooms if {"bedroom", "studio"} & {*room.kinds}]
    use = np.array(
        [0.2 if room.words & {"guest", "spare", "guestroom"} else 1.0 for room in bedrooms]
    )
    use *= [3 if room.words & {"master", "main"} and count <= 2 else 1 for room in bedrooms]
    if firings:
        at_night = firings.daytime < 0.02
        in_bed = [at_night * _sees_the_bed(room, firings)[firings.sensor] for room in bedrooms]
        # With no clock, another bed is slept in if it stirs while the main one does.
        main = max(in_bed, key=np.sum)
        is_together = (running_sum(main, 12) > 0) | firings.has_times
        use = 1e-3 * use + [own[is_together].sum() for own in in_bed]
    return [bedrooms[n] for n in np.argsort(-use, kind="stable") if use[n] >= _SLEPT_IN * use.max()]


def _sees_the_bed(room: PlannedRoom, firings: Firings) -> Array:
    return np.array([s.room == room.name and s.object in ("", "bed") for s in firings.sensors])
