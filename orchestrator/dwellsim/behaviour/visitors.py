"""Carers, cleaners and family, who let themselves in and have activities of their own."""

from collections.abc import Sequence
from datetime import date
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from dwellsim._base.clock import DAY, MINUTE, WEEKDAYS
from dwellsim._base.compiled import Array, joined
from dwellsim._base.errors import InputError, unknown
from dwellsim._base.yamlfile import Section
from dwellsim.behaviour.diary import Diary
from dwellsim.behaviour.persona import Persona, TimeOfDay
from dwellsim.behaviour.planner import Planner
from dwellsim.behaviour.schedule import Day
from dwellsim.behaviour.scripting import Scriptwriter
from dwellsim.behaviour.shape import DayShape, Items, check_items
from dwellsim.behaviour.territory import Territory
from dwellsim.engine.script import Script

VISITOR = "visitor"  # The name of whoever comes in the rare event of that name.
MOST_VISITORS = 6
VISITORS_PACE = 1.1

_SEVERAL_DAYS = {"weekdays": WEEKDAYS[:5], "weekends": WEEKDAYS[5:], "daily": WEEKDAYS}
# What the host does meanwhile, for the activities that take both of them.
_WITH_HOST = {"give_care": "receive_care", "visiting": "conversation"}
_GREETING = 0.5 * MINUTE  # From opening the door to being with the host.


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _weekdays(value: Any) -> list[str]:
    """From a list, or from text such as "Mon, Wed" or "weekdays"."""
    days: list[str] = []
    for word in ",".join(map(str, _listed(value))).lower().replace(",", " ").split():
        named = [day for day in WEEKDAYS if len(word) >= 3 and day.startswith(word)]
        if not named and word not in _SEVERAL_DAYS:
            raise ValueError(unknown("day", word, [*WEEKDAYS, *_SEVERAL_DAYS]))
        days += named or _SEVERAL_DAYS[word]
    return list(dict.fromkeys(days))


_Times = Annotated[tuple[TimeOfDay, ...], BeforeValidator(_listed)]


class Visitor(Section):
    """An entry of a config's `visitors`."""

    role: Literal["carer", "cleaner", "family"]
    name: str | None = Field(default=None, min_length=1, max_length=60)  # By default the role.
    at: _Times = Field(min_length=1, max_length=12)
    days: Annotated[tuple[str, ...], BeforeValidator(_weekdays)] = Field(
        default=tuple(WEEKDAYS), min_length=1
    )
    minutes: float = Field(default=45, ge=5, le=720)
    resident: str | None = None  # Whom they come for. By default the first.
    does: Items | None = None  # In place of the role's list in day.yaml.


class Guest:
    """One visitor's body. It waits outside between visits."""

    def __init__(self, planner: Planner, number: int, name: str, does: tuple[str, ...]) -> None:
        person = Persona(name=name, typical=True, takes_medicine=True, shuts_doors="bathroom")
        territory = Territory(planner.household, len(planner.people) + number, person)
        self.name, self._planner, self._does = name, planner, does
        self.diary = Diary(territory, DayShape())
        self._writer = Scriptwriter(territory, planner.table)

    def visit(self, start: float, length: float, host: Day, resident: int) -> None:
        """What takes the host too is left out while they are out, asleep or in the bath."""
        diary = self.diary
        diary.now = start = max(start, diary.now + MINUTE)
        end = start + length
        diary.do(diary.item("enter_home"))
        while diary.now < end:
            before = diary.now
            for name, usual in diary.draw(self._does):
                span = (diary.now, min(diary.now + max(usual, MINUTE), end))
                if span[0] < span[1] and name not in _WITH_HOST:
                    diary.do((name, span[1] - span[0]))
                elif span[0] < span[1] and (room := self._join(name, span, host, resident)):
                    diary.do((name, span[1] - span[0]), room=room)
            if diary.now == before:
                diary.do(("potter", min(3 * MINUTE, end - before)))
        diary.do(diary.item("leave_home"), ("away", 1.0))

    def _join(self, name: str, span: tuple[float, float], host: Day, resident: int) -> str | None:
        """Give the host their part of an activity. Return its room, if they can take part."""
        rooms = self._planner.writers[resident].territory.rooms_for(_WITH_HOST[name])
        room = max(rooms, key=rooms.__getitem__, default=None)
        is_put = room and host.put((_WITH_HOST[name], span[0] + _GREETING / 2, span[1], room))
        return room if is_put else None

    def steps(self) -> Array:
        """Those of the visits since the last call."""
        return self._writer.write(self.diary.take())


class VisitorStage:
    """Brings a config's `visitors` in at their times."""

    def __init__(
        self, visitors: Sequence[Visitor], planner: Planner, shape: DayShape, first_day: date
    ) -> None:
        self._first_weekday, self._visits = first_day.weekday(), []
        self.guests: list[Guest] = []
        residents = [person.name for person in planner.people]
        for number, visitor in enumerate(visitors):
            name, host = visitor.name or visitor.role, visitor.resident or residents[0]
            if name in (VISITOR, *residents, *(guest.name for guest in self.guests)):
                cause = f"the name {name!r} is taken; give this visitor another `name`"
                raise InputError(cause, key=("visitors", number))
            if host not in residents:
                cause = unknown("resident", host, residents)
                raise InputError(cause, key=("visitors", number, "resident"))
            does = shape.part(visitor.role) if visitor.does is None else visitor.does
            check_items(does, planner.household.recipes, "visitors", number, "does")
            self.guests.append(Guest(planner, number, name, does))
            self._visits.append((visitor, self.guests[-1], residents.index(host)))

    def edit(self, number: int, days: Sequence[Day]) -> None:
        weekday = WEEKDAYS[(self._first_weekday + number - 1) % 7]
        for visitor, guest, resident in self._visits:
            random = guest.diary.random
            for time in sorted(visitor.at) if weekday in visitor.days else ():
                start = (number - 1) * DAY + max(time + random.gauss(0, 6 * MINUTE), 0)
                length = visitor.minutes * MINUTE * random.lognormvariate(0, 0.12)
                if visitor.role != "cleaner":
                    days[resident].stay_in(random, start, start + length)
                guest.visit(start, length, days[resident], resident)


def with_guests(script: Script, guests: Sequence[Guest]) -> Script:
    """A planner's script, with the steps of the visits that stages have added to its days."""
    steps = joined(script.steps, *(guest.steps() for guest in guests)) if guests else script.steps
    return Script(steps, script.activities, strict=False)
