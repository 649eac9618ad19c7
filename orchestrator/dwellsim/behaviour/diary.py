"""Filling one resident's time with activities, by their own likes and usual lengths."""

import math
from bisect import bisect
from collections.abc import Mapping, Sequence
from itertools import accumulate
from random import Random
from typing import NamedTuple

from dwellsim._base.clock import DAY, HOUR, MINUTE
from dwellsim._base.randomness import stream
from dwellsim.behaviour.persona import Persona
from dwellsim.behaviour.recipes import Recipe
from dwellsim.behaviour.schedule import Schedule

# An activity's name and length.
Item = tuple[str, float]

_BETWEEN_TOILET_VISITS = 125 * MINUTE
_ATTENTION_SPAN = 45 * MINUTE
_POTTERS = 0.5  # The chance of pottering after an activity.


class Appointment(NamedTuple):
    """Something that is meant to start at a time."""

    time: float
    items: Sequence[Item]
    patience: float = 90 * MINUTE  # It is dropped if it cannot start within this.
    firm: bool = False  # Other things make way for it.
    room: str | None = None  # For its first item.


class Diary:
    """Writes one resident's activities, one after another without a gap."""

    def __init__(
        self,
        person: Persona,
        recipes: Mapping[str, Recipe],
        appeal: Mapping[str, float],
        seed: int,
        resident: int,
    ) -> None:
        """`recipes` holds only what this resident can do in this home.

        `appeal` scales how often each is done by choice, as opposed to meals or washing.
        """
        self.person, self.recipes, self._appeal = person, recipes, appeal
        self.random = stream(seed, "diary", resident)
        self.now = 0.0
        self.planned: Schedule = []
        self._next_toilet = 0.0
        self.liking: dict[str, float] = {}
        self._usual_length: dict[str, float] = {}
        self._usual_time: dict[str, float] = {}
        for name, recipe in recipes.items():
            habit = stream(seed, "habit", resident, name)
            liking = habit.lognormvariate(-0.1, 0.45) * (
                2 if person.lifestyle in recipe.suits else 1
            )
            takes_part = habit.random() < recipe.share
            length = habit.lognormvariate(0, 0.2)
            if person.typical:
                liking, takes_part, length = recipe.share, True, 1.0
            length *= person.patience if recipe.pastime else 1
            self.liking[name] = person.likes.get(name, liking * takes_part)
            self._usual_length[name] = recipe.minutes * MINUTE * length
            self._usual_time[name] = habit.random()
        self._pastimes = [self._menu("pastime", hour * HOUR) for hour in range(24)]
        self._interruptions = self._menu("interrupts")
        self._chores = [
            (name, math.exp(-rate))
            for name, recipe in recipes.items()
            if (rate := min(recipe.per_day * self.liking[name] * min(appeal[name], 2), 50))
        ]

    def take(self) -> Schedule:
        """What has been planned since the last call."""
        planned, self.planned = self.planned, []
        return planned

    def item(self, name: str) -> Item:
        if name not in self.recipes:
            return name, 0.0
        # A logistic draw: nearly normal, and three times as quick.
        draw = 0.01 + 0.98 * self.random.random()
        return name, self._usual_length[name] * (draw / (1 - draw)) ** (
            0.6 * self.recipes[name].spread
        )

    def around(self, time: float, looseness: float = 1.0) -> float:
        return self.random.gauss(time, self.person.irregularity * MINUTE * looseness)

    def maybe(self, name: str, chance: float) -> list[Item]:
        """The activity, with a chance that this resident's liking for it raises or lowers."""
        odds = chance * self.liking.get(name, 0)
        return [self.item(name)] if self.random.random() * (odds + 1 - chance) < odds else []

    def count(self, mean: float) -> int:
        """A Poisson draw."""
        return self._count(math.exp(-mean))

    def sleep_until_morning(self, midnight: float, is_free_day: bool) -> None:
        """Sleep from now, with this resident's trips in the night, until the day at `midnight`."""
        person, random = self.person, self.random
        lie_in = person.weekend_lie_in * MINUTE * is_free_day
        strictness = 0.35 if person.works == "away" and not is_free_day else 1.0
        wake = max(self.around(midnight + person.wakes + lie_in, strictness), self.now + 2 * HOUR)
        trips = self.count(person.night_trips * min((wake - self.now) / (8 * HOUR), 1))
        # A bladder takes time to fill, so trips are spread over the night.
        bedtime, spacing = self.now, (wake - self.now) / (trips + 1)
        for trip in range(1, trips + 1):
            time = min(bedtime + spacing * (trip + random.uniform(-0.5, 0.5)), wake - 30 * MINUTE)
            if time > self.now + 40 * MINUTE:
                self.do(("sleep", time - self.now))
                errand = [self.item("bed_to_toilet"), *self.maybe("night_wandering", 0.12)]
                self.do(self.item("wake_up"), *errand, self.item("go_to_sleep"))
        self.do(("sleep", max(wake - self.now, 10 * MINUTE)), self.item("wake_up"))

    def chores(self, midnight: float) -> list[Appointment]:
        """Today's share of the activities that are done so many times a day."""
        found = []
        for name, chance_of_none in self._chores:
            for _ in range(self._count(chance_of_none)):
                recipe = self.recipes[name]
                opens, closes = recipe.hours
                is_usual_time = self.random.random() < 0.6 * chance_of_none * (
                    not self.person.typical
                )
                share = self._usual_time[name] if is_usual_time else self.random.random()
                time = self.around(midnight + opens + share * ((closes - opens) % DAY or DAY), 0.5)
                found.append(Appointment(time, [self.item(name) for _ in range(recipe.repeats)]))
        return found

    def keep(
        self, appointments: list[Appointment], until: float, work: tuple[float, float]
    ) -> None:
        """Go through a day's appointments, and fill the time between them."""
        appointments.sort(key=lambda appointment: appointment.time)
        firm_times = [a.time for a in appointments if a.firm] + [until + 30 * MINUTE]
        for appointment in appointments:
            start = max(self.now, appointment.time)
            if appointment.firm:
                firm_times.pop(0)
            else:
                end = start + sum(length for _, length in appointment.items)
                if end > firm_times[0] + 10 * MINUTE:
                    continue
            if start <= appointment.time + appointment.patience:
                self._pass_time(start, work)
                self.do(*appointment.items, room=appointment.room)
                if self.random.random() < _POTTERS:
                    self.do(self.item("potter"))
        self._pass_time(until, work)

    def do(self, *items: Item, room: str | None = None) -> None:
        """Add activities, but for those that this home has no means for."""
        for name, length in items:
            if name in self.recipes:
                self.planned.append((name, self.now, self.now + length, room))
                self.now += length
            if name == "toilet":
                self._next_toilet = self.now + _BETWEEN_TOILET_VISITS * (0.5 + self.random.random())
            room = None

    def _pass_time(self, until: float, work: tuple[float, float]) -> None:
        draw, span = self.random.random, _ATTENTION_SPAN * self.person.patience
        while (left := until - self.now) > 0.5 * MINUTE:
            if self.now > self._next_toilet:
                self.do(self.item("toilet"))
                continue
            name = self._pick(self._pastimes[int(self.now // HOUR) % 24])
            if work[0] < self.now < work[1] and "desk_work" in self.recipes and draw() < 0.85:
                name = "desk_work"
            if left < 4 * MINUTE or name is None:
                self.do(("potter", min(left, 5 * MINUTE)))
                continue
            length = min(self.item(name)[1], left)
            if (attention := span * (0.3 + 1.4 * draw())) < length - 5 * MINUTE:
                self.do((name, attention), self.item(self._pick(self._interruptions) or "potter"))
                length = max(min(length - attention, until - self.now), MINUTE)
            self.do((name, max(length, MINUTE)))
            if draw() < _POTTERS:
                self.do(self.item("potter"))

    def _menu(self, weight: str, time: float | None = None) -> tuple[list[str], list[float]]:
        offered = {
            name: getattr(recipe, weight) * self.liking[name] * self._appeal[name]
            for name, recipe in self.recipes.items()
            if getattr(recipe, weight) and (time is None or _is_open(recipe, time))
        }
        return list(offered), list(accumulate(offered.values()))

    def _pick(self, menu: tuple[list[str], list[float]]) -> str | None:
        names, totals = menu
        if not totals or not totals[-1]:
            return None
        return names[bisect(totals, self.random.random() * totals[-1])]

    def _count(self, chance_of_none: float) -> int:
        count, product = 0, self.random.random()
        while product > chance_of_none:
            count, product = count + 1, product * self.random.random()
        return count


def _is_open(recipe: Recipe, time: float) -> bool:
    """A pastime that names no hours is for any time at which someone is up."""
    opens, closes = recipe.hours
    is_within = (time - opens) % DAY < ((closes - opens) % DAY or DAY)
    return is_within or "hours" not in recipe.model_fields_set


def weighted(random: Random, weights: Mapping[str, float]) -> str | None:
    return random.choices(list(weights), list(weights.values()))[0] if weights else None
