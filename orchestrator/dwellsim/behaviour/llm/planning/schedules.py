"""A household's days, as lists of activities that a language model writes."""

import re
from collections.abc import Callable, Sequence
from typing import Annotated, NamedTuple

import pydantic
from pydantic import Field

from dwellsim._base.clock import DAY, HOUR, MINUTE, WEEKDAYS, clock_text, time_of_day
from dwellsim._base.randomness import key, stream
from dwellsim.behaviour.llm.client import Llm
from dwellsim.behaviour.llm.planning.personas import describe
from dwellsim.behaviour.llm.schemas import one_of
from dwellsim.behaviour.persona import Persona
from dwellsim.home.model import OUTSIDE, Home

_HOW_MANY = Field(json_schema_extra={"minItems": 12, "maxItems": 30})
_SHORTEST_DAY = 8 * HOUR
_LAST_ACTIVITY = 30 * MINUTE  # Where the model forgets to end the day with sleep.
_ROUND = 5 * MINUTE


class Entry(NamedTuple):
    start: int  # Since the episode's first midnight.
    activity: str
    room: str


WrittenDay = list[Entry]  # The last entry is the night's sleep.


class _Entry(pydantic.BaseModel):
    start: str = Field(json_schema_extra={"pattern": "^([01][0-9]|2[0-3]):[0-5][0-9]$"})
    activity: str = Field(min_length=1, max_length=80)
    room: str


class _Schedule(pydantic.BaseModel):
    activities: list[_Entry]


class Scheduler:
    def __init__(
        self,
        llm: Llm,
        home: Home,
        people: Sequence[Persona],
        bedrooms: Sequence[str],
        is_sleep: Callable[[str], bool],
        seed: int,
    ) -> None:
        self._llm, self._people, self._bedrooms = llm, people, bedrooms
        self._is_sleep, self._seed = is_sleep, seed
        self._rooms = [*(room.name for room in home.rooms if not room.up), OUTSIDE]
        entry = pydantic.create_model("Entry", __base__=_Entry, room=one_of(self._rooms))
        entries = Annotated[list[entry], _HOW_MANY]  # type: ignore[valid-type]
        self._schema = pydantic.create_model("Schedule", __base__=_Schedule, activities=entries)

    def write(self, days: int, first_weekday: int) -> list[list[WrittenDay]]:
        """Each resident's days. Each is written in sight of earlier days and of housemates'."""
        written: list[list[WrittenDay]] = [[] for _ in self._people]
        for day in range(days):
            for resident in range(len(self._people)):
                written[resident].append(self._write_day(written, resident, day, first_weekday))
        return written

    def _write_day(
        self, written: list[list[WrittenDay]], resident: int, day: int, first: int
    ) -> WrittenDay:
        def name(day: int) -> str:
            return f"{WEEKDAYS[(first + day) % 7].title()}, day {day + 1}"

        def read(schedule: _Schedule) -> WrittenDay:
            entries = self._tidy(schedule, resident, day)
            if own and entries[0].start < own[-1][-1].start + HOUR:
                bedtime = clock_text(own[-1][-1].start)
                raise ValueError(f"they went to bed at {bedtime}; start when they get up")
            return entries

        own = written[resident]
        earlier = [f"{name(d)}: {_brief(own[d])}" for d in (day - 7, day - 2, day - 1) if d >= 0]
        housemates = [
            f"{person.name}: {_brief(days[day])}"
            for person, days in zip(self._people[:resident], written, strict=False)
        ]
        values = {
            "persona": describe(self._people[resident]),
            "bedroom": self._bedrooms[resident],
            "rooms": ", ".join(self._rooms),
            "earlier_days": "\n".join(earlier) or "none",
            "housemates": "\n".join(housemates) or "none planned",
            "day": name(day),
        }
        seed = key(self._seed, resident, day)
        return read(
            self._llm.ask("schedule", values, self._schema, check=read, seed=seed, max_tokens=1500)
        )

    def _tidy(self, schedule: _Schedule, resident: int, day: int) -> WrittenDay:
        entries: WrittenDay = []
        for written in schedule.activities:
            time = time_of_day(written.start)
            if entries and entries[-1].start - time > 12 * HOUR:
                time += DAY
            name = " ".join(re.findall(r"[^\W_]+", written.activity.lower())) or "other"
            entries.append(Entry(self._less_round(time, day), name, written.room.strip().lower()))
        entries = sorted({entry.start: entry for entry in entries}.values())
        while entries and self._is_sleep(entries[0].activity):
            del entries[0]  # That is the night before.
        if len(entries) < 4 or entries[-1].start - entries[0].start < _SHORTEST_DAY:
            raise ValueError("the day stops too early; plan the afternoon and the evening too")
        bedtime = entries[-1].start + _LAST_ACTIVITY
        for number, entry in enumerate(entries):
            # Anything that follows the night's sleep before midnight shows that it was a nap.
            after = [
                e for e in entries[number:] if e.start < DAY and not self._is_sleep(e.activity)
            ]
            if self._is_sleep(entry.activity) and not after:
                bedtime, entries = entry.start, entries[:number]
                break
        entries.append(Entry(bedtime, "sleep", self._bedrooms[resident]))
        return [entry._replace(start=day * DAY + entry.start) for entry in entries]

    def _less_round(self, time: int, day: int) -> int:
        """Models love round times, whatever they are told. Housemates get the same nudge."""
        if time % _ROUND:
            return time
        return abs(time + stream(self._seed, "round", day, time).randint(-2, 2) * MINUTE)


def _brief(day: WrittenDay) -> str:
    return ", ".join(f"{clock_text(entry.start)} {entry.activity} ({entry.room})" for entry in day)
