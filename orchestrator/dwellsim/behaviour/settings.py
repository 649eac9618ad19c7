"""The keys of a config that say how residents behave, and the life that they give."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import Field

from dwellsim._base.errors import DwellsimError, needs_extra
from dwellsim._base.yamlfile import Section
from dwellsim.behaviour.builtin import BuiltinPlanner
from dwellsim.behaviour.decline import DeclineStage
from dwellsim.behaviour.habits import Habit, HabitStage
from dwellsim.behaviour.life import Life
from dwellsim.behaviour.llm.errors import BudgetSpentError
from dwellsim.behaviour.llm.settings import GroundingSettings, LlmSettings
from dwellsim.behaviour.persona import Persona
from dwellsim.behaviour.planner import Planner
from dwellsim.behaviour.population import check_occupations, invent_household
from dwellsim.behaviour.rare.settings import RareEvents
from dwellsim.behaviour.rare.stage import RareEventStage, prepare_residents
from dwellsim.behaviour.recipes import Recipe
from dwellsim.behaviour.schedule import Stage
from dwellsim.behaviour.shape import DayShape, options_of
from dwellsim.behaviour.visitors import MOST_VISITORS, Visitor, VisitorStage
from dwellsim.engine.driver import Engine
from dwellsim.home.model import Home

if TYPE_CHECKING:
    from dwellsim.behaviour.llm.client import Llm
    from dwellsim.behaviour.llm.planning.planner import Author

# An episode's home, what is known of its residents, and its seed.
HouseholdOutline = tuple[Home, Sequence[Persona], int]


class BehaviourSettings(Section):
    planner: Literal["builtin", "llm"] = "builtin"
    llm_writes: Literal["days", "week"] = "days"
    llm: LlmSettings = LlmSettings()
    grounding: GroundingSettings = GroundingSettings()
    rare_events: RareEvents = RareEvents()
    day: DayShape = DayShape()
    visitors: tuple[Visitor, ...] = Field(default=(), max_length=MOST_VISITORS)

    def listed_activities(self) -> set[str]:
        """Those that `day` and `visitors` name."""
        lists = [*(items for _, items in self.day), *(visitor.does for visitor in self.visitors)]
        return {name for items in lists for item in items or () for name, _ in options_of(item)}

    def open_life(
        self,
        home: Home,
        residents: Sequence[Persona],
        recipes: Mapping[str, Recipe],
        seed: int,
        first_day: date,
        days: int,
        engine: Engine | None = None,
        habits: Sequence[Habit] = (),
    ) -> Life:
        """One household's planner and stages. What `residents` leave out is invented."""
        self.day.check(recipes)
        residents = prepare_residents(self.rare_events, residents)
        planner = self.open_planner(home, residents, recipes, seed, first_day, days)
        people, decline = planner.people, self.rare_events.decline
        rare = (
            RareEventStage(self.rare_events, planner, len(self.visitors))
            if self.rare_events
            else None
        )
        visits = VisitorStage(self.visitors, planner, self.day, first_day)
        stages: list[Stage] = []
        if habits:
            stages.append(HabitStage(habits, recipes, [person.name for person in people], seed))
        if decline or any(person.dementia != "none" for person in people):
            stages.append(DeclineStage(planner, decline, rare.who.get("decline") if rare else None))
        if self.visitors:
            stages.append(visits)
        return Life(planner, stages, visits.guests, rare, engine)

    def open_planner(
        self,
        home: Home,
        residents: Sequence[Persona],
        recipes: Mapping[str, Recipe],
        seed: int,
        first_day: date,
        days: int,
    ) -> Planner:
        """The LLM planner only reads the cache here, so that no worker can spend on its own."""
        if self.planner != "llm":
            check_occupations(residents)
            people = invent_household(seed, residents)
            return BuiltinPlanner(home, people, recipes, seed, first_day, self.day)
        llm = self.open_llm(max_calls=0)
        try:
            return self._author(llm, recipes, first_day, days)((home, residents, seed)).planner
        except BudgetSpentError:
            raise DwellsimError(
                f"the LLM's answers are not in {self.llm.cache_folder()}; `dwellsim generate` puts "
                "them there, and every worker must be able to read that folder (llm.cache)"
            ) from None

    def prefetch_answers(
        self,
        households: Iterable[HouseholdOutline],
        recipes: Mapping[str, Recipe],
        first_day: date,
        days: int,
        out: Path,
    ) -> str:
        """Make every LLM call of a run, so that `open_planner` finds them in the cache.

        Call it once, before any worker starts. It returns a summary for the user.
        """
        with needs_extra("llm"):
            from dwellsim.behaviour.llm.planning.planner import prefetch_answers
        llm = self.open_llm()
        return prefetch_answers(llm, households, self._author(llm, recipes, first_day, days), out)

    def open_llm(self, **changes: object) -> "Llm":
        with needs_extra("llm"):
            from dwellsim.behaviour.llm.client import Llm
        return Llm(self.llm.model_copy(update=changes))

    def _author(
        self, llm: "Llm", recipes: Mapping[str, Recipe], first_day: date, days: int
    ) -> Callable[[HouseholdOutline], "Author"]:
        with needs_extra("llm"):
            from dwellsim.behaviour.llm.planning.planner import Author
        return partial(Author, llm, self.grounding, self.llm_writes, recipes, first_day, days)
