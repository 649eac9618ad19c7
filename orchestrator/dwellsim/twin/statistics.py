"""The statistics that a twin is fitted to, taken alike from the recording and from a simulation."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dwellsim._base.compiled import Array
from dwellsim.twin.causes import STILL, find_causes
from dwellsim.twin.firings import SAME_STAY, Firings, run_numbers, visit_numbers
from dwellsim.twin.names import EXIT
from dwellsim.twin.rooms import DAY_ROOMS, PASSAGES, WASHROOMS, PlannedRoom
from dwellsim.twin.sensors import SHORT_PAUSE
from dwellsim.twin.spots import SEATS

_BUSY = 120  # Seconds between firings, up to which someone is busy in the room.
_LONGEST_REST = 5400  # Seconds.
_DAYTIME = (10, 23)


class Rate(NamedTuple):
    """A count, and what it is counted per: days where there are times, or else stays."""

    amount: float
    per: float


# What is counted, such as "firings", and then of which sensor or room.
Name = tuple[str, ...]
Statistics = dict[Name, Rate]


def measure(firings: Firings, rooms: list[PlannedRoom]) -> Statistics:
    return dict(_Measurement(firings, [room for room in rooms if room.sensors], rooms).all())


class _Measurement:
    def __init__(
        self, firings: Firings, watched: list[PlannedRoom], rooms: list[PlannedRoom]
    ) -> None:
        self._firings, self._rooms, self._causes = firings, watched, find_causes(firings, rooms)
        self._days = firings.days if firings.has_times else self._nights()
        self._visit = visit_numbers(self._causes.room, firings.times)
        self._pauses = np.diff(firings.times, append=firings.times[-1:]).clip(0, _LONGEST_REST)
        by_day = (firings.hours > _DAYTIME[0]) & (firings.hours < _DAYTIME[1])
        self._is_rest = by_day & (self._pauses >= STILL)

    def all(self) -> Iterator[tuple[Name, Rate]]:
        firings, causes, days = self._firings, self._causes, self._days
        visits, sitting = Counter[str](), Counter[str]()
        for room in self._rooms:
            is_inside = causes.room == firings.rooms.index(room.name)
            yield from self._of_sensors(room, is_inside)
            for spot in room.spots:
                is_there = is_inside & (causes.what == spot)
                yield ("firings at", room.name, spot), Rate(is_there.sum(), self._per(is_there))
            busy = self._pauses[is_inside & (self._pauses < _BUSY)]
            yield ("busy minutes", room.name), Rate(busy.sum() / 60, days)
            # Where the sensors can tell, a walk through the room is no visit.
            is_visiting = is_inside & firings.is_staying if room.spots else is_inside
            visits[room.name] = len(np.unique(self._visit[is_visiting]))
            sitting.update(self._sitting(room, is_inside))
        by_choice = sum(
            visits[r.name] for r in self._rooms if r.kind not in (*PASSAGES, *WASHROOMS)
        )
        for name, count in visits.items():
            yield ("visits", name), Rate(count, days if firings.has_times else by_choice)
        for place, amount in sitting.items():
            yield ("sitting", place), Rate(amount, sitting.total())
        yield ("visits",), Rate(visits.total(), days)
        for name, things in (("sitting down", SEATS), ("lying down", ("bed",))):
            mats = [s for s in firings.sensors if s.kind == "pressure" and s.object in things]
            pauses = (firings.seconds_on_and_off(firings.sensors.index(mat))[1] for mat in mats)
            yield (name,), Rate(sum((off > 2 * SHORT_PAUSE).sum() for off in pauses), days)
        yield ("rests",), Rate(self._is_rest.sum(), days)
        yield ("firings",), Rate(len(firings.sensor), days)
        yield ("firings in passing",), Rate(causes.is_passing.sum(), causes.passes)
        yield (
            ("exits",),
            Rate(firings.is_of(s for s in firings.sensors if s.object == EXIT).sum(), days),
        )

    def _of_sensors(self, room: PlannedRoom, is_inside: Array) -> Iterator[tuple[Name, Rate]]:
        firings, causes = self._firings, self._causes
        stays = self._per(is_inside & firings.is_staying) if room.motion else self._days
        entries = self._days if firings.has_times else len(np.unique(self._visit[is_inside]))
        chosen = {what: causes.what == what for what in ("walking", "resting", *room.outside_views)}
        chosen |= {"passing": causes.is_passing, "at night": firings.in_small_hours}
        counts, totals = {what: firings.tally(own) for what, own in chosen.items()}, firings.tally()
        per = dict.fromkeys(counts, entries)
        if not firings.has_times:
            per |= {f"into {other}": firings.is_in([other]).sum() for other in room.sees_into}
        for sensor in room.sensors:
            number, working = firings.sensors.index(sensor), firings.uptime.get(sensor.name, 1)
            yield ("firings", sensor.name), Rate(totals[number], working * stays)
            for what, own in counts.items():
                yield ("firings", sensor.name, what), Rate(own[number], working * per[what])
            off = firings.seconds_on_and_off(number)[1]
            if len(short := off[off < SHORT_PAUSE]) >= 10:
                yield ("short pauses", sensor.name), Rate(100 * np.exp(np.log(short).mean()), 1)

    def _sitting(self, room: PlannedRoom, is_inside: Array) -> Counter[str]:
        """In minutes or, without times, in firings. Desks count apart, whatever their room."""
        firings, found = self._firings, Counter[str]()
        for sensor in (sensor for sensor in room.sensors if sensor.kind in ("motion", "pressure")):
            number = firings.sensors.index(sensor)
            spot = sensor.object or max(room.spots, key=lambda s: room.spots[s][number], default="")
            if spot.split(" ")[0] not in SEATS:
                continue
            place, is_own = "desks" if spot == "desk" else room.name, firings.sensor == number
            if not firings.has_times:
                found[place] += is_own.sum() / 10
            elif sensor.kind == "pressure":
                found[place] += (
                    firings.seconds_on_and_off(number)[0].clip(0, _LONGEST_REST).sum() / 60
                )
            elif place == "desks":
                found[place] += self._pauses[is_own & self._is_rest].sum() / 60
        if firings.has_times and room.motion and room.kind not in (*PASSAGES, *WASHROOMS):
            found[room.name] += self._pauses[is_inside & self._is_rest].sum() / 60
        return found

    def _per(self, chosen: Array) -> float:
        return (
            self._days if self._firings.has_times else _stays(np.flatnonzero(chosen)) or self._days
        )

    def _nights(self) -> float:
        """With no clock, a recording's length is judged by the stays in bed that a day parts."""
        firings, in_bed = self._firings, self._causes.what == "bed"
        if not in_bed.any():
            in_bed = (
                firings.is_in(r.name for r in self._rooms if r.kind == "bedroom")
                & firings.is_staying
            )
        by_day = firings.is_in(room.name for room in self._rooms if room.kind in DAY_ROOMS).cumsum()
        return _stays(by_day[in_bed]) or len(in_bed) / 1000


def _stays(positions: Array) -> float:
    """Their effective number. Brief ones hardly count, so the sensors' keenness hardly matters."""
    lengths = np.bincount(run_numbers(positions, SAME_STAY)).astype(float)
    return float(np.sqrt(lengths.sum() ** 3 / max((lengths**3).sum(), 1)))
