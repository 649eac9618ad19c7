"""The ratios of a recording to a simulation of its twin, and the habit that answers for each.

To fit another key of a resident, add a line to `Ratios.of_habits`. The limits are wide guesses.
"""

import math
from collections.abc import Collection, Iterator

import numpy as np

from dwellsim._base.compiled import Array
from dwellsim.home.model import PRIVATE_ROOMS, Home
from dwellsim.twin.firings import Firings
from dwellsim.twin.names import EXIT, LOUNGES, PASSAGES
from dwellsim.twin.sensors import SHORT_PAUSE
from dwellsim.twin.spots import SEATS, Spot
from dwellsim.twin.whereabouts import Usage

Limits = tuple[float, float]

LEEWAY = 1.4  # The factor by which a sensor's daily rate may give way to its rate at each spot.
_FEWEST_NIGHTS = 3  # With fewer, the bed is unseen, and lengths are compared by their stays.
_SLACK = 2  # Added to both counts, to steady a ratio of small ones.


class Ratios:
    """Each pair is of the recording and then the simulation."""

    def __init__(
        self, spots: list[Spot], firings: tuple[Firings, Firings], uses: tuple[Usage, Usage]
    ) -> None:
        self._firings, self._uses, self._has_times = firings, uses, firings[0].has_times
        self._room, self._place = map(np.array, zip(*spots, strict=True))
        (real, twin), is_walk = uses, self._place == "walking"
        # How much longer the recording is: the part of it that was decoded, and the whole.
        self._length, whole = real.days / max(twin.days, 0.1), firings[0].days / firings[1].days
        if not self._has_times:
            if min(real.days, twin.days) < _FEWEST_NIGHTS:
                self._length = self._share(~is_walk)
            decoded = real.firings.sum() / max(twin.firings.sum(), 1)
            whole = self._length / decoded * len(firings[0].sensor) / max(len(firings[1].sensor), 1)
        self._whole, uptime = whole, firings[0].uptime
        self._totals = firings[0].tally(), whole * uptime * firings[1].tally()
        leeway = LEEWAY if self._has_times else 10
        stayed = _ratio(real.amounts, self._length * twin.amounts).clip(1 / leeway, leeway)
        exposure = self._length * np.where(is_walk & self._has_times, 1, stayed)
        # By spot and sensor: of the firings for the time spent there.
        self.at_spots = _ratio(real.firings, exposure[:, None] * uptime * twin.firings)

    def of_firings(self, sensors: list[int]) -> float:
        return float(_ratio(*(totals[sensors].sum() for totals in self._totals)))

    def of_short_pauses(self, sensor: int) -> float:
        offs = (side.seconds_on_and_off(sensor)[1] for side in self._firings)
        real, twin = (np.log(off[off < SHORT_PAUSE]) for off in offs)
        return math.exp(real.mean() - twin.mean()) if min(len(real), len(twin)) >= 10 else 1

    def of_habits(self, home: Home) -> Iterator[tuple[tuple[str, ...], float, Limits]]:
        """A resident's key, the factor that it needs, and its limits."""
        sensors, place = self._firings[0].sensors, self._place
        watched = {s.room for s in sensors if s.kind == "motion" and not s.object}
        is_seat, is_standing = np.isin(place, SEATS), place == "standing"
        sitting = self._share(is_seat)
        for room in home.rooms:
            is_inside = self._room == room.name
            if room.name in watched and room.kind not in (*PASSAGES, *PRIVATE_ROOMS):
                share = self._stays(is_inside & is_standing) / self._stays(is_standing)
                yield ("haunts", room.name), share, (0.2, 3)
            if (
                room.name in watched
                and room.kind in ("kitchen", *PRIVATE_ROOMS)
                and self._has_times
            ):
                busy = self._share(is_inside & ~is_seat, self._length)
                yield ("lingers", room.name), busy, (0.5, 2)
            if (is_inside & is_seat).any():
                # Pastimes have to go on somewhere, so a living room stays in use.
                least = 0.3 if room.kind in LOUNGES else 0.02
                limits = least, 8 if room.kind in (*LOUNGES, "office") else 1
                yield ("seats", room.name), self._share(is_inside & is_seat, sitting), limits
        for name in ("desk_work", "use_computer") if "desk" in place else ():
            yield ("likes", name), self._share(place == "desk", sitting), (0.3, 20)
        if exits := [n for n, sensor in enumerate(sensors) if sensor.object == EXIT]:
            yield ("likes", "step_out"), self.of_firings(exits), (0.1, 6)
        if self._has_times:
            sittings = self._onto_mats(SEATS)
            if sittings or any(sensor.kind == "motion" for sensor in sensors):
                yield ("likes", "potter"), sittings or self._stays(is_standing), (0.1, 4)
                yield ("patience",), 1 / (sittings or self._stays(is_seat)), (0.5, 5)
            if nights := self._onto_mats(["bed"]):
                yield ("night_trips",), nights**2, (0.05, 5)
        else:  # The sensors are fitted to each stay, so time away sets the stays in a day.
            emptier = self._share(place != "walking", self._length) ** -0.5
            yield ("outing_minutes",), emptier, (60, 500)
            yield ("outings",), emptier, (1, 4)

    def _stays(self, chosen: Array) -> float:
        real, twin = (use.stays[chosen].sum() for use in self._uses)
        return float(_ratio(real, self._length * twin))

    def _share(self, chosen: Array, length: float = 1) -> float:
        real, twin = (use.amounts[chosen].sum() for use in self._uses)
        return float(_ratio(real, length * twin))

    def _onto_mats(self, things: Collection[str]) -> float | None:
        """Of the times that someone gets onto a mat on one of these, if there is such a mat."""
        sensors = self._firings[0].sensors
        mats = [n for n, s in enumerate(sensors) if s.kind == "pressure" and s.object in things]
        real, twin = (
            sum((side.seconds_on_and_off(mat)[1] > 2 * SHORT_PAUSE).sum() for mat in mats)
            for side in self._firings
        )
        return float(_ratio(real, self._whole * twin)) if mats else None


def _ratio(real: Array | float, expected: Array | float) -> Array:
    return np.asarray((real + _SLACK) / (expected + _SLACK))
