"""A week that a language model wrote once, lived through again and again with variations."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from statistics import median_low

from dwellsim._base.clock import DAY, HOUR, MINUTE
from dwellsim._base.randomness import stream
from dwellsim.behaviour.diary import Appointment, Diary, Item
from dwellsim.behaviour.llm.planning.schedules import WrittenDay
from dwellsim.behaviour.persona import Persona
from dwellsim.behaviour.planner import Planner
from dwellsim.behaviour.recipes import Recipe
from dwellsim.behaviour.schedule import Schedule
from dwellsim.behaviour.shape import DayShape
from dwellsim.home.model import OUTSIDE, Home

_SKIPS = 0.1  # The chance of leaving out an activity that is not a meal or an outing.
_LENGTH_SPREAD = 0.2
_LONGEST = 2.5  # Times its usual length. A model gives the toilet all the time until breakfast.
_NOT_APPOINTMENTS = ("sleep", "go_to_sleep", "wake_up", "leave_home", "enter_home")


class WeekPlanner(Planner):
    """The built-in planner's diaries and recipes, with the model's week as their appointments."""

    def __init__(
        self,
        home: Home,
        people: Sequence[Persona],
        weeks: Sequence[Sequence[WrittenDay]],
        recipes: Mapping[str, Recipe],
        seed: int,
    ) -> None:
        """`weeks` has each resident's days from the episode's first on, with recipes' names."""
        people = [_with_hours(person, week) for person, week in zip(people, weeks, strict=True)]
        super().__init__(home, people, recipes, seed)
        self._weeks, self._seed, self._day = weeks, seed, 0
        self._diaries = [Diary(writer.territory, DayShape()) for writer in self.writers]
        for resident in range(len(people)):
            self._sleep_until(resident, 0)

    def schedules(self, days: int) -> list[Schedule]:
        for day in range(self._day, self._day + days):
            for resident in range(len(self._diaries)):
                self._live(resident, day)
        self._day += days
        return [diary.take() for diary in self._diaries]

    def _written(self, resident: int, day: int) -> WrittenDay:
        week = self._weeks[resident]
        shift = (day - day % len(week)) * DAY
        return [entry._replace(start=entry.start + shift) for entry in week[day % len(week)]]

    def _live(self, resident: int, day: int) -> None:
        diary, written = self._diaries[resident], self._written(resident, day)
        # One draw moves the whole day, so that housemates still eat together.
        drift = stream(self._seed, "drift", day).gauss(0, self.people[0].irregularity * MINUTE / 2)
        appointments = []
        for entry, following in pairwise(_outings_joined(written)):
            length = (following.start - entry.start) * diary.random.lognormvariate(
                0, _LENGTH_SPREAD
            )
            items: list[Item] = []
            firm = entry.room == OUTSIDE or entry.activity.startswith(("cook_", "eat_"))
            if entry.room == OUTSIDE:
                length = diary.around(following.start - entry.start, 0.5)
                away = ("away", max(length, 5 * MINUTE))
                items = [diary.item("leave_home"), away, diary.item("enter_home")]
            elif entry.activity in diary.recipes and entry.activity not in _NOT_APPOINTMENTS:
                name, usual = diary.item(entry.activity)
                longest = length if diary.recipes[name].flexible else _LONGEST * usual
                items = [(name, min(length, longest))]
            if items and (firm or diary.random.random() > _SKIPS):
                time = diary.around(entry.start + drift, 0.1)
                appointments.append(Appointment(time, items, 3 * HOUR, firm, entry.room))
        diary.keep(appointments, diary.around(written[-1].start))
        diary.do(diary.item("go_to_sleep"))
        self._sleep_until(resident, day + 1)

    def _sleep_until(self, resident: int, day: int) -> None:
        diary = self._diaries[resident]
        diary.sleep_until(
            max(diary.around(self._written(resident, day)[0].start, 0.5), diary.now + HOUR)
        )


def _outings_joined(day: WrittenDay) -> WrittenDay:
    """The commute, the office and the commute are one absence."""
    return [
        entry
        for before, entry in zip([None, *day], day, strict=False)
        if not (before and before.room == entry.room == OUTSIDE)
    ]


def _with_hours(person: Persona, week: Sequence[WrittenDay]) -> Persona:
    """The persona that is stored should say when they really get up and go to bed."""
    wakes, bedtime = (
        median_low(day[end].start - number * DAY for number, day in enumerate(week)) % DAY
        for end in (0, -1)
    )
    return person.model_copy(update={"wakes": wakes, "bedtime": bedtime})
