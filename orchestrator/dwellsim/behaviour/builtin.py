"""The built-in planner, which needs no LLM, key or network. It settles what housemates share."""

import math
from collections.abc import Mapping, Sequence
from datetime import date

from dwellsim._base.clock import DAY, HOUR, MINUTE
from dwellsim._base.errors import InputError
from dwellsim._base.randomness import stream, weighted
from dwellsim.behaviour.absences import (
    NIGHTS_A_TRIP,
    Interval,
    all_out,
    draw_nights,
    draw_outings,
    draw_shift,
    is_free_day,
    usual_shift,
)
from dwellsim.behaviour.day import DayPlan, waking_time
from dwellsim.behaviour.diary import Appointment, Diary, total
from dwellsim.behaviour.persona import ADULT, LEFT_ALONE, Persona
from dwellsim.behaviour.planner import Planner
from dwellsim.behaviour.recipes import Recipe
from dwellsim.behaviour.schedule import Schedule
from dwellsim.behaviour.shape import DayShape
from dwellsim.home.model import Home

_EATEN_TOGETHER = {"lunch": 0.4, "dinner": 0.75}  # In the median household.
_DAYS_AN_ILLNESS = 2.5
_SCHOOL_RUN = 20 * MINUTE
_TAKEN_TO_SCHOOL = 9  # Below this age.
_LOOKED_AFTER = 7  # Below this age, a child is helped to get up and to go to bed.


