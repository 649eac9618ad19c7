"""One resident's day, from getting up to getting up again, in the shape that day.yaml gives it."""

from collections.abc import Sequence

from dwellsim._base.clock import DAY, HOUR, MINUTE
from dwellsim.behaviour.absences import Interval, is_free_day, merged, overlaps
from dwellsim.behaviour.diary import Appointment, Diary, Item, squeezed, total
from dwellsim.behaviour.persona import time_awake
from dwellsim.behaviour.time_use import quantile

_PATIENCE = {"lunch": 1.5 * HOUR, "dinner": 4 * HOUR}  # For a meal, after its usual time.
_LONG_COOKING = 20 * MINUTE  # From this length, a cook may leave the kitchen for a while.
_HOUSEWORK_AT_ONCE = 50 * MINUTE
_CATCHING_UP = 0.85  # The share of their usual night that someone sleeps who goes to bed late.


class DayPlan:
    """A day's intentions. The household settles `absences` and shared meals before `carry_out`."""

    def __init__(self, diary: Diary, day: int, weekday: int, is_ill: bool) -> None:
        person = diary.person
        self.diary, self.midnight, self.is_ill = diary, day * DAY, is_ill
        self.is_free_day = is_free_day(person, weekday)
        self._tomorrow_is_free = is_free_day(person, (weekday + 1) % 7)
        late_night = 0.5 * person.weekend_lie_in * MINUTE * self._tomorrow_is_free
        usual_bedtime = self.midnight + person.wakes + time_awake(person)
        self.bedtime = diary.around(usual_bedtime + late_night, 1.1)
        self.absences: list[Interval] = []
        self.returns_awake = False  # From a last absence that takes in the night.
        self.appointments: list[Appointment] = []
        self._meals: list[Interval] = []

    def is_free(self, start: float, end: float) -> bool:
        is_up = self.diary.now < start and end < self.bedtime
        return is_up and not overlaps((start, end), self.absences + self._meals)

    def attend(self, time: float, items: Sequence[Item], room: str | None = None) -> None:
        self.appointments.append(Appointment(time, items, firm=True, room=room))
        self._meals.append((time, time + total(items)))

    def has_meal(self, meal: str) -> bool:
        diary = self.diary
        return diary.random.random() < diary.chance(f"eat_{meal}") * (0.6 if self.is_ill else 1)

    def meal(self, meal: str) -> tuple[list[Item], list[Item], list[Item]]:
        """What comes before the eating, the eating, and what comes after it."""
        items, eating = self.diary.shape.part(meal), f"eat_{meal}"
        at = items.index(eating) if eating in items else len(items)
        before, after = self.diary.draw(items[:at]), self.diary.draw(items[at + 1 :])
        before = [part for item in before for part in self._with_a_lull(item)]
        return before, [self.diary.item(eating)] * (at < len(items)), after

    def eat_alone(self, meal: str) -> None:
        diary = self.diary
        if self.has_meal(meal):
            before, eating, after = self.meal(meal)
            time = diary.around(self.midnight + getattr(diary.person, meal)) - total(before)
            items = before + eating + after
            if self.is_free(time, time + total(items)):
                self.attend(time, items)
            elif time > diary.now - HOUR:
                self.appointments.append(Appointment(time, items, _PATIENCE[meal]))

    def carry_out(self, was_asleep: bool, leaves_tomorrow: float, nursery: str | None) -> bool:
        """Write the day into the diary. Return whether it ends with a night's sleep at home."""
        diary, person = self.diary, self.diary.person
        self.absences = [span for span in merged(self.absences) if span[1] > diary.now + 5 * MINUTE]
        appointments = self.appointments + self._chores()
        opening = self._morning() if was_asleep else diary.part("after_returning")
        for start, end in self.absences:
            if end > diary.now + 5 * MINUTE:
                appointments = self._stay(
                    opening, diary.part("before_leaving"), start, appointments
                )
                diary.do(diary.item("leave_home"), ("away", max(end - diary.now, MINUTE)))
                diary.do(diary.item("enter_home"))
                opening = diary.part("after_returning")
        if self.returns_awake:
            return False
        night = DAY - time_awake(person)
        bedtime = min(self.bedtime, leaves_tomorrow - HOUR - 0.8 * night)
        bedtime = max(bedtime, diary.now + diary.random.uniform(15, 50) * MINUTE)
        self._stay(opening, diary.part("evening"), bedtime, appointments)
        diary.do(diary.item("go_to_sleep"))
        wake = waking_time(diary, self.midnight + DAY, self._tomorrow_is_free, leaves_tomorrow)
        diary.sleep_until(wake, nursery)
        return True

    def _stay(
        self, opening: list[Item], closing: list[Item], until: float, due: list[Appointment]
    ) -> list[Appointment]:
        """A time at home. Return the appointments that are left for later."""
        diary = self.diary
        opening = [item for item in opening if diary.is_due(item[0], diary.now + HOUR / 4)]
        spare = max(until - diary.now - total(opening), (until - diary.now) / 3)
        firm = [a.time + 20 * MINUTE for a in due if a.firm and a.time > diary.now]
        leaving = until - min(total(closing), spare)
        diary.do(*squeezed(opening, min([leaving, *firm]) - diary.now))
        closing = squeezed([item for item in closing if diary.is_due(item[0], until)], spare)
        later = diary.keep(due, until - total(closing))
        diary.do(*closing)
        return later

    def _morning(self) -> list[Item]:
        diary = self.diary
        washing = [] if self.is_ill and diary.random.random() < 0.6 else diary.part("washing")
        breakfast = diary.part("morning")
        if self.has_meal("breakfast"):
            breakfast += [item for items in self.meal("breakfast") for item in items]
        # Some people wash first and some eat first, nearly every day. In a hurry, all wash first.
        washes_first = (diary.liking.get("dress", 1) > 0.9) == (diary.random.random() < 0.9)
        leaves = min((start for start, _ in self.absences), default=self.bedtime)
        if washes_first or total(washing + breakfast) > 1.5 * (leaves - diary.now):
            return diary.part("waking") + washing + breakfast
        return diary.part("waking") + breakfast + washing

    def _with_a_lull(self, item: Item) -> list[Item]:
        diary, (name, length), draw = self.diary, item, self.diary.random.random()
        if not name.startswith("cook_") or length < _LONG_COOKING / 2 or draw > 0.55:
            return [item]
        first = length * diary.random.uniform(0.25, 0.6)
        if draw < 0.2 and "prepare_food" in diary.recipes:
            return [("prepare_food", first), (name, length - first)]
        if length < _LONG_COOKING or not (pastime := diary.pastime(diary.now)):
            return [item]
        lull = diary.random.uniform(4, 18) * MINUTE
        return [(name, first), (pastime, lull), (name, length - first)]

    def _chores(self) -> list[Appointment]:
        diary, random = self.diary, self.diary.random
        start, awake = diary.now, max(self.bedtime - diary.now, 0)
        if self.is_ill:
            times = (start + random.uniform(0.05, 0.9) * awake for _ in range(random.randint(2, 4)))
            return [Appointment(time, diary.part("ill")) for time in times]
        chores = diary.chores(self.midnight)
        is_out_long = sum(end - begin for begin, end in self.absences) > 6 * HOUR
        minutes = diary.usual.workday_chores if is_out_long else diary.usual.chores
        length = quantile(minutes, random.random()) * MINUTE * diary.person.housework
        while length > MINUTE:
            part = min(length, _HOUSEWORK_AT_ONCE * (0.4 + random.random()))
            time = start + awake * random.triangular(0.05, 0.9, 0.25)
            chores.append(Appointment(time, diary.housework(part), patience=12 * HOUR))
            length -= part
        return chores


def waking_time(diary: Diary, midnight: float, is_free: bool, leaves: float) -> float:
    """When someone who is now in bed gets up on the day at `midnight`, to go out at `leaves`."""
    person = diary.person
    usual = midnight + person.wakes + person.weekend_lie_in * MINUTE * is_free
    has_alarm = usual > leaves - 3 * HOUR
    wake = diary.around(usual, 0.3 if has_alarm else 1.0)
    if diary.now > 0:  # An episode begins in the middle of a night.
        night = DAY - time_awake(person)
        # After a night shift, they sleep by day. After a late evening, they only sleep in a little.
        share = _CATCHING_UP if diary.now > usual - 3 * HOUR else 0.65
        wake = max(wake, diary.around(diary.now + share * night, 0.5))
    getting_ready = 20 * MINUTE if usual < leaves - 20 * MINUTE else 55 * MINUTE
    return max(min(wake, leaves - getting_ready), diary.now + 30 * MINUTE)
