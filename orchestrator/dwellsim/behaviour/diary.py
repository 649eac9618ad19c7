"""Filling one resident's time with activities, by their own likes and usual lengths."""

import math
from bisect import bisect
from collections.abc import Iterable, Sequence
from itertools import accumulate
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from dwellsim._base.clock import DAY, HOUR, MINUTE, length_of
from dwellsim._base.randomness import key, poisson, stream
from dwellsim.behaviour.persona import ADULT
from dwellsim.behaviour.recipes import Recipe
from dwellsim.behaviour.schedule import Schedule
from dwellsim.behaviour.shape import DayShape, options_of
from dwellsim.behaviour.territory import Territory
from dwellsim.behaviour.time_use import time_use

Item = tuple[str, float]  # An activity's name and length.
_Menu = tuple[list[str], list[float]]  # Activities, and the running total of their weights.

# Three real homes have 3 to 9 visits a day to the toilet. This is the median person's interval.
_BETWEEN_TOILET_VISITS = 150 * MINUTE
_ATTENTION_SPAN = 45 * MINUTE
_POTTERS = 0.45  # The median person's chance of pottering after an activity.
# The minutes a day that a liking of 1 gives, by whether someone has no job and so more free time.
_DESK_WORK = (14, 30)
_MEDICINE = ("morning_medicine", "evening_medicine", "fill_pill_box")
_SLOWNESS = {"good": 1.0, "fair": 1.1, "frail": 1.4}  # Of washing, dressing and other tasks.
# A `typical` resident stands for anyone in a monitored home. Such homes show shorter and more
# regular meals than diaries do, which round times up and leave out what is brief.
_TYPICAL_MEALS, _TYPICAL_COOKING, _TYPICAL_EATING = 0.92, 0.45, 0.7
_NORMAL = NormalDist()


class Appointment(NamedTuple):
    """Something that is meant to start at a time."""

    time: float
    items: Sequence[Item]
    patience: float = 90 * MINUTE  # It is dropped if it cannot start within this.
    firm: bool = False  # Other things make way for it.
    room: str | None = None  # For its first item.


