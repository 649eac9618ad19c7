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

OUTING = ("leave_home", "away", "enter_home")
_IN_BED = ("go_to_sleep", "sleep", "sleepless", "wake_up")
_NIGHT = (*_IN_BED, "bed_to_toilet", "night_wandering", "wander")
_PASTIMES = ("watch_tv", "relax", "read", "lie_in_cot")
_WITH_OTHERS = ("conversation", "receive_care")
_UNINTERRUPTED = (*OUTING, *_NIGHT, *_WITH_OTHERS, "step_out", "fall")
_MOMENT = 6_000.0  # For getting into or out of bed.
_LONGEST_OUTING = 16 * HOUR  # A longer absence takes in a night, and is never called off.


class Stage(Protocol):
    """A change to residents' routine, which works on any planner's days."""

    def edit(self, number: int, days: Sequence["Day"]) -> None:
        """Change each resident's day. The first of an episode has the number 1."""


class Day:
    """One resident's schedule from getting up to getting up again. Edits leave no gap in it.

    The day on which a trip begins holds the whole trip, and those that it takes up are empty.
    """

    def __init__(self, planned: Schedule, can_do: Callable[[str], bool]) -> None:
        self.planned, self.can_do = planned, can_do
        self.end = planned[-1][2] if planned else 0.0
        # An episode's first day begins with the night before it.
        starts_asleep = bool(planned) and planned[0][0] in _IN_BED
        nights = [e for n, _, e, _ in planned if n == "sleep" and e < self.end - 14 * HOUR]
        self.start = max(nights) if starts_asleep and nights else planned[0][1] if planned else 0.0

    def put(self, entry: Planned) -> bool:
        """Put an activity in place of what was planned for its time, if that can give way."""
        name, start, end, _ = entry
        first = bisect(self.planned, start, key=lambda planned: planned[2])
        stop = bisect_left(self.planned, end, key=lambda planned: planned[1])
        replaced = self.planned[first:stop]
        is_within = replaced and replaced[0][1] <= start < end <= replaced[-1][2]
        is_busy = any(own in (*OUTING, *_IN_BED, "shower", "bathe") for own, *_ in replaced)
        if not is_within or is_busy or not self.can_do(name):
            return False
        head, tail = replaced[0], replaced[-1]
        parts = [(head[0], head[1], start, head[3]), entry, (tail[0], end, tail[2], tail[3])]
        self.planned[first:stop] = [p for p in parts if p is entry or p[2] - p[1] > MINUTE / 2]
        return True

    def free_time(
        self, random: Random, length: float, hours: tuple[float, float] = (0, DAY)
    ) -> float | None:
        """Draw a time at which something long can begin, at home and awake."""
        kept = [(s, e) for name, s, e, _ in self.planned if name in ("fall", "wander")]
        kept += [(s, e) for _, s, e, _ in self._absences() if e - s > _LONGEST_OUTING]
        free = [
            (start, end)
            for name, start, end, _ in self.planned
            if name not in _UNINTERRUPTED
            and self.start <= start < self.end - HOUR - length
            and not any(start < high and low < start + length + MINUTE for low, high in kept)
        ]
        free = [span for span in free if hours[0] <= span[0] % DAY < hours[1]] or free
        return random.choices(free, [e - s + 1 for s, e in free])[0][0] if free else None

    def break_sleep(self, random: Random, inserts: Sequence[Insert], in_full: bool = False) -> bool:
        """Break the longest sleep of the coming night. Unless `in_full`, they may be shortened."""
        sleeps = [(s, e) for name, s, e, _ in self.planned if name == "sleep" and s > self.start]
        start, end = max(sleeps, key=lambda span: span[1] - span[0], default=(0.0, 0.0))
        spare = end - start - sum(length for _, length, _ in inserts) - 2 * _MOMENT
        if end - start < 10 * MINUTE or (in_full and spare < MINUTE):
            return False
        share = min((end - start) / 2 / (end - start - spare), 1) if spare < MINUTE else 1
        scaled: list[Insert] = [(name, length * share, room) for name, length, room in inserts]
        time = start + (spare if share == 1 else (end - start) / 3) * random.uniform(0.25, 0.75)
        if any(name not in _IN_BED for name, _, _ in inserts):
            scaled = [("wake_up", _MOMENT, None), *scaled, ("go_to_sleep", _MOMENT, None)]
        self.splice(random, time, scaled)
        return True

    def break_off(
        self, random: Random, insert: Insert, hours: tuple[float, float] = (0, DAY)
    ) -> None:
        """Fit something into the middle of a longer activity."""
        options = [
            (start, end - insert[1])
            for name, start, end, _ in self.planned
            if name not in _UNINTERRUPTED and end - start > insert[1] + 4 * MINUTE
            if hours[0] <= start % DAY < hours[1]
        ]
        if options:
            start, end = random.choices(options, [end - start for start, end in options])[0]
            self.splice(random, random.uniform(start + MINUTE, end - MINUTE), [insert])

    def leave_out(self, random: Random, names: Collection[str]) -> tuple[float, float] | None:
        """Pass the time in place of these activities. Return when they would have been."""
        dropped = {entry for entry in self.planned if entry[0] in names and entry[0] not in OUTING}
        if "away" in names:
            dropped |= self._outings(0, self.end, _LONGEST_OUTING)
        return self._drop(random, dropped)

    def stay_in(self, random: Random, start: float, end: float) -> None:
        """Call off an outing that would take them out at that time. A day's work is too long."""
        self._drop(random, self._outings(start, end, 5 * HOUR))

    def swap(self, random: Random, name: str, shorter: Insert) -> None:
        """Do something else at the end of an activity's time, and pass the rest of it."""
        if self.can_do(shorter[0]) and (span := self.leave_out(random, [name])):
            self.put((shorter[0], max(span[1] - shorter[1], span[0]), span[1], shorter[2]))

    def splice(self, random: Random, time: float, inserts: Sequence[Insert]) -> None:
        """Do these from `time` on, whatever was planned. An outing that they overlap is off."""
        # Coming in takes no planned time, and stays before what follows it.
        planned = [(n, s, min(e, time), r) for n, s, e, r in self.planned if s < time or e == time]
        if planned and planned[-1][0] == "leave_home":
            del planned[-1]
        for name, length, room in inserts:
            planned.append((name, time, time + length, room))
            time += length
        rest = [(name, max(s, time), e, room) for name, s, e, room in self.planned if e > time]
        while rest and rest[0][0] in (*OUTING[1:], "step_out"):
            del rest[0]
        resumed = rest[0][1] if rest else self.end
        self.planned = planned + self._pastimes(time, resumed, random) + rest

    def _absences(self) -> list[Planned]:
        return [entry for entry in self.planned if entry[0] == "away"]

    def _outings(self, start: float, end: float, longest: float) -> set[Planned]:
        """Those that overlap a time, each with its going out and coming in."""
        spans = [(s, e) for _, s, e, _ in self._absences() if s < end and start < e < s + longest]
        return {
            entry
            for entry in self.planned
            if entry[0] in OUTING and any(entry[1] <= e and s <= entry[2] for s, e in spans)
        }

    def _drop(self, random: Random, entries: Collection[Planned]) -> tuple[float, float] | None:
        planned: Schedule = []
        gaps = []
        for is_dropped, group in groupby(self.planned, entries.__contains__):
            run = list(group)
            if is_dropped:
                gaps.append((run[0][1], run[-1][2]))
            planned += self._pastimes(*gaps[-1], random) if is_dropped else run
        self.planned = planned
        return (gaps[0][0], gaps[-1][1]) if gaps else None

    def _pastimes(self, time: float, end: float, random: Random) -> Schedule:
        pastimes = [name for name in _PASTIMES if self.can_do(name)] or ["potter"]
        breaks = [name for name in ("potter", "make_drink", "toilet") if self.can_do(name)]
        planned: Schedule = []
        while time < end:
            is_break = len(planned) % 2 == 1 and bool(breaks)
            length = MINUTE * (random.uniform(1, 2) if is_break else random.uniform(20, 55))
            name = random.choice(breaks if is_break else pastimes)
            name = "potter" if end - time < 4 * MINUTE and self.can_do("potter") else name
            planned.append((name, time, min(time + length, end), None))
            time += length
        return planned
