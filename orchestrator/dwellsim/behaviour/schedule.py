"""The schedule that every planner gives, and the edits that stages make to it."""

from bisect import bisect, bisect_left
from collections.abc import Callable, Collection, Sequence
from itertools import groupby
from random import Random
from typing import Protocol

from dwellsim._base.clock import DAY, HOUR, MINUTE

# An activity's name, start and end, and its room or None to leave that to habit.
Planned = tuple[str, float, float, str | None]
Schedule = list[Planned]  # One resident's, in order and without gaps.
# An activity's name, its length, and its room or None.
Insert = tuple[str, float, str | None]

_OUTING = ("leave_home", "away", "enter_home")
_NIGHT = ("go_to_sleep", "sleep", "wake_up", "bed_to_toilet", "night_wandering", "wander")
_PASTIMES = ("watch_tv", "relax", "read")
_UNINTERRUPTED = (*_OUTING, *_NIGHT, "step_out", "fall", "conversation")
_MOMENT = 6_000.0  # For getting into or out of bed.


class Stage(Protocol):
    """A change to residents' routine, which works on any planner's days."""

    def edit(self, number: int, days: Sequence["Day"]) -> None:
        """Change each resident's day. The first of an episode has the number 1."""


class Day:
    """One resident's schedule from getting up to getting up again. Edits leave no gap in it."""

    def __init__(self, planned: Schedule, can_do: Callable[[str], bool]) -> None:
        self.planned, self._can_do = planned, can_do
        self.end = planned[-1][2] if planned else 0.0
        self.start = next((start for name, start, _, _ in planned if name not in _NIGHT), self.end)

    def put(self, entry: Planned) -> None:
        """Put an activity in place of what was planned for its time, if that can give way."""
        name, start, end, _ = entry
        first = bisect(self.planned, start, key=lambda planned: planned[2])
        stop = bisect_left(self.planned, end, key=lambda planned: planned[1])
        replaced = self.planned[first:stop]
        is_free = not any(name in (*_OUTING, "sleep", "shower", "bathe") for name, *_ in replaced)
        if replaced and is_free and self._can_do(name):
            head, tail = replaced[0], replaced[-1]
            parts = [(head[0], head[1], start, head[3]), entry, (tail[0], end, tail[2], tail[3])]
            self.planned[first:stop] = [p for p in parts if p is entry or p[2] - p[1] > MINUTE / 2]

    def interrupt(
        self, random: Random, insert: Insert, hours: tuple[float, float] = (0, DAY)
    ) -> float | None:
        """Have something take the place of what was planned, at home and awake. Return when."""
        kept = [(s, e) for name, s, e, _ in self.planned if name in ("fall", "wander")]
        free = [
            (start, end)
            for name, start, end, _ in self.planned
            if name not in _UNINTERRUPTED
            and start + insert[1] < self.end - HOUR
            and not any(start < high and low < start + insert[1] for low, high in kept)
        ]
        free = [span for span in free if hours[0] <= span[0] % DAY < hours[1]] or free
        if not free:
            return None
        time = random.choices(free, [end - start + 1 for start, end in free])[0][0]
        self._splice(time, [insert], random)
        return time

    def get_up_at_night(self, random: Random, inserts: Sequence[Insert]) -> None:
        """Break the longest sleep of the coming night."""
        sleeps = [(s, e) for name, s, e, _ in self.planned if name == "sleep" and s > self.start]
        if not sleeps:
            return
        start, end = max(sleeps, key=lambda span: span[1] - span[0])
        spare = end - start - sum(length for _, length, _ in inserts) - 2 * _MOMENT
        share = min((end - start) / 2 / (end - start - spare), 1) if spare < MINUTE else 1
        scaled = [(name, length * share, room) for name, length, room in inserts]
        time = start + (spare if share == 1 else (end - start) / 3) * random.uniform(0.25, 0.75)
        up, down = ("wake_up", _MOMENT, None), ("go_to_sleep", _MOMENT, None)
        self._splice(time, [up, *scaled, down], random)

    def break_off(self, random: Random, insert: Insert) -> None:
        """Fit something short into the middle of a longer activity."""
        options = [
            (start, end - insert[1])
            for name, start, end, _ in self.planned
            if name not in _UNINTERRUPTED and end - start > insert[1] + 4 * MINUTE
        ]
        if options:
            start, end = random.choices(options, [end - start for start, end in options])[0]
            self._splice(random.uniform(start + MINUTE, end - MINUTE), [insert], random)

    def leave_out(self, random: Random, names: Collection[str]) -> tuple[float, float] | None:
        """Pass the time in place of these activities. Return when they would have been."""
        planned: Schedule = []
        gaps = []
        for is_dropped, group in groupby(self.planned, lambda entry: entry[0] in names):
            entries = list(group)
            if is_dropped:
                gaps.append((entries[0][1], entries[-1][2]))
            planned += self._pastimes(*gaps[-1], random) if is_dropped else entries
        self.planned = planned
        return (gaps[0][0], gaps[-1][1]) if gaps else None

    def stay_indoors(self, random: Random) -> None:
        self.leave_out(random, (*_OUTING, "step_out", "have_guest"))

    def _splice(self, time: float, inserts: Sequence[Insert], random: Random) -> None:
        # Coming in takes no planned time, and stays before what follows it.
        planned = [(n, s, min(e, time), r) for n, s, e, r in self.planned if s < time or e == time]
        for name, length, room in inserts:
            planned.append((name, time, time + length, room))
            time += length
        rest = [(name, max(s, time), e, room) for name, s, e, room in self.planned if e > time]
        if rest and rest[0][0] in (*_OUTING[1:], "step_out"):  # It is too late to go.
            while rest[0][0] in (*_OUTING[1:], "step_out"):
                del rest[0]
            planned += self._pastimes(time, rest[0][1], random)
        self.planned = planned + rest

    def _pastimes(self, time: float, end: float, random: Random) -> Schedule:
        pastimes = [name for name in _PASTIMES if self._can_do(name)] or ["potter"]
        breaks = [name for name in ("potter", "make_drink", "toilet") if self._can_do(name)]
        planned: Schedule = []
        while time < end:
            is_break = len(planned) % 2 == 1
            length = MINUTE * (random.uniform(1, 2) if is_break else random.uniform(20, 55))
            name = random.choice(breaks if is_break else pastimes)
            planned.append((name, time, min(time + length, end), None))
            time += length
        return planned
