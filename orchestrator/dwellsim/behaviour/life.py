"""A household's life: a planner's days, edited by each stage in turn and acted out."""

from collections.abc import Sequence

from dwellsim._base.clock import DAY
from dwellsim.behaviour.planner import Planner
from dwellsim.behaviour.rare.incidents import Incident, IncidentLog
from dwellsim.behaviour.rare.stage import RareEventStage
from dwellsim.behaviour.schedule import Day, Schedule, Stage
from dwellsim.behaviour.visitors import VISITOR, VISITORS_PACE, Guest, with_guests
from dwellsim.engine.driver import OUTDOORS, Driver, Engine
from dwellsim.engine.script import Script
from dwellsim.engine.trace import Trace, join_traces


class Life:
    """It can be pickled between calls, to resume an episode.

    Args:
        planner: Gives each day's activities, and turns them into steps.
        stages: Edit each day before it becomes steps, in this order.
        guests: The visitors whom those stages bring in.
        rare: The stage of rare events. It comes last, and also edits the steps.
        engine: Acts the steps out. By default the embedded one.
    """

    def __init__(
        self,
        planner: Planner,
        stages: Sequence[Stage] = (),
        guests: Sequence[Guest] = (),
        rare: RareEventStage | None = None,
        engine: Engine | None = None,
    ) -> None:
        self.people, home = planner.people, planner.household.home
        self._planner, self._rare = planner, rare
        self._stages = [*stages, rare] if rare else stages
        self._guests = [*guests, rare.guest] if rare and rare.guest else guests
        self.visitors = tuple(guest.name for guest in self._guests if guest.name != VISITOR)
        paces = [person.pace for person in self.people] + [VISITORS_PACE] * len(self._guests)
        starts_at = planner.starts_at + [OUTDOORS] * len(self._guests)
        self._driver = Driver(home, paces, starts_at, planner.household.seed, engine)
        self._log = IncidentLog(home, visitor=len(self.people) + len(guests))

    def live(self, days: int, is_last: bool) -> Trace:
        """Plan and act out the next days. `is_last` ends the episode with them."""
        driver, first = self._driver, self._driver.now // DAY + 1
        script, last = self._planner.script(self._schedules(first, days)), first + days - 1
        script = with_guests(script, self._guests)
        if self._rare is None:
            return driver.run(script, last * DAY, is_last)
        script, parts = self._rare.edit_script(script), []
        for day in range(first, last + 1):
            paces = self._rare.paces(day)
            if day == last or paces != self._rare.paces(day + 1):
                driver.world.people["pace"][: len(paces)] = paces
                parts.append(driver.run(script, day * DAY, is_last and day == last))
                script = Script.of([], strict=False)
        trace = parts[0] if len(parts) == 1 else join_traces(parts)
        self._log.read(trace)
        return trace

    def incidents(self) -> list[Incident] | None:
        """The rare events so far, cut off at the present. None if none were asked for."""
        if self._rare is None:
            return None
        rows, now = [*self._log.incidents, *self._rare.incidents()], self._driver.now
        return [row._replace(end=min(row.end, now)) for row in rows if row.start < now]

    def _schedules(self, first: int, days: int) -> list[Schedule]:
        if not self._stages:
            return self._planner.schedules(days)
        schedules: list[Schedule] = [[] for _ in self.people]
        for number in range(first, first + days):
            planned = zip(self._planner.schedules(1), self._planner.writers, strict=True)
            today = [Day(schedule, writer.territory.can_do) for schedule, writer in planned]
            for stage in self._stages:
                stage.edit(number, today)
            for schedule, day in zip(schedules, today, strict=True):
                schedule += day.planned
        return schedules
