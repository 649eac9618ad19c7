"""The numbers in a twin's file that are fitted, each with the statistic that it answers for.

To fit another key, yield a `Parameter` here, and its statistic in `statistics.py`. The limits are
wide guesses, checked on the first halves of Kyoto7, the CASAS sample home and ARAS House B.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from dwellsim.sensors.kinds import KINDS
from dwellsim.twin.floor_plan import Entry
from dwellsim.twin.rooms import NO_SEATS, PASSAGES, PlannedRoom
from dwellsim.twin.spots import SEATS
from dwellsim.twin.statistics import Name, Statistics

# Where people go is settled first, with the sensors as they are. If both moved at once, a blind
# sensor and a crowded room would drive each other on.
ALWAYS, FIRST, LATER, LAST = range(12), range(4), range(4, 12), range(8, 12)

_CHANCES = (0.001, 1.5)  # Above 1, even the smallest movements are noticed.
_LOUNGES = ("livingroom", "studio")


@dataclass(frozen=True)
class Parameter:
    """Some numbers that move together, each of which is `holder[key]`."""

    cells: list[tuple[Any, Any]]
    statistic: Name
    limits: tuple[float, float]  # Of the largest.
    rounds: range = LATER
    power: float = 1  # They are multiplied by the statistic's shortfall to this power.
    movement: str | None = None  # The residents' key that does as much as these chances do.

    @property
    def value(self) -> float:
        return float(max(holder[key] for holder, key in self.cells))

    def scale(self, factor: float) -> None:
        factor = min(max(self.value * factor, self.limits[0]), self.limits[1]) / self.value
        for holder, key in self.cells:
            holder[key] *= factor


def habit_parameters(
    habits: Entry, rooms: list[PlannedRoom], real: Statistics, has_times: bool
) -> Iterator[Parameter]:
    """Where the residents go and sit, and how long they take. This adds the keys to `habits`."""

    def add(
        path: str | tuple[str, str], statistic: Name, *limits: float, power: float = 1
    ) -> Parameter:
        holder, key = (
            (habits, path) if isinstance(path, str) else (habits.setdefault(path[0], {}), path[1])
        )
        holder[key] = 1.0
        # Without times, only firings show where people are, and those depend on the sensors.
        rounds = ALWAYS if has_times else FIRST
        return Parameter([(holder, key)], statistic, (limits[0], limits[1]), rounds, power)

    # Pastimes have to go on somewhere, so the living room that is most sat in stays in use.
    lounges = [room for room in rooms if room.kind in _LOUNGES]
    lounge = max(lounges, key=lambda room: real.get(("sitting", room.name), (0,))[0], default=None)
    for room in rooms:
        name = room.name
        if room.unaimed and (has_times or room.kind not in PASSAGES):
            yield add(("haunts", name), ("visits", name), 0.05, 4)
        if room.unaimed and has_times and room.kind not in PASSAGES:
            yield add(("lingers", name), ("busy minutes", name), 0.4, 2.5)
        if ("sitting", name) in real and room.kind not in NO_SEATS:
            most = 8 if room.kind in (*_LOUNGES, "office") else 1
            yield add(("seats", name), ("sitting", name), 0.5 if room is lounge else 0.02, most)
        elif room.kind not in NO_SEATS:
            habits.setdefault("seats", {})[name] = 1 if room is lounge else 0.3
    for name in ("desk_work", "use_computer") if ("sitting", "desks") in real else ():
        yield add(("likes", name), ("sitting", "desks"), 0.3, 20)
    if real["exits",].amount:
        yield add(("likes", "step_out"), ("exits",), 0.1, 6)
    if has_times and any(room.unaimed for room in lounges):
        yield add(("likes", "potter"), ("visits",), 0.1, 4)
        yield add("patience", ("rests",), 0.5, 4, power=-1)
        yield add("pace", ("firings in passing",), 0.5, 1.3, power=-1)
    elif has_times and real["sitting down",].amount:
        yield add(("likes", "potter"), ("sitting down",), 0.1, 4)
        yield add("patience", ("sitting down",), 0.5, 5, power=-1)
    if has_times and real["lying down",].amount:
        yield add("night_trips", ("lying down",), 0.05, 5, power=2)
    if not has_times:  # The sensors are fitted to each stay, so time away sets the events a day.
        habits |= {"outings": 1.5, "outing_minutes": 100.0}
        cells = [(habits, "outing_minutes"), (habits, "outings")]
        yield Parameter(cells, ("firings",), (50, 200), power=-0.4)


def sensor_parameters(
    entries: list[Entry], room: PlannedRoom, real: Statistics, has_times: bool
) -> Iterator[Parameter]:
    """For the sensors of one room. This adds the keys that their `entries` lack."""
    sharing = [entry for entry in entries if room.spots and "patchiness" in entry]
    for spot in room.spots:  # How they share a spot was seen in the recording, and is kept.
        cells: list[tuple[Any, Any]] = [
            (entry["sees"], spot) for entry in sharing if spot in entry["sees"]
        ]
        yield Parameter(cells, ("firings at", room.name, spot), _CHANCES, movement=_movement(spot))
    for entry in entries:
        firings, is_motion = ("firings", entry["name"]), entry["kind"] == "motion"
        if has_times if is_motion else not KINDS[entry["kind"]].measures:
            entry["sensitivity"] = 1.0
            # It is the last resort for a mat or a room's sensor, whose rates follow from habits.
            is_last = entry["kind"] == "pressure" or (is_motion and "object" not in entry)
            limits, rounds = (0.01, 3 if is_motion else 50), LAST if is_last else LATER
            yield Parameter([(entry, "sensitivity")], firings, limits, rounds)
        if times := entry.get("recoveries"):
            cells = [(times, knot) for knot in range(1, len(times))]
            limits = (times[-1] * times[0] / times[1], 20)  # They stay in order.
            yield Parameter(cells, ("short pauses", entry["name"]), limits, ALWAYS)
        if is_motion:
            if entry not in sharing:
                yield from _own_views(entry, has_times)
            if "patchiness" in entry:
                yield Parameter([(entry, "range")], (*firings, "walking"), (0.2, 4), power=0.4)
            for view in () if "object" in entry else room.outside_views:
                if real[*firings, view].amount > 0.02 * real[firings].amount + 3:
                    entry["sees"][view] = 0.02
                    yield Parameter([(entry["sees"], view)], (*firings, view), (0.001, 0.5))


def _own_views(entry: Entry, has_times: bool) -> Iterator[Parameter]:
    sees, firings = entry["sees"], ("firings", entry["name"])
    for place in sees:
        statistic: Name = firings
        if place != "walking":
            if has_times and len(sees) > 1 and _movement(place) != "liveliness":
                statistic = (*firings, "at night" if place == "bed" else "resting")
            yield Parameter([(sees, place)], statistic, _CHANCES, movement=_movement(place))
        elif "object" in entry:  # A room's only sensor seldom misses those who cross it.
            yield Parameter([(sees, place)], (*firings, "passing"), (0.001, 1))


def _movement(place: str) -> str:
    """The key that scales how much someone moves there."""
    kind = place.split()[0]
    return (
        "restlessness"
        if kind == "bed"
        else "fidgeting"
        if kind in (*SEATS, "seated")
        else "liveliness"
    )
