"""The shape of a household's day: getting up, work, meals, going out and going to bed."""

from collections.abc import Mapping, Sequence
from random import Random

from dwellsim._base.clock import DAY, HOUR, MINUTE
from dwellsim.behaviour.diary import Appointment, Diary, Item, weighted
from dwellsim.behaviour.persona import Persona

_EATEN_TOGETHER = {"lunch": 0.5, "dinner": 0.8}


def is_free_day(person: Persona, weekday: int) -> bool:
    return weekday >= (5 if person.works == "no" else person.work_days)


def plan_day(
    diaries: Sequence[Diary],
    random: Random,
    day: int,
    weekday: int,
    dining_rooms: Mapping[str, float],
) -> None:
    """Continue each diary from getting up on `day` to getting up on the next."""
    midnight = day * DAY
    plans = [_Plan(diary, midnight, weekday) for diary in diaries]
    for meal, chance in _EATEN_TOGETHER.items():
        time = diaries[0].around(midnight + getattr(diaries[0].person, meal))
        company = [plan for plan in plans if plan.is_free(time - 40 * MINUTE, time + 30 * MINUTE)]
        if len(company) < 2 or random.random() > chance:
            company = []
        else:
            _eat_together(company, meal, time, weighted(random, dining_rooms), random)
        for plan in plans:
            if plan not in company:
                plan.eat_alone(meal)
    for plan in plans:
        plan.go_out()
        plan.carry_out()


class _Plan:
    """One resident's intentions for one day."""

    def __init__(self, diary: Diary, midnight: float, weekday: int) -> None:
        self.diary, self._midnight, self._weekday = diary, midnight, weekday
        person = diary.person
        self._is_free_day = is_free_day(person, weekday)
        late_night = 0.5 * person.weekend_lie_in * MINUTE * is_free_day(person, (weekday + 1) % 7)
        awake = (person.bedtime - person.wakes) % DAY
        self._bedtime = diary.around(midnight + person.wakes + awake + late_night, 1.2)
        self.appointments = diary.chores(midnight)
        self._busy: list[tuple[float, float]] = []
        self._at_desk = (0.0, 0.0)
        if person.works != "no" and not self._is_free_day and diary.random.random() < 0.96:
            starts, ends = person.work_hours
            starts += DAY * (starts < min(person.wakes, 4 * HOUR))  # A shift after midnight.
            start = diary.around(midnight + starts, 0.25)
            end = max(diary.around(start + (ends - starts) % DAY), start + 30 * MINUTE)
            if person.works == "home":
                self._at_desk = (start, end)
            else:
                self._be_away(start, end)
        self._get_up()

    def is_free(self, start: float, end: float) -> bool:
        is_up = self.diary.now < start and end < self._bedtime
        return is_up and all(end < low or start > high for low, high in self._busy)

    def attend(self, time: float, items: list[Item], room: str | None = None) -> None:
        self.appointments.append(Appointment(time, items, firm=True, room=room))
        self._busy.append((time, time + sum(length for _, length in items)))

    def eat_alone(self, meal: str) -> None:
        diary = self.diary
        if items := self._meal(meal, 0.95 if meal == "dinner" else 0.88):
            time = diary.around(self._midnight + getattr(diary.person, meal)) - items[0][1]
            if self.is_free(time, time + 40 * MINUTE):
                self.attend(time, items)
            else:
                patience = (3.5 if meal == "dinner" else 1.5) * HOUR
                self.appointments.append(Appointment(time, items, patience))

    def go_out(self) -> None:
        diary, person = self.diary, self.diary.person
        more = 1.8 if self._is_free_day and person.works != "no" else 1.0
        for _ in range(diary.count(person.outings * more)):
            length = person.outing_minutes * MINUTE * diary.random.lognormvariate(0, 0.55)
            for _ in range(5):
                start = diary.random.uniform(diary.now, self._bedtime - 2.5 * HOUR)
                if self.is_free(start - 5 * MINUTE, start + length + 10 * MINUTE):
                    self._be_away(start, start + length)
                    break

    def carry_out(self) -> None:
        diary = self.diary
        evening = [
            *([diary.item("evening_medicine")] if self._remembers_medicine() else []),
            *diary.maybe("potter", 0.6),
            *diary.maybe("dress", 0.5),
            *diary.maybe("shower", 0.12),
            diary.item("toilet"),
            *diary.maybe("brush_teeth", 0.9),
            *diary.maybe("groom", 0.45),
            *diary.maybe("potter", 0.4),
        ]
        until = self._bedtime - sum(length for _, length in evening)
        diary.keep(self.appointments, until, self._at_desk)
        diary.do(*evening, diary.item("go_to_sleep"))
        tomorrow = (self._weekday + 1) % 7
        diary.sleep_until_morning(self._midnight + DAY, is_free_day(diary.person, tomorrow))

    def _get_up(self) -> None:
        diary = self.diary
        washing = [
            *(diary.maybe("bathe", 0.06) or diary.maybe("shower", 0.55)),
            *diary.maybe("groom", 0.7),
            *diary.maybe("brush_teeth", 0.85),
            diary.item("dress"),
        ]
        breakfast = [diary.item("morning_medicine")] if self._remembers_medicine() else []
        breakfast += self._meal("breakfast", 0.92)
        # Some people wash first and some eat first, nearly every day.
        washes_first = (diary.liking.get("dress", 1) > 0.9) == (diary.random.random() < 0.9)
        first, second = (washing, breakfast) if washes_first else (breakfast, washing)
        items = [diary.item("toilet"), *first, *diary.maybe("potter", 0.7), *second]
        if self._busy:  # There is work to get to.
            spare = self._busy[0][0] - diary.now
            hurry = min(max(spare / (1.15 * sum(length for _, length in items) + 1), 0.5), 1.0)
            items = [(name, length * hurry) for name, length in items]
        diary.do(*items)

    def _meal(self, meal: str, chance: float) -> list[Item]:
        diary = self.diary
        if cooking := diary.maybe(f"cook_{meal}", chance):
            preparing = diary.maybe("prepare_food", 0.3) if meal != "breakfast" else []
            dishes = diary.maybe(f"wash_{meal}_dishes", 0.75)
            return [*preparing, *cooking, diary.item(f"eat_{meal}"), *dishes]
        return []

    def _be_away(self, start: float, end: float) -> None:
        diary = self.diary
        before = [*diary.maybe("toilet", 0.4), *diary.maybe("potter", 0.8)]
        away = [diary.item("leave_home"), ("away", end - start), diary.item("enter_home")]
        after = [*diary.maybe("potter", 0.8), *diary.maybe("toilet", 0.5)]
        self.attend(start - sum(length for _, length in before), before + away + after)

    def _remembers_medicine(self) -> bool:
        return self.diary.person.takes_medicine and self.diary.random.random() < 0.96


def _eat_together(
    company: list[_Plan], meal: str, time: float, room: str | None, random: Random
) -> None:
    cook, washer = (
        random.choices(company, [plan.diary.liking.get(job, 0) ** 2 + 1e-6 for plan in company])[0]
        for job in (f"cook_{meal}", f"wash_{meal}_dishes")
    )
    cooking = [cook.diary.item(f"cook_{meal}"), *cook.diary.maybe("set_table", 0.4)]
    cook.attend(time - sum(length for _, length in cooking), cooking)
    eating, talking = cook.diary.item(f"eat_{meal}"), cook.diary.maybe("conversation", 0.3)
    for plan in company:
        dishes = [plan.diary.item(f"wash_{meal}_dishes")] if plan is washer else []
        plan.attend(time, [eating, *talking, *dishes], room)
