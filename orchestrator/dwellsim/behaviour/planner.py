"""What every planner does: give schedules, and turn schedules into steps."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

from dwellsim._base.compiled import joined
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
        self.household = Household(home, people, seed)
        self.people = self.household.people
        # The object at which each resident starts.
        self.starts_at = [home.object_index[bed.id] for bed in self.household.beds]
        self.writers = [
            Scriptwriter(Territory(self.household, resident), recipes)
            for resident in range(len(people))
        ]

    @abstractmethod
    def schedules(self, days: int) -> list[Schedule]:
        """Each resident's next days, up to getting up on the morning after them."""

    def can_do(self, resident: int, activity: str) -> bool:
        """Whether the home has what an activity needs."""
        return bool(self.writers[resident].rooms[activity])

    def script(self, schedules: Sequence[Schedule]) -> Script:
        """The steps of what `schedules` gave, which stages may have edited since."""
        parts = [writer.write(s) for writer, s in zip(self.writers, schedules, strict=True)]
        return Script(joined(*parts), self.writers[0].labels, strict=False)

    def plan(self, days: int) -> Script:
        """The steps of the next days, as they are planned."""
        return self.script(self.schedules(days))