class BuiltinPlanner(Planner):
    """Plans a household's days in order. Everyone starts in bed at midnight."""

    def __init__(
        self,
        home: Home,
        people: Sequence[Persona],
        recipes: Mapping[str, Recipe],
        seed: int,
        first_day: date,
        shape: DayShape | None = None,
    ) -> None:
        super().__init__(home, people, recipes, seed)
        self._random = stream(seed, "household")
        self._first_weekday, self._day = first_day.weekday(), 0
        self._diaries = [Diary(writer.territory, shape or DayShape()) for writer in self.writers]
        for diary in self._diaries:
            needed = ("sleep", "potter" if diary.person.age else "lie_in_cot")
            for name in sorted(set(needed) - diary.recipes.keys()):
                cause = f"every day has {name!r}, but no room has what it needs"
                raise InputError(cause, key=("home",))
        self._children = [n for n, person in enumerate(people) if person.age < LEFT_ALONE]
        self._adults = [n for n, person in enumerate(people) if person.age >= ADULT]
        if self._children and not self._adults:
            cause = f"a child under {LEFT_ALONE} needs a resident of {ADULT} or more to live with"
            raise InputError(cause, key=("residents", self._children[0]))
        # Flatmates may hardly ever eat or travel together. Families and couples mostly do.
        is_couple = len(people) > 1 and self.household.beds[0] is self.household.beds[1]
        is_close = is_couple or people[0].typical or any(person.age < ADULT for person in people)
        self._togetherness = self._random.uniform(0.9 if is_close else 0, 1.25)
        self._is_asleep = [True] * len(people)  # Otherwise they are on their way back from a trip.
        self._ill_until = [0] * len(people)
        self._earlier_shifts: list[Interval | None] = [None] * len(people)
        self._shifts = self._draw_shifts(0)
        for resident, diary in enumerate(self._diaries):
            is_free = is_free_day(diary.person, self._first_weekday)
            diary.sleep_until(waking_time(diary, 0, is_free, self._leaves(resident, 0)))

    def schedules(self, days: int) -> list[Schedule]:
        for _ in range(days):
            self._plan_day(self._day)
            self._day += 1
        return [diary.take() for diary in self._diaries]

    def _plan_day(self, day: int) -> None:
        weekday, diaries = (self._first_weekday + day) % 7, self._diaries
        plans = [
            DayPlan(diary, day, weekday, is_ill=day < until)
            for diary, until in zip(diaries, self._ill_until, strict=True)
        ]
        at_home = [
            resident
            for resident, plan in enumerate(plans)
            if self._is_asleep[resident] or plan.diary.now < plan.midnight + DAY
        ]
        self._plan_absences(plans, at_home, day)
        for meal in _EATEN_TOGETHER:
            self._plan_meal([plans[resident] for resident in at_home], meal)
        nurse, nursery = self._plan_childcare(plans) if self._children else (None, None)
        self._earlier_shifts, self._shifts = self._shifts, self._draw_shifts(day + 1)
        for resident in at_home:
            self._is_asleep[resident] = plans[resident].carry_out(
                self._is_asleep[resident],
                self._leaves(resident, day + 1),
                nursery if resident == nurse else None,
            )

    def _draw_shifts(self, day: int) -> list[Interval | None]:
        """A day ahead, since they set the alarm. Whoever is ill has none."""
        shifts = []
        for resident, diary in enumerate(self._diaries):
            falls_ill = diary.random.random() < diary.person.ill_days / _DAYS_AN_ILLNESS
            if falls_ill and resident not in self._children:
                self._ill_until[resident] = day + diary.random.randint(1, 4)
            is_ill = day < self._ill_until[resident]
            shifts.append(None if is_ill else draw_shift(diary, day, self._first_weekday))
        return shifts

    def _leaves(self, resident: int, day: int) -> float:
        """When work first takes someone out on a day. A child goes with the last adult."""
        spans = [span for span in (self._shifts[resident], (math.inf, math.inf)) if span]
        if resident in self._children:
            spans += all_out([self._settled_absences(adult) for adult in self._adults])
        return min(start for start, _ in spans if start >= day * DAY + HOUR)

    def _settled_absences(self, resident: int) -> list[Interval]:
        """A trip that they are on, and the latest two shifts: one may run on into the morning."""
        diary, shifts = self._diaries[resident], (self._earlier_shifts, self._shifts)
        works_away = diary.person.works == "away"
        spans = [shift for day in shifts if (shift := day[resident]) and works_away]
        if self._is_asleep[resident]:
            return spans
        return [(0.0, diary.now), *(span for span in spans if span[0] > diary.now - HOUR)]

    def _plan_absences(self, plans: Sequence[DayPlan], at_home: Sequence[int], day: int) -> None:
        for resident, (plan, shift) in enumerate(zip(plans, self._shifts, strict=True)):
            works_away = plan.diary.person.works == "away"
            plan.diary.at_desk = shift if shift and not works_away else (0, 0)
            plan.absences = self._settled_absences(resident)
        grown = [plans[resident] for resident in at_home if resident not in self._children]
        children = [plans[resident] for resident in self._children]
        adults = [plans[resident] for resident in self._adults]
        for plan in (plan for plan in grown if not plan.is_ill):
            work = self._shifts[plans.index(plan)]
            for span in draw_outings(plan.diary, plan.bedtime, work, plan.is_free_day):
                others = [adult.absences for adult in adults if adult is not plan]
                # Children come along if nobody else is at home, but not when they should be asleep.
                alone = all_out([[span], *others]) if children and plan in adults else []
                if all(_is_up(child, *part) for child in children for part in alone):
                    plan.absences.append(span)
        self._plan_trip(plans, at_home, day)
        for child in children:
            self._take_to_school(child, adults)
        for child in children:
            child.absences += all_out([adult.absences for adult in adults])
            back = max((end for _, end in child.absences), default=0)
            child.returns_awake |= back > child.bedtime + 6 * HOUR

    def _plan_trip(self, plans: Sequence[DayPlan], at_home: Sequence[int], day: int) -> None:
        """Perhaps begin some nights away, for one adult or for everyone."""
        random = self._random
        for resident in (resident for resident in self._adults if resident in at_home):
            plan, person = plans[resident], self.people[resident]
            # Others' trips take them along half the time, so each starts fewer.
            chance = person.nights_away / NIGHTS_A_TRIP / (1 + (len(self._adults) - 1) / 2)
            if plan.is_ill or plan.diary.now > plan.bedtime - 3 * HOUR or random.random() >= chance:
                continue
            nights, start = draw_nights(random), plan.diary.now + HOUR
            start += (plan.bedtime - HOUR - start) * random.random() ** (0.4 if nights < 3 else 2)
            end = (day + nights) * DAY + min(person.wakes, 12 * HOUR) + random.uniform(2, 11) * HOUR
            shift = usual_shift(person, day + nights, self._first_weekday)
            if shift and person.works == "away" and shift[0] < end:  # Straight on to work.
                end = min(max(end, shift[1]), (day + nights + 1) * DAY - HOUR)
            together = random.random() < 0.5 * self._togetherness or len(self._adults) == 1
            for traveller in at_home if together else [resident]:
                plans[traveller].absences.append((start, end))
                plans[traveller].returns_awake = True
            return

    def _take_to_school(self, child: DayPlan, adults: Sequence[DayPlan]) -> None:
        if child.diary.person.age < _TAKEN_TO_SCHOOL and not child.returns_awake:
            for start, end in (span for span in child.absences if span[0] > child.diary.now):
                for run in ((start, start + _SCHOOL_RUN), (end - _SCHOOL_RUN, end)):
                    for adult in [adult for adult in adults if adult.is_free(*run)][:1]:
                        adult.absences.append(run)

    def _plan_meal(self, plans: Sequence[DayPlan], meal: str) -> None:
        company: list[DayPlan] = []
        if len(plans) > 1:
            first = min(plans, key=lambda plan: not 0 < plan.diary.person.age < LEFT_ALONE)
            random = self._random
            time = first.diary.around(first.midnight + getattr(first.diary.person, meal))
            company = [
                plan
                for plan in plans
                if plan.diary.person.age and plan.is_free(time - 40 * MINUTE, time + 30 * MINUTE)
            ]
            has_child = any(plan.diary.person.age < LEFT_ALONE for plan in company)
            chance = 1 if has_child else _EATEN_TOGETHER[meal] * self._togetherness
            if len(company) > 1 and random.random() < chance:
                self._eat_together(company, meal, time)
            else:
                company = []
        for plan in plans:
            if plan not in company:
                plan.eat_alone(meal)

    def _eat_together(self, company: Sequence[DayPlan], meal: str, time: float) -> None:
        random = self._random
        cook, washer = (
            random.choices(company, [plan.diary.liking.get(job, 0) + 1e-9 for plan in company])[0]
            for job in (f"cook_{meal}", f"wash_{meal}_dishes")
        )
        cooking, eating, _ = cook.meal(meal)
        if any(name.startswith("cook_") for name, _ in cooking):
            cooking += cook.diary.draw(("40%: set_table",))
        cook.attend(time - total(cooking), cooking)
        eating += cook.diary.draw(("30%: conversation",))
        room = weighted(random, self.writers[0].territory.rooms_for(f"eat_{meal}"))
        for plan in company:
            plan.attend(time, eating + (plan.meal(meal)[2] if plan is washer else []), room)

    def _plan_childcare(self, plans: Sequence[DayPlan]) -> tuple[int, str | None]:
        """Have adults see to young children. Return who gets up tonight, and for which room."""
        nursery = None
        for resident in self._children:
            child, room = plans[resident], self.household.beds[resident].room
            age, up = child.diary.person.age, child.diary.now
            times = [up, child.bedtime - 10 * MINUTE] if age < _LOOKED_AFTER else []
            if age == 0:
                nursery = room
                times += [child.diary.around(up + n * 2.5 * HOUR) for n in range(1, 5)]
            for time in times:
                free = [plans[n] for n in self._adults if plans[n].is_free(time, time + MINUTE)]
                if free and _is_up(child, time, time) and child.is_free(time + 1, time + 2):
                    adult = self._random.choice(free)
                    care = [adult.diary.item("care_for_child")]
                    adult.appointments.append(Appointment(time, care, HOUR, firm=True, room=room))
        return self._random.choice(self._adults), nursery


def _is_up(plan: DayPlan, start: float, end: float) -> bool:
    return plan.diary.now <= start and end < plan.bedtime
