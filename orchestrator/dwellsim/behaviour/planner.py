"""What every planner does: give schedules, and turn schedules into steps."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

from dwellsim._base.compiled import joined
from dwellsim.behaviour.binding import StepTable
from dwellsim.behaviour.persona import Persona
from dwellsim.behaviour.recipes import Recipe
from dwellsim.behaviour.schedule import Schedule
from dwellsim.behaviour.scripting import Scriptwriter
from dwellsim.behaviour.territory import Household, Territory
from dwellsim.engine.script import Script
from dwellsim.home.model import Home


class Planner(ABC):
    """A new planner defines `schedules`. Its activities are then done as the recipes say."""

    def __init__(
        self, home: Home, people: Sequence[Persona], recipes: Mapping[str, Recipe], seed: int
    ) -> None:
        self.household = Household(home, people, recipes, seed)
        self.people = self.household.people
        # The object at which each resident starts.
        self.starts_at = [home.object_index[bed.id] for bed in self.household.beds]
        self.table = StepTable(self.household)
        self.writers = [
            Scriptwriter(Territory(self.household, resident), self.table)
            for resident in range(len(people))
        ]

    @abstractmethod
    def schedules(self, days: int) -> list[Schedule]:
        """Each resident's next days, up to getting up on the morning after them."""

    def script(self, schedules: Sequence[Schedule]) -> Script:
        """The steps of what `schedules` gave, which stages may have edited since."""
        parts = [writer.write(s) for writer, s in zip(self.writers, schedules, strict=True)]
        return Script(joined(*parts), tuple(self.household.recipes), strict=False)