class Diary:
    """Writes one resident's activities, one after another without a gap."""

    def __init__(self, territory: Territory, shape: DayShape) -> None:
        seed, resident = territory.household.seed, territory.resident
        self.person = person = territory.person
        self.usual = time_use().group(person.age, person.works != "no")
        self.random = stream(seed, "diary", resident)
        self.now = 0.0
        self.planned: Schedule = []
        self.at_desk = (0.0, 0.0)  # Today's hours of work at home.
        self.recipes: dict[str, Recipe] = {}  # Those that this resident can do in this home.
        self.liking: dict[str, float] = {}
        self.shape, self._territory = shape, territory
        self._lengths: dict[str, tuple[float, float]] = {}  # The median, and a measure of spread.
        self._usual_time: dict[str, float] = {}
        # Row by row, so that adding an activity changes no other's draws.
        generator = np.random.default_rng(key(seed, "likes", resident))
        draws = generator.standard_normal((len(territory.household.recipes) + 1, 4)).tolist()
        for (name, recipe), row in zip(territory.household.recipes.items(), draws[1:], strict=True):
            if territory.can_do(name):
                self._adopt(name, recipe, *row)
        self._last_done: dict[str, float] = {}
        self._next_toilet = 0.0
        self._toilet_interval = _BETWEEN_TOILET_VISITS * (
            0.85 if person.typical else math.exp(0.35 * draws[0][0])
        )
        self._potters = self.chance("potter", _POTTERS)
        self._parts: dict[tuple[str, ...], list[list[tuple[str, float]]]] = {}
        self._pastimes: dict[int, _Menu] = {}
        self._interruptions = self._menu((n, r.interrupts) for n, r in self.recipes.items())
        self._housework = self._menu((n, r.housework) for n, r in self.recipes.items())
        self._chores = self._menu(
            (name, self.usual.per_day.get(name, 0) if recipe.per_day is None else recipe.per_day)
            for name, recipe in self.recipes.items()
        )

    def _adopt(
        self, name: str, recipe: Recipe, keen: float, slow: float, joins: float, when: float
    ) -> None:
        """Settle this resident's habits for one activity, from four standard normal draws."""
        person = self.person
        liking = math.exp(recipe.variety * keen - 0.1) * (_NORMAL.cdf(joins) < recipe.share)
        liking *= 2 if person.lifestyle in recipe.suits else 1
        length = math.exp(recipe.length_variety * slow)
        if person.typical:
            liking, length = recipe.share, 1.0
            length *= _TYPICAL_COOKING if name.startswith("cook_") else 1
            length *= _TYPICAL_EATING if name.startswith("eat_") else 1
        if name.startswith("cook_"):
            liking *= person.cooks
        if name == "desk_work" and not person.typical:  # The employed bring work home.
            liking *= self.usual.desk_work / _DESK_WORK[person.works == "no"]
        if name.startswith("eat_") and (cooking := f"cook_{name[4:]}") in person.likes:
            liking = min(person.likes[cooking], 1)
        if recipe.pastime:
            length *= person.patience
        elif not recipe.flexible:
            length *= _SLOWNESS[person.health] * self._territory.time_factor(name)
        takes_part = name not in _MEDICINE or person.takes_medicine
        self.recipes[name] = recipe
        self.liking[name] = person.likes.get(name, liking) * takes_part
        # The lengths of all people together keep the recipe's spread, as far as that allows.
        spread = max(recipe.spread**2 - recipe.length_variety**2, recipe.spread**2 / 2) ** 0.5
        self._lengths[name] = (recipe.minutes * MINUTE * length, 0.6 * spread)
        self._usual_time[name] = _NORMAL.cdf(when)

    def take(self) -> Schedule:
        """What has been planned since the last call."""
        planned, self.planned = self.planned, []
        return planned

    def item(self, name: str) -> Item:
        median, spread = self._lengths.get(name, (0.0, 0.0))
        # A logistic draw: nearly normal, and three times as quick.
        draw = 0.01 + 0.98 * self.random.random()
        return name, median * (draw / (1 - draw)) ** spread

    def around(self, time: float, looseness: float = 1.0) -> float:
        return self.random.gauss(time, self.person.irregularity * MINUTE * looseness)

    def chance(self, name: str, usual: float | None = None) -> float:
        """Of doing an activity: the usual chance, with its odds times this resident's liking."""
        if usual is None:
            usual = self.usual.chances.get(name, 1.0)
            if name in self.usual.chances and self.person.age < ADULT:
                usual = float(name.startswith("eat_"))
            elif name in self.usual.chances and self.person.typical:
                usual = _TYPICAL_MEALS if name.startswith("eat_") else 1.0
        odds = usual * self.liking.get(name, 0)
        return odds / (odds + 1 - usual) if odds else 0.0

    def part(self, name: str) -> list[Item]:
        """Today's activities for a part of the day's shape."""
        return self.draw(self.shape.part(name))

    def draw(self, items: tuple[str, ...]) -> list[Item]:
        if items not in self._parts:
            self._parts[items] = [
                [(name, self.chance(name, usual)) for name, usual in options_of(item)]
                for item in items
            ]
        drawn, random = [], self.random.random
        for options in self._parts[items]:
            for name, chance in options:
                if chance and random() < chance:
                    drawn.append(self.item(name))
                    break
        return drawn

    def sleep_until(self, wake: float, nursery: str | None = None) -> None:
        """Go to sleep now, with this resident's breaks in the night, and then get up.

        `nursery` is the room of a baby whom they feed in the night.
        """
        person, random = self.person, self.random
        lying_in = squeezed(self.part("lying_in"), (wake - self.now) / 6)
        self.do(*squeezed(self.part("falling_asleep"), (wake - self.now) / 6))
        wake -= total(lying_in)
        trips = poisson(random, person.night_trips * min((wake - self.now) / (8 * HOUR), 1))
        breaks = ["night_trip"] * trips + ["feed"] * (random.randint(1, 2) if nursery else 0)
        breaks += ["bad_night"] * (random.random() < person.bad_nights) * random.randint(1, 2)
        random.shuffle(breaks)
        # A bladder takes time to fill, so the breaks are spread over the night.
        bedtime, spacing = self.now, (wake - self.now) / (len(breaks) + 1)
        for number, kind in enumerate(breaks, start=1):
            time = min(bedtime + spacing * (number + random.uniform(-0.5, 0.5)), wake - HOUR / 2)
            if time > self.now + 40 * MINUTE:
                self.do(("sleep", time - self.now))
                self._break_sleep(kind, wake - 10 * MINUTE, nursery)
        self.do(("sleep", max(wake - self.now, 10 * MINUTE)), *lying_in, self.item("wake_up"))

    def _break_sleep(self, kind: str, until: float, nursery: str | None) -> None:
        if kind == "bad_night":
            self.do(("sleepless", min(3 * self.item("sleepless")[1], (until - self.now) / 2)))
        items = [self.item("care_for_child")] if kind == "feed" else self.part(kind)
        if items := squeezed([item for item in items if item[0] in self.recipes], until - self.now):
            self.do(self.item("wake_up"))
            self.do(*items, self.item("go_to_sleep"), room=nursery if kind == "feed" else None)

    def chores(self, midnight: float) -> list[Appointment]:
        """Today's share of the activities that are done so many times a day."""
        found, random, totals = [], self.random.random, self._chores[1]
        for _ in range(poisson(self.random, min(totals[-1], 200)) if totals else 0):
            name = self._pick(self._chores) or ""
            recipe = self.recipes[name]
            is_usual_time = not self.person.typical and random() < 0.6 - 0.3 * (recipe.per_day or 0)
            share = self._usual_time[name] if is_usual_time else random()
            time = self.around(midnight + recipe.hours[0] + share * length_of(recipe.hours), 0.5)
            found.append(Appointment(time, [self.item(name) for _ in range(recipe.repeats)]))
        return found

    def housework(self, length: float) -> list[Item]:
        """Tasks that take about that long in all."""
        items = []
        while length > MINUTE and (name := self._pick(self._housework)):
            items.append((name, min(max(self.item(name)[1], MINUTE), length)))
            length -= items[-1][1]
        return items

    def keep(self, appointments: list[Appointment], until: float) -> list[Appointment]:
        """Fill the time up to `until`, with the appointments that fit. Return the others."""
        appointments.sort(key=lambda appointment: appointment.time)
        firm_times = [a.time + 10 * MINUTE for a in appointments if a.firm] + [until]
        later = []
        for appointment in appointments:
            time, items, patience, is_firm, room = appointment
            start = max(self.now, time)
            if is_firm:
                firm_times.pop(0)
            spare, length = (until if is_firm else min(firm_times[0], until)) - start, total(items)
            if start > time + patience:
                continue
            if spare < 0.6 * length or spare <= 0:
                later.append(appointment)
                continue
            self.pass_time(start)
            self.do(*(items if length <= spare else squeezed(items, spare)), room=room)
            if self.random.random() < self._potters and spare - length > 5 * MINUTE:
                self.do(*squeezed([self.item("potter")], 5 * MINUTE))
        self.pass_time(until)
        return later

    def do(self, *items: Item, room: str | None = None) -> None:
        """Add activities, but for those that this resident has no means for."""
        for name, length in items:
            if name in self.recipes:
                self.planned.append((name, self.now, end := self.now + length, room))
                self.now = self._last_done[name] = end
            if name == "toilet":
                self._next_toilet = self.now + self._toilet_interval * (0.5 + self.random.random())
            room = None

    def is_due(self, name: str, time: float) -> bool:
        """Whether by then it will be long enough since they last did it."""
        pause = self.recipes[name].not_within * MINUTE if name in self.recipes else 0
        return self._last_done.get(name, -math.inf) + pause <= time

    def pass_time(self, until: float) -> None:
        draw, span = self.random.random, _ATTENTION_SPAN * self.person.patience
        while (left := until - self.now) > 0.5 * MINUTE:
            name = self.pastime(self.now)
            if self.at_desk[0] < self.now < self.at_desk[1] and draw() < 0.85:
                name = "desk_work" if "desk_work" in self.recipes else name
            if self.now > self._next_toilet:
                self._do_briefly("toilet", until)
            elif name is None or (left < 4 * MINUTE and "potter" in self.recipes):
                self.planned.append(("potter", self.now, self.now + min(left, 5 * MINUTE), None))
                self.now = self.planned[-1][2]
            else:
                end = self.now + min(max(self.item(name)[1], MINUTE), left)
                while (attention := span * (0.3 + 1.4 * draw())) < end - self.now - 5 * MINUTE:
                    self.do((name, attention))
                    is_due = self.now > self._next_toilet
                    self._do_briefly("toilet" if is_due else self._pick(self._interruptions), end)
                self.do((name, end - self.now))
                if draw() < self._potters and until - self.now > MINUTE:
                    self._do_briefly("potter", until)

    def pastime(self, time: float) -> str | None:
        """Draw one that suits the time of day."""
        hour = int(time // HOUR) % 24
        if hour not in self._pastimes:
            offered = ((n, r.pastime) for n, r in self.recipes.items() if r.pastime)
            self._pastimes[hour] = self._menu(
                (name, weight) for name, weight in offered if _is_open(self.recipes[name], hour)
            )
        return self._pick(self._pastimes[hour])

    def _do_briefly(self, name: str | None, until: float) -> None:
        if name is not None:
            self.do((name, min(self.item(name)[1], 0.8 * (until - self.now))))

    def _menu(self, weights: Iterable[tuple[str, float]]) -> _Menu:
        appeal = self._territory.appeal
        offered = {name: w * self.liking[name] * appeal(name) for name, w in weights if w}
        return list(offered), list(accumulate(offered.values()))

    def _pick(self, menu: _Menu) -> str | None:
        names, totals = menu
        if not totals or not totals[-1]:
            return None
        return names[bisect(totals, self.random.random() * totals[-1])]


def total(items: Iterable[Item]) -> float:
    length = 0.0
    for _, own in items:  # Twice as quick as `sum` for so few.
        length += own
    return length


def squeezed(items: Sequence[Item], time: float) -> list[Item]:
    """The items, hurried to fit the time. The last are left out if half their time is too much."""
    kept = list(items)
    while kept and (length := total(kept)) > time:
        if length < 2 * time:
            return [(name, own * time / length) for name, own in kept]
        kept.pop()
    return kept


def _is_open(recipe: Recipe, hour: int) -> bool:
    """A pastime that names no hours is for any time at which someone is up."""
    is_within = (hour * HOUR - recipe.hours[0]) % DAY < length_of(recipe.hours)
    return is_within or "hours" not in recipe.model_fields_set
