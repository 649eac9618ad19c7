"""Dementia and growing frailty, as a stage that makes the changes of decline.yaml to each day."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from random import Random

from pydantic import RootModel

from dwellsim._base.clock import DAY, HOUR
from dwellsim._base.randomness import poisson, stream
from dwellsim._base.yamlfile import Section, YamlFile
from dwellsim.behaviour.planner import Planner
from dwellsim.behaviour.rare.settings import Decline
from dwellsim.behaviour.schedule import Day, Insert

_SEVERITY = {"none": 0.0, "mild": 0.25, "moderate": 0.6, "severe": 1.0}
_EVENING = (16 * HOUR, 21 * HOUR)
_SWAPPED = 0.75  # The chance of each of the `swaps` at the highest severity.


class _Signs(Section):
    skips: dict[str, float]
    swaps: dict[str, str]
    by_day: dict[str, float]
    by_evening: dict[str, float] = {}  # noqa: RUF012
    at_night: dict[str, float]


@cache
def _signs() -> dict[str, _Signs]:
    source = YamlFile(Path(__file__).with_name("decline.yaml"))
    return source.read(RootModel[dict[str, _Signs]]).root


class DeclineStage:
    """It acts on residents who have `dementia`, and on the one to whom `decline` happens."""

    def __init__(self, planner: Planner, decline: Decline | None, who: int | None) -> None:
        self._planner, self._decline, self._who = planner, decline, who

    def edit(self, number: int, days: Sequence[Day]) -> None:
        for resident, day in enumerate(days):
            levels = {"dementia": _SEVERITY[self._planner.people[resident].dementia]}
            if self._decline and resident == self._who:
                before = levels.get(self._decline.kind, 0.0)
                levels[self._decline.kind] = before + (1 - before) * self._decline.progress(number)
            for kind, level in levels.items():
                if level and day.planned:
                    random = stream(self._planner.household.seed, kind, resident, number)
                    self._change(day, _signs()[kind], level, random)

    def _change(self, day: Day, signs: _Signs, level: float, random: Random) -> None:
        skipped = [
            names for names, chance in signs.skips.items() if random.random() < level * chance
        ]
        day.leave_out(random, " ".join(skipped).split())
        for name, simpler in signs.swaps.items():
            if random.random() < level * _SWAPPED:
                day.swap(random, name, self._insert(simpler, random))
        for rates, hours in ((signs.by_day, (0, DAY)), (signs.by_evening, _EVENING)):
            for name, rate in rates.items():
                for _ in range(poisson(random, level * rate) if day.can_do(name) else 0):
                    day.break_off(random, self._insert(name, random), hours)
        for name, rate in signs.at_night.items():
            for _ in range(poisson(random, level * rate) if day.can_do(name) else 0):
                rounds = random.randint(2, 10) if name == "pace_about" else 1
                day.break_sleep(random, [self._insert(name, random) for _ in range(rounds)])

    def _insert(self, name: str, random: Random) -> Insert:
        return name, self._planner.household.recipes[name].draw_length(random), None
